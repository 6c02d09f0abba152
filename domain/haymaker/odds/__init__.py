"""Exact odds, as fractions, from the same rules code that plays."""

from haymaker.odds.chances import Chances, Spread
from haymaker.odds.duel import action_odds
from haymaker.odds.in_play import OptionOdds, PromptOdds, prompt_odds

__all__ = ["Chances", "OptionOdds", "PromptOdds", "Spread", "action_odds", "prompt_odds"]
