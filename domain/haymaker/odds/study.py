"""Keeps the names by which release 0.1.0 gave `Study` to the authors of rule sets."""

from haymaker.kernel.study import Attempt, Study

__all__ = ["Attempt", "Study"]
