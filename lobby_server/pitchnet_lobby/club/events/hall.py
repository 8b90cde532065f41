"""Events in the hall: who follows which, their requests and chat, and telling each their place."""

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
from pitchnet_lobby.club.database import ClubError, StorageError
from pitchnet_lobby.club.events import news, stored
from pitchnet_lobby.club.events.house_bots import Duty, HouseBots, duties
from pitchnet_lobby.club.events.model import DoubtError, Event
from pitchnet_lobby.club.events.requests import Asker, Requests
from pitchnet_lobby.club.events.runner import Runner
from pitchnet_lobby.club.events.seating import Follower
from pitchnet_lobby.club.store import Store
from pitchnet_lobby.club.times import zone_of
from pitchnet_lobby.peer import Peer, wire_frame
from pitchnet_lobby.settings import LobbySettings
from pitchnet_lobby.tally import log

STEP_SECONDS: Final = 0.25
FINISHED_LISTED: Final = 5
CHAT_LINES_KEPT: Final = 30
CHAT_LINES_PER_MINUTE: Final = 20
PEERS_PER_TURN: Final = 16
"""So many are told before the loop is given back, so that tables in play are not held up."""


@dataclass(eq=False)
class _Visitor:
    person: int = 0
    name: str = ""
    """As the club knows them, if it does."""
    browsing: bool = False
    follow: wire.Follow = field(default_factory=lambda: wire.Follow(0))
    asking: bool = False
    spoke_at: deque[float] = field(default_factory=lambda: deque(maxlen=CHAT_LINES_PER_MINUTE))
    told: dict[type, bytes] = field(default_factory=dict)
    """The last frame of each kind, so that only changes are sent."""


class EventHall:
    """Runs the club's events for those in the hall. While nothing happens, it does no work."""

    def __init__(self, settings: LobbySettings, store: Store, bots: HouseBots) -> None:
        self._settings = settings
        self._store = store
        self._bots = bots
        self._zone = zone_of(settings)
        self._requests = Requests(settings)
        self._queue: asyncio.Queue[tuple[Peer, wire.EventRequest]] = asyncio.Queue()
        self._visitors: dict[Peer, _Visitor] = {}
        self._listed: list[Event] = []
        self._runners: dict[int, Runner] = {}
        self._duties: set[Duty] = set()
        self._chat: dict[int, deque[bytes]] = {}
        self._last_act = max((act.id for act in stored.acts(store.reader)), default=0)
        self._revision = -1
        self._to_step: set[int] = set()
        """The events that have changed, or whose followers have, since they were last run."""
        self._has_news = False

    def hear(self, peer: Peer, message: wire.ToEvents) -> None:
        if (visitor := self._visitors.get(peer)) is None:
            visitor = self._visitors[peer] = _Visitor()
        match message:
            case wire.AskEvents():
                visitor.browsing = self._has_news = True
            case wire.Follow():
                if message.event != visitor.follow.event:
                    self._identify(peer, visitor)
                    visitor.told.clear()
                    peer.tell(wire.Clock(time.time()))
                    for line in self._chat.get(message.event, ()):
                        peer.push(line)
                self._to_step |= {visitor.follow.event, message.event}
                visitor.follow = message
                self._has_news = True
            case wire.Say(text):
                self._chat_from(visitor, clean_text(text))
            case _ if visitor.asking:
                peer.tell(wire.EventAnswer(False, "Your last request is still being dealt with."))
            case _:
                visitor.asking = True
                self._queue.put_nowait((peer, message))

    def _identify(self, peer: Peer, visitor: _Visitor) -> None:
        player = members.holder_of(self._store.reader, peer.key)
        visitor.person = player.id if player else 0
        visitor.name = player.name if player else ""

    def left(self, peer: Peer) -> None:
        visitor = self._visitors.pop(peer, None)
        if visitor and visitor.follow.event:
            self._to_step.add(visitor.follow.event)
            self._has_news = True

    # Chat

    def _chat_from(self, visitor: _Visitor, text: str) -> None:
        spoke_at = visitor.spoke_at
        is_flood = len(spoke_at) == spoke_at.maxlen and time.monotonic() < spoke_at[0] + 60
        is_listed = any(event.id == visitor.follow.event for event in self._listed)
        if text and visitor.name and is_listed and not is_flood:
            spoke_at.append(time.monotonic())
            self._say(visitor.follow.event, visitor.name, text)

    def _say(self, event: int, name: str, text: str) -> None:
        frame = wire_frame(wire.EventChatLine(event, name, text, secrets.randbits(32)))
        self._chat.setdefault(event, deque(maxlen=CHAT_LINES_KEPT)).append(frame)
        for peer, visitor in self._visitors.items():
            if visitor.follow.event == event:
                peer.push(frame)

    # Requests

    async def answer_requests(self) -> None:
        while True:
            peer, request = await self._queue.get()
            if (visitor := self._visitors.get(peer)) is None:
                continue
            asker = Asker(peer.person, peer.usage.address)
            try:
                answering = partial(self._requests.reply, asker=asker, request=request)
                reply = await self._store.write(answering)
            except Exception as error:
                reply = wire.EventAnswer(
                    False, _excuse(error), doubted=isinstance(error, DoubtError)
                )
            if isinstance(reply, wire.EventAnswer):
                reply = replace(reply, message=clean_text(reply.message, 900))
            visitor.asking = False
            peer.tell(reply)

    # The clock

    async def run_events(self) -> None:
        while True:
            try:
                await self._step()
            except Exception as error:
                _excuse(error)
                self._revision = -1  # So that everything is looked at again.
                await asyncio.sleep(5)
            await asyncio.sleep(STEP_SECONDS)

    async def _step(self) -> None:
        self._reload()
        changed = self._to_step
        self._to_step = set()
        for number, runner in list(self._runners.items()):
            is_due = time.time() >= runner.due_at
            if is_due or runner.is_waiting or number in changed:
                await self._store.write(partial(runner.step, present=self._present_at(number)))
            self._has_news |= is_due  # A league's night may have begun.
        self._reload()
        if self._has_news:
            self._has_news = False
            await self._publish()
        await self._bots.keep(self._duties, self._store.referee)

    def _reload(self) -> None:
        """Catch up with whatever this lobby or a command has written."""
        revision = self._store.revision()
        if revision == self._revision:
            return
        db = self._store.reader
        # One snapshot: a merge changes a person's id, on which events and visitors must agree.
        db.execute("BEGIN")
        try:
            self._read_club(db)
        finally:
            db.rollback()
        self._revision = revision
        self._to_step.update(self._runners)
        self._has_news = True

    def _read_club(self, db: sqlite3.Connection) -> None:
        followed = {visitor.follow.event for visitor in self._visitors.values()}
        before = {event.id: event for event in self._listed if event.id in followed}
        self._listed = stored.listed_events(db, FINISHED_LISTED)
        # An old event that has only just finished is not among the latest, and one may be deleted.
        for number in before.keys() - {event.id for event in self._listed}:
            self._listed.append(stored.load(db, number) or _as_deleted(before[number]))
        self._runners = {
            event.id: self._runners.get(event.id) or Runner(self._settings, event.id)
            for event in self._listed
            if event.state != "finished"
        }
        self._duties = duties(self._listed)
        self._chat = {it.id: self._chat[it.id] for it in self._listed if it.id in self._chat}
        for peer, visitor in self._visitors.items():
            if visitor.follow.event:
                self._identify(peer, visitor)
        for act in stored.acts(db, after=self._last_act):
            self._last_act = act.id
            log.info("Organiser %s: %s", ascii(act.who), ascii(act.text))
            if act.event:
                self._say(act.event, "", clean_text(act.text, 400))

    def _present_at(self, event: int) -> dict[int, Follower]:
        """Give who follows an event. Of a player's windows, one at a table speaks for them."""
        present: dict[int, Follower] = {}
        for peer, visitor in self._visitors.items():
            follow = visitor.follow
            is_there = visitor.person and follow.event == event
            if is_there and (follow.at or visitor.person not in present):
                present[visitor.person] = Follower(peer.key, follow.at, follow.began)
        return present

    async def _publish(self) -> None:
        if not self._visitors:
            return
        events = self._listed
        now = time.time()
        summaries = tuple(news.summary(event, self._zone) for event in events)
        lists = {flag: wire_frame(wire.Events(summaries, flag)) for flag in (False, True)}
        organisers = members.organisers_keys(self._store.reader)
        referee = self._store.referee()
        # Whoever begins to follow while this waits is identified from a newer database than
        # `events` came from, so they get their news in the next step.
        followers = {
            peer: (visitor.follow.event, visitor.person, visitor.name)
            for peer, visitor in self._visitors.items()
        }
        followed = {event for event, _, _ in followers.values()}
        shared = {}
        for event in (event for event in events if event.id in followed):
            await asyncio.sleep(0)
            placings = wire_frame(news.placings(event))
            await asyncio.sleep(0)
            places = news.Places(event, self._present_at(event.id), referee, self._zone, now)
            shared[event.id] = (places, placings, wire_frame(news.news(event, self._zone, now)))
        for number, (peer, visitor) in enumerate(list(self._visitors.items())):
            if number % PEERS_PER_TURN == 0:
                await asyncio.sleep(0)
            if visitor.browsing:
                _tell_changes(peer, visitor, {wire.Events: lists[peer.key in organisers]})
            event_id, person, name = followers.get(peer, (0, 0, ""))
            if event_id in shared and event_id == visitor.follow.event:
                places, placings, tables = shared[event_id]
                own = wire_frame(places.of(person, name, peer.key))
                # The news goes last: once it says that the event is over, a client leaves.
                _tell_changes(
                    peer,
                    visitor,
                    {wire.Placings: placings, wire.PlayerPlace: own, wire.RoundNews: tables},
                )


def _as_deleted(event: Event) -> Event:
    """Give what the followers of a deleted event are shown, so that they leave it."""
    return replace(event, state="finished", entries=[], rounds=[])


def _tell_changes(peer: Peer, visitor: _Visitor, frames: dict[type, bytes]) -> None:
    for kind, frame in frames.items():
        if visitor.told.get(kind) != frame:
            peer.push(frame)
        visitor.told[kind] = frame


def _excuse(error: Exception) -> str:
    """Give a refusal to the player. Trouble with the database, or a fault, is for the log."""
    if isinstance(error, PitchError) and not isinstance(error, StorageError):
        return str(error)
    log.error("Events could not go on: %s", error, exc_info=not isinstance(error, ClubError))
    return "The club cannot do that just now. Try again."
