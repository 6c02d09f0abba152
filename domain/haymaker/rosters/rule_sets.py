"""Finds the rule set that a file names, or that its fighters fit."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from haymaker import rules
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.ruleset import RuleSet
from haymaker.rosters import scalars
from haymaker.rosters.coercion import word
from haymaker.rosters.nodes import Entry, Map, Node, Null, Text
from haymaker.rosters.schemas import keys_of
from haymaker.rosters.spreadsheets.columns import is_key, usual_rule_sets
from haymaker.rosters.vocabulary import Vocabulary, fold

T = TypeVar("T")


def named(asked: str | None, written: Node | None, fighters: Sequence[Map]) -> RuleSet | None:
    """Return the rule set that the request, the file or a column names. They must agree."""
    in_columns = [
        value
        for fighter in fighters
        for key, value in fighter.entries
        if fold(key.text) in ("ruleset", "rules", "system")
        and not (isinstance(value, Text) and scalars.is_blank(value.text))
    ]
    chosen: RuleSet | None = None
    for node in (Text("the request", asked) if asked else None, written, *in_columns):
        if node is not None and not isinstance(node, Null):
            each = _by_name(node)
            if chosen not in (None, each):
                raise node.refusal("ruleset", f"is {each.title}, but the fight is {chosen.title}")
            chosen = each
    return chosen


def read_as_inferred(fighters: Sequence[Map], read_as: Callable[[RuleSet], T]) -> T:
    """Read the fighters under the rule set that knows the most of their keys."""
    sheets = [value for each in fighters for _, value in each.entries if isinstance(value, Map)]
    entries = [entry for each in (*fighters, *sheets) for entry in each.entries + each.inherited]
    refusals = []
    for each in rules.current().values():
        if each not in usual_rule_sets() and any(_is_own(entry, each) for entry in entries):
            try:
                return read_as(each)
            except Refusal as refusal:
                refusals.append(refusal)
    try:
        return _read_as_usual(entries, read_as)
    except Refusal as refusal:
        raise [*refusals, refusal][0] from None


def _is_own(entry: Entry, ruleset: RuleSet) -> bool:
    """Say whether an entry fills in a key that this rule set has, and no usual one."""
    key, value = entry
    blank = isinstance(value, Null) or (isinstance(value, Text) and scalars.is_absent(value.text))
    return not blank and keys_of(ruleset).find(key.text) is not None and not is_key(key.text)


def _read_as_usual(entries: list[Entry], read_as: Callable[[RuleSet], T]) -> T:
    words = {key.text for key, _ in entries}
    best = _knowing_most(words, usual_rule_sets())
    if len(best) == 1:
        return read_as(best[0])
    if not any(_is_armed(entry, each) for each in best for entry in entries):
        # Later versions have keys in common, such as Shield, that once told rule sets apart.
        firsts = [first for each in best if (first := rules.exact(each.name, 1))]
        if len(firsts := _knowing_most(words, firsts)) == 1:
            return read_as(rules.named(firsts[0].name))
        raise _unsure(best)
    # Each rule set has its own figures for a weapon, so as a rule only one can read them.
    readings, refusals = [], []
    for each in best:
        try:
            readings.append(read_as(each))
        except Refusal as refusal:
            refusals.append(f" As {each.title}, {refusal.message.rstrip('.')}.")
    if len(readings) != 1:
        raise _unsure(best, "" if readings else "." + "".join(refusals))
    return readings[0]


def _by_name(node: Node) -> RuleSet:
    if not isinstance(node, Text):
        raise node.refusal("ruleset", "should be a name")
    known = rules.current()
    titles = [(name, each.title) for name, each in known.items()]
    return known[word(node, Vocabulary(known, titles), "ruleset")]


def _knowing_most(words: set[str], among: Iterable[RuleSet]) -> list[RuleSet]:
    known = {each: sum(keys_of(each).find(word) is not None for word in words) for each in among}
    return [each for each, count in known.items() if count == max(known.values())]


def _is_armed(entry: Entry, ruleset: RuleSet) -> bool:
    """Say whether an entry lists weapons, or makes its fighter a beast."""
    keys, (key, value) = keys_of(ruleset), entry
    found = keys.find(key.text)
    if found not in ("weapon", "weapons", "body") or isinstance(value, Null):
        return False
    if not isinstance(value, Text):
        return True
    plain = scalars.tick(value.text) is not None or scalars.whole_number(value.text) is not None
    # A weapon with no figures says nothing about its rule set.
    telling = found == "body" or any(map(str.isdecimal, value.text))
    return telling and not (plain or scalars.is_absent(value.text))


def _unsure(candidates: list[RuleSet], more: str = "") -> Refusal:
    names = " or ".join(each.title for each in candidates)
    message = f"These fighters could be for {names}; say which rule set is meant{more}"
    return Refusal(Code.INVALID, message, "ruleset")
