/** Lets the GM change the map in mid-fight, and open, shut and lock its doors. */
import type { Wire } from "../../client";
import { ActionButton } from "../components/actions";
import { Dialog } from "../components/Dialog";
import { hexOf, keyOf } from "../components/fight/board/hexes";
import { REASON, rule, Ruling } from "../components/fight/Ruling";
import { Fields } from "../components/forms/Form";
import { readFields } from "../components/forms/fields";
import { isAlike, lookOfCell, type MapOptions, toCells } from "../components/map/cells";
import { useMapEdits } from "../components/map/edits";
import { MapEditor } from "../components/map/MapEditor";
import { useDraft } from "../context/drafts";
import { fightersOf, useFight } from "../context/fight";
import { capital } from "../wording";

export function MapTools() {
  const [open, setOpen] = useDraft("the editor is open", false);
  return (
    <>
      <div>
        <button aria-haspopup="dialog" onClick={() => setOpen(true)}>
          Change the map…
        </button>
      </div>
      <Doors />
      {open && (
        <Dialog title="Change the map" onClose={() => setOpen(false)}>
          <Changing onDone={() => setOpen(false)} />
        </Dialog>
      )}
    </>
  );
}

/** Edits the map. Strokes lie over the map as it is now, so others' changes stay. */
function Changing({ onDone }: { onDone(): void }) {
  const { state } = useFight();
  const { terrain, blocked, board_radius: radius = 8 }: MapOptions = state.options;
  const edits = useMapEdits(terrain);
  const pieces = fightersOf(state)
    .filter(({ out }) => !out)
    .map(({ id, name, side, at }) => ({ key: id, name, side, at, fixed: true }));
  function shape(_: unknown, form: HTMLFormElement) {
    const [before, painted] = [toCells(edits.base), edits.terrain(radius)];
    const after = toCells(painted);
    const keys = [...before.keys(), ...after.keys()];
    if (keys.every((key) => isAlike(before.get(key), after.get(key)))) {
      throw new Error("The map is as it was");
    }
    // Someone may move a door while this is on its way.
    const keep_doors = [...after]
      .filter(([key, cell]) => cell.kind === "door" && stateOf(before.get(key)) === stateOf(cell))
      .map(([key]) => hexOf(key));
    return { options: { terrain: painted }, keep_doors, ...readFields(form, [REASON]) };
  }
  return (
    <Ruling
      type="edit_options"
      submit="Save the map"
      shape={shape}
      onDone={() => {
        edits.discard();
        onDone();
      }}
    >
      <MapEditor {...{ edits, radius, blocked, pieces }} />
      <Fields fields={[REASON]} />
    </Ruling>
  );
}

type DoorState = Wire.SetDoorCommand["state"];

const DEEDS: Record<DoorState, string> = { open: "Open", shut: "Shut", locked: "Lock" };

function stateOf(cell?: Omit<Wire.Feature, "hexes">): DoorState | undefined {
  if (cell?.kind !== "door") return undefined;
  return cell.open || cell.locked ? (lookOfCell(cell) as DoorState) : "shut";
}

function Doors() {
  const fight = useFight();
  const { terrain = [] }: MapOptions = fight.state.options;
  const doors = terrain
    .filter(({ kind }) => kind === "door")
    .flatMap((door) => door.hexes.map((hex) => ({ door, hex })))
    .sort((a, b) => a.hex[1] - b.hex[1] || a.hex[0] - b.hex[0]);
  return (
    <>
      {doors.map(({ door, hex }) => {
        const [name, now] = [`${capital(door.label ?? "door")} [${keyOf(hex)}]`, stateOf(door)];
        return (
          <div key={keyOf(hex)} class="door-row" role="group" aria-label={name}>
            <span>
              {name} <small>is {now}</small>
            </span>
            {(Object.keys(DEEDS) as DoorState[]).map((state) =>
              state === now ? (
                <button key={state} disabled aria-disabled>
                  {DEEDS[state]}
                </button>
              ) : (
                <ActionButton
                  key={state}
                  onPress={() => rule(fight, { type: "set_door", hex, state })}
                >
                  {state === "shut" && now === "locked" ? "Unlock" : DEEDS[state]}
                </ActionButton>
              ),
            )}
          </div>
        );
      })}
    </>
  );
}
