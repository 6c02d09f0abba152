/** Shows the GM what the server thinks is legal about the fight, but probably not meant. */
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ActionButton } from "../components/actions";
import { useLoaded } from "../components/hooks";
import { useDraft } from "../context/drafts";
import { seatName, useFight } from "../context/fight";
import { storage } from "../storage";

const CHANGES = [
  "fighter_joined",
  "sheet_edited",
  "options_edited",
  "control_given",
  "rewound",
  "fight_ended",
  "seat_readmitted",
  "link_issued",
];
// Any event can use up a budget, and to ask after each would double the cost of a flood.
const BUDGETS_EVERY_MS = 15_000;

/** Lists the warnings that came with the fight's creation, for the dialog that opens on it. */
export function CreationWarnings() {
  const { id } = useFight();
  return <WarningList warnings={storage.creationWarnings(id)} />;
}

/** Lists the warnings that hold now, each until it is dismissed or put right. */
export function CurrentWarnings() {
  const { api, client, state, act } = useFight();
  const changed = client.history.events.findLast(({ type }) => CHANGES.includes(type))?.seq;
  const [lately, setLately] = useState<number>();
  useEffect(() => {
    const look = () => setLately(client.history.events.at(-1)?.seq);
    const timer = setInterval(look, BUDGETS_EVERY_MS);
    return () => clearInterval(timer);
  }, [client]);
  const { value } = useLoaded(api.warnings, `${changed} ${lately}`);
  const [dismissed, setDismissed] = useDraft<string[]>("dismissed warnings", []);
  const warnings = value?.warnings.filter((each) => !dismissed.includes(each)) ?? [];
  return (
    <WarningList warnings={warnings} onDismiss={() => setDismissed([...dismissed, ...warnings])}>
      {value?.spent?.map((seat) => (
        <ActionButton key={seat} onPress={() => act({ type: "readmit", seat })}>
          Readmit {seatName(state, seat)}
        </ActionButton>
      ))}
    </WarningList>
  );
}

interface ListProps {
  warnings: string[];
  onDismiss?(): void;
  children?: ComponentChildren;
}

function WarningList({ warnings, onDismiss, children }: ListProps) {
  if (!warnings.length) return null;
  return (
    <div class="note warn" role="status" aria-label="Warnings">
      <ul class="warnings" tabIndex={0}>
        {warnings.map((warning) => (
          <li key={warning}>{warning}</li>
        ))}
      </ul>
      {children}
      {onDismiss && <button onClick={onDismiss}>Dismiss</button>}
    </div>
  );
}
