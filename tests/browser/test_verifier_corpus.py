"""The shipped haymaker-verify.html gives each case of the corpus its published verdict."""

from haymaker.log import fightfile, receipts
from tests.browser.files import from_disk, serverless
from tests.browser.verifier import VERIFIER, judge
from tests.corpus.cases import load


@serverless
async def test_every_case(readers):
    page = await from_disk(readers, VERIFIER)
    for case in load():
        data = fightfile.pack(*case.file())
        proofs = [receipts.write_proof(receipt, data) for receipt in case.receipts()]
        found = await judge(page, *(proofs or [data]))
        if case.needs == "rules":
            assert all(verdict != "fail" for verdict, _ in found.values()), case.name
        else:
            assert found[case.check] == (case.verdict, case.event), case.name
