"""Checks that a recorded fight can be played further."""

from tests.pins.hosted import exported, play_on
from tests.support.internals import verify


async def assert_goes_on(fight, *receipts):
    """Answer two more prompts, and verify the whole log under the rules that it began with."""
    before = await fight.read()
    await play_on(fight, 2)
    report = verify(await exported(fight), *receipts)
    assert report.verdict == "pass", (fight.id, report.first_bad)
    assert int(report.head.partition(":")[0]) > before["head"]
    assert report.rules_version == before["state"]["rules_version"]
