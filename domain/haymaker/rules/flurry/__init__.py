"""Flurry: one check, read in five bands, and often a decision to follow."""

from haymaker.rules.flurry.ruleset import Flurry

__all__ = ["Flurry"]
