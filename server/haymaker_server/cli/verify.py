"""`haymaker verify`: judge a `.fight` file or a proof file, with no server."""

import argparse

from haymaker import audit
from haymaker_server.cli.support.evidence import (
    add_evidence_flags,
    as_json,
    before_any_verdict,
    evidence,
)
from haymaker_server.cli.support.files import read_file, split_proof, unpack_fight


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a .fight or .campaign file, or a proof file")
    add_evidence_flags(parser)
    parser.epilog = (
        "Exits 0 if all is well, 1 if something is false, 2 if a file cannot be read, "
        "and 3 if nothing failed but something could not be checked."
    )


def run(arguments: argparse.Namespace) -> int:
    with before_any_verdict():
        data = read_file(arguments.file)
    if data.startswith(b"PK") and b"campaign.log" in data:
        # Imported late, so that verifying a fight does not wait for it.
        from haymaker_server.cli.support.campaign_verdict import verify_campaign

        return verify_campaign(data, arguments)
    with before_any_verdict():
        data, enclosed = split_proof(data, arguments.file)
        file, kept = unpack_fight(data, arguments.file), evidence(arguments)
    kept["receipts"] += enclosed
    report = audit.verify(file, **kept)
    print(as_json(report) if arguments.json else audit.report_text(report))
    return report.exit_status
