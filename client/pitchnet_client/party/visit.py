"""Drives one `Party` on the event loop: its venue, its games and its clock."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from typing import Final

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.identity import Identity
from pitchnet.party.lineup import Partners
from pitchnet.party.messages import Roll
from pitchnet.party.names import shown_names
from pitchnet.party.party import Party
from pitchnet.rules import Rules
from pitchnet.table import Log
from pitchnet.wire.hall import Advert
from pitchnet.wire.invite import Invite
from pitchnet.wording.text import clean_name
from pitchnet_client.history.results import GameResult
from pitchnet_client.party.channel import GAME_PREFIX_BYTES, PARTY_PREFIX
from pitchnet_client.party.games import Games, Wishes
from pitchnet_client.party.interrupted import Interrupted
from pitchnet_client.party.news import PartyNews
from pitchnet_client.regular.meeting import RegularMeeting, meeting_code
from pitchnet_client.runtime.task_owner import TaskOwner
from pitchnet_client.session import Notice, Options, Session
from pitchnet_client.session.driver import PeerFaults
from pitchnet_client.session.plan import PartyLocation
from pitchnet_client.storage.chat import save_chat
from pitchnet_client.storage.home import journal_path
from pitchnet_client.storage.windows import WindowLocks
from pitchnet_client.venues import RoomName, Route, Venue

_TICK_SECONDS: Final = 0.25
_SETTLE_SECONDS: Final = 8.0
"""How long a player stays for a regular table's records, or for the others to have them."""
_GOODBYE_SECONDS: Final = 1.5
"""How long a player stays for the others to hear that they are going."""

_MAX_RIVALS: Final = 3

_STARTED_AT: Final = time.time() - time.monotonic()


def party_clock() -> float:
    """Give the seconds since 1970, by a clock that is never set back."""
    return _STARTED_AT + time.monotonic()


class Visit(TaskOwner):
    """One player's stay in a party. It goes from game to game, and announces each change.

    Read `session` only once `has_game` is true, as it is when `visiting` has given the visit.
    """

    def __init__(
        self,
        identity: Identity,
        options: Options,
        party: Party,
        venue: Venue,
        entry_code: str,
        wishes: Wishes,
        locks: WindowLocks,
    ) -> None:
        super().__init__()
        self.key = identity.key
        self.party = party
        self.venue = venue
        self.locks = locks
        self.games = Games(self, identity, party, venue, wishes, self._game_changed)
        self.meeting = RegularMeeting(self)
        self.has_left = False
        """The player has asked to go."""
        self._options = options
        self.entry_code = entry_code
        self._news = PartyNews(party, self.games, venue, self.meeting, self.notify)
        self._interrupted = Interrupted(self.games, party, self.meeting, self.notify)
        self._faults = PeerFaults()
        self._early_notices: list[Notice] = []
        self._is_settling = False
        self._is_stale = False
        self._needs_resync = False
        self._announced: object = None
        self._saved: object = None

    def start(self) -> None:
        self.venue.subscribe(self._venue_changed)
        self.venue.start(self)
        self.do()
        if self.venue.is_online:
            self.spawn(self._keep_time())

    # How it stands

    @property
    def has_game(self) -> bool:
        return self.games.current is not None

    @property
    def session(self) -> Session:
        """The game that the player is at."""
        assert self.games.current is not None
        return self.games.current.session

    @property
    def roll(self) -> Roll:
        assert self.party.roll is not None
        return self.party.roll

    @property
    def invite(self) -> Invite | None:
        return self.venue.invite(self.roll.invite)

    @property
    def names(self) -> dict[bytes, str]:
        """What each person on the roll is called on this player's screen."""
        return shown_names(self.roll, self.session.snapshot, self.meeting.names)

    @property
    def site(self) -> PartyLocation:
        return self.venue.location

    @property
    def log(self) -> Log | None:
        return self.session.log if self.has_game else None

    @property
    def results(self) -> tuple[GameResult, ...]:
        return self.games.results

    @property
    def is_over(self) -> bool:
        return self.has_left or self.stopped or self.session.abandoned

    async def each_game(self) -> AsyncIterator[Session]:
        """Give the current game each time that it is asked, until the visit is over."""
        yield self.session
        while not self.is_over:
            yield self.session

    # What the player does

    def do(self, call: Callable[[Party], object] = lambda party: None) -> None:
        """Call the party, and then bring the links and the games into line with it."""
        if self.stopped:
            return
        call(self.party)
        self._is_stale = True
        if self._is_settling:
            return
        self._is_settling = True
        try:
            while self._is_stale and not self.stopped:
                self._is_stale = False
                self._settle()
        except PitchError as error:
            self.fail(error)
        finally:
            self._is_settling = False

    def ask_for_next_game(self, partners: Partners = "same") -> None:
        """Go on to the next game. Only the host's choice of partners has any effect."""
        agenda = self.party.agenda
        agenda.wants_seat = True
        agenda.ready = self.session.snapshot.ending is not None
        agenda.partners = partners
        self.do()

    def want_seat(self, wanted: bool) -> None:
        self.party.agenda.wants_seat = wanted
        self.do()

    def set_rules(self, rules: Rules) -> None:
        """Set the rules of the next game, and of the regular table if this is one."""
        self.do(lambda party: party.set_terms(replace(self.roll.terms, rules=rules)))
        self.meeting.set_rules(rules)

    def remove(self, key: bytes) -> None:
        self.do(lambda party: party.remove(key, self.site.draw_code()))

    def rename(self, name: str) -> None:
        self.session.do(lambda table: table.rename(name))
        self.party.name = clean_name(name)
        self.do()

    def leave(self) -> None:
        self.has_left = True
        self.announce()

    def notify(
        self,
        text: str,
        *,
        warning: bool = False,
        holds: Callable[[], object] = lambda: True,
        ring: bool = False,
    ) -> None:
        """Tell the player something, at whichever game they are or next come to."""
        if self.has_game:
            self.session.notify(text, warning=warning, holds=holds, ring=ring)
        else:
            self._early_notices.append(Notice(text, warning, holds, ring))

    # What the venue and the games call

    def receive(self, sender: bytes, payload: bytes) -> None:
        if payload.startswith(PARTY_PREFIX):
            self.do(lambda party: party.receive(sender, payload.removeprefix(PARTY_PREFIX)))
        for game in self.games.open_games:
            if payload.startswith(game.channel.prefix) and sender in game.channel.present:
                game.session.receive(sender, payload[GAME_PREFIX_BYTES:])

    def links_changed(self, *, resync: bool) -> None:
        self._needs_resync |= resync
        self.do(lambda party: party.set_present(self.venue.present, connected=self.venue.connected))

    def _venue_changed(self) -> None:
        if self.venue.error:
            self.fail(self.venue.error)

    def _game_changed(self) -> None:
        current = self.games.current
        if self.stopped:
            return
        if current and current.session.error:
            self.fail(current.session.error)
        elif current and (current.account != self.party.agenda.game or current.session.abandoned):
            self.do()

    async def _keep_time(self) -> None:
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            self.do()

    def stop(self) -> None:
        was_running = not self.stopped
        super().stop()
        if was_running and self.error and self.has_game:
            self.session.fail(self.error)

    # Keeping everything in line

    def _settle(self) -> None:
        party = self.party
        games = self.games
        resync = self._needs_resync
        self._needs_resync = False
        self._run_party(resync)
        wanted = party.wanted_game
        current = games.current
        is_staying = not (self.has_left or (current and current.session.abandoned))
        if wanted and is_staying and (current is None or wanted.code != current.called.code):
            games.move_to(wanted, self._current_options())
            games.update_names(self.meeting.names)
            self.session.notices += self._early_notices
            self._early_notices = []
            self.session.refresh()
            self._is_stale = True  # The others must hear where we are before our table knocks.
            return
        if self.venue.is_online:
            games.update_links(resync=resync)
        games.tidy()
        self.venue.follow(self._route())
        if self.has_game:
            self.venue.advertise(self._advert(), party.name)
            self.meeting.follow()
            games.update_names(self.meeting.names)
        if self.has_game and not self._is_stale:  # News must go to the game that we end up at.
            self._interrupted.follow()
            self._news.follow(self.roll, self.session.snapshot)
            self._save_chat()
        self._announce_changes()

    def _run_party(self, resync: bool) -> None:
        party = self.party
        current = self.games.current
        if resync:
            party.resync()
            self.meeting.resync()
        party.address = self.venue.address
        party.follow(current.account if current else None, self.games.others)
        output = party.drain()
        for send in output.sends:
            self.venue.send(send.to, PARTY_PREFIX + send.data)
        for peer, fault in output.faults:
            self._faults.report(peer, fault)
        for peer, data in output.private:
            self.meeting.hear(peer, data)
        if party.refusal:
            if current:
                current.session.abandon()
            raise PitchError(party.refusal)
        if party.roll and party.role != "watcher" and self.venue.is_online:
            self.locks.hold(party.roll.home)

    def _current_options(self) -> Options:
        pace = self.session.mover.pace if self.has_game else self._options.pace
        return replace(self._options, pace=pace)

    def _route(self) -> Route:
        company = self.party.company
        roll = company.roll
        secret = company.table_secret
        if roll is None:
            return Route(self.entry_code, table_secret=secret, barred=company.barred)
        entry_codes = []
        if roll.invite != roll.home:
            entry_codes.append(roll.invite)
        if secret:
            entry_codes.append(meeting_code(secret))
        return Route(
            home=roll.home,
            entry_codes=tuple(entry_codes),
            leader=self.party.leader,
            roll=roll,
            welcome=frozenset(company.welcome),
            barred=company.barred,
            table_secret=secret,
            rival_homes=self._rival_homes(),
        )

    def _rival_homes(self) -> tuple[RoomName, ...]:
        """Return the home room of each member in reach who hosts a party founded apart from ours."""
        company = self.party.company
        if not (self.party.hosting and company.table_secret):
            return ()
        homes = []
        for key in sorted(company.standings):
            their_roll = company.claim_of(key)
            if their_roll and their_roll.home != self.roll.home and company.is_member(key):
                homes.append(RoomName(key, their_roll.home))
        return tuple(homes[:_MAX_RIVALS])

    def _advert(self) -> Advert | None:
        snapshot = self.session.snapshot
        if not self.party.hosting or snapshot.terms is None:
            return None
        return Advert(
            self.roll.invite,
            snapshot.terms.rules,
            players=tuple(seat.name for seat in snapshot.seats if seat),
            free_seats=snapshot.seats.count(None),
            started=snapshot.stage != "waiting",
            rated=snapshot.terms.rated,
            watchable=snapshot.terms.spectators,
        )

    def _save_chat(self) -> None:
        """Keep the chat and the roll beside the journal, for a client that has to resume."""
        current = self.games.current
        if not (current and self.venue.is_online):
            return
        roll = self.roll
        lines = tuple(self.party.chat.lines)
        state = (current.called.code, lines, roll.host, roll.home, roll.invite, roll.people)
        if state != self._saved and current.session.has_journal:
            self._saved = state
            save_chat(journal_path(current.called.code), lines, roll)

    def _announce_changes(self) -> None:
        party = self.party
        state = (
            self.games.current,
            self.results,
            party.agenda.game,
            party.roll,
            party.hosting,
            party.has_host,
            party.agenda.ready,
            party.agenda.wants_seat,
            dict(party.company.standings),
            tuple(party.chat.lines),
            self.venue.carried,
        )
        if state != self._announced or (self.has_game and self.session.abandoned):
            self._announced = state
            self.announce()

    # The one way out

    async def finish(self) -> None:
        """Stay for as long as the others need this client, say goodbye, and raise any error."""
        self.has_left = True
        session = self.session
        await session.end.linger()
        if session.snapshot.ending:
            await self.until(lambda: self.stopped or self.meeting.settled, _SETTLE_SECONDS)
        self.do(Party.leave)
        await self.until(lambda: self.stopped or not self._is_awaited(), _GOODBYE_SECONDS)
        if self.error:
            raise self.error
        if session.log is None and self.party.has_host and not self._has_waiting_seat():
            session.abandon()  # The host has taken our seat back, so no game can start with it.

    def _has_waiting_seat(self) -> bool:
        return not self.party.hosting and self.key in self.roll.game.players

    def _is_awaited(self) -> bool:
        """Say whether the host has yet to empty our seat, or others to finish through our lobby."""
        if self.session.snapshot.stage == "waiting":
            return self.party.has_host and self._has_waiting_seat()
        standings = self.party.company.standings
        carried = (standings[key] for key in self.venue.carried if key in standings)
        are_going = any(standing.role != "person" for standing in carried)
        return are_going and self.session.snapshot.ending is not None

    async def close(self) -> None:
        self.has_left = True
        self.do(Party.leave)
        try:
            await super().close()
        finally:
            try:
                await self.games.close()
            finally:
                await self.venue.close()
