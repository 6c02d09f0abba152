"""Flurry: one check, read in five bands, and often a decision to follow."""

from haymaker.rules.flurry.ruleset import Flurry
from haymaker.rules.flurry.version2 import FlurryV2

__all__ = ["Flurry", "FlurryV2"]
