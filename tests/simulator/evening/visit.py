"""A model of the client's `party/visit.py` and `party/games.py`, with no event loop and no files.

It moves one real `Party` from game to game, each a real `Table`, by the same rules as they do.
"""

from msgspec.structs import replace

from pitchnet.party.agenda import game_at
from pitchnet.party.messages import BOT, Presence
from pitchnet.table import Hosting, Setup, Table, write_record
from tests.simulator.network import describe

_MAX_FINISHED_OPEN = 3


class Killed(Exception):
    """The client dies at this moment."""


class Refused(Exception):
    """The client must go, with this sentence."""


class OpenGame:
    """A table, and what the client's session does for it."""

    def __init__(self, visit, journal):
        self._visit, self._computer = visit, visit.computer
        self._evening = visit.computer.evening
        self.journal, self.called, self.code = journal, journal.called, journal.called.code
        self.prefix = self.code.encode() + b" "
        self.present = frozenset()
        self.told = None
        self.abandoned = False
        self._saved = None
        self._was_resumed = bool(journal.disk.notes)
        world = self._evening.world
        clock, random = lambda: world.now, world.rng.randbytes
        self.table = Table(
            self._computer.identity, journal.setup, clock, random, journal.disk.notes
        )
        self.snapshot = self.table.snapshot()
        self.report = game_at(self.called, self.snapshot)

    def do(self, give_input):
        give_input(self.table)
        self._obey(self.table.drain())
        while self.table.busy:
            self._obey(self.table.drain())
        self.snapshot = self.table.snapshot()
        if self.snapshot.refusal and self is self._visit.current:
            raise Refused(self.snapshot.refusal)
        self.report = game_at(self.called, self.snapshot)
        self._evening.watch(self._computer, self)
        if self.snapshot.ending and self.had_seat and self.table.log.head.after != self._saved:
            self._saved = self.table.log.head.after
            self._computer.records[self.code] = write_record(self.table.log)

    def _obey(self, output):
        if output.notes:
            self._evening.may_kill("before a write")
            self.journal.disk.append(output.notes)
            self._evening.may_kill("before the sync")
        if output.durable:
            self.journal.disk.sync()
        self._visit.send(self.prefix, output.sends)

    @property
    def had_seat(self):
        log = self.table.log
        return log is not None and self._computer.key in log.state.roster.ever_seated

    @property
    def is_resumable(self):
        snapshot, ending = self.snapshot, self.snapshot.ending
        if self.abandoned:
            return False
        if self.had_seat and ending:
            absentee = ending.seat if ending.kind == "voted" else None
            return snapshot.me is not None and not set(snapshot.unsettled) <= {absentee}
        if self.had_seat or snapshot.proposals:
            return True
        if snapshot.stage == "waiting" and snapshot.me is not None:
            return all(snapshot.seats) and not self.journal.setup.hosting
        return snapshot.stage == "knocking" and self._was_resumed

    def drop_journal(self):
        self._computer.journals.pop(self.code, None)

    def close(self):
        if not self.is_resumable:
            self.drop_journal()


class Visit:
    def __init__(self, computer, party):
        self.computer, self.party = computer, party
        self._evening, self._world = computer.evening, computer.evening.world
        self.current = None
        self.finished = []
        self.stored = {}

    @property
    def open_games(self):
        return [self.current, *self.finished] if self.current else self.finished

    def send(self, prefix, sends):
        for send in sends:
            self._evening.may_kill("while sending")
            self._world.absorb(b"".join(send.to) + send.data)
            self._evening.network.send(self.computer, send.to, prefix + send.data)

    def receive(self, sender, payload):
        code, _, data = payload.partition(b" ")
        if not code:
            self.party.receive(sender, data)
            self.settle()
        for game in self.open_games:
            if game.code.encode() == code and sender in game.present:
                self.at_table(lambda table: table.receive(sender, data), game)

    def describe(self, sender, payload):
        code, _, data = payload.partition(b" ")
        if code:
            return f"{code[-4:].decode()} {describe(data)}"
        content = self.party._mailbox.open(sender, data)
        if not (isinstance(content, Presence) and content.roll):
            return f"party {type(content).__name__.lower()} {getattr(content, 'reason', '')}"
        host = self._evening.name_of(content.roll.host)
        calls = f"{host} calls {brief(content.roll.game)}"
        return f"party {'hosts, ' * content.hosting}at {brief(content.game)}; {calls}"

    def at_table(self, give_input, game=None):
        (game or self.current).do(give_input)
        if self.current.report != self.party.agenda.game:
            self.settle()

    def wake(self):
        for game in self.open_games:
            if self._world.now >= game.table.wake_at:
                game.do(Table.wake)

    def settle(self):
        """Bring the games into line with the party, until nothing changes."""
        party = self.party
        for _ in range(20):
            self._run_party()
            wanted = party.wanted_game
            if wanted and (self.current is None or wanted.code != self.current.code):
                self._move_to(wanted)
                continue
            self._update_links()
            self._tidy()
            if self.current is None:
                return
            self._settle_interrupted()
            self.current.journal.roll = party.roll
            self.current.journal.chat = tuple(party.chat.lines)
            if self.current.report == party.agenda.game:
                return
        raise AssertionError(f"{self.computer.name} never settles on a game.")

    def _run_party(self):
        party = self.party
        others = [*(game.report for game in self.finished), *self.stored.values()]
        party.follow(self.current.report if self.current else None, others)
        was_host = party.hosting
        self.send(b" ", party.drain().sends)
        if party.hosting != was_host:
            what = "took over" if party.hosting else "gave way"
            self._world.happened(f"party: a host {what}", self.computer.name)
        if party.refusal:
            if self.current:
                self.current.abandoned = True
            raise Refused(party.refusal)

    def _move_to(self, game):
        self._world.trace(self.computer.name, f"moves to {brief(game)}")
        journal = self.computer.journals.get(game.code) or self.computer.new_journal(
            self._setup(game), game
        )
        if self.current:
            self._put_away(self.current, game)
        if kept := next((it for it in self.finished if it.code == game.code), None):
            self.finished.remove(kept)
        self.current = kept or OpenGame(self, journal)
        self.stored.pop(game.code, None)
        self.current.do(lambda table: None)
        for code in [code for code, it in reversed(self.stored.items()) if it.stage == "over"]:
            del self.stored[code]
            self.finished.append(OpenGame(self, self.computer.journals[code]))
            self.finished[-1].do(lambda table: None)

    def _setup(self, game):
        party, opened = self.party, self.party.agenda.opened
        hosting = None
        if opened and opened.code == game.code and game.stage == "waiting":
            last = self.current.report if self.current else None
            hosting = Hosting(
                opened.terms,
                int(self._evening.clock()),
                bot_seats=tuple(seat for seat, key in enumerate(opened.seats) if key == BOT),
                reserved=tuple(key or None for key in opened.seats),
                auto_start=bool(last and last.stage == "over" and last.terms == game.terms),
            )
        return Setup(
            game.code,
            party.name,
            "program" if party.role == "program" else "human",
            hosting,
            watching=not party.agenda.wants_seat and hosting is None,
            expected_host=game.creator,
            or_watch=party.role == "person",
        )

    def _put_away(self, last, successor):
        report = last.report
        self._evening.check_leaving(self.computer, last)
        if report.stage == "over" and last.had_seat:
            self.finished.insert(0, last)
            return
        if report.stage == "waiting" and successor.creator == report.creator:
            last.abandoned = True
        if last.is_resumable:
            self.stored[last.code] = replace(report, seated=self.party.key in report.players)
        last.close()

    def _update_links(self):
        party, roll = self.party, self.party.roll
        members = frozenset(person.key for person in roll.people) if roll else frozenset()
        barred = party.company.barred
        for game in self.open_games:
            present = party.keys_at(game.code)
            if game.told != (present, members, barred):
                game.told, game.present = (present, members, barred), present
                game.do(lambda table: table.set_party(members, barred))
                game.do(lambda table, present=present: table.set_present(present, online=True))
        current = self.current
        if current and current.journal.setup.hosting and not current.table.log:
            staying = {party.key, *party.company.here, None}
            for key in current.journal.setup.hosting.reserved:
                if key not in staying:
                    current.do(lambda table, key=key: table.log or table.waiting_room.release(key))

    def _tidy(self):
        for place, game in enumerate(list(self.finished)):
            were_all_there = game.table.log.state.roster.ever_seated == game.report.players
            is_needed = game.is_resumable or not (game.snapshot.settled and were_all_there)
            if place >= _MAX_FINISHED_OPEN or not is_needed or not game.snapshot.ending:
                self.finished.remove(game)
                game.close()
            elif not game.is_resumable:
                game.drop_journal()
        has_played_since = self.current and self.current.had_seat
        for code, game in list(self.stored.items()):
            if game.stage == "waiting" and (has_played_since or self.party.agenda.has_closed(game)):
                self._discard(code)

    def _settle_interrupted(self):
        """Close each stored game that ended without this player, or that the others gave up."""
        self._evening.fetch_records(self.computer)
        ended = self.computer.records
        for code, game in list(self.stored.items()):
            if game.stage == "playing" and (code in ended or self.party.agenda.is_given_up(game)):
                fate = "ended without its player" if code in ended else "was given up"
                self._world.happened(f"stored game: {fate}", self.computer.name, code)
                self._discard(code)

    def _discard(self, code):
        del self.stored[code]
        self.computer.journals.pop(code, None)

    def close(self, *, abandons):
        if self.current and abandons:
            if self.current.snapshot.stage == "playing":
                self.current.do(Table.announce_leaving)
            self.current.abandoned = True
        self.party.leave()
        self.send(b" ", self.party.drain().sends)
        for game in self.open_games:
            game.close()


def brief(game):
    return f"{game.code[-4:]} {game.stage}{' seated' * game.seated}" if game else "no game"
