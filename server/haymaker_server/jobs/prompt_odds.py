"""Works out the odds of a fight's open prompt, as a job."""

from collections.abc import Hashable

from msgspec.structs import replace

from haymaker import odds, rules
from haymaker.kernel.fight import Fight
from haymaker.kernel.views import Viewer
from haymaker_server.wire.encodings import to_json

__all__ = ["basis_of_odds", "odds_json", "picklable"]


def basis_of_odds(fight: Fight, viewer: Viewer) -> Hashable:
    """Name all that the odds depend on. Whatever changes play also asks the prompt afresh."""
    prompt = fight.prompt if fight.table.draw is None else None
    # After a restore, the same number may be another prompt's.
    return prompt and (prompt.id, prompt.whole.at), viewer.barred


def picklable(fight: Fight) -> tuple[str, int, Fight]:
    """Give the first arguments of `odds_json`. A rule set cannot be pickled, so it goes by name."""
    return fight.rules.name, fight.rules.version, replace(fight.copy(), rules=None)


def odds_json(ruleset: str, version: int, fight: Fight, viewer: Viewer) -> bytes:
    whole = replace(fight, rules=rules.exact(ruleset, version))
    return to_json(odds.prompt_odds(whole, viewer).written())
