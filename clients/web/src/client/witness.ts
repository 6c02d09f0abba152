/** Takes this client's part in the dice. It reads the verified log, never the server's state. */
import { type DiceCheck, silentIn } from "./draws.js";
import { Refusal } from "./errors.js";
import type { EventOf } from "./history.js";
import type { ReceiptRecorder } from "./recorder.js";
import type { Command, LoggedEvent } from "./schema.js";

/** Something about the dice that a person should be shown. It proves no cheating. */
export interface Notice {
  kind: "degraded" | "dropped" | "refused" | "reused" | "skipped" | "anchored" | "receipt";
  message: string;
}

export interface WitnessCallbacks {
  send(command: Command): Promise<unknown>;
  tell(notice: Notice): void;
  /** A request has been settled, so `act` should be called again. */
  settled(): void;
}

const NO_PROOF =
  "That is usual after a sleep or a weak connection, and proves nothing against the host.";

/** Enlists one witness, and answers for any other whose key the recorder holds. */
export class Witness {
  private offered = new Set<string>();
  private own = new Set<number>();
  /** Those that the server knows to be on the present socket. */
  private attached = new Set<number>();
  private withdrawn = new Set<number>();
  /** The witnesses for which the open draw has been answered. */
  private answered = new Set<number>();
  private requesting = false;
  /** It has witnessed, and its user has not been told that it no longer does. */
  private expected = false;
  private toldOfSkipping = false;
  private barred = false;
  private wanted = false;
  private connected = false;

  constructor(
    private readonly seat: string,
    private readonly dice: DiceCheck,
    private readonly recorder: ReceiptRecorder,
    private readonly callbacks: WitnessCallbacks,
  ) {}

  get id(): number | undefined {
    return [...this.dice.witnesses.keys()].find((id) => this.own.has(id));
  }

  /** Whether it has nothing left to send, and no draw waits for it. */
  get atRest(): boolean {
    return !this.requesting && !this.awaited().length;
  }

  /** Sends whatever is due. Call it whenever the log is up to date. */
  act(wanted: boolean): void {
    if (wanted && !this.wanted) this.barred = false;
    this.wanted = wanted;
    this.connected = true;
    this.expected &&= wanted;
    // After a fault it gives away no secret, and leaves so that the table need not wait for it.
    if (this.dice.fault) wanted = false;
    // A draw that is open still waits for a witness who has since withdrawn, or reloaded.
    for (const witness of this.awaited()) if (!this.answered.has(witness)) this.reveal(witness);
    if (this.requesting) return;
    const { id } = this;
    if (id === undefined) {
      if (wanted && !this.barred) this.enlist();
    } else if (!wanted) {
      if (!this.withdrawn.has(id)) this.request({ type: "withdraw", witness: id });
      this.withdrawn.add(id);
    } else if (!this.attached.has(id)) this.request({ type: "carry_on", witness: id });
  }

  disconnected(): void {
    this.connected = false;
    this.attached.clear();
  }

  /** Follows an event. Call it before the dice check sees that event. */
  see(event: LoggedEvent): void {
    if (event.type === "witness_enlisted" && event.seat === this.seat) {
      if (!this.offered.delete(event.commitment)) return;
      this.own.add(event.seq);
      [this.expected, this.toldOfSkipping] = [true, false];
      if (this.connected) this.attached.add(event.seq);
    } else if (event.type === "witness_returned" && this.connected) {
      this.attached.add(event.witness);
    } else if (event.type === "draw_opened") this.answered.clear();
    else if (event.type === "draw_degraded") this.seeDegraded(event.silent);
    else if (event.type === "draw_revealed") this.seeLink(event.seq);
    else if (event.type === "dice_anchored" && this.expected && event.reason === "restore") {
      const message =
        "The server has changed its chain of dice, and says that it was restored. The log cannot prove that, so ask the host.";
      this.callbacks.tell({ kind: "anchored", message });
    } else if (event.type === "witness_left" && event.seat === this.seat) this.seeRemoval(event);
    else if (event.type === "seat_readmitted" && event.seat === this.seat) this.barred = false;
  }

  private awaited(): number[] {
    const { open, fault } = this.dice;
    const silent = open && !open.degraded && !fault ? silentIn(open) : [];
    return silent.map(({ id }) => id).filter((id) => this.recorder.keyring.holds(id));
  }

  private enlist(): void {
    const commitment = this.recorder.newCommitment();
    this.offered.add(commitment);
    this.request({ type: "enlist", commitment });
  }

  private reveal(witness: number): void {
    this.answered.add(witness);
    const answer = this.recorder.answer(witness);
    if (!answer) {
      const message = `Draw ${this.dice.open?.id} asks for a secret that you have already given, so it was not answered. Download your proof, and check it.`;
      return this.callbacks.tell({ kind: "reused", message });
    }
    // A refusal means that another tab answered first, or that the log says it came late.
    this.callbacks.send({ type: "reveal", witness, ...answer }).catch(() => undefined);
  }

  private seeDegraded(silent: number[]): void {
    const own = this.dice.open?.witnesses.find(({ id }) => this.own.has(id))?.id;
    if (own === undefined) return;
    let message = "A draw that you answered was degraded, because another witness did not answer.";
    if (silent.includes(own)) {
      message = this.answered.has(own)
        ? `You answered a draw, yet the log calls you silent. ${NO_PROOF} If you were awake and connected, dispute the roll.`
        : `A draw went ahead without your secret, and is degraded. ${NO_PROOF}`;
    }
    this.callbacks.tell({ kind: "degraded", message });
  }

  private seeLink(seq: number): void {
    const tookPart = this.dice.open?.witnesses.some(({ id }) => this.recorder.keyring.holds(id));
    if (!this.expected || tookPart || this.toldOfSkipping) return;
    this.toldOfSkipping = true;
    const message = `Draw ${seq} was made without you as a witness. ${NO_PROOF}`;
    this.callbacks.tell({ kind: "skipped", message });
  }

  private seeRemoval({ witness, reason, seq }: EventOf<"witness_left">): void {
    const mine = this.own.has(witness);
    const present = this.attached.has(witness) || reason === "silent";
    this.barred = mine && reason === "dropped";
    this.expected &&= !this.barred;
    if (!mine || !(present || this.barred) || this.withdrawn.has(witness)) return;
    const message = this.barred
      ? `The GM dropped you as a witness at event ${seq}.`
      : `The server dropped you as a witness at event ${seq}, so you are enlisting again. ${NO_PROOF}`;
    this.callbacks.tell({ kind: "dropped", message });
  }

  private async request(command: Command): Promise<void> {
    this.requesting = true;
    try {
      await this.callbacks.send(command);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (command.type === "enlist" && this.connected) {
        this.barred = true;
        this.expected = false;
        const message = `You are not witnessing. ${error.message}.`;
        this.callbacks.tell({ kind: "refused", message });
      }
    } finally {
      this.requesting = false;
    }
    // Also if it was refused, or this would ask without end. The log says if the witness has left.
    if (command.type === "carry_on" && this.connected) this.attached.add(command.witness);
    if (this.connected) this.callbacks.settled();
  }
}
