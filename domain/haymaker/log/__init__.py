"""A log held in memory, and the formats in which one is saved."""
