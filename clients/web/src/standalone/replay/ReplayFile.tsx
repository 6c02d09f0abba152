/** Shows the replay screen of a fight's page, fed from a recording instead of a server. */
import { useMemo, useState } from "preact/hooks";
import { type FightClient, fingerprint } from "../../client";
import { Proved, Workings } from "../../pages/audit/RollProof";
import { Dialog } from "../../pages/components/Dialog";
import { Fold } from "../../pages/components/Fold";
import { Copyable, download } from "../../pages/components/sharing";
import { type Fight, FightContext, resultOf, useFight } from "../../pages/context/fight";
import { Replay } from "../../pages/replay/ReplayView";
import type { Address } from "../../pages/replay/useCursor";
import type { Recording } from "./recording";

// Only the fragment may change wherever a file is opened: from disk, in a frame or on a phone.
const IN_FRAGMENT: Address = {
  read: () => Number(new URLSearchParams(location.hash.slice(1)).get("at")),
  write: (at) => history.replaceState(null, "", linkTo(at)),
};

const linkTo = (at: number) => `${location.href.split("#")[0]}#at=${at}`;

export function ReplayFile({ recording }: { recording: Recording }) {
  const [roll, setRoll] = useState<number>();
  const fight = useMemo(() => offline(recording, setRoll), [recording]);
  const { state, rules, finished } = fight;
  const { fault } = recording.log.dice;
  return (
    <FightContext.Provider value={fight}>
      <div class="fight showing-replay">
        <header class="top">
          <span class="brand">
            <span>Haymaker</span>
          </span>
          <div class="heading">
            <h1>{state.title}</h1>
            <small>
              {rules.title} · {finished ? resultOf(state) : "Exported before its end"}
            </small>
          </div>
        </header>
        <main>
          {fault && (
            <p class="note bad" role="alert">
              The dice in this fight do not hold up. {fault.message}.
            </p>
          )}
          <Replay address={IN_FRAGMENT} tools={(at) => <Tools {...{ at, recording }} />} />
        </main>
      </div>
      {roll && <RollDialog key={roll} seq={roll} onClose={() => setRoll(undefined)} />}
    </FightContext.Provider>
  );
}

function Tools({ at, recording: { file, log } }: { at: number; recording: Recording }) {
  const { id } = useFight();
  return (
    <div class="folds">
      <Fold title="Link to this moment">
        <Copyable label="Link to this moment" text={linkTo(at)} />
        <small>
          Wherever this file is posted, add <code>#at={at}</code> to its address.
        </small>
      </Fold>
      <Fold title="Check this fight">
        <p>
          This page has checked the signed log and its dice, but the board and the story are the
          exporter's word, and anyone can edit a page. To rely on nobody, save the log and drop it
          on your own copy of <code>haymaker-verify.html</code>.
        </p>
        <Copyable label="Fingerprint" text={fingerprint(log.history.head)} />
        <button onClick={() => download(`${id}.fight`, new Blob([file]))}>
          Save the signed .fight file
        </button>
      </Fold>
    </div>
  );
}

function RollDialog({ seq, onClose }: { seq: number; onClose(): void }) {
  return (
    <Dialog title={`Roll #${seq}`} onClose={onClose}>
      <Proved seq={seq} />
      <div class="folds">
        <Workings seq={seq} />
      </div>
    </Dialog>
  );
}

/** Stands in for the parts of the client and of the API that a replay reads. */
function offline(recording: Recording, showRoll: (seq: number) => void): Fight {
  const { log, rules, timeline, summary, momentAt } = recording;
  const client: Partial<FightClient> = {
    history: log.history,
    proofs: log.dice.proofs,
    connection: "closed",
    presence: {},
    sawThrough: () => false,
  };
  const api: Partial<Fight["api"]> = {
    read: async (at) => momentAt(at),
    timeline: async () => timeline,
    summary: async () => summary,
  };
  const fight: Partial<Fight> = {
    ...momentAt(),
    ...{ seat: "spectator", readOnly: true, isGm: false, plays: false },
    ...{ id: log.history.fight, client: client as FightClient, api: api as Fight["api"] },
    ...{ rules, showRoll },
  };
  return fight as Fight;
}
