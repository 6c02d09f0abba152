import type { Wire } from "../../client";
import { fightersOf, useSitting } from "../fight/sitting";
import { useEntrants } from "../forms/entrants";
import { type Field, readFields } from "../forms/fields";
import { Fields, Form } from "../forms/Form";
import { memory } from "../memory";

export function NextFight() {
  const { id, api, state, rules, stayFor } = useSitting();
  const foes = useEntrants(rules, [{ side: "foes", control: "bot" }]);
  const party = fightersOf(state).map(({ id, name, out }): Field => {
    const initial = state.control[id]?.by === "player" && out !== "removed";
    return { name: id, label: name, kind: "switch", initial };
  });

  /** The party's tokens carry over, so the links that this browser knows do too. */
  async function begin(sequel: Wire.Sequel) {
    const made = await api.next(sequel);
    const seats = ["gm", "spectator", ...(sequel.party ?? []).map((id) => state.control[id]?.seat)];
    const carried = [...memory.links(id)]
      .filter(([seat]) => seats.includes(seat))
      .map(([seat, link]) => [seat, link.replace(`/fights/${id}`, `/fights/${made.id}`)]);
    memory.remember(made.id, Object.fromEntries(carried));
    memory.rememberCreated(made, sequel.title);
  }

  return (
    <Form
      fields={[{ name: "title", label: "Title", wide: true }]}
      submit="Open its lobby"
      onSubmit={(values, form) => {
        const ticked = readFields(form, party, "party.");
        const going = Object.keys(ticked).filter((id) => ticked[id]);
        return stayFor(begin({ ...values, party: going, fighters: foes.read(form) }));
      }}
    >
      <fieldset class="entrant">
        <legend>Who goes on, with their wounds</legend>
        <Fields fields={party} prefix="party." />
      </fieldset>
      <p>And whom they meet:</p>
      {foes.list}
    </Form>
  );
}
