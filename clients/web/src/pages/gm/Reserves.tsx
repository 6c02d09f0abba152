/** Lists those who lie in wait, for the GM to send in, move or call off. */
import type { Wire } from "../../client";
import { ActionButton } from "../components/actions";
import type { SeekHex } from "../components/fight/board/Board";
import { keyOf } from "../components/fight/board/hexes";
import { REASON, Ruling } from "../components/fight/Ruling";
import { Fold } from "../components/Fold";
import { type Field, integers } from "../components/forms/fields";
import { Picker } from "../components/forms/Form";
import { useDraft } from "../context/drafts";
import { useFight } from "../context/fight";
import { HexFromBoard } from "./HexFromBoard";

export function Reserves({ seekHex }: { seekHex: SeekHex }) {
  const { state, finished, act } = useFight();
  const { reserves = [] } = state;
  if (!reserves.length || finished) return null;
  const ticks = reserves.map(({ id, name, hex }): Field => ({
    name: `reserve ${id}`,
    label: `${name}, at ${keyOf(hex)}`,
    kind: "switch",
    initial: true,
  }));
  function chosen(values: Record<string, unknown>) {
    const fighters = reserves.map(({ id }) => id).filter((id) => values[`reserve ${id}`]);
    if (!fighters.length) throw new Error("Tick those who should come in.");
    return { fighters, reason: values.reason };
  }
  return (
    <section aria-label="Reserves">
      <div class="padded stack">
        <h3>In reserve</h3>
        <Ruling
          type="send_in"
          submit="Spring the ambush"
          fields={[...ticks, REASON]}
          shape={chosen}
        />
        {!state.options.gm_ends && (
          <div class="note">
            <p>If only one side is left before they come in, the fight ends without them.</p>
            <ActionButton onPress={() => act({ type: "edit_options", options: { gm_ends: true } })}>
              Ask me before it ends
            </ActionButton>
          </div>
        )}
      </div>
      <Fold title="Move or call off a reserve">
        <Changing {...{ reserves, seekHex }} />
      </Fold>
    </section>
  );
}

function Changing({ reserves, seekHex }: { reserves: Wire.Reserve[]; seekHex: SeekHex }) {
  const [picked, setPicked] = useDraft<string | undefined>("reserve", undefined);
  const reserve = reserves.find(({ id }) => id === picked) ?? reserves[0];
  if (!reserve) return null;
  const { id: fighter, name } = reserve;
  const hex: Field = {
    name: "hex",
    label: "Waits at",
    initial: keyOf(reserve.hex),
    hint: "Or click a hex on the board",
    required: true,
    read: integers,
  };
  return (
    <>
      <Picker
        label="Reserve"
        value={fighter}
        choices={reserves.map((each) => [each.id, each.name])}
        onPick={setPicked}
      />
      <Ruling
        key={fighter}
        type="move_fighter"
        submit="Move them unseen"
        draft={fighter}
        fields={[hex]}
        shape={(values) => ({ ...values, fighter })}
        onDone={() => setPicked(fighter)}
      >
        <HexFromBoard field={hex} seekHex={seekHex} />
      </Ruling>
      <Ruling
        danger
        type="remove_fighter"
        submit={`Call off ${name}`}
        draft="call off"
        shape={() => ({ fighter })}
      />
    </>
  );
}
