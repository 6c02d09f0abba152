"""What every rule set stands on: events, state, dice, the board, prompts and the runner."""
