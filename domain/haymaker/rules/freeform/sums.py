"""Takes a sum such as `1d20+STR+2` apart, into its dice and its named terms."""

from collections.abc import Iterator, Mapping

from haymaker.kernel.expressions import Expression, Pool
from haymaker.kernel.expressions.tree import Node, Operation
from haymaker.kernel.rolls import Modifier


def terms_of(
    expression: Expression, numbers: Mapping[str, int]
) -> tuple[Pool, list[Modifier]] | None:
    """Give its one pool and what is added to that, or None if it is more than such a sum."""
    pools, terms = expression.pools, []
    if len(pools) != 1 or pools[0].explodes or pools[0].fudge:
        return None
    (pool,) = pools
    for sign, node in _added(expression.root):
        part = Expression(node)
        if not part.pools:
            label = str(part) if part.names else "bonus"
            terms.append(Modifier(label, sign * part.least(numbers), "bonus", "attack"))
        elif node is not pool or sign < 0:
            return None
    if dropped := pool.count - (pool.keep or pool.count):
        terms.append(Modifier(str(pool), -dropped if pool.lowest else dropped, "favour", "attack"))
    return pool, terms


def _added(node: Node) -> Iterator[tuple[int, Node]]:
    if isinstance(node, Operation) and node.operator in "+-":
        yield from _added(node.left)
        yield (1 if node.operator == "+" else -1), node.right
    else:
        yield 1, node
