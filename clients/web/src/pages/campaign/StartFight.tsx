import { Api, type Wire } from "../../client";
import type { Entries } from "../components/forms/Control";
import { useEntrants } from "../components/forms/entrants";
import { type Field, readFields } from "../components/forms/fields";
import { Fields, Form, MoreFields } from "../components/forms/Form";
import { isSurprise, opening } from "../components/forms/Opening";
import { RosterButton } from "../components/forms/RosterButton";
import { optionFields } from "../components/forms/schemas";
import { useLoaded } from "../components/hooks";
import type { MapOptions } from "../components/map/cells";
import { useMapEdits } from "../components/map/edits";
import { hasMaps, isSize, MapFields, withMap } from "../components/map/MapFields";
import { activeIn, freeIn, useCampaign } from "../context/campaign";
import { useDraft } from "../context/drafts";
import { navigate } from "../navigation";
import { sendOnce } from "../retries";
import { storage, tabStorage } from "../storage";
import { words } from "../wording";

/** What an encounter file gives, apart from the foes. */
type Setting = Pick<Wire.Encounter, "title" | "options" | "effects"> & {
  /** The campaign's own characters whom it lists, with their places and sides there. */
  listed?: Record<string, Pick<Wire.Entrant, "at" | "side">>;
};

interface Props {
  onStarted(): void;
}

const OF_ONE_SCENE = ["terrain", "blocked", "board_radius", "surprised"];

/** Starts from the last fight's options, so that a timer or a house rule is set only once. */
export function StartFight(props: Props) {
  const { fights } = useCampaign();
  const last = fights.findLast(({ deleted }) => !deleted)?.id;
  const site = new Api(location.origin, location.hash.slice(1));
  const { value, loading } = useLoaded(async () => (last ? site.fight(last).read() : null), "once");
  if (loading) return <p role="status">Asking the server…</p>;
  const kept = Object.entries(value?.state.options ?? {}).filter(
    ([key]) => !OF_ONE_SCENE.includes(key),
  );
  return <FightForm {...props} usual={Object.fromEntries(kept)} />;
}

function FightForm({ onStarted, usual }: Props & { usual: object }) {
  const campaign = useCampaign();
  const { api, rules } = campaign;
  const [setting, setSetting] = useDraft<Setting>("setting", {});
  const foes = useEntrants(rules, [{ side: "foes", control: "bot" }]);
  const free = freeIn(campaign);
  const party = free.map(({ id, name, out }): Field => {
    const initial = setting.listed ? id in setting.listed : !out;
    return { name: id, label: out ? `${name} (${words(out)})` : name, kind: "switch", initial };
  });
  const given: MapOptions = { ...usual, ...setting.options };
  const options = optionFields(rules, given).filter((field) => !isSurprise(field));
  const size = hasMaps(rules) ? options.find(isSize) : undefined;
  const edits = useMapEdits(given.terrain);
  // Anyone whom a file leaves out sides with the first whom it lists.
  const sideOf = (id: string) =>
    setting.listed?.[id]?.side ?? Object.values(setting.listed ?? {})[0]?.side;
  const pieces = (entries: Entries) => [
    ...free
      .filter(({ id }, nth) => entries[`party.${id}`] ?? party[nth]?.initial)
      .map(({ id, name, side }) => ({
        key: `party.${id}`,
        name,
        side: sideOf(id) ?? side,
        at: setting.listed?.[id]?.at,
      })),
    ...foes.pieces(entries),
  ];
  const start = opening(rules, setting, pieces);
  const basics: Field[] = [
    { name: "title", label: "Title", initial: setting.title, wide: true },
    {
      name: "lobby",
      label: "Open a lobby first",
      kind: "switch",
      hint: "It waits for you to start it",
    },
  ];

  /** A file may list the party beside its foes. They come from the campaign, as they are now. */
  function take(encounter: Wire.Encounter, file: string, form: HTMLFormElement) {
    const { title, options, effects, fighters = [] } = encounter;
    const own = fighters.map((entrant) => characterIn(campaign, entrant));
    const listed = own.flatMap((id, nth) => (id ? [[id, fighters[nth]]] : []));
    foes.merge(
      form,
      fighters.filter((_, nth) => !own[nth]),
      file,
    );
    setSetting({
      title,
      options,
      effects,
      listed: listed.length ? Object.fromEntries(listed) : undefined,
    });
  }

  async function begin(title: unknown, lobby: unknown, form: HTMLFormElement) {
    const ticked = readFields(form, party, "party.");
    const going = Object.keys(ticked).filter((id) => ticked[id]);
    const placeOf = (id: string) =>
      `party.${id}` in edits.places ? edits.places[`party.${id}`] : setting.listed?.[id]?.at;
    const fight: Wire.CampaignFight = {
      title: title as string | undefined,
      start: !lobby,
      party: going,
      places: Object.fromEntries(going.map((id) => [id, placeOf(id)]).filter(([, at]) => at)),
      sides: Object.fromEntries(going.map((id) => [id, sideOf(id)]).filter(([, side]) => side)),
      options: withMap(
        { ...readFields(form, options, "options."), ...start.options(form) },
        size && edits,
      ),
      effects: start.effects(form),
      fighters: foes.read(form, edits.places),
    };
    const made = await sendOnce("campaign fight", (key) => api.startFight(fight, key));
    // The party has its links already. Only guests need this fight's own.
    const { invite, seats } = made.links;
    const guests = Object.entries(seats).filter(([seat]) => !(seat in campaign.seats));
    storage.remember(made.id, { invite: invite ?? undefined, ...Object.fromEntries(guests) });
    tabStorage.write(`warnings:${made.id}`, made.warnings);
    onStarted();
    navigate(`/fights/${made.id}${guests.length ? "?new" : ""}${location.hash}`);
  }

  return (
    <Form
      fields={basics}
      submit="Create the fight"
      onSubmit={({ title, lobby }, form) => begin(title, lobby, form)}
    >
      <fieldset class="entrant">
        <legend>Who goes, with their wounds</legend>
        <Fields fields={party} prefix="party." />
      </fieldset>
      <RosterButton
        label="Open an encounter or a roster of foes"
        read={api.readRoster}
        onRead={take}
      />
      {foes.list}
      {size && <MapFields {...{ edits, size, pieces }} options={given} />}
      {start.fold}
      <MoreFields
        title="Options: timer, real dice, house rules"
        fields={options.filter((field) => field !== size)}
        prefix="options."
      />
    </Form>
  );
}

function characterIn(view: Wire.CampaignView, { id, name, count, control }: Wire.Entrant) {
  if (count) return undefined;
  if (id && id in view.characters) return id;
  const isCalled = (each: Wire.CampaignCharacter) =>
    each.name.toLowerCase() === name?.toLowerCase();
  return (control ?? "player") === "player" ? activeIn(view).find(isCalled)?.id : undefined;
}
