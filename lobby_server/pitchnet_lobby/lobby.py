"""A connection's way in: its address is counted, its key proven, and its place found."""

import asyncio
from ipaddress import ip_network
from typing import Final

from websockets.http11 import Request, Response

from pitchnet.rules import Rules
from pitchnet.wire.greeting import (
    PROTOCOL_VERSION,
    Hello,
    LobbyChallenge,
    Person,
    RefusalCode,
    read_hello,
    refusal,
)
from pitchnet.wire.hall import HALL_PATH, Welcome
from pitchnet.wording.text import clean_name, clean_text
from pitchnet_lobby.addresses import Usage, client_address, is_trusted
from pitchnet_lobby.hall import Hall
from pitchnet_lobby.hooks import Hooks
from pitchnet_lobby.hosts import check_host
from pitchnet_lobby.peer import Peer
from pitchnet_lobby.rooms import Rooms
from pitchnet_lobby.routes import ROOMS_PATH, answer_request, is_socket_path, local_path
from pitchnet_lobby.settings import MAX_MOTD_CHARS, LobbySettings
from pitchnet_lobby.tally import KeyedCounts, log

SHARED_BUFFERS: Final = 16
SPARE_CONNECTIONS: Final = 64
"""Past a limit, this many more are let in far enough to be told so."""
TICK_SLICES: Final = 20
"""Peers are looked over in slices, so that a full lobby never stops for all of them at once."""


class Lobby:
    def __init__(
        self, settings: LobbySettings, rules: Rules | None, hooks: Hooks, tally: KeyedCounts
    ) -> None:
        self.settings = settings
        self.tally = tally
        self.peers: set[Peer] = set()
        self.rooms = Rooms(settings, self.tally)
        name, motd = clean_text(settings.name), clean_text(settings.motd, MAX_MOTD_CHARS)
        self.hall = Hall(Welcome(name, motd, rules), hooks)
        self._hooks = hooks
        self._greetings: set[asyncio.Task[None]] = set()
        self._answers: dict[Peer, asyncio.Task[None]] = {}
        self._usage: dict[str, Usage] = {}
        self._proxies = [ip_network(text, strict=False) for text in settings.trusted_proxies]

    def connected(self, peer: Peer) -> None:
        direct = _direct_address(peer)
        self.peers.add(peer)
        self._count(peer, client_address(direct, (), ()))
        excess = len(self.peers) - self.settings.max_connections
        if not is_trusted(direct, self._proxies):
            excess = max(excess, peer.usage.connections - self.settings.connections_per_address)
        if excess > SPARE_CONNECTIONS:
            peer.drop(RefusalCode.LIMIT)

    def disconnected(self, peer: Peer) -> None:
        self.peers.remove(peer)
        if answer := self._answers.pop(peer, None):
            answer.cancel()
        peer.usage.connections -= 1

    def _count(self, peer: Peer, address: str) -> None:
        if address not in self._usage:
            self._usage[address] = Usage(address, self.settings.wrong_invites_per_minute)
        peer.usage = self._usage[address]
        peer.usage.connections += 1

    def route(self, peer: Peer, request: Request) -> Response | None:
        """Let a WebSocket through, or give None and answer a plain HTTP request later."""
        if self._proxies:
            peer.usage.connections -= 1
            forwarded = request.headers.get_all("X-Forwarded-For")
            self._count(peer, client_address(_direct_address(peer), forwarded, self._proxies))
        peer.path = local_path(request, self.settings)
        if not is_socket_path(peer.path, self.settings):
            self._answers[peer] = asyncio.create_task(self._answer(peer, request))
            return None
        asyncio.get_running_loop().call_soon(self._challenge, peer)
        return peer.protocol.accept(request)

    async def _answer(self, peer: Peer, request: Request) -> None:
        peer.respond(await answer_request(peer, request, self.settings, self._hooks))

    def _challenge(self, peer: Peer) -> None:
        if len(self.peers) > self.settings.max_connections:
            peer.dismiss(refusal(RefusalCode.LIMIT, "This lobby is full. Try again later."))
        elif peer.usage.connections > self.settings.connections_per_address:
            crowded = "Your address has as many connections as this lobby allows."
            peer.dismiss(refusal(RefusalCode.LIMIT, crowded))
        else:
            peer.tell(LobbyChallenge(PROTOCOL_VERSION, peer.nonce))

    def greet(self, peer: Peer, hello: bytes | str) -> None:
        self._greetings.add(task := asyncio.create_task(self._greet(peer, hello)))
        task.add_done_callback(self._greetings.discard)

    async def _greet(self, peer: Peer, frame: bytes | str) -> None:
        try:
            await self._admit(peer, read_hello(frame, peer.nonce, peer.path))
        except Exception as error:
            peer.dismiss_for(error)
        peer.resume()

    async def _admit(self, peer: Peer, hello: Hello) -> None:
        if not self._hooks.is_own_program(hello):
            check_host(self.settings, hello.host)
        peer.person = Person(hello.key, clean_name(hello.name))
        await self._hooks.admit(peer, hello)
        if peer.dismissed:
            return
        if peer.path == HALL_PATH:
            self.hall.enter(peer, hello)
        else:
            self.rooms.enter(peer, hello, peer.path.removeprefix(ROOMS_PATH))

    async def keep_time(self) -> None:
        """Tick once a second: ping the quiet, drop the dead, and let the limits recover."""
        while True:
            await self._tick_peers()
            self.tally.tick()
            for usage in list(self._usage.values()):
                usage.tick()
                if usage.unused:
                    del self._usage[usage.address]

    async def _tick_peers(self) -> None:
        peers = list(self.peers)
        slices = min(TICK_SLICES, 1 + len(peers) // 250)
        backlog: list[tuple[int, Peer]] = []
        for first in range(slices):
            await asyncio.sleep(1 / slices)
            for peer in peers[first::slices]:
                if peer not in self.peers:
                    continue
                try:
                    if size := peer.transport.get_write_buffer_size():
                        backlog.append((size, peer))
                    peer.tick()
                except Exception as error:  # Without the clock, no limit would ever recover.
                    log.error("A fault closed one connection", exc_info=error)
                    peer.drop(RefusalCode.UNAVAILABLE)
        self._shed(backlog)

    def _shed(self, backlog: list[tuple[int, Peer]]) -> None:
        total = sum(size for size, _ in backlog)
        for size, peer in sorted(backlog, key=lambda pair: -pair[0]):
            if total > SHARED_BUFFERS * self.settings.send_buffer_bytes:
                peer.drop("stopped-reading")
                total -= size


def _direct_address(peer: Peer) -> str:
    return str((peer.transport.get_extra_info("peername") or ("",))[0])
