"""The hall: who is here, the tables that hosts advertise, and quick match."""

import asyncio
import secrets
from functools import lru_cache
from itertools import islice
from typing import Any, Final, TypeAlias

from msgspec.structs import replace

from pitchnet.rules import DEFAULT_PRESET, PRESETS, Rules
from pitchnet.wire import hall as wire
from pitchnet.wire.codec import MAX_FRAME_BYTES, Features, encode
from pitchnet.wire.greeting import Hello, Reason, refusal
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

_NEWER_HOUSE_RULES: Final = (
    "The house rules here need a newer pitchnet. Upgrade yours to play them."
)

_Wish: TypeAlias = bytes
"""An encoded `Seek`, so that rules compare without being understood."""


@lru_cache(16)
def _shared_set(features: Features) -> frozenset[str]:
    """Most visitors have the same features, so they share one set."""
    return frozenset(features)


class Hall:
    def __init__(self, welcome: wire.Welcome, hooks: Hooks) -> None:
        self._welcome = welcome
        self._hooks = hooks
        self.visitors: dict[bytes, list[Peer]] = {}
        self._features: dict[Peer, frozenset[str]] = {}
        self._returned: set[Peer] = set()
        self._browsers: set[Peer] = set()
        self._adverts: dict[Peer, wire.Advert] = {}
        self._pools: dict[_Wish, tuple[wire.Seek, list[Peer]]] = {}
        self._seekers: dict[bytes, tuple[Peer, _Wish]] = {}
        self._listings: dict[bool, bytes] = {}
        self._next_listing: asyncio.TimerHandle | None = None

    def enter(self, peer: Peer, hello: Hello) -> None:
        self.visitors.setdefault(peer.key, []).append(peer)
        if hello.intent == "return":
            self._returned.add(peer)
        self._features[peer] = _shared_set(hello.features)
        peer.settle_in(self)
        welcome = replace(
            self._welcome,
            referee=self._hooks.referee_key(),
            features=wire.HALL_FEATURES,
            member=peer.person.name if hello.member_code else "",
        )
        if not self._can_play_house_rules(peer):
            welcome = replace(
                welcome, rules=None, motd=f"{_NEWER_HOUSE_RULES} {welcome.motd}".strip()
            )
        peer.tell(self._hooks.welcome(welcome, self._features[peer]))
        self._hooks.entered_hall(peer)
        self._changed()

    def features_of(self, peer: Peer) -> frozenset[str]:
        return self._features[peer]

    def _can_play_house_rules(self, peer: Peer) -> bool:
        return self._welcome.rules is None or self._welcome.rules.requires <= self._features[peer]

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
                peer.push(self._listing_for(peer))
            case wire.Seek():
                self._seek(peer, self._settled(peer, message))
            case wire.Unseek():
                self._unseek(peer)
            case wire.AskLadder():
                peer.tell(self._hooks.ladder())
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
        del self._features[peer]
        self._changed()

    def _advertise(self, peer: Peer, table: wire.Advert | None) -> None:
        if table is None:
            self._adverts.pop(peer, None)
        else:
            self._adverts[peer] = replace(table, players=tuple(map(clean_name, table.players)))
        self._changed()

    def _settled(self, peer: Peer, seek: wire.Seek) -> wire.Seek:
        """What this lobby makes of a seek: it has rules, and is rated only if it can be."""
        if seek.rules is None and not self._can_play_house_rules(peer):
            raise refusal(Reason.VERSION, _NEWER_HOUSE_RULES)
        rules = seek.rules or self._welcome.rules or PRESETS[DEFAULT_PRESET]
        rated = seek.rated and self._hooks.referee_key() is not None
        if rated and not isinstance(rules, Rules):
            raise refusal(Reason.VERSION, "This lobby needs an upgrade to rate those rules.")
        return wire.Seek(rules, rated)

    def _seek(self, peer: Peer, seek: wire.Seek) -> None:
        wish = encode(seek)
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
        self._pools.setdefault(wish, (seek, []))[1].append(peer)
        self._pool_changed(wish)

    def _unseek(self, peer: Peer) -> None:
        seeker = self._seekers.get(peer.key)
        if seeker is not None and seeker[0] is peer:
            wish = self._seekers.pop(peer.key)[1]
            self._pools[wish][1].remove(peer)
            self._pool_changed(wish)

    def _pool_changed(self, wish: _Wish) -> None:
        seek, peers = self._pools[wish]
        rules: Any = seek.rules  # They go back only to those who asked for them.
        news: wire.FromHall = wire.Waiting(wire.Pool(rules, seek.rated, len(peers)))
        is_full = len(peers) == (rules.players if isinstance(rules, Rules) else rules["players"])
        if is_full:
            people = tuple(peer.person for peer in peers)
            news = wire.Matched(derived_code(secrets.token_bytes()), rules, people, seek.rated)
        if is_full or not peers:
            del self._pools[wish]
        for peer in peers:
            if is_full:
                del self._seekers[peer.key]
            peer.tell(news)
        self._changed()

    def _changed(self) -> None:
        """Changes are gathered, and the more people look, the longer."""
        self._listings.clear()
        if self._browsers and self._next_listing is None:
            pause = LISTING_PAUSE_SECONDS + len(self._browsers) / LISTINGS_PER_SECOND
            self._next_listing = asyncio.get_running_loop().call_later(pause, self._publish)

    def _publish(self) -> None:
        self._next_listing = None
        for peer in self._browsers:
            peer.push(self._listing_for(peer))

    def _listing_for(self, peer: Peer) -> bytes:
        any_rules = wire.ANY_RULES in self._features[peer]
        if any_rules not in self._listings:
            self._listings[any_rules] = wire_frame(self._listing(any_rules))
        return self._listings[any_rules]

    def _listing(self, any_rules: bool) -> wire.Listing:
        """A released client loses a whole listing to one unknown option, so it is shown none."""

        def readable(rules: object) -> bool:
            return any_rules or (isinstance(rules, Rules) and not rules.requires)

        by_code: dict[str, wire.Advert] = {}
        for advert in self._adverts.values():
            if readable(advert.rules):
                by_code.setdefault(advert.code, advert)
        tables = sorted(by_code.values(), key=lambda it: (it.started, not it.free_seats))
        people = (peers[-1].person for peers in self.visitors.values())
        pools = (
            wire.Pool(seek.rules, seek.rated, len(peers))
            for seek, peers in self._pools.values()
            if seek.rules and readable(seek.rules)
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
