"""`haymaker verify`: judge a `.fight` file, with no server."""

import argparse

from haymaker import audit
from haymaker_server.cli.support.evidence import (
    add_evidence_flags,
    as_json,
    before_any_verdict,
    evidence,
)
from haymaker_server.cli.support.files import read_file, unpack_fight


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE.fight")
    add_evidence_flags(parser)
    parser.epilog = (
        "Exits 0 if all is well, 1 if something is false, 2 if a file cannot be read, "
        "and 3 if nothing failed but something could not be checked."
    )


def run(arguments: argparse.Namespace) -> int:
    with before_any_verdict():
        file, kept = unpack_fight(read_file(arguments.file), arguments.file), evidence(arguments)
    report = audit.verify(file, **kept)
    print(as_json(report) if arguments.json else audit.report_text(report))
    return report.exit_status
