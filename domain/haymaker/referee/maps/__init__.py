"""Maps that are drawn in rows of characters."""

from haymaker.referee.maps.layout import LaidOut, lay_out

__all__ = ["LaidOut", "lay_out"]
