/** A choice in the making, which the board and the prompt share. */
import { useState } from "preact/hooks";
import type { Wire } from "../../client";
import { type Hex, runs, useFight } from "../context/fight";
import { toastError } from "../components/Toasts";
import type { Offer } from "../components/fight/Board";
import { keyOf } from "../components/fight/hexes";

type Extras = Omit<Wire.AnswerCommand, "type" | "prompt" | "option">;

interface Draft {
  prompt?: number;
  /** An option that needs or allows more than a click. */
  option?: Wire.Option;
  hex?: Hex;
  target?: string;
  /** The GM has chosen to answer for a player who is here. */
  steppedIn?: boolean;
  keepMovement?: boolean;
  sent?: boolean;
}

export type ChoiceState = ReturnType<typeof useChoice>;

export const hexesOf = (option?: Wire.Option) =>
  option?.needs?.hex ?? option?.allows?.hex ?? undefined;

export function useChoice() {
  const fight = useFight();
  const { prompt, state, client, isGm, plays } = fight;
  const [kept, setKept] = useState<Draft>({});
  const draft = kept.prompt === prompt?.id ? kept : {};
  const amend = (changes: Draft) => setKept({ ...draft, prompt: prompt?.id, ...changes });

  const control = state.control[prompt?.fighter ?? ""];
  const absent = control?.by === "player" && !client.presence[control.seat ?? ""];
  const mine = !!prompt && runs(fight, prompt.fighter);
  const offered =
    plays && state.paused_at === null && (mine || (isGm && (absent || !!draft.steppedIn)));
  const ready = offered && client.connection === "live" && !draft.sent;

  async function answer(option: Wire.Option, extras: Extras = {}) {
    if (!prompt || !ready) return;
    amend({ sent: true });
    const keep_movement = option.allows?.keep_movement ? draft.keepMovement : undefined;
    await client
      .send({ type: "answer", prompt: prompt.id, option: option.id, keep_movement, ...extras })
      .catch((error) => {
        setKept((now) => ({ ...now, sent: false }));
        toastError(error);
      });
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
        else amend({ option: moving, hex });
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

  const targets = [...new Set(prompt?.options.flatMap((option) => option.target ?? []))];
  const many = targets.length > 1 && (prompt?.options.length ?? 0) > 8;
  const target = many ? (targets.find((id) => id === draft.target) ?? targets[0]) : undefined;
  return { draft, amend, answer, offer, mine, offered, ready, targets, target };
}
