/** An encounter as a form, whose sheets and options come from the rule set's schemas. */
import type { Wire } from "../../client";
import { useEntrants } from "../components/forms/entrants";
import { type Field, readFields } from "../components/forms/fields";
import { Form, MoreFields } from "../components/forms/Form";
import { fieldsOf } from "../components/forms/schemas";

interface Props {
  rules: Wire.RuleSetDescription;
  draft: Wire.Encounter;
  create(encounter: Wire.Encounter): Promise<void>;
}

export function Builder({ rules, draft, create }: Props) {
  const entrants = useEntrants(rules, draft.fighters ?? []);
  const options = fieldsOf(rules.options, draft.options);
  const basics: Field[] = [
    { name: "title", label: "Title", initial: draft.title, wide: true },
    {
      name: "lobby",
      label: "Open a lobby first",
      kind: "switch",
      initial: draft.start === false,
      hint: "Players join from one link and fill in their own sheets",
    },
  ];
  return (
    <Form
      fields={basics}
      submit="Create the fight"
      onSubmit={({ title, lobby }, form) =>
        create({
          ...draft,
          title: title as string | undefined,
          start: !lobby,
          options: readFields(form, options, "options."),
          fighters: entrants.read(form),
        })
      }
    >
      {entrants.list}
      <MoreFields
        title="Options: timer, real dice, house rules"
        fields={options}
        prefix="options."
      />
    </Form>
  );
}
