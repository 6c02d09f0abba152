"""Fights that are in memory on this node, and what keeps them moving."""
