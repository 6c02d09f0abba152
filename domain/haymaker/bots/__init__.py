"""Bots. They answer prompts from what their own fighter may see, and from nothing else."""

from haymaker.bots.policies import Pick, choose, decide

__all__ = ["Pick", "choose", "decide"]
