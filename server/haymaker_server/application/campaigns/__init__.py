"""Runs campaigns: their logs, their fights, their links, and their export and import."""
