"""Checks keys and tokens, and says what each one allows."""
