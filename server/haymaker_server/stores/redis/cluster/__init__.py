"""Spreads the Redis store over the shards of a Redis Cluster."""
