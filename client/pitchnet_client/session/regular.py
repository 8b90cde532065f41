"""A session's part in a regular table: its charter, who has arrived, and its tally."""

import os
import time

from msgspec.structs import replace

from pitchnet.errors import PitchError, UsageError, WireError, os_error_words
from pitchnet.table import Player, Terms
from pitchnet.table.charter import (
    Charter,
    Holdings,
    Member,
    Piece,
    Want,
    decode_member_message,
)
from pitchnet.table.mailbox import Fault
from pitchnet.wire.codec import encode
from pitchnet.wire.invite import Place
from pitchnet.wording.text import clean_name, clean_text, listed
from pitchnet_client.history.results import GameResult
from pitchnet_client.history.tally import counts_for
from pitchnet_client.session.catch_up import CatchUp
from pitchnet_client.session.driver import Driver
from pitchnet_client.session.members import namesake_notice, no_room_notice
from pitchnet_client.session.plan import Plan
from pitchnet_client.session.rematch import Rematch
from pitchnet_client.storage.regular_tables import (
    MAX_NAME_CHARS,
    RegularTable,
    new_table,
    save_table,
    table_named,
    table_with_id,
)


def at_regular_table(plan: Plan, table: RegularTable | None) -> Plan:
    """The same plan, for a game of this table's. At None it is unchanged."""
    if table is None:
        return plan
    charter, hosting = table.charter, plan.setup.hosting
    setup = replace(
        plan.setup,
        hosting=hosting and replace(hosting, regular=charter.id, barred=charter.barred),
        watching=False,
        or_watch=True,
        known=tuple(charter.names.items()),
    )
    return replace(plan, setup=setup, regular=charter.id)


def found_table(name: str, founder: Member, terms: Terms, place: Place) -> RegularTable:
    """A new regular table, which is yet to be saved."""
    if not (name := clean_text(name, MAX_NAME_CHARS)):
        raise UsageError("A regular table needs a name.")
    if table_named(name):
        raise PitchError(f"You already have a regular table called {name}. Choose another name.")
    terms = replace(terms, referee=None)
    charter = Charter(os.urandom(32), name, os.urandom(32), place is None, terms, (founder,))
    return new_table(charter, place)


def table_to_keep(
    name: str, founder: Member, terms: Terms, place: Place, *, keeps_rules: bool
) -> RegularTable:
    """Found a table, or open again one that this player founded. A peer's is never taken for it."""
    if (table := table_named(name)) is None:
        return found_table(name, founder, terms, place)
    if table.charter.members[0].key != founder.key:
        raise PitchError(
            f"You already have a regular table called {table.name}. "
            "Sit at it with pitchnet meet, or choose another name."
        )
    table = replace(table.at(place), charter=replace(table.charter, on_lan=place is None))
    return table if keeps_rules else table.with_rules(terms.rules)


class Regular:
    """It does nothing at an ordinary table, until the host keeps that table."""

    def __init__(self, driver: Driver, rematch: Rematch) -> None:
        self.table: RegularTable | None = None
        self.waiting: frozenset[bytes] = frozenset()
        """The members who came and have no seat. At the game's end they go on to the rematch."""
        self.catch_up = CatchUp(driver, lambda: self._charter)
        self._driver = driver
        self._rematch = rematch
        self._heard: dict[bytes, Holdings] = {}
        """What each peer last said, until this client knows that peer for a member."""
        self._answered: set[bytes] = set()
        self._told: dict[bytes, object] = {}
        self._greeted: set[bytes] | None = None
        self._looked_up: bytes = b""
        driver.on_private = self._hear
        driver.subscribe(self._follow)

    @property
    def _charter(self) -> Charter:
        assert self.table is not None
        return self.table.charter

    @property
    def here(self) -> frozenset[bytes]:
        """The other members who are at the table, with a seat or without."""
        links = self._driver.links
        return links.present & self._charter.keys if links and self.table else frozenset()

    @property
    def games(self) -> list[GameResult]:
        """Those that count. The one just finished is there before its record has been read back."""
        latest = [game for game in self._rematch.games if counts_for(self._charter, game)]
        return list({game.table: game for game in (*self.catch_up.games, *latest)}.values())

    @property
    def settled(self) -> bool:
        """Whether leaving now would cut nothing short."""
        is_fetching = self.catch_up.busy or any(map(self.catch_up.is_behind, self.here))
        return self.here <= self._answered and not is_fetching

    @property
    def may_keep(self) -> bool:
        driver, snapshot = self._driver, self._driver.snapshot
        is_host = bool(snapshot.ending) and self._rematch.host == driver.key
        return is_host and not (self.table or snapshot.practice or driver.rated)

    def keep(self, name: str) -> None:
        """Make a regular table of this one, with the games that were just played at it."""
        driver, log = self._driver, self._driver.log
        assert log is not None
        plan, players = driver.plan, self._clients()
        on_lan = plan.embedded and plan.lobby
        founder = Member(driver.key, clean_name(plan.setup.name))
        table = found_table(name, founder, log.state.terms, None if on_lan else plan.place)
        first_games = tuple(game.table for game in self._rematch.games)
        charter = replace(table.charter.with_players(players), first_games=first_games)
        self.adopt(replace(table, charter=charter))

    def _clients(self) -> list[Player]:
        log = self._driver.log
        return [player for player in log.state.roster.players if player.has_client] if log else []

    def _hear(self, peer: bytes, data: bytes) -> None:
        try:
            message = decode_member_message(data)
        except WireError:
            return self._driver.report(peer, Fault.MALFORMED)
        match message:
            case Holdings():
                self._heard[peer] = message
            case Want() if peer in self.here:
                self.catch_up.hear_want(peer, message)
            case Piece():
                self.catch_up.hear_piece(peer, message)
        return self._driver.announce()

    def _follow(self) -> None:
        driver, log = self._driver, self._driver.log
        if driver.stopped or driver.links is None:
            return
        named = driver.plan.regular or (log.opening.regular if log else b"")
        if named != self._looked_up and not self.table:
            self._looked_up = named
            if (table := table_with_id(named)) and driver.key in table.charter.keys:
                self.adopt(table)
        for peer in list(self._heard):
            if peer not in driver.links.present or self._take(peer):
                self._heard.pop(peer, None)
        if self.table:
            unseated = self.here - {seat.key for seat in driver.snapshot.seats if seat}
            self.waiting = self.waiting | unseated if driver.snapshot.ending else unseated
            self._admit_players()
            self._greet_arrivals()
            self._tell_members()

    def _take(self, peer: bytes) -> bool:
        """Act on what a peer holds. False if that must wait, as it does for a stranger."""
        if (holdings := self._heard.get(peer)) is None:
            return True
        theirs = holdings.charter
        if self.table is None and self._is_invitation(peer, theirs):
            del self._heard[peer]
            self._join(peer, theirs)
        if self.table is None or peer not in self._charter.keys or theirs.id != self._charter.id:
            return False
        self._heard.pop(peer, None)
        self._answered.add(peer)
        if holdings.ask:
            self._told.pop(peer, None)
        self.catch_up.hear_offer(peer, holdings.games)
        self._change(self._charter.merged(theirs))
        return True

    def _is_invitation(self, peer: bytes, charter: Charter) -> bool:
        """Whether this is the table at which both players have a seat in a game."""
        log, both = self._driver.log, {peer, self._driver.key}
        if log is None or not both <= log.state.roster.ever_seated & charter.keys:
            return False
        return log.opening.regular == charter.id or log.table_id in charter.first_games

    def _join(self, peer: bytes, charter: Charter) -> None:
        # The place is the one at which this client met the table, never one that a peer names.
        place = None if charter.on_lan else self._driver.plan.place
        try:
            self.adopt(table := table_with_id(charter.id) or new_table(charter, place))
        except PitchError as error:
            return self._driver.notify(str(error), warning=True)
        self._driver.notify(
            f"{charter.names[peer]} keeps this table as {table.name}. "
            "It is now first in your menu, and needs no invite."
        )
        if notice := namesake_notice(replace(table, charter=charter), self._driver.key):
            self._driver.notify(notice)
        return None

    def adopt(self, table: RegularTable) -> None:
        """Save this table as the one used last, and play this session's part in it."""
        if self.table is None:
            self._driver.spawn(self.catch_up.run())
        self.table = replace(table, used_at=time.time())
        self._save(self.table)
        self._driver.announce()

    def _change(self, charter: Charter) -> None:
        if self.table and charter != self.table.charter:
            self.table = replace(self.table, charter=charter)
            self._save(self.table)

    def _save(self, table: RegularTable) -> None:
        try:
            save_table(table)
        except OSError as error:
            self._driver.notify(
                f"{table.name} was not saved. {os_error_words(error)}", warning=True
            )

    def _admit_players(self) -> None:
        """Whoever plays at the table becomes a member, if a member let them in."""
        log, charter = self._driver.log, self._charter
        if log and log.opening.regular == charter.id:  # noqa: SIM102
            if log.opening.players[log.opening.creator].key in charter.keys:
                self._change(charter.with_players(self._clients()))
                self._tell_of_no_room()

    def _tell_of_no_room(self) -> None:
        notice = no_room_notice(self.table, self._clients()) if self.table else ""
        if notice and all(told.text != notice for told in self._driver.notices):
            self._driver.notify(notice, warning=True)

    def _greet_arrivals(self) -> None:
        driver, here, snapshot = self._driver, self.here, self._driver.snapshot
        if snapshot.terms is None or driver.link.kind == "reconnecting":
            return
        if self._greeted is None:  # Those who came before, or come from the last game, are no news.
            earlier = {key for it in driver.plan.earlier for side in it.sides for key, _ in side}
            self._greeted = {*here, *earlier}
        if snapshot.stage != "waiting":
            self._greeted |= {seat.key for seat in snapshot.seats if seat}
        elif not driver.plan.earlier:
            self._greeted &= here
        if arrivals := here - self._greeted:
            self._greeted |= arrivals
            names = sorted(self._charter.names[key] for key in arrivals)
            has = "has" if len(names) == 1 else "have"
            driver.notify(
                f"{listed(names)} {has} arrived.", ring=True, holds=lambda: arrivals <= self.here
            )

    def _tell_members(self) -> None:
        here, holding = self.here, (self._charter, self.catch_up.games)
        self._told = {peer: told for peer, told in self._told.items() if peer in here}
        self._answered &= here
        for peer in here:
            if self._told.get(peer) != holding:
                self._told[peer] = holding
                ask = peer not in self._answered
                data = encode(Holdings(self._charter, self.catch_up.tags, ask))
                self._driver.do(lambda table: table.send_private(peer, data))  # noqa: B023
