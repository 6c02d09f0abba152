/** Notes how far this browser has seen a fight, and asks what has happened past that. */
import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import type { Api, FightClient, Wire } from "../../client";
import { browserStorage, tabStorage } from "../storage";

/** An absence that is shorter than this gets no recap. */
const AWAY_MS = 60_000;
const RETRY_MS = 3000;

export interface Missed {
  recap: Wire.Recap;
  firstVisit: boolean;
  dismiss(): void;
}

/** Says where a recap starts: after an event, or with null at a first visit. */
interface Since {
  after: number | null;
}

/** Finds where the recap starts. The tab keeps this until it is dismissed, even over a reload. */
const startOf = (key: string): Since =>
  tabStorage.read<Since>(key) ?? { after: browserStorage.read<number>(key) ?? null };

export function useRecap(
  site: Api,
  id: string,
  client: FightClient,
  justCreated: boolean,
): Missed | undefined {
  // One browser may hold several seats' links.
  const key = `seen:${id}:${site.token?.slice(0, 8) ?? ""}`;
  const [since, setSince] = useState(() => (justCreated ? undefined : startOf(key)));
  const [recap, setRecap] = useState<Wire.Recap>();
  const dismiss = useCallback(() => {
    tabStorage.write(key, undefined);
    setSince(undefined);
    setRecap(undefined);
  }, [key]);

  useEffect(() => {
    if (!since) return;
    let [wanted, timer] = [true, 0];
    const ask = () =>
      site
        .fight(id)
        .recap(since.after ?? 0)
        .then((told) => {
          if (!wanted) return;
          // At a first visit, a fight that has only just begun needs no account.
          if (told.lines.length <= (told.after ? 0 : 1)) return dismiss();
          tabStorage.write(key, since);
          setRecap(told);
        })
        .catch((error) => {
          // A phone that has just woken may have no network yet.
          if (wanted && error.code === "unavailable") timer = window.setTimeout(ask, RETRY_MS);
        });
    ask();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [site, id, key, since, dismiss]);

  const hiddenAt = useRef(document.hidden ? 0 : undefined);
  useEffect(() => {
    const attend = () => {
      const was = hiddenAt.current;
      hiddenAt.current = document.hidden ? Date.now() : undefined;
      if (!document.hidden && was !== undefined && Date.now() - was >= AWAY_MS)
        setSince(startOf(key));
    };
    document.addEventListener("visibilitychange", attend);
    return () => document.removeEventListener("visibilitychange", attend);
  }, [key]);

  // A long log may still be loading, in which case the prompt is further on than the history.
  const { view, history, connection } = client;
  const head = Math.max(history.head.seq, view?.prompt?.id ?? 0, recap?.head ?? 0);
  const watching = connection === "live" && !document.hidden && (!since || !!recap);
  useEffect(() => {
    if (watching) browserStorage.write(key, head);
  }, [key, head, watching]);

  return recap && { recap, firstVisit: !recap.after, dismiss };
}
