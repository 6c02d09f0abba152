import { commandId } from "../client";
import { tabStorage } from "./storage";

/**
 * Sends a request under a key that this tab keeps until one succeeds. If the answer is lost, then
 * sending it again, even after a reload, gives what the first try made.
 */
export async function sendOnce<T>(name: string, send: (key: string) => Promise<T>): Promise<T> {
  const slot = `idempotency-key/${name}`;
  const key = tabStorage.read<string>(slot) ?? commandId();
  tabStorage.write(slot, key);
  const answer = await send(key);
  tabStorage.write(slot, undefined);
  return answer;
}
