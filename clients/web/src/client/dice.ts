/** Derives faces from a link of the server's chain and its witnesses' secrets. */
import { digest, utf8 } from "./bytes.js";

const WORDS = 2 ** 32;

export const isDigest = (value: unknown) =>
  typeof value === "string" && /^[0-9a-f]{64}$/.test(value);

export const seedOf = (link: string, secrets: readonly string[]) =>
  digest(utf8("haymaker/draw/1"), link, ...secrets);

/** Deals the faces that one seed gives, in order. */
export class DiceStream {
  private read = 0;
  private block = "";

  constructor(readonly seed: string) {}

  faces(sides: number, count: number): number[] {
    const faces = [];
    while (faces.length < count) {
      const word = this.word();
      if (word < WORDS - (WORDS % sides)) faces.push((word % sides) + 1);
    }
    return faces;
  }

  private word(): number {
    const place = this.read % 8;
    if (place === 0) this.block = digest(this.seed, (this.read / 8).toString(16).padStart(8, "0"));
    this.read += 1;
    return parseInt(this.block.slice(place * 8, place * 8 + 8), 16);
  }
}
