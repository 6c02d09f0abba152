/** Reads what is typed in the chat box, with the slash commands that other tables' boxes take. */
import type { Wire } from "../../client";
import type { Fight } from "../context/fight";

const ROLL = /^\/r(?:oll)?\s+(.*)/is;
const SECRET_ROLL = /^\/(?:secret|sr|gmroll|gmr|gr)\b\s*(.*)/is;
const WHISPER = /^\/w(?:hisper)?\b\s*(.*)/is;

/** Turns a typed line into a command. `to` is the seat to whisper to, or empty for everyone. */
export function commandFor(text: string, to: string, fight: Fight): Wire.Command {
  const [dice, secret, whispered] = [ROLL, SECRET_ROLL, WHISPER].map(
    (each) => each.exec(text)?.[1],
  );
  if (secret !== undefined) return { type: "roll", dice: secret, secret: true };
  if (dice) return to ? { type: "roll", dice, secret: true } : { type: "roll", dice };
  if (whispered !== undefined) return addressed(whispered, fight);
  if (to) return { type: "whisper", to, text };
  if (/^\/[a-z]+\s/i.test(text) && !/^\/me\s/i.test(text)) {
    // A mistyped /whisper must not go to the whole table.
    throw new Error("The chat box takes /roll, /secret and /w. Nothing was sent.");
  }
  return { type: "chat", text };
}

function addressed(typed: string, { isGm, state }: Fight): Wire.Command {
  if (!isGm) return { type: "whisper", text: typed.replace(/^gm\s+/i, "") };
  const matches = Object.entries(state.seats)
    .flatMap(([to, { name }]) => [to, name].map((called) => ({ to, called })))
    .filter(({ called }) => typed.toLowerCase().startsWith(`${called.toLowerCase()} `))
    .sort((a, b) => b.called.length - a.called.length);
  const [best] = matches;
  if (
    !best ||
    matches.some(({ to, called }) => to !== best.to && called.length === best.called.length)
  ) {
    throw new Error("Type /w, a player's name and the words, or pick the player beside the box.");
  }
  return { type: "whisper", to: best.to, text: typed.slice(best.called.length + 1) };
}
