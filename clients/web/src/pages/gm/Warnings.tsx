/** Shows the GM what the server thinks is legal about the fight, but probably not meant. */
import { useLoaded } from "../components/hooks";
import { useDraft } from "../context/drafts";
import { useFight } from "../context/fight";
import { storage } from "../storage";

const CHANGES = [
  "fighter_joined",
  "sheet_edited",
  "options_edited",
  "control_given",
  "rewound",
  "fight_ended",
];

/** Lists the warnings that came with the fight's creation, for the dialog that opens on it. */
export function CreationWarnings() {
  const { id } = useFight();
  return <WarningList warnings={storage.creationWarnings(id)} />;
}

/** Lists the warnings that hold now, each until it is dismissed or put right. */
export function CurrentWarnings() {
  const { api, client } = useFight();
  const changed = client.history.events.findLast(({ type }) => CHANGES.includes(type))?.seq;
  const { value } = useLoaded(api.warnings, changed);
  const [dismissed, setDismissed] = useDraft<string[]>("dismissed warnings", []);
  const warnings = value?.warnings.filter((each) => !dismissed.includes(each)) ?? [];
  return (
    <WarningList warnings={warnings} onDismiss={() => setDismissed([...dismissed, ...warnings])} />
  );
}

function WarningList({ warnings, onDismiss }: { warnings: string[]; onDismiss?(): void }) {
  if (!warnings.length) return null;
  return (
    <div class="note warn" role="status" aria-label="Warnings">
      <ul class="warnings" tabIndex={0}>
        {warnings.map((warning) => (
          <li key={warning}>{warning}</li>
        ))}
      </ul>
      {onDismiss && <button onClick={onDismiss}>Dismiss</button>}
    </div>
  );
}
