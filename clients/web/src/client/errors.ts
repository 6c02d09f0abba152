import type { Code, Refused } from "./schema.js";

/** The server said no, or could not be reached. */
export class Refusal extends Error {
  constructor(
    readonly code: Code,
    message: string,
    readonly field: string | null = null,
  ) {
    super(message);
    this.name = "Refusal";
  }

  static of({ code, message, field }: Refused): Refusal {
    return new Refusal(code, message, field);
  }
}

/** Something that the server sent does not hold up. */
export class Fault extends Error {
  constructor(
    readonly check: "log" | "signature" | "dice" | "receipt",
    readonly seq: number,
    readonly problem: string,
    /** False where an honest server could have caused it, so that the client cannot tell. */
    readonly proved = true,
  ) {
    super(`Event ${seq}: ${problem}`);
    this.name = "Fault";
  }
}
