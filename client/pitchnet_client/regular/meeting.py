"""Makes a party into a meeting of a regular table, and keeps the members' copies of it the same.

Each member stores a copy of the table's *charter*: its members, its terms and its secret. The
members who are in a party send each other `Holdings`, which carry the sender's charter and a list
of the games that the sender has. Each merges the charters that it receives into its own, and
`CatchUp` fetches the games that it lacks, so that all come to have the same tally.
"""

import time

from msgspec.structs import replace

from pitchnet.errors import PitchError, os_error_words
from pitchnet.identity import digest
from pitchnet.party.messages import Roll
from pitchnet.rules import Rules
from pitchnet.table import Player
from pitchnet.table.charter import (
    MAX_FIRST_GAMES,
    Charter,
    CharterMember,
    Holdings,
    MemberMessage,
    NoRoom,
    Piece,
    Want,
)
from pitchnet.wire.invite import derived_code
from pitchnet_client.history.reading import read_indexed_history
from pitchnet_client.history.results import GameResult
from pitchnet_client.history.tally import counts_for, tonight
from pitchnet_client.regular.catch_up import CatchUp
from pitchnet_client.regular.driver import PartyDriver, send_to
from pitchnet_client.regular.founding import found_table
from pitchnet_client.regular.members import left_out_notice, namesake_notice, no_room_notice
from pitchnet_client.storage.regular_tables import (
    RegularTable,
    new_table,
    save_table,
    table_with_id,
)


def meeting_code(secret: bytes) -> str:
    """Return the room code, made from a table's secret, at which its members find each other."""
    return derived_code(digest("meeting-room", secret))


class RegularMeeting:
    """One player's part in a meeting of a regular table.

    Every visit has one. In an ordinary party it is idle, and `table` is None. It gets a table when
    the player comes to one of their own, when they keep the party as a new one, or when a member
    with whom they have played sends them the charter.
    """

    def __init__(self, driver: PartyDriver) -> None:
        self.table: RegularTable | None = None
        self.catch_up = CatchUp(driver, lambda: self._charter)
        self._driver = driver
        self._pending_holdings: dict[bytes, Holdings] = {}
        """Each peer's latest holdings, kept until this client knows that the peer is a member."""
        self._heard_from: set[bytes] = set()
        """The members here whose holdings have been applied."""
        self._still_counting: set[bytes] = set()
        """The members who are still reading their records, and so may offer more games."""
        self._last_sent: dict[bytes, object] = {}
        """By member, the state that the holdings last sent to that member described."""
        self._looked_up_id = b""
        """The id of the table that was last looked for on disk."""
        self._admitted_roster: object = None
        """The roster of the game whose players were last made members."""
        self._was_left_out = False
        """Whether the player has been told that the table is too full for them."""

    @property
    def _charter(self) -> Charter:
        assert self.table is not None
        return self.table.charter

    @property
    def names(self) -> dict[bytes, str]:
        """The members' names, by key. There are none in an ordinary party."""
        return self._charter.names if self.table else {}

    @property
    def members_here(self) -> frozenset[bytes]:
        """The keys of the other members who are in the party, with a seat or without."""
        in_party = self._driver.party.company.here.keys()
        return self._charter.keys.intersection(in_party) if self.table else frozenset()

    @property
    def games(self) -> list[GameResult]:
        """The games that count in the tally.

        A game that has just finished is included even before its record has been read from disk.
        """
        if self.table is None:
            return []
        by_id = {game.table: game for game in self.catch_up.games}
        for game in self._driver.results:
            if not counts_for(self._charter, game):
                continue
            stored = by_id.get(game.table)
            if stored is None or game.precedence >= stored.precedence:
                by_id[game.table] = game
        return list(by_id.values())

    @property
    def has_caught_up(self) -> bool:
        """Whether this client has every game that the members who are here can give it."""
        have_listed_all_games = self._heard_from - self._still_counting
        return self.members_here <= have_listed_all_games and not self.catch_up.is_busy

    @property
    def is_exchange_done(self) -> bool:
        """Whether the player can leave without cutting short an exchange of records."""
        if not self.has_caught_up:
            return False
        return not any(self.catch_up.is_peer_behind(peer) for peer in self.members_here)

    # What the player does

    @property
    def may_keep(self) -> bool:
        """Whether `keep` is allowed: the player hosts, and an unrated game with others is over."""
        log = self._driver.log
        if self.table or log is None or not self._driver.party.hosting:
            return False
        state = log.state
        had_other_players = len(state.roster.ever_seated) > 1
        return state.ending is not None and had_other_players and not state.terms.rated

    def keep(self, name: str) -> None:
        """Make this party a new regular table, in whose tally the games just played will count."""
        driver = self._driver
        roll = driver.party.roll
        assert roll is not None
        place = None if driver.location.on_lan else driver.location.place
        founder = CharterMember(driver.key, driver.party.name)
        table = found_table(name, founder, roll.terms, place)
        games = self._games_of_this_evening(roll)
        charter = replace(
            table.charter.with_players(self._founding_players(games)),
            first_games=tuple(game.table for game in games),
        )
        self.adopt(replace(table, charter=charter))
        driver.call_party(lambda party: party.keep_as(charter.id))

    def _games_of_this_evening(self, roll: Roll) -> list[GameResult]:
        """Return the party's finished games, the oldest first.

        The history has those from before this client was last started, which the visit may lack.
        """
        began_at = min(person.arrived for person in roll.people) // 1000
        people = {person.key for person in roll.people}
        stored = read_indexed_history(self._driver.key).results.values()
        games = {}
        # A roll that a lobby or an old journal gave has no true times, so `tonight` bounds it.
        for game in tonight(stored, time.time()):
            is_ours = not game.regular and len(people.intersection(game.witnesses)) >= 2
            if is_ours and game.time >= began_at:
                games[game.table] = game
        games |= {game.table: game for game in self._driver.results}
        return sorted(games.values(), key=lambda game: game.time)[-MAX_FIRST_GAMES:]

    def _founding_players(self, games: list[GameResult]) -> list[Player]:
        """Return the last game's players, and those here who had a seat in any of `games`."""
        players = self._players_with_clients()
        seated = {player.key for player in players}
        sides = [side for game in games for side in game.sides]
        had_a_seat = {key for side in sides for key, _ in side}
        for key, presence in self._driver.party.company.here.items():
            if key in had_a_seat - seated:
                players.append(Player(key, key, presence.name))
        return players

    def set_rules(self, rules: Rules) -> None:
        """Change the regular table's rules for all its members. Do nothing if there is no table."""
        if self.table:
            self._update_charter(self.table.with_rules(rules).charter)
            self._driver.call_party()

    def adopt(self, table: RegularTable) -> None:
        """Make the party a meeting of `table`, and save that table as the one used last.

        Raise `PitchError` if the player is already at that table in another window.
        """
        driver = self._driver
        driver.locks.hold(table.charter.id.hex())
        if self.table is None:
            driver.spawn(self.catch_up.run())
        self.table = replace(table, used_at=time.time())
        self._save(self.table)

    # What the others say

    def receive(self, peer: bytes, message: MemberMessage) -> None:
        """Handle a private message from `peer`. Holdings wait for the next call of `update`."""
        match message:
            case Holdings():
                self._pending_holdings[peer] = message
            case Want() if peer in self.members_here:
                self.catch_up.receive_want(peer, message)
            case Piece():
                self.catch_up.receive_piece(peer, message)
            case NoRoom():
                self._receive_no_room(message)

    def _receive_no_room(self, message: NoRoom) -> None:
        """Tell the player once that the table is full, though each member says so at each game."""
        if self.table or self._was_left_out:
            return
        roll = self._driver.party.roll
        if roll and roll.regular:
            self._was_left_out = True
            self._driver.notify(left_out_notice(message.table_name), warning=True)

    def update(self) -> None:
        """Bring the meeting up to date. The visit calls this after each change to party or game.

        It applies the holdings that have come, admits new players, and sends out any changes.
        """
        self._look_up_table()
        for peer in list(self._pending_holdings):
            has_left = peer not in self._driver.party.company.presences
            if has_left or self._apply_holdings(peer):
                self._pending_holdings.pop(peer, None)
        if self.table:
            self._admit_players()
            self._send_holdings()

    def _look_up_table(self) -> None:
        """Adopt one of this player's stored tables, if an invite has brought them to it."""
        roll = self._driver.party.roll
        if self.table or roll is None or roll.regular == self._looked_up_id:
            return
        self._looked_up_id = roll.regular
        table = table_with_id(roll.regular)
        if table and {self._driver.key, roll.host} <= table.charter.keys:
            self.adopt(table)

    def _apply_holdings(self, peer: bytes) -> bool:
        """Apply a peer's pending holdings. Return False if they must wait, as a stranger's do."""
        holdings = self._pending_holdings[peer]
        their_charter = holdings.charter
        if self.table is None:
            if not self._have_played_together_at(peer, their_charter):
                return False
            self._join_table(peer, their_charter)
        if self.table is None:
            return True  # The table could not be stored, and the player has been told why.
        if peer not in self._charter.keys or their_charter.id != self._charter.id:
            return False
        self._heard_from.add(peer)
        if holdings.counting:
            self._still_counting.add(peer)
        else:
            self._still_counting.discard(peer)
        if holdings.ask:
            self._last_sent.pop(peer, None)
        self.catch_up.receive_offer(peer, holdings.games)
        self._update_charter(self._charter.merged(their_charter))
        self._driver.announce()
        return True

    def _have_played_together_at(self, peer: bytes, charter: Charter) -> bool:
        """Check that this player and `peer` are members who have sat in one of the table's games.

        Only then is a peer's charter accepted, so that a stranger cannot give the player a table.
        """
        both = {peer, self._driver.key}
        if not both <= charter.keys:
            return False
        for result in self._driver.results:
            players = {key for side in result.sides for key, _ in side}
            if both <= players and result.table in charter.first_games:
                return True
        log = self._driver.log
        if log is None or log.opening.regular != charter.id:
            return False
        return both <= log.state.roster.ever_seated

    def _join_table(self, peer: bytes, charter: Charter) -> None:
        """Add the table whose charter `peer` has sent to this player's own, and say so."""
        driver = self._driver
        # The place is the one at which this client met the table, never one that a peer names.
        place = None if charter.on_lan else driver.location.place
        try:
            table = table_with_id(charter.id) or new_table(charter, place)
            self.adopt(table)
        except PitchError as error:
            driver.notify(str(error), warning=True)
            return
        driver.notify(
            f"{charter.names[peer]} keeps this table as {table.name}. "
            "It is now first in your menu, and needs no invite."
        )
        if notice := namesake_notice(replace(table, charter=charter), driver.key):
            driver.notify(notice)

    # Keeping the charter

    def _update_charter(self, charter: Charter) -> None:
        """Save a changed charter. If its terms are new, a host makes them the party's terms."""
        if self.table is None or charter == self.table.charter:
            return
        if saved := table_with_id(charter.id):
            charter = charter.merged(saved.charter)  # Another window may have changed it.
        has_new_terms = charter.terms != self.table.charter.terms
        self.table = replace(self.table, charter=charter)
        self._save(self.table)
        if has_new_terms and self._driver.party.hosting:
            self._driver.call_party(lambda party: party.set_terms(charter.terms))

    def _save(self, table: RegularTable) -> None:
        """Write the table to disk, and tell the party whom to let in and whom to keep out."""
        company = self._driver.party.company
        company.table_secret = table.charter.secret
        company.table_players = table.charter.keys
        company.dropped = table.charter.barred
        try:
            save_table(table)
        except OSError as error:
            problem = os_error_words(error)
            self._driver.notify(f"{table.name} was not saved. {problem}", warning=True)
        self._driver.announce()

    def _players_with_clients(self) -> list[Player]:
        """Return the current game's players, except for bots that another player's client runs."""
        log = self._driver.log
        if log is None:
            return []
        return [player for player in log.state.roster.players if player.has_client]

    def _admit_players(self) -> None:
        """Make members of the current game's players, if a member opened it for this table."""
        log = self._driver.log
        charter = self._charter
        if log is None or log.opening.regular != charter.id:
            return
        creator = log.opening.players[log.opening.creator]
        if creator.key not in charter.keys or log.state.roster == self._admitted_roster:
            return
        self._admitted_roster = log.state.roster
        self._update_charter(charter.with_players(self._players_with_clients()))
        self._report_players_left_out()

    def _report_players_left_out(self) -> None:
        """Tell this player, and those concerned, if the table was too full to admit someone."""
        assert self.table is not None
        players = self._players_with_clients()
        notice = no_room_notice(self.table, players)
        if not notice:
            return
        self._driver.notify(notice, warning=True)
        charter = self._charter
        for player in players:
            if player.key not in charter.names:
                send_to(self._driver, player.key, NoRoom(charter.name))

    def _send_holdings(self) -> None:
        """Send this player's holdings to each member here who has not had the latest."""
        here = self.members_here
        catch_up = self.catch_up
        state = (self._charter, catch_up.games, catch_up.has_read_history)
        self._last_sent = {peer: sent for peer, sent in self._last_sent.items() if peer in here}
        self._heard_from &= here
        for peer in here:
            if self._last_sent.get(peer) == state:
                continue
            self._last_sent[peer] = state
            holdings = Holdings(
                charter=self._charter,
                games=catch_up.tags,
                ask=peer not in self._heard_from,
                counting=not catch_up.has_read_history,
            )
            send_to(self._driver, peer, holdings)

    def resync(self) -> None:
        """Make the next `update` send the holdings to every member again.

        Messages may have been lost on a broken link, even though nobody came or went.
        """
        self._last_sent.clear()
