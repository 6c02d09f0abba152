"""Writes a log out for people. A transcript shows all that its records hold, and no more."""

from haymaker.projections.transcripts.markdown import markdown
from haymaker.projections.transcripts.spreadsheet import rolls_csv
from haymaker.projections.transcripts.story import Line, story, utc

__all__ = ["Line", "markdown", "rolls_csv", "story", "utc"]
