import { type Fighter, useFight } from "../../context/fight";
import { changedValues, type Field, readFields } from "../forms/fields";
import { Fields } from "../forms/Form";
import { fieldsOf } from "../forms/schemas";
import { REASON, Ruling } from "./Ruling";

export function SheetForm({ fighter }: { fighter: Fighter }) {
  const { rules, isGm } = useFight();
  const basics: Field[] = [
    { name: "name", label: "Name", required: true, initial: fighter.name },
    { name: "side", label: "Side", required: true, initial: fighter.side },
  ];
  const sheet = fieldsOf(rules.sheet, fighter.sheet);
  return (
    <Ruling
      type="edit_sheet"
      submit="Save the sheet"
      draft={fighter.id}
      fields={basics}
      shape={(values, form) => ({
        fighter: fighter.id,
        ...changedValues(basics, values),
        ...readFields(form, [REASON]),
        sheet: changedValues(sheet, readFields(form, sheet, "sheet.")),
      })}
    >
      <Fields fields={sheet} prefix="sheet." />
      {isGm && <Fields fields={[REASON]} />}
    </Ruling>
  );
}
