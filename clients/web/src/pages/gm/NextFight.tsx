import type { Wire } from "../../client";
import { fightersOf, useFight } from "../context/fight";
import { useEntrants } from "../components/forms/entrants";
import { type Field, readFields } from "../components/forms/fields";
import { Fields, Form } from "../components/forms/Form";
import { opening } from "../components/forms/Opening";
import { optionFields } from "../components/forms/schemas";
import type { Entries } from "../components/forms/Control";
import type { MapOptions } from "../components/map/cells";
import { useMapEdits } from "../components/map/edits";
import { hasMaps, isSize, MapFields, withMap } from "../components/map/MapFields";
import { storage } from "../storage";

export function NextFight() {
  const { id, api, state, rules, stayFor } = useFight();
  const foes = useEntrants(rules, [{ side: "foes", control: "bot" }]);
  const party = fightersOf(state).map(({ id, name, out }): Field => {
    const initial = state.control[id]?.by === "player" && out !== "removed";
    return { name: id, label: name, kind: "switch", initial };
  });
  const options: MapOptions = state.options;
  const size = hasMaps(rules) ? optionFields(rules, options).find(isSize) : undefined;
  const edits = useMapEdits(options.terrain);
  const pieces = (entries: Entries) => [
    ...party
      .filter(({ name, initial }) => entries[`party.${name}`] ?? initial)
      .map(({ name: id, label: name }) => ({
        key: `party.${id}`,
        name,
        side: state.fighters[id]?.side ?? name,
      })),
    ...foes.pieces(entries),
  ];
  const start = opening(rules, {}, pieces);

  /** Makes the fight. The party's tokens carry over, so the links known here do too. */
  async function begin(sequel: Wire.Sequel) {
    const made = await api.next(sequel);
    const seats = ["gm", "spectator", ...(sequel.party ?? []).map((id) => state.control[id]?.seat)];
    storage.carryLinks(id, made.id, seats);
    storage.rememberCreated(made, sequel.title);
  }

  return (
    <Form
      fields={[{ name: "title", label: "Title", wide: true }]}
      submit="Open its lobby"
      onSubmit={(values, form) => {
        const ticked = readFields(form, party, "party.");
        const going = Object.keys(ticked).filter((id) => ticked[id]);
        const places = going.map((id) => [id, edits.places[`party.${id}`]]).filter(([, at]) => at);
        return stayFor(
          begin({
            ...values,
            party: going,
            places: Object.fromEntries(places),
            options: {
              ...(size && withMap(readFields(form, [size], "options."), edits)),
              ...start.options(form),
            },
            effects: start.effects(form),
            fighters: foes.read(form, edits.places),
          }),
        );
      }}
    >
      <fieldset class="entrant">
        <legend>Who goes on, with their wounds</legend>
        <Fields fields={party} prefix="party." />
      </fieldset>
      <p>And whom they meet:</p>
      {foes.list}
      {size && <MapFields {...{ edits, size, options, pieces }} />}
      {start.fold}
    </Form>
  );
}
