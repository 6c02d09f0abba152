import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  DiceCheck,
  DiceStream,
  Fault,
  fingerprint,
  History,
  parseLink,
  seedOf,
  signatureHolds,
  type WireRecord,
} from "../src/client";
import { decode, digest, fromHex, pack, toHex, unpack } from "../src/client/bytes";
import { emptyReceipt, merged, pinsOf } from "../src/client/receipts";
import { statement } from "../src/client/signing";
import { python, ROOT } from "./hosting";

const vector = (name: string) =>
  JSON.parse(readFileSync(join(ROOT, `tests/vectors/${name}.json`), "utf8"));

const records = (): WireRecord[] =>
  vector("chain").records.map((each: { seq: number; body: string; hash: string }) => [
    each.seq,
    fromHex(each.body),
    fromHex(each.hash),
  ]);

function followed(log: WireRecord[]): History {
  const history = new History();
  log.forEach((record) => history.extend(record));
  return history;
}

test("the chain gives its fingerprint", () => {
  const history = followed(records());
  assert.equal(fingerprint(history.head), vector("chain").fingerprint);
  assert.deepEqual(
    { ...history.at(2), at: 0, hash: "" },
    { type: "chat_posted", by: "ana", text: "Olé", seq: 2, at: 0, hash: "", narration: undefined },
  );
});

test("a changed byte or a gap breaks the chain there", () => {
  const changed = records();
  changed[1]?.[1].fill(0x41, -1);
  assert.throws(() => followed(changed), { name: "Fault", check: "log", seq: 2 });
  assert.throws(() => followed(records().filter(([seq]) => seq !== 2)), { seq: 2 });
});

test("links and secrets give their seeds", () => {
  const { anchor, draws } = vector("seed");
  let tip = anchor;
  for (const { link, secrets, commitments, seed } of draws) {
    assert.equal(digest(link), tip);
    assert.deepEqual(
      secrets.map((secret: string) => digest(secret)),
      commitments,
    );
    assert.equal(seedOf(link, secrets), seed);
    tip = link;
  }
});

test("seeds give their faces, past a block's end and a rejected word", () => {
  for (const { link, secrets, rolls } of vector("faces").draws) {
    const stream = new DiceStream(seedOf(link, secrets));
    for (const { sides, faces } of rolls)
      assert.deepEqual(stream.faces(sides, faces.length), faces);
  }
});

test("a signed head holds for its own fight, number and key alone", () => {
  const { key, fight, ...head } = vector("signed-head");
  assert.equal(toHex(statement(fight, head)), head.statement);
  assert.ok(signatureHolds(key, fight, head));
  assert.ok(!signatureHolds(key, "f2", head));
  assert.ok(!signatureHolds(key, fight, { ...head, seq: 4 }));
  assert.ok(!signatureHolds("not hex", fight, head));
});

test("a sealed part opens only if it matches its seal", () => {
  const { fields, sealed, seal } = vector("seal");
  const body = pack({
    type: "fight_created",
    at: 0,
    fight: "f1",
    seal: fromHex(seal),
    health: null,
  });
  const hash = fromHex(digest(new Uint8Array(32), body));
  const event = JSON.parse(JSON.stringify(new History().extend([1, body, hash, fromHex(sealed)])));
  assert.deepEqual({ health: event.health, wounds: event.wounds }, fields);
  assert.throws(() => new History().extend([1, body, hash, fromHex(`${sealed}00`)]), Fault);
});

test("a receipt has the documented shape", () => {
  const receipt = vector("receipt");
  assert.deepEqual(merged(merged(emptyReceipt("f1", "ana"), receipt), receipt), receipt);
  const history = followed(records());
  for (const { seq, hash } of pinsOf(receipt)) assert.equal(history.at(seq)?.hash, hash);
});

test("a key named __proto__ is only a key", () => {
  const map = unpack(pack(JSON.parse('{"__proto__": {"health": 1}}')));
  assert.deepEqual(Object.keys(map), ["__proto__"]);
  assert.equal(map.health, undefined);
});

test("a link is taken apart", () => {
  const parts = { origin: "https://host/table", fight: "f1", token: "abc" };
  assert.deepEqual(parseLink("https://host/table/fights/f1#abc"), parts);
  assert.equal(parseLink("http://host:8420/fights/f1/").token, undefined);
  assert.throws(() => parseLink("http://host/#key"), TypeError);
});

test("honest fights with rulings, rewinds, forks and silent witnesses raise no alarm", async () => {
  const logs = decode(await python("tests.client.honest", process.env.FIGHTS ?? "10"));
  const levels = new Set();
  for (const log of logs as WireRecord[][]) {
    const dice = new DiceCheck();
    followed(log).events.forEach((event) => dice.see(event));
    assert.ifError(dice.fault);
    dice.proofs.forEach(({ level }) => levels.add(level));
  }
  assert.deepEqual([...levels].sort(), ["committed", "degraded", "entered", "witnessed"]);
});
