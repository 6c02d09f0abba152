"""`haymaker explain`: one roll, judged on this machine so that it rests on nobody's word."""

import argparse

from haymaker import audit
from haymaker_server.cli.support.evidence import (
    add_evidence_flags,
    as_json,
    before_any_verdict,
    evidence,
)
from haymaker_server.cli.support.sources import add_source, fetch


def configure(parser: argparse.ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("seq", metavar="SEQ", type=_roll_number, help="the roll's number")
    add_evidence_flags(parser)
    parser.epilog = (
        "Exits 0 if the roll holds, 1 if it does not, 2 if it cannot be read or found, "
        "and 3 if it cannot be checked."
    )


def run(arguments: argparse.Namespace) -> int:
    with before_any_verdict():
        # Receipts come first: a live client may add to one, and get ahead of the download.
        kept = evidence(arguments)
        found = fetch(arguments)
        kept["receipts"] += found.receipts
        told = audit.explain(found.file, arguments.seq, **kept)
    print(as_json(told) if arguments.json else audit.explanation_text(told))
    return audit.exit_status(told.verdict)


def _roll_number(text: str) -> int:
    try:
        return int(text.removeprefix("#"))
    except ValueError:
        raise argparse.ArgumentTypeError("give the number of the roll's event") from None
