"""Puts a lobby on a listening socket, for `pitchnet-lobby` and inside a host's client alike."""

import asyncio
import errno
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Final

from websockets.frames import CloseCode

from pitchnet.errors import PitchError
from pitchnet_lobby.hooks import Hooks
from pitchnet_lobby.lobby import Lobby
from pitchnet_lobby.monitoring import LobbyStats
from pitchnet_lobby.peer import CLOSING_SECONDS, GREETING_SECONDS, Peer
from pitchnet_lobby.settings import DEFAULT_PORT, LobbySettings

_BACKLOG: Final = 1024


class ListenError(PitchError):
    """The address cannot be listened on."""


class PortInUseError(ListenError):
    """Another program has the port."""


def listen(bind: str, port: int, flag: str = "--port") -> socket.socket:
    """Open a listening socket, or raise `ListenError` with a sentence for the user.

    With an empty `bind`, one socket takes both IPv4 and IPv6, so that port 0 picks a single port.
    `flag` is the flag that the error suggests for choosing another port.
    """
    if not 0 <= port <= 65535:
        raise ListenError(f"There is no port {port}: ports go from 0 to 65535.")
    try:
        return _open_socket(bind, port)
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE:
            raise PortInUseError(
                f"Port {port} is already in use. Stop what uses it, or choose another with {flag}."
            ) from None
        if number == errno.EACCES:
            cause = "this user may not use that port"
        else:
            cause = "that is not an address of this machine"
        raise ListenError(
            f"Cannot listen on {bind or 'all addresses'}, port {port}: {cause}."
        ) from None


def _open_socket(bind: str, port: int) -> socket.socket:
    if not bind and socket.has_dualstack_ipv6():
        return socket.create_server(("", port), family=socket.AF_INET6, dualstack_ipv6=True)
    found = socket.getaddrinfo(bind.strip("[]") or "0.0.0.0", port, type=socket.SOCK_STREAM)
    ipv4_first = sorted(found, key=lambda row: row[0] != socket.AF_INET)
    family, _, _, _, address = ipv4_first[0]
    is_dual_stack = address[0] == "::" and socket.has_dualstack_ipv6()
    return socket.create_server(address, family=family, dualstack_ipv6=is_dual_stack)


@asynccontextmanager
async def serving(lobby: Lobby, tls: ssl.SSLContext | None = None) -> AsyncIterator[int]:
    """Accept connections and run the lobby's timers until the block ends. Yield the port."""
    listener = listen(lobby.settings.bind, lobby.settings.port)
    server = await asyncio.get_running_loop().create_server(
        lambda: Peer(lobby),
        sock=listener,
        backlog=_BACKLOG,
        ssl=tls,
        ssl_handshake_timeout=GREETING_SECONDS if tls else None,
    )
    ticking = asyncio.create_task(lobby.tick_forever())
    try:
        yield listener.getsockname()[1]
    finally:
        ticking.cancel()
        server.close()
        await _close_all(lobby)


async def _close_all(lobby: Lobby) -> None:
    """Close every connection, and abort those that do not finish closing in time."""
    for peer in list(lobby.peers):
        peer.close(CloseCode.GOING_AWAY)
    with suppress(TimeoutError):
        async with asyncio.timeout(CLOSING_SECONDS):
            while lobby.peers:
                await asyncio.sleep(0.01)
    for peer in list(lobby.peers):
        peer.transport.abort()


@asynccontextmanager
async def embedded_lobby(
    bind: str | None, port: int | None, owner: bytes | None = None
) -> AsyncIterator[int]:
    """Run an open lobby inside a client until the block ends, and yield its port.

    It stores nothing and prints nothing. `owner` is the key of that client's player, which is told
    to everyone who enters a room.
    """
    settings = LobbySettings(bind=bind or "", port=DEFAULT_PORT if port is None else port)
    lobby = Lobby(settings, None, Hooks(), LobbyStats())
    lobby.rooms.owner = owner
    async with serving(lobby) as bound_port:
        yield bound_port
