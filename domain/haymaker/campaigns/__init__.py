"""Keeps a party between its fights, as a log of events of its own."""
