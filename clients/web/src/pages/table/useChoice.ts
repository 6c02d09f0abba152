/** Holds a choice in the making, which the board and the prompt share. */
import { useRef, useState } from "preact/hooks";
import type { Wire } from "../../client";
import { type Hex, runs, useFight } from "../context/fight";
import { toastError } from "../components/Toasts";
import type { Offer } from "../components/fight/board/Board";
import { distance, keyOf } from "../components/fight/board/hexes";
import { useDraft } from "../context/drafts";
import { arrange } from "./arrange";
import { useReach } from "./useReach";

type Extras = Omit<Wire.AnswerCommand, "type" | "prompt" | "option">;

interface Draft {
  /** The id of an option that needs or allows more than a click. */
  option?: string;
  hex?: Hex;
  target?: string;
  /** The GM has chosen to answer for a player who is here. */
  steppedIn?: boolean;
  keepMovement?: boolean;
  /** The label of the group of options that is open. */
  menu?: string;
}

export type ChoiceState = ReturnType<typeof useChoice>;

export const hexesOf = (option?: Wire.Option) =>
  option?.needs?.hex ?? option?.allows?.hex ?? undefined;

const CLOSING = ["option_chosen", "prompt_withdrawn", "rewound"];

/** Gives the open prompt, and keeps it on show while someone's free roll waits for its witnesses. */
function useSteadyPrompt(): Wire.Prompt | null {
  const { prompt, draw, client } = useFight();
  const last = useRef(prompt);
  const since = client.history.between(last.current?.id ?? Infinity);
  if (prompt || !draw || since.some(({ type }) => CLOSING.includes(type))) last.current = prompt;
  return last.current;
}

export function useChoice() {
  const fight = useFight();
  const { state, client, isGm, plays, rules } = fight;
  const prompt = useSteadyPrompt();
  // After a ruling the same question is asked under a new id, and its draft carries over.
  const lastChosen = client.history.events.findLast(({ type }) => type === "option_chosen")?.seq;
  const question = `${lastChosen} ${prompt?.fighter} ${prompt?.kind}`;
  const [kept, setKept] = useDraft<{ question?: string; draft: Draft }>("choice", { draft: {} });
  const saved = kept.question === question ? kept.draft : {};
  const amend = (changes: Draft) => setKept({ question, draft: { ...saved, ...changes } });
  const option = prompt?.options.find(({ id }) => id === saved.option);
  const hex = hexesOf(option)?.find((each) => saved.hex && keyOf(each) === keyOf(saved.hex));
  const draft = { ...saved, option, hex };

  const control = state.control[prompt?.fighter ?? ""];
  const absent = control?.by === "player" && !client.presence[control.seat ?? ""];
  const mine = !!prompt && runs(fight, prompt.fighter);
  const offered =
    plays &&
    state.paused_at === null &&
    !prompt?.planned &&
    (mine || (isGm && (absent || !!draft.steppedIn)));
  const [sent, setSent] = useState<{ prompt: number; option: string }>();
  const waitingFor = sent?.prompt === prompt?.id ? sent?.option : undefined;
  const ready = offered && client.connection === "live" && !waitingFor;

  /** Sends an answer, and throws if it is refused. */
  async function send(option: Wire.Option, extras: Extras = {}) {
    if (!prompt || !ready) throw new Error("That cannot be sent just now. Try again in a moment");
    setSent({ prompt: prompt.id, option: option.id });
    const keep_movement = option.allows?.keep_movement ? draft.keepMovement : undefined;
    await client
      .send({ type: "answer", prompt: prompt.id, option: option.id, keep_movement, ...extras })
      .catch((error) => {
        setSent(undefined);
        throw error;
      });
  }
  function answer(option: Wire.Option, extras?: Extras) {
    if (ready) send(option, extras).catch(toastError);
  }

  const moving = draft.option ?? prompt?.options.find((option) => option.needs?.hex);
  const hexes = ready ? hexesOf(moving) : undefined;
  const toMove: Offer | undefined = moving &&
    hexes && {
      hexes,
      chosen: draft.hex,
      sought: !!draft.option,
      // One stray tap never spends a move: it takes the option's button or a second tap as well.
      choose(hex) {
        const meant = draft.option && (!draft.hex || keyOf(draft.hex) === keyOf(hex));
        if (meant && moving.needs?.hex) answer(moving, { hex });
        else amend({ option: moving.id, hex });
      },
    };

  // Where every option is one hex, as with a throw's landing, a hex is as good as its button.
  const spots = prompt?.options.flatMap(({ allows }) => allows?.hex ?? []) ?? [];
  const spotted = ready && prompt?.options.every(({ allows }) => allows?.hex?.length === 1);
  const toPick: Offer = {
    hexes: spots,
    sought: true,
    choose(hex) {
      const option = prompt?.options[spots.map(keyOf).indexOf(keyOf(hex))];
      if (option) answer(option);
    },
  };
  const offer = spotted ? toPick : toMove;

  const options = prompt?.options ?? [];
  const fighter = state.fighters[prompt?.fighter ?? ""];
  const reach = useReach(offered ? prompt : null);
  return {
    reach,
    ...{ prompt, question, draft, amend, send, answer, offer, mine, offered, ready, waitingFor },
    ...arrange(options, draft.target, fighter, rules.display),
    hexes: offered && fighter ? worthShowing(options, fighter.at) : [],
  };
}

const [LONGEST_SHOWN_MOVE, NEARBY] = [6, 3];

/** Picks the hexes to keep in view. Where a walk may lead anywhere, the near ones will do. */
function worthShowing(options: Wire.Option[], from: Hex): Hex[] {
  return options.flatMap((option) => {
    const hexes = hexesOf(option) ?? [];
    const near = (most: number) => hexes.filter((hex) => distance(from, hex) <= most);
    return hexes.length === 1 || near(LONGEST_SHOWN_MOVE).length === hexes.length
      ? hexes
      : near(NEARBY);
  });
}
