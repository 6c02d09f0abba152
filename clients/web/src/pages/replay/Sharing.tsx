/** Offers ways to share, fork or go back to a moment of a fight, and to export all of it. */
import type { Wire } from "../../client";
import { ExportButton } from "../components/fight/ExportButton";
import { useFight } from "../context/fight";
import { Form } from "../components/forms/Form";
import { isTold, narrated } from "../components/fight/Log";
import { inForce, promptAt } from "../components/fight/moments";
import { WillUndo } from "../components/fight/WillUndo";
import { REASON, Ruling } from "../components/fight/Ruling";
import { openCreated } from "../navigation";
import { sendOnce } from "../retries";
import { storage, tokenOf } from "../storage";
import { Fold } from "../components/Fold";
import { Copyable } from "../components/sharing";

export function Sharing({ at }: { at: number }) {
  const { client, api, state, isGm, plays } = useFight();
  const prompt = promptAt(client.history.events, at)?.seq;
  return (
    <div class="folds">
      <Fold title="Link to this moment">
        <MomentLink at={at} />
      </Fold>
      {isGm && prompt && (
        <Fold title="Fork from here">
          <Form
            fields={[{ name: "title", label: "Title", wide: true }]}
            submit="Fork"
            onSubmit={async (values) =>
              openCreated(await sendOnce("fork", (key) => api.fork({ ...values, prompt }, key)))
            }
          >
            <Reached {...{ at, prompt }} />
            <p>
              The new fight has its own dice and links. A time limit waits for its first answer.
            </p>
          </Form>
        </Fold>
      )}
      {isGm && plays && prompt && (
        <Fold title="Rewind to here">
          <Ruling
            danger
            type="rewind"
            submit="Rewind the table"
            fields={[REASON]}
            shape={(values) => ({ ...values, prompt })}
          >
            <Reached {...{ at, prompt }} />
            <WillUndo prompt={prompt} />
          </Ruling>
        </Fold>
      )}
      <Fold title="Export">
        <div class="row">
          <ExportButton format="fight" label="Signed .fight file" />
          <ExportButton format="html" label="Replay as one web page" />
          <ExportButton format="markdown" label="Transcript" />
          <ExportButton format="csv" label="Rolls as CSV" />
          <ExportButton format="jsonl" label="JSON Lines" />
        </div>
        {client.history.events.some(isReadSecret) && (
          <p class="note warn">
            These hold the plans, whispers, secret rolls and reserves that you can read. A
            spectator's export has only what has been unsealed.
          </p>
        )}
        {state.hidden.some((fighter) => state.fighters[fighter]?.sheet) && (
          <p class="note warn">
            These hold the hidden sheets that you can see. To share the fight without them, export
            it from a spectator's link.
          </p>
        )}
      </Fold>
    </div>
  );
}

const isReadSecret = (event: Wire.LoggedEvent) =>
  (event.type === "plan_set" && !!event.steps) ||
  (event.type === "whispered" && !!event.text) ||
  (event.type === "secret_rolled" && !!event.throws) ||
  (event.type === "secret_kept" && !!event.reserves);

/** Says where play would take up, and how that differs from the moment on show, if it does. */
function Reached({ at, prompt }: { at: number; prompt: number }) {
  const { client, rules } = useFight();
  const { events } = client.history;
  const between = inForce(events, Math.max(at, prompt))
    .filter(({ seq }) => seq > Math.min(at, prompt))
    .filter((event) => isTold(event, rules.display));
  const [asked, edge] = [events[prompt - 1], prompt > at ? between.at(-1) : between[0]];
  return (
    <>
      <p>
        Play takes up at event {prompt}. {asked && narrated(asked)}
      </p>
      {edge && (
        <p class="note">
          Play can take up only at a choice. That one comes {prompt > at ? "later" : "earlier"} than
          the moment on show, just {prompt > at ? "after" : "before"} this: {narrated(edge)}
        </p>
      )}
    </>
  );
}

/** Shows a link to this moment. It never carries a seat's token, which would give the seat away. */
function MomentLink({ at }: { at: number }) {
  const { id, state } = useFight();
  const watching = storage.links(id).get("spectator");
  const page = watching?.split("#")[0] ?? `${location.origin}/fights/${id}`;
  const token = watching && !state.public ? `#${tokenOf(watching)}` : "";
  return (
    <>
      <Copyable label="Link to this moment" text={`${page}?view=replay&at=${at}${token}`} />
      <small>
        {token || state.public
          ? "Anyone with this link can watch."
          : "It opens for those who have had this fight open before. It does not give away your seat."}
      </small>
    </>
  );
}
