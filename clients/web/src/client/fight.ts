/** Follows a fight from one seat. It resumes, retries, verifies and witnesses by itself. */
import { Api } from "./api.js";
import { BacklogReader } from "./backlog.js";
import { pack, withHex } from "./bytes.js";
import { DiceCheck, type Proof } from "./draws.js";
import { ReceiptRecorder } from "./recorder.js";
import { Fault, Refusal } from "./errors.js";
import { History, type WireRecord } from "./history.js";
import { ReconnectingSocket, type SocketClass } from "./socket.js";
import { Liveness } from "./liveness.js";
import { PendingCommands } from "./pending.js";
import { writeProof } from "./proofFile.js";
import type { Receipt, ReceiptStore } from "./receipts.js";
import type * as Wire from "./schema.js";
import { changed } from "./state.js";
import { type Notice, Witness } from "./witness.js";

export type Connection = "connecting" | "live" | "reconnecting" | "closed";

export interface FightView {
  seat: string;
  state: Wire.State;
  prompt: Wire.Prompt | null;
  draw: Wire.Draw | null;
  finished: boolean;
  readOnly: boolean;
  /** The campaign that the fight is part of, if the same token opens that. */
  campaign?: string;
}

export interface FightOptions {
  /** Such as `http://127.0.0.1:8420`. */
  origin: string;
  fight: string;
  token?: string;
  /** Whether to witness the dice, where the token has a seat. True by default. */
  witness?: boolean;
  receipts?: ReceiptStore;
  onNotice?: (notice: Notice) => void;
  /** Needed before Node 22. */
  WebSocket?: SocketClass;
  /**
   * Goes live on a log of more events than this before it has been checked. See `checking`.
   * By default the whole log is checked first.
   */
  checkLaterOver?: number;
}

export const isSeated = (seat: string) => seat !== "spectator" && seat !== "invite";

export class FightClient {
  /** While `checking`, it holds only the recent events. */
  history = new History();
  connection: Connection = "connecting";
  /** Absent until the first welcome. */
  view?: FightView;
  /** How many sockets each seat has open. */
  presence: Record<string, number> = {};
  /** Why the connection is closed for good, unless `close` did it. */
  ended?: Refusal | Fault;

  private readonly whole = this.history;
  private backlog?: BacklogReader;
  private readonly newBacklog: () => BacklogReader;
  /** The latest signed head, which waits while the log is being checked. */
  private signed?: Wire.Heartbeat | Wire.Welcome;
  private readonly dice = new DiceCheck();
  private readonly socket: ReconnectingSocket;
  private readonly commands = new PendingCommands((frame) => {
    if (this.connection !== "live") return;
    this.liveness.sentCommand();
    this.socket.send(frame);
  });
  private readonly liveness = new Liveness(() => this.changed());
  private listeners = new Set<() => void>();
  private recorder?: ReceiptRecorder;
  private witness?: Witness;
  private willing: boolean;
  /** The welcome frame, kept until its backlog has come. */
  private welcome?: Wire.Welcome;
  private clockOffset = 0;

  constructor(private readonly options: FightOptions) {
    const { origin, fight, token, witness = true } = options;
    const url = `${origin.replace(/^http/, "ws")}/v1/fights/${encodeURIComponent(fight)}/socket`;
    const Socket = options.WebSocket ?? globalThis.WebSocket;
    if (!Socket) throw new TypeError("There is no WebSocket here; pass the one from `ws`");
    this.willing = witness;
    this.socket = new ReconnectingSocket(url, Socket, {
      opened: () => {
        const { seq: after, hash } = this.history.head;
        const extras = { narrate: true, presence: true, pulse: true };
        this.socket.send(pack({ type: "hello", token, after, hash: hash || null, ...extras }));
      },
      received: (frame) => this.receive(frame),
      overflowed: () => this.commands.refuseLargest(new Refusal("too_large", TOO_LARGE)),
      dropped: () => this.setConnection(this.view ? "reconnecting" : "connecting"),
    });
    this.newBacklog = () =>
      new BacklogReader(url, Socket, token, this.whole, {
        record: (record, narration) => this.check(record, narration),
        progressed: () => this.changed(),
        finished: () => this.finishChecking(),
        diverged: () => this.end(this.diverged()),
        failed: (error) => this.fail(error),
      });
    this.socket.connect();
  }

  /** Whether older events are still being read. Until then it grades no roll and is no witness. */
  get checking(): boolean {
    return this.history !== this.whole;
  }

  /** How many events have been checked, counting from the first. */
  get checked(): number {
    return this.whole.head.seq;
  }

  /** The first thing that did not hold up. */
  get fault(): Fault | undefined {
    return this.dice.fault ?? (this.ended instanceof Fault ? this.ended : undefined);
  }

  get proofs(): ReadonlyMap<number, Proof> {
    return this.dice.proofs;
  }

  get receipt(): Receipt | undefined {
    const { recorder, whole, view } = this;
    return recorder && view?.readOnly
      ? { ...recorder.receipt, fight: whole.fight }
      : recorder?.receipt;
  }

  /** Whether it is live, with neither a pulse nor the answer to a command overdue. */
  get responsive(): boolean {
    return this.connection === "live" && this.liveness.responsive;
  }

  get witnessing(): boolean {
    return this.connection === "live" && !this.fault && this.witness?.id !== undefined;
  }

  /** The server's clock, against which to read deadlines. */
  now(): number {
    return Date.now() + this.clockOffset;
  }

  /** Whether this seat's own secret is in a roll, by its receipt. */
  sawThrough(roll: number): boolean {
    const { level, draw } = this.proofs.get(roll) ?? {};
    const answered = this.receipt?.draws.some((each) => each.hash === draw?.opened?.hash);
    return level === "witnessed" && !!answered;
  }

  /**
   * Gives the head once the command has taken effect, which it does at most once. Calls that give
   * the same `id` count as one command, even from another client in the same seat.
   */
  send(command: Wire.Command, id?: string): Promise<number> {
    if (this.connection !== "closed") return this.commands.send(command, id);
    return Promise.reject(this.ended ?? new Refusal("unavailable", "The connection is closed"));
  }

  /** Downloads the fight, and returns it with the receipt as one file for `haymaker verify`. */
  async proof(): Promise<string> {
    // The receipt is taken first, so that it cannot be ahead of the export.
    const { receipt } = this;
    if (!receipt) throw new Refusal("unavailable", "There is no receipt until the client connects");
    const { origin, token, fight } = this.options;
    const exported = await new Api(origin, token).fight(fight).export();
    return writeProof(receipt, new Uint8Array(await exported.arrayBuffer()));
  }

  /** Calls the listener after each change, until the function that this returns is called. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Resolves with the view, as soon as it is up to date and meets the condition. */
  until(condition: (view: FightView) => unknown = () => true): Promise<FightView> {
    return new Promise((resolve, reject) => {
      const look = () => {
        if (this.connection === "closed") reject(this.ended ?? new Error("The client was closed"));
        else if (this.connection === "live" && this.view && condition(this.view))
          resolve(this.view);
        else return;
        stop();
      };
      const stop = this.subscribe(look);
      look();
    });
  }

  /** Starts or stops witnessing. Stop before going to the background, where answers come late. */
  setWitnessing(willing: boolean): void {
    this.willing = willing;
    this.changed();
  }

  /** Skips the wait before the next attempt to connect. */
  retryNow(): void {
    this.socket.connect();
  }

  /** Closes once the witness has withdrawn and answered any open draw, so that none is degraded. */
  async leave(): Promise<void> {
    this.setWitnessing(false);
    const timer = setTimeout(() => this.end(), LEAVING_MS);
    if (this.connection === "live") {
      await this.until(() => this.checking || (this.witness?.atRest ?? true)).catch(
        () => undefined,
      );
    }
    clearTimeout(timer);
    this.end();
  }

  /** Closes at once. A draw that opens in that instant is degraded; `leave` avoids that. */
  close(): void {
    this.setWitnessing(false);
    this.end();
  }

  private receive(raw: unknown): void {
    const { events: records, ...rest } = (raw ?? {}) as { events?: WireRecord[] };
    const frame = withHex(rest) as Wire.ServerFrame;
    const wasResponsive = this.responsive;
    this.liveness.received(frame.type);
    if (frame.type === "pulse" && wasResponsive) return;
    try {
      if (frame.type === "welcome") this.onWelcome(frame);
      else if (frame.type === "update") this.update(frame, records ?? []);
      else if (frame.type === "heartbeat") this.heartbeat(frame);
      else if (frame.type === "presence") this.presence = frame.seats;
      else if (frame.type === "done") this.commands.done(frame.command, frame.head);
      else if (frame.type === "refused") this.refused(frame);
      if (this.welcome && this.history.head.seq >= this.welcome.head) this.caughtUp(this.welcome);
    } catch (error) {
      return this.fail(error);
    }
    if (!this.welcome) this.changed();
  }

  private fail(error: unknown): void {
    if (error instanceof Fault || error instanceof Refusal) return this.end(error);
    const unreadable = `this client cannot read what came for it (${error})`;
    this.end(new Fault("log", this.history.head.seq + 1, unreadable, false));
  }

  private onWelcome(welcome: Wire.Welcome): void {
    const { seat, state, prompt, draw, finished, read_only: readOnly } = welcome;
    if (welcome.head < this.history.head.seq) throw this.diverged();
    this.clockOffset = welcome.now - Date.now();
    const { fight, receipts, onNotice } = this.options;
    // Notices are deferred, so that a listener's own error is not blamed on the host.
    const tell = (notice: Notice) => queueMicrotask(() => onNotice?.(notice));
    const first = !this.recorder;
    const recorder = (this.recorder ??= new ReceiptRecorder(fight, seat, receipts, tell));
    // Another tab may have added to the receipt since this welcome was sent, so ask for a later one.
    if (first && recorder.beyond(welcome.head)) return this.socket.reconnect();
    const long = !this.view && welcome.head > (this.options.checkLaterOver ?? Infinity);
    this.view = { seat, state, prompt, draw, finished, readOnly, campaign: welcome.campaign };
    if (long && welcome.head > RECENT_EVENTS) return this.skipTo(welcome.head - RECENT_EVENTS);
    this.welcome = welcome;
    if (!isSeated(seat) || readOnly) return;
    this.witness ??= new Witness(seat, this.dice, recorder, {
      send: (command) => this.send(command),
      tell,
      settled: () => this.changed(),
    });
  }

  private skipTo(after: number): void {
    this.history = new History(undefined, after);
    this.backlog = this.newBacklog();
    this.socket.restart();
  }

  private finishChecking(): void {
    this.history = this.whole;
    this.backlog = undefined;
    this.checkIdentity();
    if (this.signed) this.heartbeat(this.signed);
    this.changed();
  }

  private checkIdentity(): void {
    if (this.whole.fight !== this.options.fight && !this.view?.readOnly) {
      throw new Fault("log", 1, `this is the log of another fight, ${this.whole.fight}`);
    }
  }

  private caughtUp(welcome: Wire.Welcome): void {
    if (this.backlog) this.backlog.start();
    else this.checkIdentity();
    const lost = this.recorder?.beyond(welcome.head);
    if (lost) throw new Fault("receipt", lost, "you were once shown it, and now it is gone", false);
    this.heartbeat(welcome);
    this.welcome = undefined;
    this.connection = "live";
    this.socket.resetBackoff();
    // An answer sent before the witness is in place would be rolled without it.
    this.commands.resend(() => this.runWitness());
  }

  private update(frame: Wire.Update | Wire.Backlog, records: WireRecord[]): void {
    records.forEach((record, index) => {
      const narration = frame.narration?.[index];
      if (!this.backlog) return this.check(record, narration);
      this.backlog.keep(record, narration);
      this.checkOwn(this.history.extend(record, narration));
    });
    if (frame.head !== this.history.head.seq) {
      throw new Fault("log", this.history.head.seq + 1, "it was left out");
    }
    if (!("changes" in frame) || !this.view) return;
    if (!this.checking) this.recorder?.flush();
    const { changes, prompt, draw, finished, command, by, head } = frame;
    this.view = { ...this.view, state: changed(this.view.state, changes), prompt, draw, finished };
    if (command && by === this.view.seat) this.commands.done(command, head);
  }

  private check(record: WireRecord, narration?: string): void {
    const event = this.whole.extend(record, narration);
    this.recorder?.see(event);
    this.checkOwn(event);
    this.witness?.see(event);
    this.dice.see(event);
  }

  private checkOwn(event: Wire.LoggedEvent): void {
    if (event.by === this.view?.seat) this.commands.checkRecorded(event);
  }

  private heartbeat(signed: Wire.Heartbeat | Wire.Welcome): void {
    const { head: seq, hash, key, signature } = signed;
    if (seq > this.history.head.seq) this.socket.reconnect();
    else if (this.checking) this.signed = signed;
    else this.recorder?.checkSigned(key, { seq, hash, signature }, this.history);
  }

  private refused(frame: Wire.Refused): void {
    if (frame.command) this.commands.refused(frame.command, frame);
    else if (frame.code === "diverged") throw this.diverged();
    else if (this.connection === "live" && OF_AN_UNREAD_FRAME.includes(frame.code)) {
      this.commands.refuseLargest(Refusal.of(frame));
    } else if (!frame.retry) this.end(Refusal.of(frame));
  }

  private diverged(): Fault {
    return new Fault(
      "receipt",
      this.history.head.seq,
      "the server's log no longer holds it",
      false,
    );
  }

  private end(why?: Refusal | Fault): void {
    if (this.connection === "closed") return;
    this.ended = why;
    this.socket.end();
    this.backlog?.stop();
    // After a fault, only what was checked is shown.
    if (why instanceof Fault) this.history = this.whole;
    this.setConnection("closed");
    this.commands.abandon(why instanceof Refusal ? why : new Refusal("unavailable", UNSETTLED));
  }

  private setConnection(connection: Exclude<Connection, "live">): void {
    this.connection = connection;
    this.welcome = undefined;
    this.presence = {};
    this.liveness.reset();
    this.witness?.disconnected();
    this.changed();
  }

  private runWitness(): void {
    if (this.connection !== "live" || this.checking) return;
    this.witness?.act(this.willing && !this.view?.finished);
  }

  private changed(): void {
    this.runWitness();
    for (const listener of [...this.listeners]) listener();
  }
}

const LEAVING_MS = 3000;
const RECENT_EVENTS = 400;
const OF_AN_UNREAD_FRAME = ["too_large", "malformed", "invalid"];
const TOO_LARGE = "That is too large to send";
const UNSETTLED = "The connection closed before this was settled; the log shows if it took effect";
