"""Freeform: turns, health and named attacks, for games that Haymaker has no rules for."""

from haymaker.rules.freeform.ruleset import Freeform

__all__ = ["Freeform"]
