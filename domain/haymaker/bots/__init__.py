"""Bots. They answer prompts from what their own fighter may see, and from nothing else."""

from haymaker.bots.policies import Pick, choose, choose_or_yield, decide

__all__ = ["Pick", "choose", "choose_or_yield", "decide"]
