"""Checks that just what should be is sealed, and that it is opened when promised."""

from collections import defaultdict

from haymaker.audit.checks.reserves import ReserveChecker
from haymaker.audit.context import EventContext
from haymaker.audit.report import Check, Sealed, counted, some
from haymaker.kernel import events
from haymaker.kernel.codec import SALT_BYTES
from haymaker.kernel.records import BrokenLog
from haymaker.kernel.table import GM, for_seat
from haymaker.log.bodies import contract_map

# Nothing in the fight turns on these, so a copy that lacks them can still be checked in full.
_INERT = (events.Whispered, events.SecretKept, events.PlanSet)


class SealChecker:
    def __init__(self) -> None:
        self._shut: dict[tuple[str, ...], set[int]] = defaultdict(set)
        """The events that nothing has opened yet, by the fighters whom they concern."""
        self._sealed_for: dict[int, tuple[str, ...]] = {}
        self._withheld: list[int] = []
        self._unchecked: dict[int, tuple[str, ...]] = {}
        """The withheld events that matter, with what each is about."""
        self._reserves = ReserveChecker()
        self._secrets: tuple[int, ...] = ()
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
        self._hidden, self._secrets = now.after.table.hidden, now.after.table.shut
        self._check_seal(now)
        self._reserves.see(now)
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
        self._reserves.conclude(last, whole)
        shut, withheld = self.sealed.events, list(self._unchecked)
        if withheld:
            whose = some(dict.fromkeys(f for about in self._unchecked.values() for f in about))
            detail = f"this copy lacks the sealed part of {counted(len(withheld), 'event')}"
            return Check("unchecked", f"{detail}, about {whose}", withheld[0])
        if self._withheld:
            lacks = f"this copy lacks the sealed part of {counted(len(self._withheld), 'event')}"
            return Check("pass", f"{lacks}, on which nothing in the fight turns; the rest match")
        if shut:
            still = f"{counted(len(shut), 'event')} still sealed to others"
            return Check("pass", f"{still}; this copy holds each sealed part, and each matches")
        return Check("pass", "every seal is open" if self._sealed_for else "nothing was sealed")

    def _check_promise(self) -> None:
        ended, self._ended_at = self._ended_at, None
        if ended is not None and self._promised and self._hidden:
            hidden = some(self._hidden)
            raise BrokenLog(ended, f"unseal_at_end was promised, but {hidden} stayed hidden")
        if ended is not None and self._promised and self._secrets:
            secrets = f"event {some(self._secrets)}"
            raise BrokenLog(ended, f"unseal_at_end was promised, but {secrets} stayed sealed")

    def _check_seal(self, now: EventContext) -> None:
        public, hidden = now.logged.public, now.table.hidden
        due = public.readers(hidden) if public.private else ()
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
            if isinstance(public, events.SecretRolled):
                self._unchecked[now.seq] = (f"secret roll {now.seq}",)
            elif not isinstance(public, _INERT):
                self._unchecked[now.seq] = due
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
        hidden = {*self._hidden, *map(for_seat, (GM, *now.table.seats))}
        for fighters in [group for group in self._shut if hidden.isdisjoint(group)]:
            left = sorted(self._shut.pop(fighters))
            now.require(not left, f"it claims to unseal {some(fighters)}, yet leaves {some(left)}")
