"""Verifies a fight from its log alone, and explains its rolls."""

from haymaker.audit.checks.evidence import Fingerprint
from haymaker.audit.explain.explanation import Explanation, explain
from haymaker.audit.luck import Luck
from haymaker.audit.report import Check, Report, exit_status
from haymaker.audit.text import explanation_text, report_text
from haymaker.audit.verification import verify

__all__ = [
    "Check",
    "Explanation",
    "Fingerprint",
    "Luck",
    "Report",
    "exit_status",
    "explain",
    "explanation_text",
    "report_text",
    "verify",
]
