/** Draws the GM's forms for adding, editing and retiring characters. */
import type { Wire } from "../../client";
import { ActionButton } from "../components/actions";
import { Confirm } from "../components/Confirm";
import { effectFields } from "../components/forms/effects";
import { CONTROLLERS, HIDDEN, useEntrants } from "../components/forms/entrants";
import { changedValues, type Choice, type Field, readFields } from "../components/forms/fields";
import { Fields, Form } from "../components/forms/Form";
import { recordsField } from "../components/forms/records";
import { RosterButton } from "../components/forms/RosterButton";
import { fieldsOf } from "../components/forms/schemas";
import { useCampaign } from "../context/campaign";
import { sendOnce } from "../retries";
import { phrase } from "../wording";

interface Props {
  character: Wire.CampaignCharacter;
  onDone(): void;
}

const REASON: Field = { name: "reason", label: "Reason", wide: true, hint: "For the record" };

export function AddCharacters({ onDone }: Pick<Props, "onDone">) {
  const { api, rules, took } = useCampaign();
  const entrants = useEntrants(rules, [{}], "character");
  async function add(form: HTMLFormElement) {
    const characters = entrants.read(form);
    const changed = await sendOnce("add characters", (key) => api.add(characters, key));
    entrants.restart(form);
    onDone();
    took(changed);
  }
  return (
    <Form submit="Add them" onSubmit={(_, form) => add(form)}>
      <RosterButton
        read={api.readRoster}
        onRead={({ fighters = [] }, file, form) => entrants.merge(form, fighters, file)}
      />
      {entrants.list}
    </Form>
  );
}

export function EditCharacter({ character, onDone }: Props) {
  const { api, rules, seats, lasting_conditions, took } = useCampaign();
  const { id, control, wounds, conditions } = character;
  const ownSeat: Choice[] = id in seats ? [] : [[id, "A new link"]];
  const basics: Field[] = [
    { name: "name", label: "Name", required: true, initial: character.name },
    { name: "side", label: "Side", required: true, initial: character.side },
    { name: "control", label: "Run by", choices: CONTROLLERS, initial: control.by },
    {
      name: "seat",
      label: "Player's link",
      choices: [...Object.entries(seats), ...ownSeat],
      initial: control.seat ?? id,
      hint: "If a player runs them",
    },
    { ...HIDDEN, initial: character.hidden },
  ];
  const hurt = rules.wound_kinds.map((kind): Field => {
    const label = rules.wound_kinds.length > 1 ? `${phrase(kind)} damage` : "Damage taken";
    return { name: kind, label, kind: "integer", min: 0, required: true, initial: wounds?.[kind] };
  });
  const borne = rules.conditions
    .filter((kind) => conditions.includes(kind.id) || lasting_conditions.includes(kind.id))
    .map(({ id, name }): Field => ({
      name: id,
      label: name,
      kind: "switch",
      initial: conditions.includes(id),
    }));
  const figures = effectFields(rules).filter(({ name }) => name !== "rounds");
  const effects: Field[] = rules.takes_effects
    ? [
        {
          name: "effects",
          label: "Lasting effects",
          ...recordsField(figures, true, character.effects),
        },
      ]
    : [];
  const sheet = fieldsOf(rules.sheet, character.sheet);

  function read(form: HTMLFormElement): Wire.CharacterEdit {
    const changed = (fields: Field[], prefix = "") =>
      changedValues(fields, readFields(form, fields, prefix));
    const [given, ticked] = [readFields(form, basics), readFields(form, borne, "conditions.")];
    const lasting = changed(effects);
    return {
      ...changed(basics),
      ...readFields(form, [REASON]),
      seat: given.control === "player" ? String(given.seat) : undefined,
      wounds: changed(hurt, "wounds.") as Record<string, number>,
      conditions: Object.keys(ticked).filter((condition) => ticked[condition]),
      effects: "effects" in lasting ? ((lasting.effects ?? []) as Wire.LastingEffect[]) : undefined,
      sheet: changed(sheet, "sheet."),
    };
  }
  return (
    <Form
      fields={basics}
      submit="Save"
      onSubmit={async (_, form) => {
        const changed = await api.edit(id, read(form));
        onDone();
        took(changed);
      }}
    >
      <Fields fields={hurt} prefix="wounds." />
      {borne.length > 0 && <Fields fields={borne} prefix="conditions." />}
      <Fields fields={sheet} prefix="sheet." />
      <Fields fields={[...effects, REASON]} />
    </Form>
  );
}

export function Retirement({ character: { id, name, retired }, onDone }: Props) {
  const { api, took } = useCampaign();
  async function change() {
    const changed = await api.edit(id, { retired: !retired });
    onDone();
    took(changed);
  }
  return retired ? (
    <ActionButton onPress={change}>Bring {name} back</ActionButton>
  ) : (
    <Confirm
      label={`Retire ${name}`}
      warning="They leave the party, until you bring them back. Their player's link still works."
      onConfirm={change}
    />
  );
}
