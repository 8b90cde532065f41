"""What the club does with one request from a client: a player's, an organiser's, or a question."""

import sqlite3
import time
from collections import defaultdict
from datetime import tzinfo
from typing import Final, NamedTuple

from msgspec.structs import replace

from pitchnet.wire import events as wire
from pitchnet.wire.greeting import Person
from pitchnet.wording.text import counted, listed
from pitchnet_lobby.club import members
from pitchnet_lobby.club.events import (
    entries,
    league,
    naming,
    news,
    organiser,
    planning,
    stored,
    wording,
)
from pitchnet_lobby.club.events.model import Event, EventError, Participant
from pitchnet_lobby.club.events.series import total
from pitchnet_lobby.club.members import Member
from pitchnet_lobby.club.times import day_and_time, zone_of
from pitchnet_lobby.settings import LobbySettings

MAX_LISTED: Final = 300
PAST_LISTED: Final = 20


class Asker(NamedTuple):
    """Who sent a request, and from which address."""

    person: Person
    address: str


class Requests:
    """Answers requests, one at a time, on the thread that writes to the database."""

    def __init__(self, settings: LobbySettings) -> None:
        self._settings = settings
        self._zone = zone_of(settings)
        self._signed_up: dict[int, defaultdict[str, set[bytes]]] = {}
        """For each event, the keys of the guests who have signed up from each address."""

    def reply(
        self, db: sqlite3.Connection, asker: Asker, request: wire.EventRequest
    ) -> wire.EventReply:
        """Raises a `PitchError` to refuse."""
        key = asker.person.key
        match request:
            case wire.Organise(act):
                return self._organise(db, key, act)
            case wire.AskDetail():
                event = stored.get(db, request.event)
                detail = _detail(event, request.round, self._zone)
                return replace(detail, asker_plays=_plays(event, members.holder_of(db, key)))
            case wire.AskPeople(like):
                return _people(db, like, with_notes=key in members.organisers_keys(db))
            case wire.AskPast(skip):
                return _past(db, skip, self._zone)
            case wire.AskTotal():
                event = stored.get(db, request.event)
                summed = total(stored.series(db, event.name, event.season) or [event])
                return wire.Total(summed.nights, news.as_placings(summed.rows[:MAX_LISTED]))
        with stored.changing(db, request.event) as event:
            if isinstance(request, wire.SignUp):
                return wire.EventAnswer(True, self._sign_up(db, event, asker, request))
            if (player := members.holder_of(db, key)) is None:
                raise EventError(f"You have not signed up for {event.name}.")
            if isinstance(request, wire.PlayEarly):
                return wire.EventAnswer(True, _play_early(event, player, request.round))
            entries.drop_out(event, player)
            return wire.EventAnswer(True, f"You have dropped out of {event.name}.")

    def _organise(
        self, db: sqlite3.Connection, key: bytes, act: wire.OrganiserAct
    ) -> wire.EventAnswer:
        player = members.holder_of(db, key)
        if not (player and key in members.organisers_keys(db)):
            raise EventError("Only an organiser of this club can do that.")
        if isinstance(act, wire.Rekey | wire.Bar) and members.find(db, act.who) == player:
            raise EventError("That would shut you out. Ask another organiser to do it.")
        done = organiser.perform(db, self._settings, act, player.name)
        return wire.EventAnswer(True, done.text, done.code)

    def _sign_up(
        self, db: sqlite3.Connection, event: Event, asker: Asker, request: wire.SignUp
    ) -> str:
        player = members.enrol(db, asker.person.key, asker.person.name)
        is_stranger = player.status == "guest" and event.entry(player.id) is None
        if is_stranger and self._settings.membership == "open":
            self._count_guest(db, event, asker)
        if request.substitute:
            covers = naming.entrant(event, request.partners[0]) if request.partners else None
            entries.stand_by(event, player, covers)
            said = f"You are a substitute for {event.name}, as {player.name}."
        else:
            partners = [naming.partner(db, self._settings, it) for it in request.partners]
            wanted = entries.wanted_names(event, entries.sign_up(event, player, partners))
            said = f"You are signed up for {event.name}, as {player.name}."
            said += f" {listed(wanted)} must name you too." if wanted else ""
            said += "".join(naming.suggestion(db, name) for name in wanted)
        return said

    def _count_guest(self, db: sqlite3.Connection, event: Event, asker: Asker) -> None:
        """Refuse a guest whose address has had its share, since keys cost nothing to make."""
        for finished in self._signed_up.keys() - stored.unfinished(db):
            del self._signed_up[finished]
        keys = self._signed_up.setdefault(event.id, defaultdict(set))[asker.address]
        if asker.person.key not in keys and len(keys) >= self._settings.sign_ups_per_address:
            raise EventError(
                f"This lobby lets {counted(len(keys), 'guest')} sign up from one address, and "
                "yours has had them. Ask an organiser to sign you up."
            )
        keys.add(asker.person.key)


def _play_early(event: Event, player: Member, number: int) -> str:
    for found in event.open_fixtures() if event.format == "league" else ():
        fixture = found.fixture
        if found.round == number and player.id in fixture.players:
            team = fixture.teams[event.rules.side_of(fixture.players.index(player.id))]
            fixture.asked = tuple(sorted({*fixture.asked, team}))
            if len(fixture.asked) < len(fixture.teams):
                return f"Round {number} is played early once the other team asks too."
            return f"Both teams have asked, so round {number} starts when all are here."
    raise EventError(f"You have no league fixture to play in round {number}.")


def _detail(event: Event, number: int, zone: tzinfo | None) -> wire.Detail:
    if number:
        fixtures = [found for found in event.fixtures() if found.round == number]
    else:
        fixtures = news.current_fixtures(event, time.time())
    return wire.Detail(
        news.summary(event, zone),
        planning.plan_of(event, zone),
        tuple(wire.Listed(event.name_of(it.person), _entry_note(it)) for it in event.entries),
        len(event.rounds),
        tuple(news.table_news(event, found) for found in fixtures),
        news.placings(event).rows,
        tuple(day_and_time(night, zone) for night in league.planned_nights(event, zone)),
    )


def _plays(event: Event, player: Member | None) -> bool:
    """Say whether someone may yet be called to a table of this event."""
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


def _people(db: sqlite3.Connection, like: str, *, with_notes: bool) -> wire.People:
    """List names, as the ladder does. Only an organiser learns more."""
    found = [
        player
        for player in members.players(db)
        if members.folded(like) in members.folded(player.name)
        and (with_notes or player.status != "banned")
    ]
    organisers = members.organisers(db)

    def described(player: Member) -> wire.Listed:
        is_invited = (members.code_expiry(db, player) or 0) > time.time()
        has_no_computer = not (is_invited or members.keys_of(db, player))
        notes = {
            player.status: True,
            "organiser": player.id in organisers,
            "invited": is_invited,
            "no computer": has_no_computer,
        }
        note = ", ".join(note for note, holds in notes.items() if holds)
        return wire.Listed(player.name, note, has_no_computer)

    people = (described(it) if with_notes else wire.Listed(it.name) for it in found[:MAX_LISTED])
    return wire.People(tuple(people), len(found) > MAX_LISTED)


def _past(db: sqlite3.Connection, skip: int, zone: tzinfo | None) -> wire.Past:
    summaries = (
        replace(news.summary(event, zone), status=wording.winners(event) or "Finished.")
        for event in stored.past(db, PAST_LISTED, skip)
    )
    return wire.Past(tuple(summaries), stored.count_past(db) > skip + PAST_LISTED)
