"""Whatever a release made public is still there. Additions pass; a removal or a rename fails."""

import re

import pytest

from tests.pins.recordings import folders
from tests.pins.surface import (
    FILE,
    broken_promises,
    commands,
    protocol,
    python,
    recorded_facts,
    typescript,
)

each_release = pytest.mark.parametrize("release", folders(FILE))


def assert_kept(then, now):
    assert then
    broken = broken_promises(then, set(now))
    assert not broken, "\n".join(broken)


@each_release
async def test_routes_frames_events_and_schemas(release, site):
    assert_kept(recorded_facts(release, *protocol.KINDS), await protocol.facts(site))


@each_release
def test_subcommands_and_flags(release):
    assert_kept(recorded_facts(release, "command"), commands.facts())


@each_release
def test_the_python_client_the_kernel_and_what_rule_sets_import(release):
    then = recorded_facts(release, "python")
    names = {re.match(r"python ([\w.]+:\w+)", fact)[1] for fact in then}
    assert_kept(then, python.facts(names))


@each_release
def test_the_typescript_exports(release):
    assert_kept(recorded_facts(release, "typescript"), typescript.facts())


def test_the_first_release_is_recorded_in_every_kind():
    assert recorded_facts("0.1.0", "") >= {
        "route POST /v1/fights/{}/commands",
        "socket haymaker.v1.msgpack",
        "schema ServerFrame includes Update",
        'schema DiceRolled.type allows "dice_rolled"',
        "openapi Encounter requires ruleset",
        "command haymaker verify --against",
        "command haymaker keys issue",
        "python haymaker_client:connect takes witness by name",
        "python haymaker_client:LiveFight.my_prompt",
        "python haymaker.kernel.procedures:ask",
        "python haymaker.bots.policies:TACTICS",
        "typescript FightClient.send",
        "typescript Wire.FlurryState.order",
    }


def test_a_rename_or_a_new_demand_breaks_a_promise_and_an_addition_does_not():
    then = {"f", "f takes a at 0", "f requires a", 'S.kind allows "x"'}
    grown = {
        "f",
        "f takes a at 0",
        "f takes b at 1",
        "g",
        "g requires c",
        "S.kind allows any string",
    }
    assert broken_promises(then, grown) == []
    renamed = {"f", "f takes b at 0", "f requires b", 'S.kind allows "x"'}
    assert broken_promises(then, renamed) == ["f now requires b", "gone: f takes a at 0"]
