/** Offers the GM's rulings on the picked fighter, or on several. What is typed survives a new pick. */
import { type Fighter, fightersOf, nameOf, useFight } from "../context/fight";
import { CONTROLLERS } from "../components/forms/entrants";
import { type Choice, choicesOf, type Field } from "../components/forms/fields";
import { integers, type Values } from "../components/forms/fields";
import { moraleFields, moraleFrom } from "../components/forms/morale";
import { Picker } from "../components/forms/Form";
import { SheetForm } from "../components/fight/SheetForm";
import { describeGrant } from "../components/fight/Conditions";
import { Fold } from "../components/Fold";
import { COMPASS, keyOf } from "../components/fight/board/hexes";
import type { SeekHex } from "../components/fight/board/Board";
import { useDraft } from "../context/drafts";
import { capital } from "../wording";
import { REASON, Ruling } from "../components/fight/Ruling";
import { HexFromBoard } from "./HexFromBoard";
import { type GroupProps, listed, useGroup } from "./Targets";

interface Props {
  fighter: Fighter;
}

const AMOUNT: Field = { name: "amount", label: "Amount", kind: "integer", min: 1, required: true };

const AMOUNT_OR_DICE: Field = {
  name: "amount",
  label: "Amount",
  hint: "A number, or dice such as 2d6",
  required: true,
};

const about = (fighter: Fighter) => (values: Values) => ({ ...values, fighter: fighter.id });

export function FighterTools({ fighter, seekHex }: Props & { seekHex: SeekHex }) {
  const { rules, finished } = useFight();
  const group = useGroup(fighter);
  const shape = (values: Values) => group.shape(values);
  const amount = rules.takes_effects ? AMOUNT_OR_DICE : AMOUNT;
  const present = group.fighters.filter(({ out }) => out !== "removed");
  const wounds = choicesOf(rules.wound_kinds);
  const kind = (choices: Choice[]): Field[] =>
    wounds.length > 1 ? [{ name: "kind", label: "Kind", choices }] : [];
  const parts = rules.display.body?.parts.slice().sort((a, b) => a.location - b.location);
  const places = parts?.map(({ location, name }): Choice => [
    `${location}`,
    `${location}: ${name}`,
  ]);
  const location: Field[] = places
    ? [{ name: "location", label: "Location", kind: "integer", choices: [["", "None"], ...places] }]
    : [];
  const blow: Field[] =
    rules.display.softens_blows === false
      ? []
      : [{ name: "as_blow", label: "As a blow, so armour counts", kind: "switch" }];
  return (
    <>
      <Fold title="Damage">
        {group.picker}
        <Ruling
          type="damage"
          {...group.button("Deal the damage")}
          fields={[amount, ...kind(wounds), ...location, ...blow, REASON]}
          shape={shape}
        />
      </Fold>
      <Fold title="Heal">
        {group.picker}
        <Ruling
          type="heal"
          {...group.button("Heal")}
          fields={[amount, ...kind([["", "Any"], ...wounds]), REASON]}
          shape={shape}
        />
      </Fold>
      <Fold title="Apply a condition">
        {group.picker}
        <Applying group={group} />
      </Fold>
      <Fold title="Lift a condition">
        {group.picker}
        <Lifting group={group} />
      </Fold>
      <Fold title="Move or turn">
        <Moving key={fighter.id} {...{ fighter, seekHex }} />
      </Fold>
      <Fold title="Grant a bonus">
        {group.picker}
        <Ruling
          type="grant"
          {...group.button("Grant it")}
          fields={[
            { name: "name", label: "For what", required: true, wide: true },
            { name: "value", label: "Value", kind: "integer", required: true, initial: 1 },
            { name: "kind", label: "Kind", choices: choicesOf(rules.grants) },
          ]}
          shape={shape}
        />
      </Fold>
      <Fold title="Take back a bonus">
        <TakingBack fighter={fighter} />
      </Fold>
      <Fold title="Edit the sheet">
        <SheetForm fighter={fighter} />
      </Fold>
      <Fold title="Hand over">
        {group.picker}
        <HandingOver {...{ fighter, group }} />
      </Fold>
      {fighter.out !== "removed" && !finished && (
        <Fold title="Remove">
          {group.picker}
          <Ruling
            danger
            type="remove_fighter"
            submit={`Remove ${listed(present)}`}
            draft="remove"
            fields={[{ ...REASON, hint: "To bring them back, lift the condition Removed" }]}
            shape={(values) => group.shape(values, present)}
          />
        </Fold>
      )}
    </>
  );
}

function Lifting({ group }: GroupProps) {
  const held = group.fighters.flatMap(({ conditions }) => conditions.map(({ name }) => name));
  const having = (condition: unknown) =>
    group.fighters.filter(({ conditions }) => conditions.some(({ name }) => name === condition));
  if (!held.length) {
    const [only, ...others] = group.fighters;
    return <p>{only && !others.length ? `${only.name} has none.` : "None of them has any."}</p>;
  }
  const choices = choicesOf([...new Set(held)]);
  return (
    <Ruling
      type="lift_condition"
      {...group.button("Lift it")}
      fields={[{ name: "condition", label: "Condition", choices }, REASON]}
      shape={(values) => group.shape(values, having(values.condition))}
    />
  );
}

function Applying({ group }: GroupProps) {
  const { state, rules } = useFight();
  const [picked, setPicked] = useDraft<string | undefined>("condition", undefined);
  const condition = rules.conditions.find(({ id }) => id === picked) ?? rules.conditions[0];
  const others = fightersOf(state).filter((each) => !group.fighters.includes(each) && !each.out);
  const source: Field = {
    name: "source",
    label: rules.display.conditions?.[condition?.id ?? ""]?.source_label ?? "Caused by",
    choices: others.map(({ id, name }) => [id, name]),
  };
  return (
    <>
      <Picker
        label="Condition"
        value={condition?.id}
        choices={rules.conditions.map(({ id, name }) => [id, name])}
        onPick={setPicked}
      />
      <small>{condition?.text}</small>
      <Ruling
        type="apply_condition"
        {...group.button("Apply it")}
        fields={condition?.needs_source ? [source, REASON] : [REASON]}
        shape={(values) => group.shape({ ...values, condition: condition?.id })}
      />
    </>
  );
}

function TakingBack({ fighter }: Props) {
  const grants = new Map(fighter.granted.map((grant) => [describeGrant(grant), grant]));
  if (!grants.size) return <p>{fighter.name} has none that is unspent.</p>;
  const choices = [...grants.keys()].map((label): Choice => [label, label]);
  return (
    <Ruling
      type="take_back"
      submit="Take it back"
      fields={[{ name: "name", label: "Bonus", choices, wide: true }, REASON]}
      shape={({ name, reason }) => {
        const grant = grants.get(String(name));
        const kind = grant?.kind === "favour" ? "favour" : "modifier";
        return { fighter: fighter.id, name: grant?.source, value: grant?.value, kind, reason };
      }}
    />
  );
}

function Moving({ fighter, seekHex }: Props & { seekHex: SeekHex }) {
  const hex: Field = {
    name: "hex",
    label: "Hex",
    initial: keyOf(fighter.at),
    hint: "Or click one on the board",
    required: true,
    read: integers,
  };
  const facing: Field = {
    name: "facing",
    label: "Facing",
    choices: COMPASS.map((point, index) => [`${index}`, capital(point)]),
    initial: fighter.facing,
    read: Number,
  };
  return (
    <Ruling
      type="move_fighter"
      submit="Move"
      draft={fighter.id}
      fields={[hex, facing, REASON]}
      shape={about(fighter)}
    >
      <HexFromBoard field={hex} seekHex={seekHex} />
    </Ruling>
  );
}

function HandingOver({ fighter, group }: Props & GroupProps) {
  const { state, rules } = useFight();
  const { policy, morale } = state.control[fighter.id] ?? {};
  const leader = morale?.leader && nameOf(state, morale.leader);
  const nerve = rules.takes_effects ? moraleFields(morale && { ...morale, leader }) : [];
  const [control, setControl] = useDraft<string>(
    `${fighter.id} is run by`,
    state.control[fighter.id]?.by ?? "gm",
  );
  const seats = Object.entries(state.seats).map(([id, { name }]): Choice => [id, name]);
  if (!state.seats[fighter.id]) seats.unshift([fighter.id, "A new seat"]);
  const hint = "A new seat needs a link, from Links";
  const fields: Record<string, Field[]> = {
    player: [{ name: "seat", label: "Seat", choices: seats, initial: fighter.id, hint }],
    bot: [
      {
        name: "policy",
        label: "Style",
        choices: choicesOf(["sensible", "random"]),
        initial: policy,
      },
      ...nerve,
    ],
  };
  return (
    <>
      <Picker label="Run by" value={control} choices={CONTROLLERS} onPick={setControl} />
      <Ruling
        type="hand_over"
        {...group.button("Hand over")}
        fields={fields[control]}
        shape={(values) =>
          group.shape({
            control,
            seat: values.seat,
            policy: values.policy,
            morale: moraleFrom(values),
          })
        }
      />
    </>
  );
}
