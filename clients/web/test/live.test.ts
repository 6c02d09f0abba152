import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import WebSocket from "ws";
import {
  Api,
  FightClient,
  isVoided,
  parseCampaignLink,
  plainSteps,
  type Receipt,
  type ReceiptShelf,
} from "../src/client";
import { decode } from "../src/client/bytes";
import { answer, kill, launch, python, roll, Server, SOLO, typesOf, when } from "./hosting";

const server = new Server();
const plain = (value: unknown) => JSON.parse(JSON.stringify(value));
const count = (client: FightClient, type: string) =>
  typesOf(client).filter((each) => each === type).length;

function shelf(): ReceiptShelf {
  const kept = new Map<string, Receipt>();
  return {
    load: (fight, seat) => kept.get(fight + seat),
    save: (receipt) => void kept.set(receipt.fight + receipt.seat, plain(receipt)),
  };
}

/** A real socket, over a network that loses the frames which the test names. */
function lossy() {
  const network = {
    losesReplies: false,
    loses: "",
    sent: [] as string[],
    socket: undefined as WebSocket | undefined,
  };
  class Lossy extends WebSocket {
    override emit(name: string, ...rest: unknown[]): boolean {
      network.socket = this;
      return name === "message" && network.losesReplies ? true : super.emit(name, ...rest);
    }

    override send(data: Uint8Array): void {
      const { command } = decode(data) as { command?: { type: string } };
      network.sent.push(command?.type ?? "hello");
      if (command?.type !== network.loses) super.send(data);
    }
  }
  return { network, options: { WebSocket: Lossy } };
}

async function playOut(client: FightClient): Promise<void> {
  for (;;) {
    const view = await client.until((v) => v.finished || v.prompt?.fighter === v.seat);
    if (view.finished) return;
    await answer(client);
  }
}

describe("against a real server", { timeout: 120_000 }, () => {
  before(() => server.start());
  after(() => server.remove());

  test("a campaign's link opens its fight, whose wounds come back", async (t) => {
    const characters = [{ name: "Ana" }];
    const { links, tokens } = await server.api.createCampaign({ ruleset: "flurry", characters });
    const { origin, campaign, token } = parseCampaignLink(links.seats.ana ?? "");
    const gm = new Api(origin, tokens.gm ?? "").campaign(campaign);
    const fight = await gm.startFight({ fighters: [{ name: "Thug", control: "gm" }] });
    const ana = new FightClient({ origin, fight: fight.id, token, WebSocket, witness: false });
    const table = new FightClient({
      origin,
      fight: fight.id,
      token: tokens.gm ?? "",
      WebSocket,
      witness: false,
    });
    t.after(() => [ana, table].forEach((client) => client.close()));
    await table.send({ type: "damage", fighter: "ana", amount: 15 });
    await table.send({ type: "end" });
    const view = await ana.until(({ finished }) => finished);
    assert.deepEqual([view.seat, view.campaign, ana.fault], ["ana", campaign, undefined]);
    assert.equal((await gm.rest({ hours: 8 })).characters.ana?.health, 15);
  });

  test("a plain plan plays a seat's turns, and only that seat reads it", async (t) => {
    const fight = await server.create(t, { ruleset: "aftermath", options: { round_limit: 2 } });
    const [ana, bo] = [await fight.sit("ana"), await fight.sit("bo")];
    const described = await fetch(`${server.origin}/v1/rulesets/aftermath/versions/2`);
    const steps = plainSteps(await described.json(), { action: "hand_blows", target: "bo" });
    assert.deepEqual(steps.slice(2, 5), [
      { action: "tighten" },
      { action: "hand_blows", target: "bo" },
      { action: "strike", target: "bo" },
    ]);
    const terms = { type: "set_plan", answers: { "*": "@default" } } as const;
    await ana.send({ ...terms, until: [], steps });
    await bo.send({ ...terms, until: [], steps: [{ action: "pass" }] });
    for (const client of [ana, bo]) {
      const { state, seat } = await client.until((view) => view.finished);
      assert.deepEqual([Object.keys(state.plans ?? {}), client.fault], [[seat], undefined]);
    }
    assert.ok([...ana.proofs.keys()].some((roll) => ana.sawThrough(roll)));
  });

  for (const ruleset of ["flurry", "aftermath"]) {
    test(`two witnesses play ${ruleset} out, and verify accepts their receipts`, async (t) => {
      const fight = await server.create(t, { ruleset, start: false, options: { round_limit: 2 } });
      const [ana, bo] = [await fight.sit("ana"), await fight.sit("bo")];
      await (await fight.sit("gm", { witness: false })).send({ type: "start" });
      await Promise.all([playOut(ana), playOut(bo)]);
      const moment = await fight.as("ana").read();
      assert.deepEqual(plain({ ...ana.view?.state, witnesses: [] }), {
        ...moment.state,
        witnesses: [],
      });
      assert.ok(ana.proofs.size && [...ana.proofs.keys()].every((seq) => ana.sawThrough(seq)));
      assert.match(
        ana.history.events.find(({ type }) => type === "dice_rolled")?.narration ?? "",
        /rolls/,
      );
      await Promise.all([ana.leave(), bo.leave()]);
      assert.deepEqual([ana.fault, ana.notices, bo.notices], [undefined, [], []]);

      const [file, ...receipts] = ["bout.fight", "ana.json", "bo.json"].map((name) =>
        join(server.folder, name),
      ) as [string, string, string];
      writeFileSync(file, new Uint8Array(await (await fight.as("bo").export()).arrayBuffer()));
      writeFileSync(receipts[0], JSON.stringify(ana.receipt));
      writeFileSync(receipts[1], JSON.stringify(bo.receipt));
      const against = receipts.flatMap((path) => ["--against", path]);
      const report = JSON.parse(
        String(await python("haymaker_server", "verify", file, "--json", ...against)),
      );
      assert.equal(report.checks.receipt.verdict, "pass");
      assert.equal(report.rolls.length, ana.proofs.size);
      assert.ok(ana.receipt?.draws.length && ana.receipt.heads.length > 1);
    });
  }

  test("a command whose reply is lost takes effect once, and missed events come once", async (t) => {
    const fight = await server.create(t);
    const { network, options } = lossy();
    const [ana, gm] = [await fight.sit("ana", options), await fight.sit("gm", { witness: false })];
    network.losesReplies = true;
    const sending = ana.send({ type: "chat", text: "once" });
    await gm.until(() => count(gm, "chat_posted"));
    const head = await gm.send({ type: "pause" });
    network.socket?.once("close", () => (network.losesReplies = false)).terminate();
    assert.equal(await sending, head - 1);
    await ana.until(() => ana.witnessing);
    assert.equal(network.sent.filter((type) => type === "chat").length, 2);
    assert.deepEqual([count(ana, "chat_posted"), count(ana, "fight_paused")], [1, 1]);
    assert.equal(ana.history.at(head)?.hash, gm.history.at(head)?.hash);
  });

  test("an open draw, a waiting command and the witness all outlive a killed server", async (t) => {
    const fight = await server.create(t, SOLO);
    const { network, options } = lossy();
    const ana = await fight.sit("ana", options);
    network.loses = "reveal";
    const rolling = roll(ana);
    await ana.until((view) => view.draw);
    await server.kill();
    await when(ana, () => ana.connection === "reconnecting");
    network.loses = "";
    const saying = ana.send({ type: "chat", text: "still here" });
    await server.start();
    assert.ok(ana.sawThrough(await rolling));
    await saying;
    assert.ok(ana.sawThrough(await roll(ana)));
    const counts = ["chat_posted", "witness_enlisted", "witness_returned"].map((type) =>
      count(ana, type),
    );
    assert.deepEqual([counts, ana.notices], [[1, 1, 1], []]);
  });

  test("a client in the background, or gone, degrades nothing, and enlists anew", async (t) => {
    const fight = await server.create(t, SOLO);
    const receipts = shelf();
    const [ana, gm] = [
      await fight.sit("ana", { receipts }),
      await fight.sit("gm", { witness: false }),
    ];
    const level = async () => gm.proofs.get(await roll(gm))?.level;
    ana.setWitnessing(false);
    await ana.until(() => !ana.witnessing);
    assert.equal(await level(), "committed");
    ana.setWitnessing(true);
    await ana.until(() => ana.witnessing);
    const [racing] = await Promise.all([level(), ana.leave()]);
    assert.notEqual(racing, "degraded");
    const again = await fight.sit("ana", { receipts });
    assert.equal(await level(), "witnessed");
    assert.equal(again.receipt?.witnesses.length, 3);
    assert.deepEqual([ana.notices, again.notices], [[], []]);
  });

  test("a witness whom the GM drops is told, and stays out", async (t) => {
    const fight = await server.create(t, SOLO);
    const [ana, gm] = [await fight.sit("ana"), await fight.sit("gm", { witness: false })];
    await gm.send({ type: "drop_witness", witness: ana.receipt?.witnesses[0]?.id ?? 0 });
    assert.equal(ana.proofs.get(await roll(ana))?.level, "committed");
    assert.deepEqual(
      ana.notices.map(({ kind }) => kind),
      ["dropped"],
    );
  });

  test("a refusal is typed, and even an enormous command harms nothing", async (t) => {
    const ana = await (await server.create(t, SOLO)).sit("ana");
    const stale = ana.send({ type: "answer", prompt: 1, option: "pass" });
    await assert.rejects(stale, { name: "Refusal", code: "stale_prompt", field: "prompt" });
    await assert.rejects(ana.send({ type: "pause" }), { code: "forbidden" });
    await assert.rejects(ana.send({ type: "chat", text: Symbol() as never }));
    for (const length of [300_000, 3_000_000]) {
      await assert.rejects(ana.send({ type: "chat", text: "x".repeat(length) }), {
        code: "too_large",
      });
    }
    await ana.send({ type: "chat", text: "fine" });
    assert.equal(count(ana, "chat_posted"), 1);
  });

  test("a wrong or revoked token ends the client", async (t) => {
    const fight = await server.create(t);
    await assert.rejects(fight.open("ana", { token: "wrong" }).until(), { code: "unauthorized" });
    const ana = await fight.sit("ana");
    await fight.as("gm").revokeLink("ana");
    await assert.rejects(
      ana.until(() => false),
      { code: "unauthorized" },
    );
    await assert.rejects(new Api(server.origin, "wrong").list(), { code: "unauthorized" });
  });

  test("hidden numbers reach the GM alone, until they are unsealed", async (t) => {
    const [ana, bo] = SOLO.fighters;
    const fighters = [ana, { ...bo, seat: undefined, control: "gm", hidden: true }] as never;
    const fight = await server.create(t, { fighters });
    const [gm, watcher] = [await fight.sit("gm"), await fight.sit("spectator")];
    const head = await gm.send({ type: "damage", fighter: "bo", amount: 9 });
    await watcher.until(() => watcher.history.head.seq >= head);
    const health = ({ history }: FightClient) =>
      history.events.find((e) => e.type === "damage_taken")?.health;
    assert.deepEqual([health(gm), health(watcher) ?? null], [990, null]);
    await gm.send({ type: "unseal", fighter: "bo" });
    await watcher.until((view) => view.state.fighters.bo?.health === 990);
    assert.equal(health(watcher), 990);
  });

  test("a rewind, a fork and an import raise no alarm", async (t) => {
    const fight = await server.create(t, SOLO);
    const gm = await fight.sit("gm");
    const prompt = gm.view?.prompt?.id ?? 0;
    await answer(gm);
    await gm.send({ type: "rewind", prompt });
    const last = gm.history.at([...gm.proofs.keys()].at(-1) ?? 0);
    assert.ok(last && gm.view && isVoided(last, gm.view.state.voided));
    const fork = await fight.as("gm").fork({ prompt });
    const forked = await fight.sit("gm", { fight: fork.id, token: fork.tokens.gm ?? "" });
    assert.ok(forked.sawThrough(await roll(forked)));
    const imported = await server.api.import(await fight.as("gm").export());
    const reader = fight.open("gm", { fight: imported.id, token: server.api.token });
    assert.ok((await reader.until()).readOnly);
    assert.deepEqual([reader.fault, reader.receipt?.fight], [undefined, fight.id]);
  });

  test("a receipt that cannot be saved is reported once, and the dice go on", async (t) => {
    const receipts = { load: () => undefined, save: () => assert.fail("the disk is full") };
    const ana = await (await server.create(t, SOLO)).sit("ana", { receipts });
    assert.ok(ana.sawThrough(await roll(ana)));
    assert.deepEqual(
      ana.notices.map(({ kind }) => kind),
      ["receipt"],
    );
  });

  describe("behind a dishonest host", () => {
    let double: Awaited<ReturnType<typeof launch>>;
    before(async () => void (double = await launch("tests.client.dishonest", server.origin)));
    after(() => kill(double[0]));
    const through = (cheat: string) => ({ origin: `${double[1]}/${cheat}` });

    /** Plays until a fault is found, or for six answers. */
    async function faultOf(client: FightClient) {
      const playing = async () => {
        await client.until(() => client.witnessing);
        for (let turn = 0; turn < 6 && !client.fault; turn++) await answer(client);
      };
      await Promise.race([playing().catch(() => undefined), when(client, () => client.fault)]);
      return client.fault;
    }

    const CHEATS = {
      changed_face: /but its draw gives/,
      changed_without_rehashing: /hash does not match/,
      made_up_link: /link does not hash/,
      secret_left_out: /secrets are not all of the witnesses' own/,
      anchor_after_the_secret: /inside the open draw/,
      passed_off_as_real_dice: /does not use real dice/,
      witness_swapped: /just the enlisted witnesses/,
      secret_asked_before_the_choice: /no answer or ruling/,
      changed_answer: /not the answer that you gave/,
      impersonated_witness: /impersonated/,
      next_secret_swapped: /another's secret/,
      record_withheld: /missing/,
      false_signature: /signature does not hold/,
      another_key: /another key/,
      signs_another_history: /signs another history/,
      rewritten_past: /signs another history|hash does not match/,
    };
    const BEFORE_THE_SECRET = [
      "witness_swapped",
      "secret_asked_before_the_choice",
      "changed_answer",
    ];

    test("nothing is found where it does not cheat", async (t) => {
      const ana = (await server.create(t, SOLO)).open("ana", through("none"));
      assert.ifError(await faultOf(ana));
      assert.deepEqual(
        [count(ana, "draw_opened") > 0, ana.connection, ana.notices],
        [true, "live", []],
      );
    });

    for (const [cheat, problem] of Object.entries(CHEATS)) {
      test(`${cheat} is caught`, async (t) => {
        const { network, options } = lossy();
        const ana = (await server.create(t, SOLO)).open("ana", { ...through(cheat), ...options });
        assert.match((await faultOf(ana))?.problem ?? "none", problem);
        if (BEFORE_THE_SECRET.includes(cheat)) assert.ok(!network.sent.includes("reveal"));
      });
    }

    test("a receipt exposes a past that was rewritten between visits", async (t) => {
      const fight = await server.create(t, SOLO);
      const options = { ...through("rewritten_past"), receipts: shelf() };
      await (await fight.sit("ana", options)).leave();
      await assert.rejects(fight.open("ana", options).until(), { name: "Fault", check: "receipt" });
    });

    test("a witness who answered and is called silent is told", async (t) => {
      const fight = await server.create(t, { ...SOLO, options: { witness_wait: 1 } });
      const ana = await fight.sit("ana", through("answer_ignored"));
      assert.equal(ana.proofs.get(await roll(ana))?.level, "degraded");
      assert.match(
        ana.notices[0]?.message ?? "",
        /You answered a draw, yet the log calls you silent/,
      );
    });

    test("a witness who is withdrawn in their own name is told, and enlists anew", async (t) => {
      const ana = (await server.create(t, SOLO)).open("ana", through("witness_dropped"));
      await ana.until(() => count(ana, "witness_enlisted") === 2);
      assert.deepEqual(
        ana.notices.map(({ kind }) => kind),
        ["dropped"],
      );
    });
  });
});
