"""Carrying out one request from a client: a player's, an organiser's act, or a question.

A player's requests are handled here. Acts go on to `organiser.py` once the sender's right to them
is checked, and questions go on to `questions.py`.
"""

import sqlite3
from collections import defaultdict
from typing import NamedTuple

from pitchnet.wire import events as wire
from pitchnet.wire.greeting import Person
from pitchnet.wording.text import counted, listed
from pitchnet_lobby.club import members
from pitchnet_lobby.club.events import (
    entries,
    naming,
    organiser,
    questions,
    stored,
)
from pitchnet_lobby.club.events.model import Event, EventError
from pitchnet_lobby.club.members import Member
from pitchnet_lobby.club.times import zone_of
from pitchnet_lobby.settings import LobbySettings


class Requester(NamedTuple):
    """Who sent a request, and from which network address."""

    person: Person
    address: str


class RequestHandler:
    """Answers requests about events, one at a time, on the thread that writes to the database."""

    def __init__(self, settings: LobbySettings) -> None:
        self._settings = settings
        self._zone = zone_of(settings)
        self._signed_up: dict[int, defaultdict[str, set[bytes]]] = {}
        """For each event, the keys of the guests who have signed up from each address."""

    def reply(
        self, db: sqlite3.Connection, requester: Requester, request: wire.EventRequest
    ) -> wire.EventReply:
        """Carry out a request, and return its reply. Raises a `PitchError` to refuse it."""
        key = requester.person.key
        if isinstance(request, wire.Organise):
            return self._organise(db, key, request.act)
        if isinstance(request, wire.EventQuestion):
            return questions.answer(db, key, request, self._zone)
        with stored.changing(db, request.event) as event:
            if isinstance(request, wire.SignUp):
                return wire.EventAnswer(True, self._sign_up(db, event, requester, request))
            player = members.by_key(db, key)
            if player is None:
                raise EventError(f"You have not signed up for {event.name}.")
            if isinstance(request, wire.PlayEarly):
                return wire.EventAnswer(True, _play_early(event, player, request.round))
            entries.drop_out(event, player)
            return wire.EventAnswer(True, f"You have dropped out of {event.name}.")

    def _organise(
        self, db: sqlite3.Connection, key: bytes, act: wire.OrganiserAct
    ) -> wire.EventAnswer:
        """Perform an act, if the key is an organiser's and the act would not shut them out."""
        player = members.by_key(db, key)
        if not (player and key in members.organisers_keys(db)):
            raise EventError("Only an organiser of this club can do that.")
        if isinstance(act, wire.Rekey | wire.Bar) and members.find(db, act.who) == player:
            raise EventError("That would shut you out. Ask another organiser to do it.")
        done = organiser.perform(db, self._settings, act, player.name)
        return wire.EventAnswer(True, done.text, done.code)

    def _sign_up(
        self, db: sqlite3.Connection, event: Event, requester: Requester, request: wire.SignUp
    ) -> str:
        """Enter the requester as a player or a substitute, and return what to tell them."""
        player = members.enrol(db, requester.person.key, requester.person.name)
        is_new_guest = player.status == "guest" and event.entry(player.id) is None
        if is_new_guest and self._settings.membership == "open":
            self._count_guest(db, event, requester)
        if request.substitute:
            covers = naming.entrant(event, request.partners[0]) if request.partners else None
            entries.stand_by(event, player, covers)
            return f"You are a substitute for {event.name}, as {player.name}."
        partners = [naming.partner(db, self._settings, name) for name in request.partners]
        entry = entries.sign_up(event, player, partners)
        message = f"You are signed up for {event.name}, as {player.name}."
        if wanted := entries.wanted_names(event, entry):
            message += f" {listed(wanted)} must name you too."
            message += "".join(naming.suggestion(db, name) for name in wanted)
        return message

    def _count_guest(self, db: sqlite3.Connection, event: Event, requester: Requester) -> None:
        """Count a guest against their address, and refuse one too many, since keys cost nothing."""
        for finished in self._signed_up.keys() - stored.unfinished(db):
            del self._signed_up[finished]
        keys = self._signed_up.setdefault(event.id, defaultdict(set))[requester.address]
        if requester.person.key not in keys and len(keys) >= self._settings.sign_ups_per_address:
            raise EventError(
                f"This lobby lets {counted(len(keys), 'guest')} sign up from one address, and "
                "yours has had them. Ask an organiser to sign you up."
            )
        keys.add(requester.person.key)


def _play_early(event: Event, player: Member, round_number: int) -> str:
    """Note that a player's team asks to play a league fixture early, and say what follows."""
    if event.format == "league":
        for number, _, fixture in event.open_fixtures():
            if number == round_number and player.id in fixture.players:
                team = fixture.teams[event.side_of(fixture, player.id)]
                fixture.asked = tuple(sorted({*fixture.asked, team}))
                if len(fixture.asked) < len(fixture.teams):
                    return f"Round {number} is played early once the other team asks too."
                return f"Both teams have asked, so round {number} starts when all are here."
    raise EventError(f"You have no league fixture to play in round {round_number}.")
