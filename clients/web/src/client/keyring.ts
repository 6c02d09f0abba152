/**
 * Derives a witness's secrets from one key, so that any client with the key can answer for it.
 * The first secret is SHA-256(key). Each later one is SHA-256(key + the hash of the `draw_opened`
 * that the witness last answered). Two tabs that share a key therefore give the same answer.
 */
import { digest, randomHex } from "./bytes.js";

export class Keyring {
  /** The keys that this client made, oldest first. */
  readonly own: string[] = [];
  private byCommitment = new Map<string, string>();
  private held = new Map<number, string>();
  /** The first witness to enlist with each commitment. A later one is a replay. */
  private enlisted = new Map<string, number>();
  private lastAnswered = new Map<number, string>();

  /** Makes a key for a new witness, and returns its first commitment. */
  create(): string {
    const key = randomHex(32);
    this.own.push(key);
    this.add([key]);
    return digest(digest(key));
  }

  add(keys: readonly string[]): void {
    const known = new Set(this.byCommitment.values());
    for (const key of keys.filter((each) => !known.has(each))) {
      const first = digest(digest(key));
      const witness = this.enlisted.get(first);
      this.byCommitment.set(first, key);
      if (witness) this.held.set(witness, key);
    }
  }

  /** Notes an enlistment, whose key may come now or later, and says whether it is here. */
  bind(witness: number, firstCommitment: string): boolean {
    if (this.enlisted.has(firstCommitment)) return false;
    this.enlisted.set(firstCommitment, witness);
    const key = this.byCommitment.get(firstCommitment);
    if (key) this.held.set(witness, key);
    return !!key;
  }

  holds(witness: number): boolean {
    return this.held.has(witness);
  }

  secret(witness: number): string {
    return this.derive(witness, this.lastAnswered.get(witness) ?? "");
  }

  nextCommitment(witness: number, drawHash: string): string {
    return digest(this.derive(witness, drawHash));
  }

  /** Moves on to the next secret, once the log holds the witness's answer to a draw. */
  advance(witness: number, drawHash: string): void {
    this.lastAnswered.set(witness, drawHash);
  }

  private derive(witness: number, drawHash: string): string {
    const key = this.held.get(witness);
    if (!key) throw new RangeError(`There is no key for witness ${witness}`);
    return digest(key, drawHash);
  }
}
