import { ed25519 } from "@noble/curves/ed25519";
import { concatBytes } from "@noble/hashes/utils";
import { fromHex, utf8 } from "./bytes.js";

export interface Head {
  seq: number;
  hash: string;
}

export interface SignedHead extends Head {
  signature: string;
}

export const fingerprint = ({ seq, hash }: Head) => `${seq}:${hash.slice(0, 32)}`;

export function statement(fight: string, { seq, hash }: Head): Uint8Array {
  const number = fromHex(seq.toString(16).padStart(16, "0"));
  return concatBytes(utf8("haymaker/fight/1"), number, fromHex(hash), utf8(fight));
}

export function signatureHolds(key: string, fight: string, head: SignedHead): boolean {
  try {
    // Strictly, so that a receipt holds nothing that another verifier would reject.
    return ed25519.verify(head.signature, statement(fight, head), key, { zip215: false });
  } catch {
    return false;
  }
}
