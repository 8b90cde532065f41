"""The games of one visit: opening a session for each, and closing it when the party moves on."""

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
from pitchnet_client.session.unfinished import reopen_journal
from pitchnet_client.storage.home import journal_path
from pitchnet_client.storage.journal import Journal
from pitchnet_client.venues import Venue

_MAX_EARLIER_RESULTS: Final = 40
"""Each journal's plan holds the earlier results, and must fit in one frame."""
_MAX_FINISHED_OPEN: Final = 3


@dataclass(frozen=True)
class GamePreferences:
    """What the request that began a visit asks of each of its games."""

    rules: Rules | None = None
    """The only rules that the player will sit down to."""
    watches_if_no_seat: bool = False
    """Whether to watch a game that has no free seat, though nobody is at the keyboard."""
    first_starts_itself: bool = False
    """Whether the first game starts as soon as its table is full."""


@dataclass(eq=False)
class OpenGame:
    """A game for which this client has a running session."""

    called: PartyGame
    """How the party described the game when the session was opened."""
    session: Session
    channel: Channel
    last_links_state: object = None
    """Who was in reach and who belonged, when the session was last told."""
    last_known_names: dict[bytes, str] | None = None
    """The regular table's names that the session was last given."""
    _result: GameResult | None = None
    _result_head: bytes = b""
    """The hash of the log for which `_result` was worked out."""

    @property
    def result(self) -> GameResult | None:
        """The game's result, or None until it is over."""
        log = self.session.log
        if log is None or log.state.ending is None:
            return None
        if self._result_head != log.head.after:
            self._result_head = log.head.after
            self._result = result_of(log)
        return self._result

    @property
    def report(self) -> PartyGame:
        """The game's stage and seats as they are now, in the form in which the party is told."""
        return game_at(self.called, self.session.snapshot)


class Games:
    """All of one visit's games: the current one, finished ones kept open, and those on disk."""

    def __init__(
        self,
        owner: TaskOwner,
        identity: Identity,
        party: Party,
        venue: Venue,
        preferences: GamePreferences,
        on_change: Callable[[], None],
    ) -> None:
        """Begin with no game. `owner` runs closing sessions; any session calls `on_change`."""
        self.current: OpenGame | None = None
        """The game that the player is at."""
        self.finished: list[OpenGame] = []
        """Finished games, newest first, kept open so that a seat that missed the end can get it."""
        self.stored: dict[str, PartyGame] = {}
        """By code, this party's games that are not open, of which this client has a journal."""
        self.earlier: tuple[GameResult, ...] = ()
        """The results of the games before the current one."""
        self._corrections: dict[bytes, GameResult] = {}
        """By table id, the endings from other players that count in place of this client's."""
        self._owner = owner
        self._identity = identity
        self._party = party
        self._venue = venue
        self._preferences = preferences
        self._on_change = on_change

    @property
    def open_games(self) -> list[OpenGame]:
        """The games that have a session, the current one first."""
        return [self.current, *self.finished] if self.current else self.finished

    @property
    def others(self) -> list[PartyGame]:
        """The games that this client holds besides the current one, open or on disk."""
        return [*(game.report for game in self.finished), *self.stored.values()]

    @property
    def results(self) -> tuple[GameResult, ...]:
        """The results of the evening, with the current game's once it is over."""
        result = self.current.result if self.current else None
        if result is None:
            return self.earlier
        return (*self.earlier, self._corrected(result))

    def correct(self, result: GameResult) -> None:
        """Count another player's ending of a game in place of the one that this client saw."""
        self._corrections[result.table] = result
        self.earlier = tuple(self._corrected(earlier) for earlier in self.earlier)

    def _corrected(self, result: GameResult) -> GameResult:
        correction = self._corrections.get(result.table)
        return correction if correction and correction.corrects(result) else result

    # Opening a game

    def move_to(self, game: PartyGame, options: Options) -> None:
        """Leave the current game, if there is one, and make `game` the current one."""
        setup = self._setup_for(game, options)
        self.earlier = self.results[-_MAX_EARLIER_RESULTS:]
        if self.current:
            self._put_away(self.current, game)
        self.current = self._take_from_finished(game.code) or self._open(game, setup, options)
        self.stored.pop(game.code, None)
        if log := self.current.session.log:
            self.earlier = tuple(result for result in self.earlier if result.table != log.table_id)
        self._reopen_finished(options)

    def _take_from_finished(self, code: str) -> OpenGame | None:
        for game in self.finished:
            if game.called.code == code:
                self.finished.remove(game)
                game.channel.is_current = True
                return game
        return None

    def _reopen_finished(self, options: Options) -> None:
        """Open again each finished game whose end some seat still lacked when this client quit."""
        for game in list(self.stored.values()):
            if game.stage != "over":
                continue
            del self.stored[game.code]
            with suppress(PitchError):  # Another window has the journal open.
                reopened = self._open(game, self._setup_for(game, options), options)
                reopened.channel.is_current = False
                self.finished.append(reopened)

    @property
    def _roll(self) -> Roll:
        assert self._party.roll is not None
        return self._party.roll

    def _setup_for(self, game: PartyGame, options: Options) -> Setup:
        """Work out how this client comes to a game: as its creator, as a player or to watch."""
        party = self._party
        hosting = self._hosting_for(game, options)
        is_person_among_friends = party.role == "person" and not self._roll.public
        return Setup(
            game.code,
            party.name,
            options.kind,
            hosting,
            watching=not party.agenda.wants_seat and hosting is None,
            expected_host=game.creator,
            expected_rules=self._preferences.rules if hosting is None else None,
            or_watch=self._preferences.watches_if_no_seat or is_person_among_friends,
        )

    def _hosting_for(self, game: PartyGame, options: Options) -> Hosting | None:
        """Return the waiting room's arrangements, if this client has just opened the game."""
        opened = self._party.agenda.opened
        if opened is None or opened.code != game.code or game.stage != "waiting":
            return None
        return Hosting(
            opened.terms,
            int(time.time()),
            bot_seats=tuple(seat for seat, key in enumerate(opened.seats) if key == BOT),
            reserved=tuple(key or None for key in opened.seats),
            auto_start=options.auto_start or self._starts_itself(opened),
            regular=self._roll.regular,
        )

    def _starts_itself(self, game: PartyGame) -> bool:
        """Check whether a new game starts as soon as everyone is in.

        A practice game does, and so does a rematch, unless it has new terms for people to read.
        """
        if not self._venue.is_online:
            return True
        if self.current is None:
            return self._preferences.first_starts_itself
        last = self.current.report
        return last.stage == "over" and last.terms == game.terms

    def _open(self, game: PartyGame, setup: Setup, options: Options) -> OpenGame:
        """Start a session for a game, from its journal if there is one."""
        journal = None if self._party.role == "watcher" else Journal(journal_path(game.code))
        channel = Channel(self._venue, game.code)
        links = channel if self._venue.is_online else None
        notes: list[bytes] = []
        try:
            if journal and journal.exists:
                plan, notes = reopen_journal(journal, self._identity)
                self.earlier = self.earlier or plan.earlier
            else:
                plan = self._new_plan(setup, options)
            session = Session(self._identity, plan, options, journal, notes, links)
        except BaseException:
            if journal:
                journal.close()
            raise
        session.subscribe(self._on_change)
        if links:
            session.spawn(check_keys(session))
        lobby = self._venue.location.lobby
        if self._venue.has_hall and lobby and journal:
            caller = Caller(self._identity, self._party.name, options.member_code)
            session.spawn(attend_referee(session, session.ladder, lobby, caller))
        return OpenGame(game, session, channel)

    def _new_plan(self, setup: Setup, options: Options) -> GamePlan:
        return GamePlan(
            **asdict(self._venue.location),
            key=self._identity.key,
            setup=setup,
            level=options.level if options.level in LEVELS else None,
            roll=self._roll,
            regular=self._roll.regular,
            earlier=self.earlier,
        )

    # Leaving a game behind

    def _put_away(self, game: OpenGame, next_game: PartyGame) -> None:
        """Keep the game that the player is leaving open if it is over, and else close it."""
        session = game.session
        report = game.report
        game.channel.is_current = False
        if report.stage == "over" and session.had_seat and session.links:
            self.finished.insert(0, game)
            return
        # Unless its creator has moved on too, a full table may have started with our seat in it.
        if report.stage == "waiting" and next_game.creator == report.creator:
            session.abandoned = True
        if session.end.resumable and session.has_journal:
            self.stored[report.code] = replace(report, seated=self._party.key in report.players)
        self._close(game)

    def tidy(self) -> None:
        """Close each finished game that nobody needs any more, and drop journals of no more use."""
        self._refresh_earlier_results()
        for index, game in enumerate(list(self.finished)):
            if index >= _MAX_FINISHED_OPEN or not _is_still_needed(game):
                self.finished.remove(game)
                self._close(game)
            elif not game.session.end.resumable:
                game.session.drop_journal()
        has_played_since = self.current is not None and self.current.session.had_seat
        for stored in list(self.stored.values()):
            if stored.stage != "waiting":
                continue
            if has_played_since or self._party.agenda.has_closed(stored):
                self.discard(stored.code)

    def _refresh_earlier_results(self) -> None:
        """Take each open game's result anew, since a returning seat's vote can change its end."""
        latest = {}
        for game in self.finished:
            if result := game.result:
                latest[result.table] = self._corrected(result)
        self.earlier = tuple(latest.get(result.table, result) for result in self.earlier)

    def discard(self, code: str) -> None:
        """Delete the journal of a stored game, unless another window has opened it."""
        self.stored.pop(code, None)
        with suppress(PitchError):
            Journal(journal_path(code)).close(discard=True)

    def _close(self, game: OpenGame) -> None:
        game.session.shut()
        self._owner.spawn(game.session.close())

    async def close(self) -> None:
        """Stop every session at once, and then wait for each to close."""
        for game in self.open_games:
            game.session.shut()
        for game in self.open_games:
            await game.session.close()

    # Keeping the tables up to date

    def update_links(self, *, resync: bool) -> None:
        """Tell each open game who is in reach and who belongs, if that has changed.

        With `resync`, frames may have been lost, so each game also tells the others all again.
        """
        party = self._party
        members: frozenset[bytes] = frozenset()
        if party.roll and not party.roll.public:
            members = frozenset(person.key for person in party.roll.people)
        barred = party.company.barred
        for game in self.open_games:
            present = party.keys_at(game.called.code)
            state = (present, members, barred, self._venue.connected, self._venue.direct)
            if state != game.last_links_state or resync:
                game.last_links_state = state
                game.channel.present = present
                game.session.call_table(lambda table: table.set_party(members, barred))
                game.session.links_changed(resync=resync)
        self._release_seats()

    def update_names(self, names: dict[bytes, str]) -> None:
        """Give the current game the names of a regular table's members, if they have changed."""
        current = self.current
        if current and names != current.last_known_names:
            current.last_known_names = names
            current.session.call_table(lambda table: table.set_known_names(names))

    def _release_seats(self) -> None:
        """Free the seats that our waiting room keeps for people who have left the party.

        A table whose players a lobby has chosen keeps all its seats.
        """
        if self.current is None or self._party.agenda.is_fixed:
            return
        session = self.current.session
        hosting = session.plan.setup.hosting
        if hosting is None or session.log:
            return
        staying = {self._party.key, *self._party.company.here}
        gone = [key for key in hosting.reserved if key and key not in staying]

        def release(table: Table) -> None:
            for key in gone:
                table.waiting_room.release(key)

        if gone:
            session.call_table(release)


def _is_still_needed(game: OpenGame) -> bool:
    """Check whether anyone who had a seat in a finished game, or the ladder, may lack its end."""
    session = game.session
    assert session.log is not None
    if session.snapshot.ending is None:
        return False
    all_stayed_to_the_end = session.log.state.roster.ever_seated == game.report.players
    return session.end.resumable or not (session.snapshot.settled and all_stayed_to_the_end)
