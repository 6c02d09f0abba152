/** Reads the shape of a `.fight` file. Whether to believe it is for the checks. */
import { decodeMulti } from "@msgpack/msgpack";
import { toHex } from "./bytes.js";
import type { WireRecord } from "./history.js";
import type { SignedHead } from "./signing.js";

export interface FightFile {
  fight: string;
  key: string;
  /** The last event, as the header claims it. */
  head: SignedHead;
  records: WireRecord[];
}

/** The bytes are not a whole `.fight` file of a known version. This accuses nobody. */
export class UnreadableFile extends Error {
  override name = "UnreadableFile";
}

const FORMAT = "haymaker-fight";
const VERSION = 1;
const NOT_OURS = "it is not a Haymaker .fight file";
// A length is only a claim, so none may reserve more memory than a header or a record could need.
const LIMITS = { maxArrayLength: 64, maxMapLength: 64, maxExtLength: 0 };

const isBytes = (value: unknown) => value instanceof Uint8Array;

export function readFightFile(bytes: Uint8Array): FightFile {
  if (!bytes.length) throw new UnreadableFile("it is empty");
  let file: FightFile | undefined;
  try {
    for (const found of decodeMulti(bytes, LIMITS)) {
      if (file) file.records.push(asRecord(found, file.records.length + 1));
      else file = fromHeader(found);
    }
  } catch (error) {
    if (error instanceof UnreadableFile) throw error;
    const named = new TextDecoder().decode(bytes.subarray(0, 64)).includes(FORMAT);
    if (!file && !named) throw new UnreadableFile(NOT_OURS);
    const place = file ? `record ${file.records.length + 1}` : "its header";
    throw new UnreadableFile(
      `it is ${error instanceof RangeError ? "cut off" : "damaged"} in ${place}`,
    );
  }
  if (!file) throw new UnreadableFile(NOT_OURS);
  return file;
}

function fromHeader(found: unknown): FightFile {
  const { format, version, fight, head, hash, key, signature } = Object(found);
  if (format !== FORMAT) throw new UnreadableFile(NOT_OURS);
  if (version > VERSION) {
    throw new UnreadableFile(`it is in format version ${version}; use a newer Haymaker's verifier`);
  }
  const named = version === VERSION && typeof fight === "string" && Number.isSafeInteger(head);
  if (!named || ![hash, key, signature].every(isBytes)) {
    throw new UnreadableFile("its header is damaged");
  }
  const signed = { seq: head, hash: toHex(hash), signature: toHex(signature) };
  return { fight, key: toHex(key), head: signed, records: [] };
}

function asRecord(found: unknown, nth: number): WireRecord {
  const [seq, body, hash, sealed] = Array.isArray(found) && found.length === 4 ? found : [];
  if (
    Number.isInteger(seq) &&
    isBytes(body) &&
    isBytes(hash) &&
    (sealed === null || isBytes(sealed))
  ) {
    return [seq, body, hash, sealed];
  }
  throw new UnreadableFile(`record ${nth} is not of the form [seq, body, hash, sealed]`);
}
