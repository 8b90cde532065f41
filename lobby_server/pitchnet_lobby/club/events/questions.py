"""Answering a client's questions: an event's detail, the club's people, past events and totals.

Nothing here changes the database.
"""

import sqlite3
import time
from datetime import tzinfo
from typing import Final

from msgspec.structs import replace

from pitchnet.wire import events as wire
from pitchnet_lobby.club import members
from pitchnet_lobby.club.events import (
    league,
    news,
    planning,
    stored,
    wording,
)
from pitchnet_lobby.club.events.model import Event, Participant
from pitchnet_lobby.club.events.series import total
from pitchnet_lobby.club.members import Member
from pitchnet_lobby.club.times import day_and_time

MAX_LISTED: Final = 300
"""The most people, or rows of a total, in one reply."""
PAST_LISTED: Final = 20
"""How many past events one reply lists."""


def answer(
    db: sqlite3.Connection, key: bytes, question: wire.EventQuestion, zone: tzinfo | None
) -> wire.EventReply:
    """Return the reply to a question from the holder of `key`. `zone` is the club's time zone."""
    match question:
        case wire.AskDetail():
            event = stored.get(db, question.event)
            return _detail(event, question.round, members.by_key(db, key), zone)
        case wire.AskPeople(like):
            return _people(db, like, for_organiser=key in members.organisers_keys(db))
        case wire.AskPast(skip):
            return _past(db, skip, zone)
        case wire.AskTotal():
            return _series_total(db, stored.get(db, question.event))


def _detail(
    event: Event, round_number: int, asker: Member | None, zone: tzinfo | None
) -> wire.EventDetail:
    """Describe an event for an organiser's menus. Round 0 is the current round."""
    if round_number:
        fixtures = [numbered for numbered in event.fixtures() if numbered.round == round_number]
    else:
        fixtures = news.current_fixtures(event, time.time())
    return wire.EventDetail(
        event=news.summary(event, zone),
        plan=planning.plan_of(event, zone),
        entrants=tuple(
            wire.ListedPerson(event.name_of(entry.person), _entry_note(entry))
            for entry in event.entries
        ),
        rounds=len(event.rounds),
        tables=tuple(news.table_news(event, numbered) for numbered in fixtures),
        standings=news.placings(event).rows,
        nights=tuple(day_and_time(night, zone) for night in league.planned_nights(event, zone)),
        asker_plays=_may_be_called(event, asker),
    )


def _may_be_called(event: Event, player: Member | None) -> bool:
    """Return whether someone may yet be called to a table of this event."""
    entry = event.entry(player.id) if player else None
    if entry is None or event.state == "finished":
        return False
    return entry.status != "out" and not entry.real_cards


def _entry_note(entry: Participant) -> str:
    notes = {
        "substitute": entry.team is None,
        "real cards": entry.real_cards,
        "away": entry.status in ("away", "replaced"),
        "dropped out": entry.status == "out",
    }
    return ", ".join(note for note, holds in notes.items() if holds)


def _people(db: sqlite3.Connection, like: str, *, for_organiser: bool) -> wire.People:
    """List the people whose names contain `like`.

    Anyone gets the names, as the ladder shows them too. Only an organiser gets notes and banned
    people.
    """
    found = [
        player
        for player in members.all_people(db)
        if members.name_for_comparison(like) in members.name_for_comparison(player.name)
        and (for_organiser or player.status != "banned")
    ]
    organisers = members.organisers(db)

    def described(player: Member) -> wire.ListedPerson:
        is_invited = (members.code_expiry(db, player) or 0) > time.time()
        has_no_computer = not (is_invited or members.keys_of(db, player))
        notes = {
            player.status: True,
            "organiser": player.id in organisers,
            "invited": is_invited,
            "no computer": has_no_computer,
        }
        note = ", ".join(note for note, holds in notes.items() if holds)
        return wire.ListedPerson(player.name, note, has_no_computer)

    people = (
        described(player) if for_organiser else wire.ListedPerson(player.name)
        for player in found[:MAX_LISTED]
    )
    return wire.People(tuple(people), len(found) > MAX_LISTED)


def _past(db: sqlite3.Connection, skip: int, zone: tzinfo | None) -> wire.PastEvents:
    """List one page of finished events, each with its winners as its status."""
    summaries = (
        replace(news.summary(event, zone), status=wording.winners(event) or "Finished.")
        for event in stored.past(db, PAST_LISTED, skip)
    )
    return wire.PastEvents(tuple(summaries), stored.count_past(db) > skip + PAST_LISTED)


def _series_total(db: sqlite3.Connection, event: Event) -> wire.Total:
    nights = stored.series(db, event.name, event.season) or [event]
    series_total = total(nights)
    return wire.Total(series_total.nights, news.as_placings(series_total.rows[:MAX_LISTED]))
