/** The TypeScript client and the verifier give each case of the corpus its published verdict. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Fault, FightClient, type Receipt } from "../src/client";
import { decode, fromHex, pack } from "../src/client/bytes";
import { type FightFile, readFightFile } from "../src/client/fightfile";
import { ReceiptCheck } from "../src/standalone/verifier/receipts";
import { checkFight, reportOn } from "../src/standalone/verifier/verify";
import { ROOT } from "./hosting";

interface Case {
  name: string;
  check: string;
  verdict: string;
  event: number | null;
  needs: "stream" | "file" | "rules";
  receipt: boolean;
}

const read = (name: string) => readFileSync(join(ROOT, "tests/vectors/corpus", name));
const CASES: Case[] = JSON.parse(String(read("index.json")));

/** Gives a file to the client as a server would send it, and returns what the client finds. */
async function stream({ fight, key, head, records }: FightFile, receipt?: Receipt) {
  class Replaying extends EventTarget {
    binaryType = "";
    constructor() {
      super();
      queueMicrotask(() => this.dispatchEvent(new Event("open")));
    }
    close() {}
    send(hello: Uint8Array) {
      const signed = { key, hash: head.hash, signature: head.signature };
      const raw = Object.entries(signed).map(([name, hex]) => [name, fromHex(hex)]);
      const events = records.slice((decode(hello) as { after: number }).after);
      for (const frame of [
        { type: "welcome", seat: "ana", now: 0, head: head.seq, ...Object.fromEntries(raw) },
        { type: "update", backlog: true, head: head.seq, events },
      ]) {
        this.dispatchEvent(new MessageEvent("message", { data: pack(frame).buffer }));
      }
    }
  }
  const receipts = { load: () => receipt, save: () => undefined };
  const options = { origin: "http://host", fight, witness: false, receipts };
  const client = new FightClient({ ...options, WebSocket: Replaying as never });
  await client.until().catch((error) => assert.ok(error instanceof Fault));
  client.close();
  return client.fault;
}

for (const { name, check, verdict, event, needs, receipt: hasReceipt } of CASES) {
  test(`corpus: ${name}`, async () => {
    const file = readFightFile(new Uint8Array(read(`${name}.fight`)));
    const receipt = hasReceipt ? JSON.parse(String(read(`${name}.receipt.json`))) : undefined;
    const fight = checkFight(file);
    const compared = receipt && new ReceiptCheck(file, fight.log, [receipt]);
    const { checks, overall } = reportOn(fight, compared, "");
    const caught = verdict === "fail" && needs !== "rules";
    assert.equal(overall.verdict === "fail", caught, overall.detail);
    if (needs !== "rules") {
      const found = checks[check];
      assert.deepEqual([found?.verdict, found?.event ?? null], [verdict, event], found?.detail);
    }
    if (needs === "file") return;
    const fault = await stream(file, receipt);
    const live = !fault ? "pass" : fault.proved ? "fail" : "unchecked";
    assert.equal(live, needs === "rules" ? "pass" : verdict, fault?.message);
    if (caught && event) assert.equal(fault?.seq, event, fault?.message);
  });
}
