"""A party as a meeting of a regular table: keeping its charter and its tally the same for all."""

import time
from functools import partial

from msgspec.structs import replace

from pitchnet.errors import PitchError, WireError, os_error_words
from pitchnet.identity import digest
from pitchnet.party.party import Party
from pitchnet.rules import Rules
from pitchnet.table import Player
from pitchnet.table.charter import (
    Charter,
    CharterMember,
    Holdings,
    NoRoom,
    Piece,
    Want,
    decode_member_message,
)
from pitchnet.table.peer.mailbox import PeerFault
from pitchnet.wire.codec import encode
from pitchnet.wire.invite import derived_code
from pitchnet_client.history.results import GameResult
from pitchnet_client.history.tally import counts_for
from pitchnet_client.regular.catch_up import CatchUp
from pitchnet_client.regular.driver import PartyDriver
from pitchnet_client.regular.founding import found_table
from pitchnet_client.regular.members import left_out_notice, namesake_notice, no_room_notice
from pitchnet_client.session.driver import PeerFaults
from pitchnet_client.storage.regular_tables import (
    RegularTable,
    new_table,
    save_table,
    table_with_id,
)


def meeting_code(secret: bytes) -> str:
    """Give the code at which a regular table's players look for whoever is there already."""
    return derived_code(digest("meeting-room", secret))


class RegularMeeting:
    """It does nothing in an ordinary party, until the host keeps that party's table."""

    def __init__(self, driver: PartyDriver) -> None:
        self.table: RegularTable | None = None
        self.catch_up = CatchUp(driver, lambda: self._charter)
        self._driver = driver
        self._faults = PeerFaults()
        self._heard: dict[bytes, Holdings] = {}
        """What each peer last said, until this client knows that peer for a member."""
        self._answered: set[bytes] = set()
        self._counting: set[bytes] = set()
        """The members who have yet to say which games they have."""
        self._told: dict[bytes, object] = {}
        self._looked_up = b""
        self._admitted: object = None
        self._was_left_out = False

    @property
    def _charter(self) -> Charter:
        assert self.table is not None
        return self.table.charter

    @property
    def names(self) -> dict[bytes, str]:
        return self._charter.names if self.table else {}

    @property
    def here(self) -> frozenset[bytes]:
        """The other members who are at the table, with a seat or without."""
        in_party = self._driver.party.company.here.keys()
        return self._charter.keys.intersection(in_party) if self.table else frozenset()

    @property
    def games(self) -> list[GameResult]:
        """Those that count. The one just finished is there before its record has been read back."""
        if self.table is None:
            return []
        latest = [game for game in self._driver.results if counts_for(self._charter, game)]
        games = {game.table: game for game in self.catch_up.games}
        for game in latest:
            if game.precedence >= games.get(game.table, game).precedence:
                games[game.table] = game
        return list(games.values())

    @property
    def has_caught_up(self) -> bool:
        """Whether this client has every game that the members who are here can give it."""
        here = self.here
        return here <= self._answered - self._counting and not self.catch_up.busy

    @property
    def settled(self) -> bool:
        """Whether leaving now would cut nothing short."""
        return self.has_caught_up and not any(map(self.catch_up.is_behind, self.here))

    # What the player does

    @property
    def may_keep(self) -> bool:
        log = self._driver.log
        if self.table or not (log and log.state.ending and self._driver.party.hosting):
            return False
        return len(log.state.roster.ever_seated) > 1 and not log.state.terms.rated

    def keep(self, name: str) -> None:
        """Make a regular table of this party, with the games that it has just played."""
        driver = self._driver
        roll = driver.party.roll
        assert roll is not None
        place = None if driver.site.on_lan else driver.site.place
        table = found_table(name, CharterMember(driver.key, driver.party.name), roll.terms, place)
        first_games = tuple(game.table for game in driver.results)
        charter = replace(table.charter.with_players(self._clients()), first_games=first_games)
        self.adopt(replace(table, charter=charter))
        driver.do(lambda party: party.keep_as(charter.id))

    def set_rules(self, rules: Rules) -> None:
        if self.table:
            self._change(self.table.with_rules(rules).charter)
            self._driver.do()

    def adopt(self, table: RegularTable) -> None:
        """Save this table as the one used last, and make the party a meeting of it."""
        driver = self._driver
        driver.locks.hold(table.charter.id.hex())
        if self.table is None:
            driver.spawn(self.catch_up.run())
        self.table = replace(table, used_at=time.time())
        self._store(self.table)

    # What the others say

    def hear(self, peer: bytes, data: bytes) -> None:
        try:
            message = decode_member_message(data)
        except WireError:
            return self._faults.report(peer, PeerFault.MALFORMED)
        match message:
            case Holdings():
                self._heard[peer] = message
            case Want() if peer in self.here:
                self.catch_up.hear_want(peer, message)
            case Piece():
                self.catch_up.hear_piece(peer, message)
            case NoRoom():
                self._hear_no_room(message)
        return self._driver.announce()

    def _hear_no_room(self, message: NoRoom) -> None:
        """Tell the player once, though every member says it at every game."""
        roll = self._driver.party.roll
        if roll and roll.regular and not (self.table or self._was_left_out):
            self._was_left_out = True
            self._driver.notify(left_out_notice(message.table_name), warning=True)

    def follow(self) -> None:
        """Do what follows from the party and its game as they now stand."""
        self._look_up_table()
        for peer in list(self._heard):
            if peer not in self._driver.party.company.standings or self._take(peer):
                self._heard.pop(peer, None)
        if self.table:
            self._admit_players()
            self._tell_members()

    def _look_up_table(self) -> None:
        """Recognise one of this player's tables, to which they have come by invite."""
        roll = self._driver.party.roll
        if roll and roll.regular != self._looked_up and not self.table:
            self._looked_up = roll.regular
            table = table_with_id(roll.regular)
            if table and {self._driver.key, roll.host} <= table.charter.keys:
                self.adopt(table)

    def _take(self, peer: bytes) -> bool:
        """Act on what a peer holds. False if that must wait, as it does for a stranger."""
        holdings = self._heard[peer]
        theirs = holdings.charter
        if self.table is None and self._is_invitation(peer, theirs):
            self._join(peer, theirs)
            if self.table is None:
                return True
        if self.table is None or peer not in self._charter.keys or theirs.id != self._charter.id:
            return False
        self._answered.add(peer)
        self._counting = self._counting | {peer} if holdings.counting else self._counting - {peer}
        if holdings.ask:
            self._told.pop(peer, None)
        self.catch_up.hear_offer(peer, holdings.games)
        self._change(self._charter.merged(theirs))
        self._driver.announce()
        return True

    def _is_invitation(self, peer: bytes, charter: Charter) -> bool:
        """Say whether this is the table at which both players have had a seat in a game."""
        log = self._driver.log
        both = {peer, self._driver.key}
        if not both <= charter.keys:
            return False
        for result in self._driver.results:
            players = {key for side in result.sides for key, _ in side}
            if both <= players and result.table in charter.first_games:
                return True
        is_theirs = log is not None and log.opening.regular == charter.id
        return log is not None and is_theirs and both <= log.state.roster.ever_seated

    def _join(self, peer: bytes, charter: Charter) -> None:
        driver = self._driver
        # The place is the one at which this client met the table, never one that a peer names.
        place = None if charter.on_lan else driver.site.place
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

    def _change(self, charter: Charter) -> None:
        if self.table is None or charter == self.table.charter:
            return
        if saved := table_with_id(charter.id):
            charter = charter.merged(saved.charter)  # Another window may have changed it.
        has_new_terms = charter.terms != self.table.charter.terms
        self.table = replace(self.table, charter=charter)
        self._store(self.table)
        if has_new_terms and self._driver.party.hosting:
            self._driver.do(lambda party: party.set_terms(charter.terms))

    def _store(self, table: RegularTable) -> None:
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

    def _clients(self) -> list[Player]:
        log = self._driver.log
        return [player for player in log.state.roster.players if player.has_client] if log else []

    def _admit_players(self) -> None:
        """Make a member of whoever plays at the table, if a member let them in."""
        log = self._driver.log
        charter = self._charter
        if log is None or log.opening.regular != charter.id or log.state.roster == self._admitted:
            return
        if log.opening.players[log.opening.creator].key in charter.keys:
            self._admitted = log.state.roster
            self._change(charter.with_players(self._clients()))
            if self.table and (notice := no_room_notice(self.table, self._clients())):
                self._driver.notify(notice, warning=True)
                self._tell_those_left_out()

    def _tell_those_left_out(self) -> None:
        charter = self._charter
        data = encode(NoRoom(charter.name))
        for player in self._clients():
            if player.key not in charter.names:
                self._driver.do(partial(Party.send_private, to=player.key, data=data))

    def _tell_members(self) -> None:
        here = self.here
        catch_up = self.catch_up
        holding = (self._charter, catch_up.games, catch_up.has_counted)
        self._told = {peer: told for peer, told in self._told.items() if peer in here}
        self._answered &= here
        for peer in here:
            if self._told.get(peer) != holding:
                self._told[peer] = holding
                ask = peer not in self._answered
                data = encode(Holdings(self._charter, catch_up.tags, ask, not catch_up.has_counted))
                self._driver.do(lambda party: party.send_private(peer, data))  # noqa: B023

    def resync(self) -> None:
        """Tell the members again, as frames may have been lost though nobody came or went."""
        self._told.clear()
