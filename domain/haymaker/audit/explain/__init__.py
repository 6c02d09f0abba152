"""Explains one roll: what called for it, its sum, and the hashes behind it."""
