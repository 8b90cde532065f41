"""The games of one evening: opening each, and what becomes of it when the party moves on."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Final

from msgspec.structs import asdict, replace

from pitchnet.errors import PitchError
from pitchnet.identity import Identity
from pitchnet.party.agenda import game_at
from pitchnet.party.messages import BOT, PartyGame, Roll
from pitchnet.party.party import Party
from pitchnet.rules import Rules
from pitchnet.table import Hosting, Setup, Table
from pitchnet_client.bots import LEVELS
from pitchnet_client.history.results import GameResult, result_of
from pitchnet_client.net.links import Caller
from pitchnet_client.party.channel import Channel
from pitchnet_client.runtime.task_owner import TaskOwner
from pitchnet_client.session import Options, Session
from pitchnet_client.session.key_check import check_keys
from pitchnet_client.session.ladder import attend_referee
from pitchnet_client.session.plan import GamePlan
from pitchnet_client.session.unfinished import reopen
from pitchnet_client.storage.home import journal_path
from pitchnet_client.storage.journal import Journal
from pitchnet_client.venues import Venue

_MAX_EARLIER: Final = 40
"""So that a plan fits in a frame."""
_MAX_FINISHED_OPEN: Final = 3


@dataclass(frozen=True)
class Wishes:
    """What a request asks of every game of the evening."""

    rules: Rules | None = None
    """The only rules that the player will sit down to."""
    stays: bool = False
    """Follow a game in which there is no seat, though nobody is at the keyboard."""
    first_starts_itself: bool = False


@dataclass(eq=False)
class OpenGame:
    """A session, with what the party said of its game when it was opened."""

    called: PartyGame
    session: Session
    channel: Channel
    told: object = None
    """Who the session was last told is in reach and belongs."""
    known_names: dict[bytes, str] | None = None
    """The regular table's names that the session was last given."""
    _result: tuple[bytes, GameResult | None] = (b"", None)

    @property
    def result(self) -> GameResult | None:
        """Give the result, worked out once for each way that the log has ended."""
        log = self.session.log
        if log is None or log.state.ending is None:
            return None
        if self._result[0] != log.head.after:
            self._result = (log.head.after, result_of(log))
        return self._result[1]

    @property
    def account(self) -> PartyGame:
        return game_at(self.called, self.session.snapshot)


class Games:
    """The current game, the finished ones that are kept open, and the unfinished ones on disk."""

    def __init__(
        self,
        owner: TaskOwner,
        identity: Identity,
        party: Party,
        venue: Venue,
        wishes: Wishes,
        on_change: Callable[[], None],
    ) -> None:
        self.current: OpenGame | None = None
        self.finished: list[OpenGame] = []
        """Those whose end some seat may have missed. It gets that end when it comes back."""
        self.stored: dict[str, PartyGame] = {}
        """By code, this party's games that are not open, of which this client has a journal."""
        self.earlier: tuple[GameResult, ...] = ()
        """The results of the games before the current one."""
        self._owner = owner
        self._identity = identity
        self._party = party
        self._venue = venue
        self._wishes = wishes
        self._on_change = on_change

    @property
    def open_games(self) -> list[OpenGame]:
        return [self.current, *self.finished] if self.current else self.finished

    @property
    def others(self) -> list[PartyGame]:
        """Give the games that this client holds besides the current one."""
        return [*(game.account for game in self.finished), *self.stored.values()]

    @property
    def results(self) -> tuple[GameResult, ...]:
        """Give the results of the evening, the current game's too once it is over."""
        result = self.current.result if self.current else None
        return (*self.earlier, result) if result else self.earlier

    # Opening a game

    def move_to(self, game: PartyGame, options: Options) -> None:
        """Leave the current game for this one."""
        assert self._party.roll is not None
        last = self.current
        setup = self._setup(game, self._party.roll, options)
        self.earlier = self.results[-_MAX_EARLIER:]
        if last:
            self._put_away(last, game)
        if kept := next((it for it in self.finished if it.called.code == game.code), None):
            self.finished.remove(kept)
            kept.channel.is_current = True
            self.current = kept
        else:
            self.current = self._open(game, setup, options)
        self.stored.pop(game.code, None)
        session = self.current.session
        table_id = session.log.table_id if session.log else None
        self.earlier = tuple(result for result in self.earlier if result.table != table_id)
        self._reopen_finished(options)

    def _reopen_finished(self, options: Options) -> None:
        """Open again each game whose end an earlier run still owed to some seat."""
        assert self._party.roll is not None
        for game in [game for game in self.stored.values() if game.stage == "over"]:
            del self.stored[game.code]
            with suppress(PitchError):  # Another window has it.
                setup = self._setup(game, self._party.roll, options)
                reopened = self._open(game, setup, options)
                reopened.channel.is_current = False
                self.finished.append(reopened)

    def _setup(self, game: PartyGame, roll: Roll, options: Options) -> Setup:
        party = self._party
        opened = party.agenda.opened
        hosting = None
        if opened and opened.code == game.code and game.stage == "waiting":
            hosting = Hosting(
                opened.terms,
                int(time.time()),
                bot_seats=tuple(seat for seat, key in enumerate(opened.seats) if key == BOT),
                reserved=tuple(key or None for key in opened.seats),
                auto_start=options.auto_start or self._starts_itself(opened),
                regular=roll.regular,
            )
        return Setup(
            game.code,
            party.name,
            options.kind,
            hosting,
            watching=not party.agenda.wants_seat and hosting is None,
            expected_host=game.creator,
            expected_rules=self._wishes.rules if hosting is None else None,
            or_watch=self._wishes.stays or (party.role == "person" and not roll.public),
        )

    def _starts_itself(self, game: PartyGame) -> bool:
        """A rematch starts once everyone is in, unless it has terms that they should first see."""
        if not self._venue.is_online:
            return True
        if self.current is None:
            return self._wishes.first_starts_itself
        last = self.current.account
        return last.stage == "over" and last.terms == game.terms

    def _open(self, game: PartyGame, setup: Setup, options: Options) -> OpenGame:
        roll = self._party.roll
        assert roll is not None
        journal = None if self._party.role == "watcher" else Journal(journal_path(game.code))
        channel = Channel(self._venue, game.code)
        notes: list[bytes] = []
        try:
            if journal and journal.exists:
                plan, notes = reopen(journal, self._identity)
                self.earlier = self.earlier or plan.earlier
            else:
                plan = self._plan(setup, roll, options)
            links = channel if self._venue.is_online else None
            session = Session(self._identity, plan, options, journal, notes, links)
        except BaseException:
            if journal:
                journal.close()
            raise
        session.subscribe(self._on_change)
        if links:
            session.spawn(check_keys(session))
        if self._venue.has_hall and self._venue.location.lobby and journal:
            caller = Caller(self._identity, self._party.name, options.member_code)
            session.spawn(
                attend_referee(session, session.ladder, self._venue.location.lobby, caller)
            )
        return OpenGame(game, session, channel)

    def _plan(self, setup: Setup, roll: Roll, options: Options) -> GamePlan:
        return GamePlan(
            **asdict(self._venue.location),
            key=self._identity.key,
            setup=setup,
            level=options.level if options.level in LEVELS else None,
            roll=roll,
            regular=roll.regular,
            earlier=self.earlier,
        )

    # Leaving a game behind

    def _put_away(self, last: OpenGame, successor: PartyGame) -> None:
        session = last.session
        account = last.account
        last.channel.is_current = False
        if account.stage == "over" and session.had_seat and session.links:
            self.finished.insert(0, last)
            return
        # Unless its creator has moved on too, a full table may have started with our seat in it.
        if account.stage == "waiting" and successor.creator == account.creator:
            session.abandoned = True
        if session.end.resumable and session.has_journal:
            self.stored[account.code] = replace(account, seated=self._party.key in account.players)
        self._close(last)

    def tidy(self) -> None:
        """Close each finished game that nobody needs any more, and drop journals of no more use."""
        # A vote that a seat brings back can still change how a finished game ended.
        latest = {result.table: result for game in self.finished if (result := game.result)}
        self.earlier = tuple(latest.get(result.table, result) for result in self.earlier)
        for place, game in enumerate(list(self.finished)):
            session = game.session
            assert session.log is not None
            roster = session.log.state.roster
            were_all_there = roster.ever_seated == game.account.players
            is_needed = session.end.resumable or not (session.snapshot.settled and were_all_there)
            if place >= _MAX_FINISHED_OPEN or not is_needed or not session.snapshot.ending:
                self.finished.remove(game)
                self._close(game)
            elif not session.end.resumable:
                session.drop_journal()
        if self.current and self.current.session.had_seat:
            for code in [code for code, game in self.stored.items() if game.stage == "waiting"]:
                self.discard(code)

    def discard(self, code: str) -> None:
        """Delete the journal of a stored game, unless another window has opened it."""
        self.stored.pop(code, None)
        with suppress(PitchError):
            Journal(journal_path(code)).close(discard=True)

    def _close(self, game: OpenGame) -> None:
        game.session.shut()
        self._owner.spawn(game.session.close())

    async def close(self) -> None:
        for game in self.open_games:
            game.session.shut()
        for game in self.open_games:
            await game.session.close()

    # Keeping the tables up to date

    def update_links(self, *, resync: bool) -> None:
        """Tell each open table who is in reach and who belongs, if that has changed."""
        party = self._party
        roll = party.roll
        people = frozenset(person.key for person in roll.people) if roll else frozenset()
        members = frozenset() if roll is None or roll.public else people
        barred = party.company.barred
        for game in self.open_games:
            present = party.keys_at(game.called.code)
            state = (present, members, barred, self._venue.connected, self._venue.direct)
            if state != game.told or resync:
                game.told = state
                game.channel.present = present
                game.session.do(lambda table: table.set_party(members, barred))
                game.session.links_changed(resync=resync)
        self._release_seats()

    def update_names(self, names: dict[bytes, str]) -> None:
        """Give the current table a regular table's names, which any member's word may change."""
        current = self.current
        if current and names != current.known_names:
            current.known_names = names
            current.session.do(lambda table: table.set_known_names(names))

    def _release_seats(self) -> None:
        """Stop keeping a seat for someone who has left the party. A lobby's match keeps all."""
        current = self.current
        hosting = current.session.plan.setup.hosting if current else None
        if not (current and hosting) or current.session.log or self._party.agenda.is_fixed:
            return
        staying = {self._party.key, *self._party.company.here}
        gone = [key for key in hosting.reserved if key and key not in staying]

        def release(table: Table) -> None:
            for key in gone:
                table.waiting_room.release(key)

        if gone:
            current.session.do(release)
