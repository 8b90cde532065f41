"""Listening: the one way to run a lobby, for its own command and inside a client."""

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
from pitchnet_lobby.peer import FAREWELL_SECONDS, GREETING_SECONDS, Peer
from pitchnet_lobby.settings import DEFAULT_PORT, LobbySettings
from pitchnet_lobby.tally import KeyedCounts

_BACKLOG: Final = 1024


class ListenError(PitchError):
    """The address cannot be listened on."""


class PortInUseError(ListenError):
    """Another program has the port."""


def listen(bind: str, port: int, flag: str = "--port") -> socket.socket:
    """Open one socket, so that port 0 is one port. With no `bind` it takes IPv4 and IPv6."""
    if not 0 <= port <= 65535:
        raise ListenError(f"There is no port {port}: ports go from 0 to 65535.")
    try:
        if not bind and socket.has_dualstack_ipv6():
            return socket.create_server(("", port), family=socket.AF_INET6, dualstack_ipv6=True)
        found = socket.getaddrinfo(bind.strip("[]") or "0.0.0.0", port, type=socket.SOCK_STREAM)
        family, _, _, _, address = min(found, key=lambda row: row[0] != socket.AF_INET)
        both = address[0] == "::" and socket.has_dualstack_ipv6()
        return socket.create_server(address, family=family, dualstack_ipv6=both)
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


@asynccontextmanager
async def serving(lobby: Lobby, tls: ssl.SSLContext | None = None) -> AsyncIterator[int]:
    """Serve until the block ends, and give the port."""
    listener = listen(lobby.settings.bind, lobby.settings.port)
    server = await asyncio.get_running_loop().create_server(
        lambda: Peer(lobby),
        sock=listener,
        backlog=_BACKLOG,
        ssl=tls,
        ssl_handshake_timeout=GREETING_SECONDS if tls else None,
    )
    clock = asyncio.create_task(lobby.keep_time())
    try:
        yield listener.getsockname()[1]
    finally:
        clock.cancel()
        server.close()
        for peer in list(lobby.peers):
            peer.close(CloseCode.GOING_AWAY)
        with suppress(TimeoutError):
            async with asyncio.timeout(FAREWELL_SECONDS):
                while lobby.peers:
                    await asyncio.sleep(0.01)
        for peer in list(lobby.peers):
            peer.transport.abort()


@asynccontextmanager
async def embedded_lobby(
    bind: str | None, port: int | None, owner: bytes | None = None
) -> AsyncIterator[int]:
    """An open lobby in the running loop, which prints nothing. Gives the port that it got."""
    settings = LobbySettings(bind=bind or "", port=DEFAULT_PORT if port is None else port)
    lobby = Lobby(settings, None, Hooks(), KeyedCounts())
    lobby.rooms.owner = owner
    async with serving(lobby) as bound:
        yield bound
