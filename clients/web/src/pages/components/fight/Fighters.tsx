import { useState } from "preact/hooks";
import { type EventOf, isVoided, type Wire } from "../../../client";
import { type Fighter, fightersOf, nameOf, runs, useFight } from "../../context/fight";
import { fieldsOf } from "../forms/schemas";
import { Dialog } from "../Dialog";
import { phrase, signed, words } from "../../wording";
import { Body, describeHits } from "./Body";
import { Avatar, lookOf } from "./Token";

export const ROUGH_HEALTH = { unhurt: 1, hurt: 0.75, badly_hurt: 0.25, spent: 0 };

export const healthShare = ({ health, max_health, shape }: Fighter) =>
  health !== null && max_health ? health / max_health : ROUGH_HEALTH[shape];

interface Props {
  state: Wire.State;
  acting?: string | null;
  /** The number of the last event that counts, in a replay. */
  upTo?: number;
}

export function Fighters({ state, acting, upTo }: Props) {
  const { client } = useFight();
  const hits = client.history.events.filter(
    (event): event is EventOf<"hit_located"> =>
      event.type === "hit_located" &&
      event.seq <= (upTo ?? Infinity) &&
      !isVoided(event, state.voided),
  );
  const all = fightersOf(state).filter((each) => each.out !== "removed");
  return (
    <section class={all.length > 5 ? "fighters crowded" : "fighters"} aria-label="Fighters">
      {all.map((fighter) => (
        <Card
          key={fighter.id}
          {...{ state, fighter, upTo }}
          acting={acting}
          hits={"phase" in state ? hits.filter((hit) => hit.fighter === fighter.id) : undefined}
        />
      ))}
    </section>
  );
}

interface CardProps extends Props {
  fighter: Fighter;
  hits?: EventOf<"hit_located">[];
}

function Card(props: CardProps) {
  const { state, fighter, acting, hits, upTo } = props;
  const [open, setOpen] = useState(false);
  const { name, health, max_health, wounds } = fighter;
  const kinds = Object.entries(wounds ?? {}).filter(([kind, taken]) => taken && kind !== "damage");
  const look = [
    lookOf(state, fighter.side).colour,
    fighter.id === acting && "acting",
    fighter.out && "out",
  ];
  return (
    <article class={["card fighter", ...look].filter(Boolean).join(" ")} aria-label={name}>
      <div class="fighter-main">
        <div class="fighter-head">
          <Avatar {...{ state, fighter }} />
          <div class="who">
            <button class="name" aria-haspopup="dialog" onClick={() => setOpen(true)}>
              {name}
            </button>
            <small>
              {!upTo && <Runner fighter={fighter} />}
              {fighter.side !== fighter.id && <span>{fighter.side}</span>}
            </small>
          </div>
          <span class="health">
            <span class="unseen">Health </span>
            {health === null ? <small>{phrase(fighter.shape)}</small> : <b>{health}</b>}
            {health !== null && <small>/{max_health}</small>}
          </span>
        </div>
        <div class={`meter ${fighter.shape}${health === null ? " rough" : ""}`}>
          <div style={{ width: `${100 * healthShare(fighter)}%` }} />
        </div>
        {kinds.length > 0 && (
          <small>{kinds.map(([kind, taken]) => `${taken} ${kind}`).join(" · ")}</small>
        )}
        <Conditions {...{ state, fighter }} />
      </div>
      {hits && <Body hits={hits} />}
      {open && <SheetDialog {...props} onClose={() => setOpen(false)} />}
    </article>
  );
}

function Runner({ fighter }: { fighter: Fighter }) {
  const fight = useFight();
  const { by, seat } = fight.state.control[fighter.id] ?? {};
  const here = fight.client.presence[seat ?? "gm"];
  const said =
    by === "bot"
      ? "bot"
      : runs(fight, fighter.id)
        ? "you"
        : by === "gm"
          ? "GM"
          : here
            ? "online"
            : "away";
  return <span class={`runner ${said}`}>{said}</span>;
}

function Conditions({ state, fighter }: Pick<CardProps, "state" | "fighter">) {
  const { rules } = useFight();
  const [asked, setAsked] = useState<string>();
  const chips = new Map<string, string>();
  for (const { name, source, until } of fighter.conditions) {
    const kind = rules.conditions.find((each) => each.id === name);
    const tie = source
      ? `${name === "counterattack" ? " on" : " by"} ${nameOf(state, source)}`
      : "";
    const end = until ? ` It ends in round ${until}.` : "";
    chips.set(
      (kind?.name ?? phrase(name)) + tie,
      (kind?.text ?? "They are out of the fight.") + end,
    );
  }
  for (const { source, value, kind } of fighter.granted) {
    const label = `${signed(value)}${kind === "favour" ? " favour" : ""}: ${source}`;
    chips.set(label, "The GM has granted this for their next check.");
  }
  if ("reaction" in fighter && !fighter.reaction && !fighter.out) {
    chips.set("No reaction", "They cannot Counterattack again until their next turn.");
  }
  if (state.hidden.includes(fighter.id)) {
    chips.set("Hidden sheet", "Only the GM and their player see their numbers.");
  }
  if (!chips.size) return null;
  return (
    <div class="chips">
      {[...chips].map(([label, meaning]) => (
        <button
          key={label}
          class="chip"
          title={meaning}
          aria-expanded={asked === label}
          onClick={() => setAsked(asked === label ? undefined : label)}
        >
          {label}
        </button>
      ))}
      {asked && chips.has(asked) && <p class="meaning">{chips.get(asked)}</p>}
    </div>
  );
}

function SheetDialog({ fighter, hits, onClose }: CardProps & { onClose(): void }) {
  const { rules } = useFight();
  const given = fighter.sheet ? fieldsOf(rules.sheet, fighter.sheet) : [];
  const shown = (value: unknown) => (value === true ? "yes" : value === false ? "no" : `${value}`);
  const derived = Object.entries(fighter.derived ?? {});
  return (
    <Dialog title={fighter.name} onClose={onClose}>
      {!fighter.sheet && <p>This sheet is hidden from you. They look {words(fighter.shape)}.</p>}
      <Figures
        rows={given
          .filter(({ initial }) => initial !== null && initial !== "")
          .map(({ label, initial }) => [label, shown(initial)])}
      />
      {derived.length > 0 && <h3>Worked out from the sheet</h3>}
      <Figures rows={derived.map(([key, value]) => [words(key).toUpperCase(), `${value}`])} />
      {hits && (
        <figure class="wounds">
          <Body hits={hits} numbered />
          <figcaption>
            {hits.length ? `Hit on the ${describeHits(hits)}.` : "Not yet hit."}
          </figcaption>
        </figure>
      )}
    </Dialog>
  );
}

function Figures({ rows }: { rows: string[][] }) {
  if (!rows.length) return null;
  return (
    <dl class="figures">
      {rows.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
