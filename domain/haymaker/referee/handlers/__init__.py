"""Holds every decision that can write to a log, grouped by subject."""
