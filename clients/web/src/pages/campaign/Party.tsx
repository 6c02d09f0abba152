/** Shows the characters as cards, with the GM's ways to rest them and add to them. */
import type { Wire } from "../../client";
import { Dialog } from "../components/Dialog";
import { Chips } from "../components/fight/Conditions";
import { healthShare } from "../components/fight/Fighters";
import { SheetFigures } from "../components/fight/SheetDialog";
import { Fold } from "../components/Fold";
import { Panel } from "../components/Panel";
import { activeIn, freeIn, useCampaign } from "../context/campaign";
import { fieldOf } from "../context/display";
import { DraftScope, useDraft } from "../context/drafts";
import { phrase, signed, words } from "../wording";
import { AddCharacters, EditCharacter, Retirement } from "./CharacterForms";
import { Rest } from "./Rest";

export function Party() {
  const campaign = useCampaign();
  const [open, setOpen] = useDraft<"rest" | "add" | undefined>("party dialog", undefined);
  const close = () => setOpen(undefined);
  const isOwn = ({ control }: Wire.CampaignCharacter) => Number(control.seat === campaign.seat);
  const active = activeIn(campaign).sort((a, b) => isOwn(b) - isOwn(a));
  const retired = Object.values(campaign.characters).filter((each) => each.retired);
  const tools = campaign.runs && (
    <div class="row">
      {freeIn(campaign).length > 0 && (
        <button aria-haspopup="dialog" onClick={() => setOpen("rest")}>
          Rest
        </button>
      )}
      <button aria-haspopup="dialog" onClick={() => setOpen("add")}>
        Add characters
      </button>
    </div>
  );
  return (
    <Panel title="The party" aside={tools}>
      {!active.length && <p class="empty">There is nobody in the party yet.</p>}
      <Cards characters={active} />
      {retired.length > 0 && (
        <Fold title="Retired">
          <Cards characters={retired} />
        </Fold>
      )}
      {campaign.runs && open === "rest" && (
        <Dialog title="Rest" onClose={close}>
          <Rest onDone={close} />
        </Dialog>
      )}
      {campaign.runs && open === "add" && (
        <Dialog title="Add characters" onClose={close}>
          <AddCharacters onDone={close} />
        </Dialog>
      )}
    </Panel>
  );
}

const Cards = ({ characters }: { characters: Wire.CampaignCharacter[] }) => (
  <div class="characters">
    {characters.map((character) => (
      <DraftScope key={character.id} name={`character ${character.id}`}>
        <Card character={character} />
      </DraftScope>
    ))}
  </div>
);

function Card({ character }: { character: Wire.CampaignCharacter }) {
  const { rules, fights, seat, seats } = useCampaign();
  const [open, setOpen] = useDraft("open", false);
  const { id, name, control, sheet, wounds } = character;
  const fight = fights.find((each) => each.id === character.fight);
  const now = fight?.standing?.[id] ?? character;
  const kinds = Object.entries(wounds ?? {}).filter(([, taken]) => taken);
  const weapons = fieldOf<{ name: string }[]>(sheet ?? {}, "weapons") ?? [];
  const chips = new Map<string, string>();
  for (const condition of [now.out ?? [], character.conditions].flat()) {
    const kind = rules.conditions.find((each) => each.id === condition);
    chips.set(kind?.name ?? phrase(condition), kind?.text ?? "They are out of the fight.");
  }
  if (character.hidden)
    chips.set("Hidden sheet", "Only the GM and their player see their numbers.");
  const player = control.seat === id ? "A player" : seats[control.seat ?? ""];
  const runner = control.seat === seat ? "You" : { player, gm: "The GM", bot: "A bot" }[control.by];
  return (
    <article class={now.out ? "character out" : "character"} aria-label={name}>
      <div class="fighter-head">
        <div class="who">
          <button class="name" aria-haspopup="dialog" onClick={() => setOpen(true)}>
            {name}
          </button>
          <small>
            <span class={control.seat === seat ? "runner you" : "runner"}>{runner}</span>
            {fight && <span>in {fight.title}</span>}
          </small>
        </div>
        <span class="health">
          <span class="unseen">Health </span>
          {now.health === null ? (
            <small>{phrase(now.shape)}</small>
          ) : (
            <>
              <b>{now.health < 0 ? signed(now.health) : now.health}</b>
              <small>/{now.max_health}</small>
            </>
          )}
        </span>
      </div>
      <div class={`meter ${now.shape}${now.health === null ? " rough" : ""}`}>
        <div style={{ width: `${100 * healthShare(now)}%` }} />
      </div>
      {!fight && rules.wound_kinds.length > 1 && kinds.length > 0 && (
        <small>{kinds.map(([kind, taken]) => `${taken} ${kind}`).join(" · ")}</small>
      )}
      {weapons.length > 0 && <small>{weapons.map((each) => each.name).join(", ")}</small>}
      <Chips chips={chips} effects={character.effects} sealed={!sheet} />
      {open && <Sheet character={character} onClose={() => setOpen(undefined)} />}
    </article>
  );
}

function Sheet({ character, onClose }: { character: Wire.CampaignCharacter; onClose(): void }) {
  const { rules, runs, isGm } = useCampaign();
  const { name, sheet, derived, fight, retired } = character;
  return (
    <Dialog title={name} onClose={onClose}>
      {!sheet && <p>This sheet is hidden from you. They look {words(character.shape)}.</p>}
      {fight && sheet && (
        <p class="note">
          This is how they went into the fight.{isGm && " Until it ends, edit them there."}
        </p>
      )}
      <SheetFigures {...{ rules, sheet, derived }} />
      {runs && !fight && !retired && (
        <Fold title="Edit">
          <EditCharacter character={character} onDone={onClose} />
        </Fold>
      )}
      {runs && !fight && <Retirement character={character} onDone={onClose} />}
    </Dialog>
  );
}
