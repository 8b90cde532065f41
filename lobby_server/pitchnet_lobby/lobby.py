"""The lobby itself, which keeps all connections and admits each to the hall or a room.

A new connection is counted against its address's limits, and is routed by its path. A WebSocket is
then challenged to prove its key, and a plain HTTP request gets a page. `server.py` does the
listening.
"""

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
from pitchnet_lobby.addresses import AddressUsage, client_address, is_trusted_proxy
from pitchnet_lobby.hall import Hall
from pitchnet_lobby.hooks import Hooks
from pitchnet_lobby.hosts import check_host
from pitchnet_lobby.monitoring import LobbyStats, log
from pitchnet_lobby.peer import Peer
from pitchnet_lobby.rooms import Rooms
from pitchnet_lobby.routes import ROOMS_PATH, answer_request, is_socket_path, local_path
from pitchnet_lobby.settings import MAX_MOTD_CHARS, LobbySettings

SHARED_BUFFERS: Final = 16
"""All peers together may have this many times `send_buffer_bytes` waiting to be sent."""
SPARE_CONNECTIONS: Final = 64
"""Past a limit, this many more connections get as far as a refusal. Others are just dropped."""
TICK_SLICES: Final = 20
"""Peers are ticked in up to this many batches, so that a full lobby never pauses for long."""


class Lobby:
    """One running lobby: its connections, its hall and its rooms.

    Each `Peer` calls `connected`, `route`, `greet` and `disconnected`, in that order. `rules` are
    the house rules, if there are any.
    """

    def __init__(
        self, settings: LobbySettings, rules: Rules | None, hooks: Hooks, stats: LobbyStats
    ) -> None:
        self.settings = settings
        self.stats = stats
        self.peers: set[Peer] = set()
        """Every open connection, whether or not it has been admitted."""
        self.rooms = Rooms(settings, self.stats)
        name = clean_text(settings.name)
        motd = clean_text(settings.motd, MAX_MOTD_CHARS)
        self.hall = Hall(Welcome(name, motd, rules), hooks)
        self._hooks = hooks
        self._greeting_tasks: set[asyncio.Task[None]] = set()
        self._page_tasks: dict[Peer, asyncio.Task[None]] = {}
        self._usage: dict[str, AddressUsage] = {}
        self._proxies = [ip_network(text, strict=False) for text in settings.trusted_proxies]

    def connected(self, peer: Peer) -> None:
        """Register a new connection, and drop it at once if it is far over a limit."""
        direct = _direct_address(peer)
        self.peers.add(peer)
        self._count_against(peer, client_address(direct, forwarded=(), proxies=()))
        excess = len(self.peers) - self.settings.max_connections
        if not is_trusted_proxy(direct, self._proxies):
            excess = max(excess, peer.usage.connections - self.settings.connections_per_address)
        if excess > SPARE_CONNECTIONS:
            peer.drop(RefusalCode.LIMIT)

    def disconnected(self, peer: Peer) -> None:
        """Forget a closed connection, and stop making any page that it asked for."""
        self.peers.remove(peer)
        if page_task := self._page_tasks.pop(peer, None):
            page_task.cancel()
        peer.usage.connections -= 1

    def _count_against(self, peer: Peer, address: str) -> None:
        if address not in self._usage:
            self._usage[address] = AddressUsage(address, self.settings.wrong_invites_per_minute)
        peer.usage = self._usage[address]
        peer.usage.connections += 1

    def route(self, peer: Peer, request: Request) -> Response | None:
        """Return the answer to a WebSocket handshake, or start to make a page and return None."""
        if self._proxies:  # Only the request's headers say whom a proxy is passing on.
            peer.usage.connections -= 1
            forwarded = request.headers.get_all("X-Forwarded-For")
            self._count_against(
                peer, client_address(_direct_address(peer), forwarded, self._proxies)
            )
        peer.path = local_path(request, self.settings)
        if not is_socket_path(peer.path, self.settings):
            self._page_tasks[peer] = asyncio.create_task(self._send_page(peer, request))
            return None
        asyncio.get_running_loop().call_soon(self._challenge, peer)
        return peer.protocol.accept(request)

    async def _send_page(self, peer: Peer, request: Request) -> None:
        peer.respond(await answer_request(peer, request, self.settings, self._hooks))

    def _challenge(self, peer: Peer) -> None:
        """Ask the peer to prove its key, or refuse it if a limit on connections is passed."""
        if len(self.peers) > self.settings.max_connections:
            peer.refuse(refusal(RefusalCode.LIMIT, "This lobby is full. Try again later."))
        elif peer.usage.connections > self.settings.connections_per_address:
            crowded = "Your address has as many connections as this lobby allows."
            peer.refuse(refusal(RefusalCode.LIMIT, crowded))
        else:
            peer.send(LobbyChallenge(PROTOCOL_VERSION, peer.nonce))

    def greet(self, peer: Peer, hello: bytes | str) -> None:
        """Start a task that checks the peer's hello, and then admits or refuses the peer."""
        task = asyncio.create_task(self._greet(peer, hello))
        self._greeting_tasks.add(task)
        task.add_done_callback(self._greeting_tasks.discard)

    async def _greet(self, peer: Peer, frame: bytes | str) -> None:
        try:
            await self._admit(peer, read_hello(frame, peer.nonce, peer.path))
        except Exception as error:
            peer.refuse_for(error)
        peer.resume()

    async def _admit(self, peer: Peer, hello: Hello) -> None:
        if not self._hooks.is_house_bot_sign_in(hello):
            check_host(self.settings, hello.host)
        peer.person = Person(hello.key, clean_name(hello.name))
        await self._hooks.admit(peer, hello)
        if peer.is_closing:
            return
        if peer.path == HALL_PATH:
            self.hall.enter(peer, hello)
        else:
            self.rooms.enter(peer, hello, peer.path.removeprefix(ROOMS_PATH))

    async def tick_forever(self) -> None:
        """Tick once a second, to ping quiet peers, drop dead ones, and let the limits recover."""
        while True:
            await self._tick_peers()
            self.stats.tick()
            for usage in list(self._usage.values()):
                usage.tick()
                if usage.is_unused:
                    del self._usage[usage.address]

    async def _tick_peers(self) -> None:
        """Tick every peer once, in batches that are spread over one second."""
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
                except Exception as error:  # If the ticks stopped, no limit would ever recover.
                    log.error("A fault closed one connection", exc_info=error)
                    peer.drop(RefusalCode.UNAVAILABLE)
        self._drop_slowest_readers(backlog)

    def _drop_slowest_readers(self, backlog: list[tuple[int, Peer]]) -> None:
        """Drop the peers with the most unsent bytes, until the rest fit the shared limit."""
        total = sum(size for size, _ in backlog)
        for size, peer in sorted(backlog, key=lambda pair: -pair[0]):
            if total > SHARED_BUFFERS * self.settings.send_buffer_bytes:
                peer.drop("stopped-reading")
                total -= size


def _direct_address(peer: Peer) -> str:
    """Return the IP address at the other end of the socket, which may be a proxy's."""
    peername = peer.transport.get_extra_info("peername")
    return str(peername[0]) if peername else ""
