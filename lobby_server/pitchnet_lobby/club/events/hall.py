"""The part of a lobby's hall that runs the club's events for the connected clients.

`EventHall` takes each client's messages about events. One of its loops answers requests. The other
moves each unfinished event on, and sends the clients whatever news has changed. Commands write to
the same database from other processes, so the hall notices changes by the database's revision.
"""

import asyncio
import secrets
import sqlite3
import time
from collections import deque
from dataclasses import dataclass, field
from functools import partial
from typing import Final, NamedTuple

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.wire import events as wire
from pitchnet.wording.text import clean_text
from pitchnet_lobby.club import members
from pitchnet_lobby.club.database import ClubError, StorageError
from pitchnet_lobby.club.events import news, stored
from pitchnet_lobby.club.events.house_bots import BotAssignment, HouseBots, bot_assignments
from pitchnet_lobby.club.events.model import Event, UnconfirmedError
from pitchnet_lobby.club.events.places import PlayerPlaces
from pitchnet_lobby.club.events.requests import Requester, RequestHandler
from pitchnet_lobby.club.events.runner import EventRunner
from pitchnet_lobby.club.events.seating import Follower
from pitchnet_lobby.club.store import Store
from pitchnet_lobby.club.times import zone_of
from pitchnet_lobby.monitoring import log
from pitchnet_lobby.peer import Peer, wire_frame
from pitchnet_lobby.settings import LobbySettings

STEP_SECONDS: Final = 0.25
"""How often the hall looks for work to do."""
FINISHED_LISTED: Final = 5
"""How many finished events the list of events includes."""
CHAT_LINES_KEPT: Final = 30
"""How many of an event's latest chat lines a new follower is sent."""
CHAT_LINES_PER_MINUTE: Final = 20
"""How many lines one client may say in a minute. Any more are dropped."""
PEERS_PER_TURN: Final = 16
"""How many clients are sent news between yields to the loop, so that no table is held up."""


@dataclass(eq=False)
class _Visitor:
    """What the hall knows of one client that has sent a message about events."""

    person: int = 0
    """Their id in the club, or 0 if the club does not know them."""
    name: str = ""
    """Their name in the club, or "" if the club does not know them."""
    wants_event_list: bool = False
    follow: wire.Follow = field(default_factory=lambda: wire.Follow(0))
    has_request_pending: bool = False
    spoke_at: deque[float] = field(default_factory=lambda: deque(maxlen=CHAT_LINES_PER_MINUTE))
    """When they said each of their latest chat lines."""
    last_sent: dict[type, bytes] = field(default_factory=dict)
    """The last frame of each kind of news, so that only changes are sent."""


class _EventNews(NamedTuple):
    """One event's news, worked out once for all of its followers."""

    places: PlayerPlaces
    placings_frame: bytes
    round_frame: bytes


class EventHall:
    """Runs the club's events for the clients in the hall. While nothing happens, it does no work.

    The lobby must keep `answer_requests` and `run_events` running as tasks.
    """

    def __init__(self, settings: LobbySettings, store: Store, bots: HouseBots) -> None:
        self._settings = settings
        self._store = store
        self._bots = bots
        self._zone = zone_of(settings)
        self._requests = RequestHandler(settings)
        self._queue: asyncio.Queue[tuple[Peer, wire.EventRequest]] = asyncio.Queue()
        self._visitors: dict[Peer, _Visitor] = {}
        self._listed: list[Event] = []
        """The events that clients can see and follow, as they were last read."""
        self._runners: dict[int, EventRunner] = {}
        self._bot_assignments: set[BotAssignment] = set()
        self._chat: dict[int, deque[bytes]] = {}
        self._last_act = max((act.id for act in stored.acts(store.reader)), default=0)
        """The id of the latest act of an organiser that has been announced."""
        self._revision = -1
        """The database's revision when it was last read."""
        self._to_step: set[int] = set()
        """The events that have changed, or whose followers have, since they were last run."""
        self._has_news = False

    def receive(self, peer: Peer, message: wire.ToEvents) -> None:
        """Handle a client's message about events. A request is queued for `answer_requests`."""
        if peer not in self._visitors:
            self._visitors[peer] = _Visitor()
        visitor = self._visitors[peer]
        match message:
            case wire.AskEvents():
                visitor.wants_event_list = True
                self._has_news = True
            case wire.Follow():
                self._follow(peer, visitor, message)
            case wire.SayInEvent(text):
                self._chat_from(visitor, clean_text(text))
            case _ if visitor.has_request_pending:
                peer.send(wire.EventAnswer(False, "Your last request is still being dealt with."))
            case _:
                visitor.has_request_pending = True
                self._queue.put_nowait((peer, message))

    def _follow(self, peer: Peer, visitor: _Visitor, follow: wire.Follow) -> None:
        """Note which event a client follows. A new follower is sent the time and the chat."""
        if follow.event != visitor.follow.event:
            self._identify(peer, visitor)
            visitor.last_sent.clear()
            peer.send(wire.Clock(time.time()))
            for line in self._chat.get(follow.event, ()):
                peer.send_frame(line)
        self._to_step |= {visitor.follow.event, follow.event}
        visitor.follow = follow
        self._has_news = True

    def _identify(self, peer: Peer, visitor: _Visitor) -> None:
        """Look up which of the club's people holds a client's key."""
        player = members.by_key(self._store.reader, peer.key)
        visitor.person = player.id if player else 0
        visitor.name = player.name if player else ""

    def remove_peer(self, peer: Peer) -> None:
        """Forget a client that has left the hall."""
        visitor = self._visitors.pop(peer, None)
        if visitor and visitor.follow.event:
            self._to_step.add(visitor.follow.event)
            self._has_news = True

    # Chat

    def _chat_from(self, visitor: _Visitor, text: str) -> None:
        """Pass on a follower's line, unless the club does not know them or they are flooding."""
        spoke_at = visitor.spoke_at
        is_flood = len(spoke_at) == spoke_at.maxlen and time.monotonic() < spoke_at[0] + 60
        is_listed = any(event.id == visitor.follow.event for event in self._listed)
        if text and visitor.name and is_listed and not is_flood:
            spoke_at.append(time.monotonic())
            self._say(visitor.follow.event, visitor.name, text)

    def _say(self, event_id: int, name: str, text: str) -> None:
        """Send a line to an event's followers, and keep it for later ones. The club has no name."""
        frame = wire_frame(wire.EventChatLine(event_id, name, text, secrets.randbits(32)))
        self._chat.setdefault(event_id, deque(maxlen=CHAT_LINES_KEPT)).append(frame)
        for peer, visitor in self._visitors.items():
            if visitor.follow.event == event_id:
                peer.send_frame(frame)

    # Requests

    async def answer_requests(self) -> None:
        """Answer the queued requests one at a time, until cancelled."""
        while True:
            peer, request = await self._queue.get()
            visitor = self._visitors.get(peer)
            if visitor is None:
                continue
            reply = await self._reply_to(peer, request)
            if isinstance(reply, wire.EventAnswer):
                reply = replace(reply, message=clean_text(reply.message, 900))
            visitor.has_request_pending = False
            peer.send(reply)

    async def _reply_to(self, peer: Peer, request: wire.EventRequest) -> wire.EventReply:
        requester = Requester(peer.person, peer.usage.address)
        answer = partial(self._requests.reply, requester=requester, request=request)
        try:
            return await self._store.write(answer)
        except Exception as error:
            can_confirm = isinstance(error, UnconfirmedError)
            return wire.EventAnswer(False, _report_failure(error), doubted=can_confirm)

    # Running the events

    async def run_events(self) -> None:
        """Move the events on and send their news, until cancelled. A failed step is tried again."""
        while True:
            try:
                await self._step()
            except Exception as error:
                _report_failure(error)
                self._revision = -1  # So that everything is looked at again.
                await asyncio.sleep(5)
            await asyncio.sleep(STEP_SECONDS)

    async def _step(self) -> None:
        """Run each event that needs it, send any news, and start or stop house bots."""
        self._reload()
        changed = self._to_step
        self._to_step = set()
        for event_id, runner in list(self._runners.items()):
            is_due = time.time() >= runner.due_at
            if is_due or runner.is_waiting or event_id in changed:
                present = self._present_at(event_id)
                await self._store.write(partial(runner.step, present=present))
            if is_due:  # A league's night may have begun, which is news but changes no data.
                self._has_news = True
        self._reload()
        if self._has_news:
            self._has_news = False
            await self._publish()
        await self._bots.keep_running(self._bot_assignments, self._store.referee)

    def _reload(self) -> None:
        """Catch up with whatever this lobby or a command has written."""
        revision = self._store.revision()
        if revision == self._revision:
            return
        db = self._store.reader
        # One snapshot: a merge changes a person's id, on which events and visitors must agree.
        db.execute("BEGIN")
        try:
            self._read_events(db)
            self._identify_followers()
            self._announce_acts(db)
        finally:
            db.rollback()
        self._revision = revision
        self._to_step.update(self._runners)
        self._has_news = True

    def _read_events(self, db: sqlite3.Connection) -> None:
        """Read the listed events, and bring the runners, bots and chats into line with them."""
        followed = {visitor.follow.event for visitor in self._visitors.values()}
        before = {event.id: event for event in self._listed if event.id in followed}
        self._listed = stored.listed_events(db, FINISHED_LISTED)
        # A followed event stays listed, even if it is deleted or is not among the latest.
        for event_id in before.keys() - {event.id for event in self._listed}:
            self._listed.append(stored.load(db, event_id) or _as_deleted(before[event_id]))
        self._runners = {
            event.id: self._runners.get(event.id) or EventRunner(self._settings, event.id)
            for event in self._listed
            if event.state != "finished"
        }
        self._bot_assignments = bot_assignments(self._listed)
        listed_ids = {event.id for event in self._listed}
        for event_id in self._chat.keys() - listed_ids:
            del self._chat[event_id]

    def _identify_followers(self) -> None:
        for peer, visitor in self._visitors.items():
            if visitor.follow.event:
                self._identify(peer, visitor)

    def _announce_acts(self, db: sqlite3.Connection) -> None:
        """Put each new act of an organiser in the lobby's log, and in its event's chat."""
        for act in stored.acts(db, after=self._last_act):
            self._last_act = act.id
            log.info("Organiser %s: %s", ascii(act.who), ascii(act.text))
            if act.event:
                self._say(act.event, "", clean_text(act.text, 400))

    def _present_at(self, event_id: int) -> dict[int, Follower]:
        """Return the people who follow an event, by id.

        If a player has several clients, one that sits at a table speaks for them.
        """
        present: dict[int, Follower] = {}
        for peer, visitor in self._visitors.items():
            follow = visitor.follow
            is_there = visitor.person and follow.event == event_id
            if is_there and (follow.at or visitor.person not in present):
                present[visitor.person] = Follower(peer.key, follow.at, follow.began)
        return present

    async def _publish(self) -> None:
        """Send each client the news that has changed for it. This yields to the loop often."""
        if not self._visitors:
            return
        summaries = tuple(news.summary(event, self._zone) for event in self._listed)
        list_for_players = wire_frame(wire.Events(summaries, organiser=False))
        list_for_organisers = wire_frame(wire.Events(summaries, organiser=True))
        organisers = members.organisers_keys(self._store.reader)
        # Whoever begins to follow while this yields is identified from a newer database than the
        # listed events came from, so they get their news in the next step.
        followers = {
            peer: (visitor.follow.event, visitor.person, visitor.name)
            for peer, visitor in self._visitors.items()
        }
        news_of = await self._gather_news({event_id for event_id, _, _ in followers.values()})
        for index, (peer, visitor) in enumerate(list(self._visitors.items())):
            if index % PEERS_PER_TURN == 0:
                await asyncio.sleep(0)
            if visitor.wants_event_list:
                event_list = list_for_organisers if peer.key in organisers else list_for_players
                _send_if_changed(peer, visitor, wire.Events, event_list)
            event_id, person, name = followers.get(peer, (0, 0, ""))
            if event_id in news_of and event_id == visitor.follow.event:
                event_news = news_of[event_id]
                place = event_news.places.place_of(person, name, peer.key)
                _send_if_changed(peer, visitor, wire.Placings, event_news.placings_frame)
                _send_if_changed(peer, visitor, wire.PlayerPlace, wire_frame(place))
                # This goes last: once it says that the event is over, a client leaves.
                _send_if_changed(peer, visitor, wire.RoundNews, event_news.round_frame)

    async def _gather_news(self, event_ids: set[int]) -> dict[int, _EventNews]:
        """Work out the news of each of these events that is listed."""
        now = time.time()
        referee = self._store.referee()
        news_of = {}
        for event in self._listed:
            if event.id not in event_ids:
                continue
            await asyncio.sleep(0)
            placings_frame = wire_frame(news.placings(event))
            await asyncio.sleep(0)
            places = PlayerPlaces(event, self._present_at(event.id), referee, self._zone, now)
            round_frame = wire_frame(news.round_news(event, self._zone, now))
            news_of[event.id] = _EventNews(places, placings_frame, round_frame)
        return news_of


def _as_deleted(event: Event) -> Event:
    """Return a finished, empty copy of a deleted event, so that its followers leave it."""
    return replace(event, state="finished", entries=[], rounds=[])


def _send_if_changed(peer: Peer, visitor: _Visitor, kind: type, frame: bytes) -> None:
    if visitor.last_sent.get(kind) != frame:
        peer.send_frame(frame)
    visitor.last_sent[kind] = frame


def _report_failure(error: Exception) -> str:
    """Return what to tell a player about an error, and log any that is not a plain refusal."""
    if isinstance(error, PitchError) and not isinstance(error, StorageError):
        return str(error)
    log.error("Events could not go on: %s", error, exc_info=not isinstance(error, ClubError))
    return "The club cannot do that just now. Try again."
