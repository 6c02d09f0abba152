import { useEffect, useState } from "preact/hooks";
import type { FightClient } from "../../client";
import { toast } from "../components/Toasts";
import { seatName } from "../context/fight";

const SHOWN_MS = 6000;

/** Tells whether the end of the table's log, where a new line appears, is on screen. */
function logIsInSight(): boolean {
  const log = document.querySelector(".showing-table .log");
  if (!log || document.querySelector("dialog[open]")) return false;
  const { bottom } = log.getBoundingClientRect();
  return (
    bottom > 0 && bottom <= innerHeight && log.scrollHeight - log.scrollTop - log.clientHeight < 200
  );
}

/** Shows others' chat in a toast when the log is out of sight, and counts it until it is read. */
export function useUnreadChat(client: FightClient) {
  const [count, setCount] = useState(0);
  useEffect(() => {
    let seen = client.connection === "live" ? client.history.head.seq : undefined;
    return client.subscribe(() => {
      const { view, history, connection } = client;
      if (!view || connection !== "live") return;
      for (const event of seen === undefined ? [] : history.between(seen)) {
        if (event.type !== "chat_posted" && event.type !== "whispered") continue;
        if (!event.text || event.by === view.seat || logIsInSight()) continue;
        const how = event.type === "whispered" ? " whispers" : "";
        toast(`${seatName(view.state, event.by)}${how}: ${event.text}`, SHOWN_MS);
        setCount((now) => now + 1);
      }
      seen = history.head.seq;
    });
  }, [client]);
  return { count, markRead: () => setCount(0) };
}
