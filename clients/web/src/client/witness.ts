/** This client's part in the dice. It reads only the verified log, never the server's state. */
import { digest, randomHex } from "./bytes.js";
import type { DiceCheck, OpenedDraw, Pledged } from "./draws.js";
import { Refusal } from "./errors.js";
import type { Receipt } from "./receipts.js";
import type { Command, LoggedEvent } from "./schema.js";

export interface Notice {
  kind: "degraded" | "dropped" | "refused" | "reused" | "skipped" | "anchored" | "receipt";
  message: string;
}

export interface WitnessPost {
  send(command: Command): Promise<unknown>;
  note(recorder: Partial<Receipt>): void;
  tell(notice: Notice): void;
  /** It has finished an errand, and should be asked to `act` again. */
  settled(): void;
}

export class Witness {
  /** By commitment. A secret leaves here as it is revealed, so none can serve two draws. */
  private secrets = new Map<string, string>();
  private own = new Set<number>();
  /** Those that the server knows to be on the present socket. */
  private attached = new Set<number>();
  private withdrawn = new Set<number>();
  private answered?: string;
  private asking = false;
  /** It has witnessed, and its user has not been told that it no longer does. */
  private expected = false;
  private barred = false;
  private wanted = false;
  private connected = false;

  constructor(
    private readonly seat: string,
    private readonly dice: DiceCheck,
    private readonly post: WitnessPost,
  ) {}

  get id(): number | undefined {
    return [...this.own].find((id) => this.dice.witnesses.has(id));
  }

  /** It is as its user wants it, or as near as it can get, and no draw waits for it. */
  get atRest(): boolean {
    const { open, fault } = this.dice;
    const owed = open?.witnesses.some(({ id }) => this.own.has(id) && !open.secrets.has(id));
    return !this.asking && (!owed || !!fault);
  }

  /** Call this whenever the log is up to date. */
  act(wanted: boolean): void {
    if (wanted && !this.wanted) this.barred = false;
    this.wanted = wanted;
    this.connected = true;
    const { open, fault } = this.dice;
    this.expected &&= wanted;
    // After a fault it gives away no secret, and leaves so that the table need not wait for it.
    if (fault) wanted = false;
    // A draw that is open still waits for a witness who has since withdrawn.
    const pledged = open?.witnesses.find((each) => this.own.has(each.id));
    if (!fault && open && pledged && this.answered !== open.hash) this.reveal(open, pledged);
    if (this.asking) return;
    const { id } = this;
    if (id === undefined) {
      if (wanted && !this.barred) this.ask({ type: "enlist", commitment: this.commit() });
    } else if (!wanted) {
      if (!this.withdrawn.has(id)) this.ask({ type: "withdraw", witness: id });
      this.withdrawn.add(id);
    } else if (!this.attached.has(id)) this.ask({ type: "carry_on", witness: id });
  }

  disconnected(): void {
    this.connected = false;
    this.attached.clear();
  }

  /** Call this for each event, before the dice check sees it. */
  see(event: LoggedEvent): void {
    if (event.type === "witness_enlisted" && event.seat === this.seat) {
      const { seq: id, commitment } = event;
      if (!this.secrets.has(commitment)) return;
      this.own.add(id);
      this.expected = true;
      if (this.connected) this.attached.add(id);
      this.post.note({ witnesses: [{ id, commitment }] });
    } else if (event.type === "witness_returned" && this.connected) {
      this.attached.add(event.witness);
    } else if (event.type === "draw_degraded") {
      if (this.answered && this.answered === this.dice.open?.hash) this.tellDegraded(event.silent);
    } else if (event.type === "draw_revealed" && this.expected) {
      if (this.dice.open?.witnesses.some(({ id }) => this.own.has(id))) return;
      const message = `Draw ${event.seq} was made without you as a witness.`;
      this.post.tell({ kind: "skipped", message });
    } else if (event.type === "dice_anchored" && this.expected && event.reason === "restore") {
      const message = "The server has changed its chain of dice, and says that it was restored.";
      this.post.tell({ kind: "anchored", message });
    } else if (event.type === "witness_left" && event.seat === this.seat) {
      const mine = this.own.has(event.witness);
      const present = this.attached.has(event.witness) || event.reason === "silent";
      this.barred = mine && event.reason === "dropped";
      this.expected &&= !this.barred;
      if (mine && (present || this.barred) && !this.withdrawn.has(event.witness)) {
        const how = this.barred ? "The GM dropped you" : "You were dropped";
        this.post.tell({ kind: "dropped", message: `${how} as a witness at event ${event.seq}.` });
      }
    } else if (event.type === "seat_readmitted" && event.seat === this.seat) this.barred = false;
  }

  private commit(): string {
    const secret = randomHex(32);
    const commitment = digest(secret);
    this.secrets.set(commitment, secret);
    return commitment;
  }

  private reveal({ id, hash }: OpenedDraw, { id: witness, commitment }: Pledged): void {
    this.answered = hash;
    const secret = this.secrets.get(commitment);
    if (!this.secrets.delete(commitment) || !secret) {
      const message = `Draw ${id} asks for a secret that is spent or not yours. It was not answered.`;
      return this.post.tell({ kind: "reused", message });
    }
    const next = this.commit();
    this.post.note({ draws: [{ id, hash, witness, commitment, next }] });
    // If it comes too late the log says so, and that is what the user is told.
    this.post.send({ type: "reveal", witness, secret, next }).catch(() => undefined);
  }

  private tellDegraded(silent: number[]): void {
    const message = silent.some((id) => this.own.has(id))
      ? "You answered a draw, yet the log calls you silent. Either your answer came late, or the host preferred other dice."
      : "A draw that you answered was degraded, because another witness did not answer.";
    this.post.tell({ kind: "degraded", message });
  }

  private async ask(command: Command): Promise<void> {
    this.asking = true;
    try {
      await this.post.send(command);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (command.type === "enlist" && this.connected) {
        this.barred = true;
        this.expected = false;
        this.post.tell({ kind: "refused", message: `You are not witnessing. ${error.message}.` });
      }
    } finally {
      this.asking = false;
    }
    // Also if it was refused, or this would ask without end. The log says if the witness has left.
    if (command.type === "carry_on" && this.connected) this.attached.add(command.witness);
    if (this.connected) this.post.settled();
  }
}
