"""Chooses the events for the club's front page: those that are on now, and those to come."""

import sqlite3
from datetime import tzinfo
from typing import NamedTuple

from pitchnet_lobby.club.events import stored
from pitchnet_lobby.club.events.model import NIGHT_SECONDS, Event
from pitchnet_lobby.club.web.boards import Board, board_of


class FrontPage(NamedTuple):
    """The front page's events. Each list is in the order in which to show it."""

    tonight: list[Board]
    """The events that are on now, or have only just finished."""
    coming: list[Board]
    """The other unfinished events, the soonest first."""
    latest: Board | None
    """The event that finished last."""


def front_page(db: sqlite3.Connection, zone: tzinfo | None, now: float) -> FrontPage:
    """Sort the club's events into those of tonight and those to come.

    A night's final standings stay up for the rest of the evening, ahead of any league.
    """
    unfinished = [board_of(event, zone, now) for event in stored.listed_events(db, finished=0)]
    latest = next((board_of(event, zone, now) for event in stored.past(db, limit=1)), None)
    tonight = [board for board in unfinished if _is_on_now(board.event, now)]
    coming = [board for board in unfinished if not _is_on_now(board.event, now)]
    if latest and latest.rows and now < latest.event.finished_at + NIGHT_SECONDS:
        tonight.append(latest)
    tonight.sort(
        key=lambda board: (_is_running_league(board.event), board.event.state == "finished")
    )
    coming.sort(key=_next_time)
    return FrontPage(tonight, coming, latest)


def _is_running_league(event: Event) -> bool:
    return event.format == "league" and event.state == "playing"


def _is_on_now(event: Event, now: float) -> bool:
    if _is_running_league(event):
        if not event.at:  # With no fixed nights, it is on whenever a table is.
            return any(fixture.code for _, _, fixture in event.open_fixtures())
        return any(round_.is_tonight(now) for round_ in event.rounds)
    return event.state == "playing"


def _next_time(board: Board) -> float:
    """Return when an event is next played, for sorting.

    One that waits for its organiser may start at any moment of its day.
    """
    if _is_running_league(board.event):
        return board.round.night if board.round and board.round.night else float("inf")
    return board.event.when
