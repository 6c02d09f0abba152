"""The table in a terminal: what `haymaker play` runs."""
