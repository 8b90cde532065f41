"""Getting the players of drawn fixtures to their tables.

A table opens once all of its players follow the event. A missing player's seat is kept for the
grace time, and then goes to a substitute, or else the game is forfeited. Time is also called here,
in games that have a limit. The event's runner makes a `SeatingCheck` at each step.
"""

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
    """What the hall knows of a player whose client follows the event."""

    key: bytes
    at: str = ""
    """The room code of the table where the client sits, if any."""
    began: bool = False
    """Whether the client reports that the game at that table has begun."""


class SeatingCheck:
    """One pass over an event's open fixtures, which changes the event to suit who is present.

    Make one, call `run` once, and store the event.
    """

    def __init__(
        self,
        event: Event,
        present: Mapping[int, Follower],
        now: float,
        waited: Callable[[Hashable], float],
        grace_seconds: float,
    ) -> None:
        """Prepare a pass. `present` has the event's followers, by id.

        `waited` is a stopwatch for each key: it returns the seconds for which consecutive passes
        have asked about that key. `grace_seconds` applies unless the event has its own.
        """
        self._event = event
        self._present = present
        self._now = now
        self._waited = waited
        self._grace_seconds = event.grace_seconds or grace_seconds
        self._entries = {entry.person: entry for entry in event.entries}
        self._real_cards = event.real_card_players()
        self._open = event.open_fixtures()
        self._seated: set[int] = set()
        """The people who are not free for another game. In a league, only an open table binds."""
        self._teams_due_tonight: set[int] = set()
        for number, _, fixture in self._open:
            if fixture.code or event.format != "league":
                self._seated.update(fixture.players)
            if event.rounds[number - 1].is_tonight(now):
                self._teams_due_tonight.update(fixture.teams)
        self._teams_that_played: set[int] = set()
        for _, _, fixture in event.fixtures():
            if fixture.result and fixture.result.how == "played":
                self._teams_that_played.update(fixture.teams)

    def run(self) -> None:
        """Open tables, seat substitutes, forfeit games and call time, wherever that is due."""
        event = self._event
        self._update_statuses()
        self._note_games_begun()
        if event.paused_at or event.state != "playing":
            return
        for number, table, fixture in self._open:
            round_ = event.rounds[number - 1]
            if fixture.began:
                if 0 < fixture.ends_at <= self._now:
                    fixture.time_up = True
            elif self._real_cards.isdisjoint(fixture.players):
                wait_key = (number, table, fixture.attempt, event.redraws)
                if fixture.code:
                    self._check_open_table(round_, fixture, wait_key)
                else:
                    self._try_to_open_table(round_, fixture, wait_key)
        if event.rounds:
            self._look_for_those_sitting_out(event.rounds[-1])

    def _update_statuses(self) -> None:
        for entry in self._event.entries:
            if entry.status == "away" and entry.person in self._present:
                entry.status = "in"
            elif entry.status == "replaced" and entry.person not in self._present:
                entry.status = "away"

    def _note_games_begun(self) -> None:
        """Mark a game as begun once most of its players say so.

        One player's word is not enough, since it would stop the grace time of the others.
        """
        for _, _, fixture in self._open:
            if not fixture.code:
                continue
            playing = [
                person
                for person in fixture.players
                if self._sits_at(person, fixture) and self._present[person].began
            ]
            if 2 * len(playing) > len(fixture.players):
                fixture.began = True

    def _sits_at(self, person: int, fixture: Fixture) -> bool:
        follower = self._present.get(person)
        return follower is not None and follower.at == fixture.code

    def _is_overdue(self, wait_key: Hashable, missing: Iterable[int] = ()) -> bool:
        """Keep counting a wait, and return whether it has lasted the grace time."""
        least = _BOT_SECONDS if any(map(is_house_bot, missing)) else 0
        return self._waited(wait_key) >= max(least, self._grace_seconds)

    def _is_out(self, person: int) -> bool:
        return person in self._entries and self._entries[person].status == "out"

    def _is_available(self, person: int) -> bool:
        """Return whether a person follows the event, and has not dropped out or been replaced."""
        entry = self._entries.get(person)
        has_left_the_draw = entry is not None and entry.status in ("replaced", "out")
        return person in self._present and not has_left_the_draw

    def _check_open_table(self, round_: Round, fixture: Fixture, wait_key: Hashable) -> None:
        """Call off an open table whose game has not begun within the grace time."""
        missing = [person for person in fixture.players if not self._sits_at(person, fixture)]
        if self._is_overdue((wait_key, fixture.code), missing):
            fixture.call_off()
            if self._event.format != "league" or round_.is_tonight(self._now):
                self._give_up_on(missing, round_, fixture)

    def _try_to_open_table(self, round_: Round, fixture: Fixture, wait_key: Hashable) -> None:
        """Open a fixture's table once its players are here, or their grace time has run out."""
        missing = [person for person in fixture.players if not self._is_available(person)]
        if self._event.format == "league":
            is_due = self._is_league_fixture_due(round_, fixture, missing, wait_key)
        else:
            nobody_is_awaited = all(map(self._is_out, missing))
            is_due = nobody_is_awaited or self._is_overdue(wait_key, missing)
        if not is_due:
            return
        self._give_up_on(missing, round_, fixture)
        if fixture.result is None and all(map(self._is_available, fixture.players)):
            self._open_table(fixture)

    def _is_league_fixture_due(
        self, round_: Round, fixture: Fixture, missing: list[int], wait_key: Hashable
    ) -> bool:
        """Return whether a league's fixture is due: on its night, later, or early if both ask."""
        if self._seated.intersection(fixture.players) or len(missing) == len(fixture.players):
            return False
        tonight = round_.is_tonight(self._now)
        if self._teams_due_tonight.intersection(fixture.teams) and not tonight:
            return False
        if missing:
            return tonight and self._is_overdue(wait_key)
        if self._now < round_.night:
            return len(fixture.asked) == len(fixture.teams)
        # A break from when both teams are free, in which they can leave it for another day.
        is_first = self._teams_that_played.isdisjoint(fixture.teams)
        return is_first or self._waited((wait_key, "break")) >= self._event.break_seconds

    def _give_up_on(self, missing: list[int], round_: Round, fixture: Fixture) -> None:
        """Fill each missing player's seat with a substitute, or else forfeit the game."""
        substitutes: dict[int, int] = {}
        for person in missing:
            if entry := self._entries.get(person):
                mark_away(entry)
            substitute = self._substitute_for(person, round_, fixture, {*substitutes.values()})
            if substitute is not None:
                substitutes[person] = substitute
        unfilled = [person for person in missing if person not in substitutes]
        has_people = any(
            not is_house_bot(substitutes.get(person, person)) for person in fixture.players
        )
        if unfilled or not has_people:
            self._event.forfeit(fixture, missing, NEVER_CAME, unfilled)
            return
        for person, substitute in substitutes.items():
            substitute_in(self._event, round_, fixture, person, substitute)
            self._seated.add(substitute)

    def _substitute_for(
        self, absent: int, round_: Round, fixture: Fixture, taken: set[int]
    ) -> int | None:
        """Find the team's own substitute, or anyone's, or someone with no game, or a house bot.

        `taken` has the substitutes already chosen for this fixture's other seats.
        """
        event = self._event
        partners = next(set(side) for side in event.sides_of(fixture) if absent in side)
        if event.format != "mixer" and not any(map(self._is_available, partners)):
            return None  # Substitutes fill a team up. They do not play in place of it.
        in_this_round = {person for other in round_.tables for person in other.players}
        busy = self._seated | taken | in_this_round
        free = [
            entry
            for entry in event.entries
            if self._is_available(entry.person)
            and entry.person not in busy
            and (not entry.covers or entry.covers == absent or entry.covers in partners)
            and self._may_stand_in(entry, round_)
        ]
        drawn_sides = [side for _, _, other in event.fixtures() for side in event.sides_of(other)]

        def preference(entry: Participant) -> tuple[bool, ...]:
            covers_any_team = not entry.covers
            is_a_player = entry.team is not None
            repeats_a_partner = any(
                entry.person in side and partners.intersection(side) for side in drawn_sides
            )
            return covers_any_team, is_a_player, repeats_a_partner

        if free:
            return min(free, key=preference).person
        bots = HOUSE_BOTS if event.house_bots and not is_house_bot(absent) else ()
        return next((bot for bot in bots if bot not in busy), None)

    def _may_stand_in(self, entry: Participant, round_: Round) -> bool:
        """Return whether the format lets this entrant take a seat in another team."""
        if entry.team is None or self._event.format in ("mixer", "swiss"):
            return True
        return self._event.format == "league" and entry.person in round_.sitting_out

    def _open_table(self, fixture: Fixture) -> None:
        """Set a fixture's room code and keys, which calls its players to the table."""
        event = self._event
        fixture.code = FIXTURE_PREFIX + derived_code(secrets.token_bytes())
        fixture.keys = tuple(self._present[person].key for person in fixture.players)
        self._seated.update(fixture.players)
        if event.round_seconds and (event.format == "league" or fixture.ends_at <= self._now):
            fixture.ends_at = self._now + event.round_seconds

    def _look_for_those_sitting_out(self, round_: Round) -> None:
        """Take the bye from anyone sitting out whose team has not come within the grace time."""
        teams_present = {
            self._entries[person].team for person in round_.unseen if self._is_available(person)
        }
        round_.unseen = [
            person for person in round_.unseen if self._entries[person].team not in teams_present
        ]
        wait_key = ("sitting out", len(self._event.rounds), self._event.redraws)
        if round_.unseen and self._is_overdue(wait_key):
            for person in round_.unseen:
                round_.sitting_out.remove(person)
                mark_away(self._entries[person])
            round_.unseen = []


def mark_away(entry: Participant) -> None:
    """Leave a player out of later rounds until they come back."""
    if entry.status == "in":
        entry.status = "away"


def substitute_in(
    event: Event, round_: Round, fixture: Fixture, player: int, substitute: int
) -> None:
    """Put a substitute in a player's seat.

    A substitute who was sitting out of a mixer's round no longer is. A fixed team keeps its bye.
    """
    seat_as_substitute(event, substitute)
    fixture.give_seat(player, substitute)
    if event.format == "mixer":
        round_.sitting_out = [person for person in round_.sitting_out if person != substitute]
        round_.unseen = [person for person in round_.unseen if person != substitute]
