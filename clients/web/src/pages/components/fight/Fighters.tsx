import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isVoided, type Wire } from "../../../client";
import { fieldOf } from "../../context/display";
import { type Fighter, fightersOf, runs, useFight } from "../../context/fight";
import { phrase, signed } from "../../wording";
import { Arms } from "./Arms";
import { Body } from "./Body";
import { Conditions } from "./Conditions";
import { SheetDialog } from "./SheetDialog";
import { Avatar, lookOf } from "./Token";

export const ROUGH_HEALTH = { unhurt: 1, hurt: 0.75, badly_hurt: 0.25, spent: 0 };

export const healthShare = ({
  health,
  max_health,
  shape,
}: Pick<Fighter, "health" | "max_health" | "shape">) =>
  health !== null && max_health ? Math.max(0, health) / max_health : ROUGH_HEALTH[shape];

interface Props {
  state: Wire.State;
  acting?: string | null;
  /** The number of the last event that counts, in a replay. */
  upTo?: number;
}

export function Fighters({ state, acting, upTo }: Props) {
  const { client, rules } = useFight();
  const list = useRef<HTMLElement>(null);
  // A new condition makes the card taller.
  const conditions = state.fighters[acting ?? ""]?.conditions.length;
  useLayoutEffect(() => showActing(list.current), [acting, conditions]);
  const hits = client.history.events.filter(
    (event) =>
      event.type === rules.display.body?.event &&
      event.seq <= (upTo ?? Infinity) &&
      !isVoided(event, state.voided),
  );
  const all = fightersOf(state).filter((each) => each.out !== "removed");
  return (
    <section
      ref={list}
      class={all.length > 5 ? "fighters crowded" : "fighters"}
      aria-label="Fighters"
    >
      {all.map((fighter) => (
        <Card
          key={fighter.id}
          {...{ state, fighter, acting, upTo }}
          hits={hits
            .filter((hit) => fieldOf(hit, "fighter") === fighter.id)
            .flatMap((hit) => fieldOf<number>(hit, "location") ?? [])}
        />
      ))}
    </section>
  );
}

/** Scrolls the list, but never the page, to the acting fighter's card. */
function showActing(list: HTMLElement | null): void {
  const card = list?.querySelector(".acting")?.getBoundingClientRect();
  // A mouse that rests on the list may be about to press something in it.
  if (!list || !card || (matchMedia("(hover: hover)").matches && list.matches(":hover"))) return;
  const box = list.getBoundingClientRect();
  const beyond = (before: number, after: number) =>
    before < 0 ? before - 4 : after > 0 ? after + 4 : 0;
  list.scrollBy(
    beyond(card.left - box.left, card.right - box.right),
    beyond(card.top - box.top, card.bottom - box.bottom),
  );
}

interface CardProps extends Props {
  fighter: Fighter;
  hits: number[];
}

function Card({ state, fighter, acting, hits, upTo }: CardProps) {
  const { wound_kinds, display } = useFight().rules;
  const [open, setOpen] = useState(false);
  const { name, health, max_health, wounds } = fighter;
  const kinds = Object.entries(wounds ?? {}).filter(([, taken]) => taken && wound_kinds.length > 1);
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
            {health === null ? (
              <small>{phrase(fighter.shape)}</small>
            ) : (
              <b>{health < 0 ? signed(health) : health}</b>
            )}
            {health !== null && <small>/{max_health}</small>}
          </span>
        </div>
        <div class={`meter ${fighter.shape}${health === null ? " rough" : ""}`}>
          <div style={{ width: `${100 * healthShare(fighter)}%` }} />
        </div>
        {kinds.length > 0 && (
          <small>{kinds.map(([kind, taken]) => `${taken} ${kind}`).join(" · ")}</small>
        )}
        {!fighter.out && <Arms fighter={fighter} />}
        <Conditions {...{ state, fighter }} />
      </div>
      {display.body && <Body parts={display.body.parts} hits={hits} />}
      {open && <SheetDialog {...{ fighter, hits }} onClose={() => setOpen(false)} />}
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
