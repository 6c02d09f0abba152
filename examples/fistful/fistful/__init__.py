"""Fistful: roll a fistful of d6. Each 5 or 6 is a hit, and three alike knock a foe over."""

from fistful.ruleset import Fistful

__all__ = ["Fistful"]
