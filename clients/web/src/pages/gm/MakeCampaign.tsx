import { type Field, readFields } from "../components/forms/fields";
import { Fields, Form } from "../components/forms/Form";
import { fightersOf, useFight } from "../context/fight";
import { addressOf, navigate } from "../navigation";
import { sendOnce } from "../retries";
import { storage } from "../storage";

export function MakeCampaign() {
  const { id, api, state } = useFight();
  const party = fightersOf(state).map(({ id, name, out }): Field => {
    const initial = state.control[id]?.by === "player" && out !== "removed";
    return { name: id, label: name, kind: "switch", initial };
  });
  async function make(title: unknown, form: HTMLFormElement) {
    const ticked = readFields(form, party, "party.");
    const plan = {
      title: title as string | undefined,
      party: Object.keys(ticked).filter((id) => ticked[id]),
    };
    const made = await sendOnce("party campaign", (key) => api.makeCampaign(plan, key));
    storage.carryLinks(id, made.id, ["gm", "spectator", ...Object.keys(made.seats)]);
    storage.remember(made.id, made.links.seats, made.title);
    navigate(`${addressOf(made.id)}?new${location.hash}`);
  }
  return (
    <Form
      fields={[{ name: "title", label: "Title", wide: true, placeholder: state.title }]}
      submit="Make the campaign"
      onSubmit={({ title }, form) => make(title, form)}
    >
      <p>A campaign keeps them between fights, and lets them rest. Their links lead on to it.</p>
      <fieldset class="entrant">
        <legend>Who goes on, with their wounds</legend>
        <Fields fields={party} prefix="party." />
      </fieldset>
    </Form>
  );
}
