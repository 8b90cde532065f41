"""The games played in a row at one table, and the table that follows this one."""

import random
import time
from collections import Counter
from typing import Final, Literal, TypeAlias

from msgspec.structs import replace

from pitchnet.table import Hosting, Log
from pitchnet.table.snapshot import SeatInfo
from pitchnet.wire.invite import derived_code, relay_code
from pitchnet_client.history.results import GameResult, result_of
from pitchnet_client.session.driver import Driver
from pitchnet_client.session.plan import Plan

Partners: TypeAlias = Literal["same", "next", "draw"]
Seats: TypeAlias = list[bytes | None]
"""By seat, a person's key, or None for a bot."""

_MAX_EARLIER: Final = 60
"""So that a plan fits in a frame."""


class Rematch:
    def __init__(self, driver: Driver) -> None:
        self.partners: Partners = "same"
        """Only the choice of the rematch's host has any effect."""
        self.games: tuple[GameResult, ...] = driver.plan.earlier
        """Those before this one, and this one once it is over."""
        self._driver = driver
        self._counted_end: bytes | None = None
        driver.subscribe(self._follow)

    def _follow(self) -> None:
        log = self._driver.log
        if log and (end := log.head.after if log.state.ending else None) != self._counted_end:
            self._counted_end, result = end, result_of(log)
            self.games = (*self._driver.plan.earlier, *([result] if result else []))

    @property
    def host(self) -> bytes | None:
        """Who would host it. Every client works out the same player."""
        if (log := self._driver.log) is None:
            return None
        people, creator = _people(log), log.opening.players[log.opening.creator].key
        return creator if creator in people else next(filter(None, people), None)

    @property
    def silent_host(self) -> SeatInfo | None:
        """The player who would host it, if that is someone else, who has not asked for it."""
        return next((seat for seat in self._silent if seat.key == self.host), None)

    @property
    def host_has_gone(self) -> bool:
        return self.host in self._gone

    @property
    def _gone(self) -> set[bytes]:
        return {seat.key for seat in self._silent if seat.away_since is not None}

    @property
    def _silent(self) -> list[SeatInfo]:
        """The other people who have not asked for a rematch."""
        snapshot = self._driver.snapshot
        known = (snapshot.me, *snapshot.rematch)
        others = (it for seat, it in enumerate(snapshot.seats) if seat not in known)
        return [it for it in others if it and it.kind == "human"]

    def plan(self, waiting: list[bytes]) -> Plan:
        """`waiting` is the members of a regular table who are here and have no seat."""
        log, me, plan = self._driver.log, self._driver.key, self._driver.plan
        assert log is not None
        people, host, hosting = _people(log), self.host or me, None
        if host == me and me in people:
            seats, gone = self._arranged(people, waiting), self._gone
            bots = tuple(seat for seat, key in enumerate(seats) if key is None)
            reserved = tuple(None if key in gone else key for key in seats)
            hosting = Hosting(log.state.terms, int(time.time()), bots, reserved, True)
        code = derived_code(log.table_id)
        setup = replace(
            plan.setup,
            code=relay_code(code.encode()) if plan.relays else code,
            name=log.state.roster.players[people.index(me)].name
            if me in people
            else plan.setup.name,
            hosting=hosting,
            watching=me not in people,
            expected_host=host,
            expected_rules=log.state.terms.rules,
        )
        return replace(plan, setup=setup, public=False, earlier=self.games[-_MAX_EARLIER:])

    def _arranged(self, seats: Seats, waiting: list[bytes]) -> Seats:
        """Those who wait replace leavers, bots, and with new partners whoever has played most."""
        played = Counter(key for game in self.games for side in game.sides for key, _ in side)
        if self.partners == "next":
            seats = rotated(seats)
        elif self.partners == "draw":
            seats = random.sample(seats, len(seats))
        bots = [seat for seat, key in enumerate(seats) if key is None]
        left = [seat for seat, key in enumerate(seats) if key in self._gone]
        others = (None, self._driver.key, *self._gone)
        guests = [seat for seat, key in enumerate(seats) if key not in others]
        guests.sort(key=lambda seat: -played[seats[seat] or b""])
        free = left + bots + ([] if self.partners == "same" else guests)
        for seat, key in zip(free, sorted(waiting, key=lambda key: played[key]), strict=False):
            seats[seat] = key
        return seats


def _people(log: Log) -> Seats:
    """A program plays only one game, so a bot takes its seat."""
    return [player.key if player.kind == "human" else None for player in log.state.roster.players]


def rotated(seats: Seats) -> Seats:
    """Seat 0 stays and the rest move round a circle, so that all face each other in turn."""
    count, opposite = len(seats), len(seats) // 2
    circle = [opposite, *range(1, opposite), *range(count - 1, opposite, -1)]
    moved = list(seats)
    for step, seat in enumerate(circle):
        moved[seat] = seats[circle[step - 1]]
    return moved
