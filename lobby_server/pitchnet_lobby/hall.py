"""The hall: who is here, the tables that hosts advertise, and quick match."""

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
from pitchnet_lobby.rooms import duplicate, replaced

MAX_LISTED_TABLES: Final = 40
MAX_LISTED_PEOPLE: Final = 100
MAX_LISTED_POOLS: Final = 12
LISTING_PAUSE_SECONDS: Final = 0.2
LISTINGS_PER_SECOND: Final = 1000
MESSAGE_COST: Final = 20
"""A message here can reach many people, so it counts as this many against the rate."""


class _Terms(NamedTuple):
    """What the players in one pool have asked for."""

    rules: Rules
    rated: bool


class Hall:
    def __init__(self, welcome: wire.Welcome, hooks: Hooks) -> None:
        self._welcome = welcome
        self._hooks = hooks
        self.visitors: dict[bytes, list[Peer]] = {}
        self._returned: set[Peer] = set()
        self._browsers: set[Peer] = set()
        self._adverts: dict[Peer, wire.Advert] = {}
        self._pools: dict[_Terms, list[Peer]] = {}
        self._seekers: dict[bytes, tuple[Peer, _Terms]] = {}
        self._cached_listing = b""
        self._next_listing: asyncio.TimerHandle | None = None

    def enter(self, peer: Peer, hello: Hello) -> None:
        self.visitors.setdefault(peer.key, []).append(peer)
        if hello.intent == "return":
            self._returned.add(peer)
        peer.settle_in(self)
        welcome = replace(
            self._welcome,
            referee=self._hooks.referee_key(),
            member=self._hooks.member_name(peer.key),
        )
        peer.tell(self._hooks.welcome(welcome))
        self._hooks.entered_hall(peer)
        self._changed()

    def receive(self, peer: Peer, frame: bytes | str) -> None:
        message = wire.decode_to_hall(frame)
        peer.spend(min(MESSAGE_COST, peer.keeper.settings.messages_per_second) - 1)
        if peer.dismissed:
            return
        match message:
            case wire.Advertise(table):
                self._advertise(peer, table)
            case wire.Browse():
                self._browsers.add(peer)
                peer.push(self._listing_frame())
            case wire.Seek():
                self._seek(peer, self._settled(message))
            case wire.Unseek():
                self._unseek(peer)
            case wire.AskLadder():
                self._hooks.send_ladder(peer)
            case wire.Upload():
                self._hooks.upload(peer, message)
            case _:
                self._hooks.event_message(peer, message)

    def leave(self, peer: Peer) -> None:
        self._unseek(peer)
        self._adverts.pop(peer, None)
        self._browsers.discard(peer)
        self._returned.discard(peer)
        self.visitors[peer.key].remove(peer)
        if not self.visitors[peer.key]:
            del self.visitors[peer.key]
        self._hooks.left_hall(peer)
        self._changed()

    def _advertise(self, peer: Peer, table: wire.Advert | None) -> None:
        if table is None:
            self._adverts.pop(peer, None)
        else:
            self._adverts[peer] = replace(table, players=tuple(map(clean_name, table.players)))
        self._changed()

    def _settled(self, seek: wire.Seek) -> _Terms:
        """Fill in the rules of a seek, and rate it only if this lobby can."""
        rules = seek.rules or self._welcome.rules or PRESETS[DEFAULT_PRESET]
        return _Terms(rules, seek.rated and self._hooks.referee_key() is not None)

    def _seek(self, peer: Peer, wish: _Terms) -> None:
        rival, old_wish = self._seekers.get(peer.key, (peer, None))
        if rival is not peer:
            if peer not in self._returned:
                raise duplicate()
            rival.dismiss(replaced())
            self._unseek(rival)
        elif old_wish == wish:
            return
        self._unseek(peer)
        self._seekers[peer.key] = (peer, wish)
        self._pools.setdefault(wish, []).append(peer)
        self._pool_changed(wish)

    def _unseek(self, peer: Peer) -> None:
        seeker = self._seekers.get(peer.key)
        if seeker is not None and seeker[0] is peer:
            wish = self._seekers.pop(peer.key)[1]
            self._pools[wish].remove(peer)
            self._pool_changed(wish)

    def _pool_changed(self, wish: _Terms) -> None:
        peers = self._pools[wish]
        rules, rated = wish
        news: wire.FromHall = wire.Waiting(wire.Pool(rules, rated, len(peers)))
        is_full = len(peers) == rules.players
        if is_full:
            people = tuple(peer.person for peer in peers)
            news = wire.Matched(derived_code(secrets.token_bytes()), rules, people, rated)
        if is_full or not peers:
            del self._pools[wish]
        for peer in peers:
            if is_full:
                del self._seekers[peer.key]
            peer.tell(news)
        self._changed()

    def _changed(self) -> None:
        """Changes are gathered, and the more people look, the longer."""
        self._cached_listing = b""
        if self._browsers and self._next_listing is None:
            pause = LISTING_PAUSE_SECONDS + len(self._browsers) / LISTINGS_PER_SECOND
            self._next_listing = asyncio.get_running_loop().call_later(pause, self._publish)

    def _publish(self) -> None:
        self._next_listing = None
        for peer in self._browsers:
            peer.push(self._listing_frame())

    def _listing_frame(self) -> bytes:
        self._cached_listing = self._cached_listing or wire_frame(self._listing())
        return self._cached_listing

    def _listing(self) -> wire.Listing:
        by_code: dict[str, wire.Advert] = {}
        for advert in self._adverts.values():
            by_code.setdefault(advert.code, advert)
        tables = sorted(by_code.values(), key=lambda it: (it.started, not it.free_seats))
        people = (peers[-1].person for peers in self.visitors.values())
        pools = (wire.Pool(*wish, len(peers)) for wish, peers in self._pools.items())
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
