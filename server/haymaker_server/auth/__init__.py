"""Keys and tokens, and what each one allows."""
