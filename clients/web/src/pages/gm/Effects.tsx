/** Lets the GM apply and lift effects, on some fighters or on the whole scene. */
import { useContext } from "preact/hooks";
import type { Wire } from "../../client";
import { ActionButton } from "../components/actions";
import { describeEffect } from "../components/fight/effects";
import { REASON, rule, Ruling } from "../components/fight/Ruling";
import { FormContext } from "../components/forms/Control";
import { effectFields } from "../components/forms/effects";
import { type Field, readFields } from "../components/forms/fields";
import { Fields } from "../components/forms/Form";
import { fieldOf } from "../context/display";
import { useDraft } from "../context/drafts";
import { type Fighter, fightersOf, useFight } from "../context/fight";
import { listed, SCENE, Targets } from "./Targets";

export function Effects({ known }: { known: Wire.Effect[] }) {
  const { state, rules, finished } = useFight();
  const [picked, setPicked] = useDraft<string[]>("on", []);
  const fighters = picked.flatMap((id) => state.fighters[id] ?? []);
  const whom = picked.includes(SCENE) ? "the whole scene" : listed(fighters);
  const fields = [...effectFields(rules), REASON];
  function shape(_: unknown, form: HTMLFormElement) {
    if (!whom) throw new Error("Pick who it is on, or the whole scene");
    return { ...readFields(form, fields), fighters: fighters.map(({ id }) => id) };
  }
  return (
    <>
      {!finished && (
        <Ruling
          type="apply_effect"
          draft="effect"
          submit={whom ? `Put it on ${whom}` : "Put it on…"}
          shape={shape}
          onDone={() => setPicked([])}
        >
          <Targets scene picked={picked} onPick={setPicked} />
          <Known {...{ known, fields }} />
          <Fields fields={fields} />
        </Ruling>
      )}
      <InForce />
    </>
  );
}

/** Offers the effects that have been used before. A press fills the form with one. */
function Known({ known, fields }: { known: Wire.Effect[]; fields: Field[] }) {
  const form = useContext(FormContext);
  if (!known.length) return null;
  const entries = (effect: Wire.Effect) =>
    fields
      .filter((field) => field !== REASON)
      .map(({ name }) => [name, `${fieldOf(effect, name) ?? ""}`] as const);
  return (
    <div class="chips picks" role="group" aria-label="Ready to use">
      <small>Ready to use</small>
      {known.map((effect) => (
        <button
          key={effect.name}
          type="button"
          class="chip"
          aria-pressed={entries(effect).every(([name, text]) => form?.entries[name] === text)}
          onClick={() => entries(effect).forEach(([name, text]) => form?.enter(name, text))}
        >
          {describeEffect(effect, "")}
        </button>
      ))}
    </div>
  );
}

function InForce() {
  const fight = useFight();
  const borne = new Map<string, { name: string; bearers: Fighter[] }>();
  for (const fighter of fightersOf(fight.state).filter(({ out }) => out !== "removed")) {
    for (const { name } of fighter.effects) {
      const bearers = borne.get(name.toLowerCase())?.bearers ?? [];
      borne.set(name.toLowerCase(), { name, bearers: [...bearers, fighter] });
    }
  }
  const lift = (name: string, whom: string, fighters: Fighter[]) => (
    <ActionButton
      key={fighters.map(({ id }) => id).join()}
      class="chip"
      onPress={() =>
        rule(fight, { type: "lift_effect", name, fighters: fighters.map(({ id }) => id) })
      }
    >
      <span class="unseen">Lift {name} from </span>
      {whom} <span aria-hidden="true">✕</span>
    </ActionButton>
  );
  if (!borne.size && !fight.state.effects.length) return <small>No effect is in force.</small>;
  return (
    <section class="stack" aria-label="In force">
      <small>In force. Press a name to lift the effect there.</small>
      {fight.state.effects.map(({ name }) => (
        <div class="chips picks" key={`${SCENE} ${name}`}>
          <b>{name}</b> {lift(name, "the whole scene", [])}
        </div>
      ))}
      {[...borne.values()].map(({ name, bearers }) => (
        <div class="chips picks" key={name}>
          <b>{name}</b>
          {bearers.map((each) => lift(name, each.name, [each]))}
          {bearers.length > 1 && lift(name, "them all", bearers)}
        </div>
      ))}
    </section>
  );
}
