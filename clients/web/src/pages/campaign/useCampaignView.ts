import { useEffect, useRef, useState } from "preact/hooks";
import { type Api, Refusal, type Wire } from "../../client";

const EVERY_MS = 3000;

/** Keeps a campaign up to date for as long as its page is in sight. */
export function useCampaignView(api: ReturnType<Api["campaign"]>) {
  const [state, setState] = useState<{ view?: Wire.CampaignView; error?: unknown }>({});
  // An answer that was asked for before a change must not be shown after it.
  const changes = useRef(0);
  useEffect(() => {
    let [busy, ended] = [false, false];
    async function refresh() {
      if (busy || ended) return;
      const asked = changes.current;
      busy = true;
      try {
        const view = await api.read();
        if (asked === changes.current) setState({ view });
      } catch (error) {
        ended = isFinal(error);
        setState(({ view }) => ({ view: ended ? undefined : view, error }));
      }
      busy = false;
    }
    const ifSeen = () => void (document.hidden || refresh());
    const timer = setInterval(ifSeen, EVERY_MS);
    document.addEventListener("visibilitychange", ifSeen);
    refresh();
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", ifSeen);
    };
  }, [api]);
  function show(view: Wire.CampaignView) {
    changes.current += 1;
    setState({ view });
  }
  return { ...state, show };
}

export const isFinal = (error: unknown) =>
  error instanceof Refusal && !["unavailable", "rate_limited", "internal"].includes(error.code);
