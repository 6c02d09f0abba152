"""The embedded store: one SQLite file, for a single server process."""
