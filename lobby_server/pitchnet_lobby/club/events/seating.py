"""Calling players to their tables: the grace time, substitutes, forfeits and the time limit."""

import secrets
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Final, NamedTuple

from pitchnet.wire.events import FIXTURE_PREFIX
from pitchnet.wire.invite import derived_code
from pitchnet_lobby.club.events.entries import seat_as_substitute
from pitchnet_lobby.club.events.model import (
    HOUSE_BOTS,
    NEVER_CAME,
    Event,
    Fixture,
    Participant,
    Round,
    is_house_bot,
)

_BOT_SECONDS: Final = 60
"""A house bot has at least this long to start, however short the grace time."""


class Follower(NamedTuple):
    """A player whose client follows the event."""

    key: bytes
    at: str = ""
    """The code of the table where the client sits."""
    began: bool = False


class SeatingCheck:
    """One look over an event's open fixtures, which changes the event to suit who is there."""

    def __init__(
        self,
        event: Event,
        present: Mapping[int, Follower],
        now: float,
        waited: Callable[[Hashable], float],
        grace_seconds: float,
    ) -> None:
        """`waited` says for how long it has been asked about a thing without a gap."""
        self._event = event
        self._present = present
        self._now = now
        self._waited = waited
        self._grace_seconds = event.grace_seconds or grace_seconds
        self._entries = {entry.person: entry for entry in event.entries}
        self._real_cards = event.without_computers()
        self._open = event.open_fixtures()
        held = (it for _, _, it in self._open if it.code or event.format != "league")
        self._seated = {person for fixture in held for person in fixture.players}
        tonight = (it for number, _, it in self._open if event.rounds[number - 1].is_tonight(now))
        self._due_tonight = {team for fixture in tonight for team in fixture.teams}
        played = (it for _, _, it in event.fixtures() if it.result and it.result.how == "played")
        self._have_played = {team for fixture in played for team in fixture.teams}

    def run(self) -> None:
        event = self._event
        for entry in event.entries:
            if entry.status == "away" and entry.person in self._present:
                entry.status = "in"
            elif entry.status == "replaced" and entry.person not in self._present:
                entry.status = "away"
        for _, _, fixture in self._open:
            if fixture.code:
                # One player's word is not enough: it would stop the grace time of the others.
                playing = sum(self._sits_at(it, fixture, began=True) for it in fixture.players)
                fixture.began |= 2 * playing > len(fixture.players)
        if event.paused_at or event.state != "playing":
            return
        for number, table, fixture in self._open:
            if fixture.began:
                fixture.time_up |= 0 < fixture.ends_at <= self._now
            elif self._real_cards.isdisjoint(fixture.players):
                wait = (number, table, fixture.attempt, event.redraws)
                self._call(event.rounds[number - 1], fixture, wait)
        if event.rounds:
            self._look_for_those_sitting_out(event.rounds[-1])

    def _sits_at(self, person: int, fixture: Fixture, began: bool = False) -> bool:
        there = self._present.get(person)
        return bool(there and there.at == fixture.code and there.began >= began)

    def _is_overdue(self, wait: Hashable, missing: Iterable[int] = ()) -> bool:
        least = _BOT_SECONDS if any(map(is_house_bot, missing)) else 0
        return self._waited(wait) >= max(least, self._grace_seconds)

    def _is_out(self, person: int) -> bool:
        return person in self._entries and self._entries[person].status == "out"

    def _is_here(self, person: int) -> bool:
        entry = self._entries.get(person)
        return person in self._present and not (entry and entry.status in ("replaced", "out"))

    def _call(self, round_: Round, fixture: Fixture, wait: Hashable) -> None:
        if fixture.code:
            missing = [it for it in fixture.players if not self._sits_at(it, fixture)]
            if self._is_overdue((wait, fixture.code), missing):
                fixture.call_off()
                if self._event.format != "league" or round_.is_tonight(self._now):
                    self._give_up_on(missing, round_, fixture)
            return
        missing = [person for person in fixture.players if not self._is_here(person)]
        if self._event.format == "league":
            if not self._may_meet(round_, fixture, missing, wait):
                return
        elif not all(map(self._is_out, missing)) and not self._is_overdue(wait, missing):
            return
        self._give_up_on(missing, round_, fixture)
        if fixture.result is None and all(map(self._is_here, fixture.players)):
            self._open_table(fixture)

    def _may_meet(
        self, round_: Round, fixture: Fixture, missing: list[int], wait: Hashable
    ) -> bool:
        """Say whether a league's fixture is due: on its night, later, or early if both ask."""
        if self._seated.intersection(fixture.players) or len(missing) == len(fixture.players):
            return False
        tonight = round_.is_tonight(self._now)
        if self._due_tonight.intersection(fixture.teams) and not tonight:
            return False
        if missing:
            return tonight and self._is_overdue(wait)
        if self._now < round_.night:
            return len(fixture.asked) == len(fixture.teams)
        # A break from when both teams are free, in which they can leave it for another day.
        is_first = self._have_played.isdisjoint(fixture.teams)
        return is_first or self._waited((wait, "break")) >= self._event.break_seconds

    def _give_up_on(self, missing: list[int], round_: Round, fixture: Fixture) -> None:
        """Fill every empty seat, or else forfeit the game."""
        found: dict[int, int] = {}
        for person in missing:
            if entry := self._entries.get(person):
                mark_away(entry)
            substitute = self._substitute_for(person, round_, fixture, {*found.values()})
            if substitute is not None:
                found[person] = substitute
        unfilled = [person for person in missing if person not in found]
        has_people = any(not is_house_bot(found.get(it, it)) for it in fixture.players)
        if unfilled or not has_people:
            self._event.forfeit(fixture, missing, NEVER_CAME, unfilled)
            return
        for person, substitute in found.items():
            substitute_in(self._event, round_, fixture, person, substitute)
            self._seated.add(substitute)

    def _substitute_for(
        self, absent: int, round_: Round, fixture: Fixture, taken: set[int]
    ) -> int | None:
        """Find the team's own substitute, or anyone's, or someone with no game, or a house bot."""
        event = self._event
        partners = next(set(side) for side in event.sides_of(fixture) if absent in side)
        if event.format != "mixer" and not any(map(self._is_here, partners)):
            return None  # Substitutes fill a team up. They do not play in place of it.
        busy = self._seated | taken | {person for it in round_.tables for person in it.players}
        free = [
            entry
            for entry in event.entries
            if self._is_here(entry.person)
            and entry.person not in busy
            and (not entry.covers or entry.covers == absent or entry.covers in partners)
            and self._may_stand_in(entry, round_)
        ]
        earlier = [side for _, _, other in event.fixtures() for side in event.sides_of(other)]

        def unfitness(entry: Participant) -> tuple[bool, ...]:
            repeats = any(entry.person in side and partners.intersection(side) for side in earlier)
            return not entry.covers, entry.team is not None, repeats

        if free:
            return min(free, key=unfitness).person
        bots = HOUSE_BOTS if event.house_bots and not is_house_bot(absent) else ()
        return next((bot for bot in bots if bot not in busy), None)

    def _may_stand_in(self, entry: Participant, round_: Round) -> bool:
        if entry.team is None or self._event.format in ("mixer", "swiss"):
            return True
        return self._event.format == "league" and entry.person in round_.sitting_out

    def _open_table(self, fixture: Fixture) -> None:
        event = self._event
        fixture.code = FIXTURE_PREFIX + derived_code(secrets.token_bytes())
        fixture.keys = tuple(self._present[person].key for person in fixture.players)
        self._seated.update(fixture.players)
        if event.round_seconds and (event.format == "league" or fixture.ends_at <= self._now):
            fixture.ends_at = self._now + event.round_seconds

    def _look_for_those_sitting_out(self, round_: Round) -> None:
        came = {self._entries[person].team for person in round_.unseen if self._is_here(person)}
        round_.unseen = [it for it in round_.unseen if self._entries[it].team not in came]
        wait = ("sitting out", len(self._event.rounds), self._event.redraws)
        if round_.unseen and self._is_overdue(wait):
            for person in round_.unseen:
                round_.sitting_out.remove(person)
                mark_away(self._entries[person])
            round_.unseen = []


def mark_away(entry: Participant) -> None:
    """Leave someone out of later rounds until they come."""
    if entry.status == "in":
        entry.status = "away"


def substitute_in(event: Event, round_: Round, fixture: Fixture, player: int, other: int) -> None:
    """Give a player's seat to another. A pair keeps its bye, but a mixer's player does not."""
    seat_as_substitute(event, other)
    fixture.hand_seat(player, other)
    if event.format == "mixer":
        round_.sitting_out = [person for person in round_.sitting_out if person != other]
        round_.unseen = [person for person in round_.unseen if person != other]
