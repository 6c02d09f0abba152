"""A log written out for people. Each shows all that its records hold, and so no more."""

from haymaker.transcripts.markdown import markdown
from haymaker.transcripts.spreadsheet import rolls_csv
from haymaker.transcripts.story import Line, story, utc

__all__ = ["Line", "markdown", "rolls_csv", "story", "utc"]
