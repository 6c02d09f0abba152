import { useState } from "preact/hooks";
import type { Api, Wire } from "../../client";
import { Dialog } from "../components/Dialog";
import { toastError } from "../components/Toasts";
import { counted } from "../wording";
import { Builder } from "./Builder";
import { Files } from "./Files";
import { openCreated } from "../navigation";

interface Props {
  site: Api;
  rulesets: Wire.RuleSetDescription[];
  encounters: Wire.ReadyMadeEncounter[];
}

const blank = (ruleset: string): Wire.Encounter => ({
  ruleset,
  fighters: [{ side: "red" }, { side: "blue" }],
});

const written = (made: Wire.ReadyMadeEncounter) => made.encounter as unknown as Wire.Encounter;

function headcount({ fighters = [] }: Wire.Encounter, control: string): number {
  const those = fighters.filter((each) => (each.control ?? "player") === control);
  return those.reduce((sum, each) => sum + (each.count ?? 1), 0);
}

export function NewFight({ site, rulesets, encounters }: Props) {
  const [draft, setDraft] = useState<Wire.Encounter>();
  const [starting, setStarting] = useState(false);
  const drafted = rulesets.find(({ id }) => id === draft?.ruleset);
  const create = async (encounter: Wire.Encounter) =>
    openCreated(await site.create(encounter), encounter.title);
  async function start(encounter: Wire.Encounter) {
    if (starting) return;
    setStarting(true);
    await create(encounter).catch(toastError);
    setStarting(false);
  }
  return (
    <>
      {rulesets.map((rules) => (
        <section key={rules.id} class="stack" aria-label={rules.title}>
          <div class="row spread">
            <h2>{rules.title}</h2>
            <button onClick={() => setDraft(blank(rules.id))}>
              Build your own<span class="unseen"> {rules.title} fight</span>
            </button>
          </div>
          <div class="encounters">
            {encounters
              .filter((made) => made.ruleset === rules.id)
              .sort((a, b) => headcount(written(a), "player") - headcount(written(b), "player"))
              .map((made) => (
                <Encounter key={made.id} {...{ made, start }} adjust={setDraft} />
              ))}
          </div>
        </section>
      ))}
      <Files {...{ site, rulesets }} onRoster={setDraft} />
      {draft && drafted && (
        <Dialog title={`A new ${drafted.title} fight`} onClose={() => setDraft(undefined)}>
          <Builder rules={drafted} {...{ draft, create }} />
        </Dialog>
      )}
    </>
  );
}

interface EncounterProps {
  made: Wire.ReadyMadeEncounter;
  start(encounter: Wire.Encounter): void;
  adjust(encounter: Wire.Encounter): void;
}

function Encounter({ made, start, adjust }: EncounterProps) {
  const encounter = written(made);
  const bots = headcount(encounter, "bot");
  return (
    <article class="card padded encounter" aria-label={made.title}>
      <h3>{made.title}</h3>
      <p>{made.description}</p>
      <div class="row">
        <button class="primary" onClick={() => start(encounter)}>
          Start<span class="unseen"> {made.title}</span>
        </button>
        <button onClick={() => adjust(encounter)}>
          Adjust<span class="unseen"> {made.title}</span>
        </button>
        <small class="last">
          {counted(headcount(encounter, "player"), "player")}
          {bots > 0 && `, ${counted(bots, "bot")}`}
        </small>
      </div>
    </article>
  );
}
