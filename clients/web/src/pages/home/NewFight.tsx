import { useState } from "preact/hooks";
import type { Api, Wire } from "../../client";
import { Dialog } from "../components/Dialog";
import { ActionButton } from "../components/actions";
import { DraftScope, useDiscardDrafts, useDraft } from "../context/drafts";
import { counted } from "../wording";
import { Builder, type Roster } from "./Builder";
import { Files } from "./Files";
import { openCreated } from "../navigation";
import { sendOnce } from "../retries";

interface Props {
  site: Api;
  rulesets: Wire.RuleSetDescription[];
  encounters: Wire.ReadyMadeEncounter[];
}

const written = (made: Wire.ReadyMadeEncounter) => made.encounter as unknown as Wire.Encounter;

function headcount({ fighters = [] }: Wire.Encounter, control: string): number {
  const those = fighters.filter((each) => (each.control ?? "player") === control);
  return those.reduce((sum, each) => sum + (each.count ?? 1), 0);
}

/** A form that is open. Each keeps a draft of its own, under its name, until it is used. */
interface Building {
  name: string;
  base: Wire.Encounter;
}

const ownFight = (ruleset: string): Building => ({
  name: `own ${ruleset}`,
  base: { ruleset, fighters: [{ side: "red" }, { side: "blue" }] },
});

export function NewFight({ site, rulesets, encounters }: Props) {
  const [building, setBuilding] = useDraft<Building | undefined>("building", undefined);
  const [roster, setRoster] = useState<Roster>();
  const discardDrafts = useDiscardDrafts();
  const rules = rulesets.find(({ id }) => id === building?.base.ruleset);
  const start = async (encounter: Wire.Encounter) =>
    openCreated(await sendOnce("create", (key) => site.create(encounter, key)), encounter.title);
  function discard() {
    if (building) discardDrafts(building.name);
    setBuilding(undefined);
  }
  function addRoster(read: Roster) {
    const { ruleset } = read.encounter;
    if (building?.base.ruleset !== ruleset) setBuilding(ownFight(ruleset));
    setRoster(read);
  }
  return (
    <>
      {rulesets.map((rules) => (
        <section key={rules.id} class="stack" aria-label={rules.title}>
          <div class="row spread">
            <h2>{rules.title}</h2>
            <button onClick={() => setBuilding(ownFight(rules.id))}>
              Build your own<span class="unseen"> {rules.title} fight</span>
            </button>
          </div>
          <div class="encounters">
            {encounters
              .filter((made) => made.ruleset === rules.id)
              .sort((a, b) => headcount(written(a), "player") - headcount(written(b), "player"))
              .map((made) => (
                <Encounter
                  key={made.id}
                  {...{ made, start }}
                  adjust={(base) => setBuilding({ name: made.id, base })}
                />
              ))}
          </div>
        </section>
      ))}
      <Files {...{ site, rulesets }} onRoster={addRoster} />
      {building && rules && (
        <DraftScope name={building.name}>
          <Dialog title={`A new ${rules.title} fight`} onClose={() => setBuilding(undefined)}>
            <Builder
              {...{ rules, roster }}
              base={building.base}
              onMerged={() => setRoster(undefined)}
              onDiscard={discard}
              create={(encounter) => start(encounter).then(discard)}
            />
          </Dialog>
        </DraftScope>
      )}
    </>
  );
}

interface EncounterProps {
  made: Wire.ReadyMadeEncounter;
  start(encounter: Wire.Encounter): Promise<void>;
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
        <ActionButton class="primary" onPress={() => start(encounter)}>
          Start<span class="unseen"> {made.title}</span>
        </ActionButton>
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
