"""Runs the shared dice checker on a live fight, and grades each roll."""

from haymaker.kernel.records import BrokenLog
from haymaker.log.bodies import read_body
from haymaker.log.dice_checker import DiceChecker
from haymaker_client.errors import Tampered
from haymaker_client.events import Event


class Draws(DiceChecker):
    def see(self, event: Event) -> None:
        public = event.fields if event.record.sealed is None else read_body(event.record)
        try:
            self.check(event.seq, public)
        except BrokenLog as broken:
            raise Tampered(broken.seq, broken.problem) from None
        if source := self.sources.get(event.seq):
            event.level = source.draw.level if source.draw else "entered"
