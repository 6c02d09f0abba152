/** Wraps a msgpack WebSocket, and reconnects with backoff when it closes or falls silent. */
import { decode } from "./bytes.js";

/** Describes the part of a WebSocket that is used, so that the `ws` package fits too. */
export interface SocketLike {
  binaryType: string;
  send(data: Uint8Array): void;
  close(): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(type: "close", listener: (event: { code: number }) => void): void;
  addEventListener(type: "open" | "error", listener: () => void): void;
}
export type SocketClass = new (url: string, protocol: string) => SocketLike;

export interface SocketListener {
  opened(): void;
  received(frame: unknown): void;
  /** The server hung up on a frame that was too large to read. */
  overflowed(): void;
  dropped(): void;
}

const MESSAGE_TOO_BIG = 1009;
const FIRST_WAIT_MS = 100;
// An open draw waits 3 s, also for a restarted server, so the pace stays brisk for a while.
const FAST_WAIT_MS = 500;
const FAST_ATTEMPTS = 60;
const LONGEST_WAIT_MS = 5000;
const CONNECT_TIMEOUT_MS = 10_000;
// Heartbeats come every 15 seconds.
const SILENCE_MS = 40_000;
// Pulses come every second, from a server that sends them.
const SILENCE_AFTER_PULSE_MS = 15_000;

export class ReconnectingSocket {
  private socket?: SocketLike;
  private timer?: ReturnType<typeof setTimeout>;
  private failures = 0;
  private ended = false;

  constructor(
    private readonly url: string,
    private readonly Socket: SocketClass,
    private readonly listener: SocketListener,
  ) {}

  /** Connects at once, unless there is a socket already. */
  connect(): void {
    if (this.socket || this.ended) return;
    const socket = (this.socket = new this.Socket(this.url, "haymaker.v1.msgpack"));
    socket.binaryType = "arraybuffer";
    socket.addEventListener("open", () => socket === this.socket && this.listener.opened());
    socket.addEventListener("close", ({ code }) => {
      if (socket !== this.socket) return;
      if (code === MESSAGE_TOO_BIG) this.listener.overflowed();
      this.reconnect();
    });
    socket.addEventListener("error", () => socket === this.socket && this.reconnect());
    socket.addEventListener(
      "message",
      ({ data }) => socket === this.socket && this.onMessage(data),
    );
    this.after(CONNECT_TIMEOUT_MS, () => this.reconnect());
  }

  /** Makes the next wait short again, once the connection has proved good. */
  resetBackoff(): void {
    this.failures = 0;
  }

  send(frame: Uint8Array): void {
    this.socket?.send(frame);
  }

  reconnect(): void {
    if (this.ended) return;
    this.disconnect();
    const longest = this.failures < FAST_ATTEMPTS ? FAST_WAIT_MS : LONGEST_WAIT_MS;
    const wait = Math.min(longest, FIRST_WAIT_MS * 2 ** this.failures++);
    // Jitter keeps a restarted server from meeting every client at the same instant.
    this.after(wait * (0.5 + Math.random() / 2), () => this.connect());
    this.listener.dropped();
  }

  /** Drops the socket, and connects again at once. */
  restart(): void {
    this.disconnect();
    this.connect();
  }

  end(): void {
    this.ended = true;
    this.disconnect();
  }

  private onMessage(data: unknown): void {
    this.after(SILENCE_MS, () => this.reconnect());
    let frame;
    try {
      frame = decode(new Uint8Array(data as ArrayBuffer));
    } catch {
      return this.reconnect();
    }
    if ((frame as { type?: string } | null)?.type === "pulse") {
      this.after(SILENCE_AFTER_PULSE_MS, () => this.reconnect());
    }
    this.listener.received(frame);
  }

  private disconnect(): void {
    clearTimeout(this.timer);
    const { socket } = this;
    this.socket = undefined;
    socket?.close();
  }

  private after(ms: number, then: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(then, ms);
  }
}
