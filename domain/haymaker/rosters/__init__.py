"""Reads encounters as people keep them: in YAML, JSON, CSV or a workbook."""

from haymaker.rosters.reading import read_encounter, read_form
from haymaker.rosters.text import LARGEST_FILE

__all__ = ["LARGEST_FILE", "read_encounter", "read_form"]
