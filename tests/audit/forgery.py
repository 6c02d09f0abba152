"""An honest table, and a forger who holds the signing key."""

import random
from hashlib import sha256

import msgpack

from haymaker import audit
from haymaker.kernel import events, views
from haymaker.kernel.dice import commitment
from haymaker.kernel.parsing import parse
from haymaker.kernel.records import EMPTY, Head, Record, chain_hash
from haymaker.kernel.signing import Signer
from haymaker.kernel.table import GM, SERVER
from haymaker.log import fightfile, receipts
from haymaker.referee.encounters import Encounter
from haymaker.referee.handlers import creation, witnesses
from haymaker.referee.in_memory import InMemoryFight
from haymaker.referee.scheduled import next_scheduled
from haymaker.referee.transaction import DiceSource
from tests.support.ring import encounter

SIGNER = Signer(bytes(range(32)))


def signed(fight, records):
    head = Head(records[-1].seq, records[-1].hash)
    return fightfile.FightFile(fightfile.signed_header(fight, head, SIGNER), records)


def export(table, seat=GM):
    viewer = views.Viewer.in_seat(seat, table.fight.table)
    return signed(table.fight.id, [viewer.record(each) for each in table.logged])


def verify(table, seat=GM, **evidence):
    return audit.verify(export(table, seat), **evidence)


def verdicts(report):
    return {name: check.verdict for name, check in report.checks.items()}


class Scene(InMemoryFight):
    """Ana against Bo with fair dice, and witnesses whose clients keep receipts."""

    def __init__(self, ruleset="flurry", options=None, *, seed=0, links=64, start=True, **fighters):
        entropy = random.Random(seed).randbytes
        sturdy = {"health": 200} if ruleset == "flurry" else {}
        fighters = {
            key: sturdy | given for key, given in ({"ana": {}, "bo": {}} | fighters).items()
        }
        planned = parse(Encounter, encounter(ruleset, options, start, **fighters))
        super().__init__(planned, entropy, DiceSource(entropy(32), entropy, links))
        self._random, self._secrets = random.Random(f"witnesses {seed}"), {}
        self.enlisted, self.answered = [], []

    def do(self, seat, type, /, **fields):
        return self.send(seat, {"type": type, **fields})

    def write(self, by, *written):
        """What a dishonest host can do: log anything, in anyone's name."""
        return self.act(by, lambda tx: [tx.write(event) for event in written])

    def last(self, kind):
        return [each.record.seq for each in self.logged if isinstance(each.event, kind)][-1]

    def event(self, seq):
        return self.logged[seq - 1].event

    @property
    def asked(self):
        return self.fight.prompt.whole.fighter

    def answer(self, option=None, seat=None, **extras):
        prompt = self.fight.prompt
        seat = seat or self.fight.table.control[self.asked].seat or GM
        option = option or prompt.whole.default
        return self.do(seat, "answer", prompt=prompt.id, option=option, **extras)

    def play_until(self, kind, **fields):
        """Give default answers until such an event is logged, and give its number."""
        seen = len(self.logged)
        for _ in range(200):
            self.answer()
            self.witness_all()
            for record, event, _ in self.logged[seen:]:
                if isinstance(event, kind) and all(getattr(event, k) == fields[k] for k in fields):
                    return record.seq
        raise AssertionError(f"no {kind.wire_name()} came")

    def open_a_draw(self):
        while self.fight.table.draw is None:
            self.answer()

    def commit(self):
        secret = self._random.randbytes(32)
        self._secrets[commitment(secret)] = secret
        return commitment(secret)

    def secret_of(self, witness):
        return self._secrets[witness.commitment]

    def enlist(self, seat):
        pledged = self.commit()
        seq = self.do(seat, "enlist", commitment=pledged)[-1].record.seq
        self.enlisted.append((seat, receipts.Enlistment(seq, pledged)))
        return seq

    def note(self, witness):
        """The client's half of an answer: it is on the receipt whether or not it arrives."""
        draw, following = self.fight.table.draw.id, self.commit()
        noted = (draw, self.record(draw).hash, witness.id, witness.commitment, following)
        self.answered.append((witness.seat, receipts.AnsweredDraw(*noted)))
        return {"witness": witness.id, "secret": self.secret_of(witness), "next": following}

    def witness(self, witness):
        return self.do(witness.seat, "reveal", **self.note(witness))

    def witness_all(self):
        for witness in self.fight.table.draw.silent if self.fight.table.draw else ():
            self.witness(witness)

    def time_out_draw(self):
        time_out_draw(self)

    def fork(self, prompt, fight="the-fork"):
        self.act(GM, lambda tx: creation.fork(tx, fight, prompt, None))

    def receipt(self, seat, with_head=True):
        head = self.fight.head
        return receipts.Receipt(
            self.fight.id,
            seat,
            SIGNER.key,
            (receipts.SignedHead(*head, SIGNER.sign(self.fight.id, head)),) if with_head else (),
            tuple(each for own, each in self.enlisted if own == seat),
            tuple(each for own, each in self.answered if own == seat),
        )


def time_out_draw(table):
    table.now = max(table.now, next_scheduled(table.fight).due)
    return table.act(SERVER, lambda tx: witnesses.degrade(tx, "timeout"))


class Forgery:
    """A log to edit as maps: `forgery[seq]["faces"] = [6]`. `file()` makes every hash good."""

    def __init__(self, table, upto=None):
        self.fight = table.fight.id
        self.bodies = [msgpack.unpackb(record.body) for record in table.records[:upto]]
        self.sealed = [record.sealed for record in table.records[:upto]]

    def __getitem__(self, seq):
        return self.bodies[seq - 1]

    def reseal(self, seq, **changes):
        self.sealed[seq - 1] = msgpack.packb(msgpack.unpackb(self.sealed[seq - 1]) | changes)
        self[seq]["seal"] = sha256(self.sealed[seq - 1]).digest()

    def insert(self, seq, body):
        self.bodies.insert(seq - 1, {"at": self[seq - 1]["at"]} | body)
        self.sealed.insert(seq - 1, None)

    def remove(self, seq):
        del self.bodies[seq - 1], self.sealed[seq - 1]

    def file(self, withhold=False):
        packed = [body if isinstance(body, bytes) else msgpack.packb(body) for body in self.bodies]
        return signed(
            self.fight, chained(packed, [None] * len(packed) if withhold else self.sealed)
        )

    def verify(self, withhold=False, **evidence):
        return audit.verify(self.file(withhold), **evidence)


def chained(bodies, sealed):
    records, digest = [], EMPTY.hash
    for seq, (body, shut) in enumerate(zip(bodies, sealed, strict=True), 1):
        digest = chain_hash(digest, body)
        records.append(Record(seq, body, digest, shut))
    return records


def assert_caught(report, check, seq, saying=""):
    found = report.checks[check]
    assert (found.verdict, found.event) == ("fail", seq), report.checks
    assert saying in found.detail
    assert (report.first_bad.event, report.exit_status) == (seq, 1), report.checks


def attack_roll(scene):
    return scene.play_until(events.DiceRolled, purpose="flurry")
