"""Keeps fights in one SQLite file, for a single server process."""
