/** What can be done with a moment of a fight, or with all of it. */
import type { ExportFormat } from "../../client";
import { useSitting } from "../fight/sitting";
import { Form } from "../forms/Form";
import { REASON, Ruling } from "../gm/Ruling";
import { enter } from "../home/opening";
import { memory, tokenOf } from "../memory";
import { Fold } from "../parts/Fold";
import { Copyable, download } from "../parts/sharing";
import { complain } from "../parts/Toasts";

const SUFFIXES = { fight: "fight", jsonl: "jsonl", markdown: "md", csv: "csv" };

export function ExportButton({ format, label }: { format: ExportFormat; label: string }) {
  const { id, api } = useSitting();
  const save = (file: Blob) => download(`${id}.${SUFFIXES[format]}`, file);
  return <button onClick={() => api.export(format).then(save, complain)}>{label}</button>;
}

export function Sharing({ at }: { at: number }) {
  const { client, api, isGm, plays } = useSitting();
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
            onSubmit={async (values) => enter(await api.fork({ ...values, prompt }))}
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
          <ExportButton format="markdown" label="Transcript" />
          <ExportButton format="csv" label="Rolls as CSV" />
          <ExportButton format="jsonl" label="JSON Lines" />
        </div>
      </Fold>
    </div>
  );
}

/** It never carries a seat's token, which would give the seat away. */
function MomentLink({ at }: { at: number }) {
  const { id, state } = useSitting();
  const watching = memory.links(id).get("spectator");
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
