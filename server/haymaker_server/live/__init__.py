"""Holds the fights that are in memory on this node, and keeps them moving."""
