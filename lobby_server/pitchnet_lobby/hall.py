"""The hall: who is here, the tables that hosts advertise, and quick match."""

import asyncio
import secrets
from itertools import islice
from typing import Final, TypeAlias

from msgspec.structs import replace

from pitchnet.rules import DEFAULT_PRESET, PRESETS, Rules
from pitchnet.wire import hall as wire
from pitchnet.wire.greeting import Hello
from pitchnet.wire.invite import derived_code
from pitchnet.wording.text import clean_name
from pitchnet_lobby.hooks import Hooks
from pitchnet_lobby.peer import Peer, wire_frame
from pitchnet_lobby.rooms import duplicate, replaced

# With the longest names and rules, these fill most of a frame.
MAX_LISTED_TABLES: Final = 40
MAX_LISTED_PEOPLE: Final = 100
MAX_LISTED_POOLS: Final = 12
LISTING_PAUSE_SECONDS: Final = 0.2
LISTINGS_PER_SECOND: Final = 1000
MESSAGE_COST: Final = 20
"""A message here can reach many people, so it counts as this many against the rate."""

_Wish: TypeAlias = tuple[Rules, bool]


class Hall:
    def __init__(self, welcome: wire.Welcome, hooks: Hooks) -> None:
        self._welcome = welcome
        self._hooks = hooks
        self.visitors: dict[bytes, list[Peer]] = {}
        self._returned: set[Peer] = set()
        self._browsers: set[Peer] = set()
        self._adverts: dict[Peer, wire.Advert] = {}
        self._pools: dict[_Wish, list[Peer]] = {}
        self._seekers: dict[bytes, tuple[Peer, _Wish]] = {}
        self._listing: bytes | None = None
        self._next_listing: asyncio.TimerHandle | None = None

    def enter(self, peer: Peer, hello: Hello) -> None:
        self.visitors.setdefault(peer.key, []).append(peer)
        if hello.intent == "return":
            self._returned.add(peer)
        peer.settle_in(self)
        peer.tell(replace(self._welcome, referee=self._hooks.referee_key()))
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
                peer.push(self._current_listing())
            case wire.Seek(rules, rated):
                rules = rules or self._welcome.rules or PRESETS[DEFAULT_PRESET]
                self._seek(peer, (rules, rated and self._hooks.referee_key() is not None))
            case wire.Unseek():
                self._unseek(peer)
            case wire.AskLadder():
                peer.tell(self._hooks.ladder())
            case wire.Upload():
                self._hooks.upload(peer, message)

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

    def _seek(self, peer: Peer, wish: _Wish) -> None:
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
        if len(self._pools[wish]) == wish[0].players:
            self._match(wish)
        self._pool_changed(wish)

    def _unseek(self, peer: Peer) -> None:
        seeker = self._seekers.get(peer.key)
        if seeker is not None and seeker[0] is peer:
            wish = self._seekers.pop(peer.key)[1]
            self._pools[wish].remove(peer)
            if not self._pools[wish]:
                del self._pools[wish]
            self._pool_changed(wish)

    def _match(self, wish: _Wish) -> None:
        (rules, rated), pool = wish, self._pools.pop(wish)
        code = derived_code(secrets.token_bytes())
        matched = wire.Matched(code, rules, tuple(peer.person for peer in pool), rated)
        for peer in pool:
            del self._seekers[peer.key]
            peer.tell(matched)

    def _pool_changed(self, wish: _Wish) -> None:
        pool = self._pools.get(wish, [])
        for peer in pool:
            peer.tell(wire.Waiting(wire.Pool(*wish, len(pool))))
        self._changed()

    def _changed(self) -> None:
        """Changes are gathered, and the more people look, the longer."""
        self._listing = None
        if self._browsers and self._next_listing is None:
            pause = LISTING_PAUSE_SECONDS + len(self._browsers) / LISTINGS_PER_SECOND
            self._next_listing = asyncio.get_running_loop().call_later(pause, self._publish)

    def _publish(self) -> None:
        self._next_listing = None
        listing = self._current_listing()
        for peer in self._browsers:
            peer.push(listing)

    def _current_listing(self) -> bytes:
        if self._listing is None:
            by_code: dict[str, wire.Advert] = {}
            for advert in self._adverts.values():
                by_code.setdefault(advert.code, advert)
            tables = sorted(by_code.values(), key=lambda it: (it.started, not it.free_seats))
            people = (peers[-1].person for peers in self.visitors.values())
            pools = (wire.Pool(*wish, len(pool)) for wish, pool in self._pools.items())
            listing = wire.Listing(
                tuple(tables[:MAX_LISTED_TABLES]),
                tuple(islice(people, MAX_LISTED_PEOPLE)),
                tuple(islice(pools, MAX_LISTED_POOLS)),
                table_count=len(tables),
                online_count=len(self.visitors),
            )
            self._listing = wire_frame(listing)
        return self._listing
