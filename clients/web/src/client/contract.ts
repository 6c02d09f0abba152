/** Checks that a msgpack map keeps to the log's format, so that all readers agree on it. */

const MALFORMED = "is not a well-formed msgpack map";
const DEEPEST = 1000;
const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

class OffContract extends Error {}

/** Says what is wrong with the bytes, if anything is. A decoder would hide each of these faults. */
export function contractProblem(bytes: Uint8Array): string | undefined {
  try {
    const scanner = new Scanner(bytes);
    scanner.value(0);
    if (scanner.at !== bytes.length) return MALFORMED;
  } catch (error) {
    if (error instanceof OffContract) return `holds ${error.message}, which the format forbids`;
    return MALFORMED;
  }
  const [tag = 0] = bytes;
  return tag >> 4 === 8 || tag === 0xde || tag === 0xdf ? undefined : "is not a map";
}

class Scanner {
  at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  /** Passes over one value, and returns it if it is text. */
  value(depth: number): unknown {
    const tag = this.unsigned(1);
    if (depth > DEEPEST || tag === 0xc1) throw new RangeError();
    if (tag < 0x80 || tag >= 0xe0) return;
    if (tag < 0x90) return this.map(tag & 0x0f, depth);
    if (tag < 0xa0) return this.array(tag & 0x0f, depth);
    if (tag < 0xc0) return text.decode(this.take(tag & 0x1f));
    if (tag < 0xc4) return;
    if (tag < 0xc7) return void this.take(this.unsigned(1 << (tag - 0xc4)));
    if (tag === 0xca || tag === 0xcb) throw new OffContract("a float");
    if (tag >= 0xcc && tag < 0xd4) return this.integer(1 << (tag & 3), tag >= 0xd0);
    if (tag < 0xd9) throw new OffContract("an extension type");
    if (tag < 0xdc) return text.decode(this.take(this.unsigned(1 << (tag - 0xd9))));
    const length = this.unsigned(2 << (tag & 1));
    return tag < 0xde ? this.array(length, depth) : this.map(length, depth);
  }

  private array(length: number, depth: number): void {
    for (let left = length; left > 0; left--) this.value(depth + 1);
  }

  private map(length: number, depth: number): void {
    const keys = new Set<string>();
    for (let left = length; left > 0; left--) {
      const key = this.value(depth + 1);
      if (typeof key !== "string") throw new OffContract("a key that is not text");
      if (keys.has(key)) throw new OffContract(`the key "${key.slice(0, 40)}" twice`);
      keys.add(key);
      this.value(depth + 1);
    }
  }

  private integer(size: number, signed: boolean): void {
    const { buffer, byteOffset } = this.take(size);
    if (size < 8) return;
    const view = new DataView(buffer, byteOffset, size);
    const value = Number(signed ? view.getBigInt64(0) : view.getBigUint64(0));
    if (!Number.isSafeInteger(value)) throw new OffContract("an integer of more than 53 bits");
  }

  private unsigned(size: number): number {
    return this.take(size).reduce((value, byte) => value * 256 + byte, 0);
  }

  private take(length: number): Uint8Array {
    if (this.at + length > this.bytes.length) throw new RangeError();
    return this.bytes.subarray(this.at, (this.at += length));
  }
}
