"""Encounters as people keep them: YAML, JSON, or a table saved from a spreadsheet."""

from haymaker.rosters.reading import read_encounter, read_form
from haymaker.rosters.text import LARGEST_FILE

__all__ = ["LARGEST_FILE", "read_encounter", "read_form"]
