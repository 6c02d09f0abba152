"""The public testing kit, under the name by which these tests know it."""

from haymaker.testing import Ring, encounter, fair_fight

__all__ = ["Ring", "encounter", "fair_fight"]
