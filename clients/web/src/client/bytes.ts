/** Bytes are lower-case hex everywhere above the socket, as they are in the server's JSON. */
import { Decoder, encode } from "@msgpack/msgpack";
import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex, concatBytes, hexToBytes, randomBytes } from "@noble/hashes/utils";

export { bytesToHex as toHex, hexToBytes as fromHex };

/** Takes a SHA-256 in JavaScript, since pages on plain http get no `crypto.subtle`. */
export function digest(...parts: (Uint8Array | string)[]): string {
  const raw = parts.map((part) => (typeof part === "string" ? hexToBytes(part) : part));
  return bytesToHex(sha256(concatBytes(...raw)));
}

export const randomHex = (bytes: number) => bytesToHex(randomBytes(bytes));

export const utf8 = (text: string) => new TextEncoder().encode(text);

// The decoder refuses the key `__proto__`, which is a legal id. It travels under an illegal one.
const PROTO = "__proto__";
const ALIAS = "\0proto";
const text = new TextDecoder();
const decoder = new Decoder({
  keyDecoder: {
    canBeCached: (length) => length === PROTO.length,
    decode(bytes, start, length) {
      const key = text.decode(bytes.subarray(start, start + length));
      return key === PROTO ? ALIAS : key;
    },
  },
});

export const decode = (bytes: Uint8Array) => decoder.decode(bytes);

/** Turns bytes into hex. Maps get no prototype, since a fighter may be called `constructor`. */
export function withHex(value: unknown): unknown {
  if (value instanceof Uint8Array) return bytesToHex(value);
  if (Array.isArray(value)) return value.map(withHex);
  if (value === null || typeof value !== "object") return value;
  const map = Object.create(null);
  for (const [key, each] of Object.entries(value)) map[key === ALIAS ? PROTO : key] = withHex(each);
  return map;
}

export const pack = (frame: unknown): Uint8Array =>
  encode(frame, { ignoreUndefined: true }).slice();

export const unpack = (bytes: Uint8Array) => withHex(decode(bytes)) as Record<string, unknown>;
