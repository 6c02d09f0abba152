"""Runs the corpus against one mutant, in a forked process, as far as the first departure."""

import os
import resource
import sys
from collections import defaultdict
from importlib import import_module
from importlib.machinery import SourceFileLoader
from unittest.mock import patch

from tests.mutants.numbers import PACKAGE
from tests.pins import corpus

MOST_CPU_SECONDS = 30
MOST_BYTES = 2**31


def fights_for(mutant, recorded, lines_run=None):
    """Return the fights that could catch a mutant. `lines_run` is from `trace_lines`."""
    folder = mutant.file.relative_to(PACKAGE).parts[1]
    sets = [each for each in recorded if each["name"] == folder] or recorded
    fights = [fight for each in sets for fight in each["fights"]]
    if lines_run is None or mutant.function is None:
        return fights
    running = set().union(*(lines_run[str(mutant.file), line] for line in mutant.lines))
    return [fight for fight in fights if id(fight) in running]


def trace_lines(recorded, files):
    """Return, for each file and line, the `id` of each fight that runs it."""
    lines_run, names = defaultdict(set), set(map(str, files))

    def trace(frame, *_):
        if frame.f_code.co_filename not in names:
            return None
        lines_run[frame.f_code.co_filename, frame.f_lineno].add(id(fight))
        return trace

    for fight in (fight for each in recorded for fight in each["fights"]):
        sys.settrace(trace)
        try:
            corpus.check_fight(corpus.RecordedFight(fight))
        finally:
            sys.settrace(None)
    return lines_run


def is_caught(file, source, recorded, fights):
    """Return whether the pins fail when `file` holds `source`. Nothing on disk is changed."""
    child = os.fork()
    if child:
        return os.waitpid(child, 0)[1] != 0
    survived = False
    try:
        # A mutant may loop for ever, which counts as being caught.
        resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))
        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
        mutated = _corpus_with(file, source)
        for each in recorded:
            mutated.check_forms(each)
        for fight in fights:
            mutated.check_fight(mutated.RecordedFight(fight))
        survived = True
    finally:
        os._exit(0 if survived else 1)


def _corpus_with(file, source):
    """Import the rules and the corpus's checks afresh, with one file's source replaced."""
    stale = "haymaker.rules" if file.is_relative_to(PACKAGE / "rules") else "haymaker"
    for name in [name for name in sys.modules if name.startswith((stale, corpus.__name__))]:
        del sys.modules[name]
    get_code = SourceFileLoader.get_code

    def get_mutated_code(loader, name):
        if loader.path == str(file):
            return compile(source, file, "exec", dont_inherit=True)
        return get_code(loader, name)

    with patch.object(SourceFileLoader, "get_code", get_mutated_code):
        return import_module(corpus.__name__)
