import type { Wire } from "../../client";
import { nameOf, useFight } from "../context/fight";
import { useLoaded } from "../components/hooks";
import { fraction, percent, words } from "../wording";
import { fold } from "./arrange";
import { Reach } from "./Reach";
import type { ChoiceState } from "./useChoice";

interface Props {
  prompt: Wire.Prompt;
  choice: ChoiceState;
}

export function Options({ prompt, choice }: Props) {
  const { api, state, rules } = useFight();
  const { draft, targets, target, amend, answer, ready, shown, waitingFor } = choice;
  const { value: reckoned, loading } = useLoaded(api.odds, prompt.id);
  const odds = reckoned?.prompt === prompt.id ? reckoned.options : [];
  const { loose, menus } = fold(shown, prompt.default);
  const opened = menus.find(({ label }) => label === draft.menu);
  function draw(option: Wire.Option) {
    const meaning = rules.actions.find(({ id }) => id === option.action)?.text;
    return (
      <div class="choice" key={`${prompt.id} ${option.id}`}>
        <button
          class={option.id === prompt.default ? "option default" : "option"}
          data-option={option.id}
          title={meaning}
          aria-disabled={!ready}
          aria-busy={waitingFor === option.id}
          onClick={() => (option.needs ? amend({ option: option.id }) : answer(option))}
        >
          <b>
            {option.label}
            {option.needs && "…"}
          </b>
          <span class={option.target ? "room-for-odds" : undefined}>
            {loading && option.target && <small aria-hidden="true">…</small>}
            <Odds odds={odds.find(({ id }) => id === option.id)} {...{ prompt, option }} />
          </span>
          {prompt.deadline && option.id === prompt.default && <small>if time runs out</small>}
        </button>
        {!option.needs && (option.allows?.hex?.length ?? 0) > 1 && (
          <button
            class="more"
            aria-label={`${option.label}: choose the hex`}
            title="Choose the hex"
            onClick={() => amend({ option: option.id })}
          >
            ⋯
          </button>
        )}
      </div>
    );
  }
  return (
    <>
      {target && (
        <div class="chips targets" role="group" aria-label="Target">
          <small>Target</small>
          {targets.map((id) => (
            <button
              key={id}
              class="chip"
              aria-pressed={id === target}
              onClick={() => amend({ target: id })}
            >
              {nameOf(state, id)}
            </button>
          ))}
        </div>
      )}
      <div class={loose.length + menus.length > 3 ? "options" : "options few"}>
        {loose.map(draw)}
        {menus.map(({ label, members }) => (
          <button
            key={label}
            class="option"
            aria-expanded={label === draft.menu}
            onClick={() => amend({ menu: label === draft.menu ? undefined : label })}
          >
            <b>{label}</b>
            <small>{members.length} choices</small>
          </button>
        ))}
      </div>
      {opened && (
        <div class="options submenu" role="group" aria-label={opened.label} ref={bringIntoView}>
          {opened.members.map(draw)}
        </div>
      )}
      <Reach choice={choice} />
      {shown.some((option) => option.allows?.keep_movement) && (
        <label class="tick">
          <input
            type="checkbox"
            checked={!!draft.keepMovement}
            onChange={() => amend({ keepMovement: !draft.keepMovement })}
          />
          <small>Keep my movement until after the action</small>
        </label>
      )}
    </>
  );
}

const bringIntoView = (menu: HTMLElement | null) => menu?.scrollIntoView({ block: "nearest" });

interface OddsProps {
  odds?: Wire.OptionOdds;
  prompt: Wire.Prompt;
  option: Wire.Option;
}

function Odds({ odds, prompt, option }: OddsProps) {
  const { state } = useFight();
  if (!odds) return null;
  const { success, mean_damage, mean_damage_taken, outcomes, unknown, roll, roller } = odds;
  const least = odds.least_success ?? "success";
  const best = Object.keys(outcomes ?? {})[0] ?? least;
  const result = words(least) + (least === best ? "" : " or better");
  // The first roll need not be the chooser's, nor for the action on the button.
  const theirs = !!roller && roller !== prompt.fighter;
  const whose = theirs ? `${nameOf(state, roller)}'s` : "the";
  const which = theirs || roll !== option.action ? ` on ${whose} ${words(roll ?? "")} roll` : "";
  const amount = (mean: string | null | undefined, what: string) =>
    mean && fraction(mean) >= 0.05 && `${fraction(mean).toFixed(1)} ${what}`;
  const said = [
    success && `${percent(fraction(success))} ${result}${which}`,
    amount(mean_damage, "dealt"),
    amount(mean_damage_taken, "taken"),
    unknown === "hidden" && !success && "odds hidden",
  ].filter(Boolean);
  if (!said.length) return null;
  const spread = Object.entries(outcomes ?? {}).map(
    ([outcome, chance]) => `${words(outcome)} ${percent(fraction(chance))}`,
  );
  return (
    <span class="odds" title={[...spread, "Damage is the average."].join("\n")}>
      <small>{said.join(" · ")}</small>
      {success && !theirs && (
        <span class="meter">
          <span style={{ width: `${100 * fraction(success)}%` }} />
        </span>
      )}
    </span>
  );
}
