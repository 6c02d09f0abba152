"""Holds a log in memory, and reads and writes the formats in which one is saved."""
