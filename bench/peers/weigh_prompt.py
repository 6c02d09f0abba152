"""Times the odds of an encounter's first prompt, under this release or under 0.1.0."""

import json
import random
import sys
from importlib import import_module
from importlib.util import find_spec
from time import process_time

from haymaker.kernel.parsing import parse
from haymaker.odds import prompt_odds
from haymaker.referee.encounters import Encounter

if find_spec("haymaker.tabletop"):
    table_type = import_module("haymaker.tabletop").Tabletop
    views = import_module("haymaker.views")
else:
    table_type = import_module("haymaker.referee.in_memory").InMemoryFight
    views = import_module("haymaker.kernel.views")

fight = table_type(parse(Encounter, json.loads(sys.argv[1])), random.Random(0).randbytes).fight
began = process_time()
odds = prompt_odds(fight, views.EVERYTHING)
seconds = process_time() - began
given_up = sum(each.unknown == "too_many_branches" for each in odds.options)
print(json.dumps({"cpu_ms": seconds * 1000, "given_up": given_up}))
