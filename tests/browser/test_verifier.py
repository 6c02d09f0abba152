"""haymaker-verify.html, opened from disk with the network off."""

import re
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import msgpack
import msgspec
from playwright.async_api import expect

from haymaker import audit, rules
from haymaker.kernel import events
from haymaker.kernel.table import GM, SPECTATOR
from haymaker.log import fightfile, receipts
from haymaker_server.jobs.reports import transcript
from tests.audit.forgery import Forgery, Scene, attack_roll, export
from tests.browser.chromium import PHONE
from tests.browser.files import from_disk, serverless
from tests.browser.table import button
from tests.browser.test_accessibility import AXE, SIDEWAYS, VIOLATIONS
from tests.browser.verifier import VERIFIER, add, checks, judge, verdict
from tests.support.random_play import EVERYTHING, RandomPlay

ROOT = Path(__file__).parents[2]
SHARED = ("log", "signature", "dice", "seals", "receipt")
MARKUP = "<img src=//x.test onerror=alert(1)>"
DROP = """(bytes) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], "dropped"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def witnessed(**fighters):
    scene = Scene(**fighters)
    scene.enlist("ana")
    attack_roll(scene)
    return scene


def test_the_docs_give_the_hash_of_the_shipped_file():
    published = re.findall(r"\b[0-9a-f]{64}\b", (ROOT / "docs/verifier.md").read_text("utf-8"))
    assert published == [sha256(VERIFIER.read_bytes()).hexdigest()], "run `npm run build`"


@serverless
async def test_it_explains_a_free_roll_by_its_whole_expression(readers):
    scene = Scene()
    scene.do("ana", "roll", dice="4d6kh3+2")
    working = scene.event(scene.fight.seq).working
    page = await from_disk(readers, VERIFIER)
    await add(page, export(scene))
    entry = page.locator(f'[data-roll="{scene.last(events.DiceRolled)}"]')
    await entry.locator("summary").click()
    await expect(entry).to_contain_text(f"It adds up: {working}.")


@serverless
async def test_it_explains_each_roll_as_the_command_line_does(readers):
    scene = Scene(ana={"name": MARKUP})
    scene.enlist("ana")
    prompt = scene.fight.prompt.id
    voided = attack_roll(scene)
    scene.do(GM, "rewind", prompt=prompt, reason=MARKUP)
    scene.play_until(events.DiceRolled, purpose="damage")
    file, receipt = export(scene), scene.receipt("ana")
    page = await from_disk(readers, VERIFIER, viewport=PHONE, color_scheme="dark")
    await add(page, receipt)
    await expect(page.get_by_text("Now add the fight itself")).to_be_visible()
    for _ in range(2):
        await page.evaluate(DROP, list(fightfile.pack(*file)))
        await expect(verdict(page)).to_contain_text("The dice hold.")
    rewinds = page.get_by_role("region", name="Rewinds and forks")
    await expect(rewinds).to_contain_text(f"prompt {prompt}, which voids roll {voided}")
    await expect(rewinds).to_contain_text(MARKUP)

    for roll in audit.verify(file).rolls:
        told = audit.explain(file, roll.seq, receipts=[receipt])
        entry = page.locator(f'[data-roll="{roll.seq}"]')
        await entry.locator("summary").click()
        await expect(entry).to_contain_text(told.workings.seed)
        text = await entry.inner_text()
        words = [f"{w.word} mod {told.sides}, plus 1 = {w.face}" for w in told.workings.words]
        assert re.findall(r"\d+ mod .*", text) == words
        assert all(each in text for each in (told.workings.link, *told.workings.secrets))
        assert f"total {told.total}" in text
        assert ("Your own secret" in text, "has voided" in text) == (told.seen_by_you, told.voided)
    await page.get_by_label("Find a roll").fill(f"#{voided}")
    await expect(page.locator("[data-roll]")).to_have_count(1)

    noted = page.get_by_label("A fingerprint")
    head = scene.fight.head
    for typed, found in {
        f" {head.fingerprint.upper()} ": "pass",
        f"{head.seq}:{'0' * 32}": "fail",
        f"{head.seq + 1}:{'0' * 32}": "unchecked",
        "nonsense": "unchecked",
    }.items():
        await noted.fill(typed)
        await expect(verdict(page)).to_have_attribute("data-verdict", found)
    assert await page.locator("img").count() == 0
    await page.evaluate(AXE.read_text("utf-8"))
    assert (await page.evaluate(VIOLATIONS), await page.evaluate(SIDEWAYS)) == ([], False)


def honest_files():
    for ruleset in rules.current():
        for seed in range(3):
            table = RandomPlay(ruleset, seed, EVERYTHING, hidden=bool(seed)).finish()
            yield [export(table, SPECTATOR if seed == 2 else GM)]
    for path in sorted((ROOT / "tests/fixtures").glob("*/*.fight")):
        yield [fightfile.read(path.read_bytes())]
    parent, fork = witnessed(), witnessed()
    attack_roll(parent)
    fork.fork(fork.fight.prompt.id)
    yield [export(fork), parent.receipt("ana")]


def forged_files():
    scene = witnessed(bo={"hidden": True})
    header, records = honest = export(scene)
    roll, receipt = scene.last(events.DiceRolled), scene.receipt("ana")
    change = msgspec.structs.replace

    face, sealed, override = Forgery(scene), Forgery(scene), Forgery(scene)
    face[roll]["faces"][0] = face[roll]["faces"][0] % scene.event(roll).sides + 1
    yield "dice", [face.file(withhold=True)]
    sealed.sealed[roll - 1] = msgpack.packb(msgpack.unpackb(sealed.sealed[roll - 1]) | {"total": 0})
    yield "seals", [sealed.file()]
    override.reseal(roll, faces=[1])
    yield "seals", [override.file()]
    promised = Scene(options={"unseal_at_end": True}, bo={"hidden": True})
    promised.do(GM, "end")
    yield "seals", [Forgery(promised, promised.last(events.FightEnded)).file(withhold=True)]

    edited = change(records[roll - 1], body=msgpack.packb(face[roll]))
    yield "log", [honest._replace(records=[*records[: roll - 1], edited, *records[roll:]])]
    yield "log", [honest._replace(records=records[:4] + records[5:])]
    yield "log", [honest._replace(records=records[:-2])]
    yield "log", [honest._replace(records=face.file().records)]
    yield "signature", [face.file()._replace(header=change(header, hash=face.file().header.hash))]

    yield "receipt", [export(witnessed(bo={"hidden": True, "armour": 3})), receipt]
    yield "receipt", [honest, replace(receipt, key=bytes(32))]
    other = replace(receipt.draws[0], next=scene.commit())
    yield "receipt", [honest, replace(receipt, draws=(other,))]


def by_the_audit(file, *kept):
    found = audit.verify(file, receipts=kept).checks
    return {name: (found[name].verdict, found[name].event) for name in SHARED if name in found}


@serverless
async def test_it_agrees_with_the_audit_on_honest_and_forged_files(readers):
    page = await from_disk(readers, VERIFIER)
    for given in honest_files():
        assert await judge(page, *given) == by_the_audit(*given)
        await expect(verdict(page)).not_to_have_attribute("data-verdict", "fail")
    for check, given in forged_files():
        due = by_the_audit(*given)[check]
        assert ((await judge(page, *given))[check], due[0]) == (due, "fail")
        await expect(verdict(page)).to_contain_text("does not hold")


@serverless
async def test_a_receipt_that_leaves_a_doubt_accuses_nobody(readers):
    scene = witnessed()
    earlier, own = export(scene), scene.receipt("ana")
    attack_roll(scene)
    ahead = scene.receipt("ana")
    scene.enlist("ana")
    laptop = replace(scene.receipt("ana"), witnesses=own.witnesses)
    page = await from_disk(readers, VERIFIER)
    for given, advice in [
        ((earlier, ahead), "Export the fight again"),
        ((earlier, replace(own, fight="another")), "another fight"),
        ((export(scene), laptop), "add its receipt too"),
    ]:
        assert (await judge(page, *given))["receipt"][0] == "unchecked"
        await expect(verdict(page)).to_contain_text("Nothing is proved wrong")
        await expect(verdict(page)).to_contain_text(advice)
    await add(page, scene.receipt("ana"), name="phone")
    assert (await checks(page))["receipt"][0] == "pass"
    await button(page, "Remove phone 0").click()
    await expect(verdict(page)).to_have_attribute("data-verdict", "unchecked")


@serverless
async def test_a_file_that_cannot_be_read_is_named_and_leaves_no_verdict_behind(readers):
    scene = witnessed()
    header, records = export(scene)
    whole, receipt = fightfile.pack(header, records), receipts.write(scene.receipt("ana"))
    newer = fightfile.pack(msgspec.structs.replace(header, version=2), records)
    page = await from_disk(readers, VERIFIER)
    for data, message in [
        (b"", "it is empty"),
        (whole[:60], "cut off in its header"),
        (whole[:-9], f"cut off in record {len(records)}"),
        (whole + b"\xdd\xff\xff\xff\xff", f"damaged in record {len(records) + 1}"),
        (whole + b"\x91" * 100_000 + b"\xc0", "is not of the form"),
        (newer, "format version 2"),
        (b"\x89PNG\r\n", "not a Haymaker .fight file"),
        (transcript("jsonl", [whole]), "JSON Lines export"),
        (transcript("html", [whole]), "If it is a replay"),
        (receipt[:-40], "not JSON, or it is cut off"),
        (receipt.replace(b'"seq"', b'"sec"'), 'damaged in "heads"'),
    ]:
        await add(page, whole, name="good")
        await expect(verdict(page)).to_be_visible()
        await add(page, data, name="bad")
        await expect(page.get_by_role("alert")).to_contain_text(message)
        await expect(verdict(page)).to_have_count(0)
    for encoding in ("utf-8-sig", "utf-16"):
        saved = receipt.decode().replace("\n", "\r\n").encode(encoding)
        assert (await judge(page, saved, whole))["receipt"] == ("pass", None)
    await judge(page, whole, export(Scene(seed=1)))
    await expect(page.get_by_role("alert")).to_contain_text("a second fight")
