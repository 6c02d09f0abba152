/** Takes a roster, a `.fight` file or a `.campaign` file, chosen or dropped anywhere on the page. */
import { useLayoutEffect, useState } from "preact/hooks";
import type { Api, Wire } from "../../client";
import { Checks } from "../audit/Checks";
import { storage } from "../storage";
import { Dialog } from "../components/Dialog";
import { Problem } from "../components/Frame";
import { addressOf, openCampaign } from "../navigation";
import type { Roster } from "./Builder";

interface Props {
  site: Api;
  rulesets: Wire.RuleSetDescription[];
  onRoster(roster: Roster): void;
}

export function Files({ site, rulesets, onRoster }: Props) {
  const [failed, setFailed] = useState<{ file: File; error: unknown; roster: boolean }>();
  const [imported, setImported] = useState<Wire.Imported>();
  const [hovering, setHovering] = useState(false);
  const [reading, setReading] = useState<string>();

  async function take(file: File | undefined, roster: boolean, ruleset?: string) {
    if (!file) return;
    setFailed((earlier) => (earlier?.file === file ? undefined : earlier));
    setReading(file.name);
    try {
      if (roster) {
        const { warnings = [], ...encounter } = await site.readEncounter(file, file.name, ruleset);
        onRoster({ file: file.name, encounter, warnings });
      } else if ((await file.slice(0, 2).text()) === "PK" || /\.campaign$/i.test(file.name)) {
        openCampaign(await site.importCampaign(file));
      } else {
        const shelved = await site.import(file);
        storage.rememberCreated(shelved);
        setImported(shelved);
      }
    } catch (error) {
      setFailed({ file, error, roster });
    }
    setReading(undefined);
  }

  useLayoutEffect(() => {
    const watching = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop", then?: (files: File[]) => void) =>
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes("Files")) return;
          event.preventDefault();
          setHovering(type === "dragover");
          then?.([...event.dataTransfer.files]);
        },
        { signal: watching.signal },
      );
    on("dragover");
    on("dragleave");
    on("drop", async (files) => {
      setFailed(undefined);
      for (const file of files) await take(file, !/\.(fight|campaign)$/i.test(file.name));
    });
    return () => watching.abort();
  });

  const picker = (label: string, roster: boolean) => (
    <label class="button">
      {label}
      <input
        type="file"
        class="unseen"
        onChange={({ currentTarget: box }) => {
          take(box.files?.[0], roster);
          box.value = "";
        }}
      />
    </label>
  );
  const unsure = failed?.roster && /rule ?set/i.test(String(failed.error));
  return (
    <section class={hovering ? "drop hovering" : "drop"} aria-label="From a file">
      <div>
        <h2>From a file</h2>
        <p role="status">
          {reading
            ? `Reading ${reading}…`
            : "Drop a roster (a spreadsheet, YAML or JSON) or an exported fight or campaign here."}
        </p>
      </div>
      <div class="row">
        {picker("Open a roster", true)}
        {picker("Import a fight or campaign", false)}
      </div>
      {failed && (
        <Dialog title={`${failed.file.name} was not taken`} onClose={() => setFailed(undefined)}>
          <Problem error={failed.error} />
          {unsure && (
            <div class="row">
              {rulesets.map(({ id, title }) => (
                <button key={id} onClick={() => take(failed.file, true, id)}>
                  Read it as {title}
                </button>
              ))}
            </div>
          )}
        </Dialog>
      )}
      {imported && (
        <Dialog title="Imported" onClose={() => location.reload()}>
          <Checks {...imported} />
          <a class="button primary" href={addressOf(imported.id, "replay")}>
            Watch the replay
          </a>
        </Dialog>
      )}
    </section>
  );
}
