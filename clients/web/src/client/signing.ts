import { ed25519 } from "@noble/curves/ed25519";
import { bytesToNumberLE } from "@noble/curves/utils";
import { sha512 } from "@noble/hashes/sha2";
import { concatBytes } from "@noble/hashes/utils";
import { fromHex, toHex, utf8 } from "./bytes.js";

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
    const { Point } = ed25519;
    const [signer, signature] = [Point.fromHex(key), fromHex(head.signature)];
    const [nonce, s] = [signature.subarray(0, 32), bytesToNumberLE(signature.subarray(32))];
    if (signature.length !== 64 || s >= Point.Fn.ORDER || signer.isSmallOrder()) return false;
    // `ed25519.verify` multiplies by the cofactor, and so accepts signatures that OpenSSL refuses.
    const hashed = sha512(concatBytes(nonce, fromHex(key), statement(fight, head)));
    const k = bytesToNumberLE(hashed) % Point.Fn.ORDER;
    return Point.BASE.multiplyUnsafe(s).subtract(signer.multiplyUnsafe(k)).toHex() === toHex(nonce);
  } catch {
    return false;
  }
}
