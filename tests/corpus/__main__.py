"""`python -m tests.corpus` writes the corpus. A case that is already published keeps its bytes."""

import json
from importlib import import_module

from haymaker import rules
from haymaker.log import fightfile, receipts
from tests.audit.forgery import Forgery, Scene, export
from tests.corpus.cases import FOLDER, load
from tests.corpus.making import RECIPES

for module in ("honest", "records", "dice", "evidence", "refereeing", "secrets"):
    import_module(f"tests.corpus.{module}")

# A released version never changes, so neither do the verdicts.
rules.RULESETS[:] = [each for each in rules.RULESETS if each.version == 1]
FOLDER.mkdir(exist_ok=True)
published = {each.name: vars(each) for each in load()} if (FOLDER / "index.json").exists() else {}
for name, (recipe, arguments, entry) in RECIPES.items():
    if name in published:
        continue
    log, event, *kept = recipe(*arguments)
    file = (
        export(log) if isinstance(log, Scene) else log.file() if isinstance(log, Forgery) else log
    )
    (FOLDER / f"{name}.fight").write_bytes(fightfile.pack(*file))
    for receipt in kept:
        (FOLDER / f"{name}.receipt.json").write_bytes(receipts.write(receipt))
    published[name] = {"name": name, **entry, "event": event, "receipt": bool(kept)}
lines = ",\n".join(f"  {json.dumps(each)}" for each in published.values())
(FOLDER / "index.json").write_text(f"[\n{lines}\n]\n")
