"""Keeps each fight in a Redis stream, which any number of nodes share."""
