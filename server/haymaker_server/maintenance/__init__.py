"""Work on a whole store, beside a running server or without one: backup, restore and rebuild."""
