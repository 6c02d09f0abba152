"""Reads and shows what each slash command is about. `terminal.slash` dispatches to these."""
