import { useEffect, useState } from "preact/hooks";
import { FightClient, type Notice } from "../../client";
import { shouldWitness } from "../context/witnessing";
import { receipts } from "../storage";
import { useRedraw } from "../components/hooks";

// A shorter log is checked in about a second, and then the first roll already has its witness.
const LONG_LOG = 5000;

export function useClient(fight: string, token: string | undefined) {
  const [notices, setNotices] = useState<Notice[]>([]);
  const redraw = useRedraw();
  const [client] = useState(
    () =>
      new FightClient({
        origin: location.origin,
        fight,
        token,
        receipts,
        checkLaterOver: LONG_LOG,
        witness: shouldWitness(),
        onNotice: (notice) =>
          setNotices((all) => [...all.filter(({ kind }) => kind !== notice.kind), notice]),
      }),
  );
  useEffect(() => {
    const watching = new AbortController();
    const { signal } = watching;
    const attend = () => {
      client.setWitnessing(shouldWitness());
      client.retryNow();
    };
    document.addEventListener("visibilitychange", attend, { signal });
    addEventListener("pageshow", attend, { signal });
    addEventListener("online", attend, { signal });
    addEventListener("pagehide", () => client.setWitnessing(false), { signal });
    client.subscribe(redraw);
    redraw();
    return () => {
      watching.abort();
      client.close();
    };
  }, [client, redraw]);
  const dismiss = (notice: Notice) => setNotices(notices.filter((each) => each !== notice));
  return { client, notices, dismiss };
}
