"""Stand-ins for events that this release cannot read. They are never written to a log."""

from haymaker.kernel.events.base import Names, PlayEvent, words
from haymaker.kernel.events.rulings import Ruling


class OpaqueEvent(PlayEvent, frozen=True, kw_only=True, tag="opaque"):
    kind: str

    def narrate(self, name: Names) -> str:
        return f"Something happens that this Haymaker has no rules for: {words(self.kind)}."


class OpaqueInput(Ruling, frozen=True, kw_only=True, tag="opaque_input"):
    """One that begins a command, and so may have called for dice."""

    kind: str

    def deed(self, name: Names) -> str:
        return f"does something that this Haymaker has no rules for ({words(self.kind)})"


OPAQUE = (OpaqueEvent, OpaqueInput)
