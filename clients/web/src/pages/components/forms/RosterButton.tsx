import { useState } from "preact/hooks";
import type { Wire } from "../../../client";
import { counted, messageOf } from "../../wording";

interface Props {
  label?: string;
  read(file: Blob, name: string): Promise<Wire.Encounter>;
  onRead(encounter: Wire.Encounter, file: string, form: HTMLFormElement): void;
}

/** Draws a button that fills in its form from a spreadsheet, YAML or JSON, and says how that went. */
export function RosterButton({ label = "Open a roster", read, onRead }: Props) {
  const [note, setNote] = useState<{ text: string; tone?: "warn" | "bad" }>();
  async function take(file: File, form: HTMLFormElement) {
    setNote({ text: `Reading ${file.name}…` });
    try {
      const { warnings = [], ...encounter } = await read(file, file.name);
      const count = (encounter.fighters ?? []).reduce((sum, each) => sum + (each.count ?? 1), 0);
      onRead(encounter, file.name, form);
      const text = `Read ${counted(count, "fighter")} from ${file.name}. ${warnings.join(" ")}`;
      setNote({ text, tone: warnings.length ? "warn" : undefined });
    } catch (error) {
      setNote({ text: `${file.name} was not taken. ${messageOf(error)}`, tone: "bad" });
    }
  }
  return (
    <>
      <label class="button">
        {label}
        <input
          type="file"
          class="unseen"
          onChange={({ currentTarget: box }) => {
            if (box.files?.[0] && box.form) take(box.files[0], box.form);
            box.value = "";
          }}
        />
      </label>
      {note && (
        <p class={`note ${note.tone ?? ""}`} role={note.tone === "bad" ? "alert" : "status"}>
          {note.text}
        </p>
      )}
    </>
  );
}
