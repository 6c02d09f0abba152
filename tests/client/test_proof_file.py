"""One file holds the fight and the receipt, from the terminal to `haymaker verify`."""

import json

import pytest

from haymaker.log import fightfile, receipts
from haymaker_client import connect
from haymaker_client.terminal import slash
from haymaker_client.terminal.lines import plain
from haymaker_server.cli import Failure, main
from haymaker_server.cli.support.files import split_proof
from tests.client.playing import SOLO, roll
from tests.corpus.cases import load


async def test_the_terminal_saves_a_proof_that_verifies_and_explains(site, tmp_path, capsys):
    path = tmp_path / "my proof.json"
    async with connect((await site.create(SOLO)).link("ana")) as ana:
        rolled = await roll(ana)
        for _ in range(2):
            said = plain(await slash.run_command(ana, "proof", f'"{path}"', None))
    assert "my proof-2.json'" in said
    for words in (["verify", str(path)], ["explain", str(path), str(rolled.seq)]):
        assert main(words) == 0
        assert "by you" in capsys.readouterr().out


def proof_of(name):
    (case,) = [each for each in load() if each.name == name]
    return receipts.write_proof(*case.receipts(), fightfile.pack(*case.file()))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize(("name", "status"), [("fight-remade", 1), ("receipt-ahead", 3)])
def test_the_receipt_in_a_proof_counts_however_it_was_saved(tmp_path, name, status, encoding):
    (tmp_path / "p").write_text(proof_of(name).decode(), encoding, newline="\r\n")
    assert main(["verify", str(tmp_path / "p")]) == status


def test_a_damaged_proof_is_unreadable():
    whole = proof_of("honest-receipt")
    for data in (whole[:-40], json.dumps(json.loads(whole) | {"fight_file": "?"}).encode()):
        with pytest.raises(Failure, match="cannot read p: "):
            split_proof(data, "p")
