"""The store of record: a Redis stream for each fight, shared by any number of nodes."""
