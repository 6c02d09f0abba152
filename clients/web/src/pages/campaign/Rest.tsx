import { type Field, readFields } from "../components/forms/fields";
import { Fields, Form } from "../components/forms/Form";
import { toast } from "../components/Toasts";
import { freeIn, useCampaign } from "../context/campaign";
import { sendOnce } from "../retries";

const HOURS: Field = {
  name: "hours",
  label: "Hours",
  required: true,
  initial: 8,
  hint: "24 is a day, and 0.5 half an hour",
  read(text) {
    // Three digits after a comma could as well be thousands.
    if (!/^(\d+|\d*\.\d+|\d+,\d\d?)$/.test(text))
      throw new Error("give a number, such as 8 or 0.5");
    return Number(text.replace(",", "."));
  },
};

export function Rest({ onDone }: { onDone(): void }) {
  const campaign = useCampaign();
  const { api, took } = campaign;
  const who = freeIn(campaign).map(({ id, name }): Field => ({
    name: id,
    label: name,
    kind: "switch",
    initial: true,
  }));
  async function rest(hours: number, form: HTMLFormElement) {
    const ticked = readFields(form, who, "who.");
    const characters = Object.keys(ticked).filter((id) => ticked[id]);
    const changed = await sendOnce("rest", (key) => api.rest({ hours, characters }, key));
    const healed = characters.filter(
      (id) => changed.characters[id]?.health !== campaign.characters[id]?.health,
    );
    onDone();
    took(changed);
    toast(healed.length ? "They have rested, and healed." : "They have rested. Nobody healed.");
  }
  return (
    <Form
      fields={[HOURS]}
      submit="Let them rest"
      onSubmit={({ hours }, form) => rest(Number(hours), form)}
    >
      <p class="note">{campaign.rest} Rests with nothing between them add up.</p>
      <fieldset class="entrant">
        <legend>Who rests</legend>
        <Fields fields={who} prefix="who." />
      </fieldset>
    </Form>
  );
}
