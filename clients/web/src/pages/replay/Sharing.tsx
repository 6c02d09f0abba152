/** What can be done with a moment of a fight, or with all of it. */
import { ExportButton } from "../components/fight/ExportButton";
import { useFight } from "../context/fight";
import { Form } from "../components/forms/Form";
import { REASON, Ruling } from "../components/fight/Ruling";
import { openCreated } from "../navigation";
import { storage, tokenOf } from "../storage";
import { Fold } from "../components/Fold";
import { Copyable } from "../components/sharing";

export function Sharing({ at }: { at: number }) {
  const { client, api, state, isGm, plays } = useFight();
  const prompts = client.history.events.filter((event) => event.type === "prompt_opened");
  const prompt = (prompts.findLast(({ seq }) => seq <= at) ?? prompts[0])?.seq;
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
            onSubmit={async (values) => openCreated(await api.fork({ ...values, prompt }))}
          >
            <p>A new fight from the choice at event {prompt}, with its own dice and links.</p>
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
            <p>Everyone goes back to the choice at event {prompt}.</p>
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

/** It never carries a seat's token, which would give the seat away. */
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
