"""Who sits at the table, whom they run, and what they say."""

from typing import ClassVar

from msgspec.structs import replace

from haymaker.kernel.events.base import Names, TableEvent, words
from haymaker.kernel.plans.terms import DEFAULT
from haymaker.kernel.table import Control, Seat, Table


class SeatOpened(TableEvent, frozen=True, tag="seat_opened"):
    seat: str
    name: str

    def enter(self, table: Table, seq: int) -> Table:
        return replace(table, seats={**table.seats, self.seat: Seat(self.name)})

    def narrate(self, name: Names) -> str:
        return f"A seat is set for {self.name}."


class LinkIssued(TableEvent, frozen=True, tag="link_issued"):
    names_its_maker: ClassVar = True

    seat: str

    def narrate(self, name: Names) -> str:
        return f"{name.seat(self.by)} issues a new link for the seat {self.seat}."


class LinkRevoked(TableEvent, frozen=True, tag="link_revoked"):
    seat: str

    def narrate(self, name: Names) -> str:
        return f"{name.seat(self.by)} revokes the link for the seat {self.seat}."


class WebhookChanged(TableEvent, frozen=True, tag="webhook_changed"):
    active: bool

    def narrate(self, name: Names) -> str:
        return f"{name.seat(self.by)} {'sets' if self.active else 'removes'} the fight's webhook."


class ControlGiven(TableEvent, frozen=True, tag="control_given"):
    names_its_maker: ClassVar = True

    fighter: str
    control: Control

    def enter(self, table: Table, seq: int) -> Table:
        table = table.without_plans((self.fighter,))
        orders = {key: held for key, held in table.orders.items() if key != self.fighter}
        return replace(table, control={**table.control, self.fighter: self.control}, orders=orders)

    def narrate(self, name: Names) -> str:
        runner = {
            "player": f"the player at the seat {self.control.seat}",
            "gm": "the GM",
            "bot": f"a {self.control.policy} bot",
        }[self.control.by]
        return f"{name(self.fighter)} is run by {runner}."


class OrdersSet(TableEvent, frozen=True, tag="orders_set"):
    fighter: str
    kind: str
    option: str | None

    def enter(self, table: Table, seq: int) -> Table:
        held = {k: v for k, v in table.orders.get(self.fighter, {}).items() if k != self.kind}
        if self.option is not None:
            held[self.kind] = self.option
        return replace(table, orders={**table.orders, self.fighter: held})

    def narrate(self, name: Names) -> str:
        prompts = f"{words(self.kind)} prompts"
        if self.option is None:
            return f"{name(self.fighter)} cancels their standing order for {prompts}."
        action, _, target = self.option.replace(DEFAULT, "the default").partition(":")
        order = f"{words(action)} {name(target)}" if target else words(action)
        return f"{name(self.fighter)} leaves a standing order for {prompts}: {order}."


class HiddenOrdersSet(TableEvent, frozen=True, tag="hidden_orders_set"):
    """A standing order for a fighter whose sheet is hidden."""

    private: ClassVar = ("kind", "option")

    fighter: str
    kind: str | None = None
    option: str | None = None

    def enter(self, table: Table, seq: int) -> Table:
        if self.kind is None:
            return table
        return OrdersSet(self.fighter, self.kind, self.option).enter(table, seq)

    def narrate(self, name: Names) -> str:
        if self.kind is None:
            return f"{name(self.fighter)} changes their standing orders."
        return OrdersSet(self.fighter, self.kind, self.option).narrate(name)


class ChatPosted(TableEvent, frozen=True, tag="chat_posted"):
    text: str

    def narrate(self, name: Names) -> str:
        return f"{name.seat(self.by)} says: {self.text}"
