"""Records the corpus, for the newest version of each rule set that the source has."""

from haymaker.rules import RULESETS
from tests.pins.corpus import FILE, RecordedFight, ending_of, form_types, replay, summary_of
from tests.pins.hosted import exported, forked, imported, play_on
from tests.pins.recorder.fights import chosen_fights, saved_from_file
from tests.pins.recorder.forms import recorded_forms
from tests.pins.recordings import save
from tests.support.server import ServerProcess

FORKS = 2


async def record(folder, scratch):
    newest = {rules.name: rules for rules in sorted(RULESETS, key=lambda rules: rules.version)}
    async with ServerProcess(scratch) as site:
        save(folder / FILE, [await _rule_set(site, rules) for rules in newest.values()])


async def _rule_set(site, rules):
    fights = chosen_fights(rules)
    for parent in fights[:FORKS]:
        fights.append(await _fork_of(site, RecordedFight(parent)))
    for each in fights:
        fight = RecordedFight(each)
        stored = await imported(site, fight.file())
        report = (await stored.request("GET", "/audit")).json()
        assert report["verdict"] == "pass", (fight.name, report["first_bad"])
        each |= {"ending": ending_of(replay(fight.records)), "report": summary_of(report)}
        await site.request("DELETE", f"/v1/fights/{stored.id}")
    return {
        "name": rules.name,
        "version": rules.version,
        "actions": [action.id for action in rules.actions],
        "conditions": [condition.id for condition in rules.conditions],
        "prompts": {kind.id: kind.orders for kind in rules.prompts},
        "events": sorted(rules.codec.kinds),
        "options": form_types(rules)["options"].read({}, "").written(),
        "forms": recorded_forms(rules),
        "fights": fights,
    }


async def _fork_of(site, parent):
    prompts = [seq for seq, e in enumerate(parent.events, 1) if e["type"] == "prompt_opened"]
    stored = await imported(site, parent.file())
    fork = await forked(stored, prompts[len(prompts) // 2])
    await play_on(fork, 6)
    data = await exported(fork)
    for fight in (fork, stored):
        await site.request("DELETE", f"/v1/fights/{fight.id}")
    return saved_from_file(f"{parent.name}-fork", data)
