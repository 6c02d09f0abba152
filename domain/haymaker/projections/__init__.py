"""Summaries, timelines and transcripts, each worked out from a log."""
