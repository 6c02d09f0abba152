"""Judges a fight from its log alone, taking nobody's word for anything.

report = verify(fightfile.read(data))
report.verdict, report.first_bad, report.exit_status
"""

from haymaker.audit.report import Check, Report
from haymaker.audit.verification import verify

__all__ = ["Check", "Report", "verify"]
