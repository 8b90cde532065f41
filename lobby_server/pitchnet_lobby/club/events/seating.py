"""Calling players to their tables: the grace time, substitutes, forfeits and the time limit."""

import secrets
from collections.abc import Callable, Hashable, Mapping
from typing import Final, NamedTuple

from pitchnet.wire.events import FIXTURE_PREFIX
from pitchnet.wire.invite import derived_code
from pitchnet.wording.text import listed
from pitchnet_lobby.club.events.entries import seat_as_substitute
from pitchnet_lobby.club.events.model import Entry, Event, Fixture, Result, Round

NIGHT_SECONDS: Final = 6 * 3600
"""How long a league's night lasts. After it, a fixture waits until both teams are there."""


class Attendee(NamedTuple):
    """A player whose client follows the event."""

    key: bytes
    at: str = ""
    """The code of the table where the client sits."""
    began: bool = False


class Seating:
    """One look over an event's open fixtures, which changes the event to suit who is there."""

    def __init__(
        self,
        event: Event,
        present: Mapping[str, Attendee],
        now: float,
        waited: Callable[[Hashable], float],
        grace_seconds: float,
    ) -> None:
        """`waited` says for how long it has been asked about a thing without a gap."""
        self._event, self._present, self._now = event, present, now
        self._waited, self._grace_seconds = waited, event.grace_seconds or grace_seconds
        self._entries = {entry.name: entry for entry in event.entries}
        self._open = event.open_fixtures()
        held = (it for _, _, it in self._open if it.code or event.format != "league")
        self._seated = {name for fixture in held for name in fixture.players}
        tonight = (it for number, _, it in self._open if self._is_tonight(event.rounds[number - 1]))
        self._due_tonight = {team for fixture in tonight for team in fixture.teams}
        played = (it for _, _, it in event.fixtures() if it.result and it.result.how == "played")
        self._have_played = {team for fixture in played for team in fixture.teams}

    def run(self) -> None:
        event = self._event
        for name in self._present.keys() & self._entries.keys():
            if self._entries[name].status == "away":
                self._entries[name].status = "in"
            self._entries[name].confirmed = True
        for _, _, fixture in self._open:
            # One player's word is not enough: it would stop the grace time of the others.
            playing = sum(self._sits_at(name, fixture, began=True) for name in fixture.players)
            fixture.began |= 2 * playing > len(fixture.players)
        if event.paused_at or event.state != "playing":
            return
        for number, table, fixture in self._open:
            if fixture.began:
                fixture.time_up |= 0 < fixture.ends_at <= self._now
            elif not any(self._entries[name].real_cards for name in fixture.players):
                self._call(event.rounds[number - 1], fixture, (number, table, fixture.attempt))
        if event.rounds:
            self._look_for_those_sitting_out(event.rounds[-1])

    def _sits_at(self, name: str, fixture: Fixture, began: bool = False) -> bool:
        there = self._present.get(name)
        return bool(there and fixture.code and there.at == fixture.code and there.began >= began)

    def _is_overdue(self, wait: Hashable) -> bool:
        return self._waited(wait) >= self._grace_seconds

    def _call(self, round_: Round, fixture: Fixture, wait: Hashable) -> None:
        if fixture.code:
            if self._is_overdue((wait, fixture.code)):
                missing = [name for name in fixture.players if not self._sits_at(name, fixture)]
                fixture.call_off()
                if self._event.format != "league" or self._is_tonight(round_):
                    self._give_up_on(missing, round_, fixture)
            return
        missing = [name for name in fixture.players if not self._is_here(name)]
        if self._event.format == "league":
            if not self._may_meet(round_, fixture, missing, wait):
                return
        elif any(self._entries[n].status != "out" for n in missing) and not self._is_overdue(wait):
            return
        self._give_up_on(missing, round_, fixture)
        if fixture.result is None:
            self._open_table(fixture)

    def _is_here(self, name: str) -> bool:
        return name in self._present and self._entries[name].status != "out"

    def _is_tonight(self, round_: Round) -> bool:
        return 0 < round_.night <= self._now < round_.night + NIGHT_SECONDS

    def _may_meet(
        self, round_: Round, fixture: Fixture, missing: list[str], wait: Hashable
    ) -> bool:
        """A league's teams meet when both are there, and wait for each other on their night."""
        sides, tonight = self._event.sides_of(fixture), self._is_tonight(round_)
        if any(all(self._entries[name].status == "out" for name in side) for side in sides):
            return True
        if self._seated.intersection(fixture.players):
            return False
        if self._due_tonight.intersection(fixture.teams) and not tonight:
            return False
        if missing:
            return tonight and len(missing) < len(fixture.players) and self._is_overdue(wait)
        # A break from when both teams are free, in which they can leave it for another day.
        is_first = self._have_played.isdisjoint(fixture.teams)
        return is_first or self._waited((wait, "break")) >= self._event.break_seconds

    def _give_up_on(self, missing: list[str], round_: Round, fixture: Fixture) -> None:
        """Fill every empty seat, or else forfeit the game."""
        found: dict[str, str] = {}
        for name in missing:
            entry = self._entries[name]
            entry.status = "out" if entry.status == "out" else "away"
            if substitute := self._substitute_for(entry, round_, fixture, {*found.values()}):
                found[name] = substitute
        if absent := tuple(name for name in missing if name not in found):
            self._forfeit(fixture, absent, tuple(missing))
            return
        for name, substitute in found.items():
            substitute_in(self._event, round_, fixture, name, substitute)
            self._seated.add(substitute)

    def _substitute_for(
        self, absent: Entry, round_: Round, fixture: Fixture, taken: set[str]
    ) -> str | None:
        """The team's own substitute first, then anyone's, then someone who has no game."""
        event = self._event
        sides = event.sides_of(fixture)
        if event.format != "mixer" and not any(
            absent.name in side and any(map(self._is_here, side)) for side in sides
        ):
            return None  # Substitutes fill a team up. They do not play in place of it.
        busy = self._seated | taken | {name for it in round_.tables for name in it.players}
        team = {entry.name for entry in event.entries if entry.team == absent.team}
        free = [
            entry
            for entry in event.entries
            if self._is_here(entry.name)
            and entry.name not in busy
            and (not entry.covers or entry.covers in team)
            and (entry.team is None or event.format != "league" or entry.name in round_.sitting_out)
        ]
        partners = next(set(side) for side in sides if absent.name in side)
        earlier = [side for _, _, other in event.fixtures() for side in event.sides_of(other)]

        def unfitness(entry: Entry) -> tuple[bool, ...]:
            repeats = any(entry.name in side and partners.intersection(side) for side in earlier)
            return not entry.covers, entry.team is not None, repeats

        return min(free, key=unfitness).name if free else None

    def _forfeit(
        self, fixture: Fixture, unfilled: tuple[str, ...], absent: tuple[str, ...]
    ) -> None:
        sides = self._event.sides_of(fixture)
        whole = [number for number, side in enumerate(sides) if set(side).isdisjoint(unfilled)]
        winner = whole[0] if len(whole) == 1 else None
        fixture.result = Result(
            "forfeit", None, winner, f"{listed(absent)} did not come.", absent=absent
        )

    def _open_table(self, fixture: Fixture) -> None:
        event = self._event
        fixture.code = FIXTURE_PREFIX + derived_code(secrets.token_bytes())
        self._seated.update(fixture.players)
        fixture.keys = tuple(self._present[name].key for name in fixture.players)
        if event.round_seconds and event.format == "league":
            fixture.ends_at = self._now + event.round_seconds

    def _look_for_those_sitting_out(self, round_: Round) -> None:
        if any(map(self._is_here, round_.unseen)):
            came = [self._entries[name].team for name in round_.unseen if self._is_here(name)]
            round_.unseen = [name for name in round_.unseen if self._entries[name].team not in came]
        if round_.unseen and self._is_overdue(("sitting out", len(self._event.rounds))):
            for entry in (self._entries[name] for name in round_.unseen):
                round_.sitting_out.remove(entry.name)
                entry.status = "out" if entry.status == "out" else "away"
            round_.unseen = []


def substitute_in(event: Event, round_: Round, fixture: Fixture, player: str, name: str) -> None:
    """A pair with a bye keeps it. A mixer's player who gets a game no longer sits out."""
    name = seat_as_substitute(event, name).name
    fixture.hand_seat(player, name)
    if event.format == "mixer":
        round_.sitting_out = [other for other in round_.sitting_out if other != name]
        round_.unseen = [other for other in round_.unseen if other != name]
