"""Flurry: five outcomes to a roll, with choices after most of them."""

from haymaker.rules.flurry.ruleset import Flurry

__all__ = ["Flurry"]
