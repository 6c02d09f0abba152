"""Heavy reading of whole logs, which runs in another process."""
