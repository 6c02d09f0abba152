"""Checks that just the hidden fighters' numbers are sealed, and are opened when promised."""

from collections import defaultdict

from haymaker.audit.context import EventContext
from haymaker.audit.report import Check, Sealed, counted, some
from haymaker.kernel import events
from haymaker.kernel.codec import SALT_BYTES
from haymaker.kernel.records import BrokenLog
from haymaker.log.bodies import contract_map


class SealChecker:
    def __init__(self) -> None:
        self._shut: dict[tuple[str, ...], set[int]] = defaultdict(set)
        """The events that nothing has opened yet, by the fighters whom they concern."""
        self._sealed_for: dict[int, tuple[str, ...]] = {}
        self._withheld: list[int] = []
        self._hidden: tuple[str, ...] = ()
        self._promised = False
        self._ended_at: int | None = None

    @property
    def sealed(self) -> Sealed:
        shut = sorted(seq for group in self._shut.values() for seq in group)
        return Sealed(self._hidden, tuple(shut), tuple(self._withheld))

    def see(self, now: EventContext) -> None:
        if now.begins_command:
            self._check_promise()
        self._hidden = now.after.table.hidden
        self._check_seal(now)
        match event := now.event:
            case events.FightCreated():
                self._promised = now.after.state.options.unseal_at_end
            case events.FightEnded():
                self._ended_at = now.seq
            case events.Unsealed():
                self._open(now, event)

    def conclude(self, last: EventContext, whole: bool) -> Check:
        if whole:
            self._check_promise()
        shut, withheld = self.sealed.events, self._withheld
        if withheld:
            whose = some(dict.fromkeys(f for seq in withheld for f in self._sealed_for[seq]))
            detail = f"this copy lacks the sealed part of {counted(len(withheld), 'event')}"
            return Check("unchecked", f"{detail}, about {whose}", withheld[0])
        if shut:
            still = f"{counted(len(shut), 'event')} still sealed to others"
            return Check("pass", f"{still}; this copy holds each sealed part, and each matches")
        return Check("pass", "every seal is open" if self._sealed_for else "nothing was sealed")

    def _check_promise(self) -> None:
        ended, self._ended_at = self._ended_at, None
        if ended is not None and self._promised and self._hidden:
            hidden = some(self._hidden)
            raise BrokenLog(ended, f"unseal_at_end was promised, but {hidden} stayed hidden")

    def _check_seal(self, now: EventContext) -> None:
        public, hidden = now.logged.public, now.table.hidden
        due = tuple([f for f in public.concerns() if f in hidden]) if public.private else ()
        if public.sealed_for != due or (public.seal is not None) != bool(due):
            problem = (
                f"it should be sealed for {some(due)}" if due else "it has no cause for a seal"
            )
            raise BrokenLog(now.seq, problem)
        if not due:
            return
        shown = [name for name in public.private if getattr(public, name) is not None]
        now.require(not shown, f"it is sealed, yet shows {some(shown)}")
        self._shut[due].add(now.seq)
        self._sealed_for[now.seq] = due
        if now.logged.record.sealed is None:
            self._withheld.append(now.seq)
            return
        salt = contract_map(now.seq, now.logged.record.sealed, "its sealed part").get("salt")
        now.require(type(salt) is bytes and len(salt) == SALT_BYTES, "its sealed part has no salt")

    def _open(self, now: EventContext, event: events.Unsealed) -> None:
        for opened in event.opened:
            now.require(opened.seq in self._sealed_for, f"event {opened.seq} was never sealed")
            self._shut.get(self._sealed_for[opened.seq], set()).discard(opened.seq)
        if not event.fighters:
            now.require(event.opened, "it opens nothing")
            return
        now.require(set(event.fighters) <= set(now.table.hidden), "it names a fighter not hidden")
        hidden = set(self._hidden)
        for fighters in [group for group in self._shut if hidden.isdisjoint(group)]:
            left = sorted(self._shut.pop(fighters))
            now.require(not left, f"it claims to unseal {some(fighters)}, yet leaves {some(left)}")
