"""Dice expressions such as `4d6kh3+2`: one grammar, wherever dice are typed."""

from haymaker.kernel.expressions.parser import read_expression
from haymaker.kernel.expressions.splitting import split_expression
from haymaker.kernel.expressions.tree import DiceRequest, Evaluation, Expression, Pool, Result

__all__ = [
    "DiceRequest",
    "Evaluation",
    "Expression",
    "Pool",
    "Result",
    "read_expression",
    "split_expression",
]
