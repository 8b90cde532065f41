"""The events' desk in the hall: it takes players' requests, and tells each of them their place."""

import asyncio
import secrets
import sqlite3
import time
from collections import deque
from dataclasses import dataclass, field
from functools import partial
from typing import Final

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.wire import events as wire
from pitchnet.wording.text import clean_text
from pitchnet_lobby.club import members
from pitchnet_lobby.club.database import ClubError
from pitchnet_lobby.club.events import entries, news, organiser, stored
from pitchnet_lobby.club.events.model import Event, EventError
from pitchnet_lobby.club.events.runner import Runner
from pitchnet_lobby.club.events.seating import Attendee
from pitchnet_lobby.club.store import Store
from pitchnet_lobby.club.times import zone_of
from pitchnet_lobby.peer import Peer, wire_frame
from pitchnet_lobby.settings import Settings
from pitchnet_lobby.tally import log

STEP_SECONDS: Final = 0.25
FINISHED_LISTED: Final = 5
CHAT_LINES_KEPT: Final = 30
CHAT_LINES_PER_MINUTE: Final = 20
PEERS_PER_TURN: Final = 16
"""So many are told before the loop is given back, so that tables in play are not held up."""


@dataclass(eq=False)
class _Visitor:
    name: str = ""
    """As the club knows them, if it does."""
    browsing: bool = False
    follow: wire.Follow = field(default_factory=lambda: wire.Follow(0))
    asking: bool = False
    spoke_at: deque[float] = field(default_factory=lambda: deque(maxlen=CHAT_LINES_PER_MINUTE))
    told: dict[type, bytes] = field(default_factory=dict)
    """The last frame of each kind, so that only changes are sent."""


class Desk:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings = settings
        self._store = store
        self._zone, self._runner = zone_of(settings), Runner(settings)
        self._visitors: dict[Peer, _Visitor] = {}
        self._requests: asyncio.Queue[tuple[Peer, wire.Request]] = asyncio.Queue()
        self._listed = stored.listed_events(store.reader, FINISHED_LISTED)
        self._chat: dict[int, deque[bytes]] = {}
        self._last_act = max((act.id for act in stored.acts(store.reader)), default=0)
        self._revision = -1
        self._stirred = False

    def hear(self, peer: Peer, message: wire.ToEvents) -> None:
        if (visitor := self._visitors.get(peer)) is None:
            visitor = self._visitors[peer] = _Visitor()
        match message:
            case wire.AskEvents():
                visitor.browsing = self._stirred = True
            case wire.Follow():
                if message.event != visitor.follow.event:
                    visitor.name = self._name_of(peer)
                    visitor.told.clear()
                    for line in self._chat.get(message.event, ()):
                        peer.push(line)
                visitor.follow, self._stirred = message, True
            case wire.Say(text):
                self._chat_from(visitor, clean_text(text))
            case _ if visitor.asking:
                peer.tell(wire.Answer(False, "Your last request is still being dealt with."))
            case _:
                visitor.asking = True
                self._requests.put_nowait((peer, message))

    def _name_of(self, peer: Peer) -> str:
        player = members.holder_of(self._store.reader, peer.key)
        return player.name if player else ""

    def left(self, peer: Peer) -> None:
        if visitor := self._visitors.pop(peer, None):
            self._stirred |= bool(visitor.follow.event)

    # Chat

    def _chat_from(self, visitor: _Visitor, text: str) -> None:
        now, spoke_at = time.monotonic(), visitor.spoke_at
        is_flood = len(spoke_at) == spoke_at.maxlen and now < spoke_at[0] + 60
        is_listed = any(event.id == visitor.follow.event for event in self._listed)
        if text and visitor.name and is_listed and not is_flood:
            spoke_at.append(now)
            self._say(visitor.follow.event, visitor.name, text)

    def _say(self, event: int, name: str, text: str) -> None:
        frame = wire_frame(wire.Said(event, name, text, secrets.randbits(32)))
        self._chat.setdefault(event, deque(maxlen=CHAT_LINES_KEPT)).append(frame)
        for peer, visitor in self._visitors.items():
            if visitor.follow.event == event:
                peer.push(frame)

    # Requests

    async def answer_requests(self) -> None:
        while True:
            peer, request = await self._requests.get()
            if (visitor := self._visitors.get(peer)) is None:
                continue
            try:
                grant = partial(self._grant, peer=peer, request=request)
                answer = wire.Answer(True, await self._store.write(grant))
            except Exception as error:
                answer = wire.Answer(False, _excuse(error))
            visitor.asking = False
            peer.tell(replace(answer, message=clean_text(answer.message, 900)))

    def _grant(self, db: sqlite3.Connection, peer: Peer, request: wire.Request) -> str:
        if isinstance(request, wire.Organise):
            player = members.holder_of(db, peer.key)
            if not (player and peer.key in organiser.organisers_keys(db)):
                raise EventError("Only an organiser of this club can do that.")
            return organiser.perform(db, self._settings, request.act, player.name)
        with stored.changing(db, request.event) as event:
            name = members.enrol(db, peer.key, peer.person.name).name
            if isinstance(request, wire.DropOut):
                entries.drop_out(event, name)
                return f"You have dropped out of {event.name}."
            partners = [organiser.club_name(db, self._settings, it) for it in request.partners]
            if request.substitute:
                entries.stand_by(event, name, *partners[:1])
                return f"You are a substitute for {event.name}, as {name}."
            for entry in entries.sign_up(event, name, partners):
                entry.real_cards &= entry.name != name
            return f"You are signed up for {event.name}, as {name}."

    # The clock

    async def run_events(self) -> None:
        while True:
            try:
                await self._step()
            except Exception as error:
                _excuse(error)
                await asyncio.sleep(5)
            await asyncio.sleep(STEP_SECONDS)

    async def _step(self) -> None:
        self._reload()
        if any(event.state != "finished" for event in self._listed):
            present = {event.id: self._present_at(event) for event in self._listed}
            await self._store.write(partial(self._runner.step, present=present))
        self._reload()
        if self._stirred:
            self._stirred = False
            await self._publish()

    def _reload(self) -> None:
        """Catch up with whatever this lobby or a command has written."""
        db, revision = self._store.reader, self._store.revision()
        if revision == self._revision:
            return
        followed = {visitor.follow.event for visitor in self._visitors.values()}
        # An old event that has only just finished is not among the latest.
        kept = followed.intersection(event.id for event in self._listed)
        self._listed = stored.listed_events(db, FINISHED_LISTED)
        kept.difference_update(event.id for event in self._listed)
        self._listed += filter(None, (stored.load(db, number) for number in kept))
        self._chat = {it.id: self._chat[it.id] for it in self._listed if it.id in self._chat}
        for peer, visitor in self._visitors.items():
            if visitor.follow.event and not visitor.name:
                visitor.name = self._name_of(peer)
        for act in stored.acts(db, after=self._last_act):
            self._last_act = act.id
            log.info("Organiser %s: %s", ascii(act.who), ascii(act.text))
            if act.event:
                self._say(act.event, "", clean_text(act.text, 400))
        self._revision, self._stirred = revision, True

    def _present_at(self, event: Event) -> dict[str, Attendee]:
        """Of one player's windows, the one that sits at a table speaks for them."""
        present: dict[str, Attendee] = {}
        for peer, visitor in self._visitors.items():
            follow = visitor.follow
            may_play = visitor.name and follow.event == event.id
            if may_play and (follow.at or visitor.name not in present):
                present[visitor.name] = Attendee(peer.key, follow.at, follow.began)
        return present

    async def _publish(self) -> None:
        db, events, zone = self._store.reader, self._listed, self._zone
        summaries = tuple(news.summary(event, zone) for event in events)
        lists = {flag: wire_frame(wire.Events(summaries, flag)) for flag in (False, True)}
        organisers, referee = organiser.organisers_keys(db), self._store.referee()
        followed = {visitor.follow.event for visitor in self._visitors.values()}
        shared = {}
        for event in (event for event in events if event.id in followed):
            await asyncio.sleep(0)
            placings = wire_frame(news.placings(event))
            await asyncio.sleep(0)
            places = news.Places(event, self._present_at(event), referee, zone)
            shared[event.id] = (event, places, placings, wire_frame(news.news(event, zone)))
        for number, (peer, visitor) in enumerate(list(self._visitors.items())):
            if number % PEERS_PER_TURN == 0:
                await asyncio.sleep(0)
            if visitor.browsing:
                _tell_changes(peer, visitor, {wire.Events: lists[peer.key in organisers]})
            if visitor.follow.event in shared:
                event, places, placings, tables = shared[visitor.follow.event]
                place = places.of(visitor.name, peer.key)
                # The news goes last: once it says that the event is over, a client leaves.
                own = wire_frame(place)
                _tell_changes(
                    peer, visitor, {wire.Placings: placings, wire.Place: own, wire.News: tables}
                )


def _tell_changes(peer: Peer, visitor: _Visitor, frames: dict[type, bytes]) -> None:
    for kind, frame in frames.items():
        if visitor.told.get(kind) != frame:
            peer.push(frame)
        visitor.told[kind] = frame


def _excuse(error: Exception) -> str:
    """A refusal is for the player. Trouble with the database, or a fault, is for the log."""
    if isinstance(error, PitchError) and not isinstance(error, ClubError):
        return str(error)
    log.error("Events could not go on: %s", error, exc_info=not isinstance(error, ClubError))
    return "The club cannot do that just now. Try again."
