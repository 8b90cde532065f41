"""Chooses what the front page shows: tonight's events if there are any, or else what is next."""

import sqlite3
from datetime import tzinfo
from typing import NamedTuple

from pitchnet_lobby.club.events import stored
from pitchnet_lobby.club.events.model import NIGHT_SECONDS, Event
from pitchnet_lobby.club.web.boards import Board, board


class Front(NamedTuple):
    """The front page's events, each list in the order in which to show it."""

    tonight: list[Board]
    coming: list[Board]
    latest: Board | None
    """The event that finished last."""


def front_page(db: sqlite3.Connection, zone: tzinfo | None, now: float) -> Front:
    """A night's final standings stay up for the rest of the evening, ahead of any league."""
    unfinished = [board(event, zone, now) for event in stored.listed_events(db, 0)]
    latest = next((board(event, zone, now) for event in stored.past(db, 1)), None)
    tonight = [shown for shown in unfinished if _is_on(shown.event, now)]
    coming = [shown for shown in unfinished if not _is_on(shown.event, now)]
    if latest and latest.rows and now < latest.event.finished_at + NIGHT_SECONDS:
        tonight.append(latest)
    tonight.sort(key=lambda it: (_is_running_league(it.event), it.event.state == "finished"))
    coming.sort(key=_next_time)
    return Front(tonight, coming, latest)


def _is_running_league(event: Event) -> bool:
    return event.format == "league" and event.state == "playing"


def _is_on(event: Event, now: float) -> bool:
    if _is_running_league(event):
        if not event.at:  # With no fixed nights, it is on whenever a table is.
            return any(fixture.code for _, _, fixture in event.open_fixtures())
        return any(round_.is_tonight(now) for round_ in event.rounds)
    return event.state == "playing"


def _next_time(shown: Board) -> float:
    """An event that waits for its organiser may start at any moment of its day."""
    if _is_running_league(shown.event):
        return shown.round.night if shown.round and shown.round.night else float("inf")
    return shown.event.when
