"""Finds an encounter: a ready-made one, or whatever the command line names."""

from haymaker_server.encounters.ready_made import ReadyMade, ready_made
from haymaker_server.encounters.sources import ENCOUNTER_HELP, load_encounter, read_source

__all__ = ["ENCOUNTER_HELP", "ReadyMade", "load_encounter", "read_source", "ready_made"]
