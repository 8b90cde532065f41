"""`Visit`: one player's stay in a party, which drives the `Party` on the event loop.

The `Party` does no I/O. After each input the visit sends what the party has to send, moves the
player to the game that the party wants, and tells the venue whom to connect to.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from typing import Final

from msgspec.structs import replace

from pitchnet.errors import PitchError, WireError
from pitchnet.identity import Identity
from pitchnet.party.lineup import Partners
from pitchnet.party.messages import Roll
from pitchnet.party.names import shown_names
from pitchnet.party.party import Party
from pitchnet.rules import Rules
from pitchnet.table import Log
from pitchnet.table.charter import decode_member_message
from pitchnet.table.peer.mailbox import PeerFault
from pitchnet.wire.invite import Invite
from pitchnet.wording.text import clean_name
from pitchnet_client.history.results import GameResult
from pitchnet_client.party.channel import GAME_PREFIX_BYTES, PARTY_PREFIX
from pitchnet_client.party.endings import EndingComparison
from pitchnet_client.party.games import GamePreferences, Games
from pitchnet_client.party.interrupted import InterruptedGames
from pitchnet_client.party.news import PartyNews
from pitchnet_client.party.routing import advert_for, route_for
from pitchnet_client.regular.meeting import RegularMeeting
from pitchnet_client.runtime.task_owner import TaskOwner
from pitchnet_client.session import Notice, Options, Session
from pitchnet_client.session.driver import PeerFaults
from pitchnet_client.session.plan import PartyLocation
from pitchnet_client.storage.chat import save_chat
from pitchnet_client.storage.home import journal_path
from pitchnet_client.storage.window_locks import WindowLocks
from pitchnet_client.venues import Venue

_TICK_SECONDS: Final = 0.25
_RECORD_EXCHANGE_SECONDS: Final = 8.0
"""How long a leaving player stays for a regular table's records, or for the others to have them."""
_GOODBYE_SECONDS: Final = 1.5
"""How long a player stays for the others to hear that they are going."""


_WALL_CLOCK_OFFSET: Final = time.time() - time.monotonic()


def party_clock() -> float:
    """Return the seconds since 1970, by a clock that is never set back."""
    return _WALL_CLOCK_OFFSET + time.monotonic()


class Visit(TaskOwner):
    """One player's stay in a party. It goes from game to game, and tells subscribers of changes.

    Read `session` only once `has_game` is true, as it is when `visiting` has given the visit.
    """

    def __init__(
        self,
        identity: Identity,
        options: Options,
        party: Party,
        venue: Venue,
        entry_code: str,
        preferences: GamePreferences,
        locks: WindowLocks,
    ) -> None:
        super().__init__()
        self.key = identity.key
        self.party = party
        self.venue = venue
        self.locks = locks
        self.games = Games(self, identity, party, venue, preferences, self._game_changed)
        self.meeting = RegularMeeting(self)
        self.has_left = False
        """Whether the player has asked to go."""
        self.entry_code = entry_code
        """The code by which the player came. The venue uses it until there is a roll."""
        self._options = options
        self._endings = EndingComparison(self, self.games.correct)
        self._news = PartyNews(party, self.games, venue, self.meeting, self.notify)
        self._interrupted = InterruptedGames(self.games, party, self.meeting, self.notify)
        self._faults = PeerFaults()
        self._early_notices: list[Notice] = []
        """The notices from before there was a game at which to show them."""
        self._is_updating = False
        self._needs_update = False
        self._needs_resync = False
        self._last_announced: object = None
        self._last_saved: object = None

    def start(self) -> None:
        """Start the venue and the clock, and go to the party's game if it has one yet."""
        self.venue.subscribe(self._venue_changed)
        self.venue.start(self)
        self.call_party()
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
        """What a newcomer types to join. A practice game has none."""
        return self.venue.invite(self.roll.invite)

    @property
    def names(self) -> dict[bytes, str]:
        """What each person on the roll is called on this player's screen."""
        return shown_names(self.roll, self.session.snapshot, self.meeting.names)

    @property
    def location(self) -> PartyLocation:
        return self.venue.location

    @property
    def log(self) -> Log | None:
        """The current game's log, once that game has started."""
        return self.session.log if self.has_game else None

    @property
    def results(self) -> tuple[GameResult, ...]:
        """The results of the evening's finished games, the oldest first."""
        return self.games.results

    @property
    def is_over(self) -> bool:
        """Whether the player has left or abandoned the game, or the visit has failed."""
        return self.has_left or self.stopped or self.session.abandoned

    async def each_game(self) -> AsyncIterator[Session]:
        """Yield the current game's session each time that it is asked, until the visit is over."""
        yield self.session
        while not self.is_over:
            yield self.session

    # What the player does

    def call_party(self, call: Callable[[Party], object] = lambda party: None) -> None:
        """Run `call` on the party, and then update the connections and the games to match it.

        If an update is already under way, that update runs once more instead.
        """
        if self.stopped:
            return
        call(self.party)
        self._needs_update = True
        if self._is_updating:
            return
        self._is_updating = True
        try:
            while self._needs_update and not self.stopped:
                self._needs_update = False
                self._update()
        except PitchError as error:
            self.fail(error)
        finally:
            self._is_updating = False

    def ask_for_next_game(self, partners: Partners = "same") -> None:
        """Go on to the next game. Only the host's choice of partners has any effect."""
        agenda = self.party.agenda
        agenda.wants_seat = True
        agenda.ready = self.session.snapshot.ending is not None
        agenda.partners = partners
        self.call_party()

    def want_seat(self, wanted: bool) -> None:
        """Tell the party whether the player wants a seat in the next game, or sits out."""
        self.party.agenda.wants_seat = wanted
        self.call_party()

    def set_rules(self, rules: Rules) -> None:
        """Set the rules of the next game, and of the regular table if this is one."""
        self.call_party(lambda party: party.set_terms(replace(self.roll.terms, rules=rules)))
        self.meeting.set_rules(rules)

    def remove(self, key: bytes) -> None:
        """Send someone away from the party and change its invite. Only the host may."""
        self.call_party(lambda party: party.remove(key, self.location.random_code()))

    def rename(self, name: str) -> None:
        """Change the player's name, in the current game and in the party."""
        self.session.call_table(lambda table: table.rename(name))
        self.party.name = clean_name(name)
        self.call_party()

    def leave(self) -> None:
        """Note that the player is going, which ends `each_game`."""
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
        """Show a notice at the current game, or else at the first. `Notice` explains the rest."""
        if self.has_game:
            self.session.notify(text, warning=warning, holds=holds, ring=ring)
        else:
            self._early_notices.append(Notice(text, warning, holds, ring))

    # What the venue and the games call

    def receive(self, sender: bytes, payload: bytes) -> None:
        """Pass a peer's payload to the party or to an open game, as its prefix says."""
        if payload.startswith(PARTY_PREFIX):
            self.call_party(lambda party: party.receive(sender, payload.removeprefix(PARTY_PREFIX)))
        for game in self.games.open_games:
            if payload.startswith(game.channel.prefix) and sender in game.channel.present:
                game.session.receive(sender, payload[GAME_PREFIX_BYTES:])

    def links_changed(self, *, resync: bool) -> None:
        """Tell the party who is in reach now. `resync` says that frames may have been lost."""
        self._needs_resync |= resync
        self.call_party(
            lambda party: party.set_present(self.venue.present, connected=self.venue.connected)
        )

    def _venue_changed(self) -> None:
        if self.venue.error:
            self.fail(self.venue.error)

    def _game_changed(self) -> None:
        current = self.games.current
        if self.stopped or current is None:
            return
        if current.session.error:
            self.fail(current.session.error)
        elif current.report != self.party.agenda.game or current.session.abandoned:
            self.call_party()

    async def _keep_time(self) -> None:
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            self.call_party()

    def stop(self) -> None:
        """Stop the visit's tasks, and pass any error on to the current game's session."""
        was_running = not self.stopped
        super().stop()
        if was_running and self.error and self.has_game:
            self.session.fail(self.error)

    # Updating after each change

    def _update(self) -> None:
        """Run the party once, and then bring the games, the venue and the news into line."""
        resync = self._needs_resync
        self._needs_resync = False
        self._run_party(resync)
        if self._move_to_wanted_game():
            self._needs_update = True  # The others must hear where we are before our table knocks.
            return
        if self.venue.is_online:
            self.games.update_links(resync=resync)
        self.games.tidy()
        self.venue.follow(route_for(self.party, self.entry_code))
        if self.has_game:
            advert = advert_for(self.party, self.session.snapshot)
            self.venue.advertise(advert, self.party.name)
            self.meeting.update()
            self._endings.update(self._peers_to_compare_endings_with())
            self.games.update_names(self.meeting.names)
        if self.has_game and not self._needs_update:  # News must go to the game that we end up at.
            self._interrupted.update()
            self._news.update(self.roll, self.session.snapshot)
            self._save_chat()
        self._announce_changes()

    def _move_to_wanted_game(self) -> bool:
        """Go to the game that the party wants this player at. Return whether that was a move."""
        wanted = self.party.wanted_game
        current = self.games.current
        if wanted is None or self.has_left:
            return False
        if current and (current.session.abandoned or current.called.code == wanted.code):
            return False
        self.games.move_to(wanted, self._current_options())
        self.games.update_names(self.meeting.names)
        self.session.notices += self._early_notices
        self._early_notices = []
        self.session.refresh()
        return True

    def _run_party(self, resync: bool) -> None:
        """Tell the party how the games stand, and carry out what it puts out."""
        party = self.party
        current = self.games.current
        if resync:
            party.resync()
            self.meeting.resync()
            self._endings.resync()
        party.address = self.venue.address
        party.follow(current.report if current else None, self.games.others)
        output = party.drain()
        for send in output.sends:
            self.venue.send(send.to, PARTY_PREFIX + send.data)
        for peer, fault in output.faults:
            self._faults.report(peer, fault)
        for peer, data in output.private:
            self._receive_private(peer, data)
        if party.refusal:
            if current:
                current.session.abandon()
            raise PitchError(party.refusal)
        if party.roll and party.role != "watcher" and self.venue.is_online:
            self.locks.hold(party.roll.home)

    def _receive_private(self, peer: bytes, data: bytes) -> None:
        try:
            message = decode_member_message(data)
        except WireError:
            self._faults.report(peer, PeerFault.MALFORMED)
            return
        self.meeting.receive(peer, message)
        self._endings.receive(peer, message)
        self.announce()

    def _peers_to_compare_endings_with(self) -> frozenset[bytes]:
        """Return the friends who are here, but for a regular table's members, who compare more."""
        if self.roll.seats_only or self.party.role == "watcher":
            return frozenset()
        return frozenset(self.party.company.here) - self.meeting.members_here

    def _current_options(self) -> Options:
        """Return the options for the next game, with the pace that the player last chose."""
        pace = self.session.mover.pace if self.has_game else self._options.pace
        return replace(self._options, pace=pace)

    def _save_chat(self) -> None:
        """Keep the chat and the roll beside the journal, for a client that has to resume."""
        current = self.games.current
        if not (current and self.venue.is_online):
            return
        roll = self.roll
        lines = tuple(self.party.chat.lines)
        state = (current.called.code, lines, roll.host, roll.home, roll.invite, roll.people)
        if state != self._last_saved and current.session.has_journal:
            self._last_saved = state
            save_chat(journal_path(current.called.code), lines, roll)

    def _announce_changes(self) -> None:
        """Tell the subscribers if anything that a screen shows of the party has changed."""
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
            dict(party.company.presences),
            tuple(party.chat.lines),
            self.venue.carried,
        )
        if state != self._last_announced or (self.has_game and self.session.abandoned):
            self._last_announced = state
            self.announce()

    # Leaving

    async def finish(self) -> None:
        """Stay for as long as the others need this client, say goodbye, and raise any error."""
        self.has_left = True
        session = self.session
        await session.end.linger()
        if session.snapshot.ending:
            await self.until(
                lambda: self.stopped or self.meeting.is_exchange_done, _RECORD_EXCHANGE_SECONDS
            )
        self.call_party(Party.leave)
        await self.until(lambda: self.stopped or not self._is_awaited(), _GOODBYE_SECONDS)
        if self.error:
            raise self.error
        if session.log is None and self.party.has_host and not self._has_waiting_seat():
            session.abandon()  # The host has taken our seat back, so no game can start with it.

    def _has_waiting_seat(self) -> bool:
        return not self.party.hosting and self.key in self.roll.game.players

    def _is_awaited(self) -> bool:
        """Check if the host has yet to empty our seat, or others to finish through our lobby."""
        if self.session.snapshot.stage == "waiting":
            return self.party.has_host and self._has_waiting_seat()
        presences = self.party.company.presences
        carried = (presences[key] for key in self.venue.carried if key in presences)
        # A person may stay on and take over, but any other client goes once its game is over.
        are_about_to_go = any(presence.role != "person" for presence in carried)
        return are_about_to_go and self.session.snapshot.ending is not None

    async def close(self) -> None:
        """Leave the party at once, and close the games and the venue."""
        self.has_left = True
        self.call_party(Party.leave)
        try:
            await super().close()
        finally:
            try:
                await self.games.close()
            finally:
                await self.venue.close()
