"""Serves the routes of campaigns."""
