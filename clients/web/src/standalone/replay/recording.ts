/** Unpacks the fight that an export has put in this page, and checks its chain and dice. */
import { Fault, type Wire } from "../../client";
import { decode, withHex } from "../../client/bytes";
import { readFightFile } from "../../client/fightfile";
import { changed } from "../../client/state";
import { type CheckedLog, checkLog } from "../checkLog";

/** For each event: its narration, how it changed the state, and the prompt open after it. */
type Step = [narration: string, changes: Record<string, unknown>, prompt: number | null];

interface Contents {
  steps: Step[];
  rules: Wire.RuleSetDescription;
  timeline: Wire.Timeline;
  summary: Wire.Summary;
}

export interface Recording extends Omit<Contents, "steps"> {
  /** The signed `.fight` file from which the rest was made. */
  file: Uint8Array<ArrayBuffer>;
  log: CheckedLog;
  momentAt(seq?: number): Wire.Moment;
}

export async function readRecording(base64: string): Promise<Recording> {
  const { file, ...rest } = decode(await inflated(base64)) as Pick<Recording, "file">;
  const { steps, ...described } = withHex(rest) as Contents;
  const narration = steps.map(([line]) => line);
  const log = checkLog(readFightFile(file), narration);
  if (log.broken ?? log.badSeal) throw log.broken ?? log.badSeal;
  if (!log.signed)
    throw new Fault("signature", log.history.head.seq, "its signature does not hold");

  // Each state shares all that has not changed with the one before, so keeping them all is cheap.
  let state = { fighters: {} } as Wire.State;
  const states = steps.map(([, changes]) => (state = changed(state, changes)));
  function momentAt(seq = states.length): Wire.Moment {
    const then = states[seq - 1] ?? state;
    const opened = log.history.at(steps[seq - 1]?.[2] ?? 0);
    return {
      head: seq,
      hash: log.history.at(seq)?.hash ?? "",
      state: then,
      prompt: opened?.type === "prompt_opened" ? promptOf(opened) : null,
      draw: null,
      finished: then.status === "finished",
    };
  }
  return { file, log, momentAt, ...described };
}

function promptOf(opened: Wire.PromptOpened & { seq: number }): Wire.Prompt {
  const { seq: id, fighter, kind, question, options } = opened;
  const choices = { options: options ?? [], default: opened.default ?? null };
  return { id, fighter, kind, question, deadline: null, ...choices };
}

async function inflated(base64: string): Promise<Uint8Array> {
  const packed = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
