import type { ComponentChildren } from "preact";
import { turnOf } from "../context/display";
import { useFight } from "../context/fight";
import { Problem } from "../components/Frame";
import { useLoaded } from "../components/hooks";
import { Board } from "../components/fight/board/Board";
import { Fighters } from "../components/fight/Fighters";
import { isTold, Log } from "../components/fight/Log";
import { LastRoll } from "../components/fight/LastRoll";
import { Track } from "../components/fight/Track";
import { HealthChart } from "./HealthChart";
import { Scrubber } from "./Scrubber";
import { Sharing } from "./Sharing";
import { Tallies } from "./Tallies";
import { type Address, useCursor } from "./useCursor";

const IN_QUERY: Address = {
  read: () => Number(new URLSearchParams(location.search).get("at")),
  write: (at) => history.replaceState(null, "", `?view=replay&at=${at}${location.hash}`),
};

export const ReplayView = () => (
  <Replay served address={IN_QUERY} tools={(at) => <Sharing at={at} />} />
);

interface Props {
  address: Address;
  /** A server stands behind `api`, and can put places into words. */
  served?: boolean;
  tools(at: number): ComponentChildren;
}

/** Draws the replay. The HTML export uses it too, with no server behind `api` or `client`. */
export function Replay({ address, served, tools }: Props) {
  const { api, client, state: present, finished, rules } = useFight();
  const { events } = client.history;
  // Each reads the whole log, so in a live fight they are renewed only once a round.
  const occasion = [present.round, present.voided.length, finished, client.connection].join();
  const timeline = useLoaded(api.timeline, occasion).value;
  const turns = timeline?.turns ?? [];
  const cursor = useCursor(events, turns, address);
  const { at } = cursor;
  const { value: moment, error } = useLoaded(() => api.read(at), `${at} ${client.connection}`);
  const caption =
    events.findLast((event) => event.seq <= at && isTold(event, rules.display))?.narration ?? "";
  const state = moment?.state;
  const acting = moment?.prompt?.fighter ?? (state && turnOf(state, rules.display));
  const after = served ? moment?.head : undefined;
  return (
    <div class="table replay" data-shown={moment?.head}>
      <div class="stage">
        <section class="card arena" aria-label="The board">
          {state && <Track {...{ state, acting }} />}
          {state ? <Board {...{ state, acting, after }} /> : <div class="board" />}
          <div class="strip">{state && <LastRoll upTo={moment.head} voided={state.voided} />}</div>
        </section>
        <section class="card padded stack" aria-label="Replay controls">
          <Problem error={error} />
          <p class="caption" aria-live={cursor.playing ? "off" : "polite"}>
            <small>
              {at} / {cursor.head}
            </small>{" "}
            {caption}
          </p>
          <Scrubber {...{ cursor, turns, caption }} />
          {timeline && <HealthChart {...{ timeline, cursor }} />}
        </section>
      </div>
      <div class="roster">
        {state && <Fighters {...{ state, acting }} upTo={moment.head} />}
        <Tallies occasion={occasion} />
      </div>
      <section class="card side" aria-label="Log and tools">
        <Log upTo={at} voided={state?.voided ?? []} />
        {tools(at)}
      </section>
    </div>
  );
}
