"""A kit for testing a rule set: fights with forced dice, and seeded random ones. It is public."""

from haymaker.testing.random_fights import check_random_fights
from haymaker.testing.ring import Corner, Ring, encounter, fair_fight

__all__ = ["Corner", "Ring", "check_random_fights", "encounter", "fair_fight"]
