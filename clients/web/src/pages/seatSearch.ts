/** Finds this browser's seat at a fight that it has never opened, such as its party's next one. */
import { Api } from "../client";
import { storage } from "./storage";

const MOST_TRIED = 12;

/** Tries the tokens that this server gave out for other fights, and gives the best that works. */
export async function searchForSeat(fight: string): Promise<string | undefined> {
  const tokens = storage.otherTokens(fight).slice(0, MOST_TRIED);
  const tries = tokens.map((token) =>
    new Api(location.origin, token)
      .fight(fight)
      .read(1)
      .then(() => token)
      .catch(() => undefined),
  );
  for (const tried of tries) if (await tried) return tried;
  return undefined;
}
