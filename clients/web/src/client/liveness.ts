/** Notices a silent server long before its socket is known to be dead. */

const ALLOWED_MS = { pulse: 3000, answer: 1000 };
const ANSWERS = ["update", "done", "refused"];
type Awaited = keyof typeof ALLOWED_MS;

export class Liveness {
  private timers = new Map<Awaited, ReturnType<typeof setTimeout>>();
  private overdue = new Set<Awaited>();

  /** `changed` is called when a pulse or the answer to a command becomes overdue. */
  constructor(private readonly changed: () => void) {}

  get responsive(): boolean {
    return this.overdue.size === 0;
  }

  sentCommand(): void {
    if (!this.timers.has("answer")) this.expect("answer");
  }

  received(frameType: string): void {
    if (ANSWERS.includes(frameType)) this.settle("answer");
    // Pulses are expected only once one has come, since an older server sends none.
    if (frameType === "pulse" || this.timers.has("pulse")) {
      this.settle("pulse");
      this.expect("pulse");
    }
  }

  reset(): void {
    this.settle("answer");
    this.settle("pulse");
  }

  private expect(what: Awaited): void {
    const miss = () => {
      this.overdue.add(what);
      this.changed();
    };
    this.timers.set(what, setTimeout(miss, ALLOWED_MS[what]));
  }

  private settle(what: Awaited): void {
    clearTimeout(this.timers.get(what));
    this.timers.delete(what);
    this.overdue.delete(what);
  }
}
