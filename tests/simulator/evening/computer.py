"""One person's computer: what is on its disk, and the ways in which its client starts and dies."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from pitchnet.party.agenda import game_at
from pitchnet.party.messages import BOT, PartyGame, Roll
from pitchnet.party.party import Party
from pitchnet.table import Setup, Table
from tests.simulator.evening.visit import Killed, Refused, Visit
from tests.simulator.node import Disk

LOOK_SECONDS = 1.5
"""How long a regular table's player looks for the others before opening a table for them."""
ANSWER_SECONDS = 30


@dataclass
class Journal:
    """A game on disk, with the party as it last stood."""

    setup: Setup
    called: PartyGame
    roll: Roll
    chat: tuple = ()
    disk: Disk = field(default_factory=Disk)


class Computer:
    def __init__(self, evening, identity, name, role):
        self.evening, self._world = evening, evening.world
        self.identity, self.key = identity, identity.key
        self.name, self.role = name, role
        self.journals = {}
        """By code, the oldest first."""
        self.records: dict[str, bytes] = {}
        """The finished games in which this person had a seat, or which they fetched, by code."""
        self.visit = None
        self.is_gone = False
        """The person has gone home, and starts no client."""
        self._present = None

    @property
    def is_running(self):
        return self.visit is not None

    @property
    def setup(self):
        return self.visit.current.journal.setup

    def can_play(self, code):
        """Whether this computer has the journal that signs for a seat in that game."""
        return code in self.journals and self._report(self.journals[code]).seated

    def new_journal(self, setup, game):
        self.journals[game.code] = Journal(setup, game, self.visit.party.roll)
        return self.journals[game.code]

    # Coming

    def boot(self):
        """Come to the table as its person would: by `meet`, `resume`, `join` or `host`."""
        if self.visit or self.is_gone:
            return
        evening = self.evening
        if evening.plan.regular:
            self._start("meet")
            self._world.later(LOOK_SECONDS, self._found_unless_found, self.visit)
        elif self.journals and not (self._world.chance(0.2) and evening.invite()):
            self._start("resume")
        elif invite := evening.invite():
            self._start("join", invite)
            self._world.later(ANSWER_SECONDS, self._give_up_unless_let_in, self.visit)
        elif evening.may_host(self):
            self._start("host")
        else:
            self._world.later(1, self.boot)

    def _start(self, command, invite=""):
        world = self._world
        world.happened(f"command: {command}", self.name)
        newest = next(reversed(self.journals.values()), None)
        party = Party(
            self.identity,
            self.name,
            self.role,
            self.evening.clock,
            world.rng.randbytes,
            invite=invite,
            chat=newest.chat if newest else (),
        )
        party.company.table_secret = self.evening.table_secret
        self.visit = Visit(self, party)
        held = {code: replace(self._report(it), seated=True) for code, it in self.journals.items()}
        if command == "meet":  # A member who missed a game's end fetches its record instead.
            for code in [code for code in held if held[code].stage == "over"]:
                if code in self.records:
                    del held[code], self.journals[code]
        self.visit.stored = held
        if command == "resume":
            game = held[newest.called.code]
            stage = "waiting" if game.stage == "waiting" else "playing"
            party.rejoin(
                replace(newest.roll, game=replace(newest.called, stage=stage, seated=True))
            )
        elif command == "host":
            self._found()
        self._present = None
        self.evening.network.announce()
        world.later(0, self._tick, self.visit)

    def _report(self, journal):
        table = Table(self.identity, journal.setup, lambda: 0, bytes, journal.disk.notes)
        return game_at(journal.called, table.snapshot())

    def _found(self):
        party, plan = self.visit.party, self.evening.plan
        code = f"evening-{self._world.rng.randbytes(4).hex()}"
        terms = plan.terms(plan.rules)
        bots = min(plan.bots, terms.rules.players - 1)
        seats = (self.key, *[None] * (terms.rules.players - 1 - bots), *[BOT] * bots)
        game = PartyGame(code, self.key, terms, seats)
        party.found(Roll(self.key, code, code, (party.own_entry(),), game, terms))

    def _found_unless_found(self, visit):
        if visit is self.visit and visit.party.roll is None:
            self._world.happened("party: founded at a meeting", self.name)
            self.run(self._found)

    def _give_up_unless_let_in(self, visit):
        if visit is self.visit and visit.current is None:
            self._world.happened("party: nobody answered", self.name)
            self.quit(1)

    # What the network calls

    def see(self, others):
        present = [other.key for other in others if other is not self]
        if self.visit and present != self._present:
            self._present = present
            self._world.trace(self.name, "sees " + " ".join(other.name for other in others))
            self.run(lambda: self.visit.party.set_present(present, connected=True))

    def receive(self, sender, data):
        self.run(lambda: self.visit.receive(sender.key, data), settles=False)

    def describe(self, sender, data):
        return self.visit.describe(sender.key, data)

    # Running, and going

    def _tick(self, visit):
        if visit is self.visit:
            self.run(visit.wake)
            self.evening.people.notice(self)
            self._world.later(self._world.rng.uniform(0.25, 0.5), self._tick, visit)

    def run(self, give_input, *, settles=True):
        """Give the client one input, and let it act on it for as long as it lives."""
        try:
            give_input()
            if settles:
                self.visit.settle()
        except Killed as death:
            self.kill(str(death))
        except Refused as refusal:
            self.evening.refused(self, str(refusal))
            self.quit(self._world.rng.uniform(1, 6))

    def kill(self, moment):
        world = self._world
        world.happened(f"kill: {moment}", self.name)
        world.counts["kill: of the host"] += self.visit.party.hosting
        if world.chance(0.5):
            for journal in self.journals.values():
                journal.disk.lose_power(world.rng)
        self._stop(world.rng.choice((0.2, 1, 4, 10, 25)))

    def quit(self, back_in_seconds, *, abandons=False):
        """Leave in good order, and come back later."""
        try:
            self.visit.close(abandons=abandons)
        except Killed as death:
            self.kill(str(death))
        else:
            self._stop(back_in_seconds)

    def _stop(self, seconds):
        self.visit = None
        self.evening.network.announce()
        self._world.later(seconds, self.boot)
