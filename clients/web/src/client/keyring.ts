/**
 * Derives a witness's secrets from one key, so that any client with the key can answer for it.
 * The first secret is SHA-256(key). Each later one is SHA-256(key + the hash of the `draw_opened`
 * that the witness last answered). Two tabs that share a key therefore give the same answer.
 */
import { digest, randomHex } from "./bytes.js";

export class Keyring {
  /** The keys that this client made, oldest first. */
  readonly own: string[] = [];
  /** The keys that no witness has taken yet, by their first commitment. */
  private unused = new Map<string, string>();
  private known = new Set<string>();
  private held = new Map<number, string>();
  private lastAnswered = new Map<number, string>();

  /** Makes a key for a new witness, and returns its first commitment. */
  create(): string {
    const key = randomHex(32);
    this.own.push(key);
    this.add([key]);
    return digest(digest(key));
  }

  add(keys: readonly string[]): void {
    for (const key of keys) {
      if (!this.known.has(key)) this.unused.set(digest(digest(key)), key);
      this.known.add(key);
    }
  }

  /** Gives a witness the key of its commitment, if that is here and no other has had it. */
  bind(witness: number, firstCommitment: string): boolean {
    const key = this.unused.get(firstCommitment);
    if (key) this.held.set(witness, key);
    return this.unused.delete(firstCommitment);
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
