/** Reads the start of a long log on a socket of its own, while the client already plays. */
import { pack, toHex } from "./bytes.js";
import { Refusal } from "./errors.js";
import type { History, WireRecord } from "./history.js";
import type * as Wire from "./schema.js";
import { ReconnectingSocket, type SocketClass } from "./socket.js";

export type Narrated = [record: WireRecord, narration: string | undefined];

export interface BacklogListener {
  /** Takes each record of the whole log in order, and may throw. */
  record(...record: Narrated): void;
  progressed(): void;
  finished(): void;
  /** The start of the log does not lead to the recent events. */
  diverged(): void;
  failed(error: unknown): void;
}

// Leaves a page time to draw itself first.
const HEAD_START_MS = 200;

export class BacklogReader {
  private readonly socket: ReconnectingSocket;
  /** The recent records, kept to be checked once the reader has come up to them. */
  private readonly recent: Narrated[] = [];
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    url: string,
    Socket: SocketClass,
    token: string | undefined,
    whole: History,
    private readonly listener: BacklogListener,
  ) {
    this.socket = new ReconnectingSocket(url, Socket, {
      opened: () => {
        const { seq: after, hash } = whole.head;
        this.socket.send(pack({ type: "hello", token, after, hash, narrate: true }));
      },
      received: (frame) => {
        try {
          this.receive(frame as Wire.ServerFrame);
        } catch (error) {
          listener.failed(error);
        }
      },
      overflowed: () => undefined,
      dropped: () => undefined,
    });
  }

  keep(...record: Narrated): void {
    this.recent.push(record);
  }

  start(): void {
    this.timer ??= setTimeout(() => this.socket.connect(), HEAD_START_MS);
  }

  stop(): void {
    clearTimeout(this.timer);
    this.socket.end();
  }

  private receive(frame: Wire.ServerFrame): void {
    const [joint, , hash] = this.recent[0]?.[0] ?? [];
    if (!joint || !hash) return;
    if (frame.type === "refused" && !frame.retry) {
      if (frame.code !== "diverged") throw Refusal.of(frame);
      return this.listener.diverged();
    }
    if (frame.type === "welcome" && frame.head < joint) return this.listener.diverged();
    if (frame.type !== "update") return;
    this.socket.resetBackoff();
    for (const [index, record] of (frame.events as unknown as WireRecord[]).entries()) {
      if (record[0] === joint) return this.join(toHex(record[2]) === toHex(hash));
      this.listener.record(record, frame.narration?.[index]);
    }
    this.listener.progressed();
  }

  /** Joins the two reads. A store may be restored between them, so a mismatch proves nothing. */
  private join(matches: boolean): void {
    this.stop();
    if (!matches) return this.listener.diverged();
    for (const record of this.recent) this.listener.record(...record);
    this.listener.finished();
  }
}
