"""The lobby's hall: it lists who is online and the tables on offer, and makes quick matches.

Messages about the ladder and events also arrive here, and are passed on to the club's hooks.
"""

import asyncio
import secrets
from itertools import islice
from typing import Final, NamedTuple

from msgspec.structs import replace

from pitchnet.rules import DEFAULT_PRESET, PRESETS, Rules
from pitchnet.wire import hall as wire
from pitchnet.wire.codec import MAX_FRAME_BYTES, encode
from pitchnet.wire.greeting import Hello
from pitchnet.wire.invite import derived_code
from pitchnet.wording.text import clean_name
from pitchnet_lobby.hooks import Hooks
from pitchnet_lobby.peer import Peer, wire_frame
from pitchnet_lobby.rooms import duplicate_refusal, replaced_refusal

MAX_LISTED_TABLES: Final = 40
MAX_LISTED_PEOPLE: Final = 100
MAX_LISTED_POOLS: Final = 12
LISTING_PAUSE_SECONDS: Final = 0.2
"""The shortest wait between a change and the new listing, in which further changes gather."""
LISTINGS_PER_SECOND: Final = 1000
"""The wait grows with the number of subscribers, so that no more than this are sent in all."""
MESSAGE_COST: Final = 20
"""A message to the hall can reach many people, so it counts as this many against the rate limit."""


class _PoolKey(NamedTuple):
    """What the players in one quick-match pool have all asked for."""

    rules: Rules
    rated: bool


class _Seeker(NamedTuple):
    """A connection that waits for a quick match, and the pool in which it waits."""

    peer: Peer
    pool: _PoolKey


class Hall:
    """The state of one lobby's hall, and the handling of each message that is sent to it."""

    def __init__(self, welcome: wire.Welcome, hooks: Hooks) -> None:
        self._welcome = welcome
        self._hooks = hooks
        self.visitors: dict[bytes, list[Peer]] = {}
        """Each key's connections to the hall, the oldest first."""
        self._returning: set[Peer] = set()
        """Connections with the intent `return`, which may take over their key's place in a pool."""
        self._subscribers: set[Peer] = set()
        """Connections that have sent `Browse`, and get a new listing after each change."""
        self._adverts: dict[Peer, wire.Advert] = {}
        self._pools: dict[_PoolKey, list[Peer]] = {}
        self._seekers: dict[bytes, _Seeker] = {}
        self._cached_listing = b""
        self._listing_timer: asyncio.TimerHandle | None = None

    def enter(self, peer: Peer, hello: Hello) -> None:
        """Add an admitted peer to the hall, and send it the welcome."""
        self.visitors.setdefault(peer.key, []).append(peer)
        if hello.intent == "return":
            self._returning.add(peer)
        peer.enter(self)
        welcome = replace(
            self._welcome,
            referee=self._hooks.referee_key(),
            member=self._hooks.member_name(peer.key),
        )
        peer.send(self._hooks.amend_welcome(welcome))
        self._hooks.entered_hall(peer)
        self._listing_changed()

    def receive(self, peer: Peer, frame: bytes | str) -> None:
        """Decode one message from a visitor, and act on it."""
        message = wire.decode_to_hall(frame)
        cost = min(MESSAGE_COST, peer.manager.settings.messages_per_second)
        peer.charge(cost - 1)  # The frame itself has already counted as one.
        if peer.is_closing:
            return
        match message:
            case wire.Advertise(table):
                self._advertise(peer, table)
            case wire.Browse():
                self._subscribers.add(peer)
                peer.send_frame(self._listing_frame())
            case wire.Seek():
                self._join_pool(peer, self._pool_for(message))
            case wire.Unseek():
                self._leave_pool(peer)
            case wire.AskLadder():
                self._hooks.send_ladder(peer)
            case wire.Upload():
                self._hooks.receive_upload(peer, message)
            case _:
                self._hooks.receive_event_message(peer, message)

    def leave(self, peer: Peer) -> None:
        """Remove a visitor, with its advert and its place in a pool."""
        self._leave_pool(peer)
        self._adverts.pop(peer, None)
        self._subscribers.discard(peer)
        self._returning.discard(peer)
        self.visitors[peer.key].remove(peer)
        if not self.visitors[peer.key]:
            del self.visitors[peer.key]
        self._hooks.left_hall(peer)
        self._listing_changed()

    def _advertise(self, peer: Peer, table: wire.Advert | None) -> None:
        if table is None:
            self._adverts.pop(peer, None)
        else:
            self._adverts[peer] = replace(table, players=tuple(map(clean_name, table.players)))
        self._listing_changed()

    # Quick match

    def _pool_for(self, seek: wire.Seek) -> _PoolKey:
        """Choose the pool: fill in missing rules, and rate the game only if there is a ladder."""
        rules = seek.rules or self._welcome.rules or PRESETS[DEFAULT_PRESET]
        return _PoolKey(rules, seek.rated and self._hooks.referee_key() is not None)

    def _join_pool(self, peer: Peer, pool: _PoolKey) -> None:
        """Put the peer in a pool. A key waits in only one pool, on only one connection."""
        earlier = self._seekers.get(peer.key)
        if earlier == _Seeker(peer, pool):
            return
        if earlier is not None and earlier.peer is not peer:
            if peer not in self._returning:
                raise duplicate_refusal()
            earlier.peer.refuse(replaced_refusal())
            self._leave_pool(earlier.peer)
        self._leave_pool(peer)
        self._seekers[peer.key] = _Seeker(peer, pool)
        self._pools.setdefault(pool, []).append(peer)
        self._pool_changed(pool)

    def _leave_pool(self, peer: Peer) -> None:
        seeker = self._seekers.get(peer.key)
        if seeker is not None and seeker.peer is peer:
            del self._seekers[peer.key]
            self._pools[seeker.pool].remove(peer)
            self._pool_changed(seeker.pool)

    def _pool_changed(self, pool: _PoolKey) -> None:
        """Match the pool's players if they fill a table, or else tell them how many now wait."""
        peers = self._pools[pool]
        if len(peers) == pool.rules.players:
            self._match(pool)
        elif peers:
            waiting = wire.Waiting(wire.Pool(pool.rules, pool.rated, len(peers)))
            for peer in peers:
                peer.send(waiting)
        else:
            del self._pools[pool]
        self._listing_changed()

    def _match(self, pool: _PoolKey) -> None:
        """Close a full pool, and send its players the code of a new room."""
        peers = self._pools.pop(pool)
        code = derived_code(secrets.token_bytes())
        people = tuple(peer.person for peer in peers)
        matched = wire.Matched(code, pool.rules, people, pool.rated)
        for peer in peers:
            del self._seekers[peer.key]
            peer.send(matched)

    # The listing

    def _listing_changed(self) -> None:
        """Schedule a new listing for the subscribers, unless one is already due."""
        self._cached_listing = b""
        if self._subscribers and self._listing_timer is None:
            pause = LISTING_PAUSE_SECONDS + len(self._subscribers) / LISTINGS_PER_SECOND
            self._listing_timer = asyncio.get_running_loop().call_later(pause, self._send_listing)

    def _send_listing(self) -> None:
        self._listing_timer = None
        for peer in self._subscribers:
            peer.send_frame(self._listing_frame())

    def _listing_frame(self) -> bytes:
        if not self._cached_listing:
            self._cached_listing = wire_frame(self._build_listing())
        return self._cached_listing

    def _build_listing(self) -> wire.Listing:
        """List the tables, people and pools, cut to fit one frame. Joinable tables come first."""
        by_code: dict[str, wire.Advert] = {}
        for advert in self._adverts.values():
            by_code.setdefault(advert.code, advert)
        tables = sorted(by_code.values(), key=lambda table: (table.started, not table.free_seats))
        people = (peers[-1].person for peers in self.visitors.values())
        pools = (
            wire.Pool(pool.rules, pool.rated, len(peers)) for pool, peers in self._pools.items()
        )
        listing = wire.Listing(
            tuple(tables[:MAX_LISTED_TABLES]),
            tuple(islice(people, MAX_LISTED_PEOPLE)),
            tuple(islice(pools, MAX_LISTED_POOLS)),
            table_count=len(tables),
            online_count=len(self.visitors),
        )
        while len(encode(listing)) > MAX_FRAME_BYTES:
            listing = replace(listing, tables=listing.tables[:-5])
        return listing
