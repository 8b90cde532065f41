"""The party as a front end shows it: who is there, the next game, and the tally of games won.

This is the part of a `Status` that goes beyond the one game on the screen.
"""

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
    """Whether they have asked for the next game."""


@dataclass(frozen=True, kw_only=True)
class Evening:
    """The state of the party at one moment, from the player's point of view."""

    others: tuple[Attendee, ...] = ()
    """Everyone else who is in reach, in order of arrival. Silent watchers are not among them."""
    me: Attendee | None = None
    """The player, unless they are a silent watcher."""
    watchers: int = 0
    """How many silent watchers there are: people who only look on, and see no chat."""
    host: str = ""
    """The host's name, while there is one in reach."""
    hosting: bool = False
    """Whether the player is the party's host."""
    may_play_next: bool = False
    """Whether the player may have a seat in the next game, as a silent watcher may not."""
    may_talk: bool = False
    wants_seat: bool = False
    ready: bool = False
    """Whether the player has asked for the next game."""
    next_is_open: bool = False
    """Whether the party has gone on to another game than the one that the player is at."""
    next_rules: Rules | None = None
    regular_name: str = ""
    """The name of the regular table, if this is one."""
    attendance: str = ""
    """A sentence that says which of the regular table's players are here, and which are not."""
    brief_tally: tuple[str, ...] = ()
    """A few lines on the games won so far, for the waiting room and the end of a game."""
    full_tally: tuple[str, ...] = ()
    """A regular table's whole tally, as lines."""
    may_keep: bool = False
    """Whether the player may make this party a regular table now."""

    @property
    def unseated(self) -> list[Attendee]:
        """The other people who have no seat."""
        return [guest for guest in self.others if not guest.seated]

    @property
    def all_unseated(self) -> list[Attendee]:
        """Everyone without a seat. The player comes first, so that no long list hides them."""
        if self.me and not self.me.seated:
            return [self.me, *self.unseated]
        return self.unseated


class _TallyLines(NamedTuple):
    brief: tuple[str, ...] = ()
    full: tuple[str, ...] = ()


class EveningReader:
    """Builds the `Evening` of a visit.

    A tally may cover years of games, so it is cached until something that it rests on changes.
    """

    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._tally = _TallyLines()
        self._tally_inputs: object = None

    @property
    def evening(self) -> Evening:
        """The party as it is now."""
        visit = self._visit
        party = visit.party
        roll = visit.roll
        session = visit.session
        names = visit.names
        seated = {seat.key for seat in session.snapshot.seats if seat and seat.kind != "bot"}
        others = tuple(
            Attendee(key, names[key], key in seated, presence.wants_seat, presence.ready)
            for key, presence in party.company.here.items()
        )
        me = None
        if name := names.get(visit.key):
            agenda = party.agenda
            me = Attendee(visit.key, name, visit.key in seated, agenda.wants_seat, agenda.ready)
        tally = self._cached_tally()
        table = visit.meeting.table
        return Evening(
            others=others,
            me=me,
            watchers=sum(guest.role == "watcher" for guest in party.company.welcome.values()),
            host=names.get(roll.host, "") if party.has_host else "",
            hosting=party.hosting,
            may_play_next=party.role != "watcher" and (visit.key in seated or not roll.public),
            may_talk=visit.key in party.talkers,
            wants_seat=party.agenda.wants_seat,
            ready=party.agenda.ready,
            next_is_open=roll.game.code != session.plan.setup.code and roll.game.stage != "over",
            next_rules=roll.terms.rules,
            regular_name=table.name if table else "",
            attendance=self._attendance(),
            brief_tally=tally.brief,
            full_tally=tally.full,
            may_keep=visit.meeting.may_keep,
        )

    def _cached_tally(self) -> _TallyLines:
        meeting = self._visit.meeting
        catch_up = meeting.catch_up
        inputs = (meeting.table, catch_up.games, catch_up.remarks, self._visit.results)
        if inputs != self._tally_inputs:
            self._tally_inputs = inputs
            self._tally = self._work_out_tally()
        return self._tally

    def _work_out_tally(self) -> _TallyLines:
        meeting = self._visit.meeting
        results = self._visit.results
        series = (series_line(results),) if self._visit.games.earlier else ()
        if not meeting.table:
            return _TallyLines(brief=series)
        # The tally says the same as the series, or more if tonight began before this visit.
        covers_tonight = len(results) >= len(tonight(meeting.games, time.time()))
        if not (has_same_sides(results) and covers_tonight):
            series = ()
        brief, full = meeting.catch_up.tally_lines(meeting.games, time.time())
        return _TallyLines(brief=(*series, *brief), full=tuple(full))

    def _attendance(self) -> str:
        meeting = self._visit.meeting
        table = meeting.table
        if table is None:
            return ""
        charter = table.charter
        me = charter.first_key_of(self._visit.key)
        present = {charter.first_key_of(key) for key in meeting.members_here} - {me}
        here = [name for key, name in charter.people.items() if key in present]
        absent = [name for key, name in charter.people.items() if key not in {*present, me}]
        still_to_come = f" Not here: {listed(absent)}." if absent else ""
        return f"At {table.name}: {listed([*here, 'you'])}.{still_to_come}"
