"""What a player is told of more than this one game: who is there, the next game, and the tally."""

import time
from dataclasses import dataclass
from typing import NamedTuple

from pitchnet.rules import Rules
from pitchnet.wording.text import listed
from pitchnet_client.history.tally import has_same_sides, series_line, tonight
from pitchnet_client.party import Visit


class Attendee(NamedTuple):
    """Someone who is at the table, with a seat or without."""

    key: bytes
    name: str
    seated: bool
    wants_seat: bool
    ready: bool
    """They have asked for the next game."""


@dataclass(frozen=True, kw_only=True)
class Evening:
    """The party, as the player's screen shows it."""

    others: tuple[Attendee, ...] = ()
    """Everyone else who is in reach, in order of arrival. Silent watchers are not among them."""
    me: Attendee | None = None
    """The player, unless they are a silent watcher."""
    watchers: int = 0
    host: str = ""
    """The host's name, while there is one in reach."""
    hosting: bool = False
    belongs: bool = False
    """The player may have a seat in the next game, as a silent watcher may not."""
    may_talk: bool = False
    wants_seat: bool = False
    ready: bool = False
    """The player has asked for the next game."""
    next_is_open: bool = False
    """The party has gone on to another game than the one that the player is at."""
    next_rules: Rules | None = None
    regular: str = ""
    """The name of the regular table, if this is one."""
    arrivals: str = ""
    """Who of its players is here, and who is not."""
    brief_tally: tuple[str, ...] = ()
    full_tally: tuple[str, ...] = ()
    may_keep: bool = False

    @property
    def unseated(self) -> list[Attendee]:
        return [guest for guest in self.others if not guest.seated]

    @property
    def all_unseated(self) -> list[Attendee]:
        """Everyone without a seat. The player comes first, so that no long list hides them."""
        return [self.me, *self.unseated] if self.me and not self.me.seated else self.unseated


class EveningReader:
    """A tally may cover years of games, so it is worked out again only when it may differ."""

    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._tallies: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
        self._occasion: object = None

    @property
    def evening(self) -> Evening:
        visit = self._visit
        party = visit.party
        roll = visit.roll
        session = visit.session
        names = visit.names
        seated = {seat.key for seat in session.snapshot.seats if seat and seat.kind != "bot"}
        others = tuple(
            Attendee(key, names[key], key in seated, standing.wants_seat, standing.ready)
            for key, standing in party.company.here.items()
        )
        me = None
        if name := names.get(visit.key):
            agenda = party.agenda
            me = Attendee(visit.key, name, visit.key in seated, agenda.wants_seat, agenda.ready)
        brief, full = self._tally_lines()
        table = visit.meeting.table
        return Evening(
            others=others,
            me=me,
            watchers=sum(it.role == "watcher" for it in party.company.welcome.values()),
            host=names.get(roll.host, "") if party.has_host else "",
            hosting=party.hosting,
            belongs=party.role != "watcher" and (visit.key in seated or not roll.public),
            may_talk=visit.key in party.talkers,
            wants_seat=party.agenda.wants_seat,
            ready=party.agenda.ready,
            next_is_open=roll.game.code != session.plan.setup.code and roll.game.stage != "over",
            next_rules=roll.terms.rules,
            regular=table.name if table else "",
            arrivals=self._arrivals(),
            brief_tally=brief,
            full_tally=full,
            may_keep=visit.meeting.may_keep,
        )

    def _tally_lines(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        meeting = self._visit.meeting
        results = self._visit.results
        occasion = (meeting.table, meeting.catch_up.games, meeting.catch_up.remarks, results)
        if occasion != self._occasion:
            self._occasion = occasion
            series = (series_line(results),) if self._visit.games.earlier else ()
            self._tallies = (series, ())
            if meeting.table:
                # The tally says the same, or more if tonight began before this visit.
                is_whole = len(results) >= len(tonight(meeting.games, time.time()))
                series = series if has_same_sides(results) and is_whole else ()
                brief, full = meeting.catch_up.tally_lines(meeting.games, time.time())
                self._tallies = ((*series, *brief), tuple(full))
        return self._tallies

    def _arrivals(self) -> str:
        meeting = self._visit.meeting
        if (table := meeting.table) is None:
            return ""
        charter = table.charter
        me = charter.person(self._visit.key)
        present = {charter.person(key) for key in meeting.here} - {me}
        here = [name for key, name in charter.people.items() if key in present]
        absent = [name for key, name in charter.people.items() if key not in {*present, me}]
        still_to_come = f" Not here: {listed(absent)}." if absent else ""
        return f"At {table.name}: {listed([*here, 'you'])}.{still_to_come}"
