"""Backs up, restores and rebuilds a whole store, beside a running server or without one."""
