"""Reads the published corpus of honest and forged logs, in tests/vectors/corpus."""

import json
from dataclasses import dataclass
from pathlib import Path

from haymaker.log import fightfile, receipts

FOLDER = Path(__file__).parent.parent / "vectors" / "corpus"


@dataclass(frozen=True)
class Case:
    name: str
    rule: str
    check: str
    verdict: str
    event: int | None
    needs: str
    receipt: bool

    def file(self):
        return fightfile.read((FOLDER / f"{self.name}.fight").read_bytes())

    def receipts(self):
        path = FOLDER / f"{self.name}.receipt.json"
        return [receipts.read(path.read_bytes())] if self.receipt else []


def load():
    return [Case(**each) for each in json.loads((FOLDER / "index.json").read_text())]
