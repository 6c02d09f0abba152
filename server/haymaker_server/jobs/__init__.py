"""Reads whole logs in another process, since that is too heavy for the event loop."""
