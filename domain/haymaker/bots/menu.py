"""Keeps the name by which release 0.1.0 gave `Menu` to the authors of rule sets."""

from haymaker.kernel.menu import Menu

__all__ = ["Menu"]
