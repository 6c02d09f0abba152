"""Aftermath: a countdown of phases, a d20 under a chance, and thirty places to be hit."""

from haymaker.rules.aftermath.attacks import resolve_attack
from haymaker.rules.aftermath.ruleset import Aftermath
from haymaker.rules.aftermath.version2 import AftermathV2

__all__ = ["Aftermath", "AftermathV2", "resolve_attack"]
