"""Audits a whole `.fight` file. Each takes and returns bytes, to run as a job."""

from collections.abc import Iterable

from msgspec import Struct

from haymaker import audit
from haymaker.log import fightfile
from haymaker_server.wire.encodings import to_json

__all__ = ["LuckReport", "audit_json", "explanation_json", "luck_json"]


class LuckReport(Struct, frozen=True):
    luck: list[audit.Luck]


def audit_json(packed: Iterable[bytes]) -> bytes:
    return to_json(audit.verify(_file(packed)))


def explanation_json(seq: int, packed: Iterable[bytes]) -> bytes:
    return to_json(audit.explain(_file(packed), seq))


def luck_json(packed: Iterable[bytes]) -> bytes:
    return to_json(LuckReport(audit.verify(_file(packed)).luck))


def _file(packed: Iterable[bytes]) -> fightfile.FightFile:
    return fightfile.read(b"".join(packed))
