import pytest

from haymaker.kernel.refusals import Refusal


def refusal(table, seat, type, /, **fields):
    """The code and field with which a command is refused. It must leave the fight as it was."""
    before = table.fight.copy()
    with pytest.raises(Refusal) as refused:
        table.send(seat, {"type": type, **fields})
    assert table.fight == before
    return refused.value.code, refused.value.field
