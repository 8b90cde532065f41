"""A connection to a lobby's hall or to one of its rooms, which reconnects by itself.

It dials, answers the lobby's challenge, and turns each failure into a sentence for the player.
"""

import asyncio
import errno
import logging
import random
import socket
import ssl
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Final, Generic, TypeVar

from websockets import ConnectionClosed, InvalidProxy, InvalidStatus, ProxyError, WebSocketException

from pitchnet.errors import PitchError, WireError
from pitchnet.wire.codec import Message, UnknownMessageError, encode
from pitchnet.wire.greeting import Intent, Refused, RefusedError, answer_challenge
from pitchnet.wire.invite import LobbyAddress
from pitchnet.wording.text import clean_name
from pitchnet_client.net.addresses import is_local_host
from pitchnet_client.net.links import Caller
from pitchnet_client.net.sockets import (
    PATIENCE_SECONDS,
    QUIET_SECONDS,
    Socket,
    backoff,
    dial,
    tls_context,
)

DIAL_SECONDS: Final = 10.0
LONGEST_BACKOFF_SECONDS: Final = 1.0
_REFUSED_BACKOFF_SECONDS: Final = 5.0
_STEADY_SECONDS: Final = 10.0
"""A connection that lasts this long has worked, so the pauses between tries start afresh."""
_LONGEST_PATIENCE_SECONDS: Final = 20.0

_log: Final = logging.getLogger(__name__)

M = TypeVar("M")


class UnreachableError(PitchError):
    """No lobby answered at that address."""


class LobbyConnection(Generic[M]):
    """A signed-in connection to one `path` of a lobby, whose messages have the type `M`.

    `open` makes a single attempt. `run` then receives messages, and reconnects after each break.
    `quiet_seconds` is how long the lobby may be silent before it is pinged.
    """

    def __init__(
        self,
        address: LobbyAddress,
        path: str,
        caller: Caller,
        decode: Callable[[bytes | str], M],
        quiet_seconds: float = QUIET_SECONDS,
    ) -> None:
        self.address = address
        self.socket: Socket | None = None
        """The present connection, or None while there is none."""
        self._path = path
        self._caller = caller
        self._decode = decode
        self._quiet_seconds = quiet_seconds
        self._patience_seconds = PATIENCE_SECONDS
        """How long to wait for a pong. It grows on a slow line."""
        self._greeting: M | None = None
        self._tls = tls_context() if address.secure else None

    def send(self, message: Message) -> None:
        """Send without waiting. While there is no connection the message is lost."""
        if self.socket:
            self.socket.push(encode(message))

    async def open(self, intent: Intent) -> M:
        """Connect once, and return the lobby's greeting.

        Raises `UnreachableError` or `RefusedError`.
        """
        return await self._greet(await self._dial(), intent, DIAL_SECONDS)

    async def close(self) -> None:
        """Close the connection. This is needed only if it was opened and never `run`."""
        if self.socket:
            await self.socket.hang_up()

    async def run(self, hear: Callable[[M], None], lost: Callable[[], None]) -> None:
        """Stay connected until cancelled, or raise `RefusedError` once refused for good.

        `hear` is called with each connection's greeting and messages, and `lost` when one ends.
        """
        pauses = backoff(LONGEST_BACKOFF_SECONDS)
        while True:
            try:
                if self.socket is None:
                    dialled = await self._dial_until_answered()
                    await self._greet(dialled, "return", QUIET_SECONDS + self._patience_seconds)
                lasted = await self._listen(hear, lost)
                if lasted > _STEADY_SECONDS:
                    pauses = backoff(LONGEST_BACKOFF_SECONDS)
            except UnreachableError as error:
                _log.info("%s", error)
            except RefusedError as error:
                if not error.refused.retry:
                    raise
                await asyncio.sleep(random.uniform(1, _REFUSED_BACKOFF_SECONDS))
            await asyncio.sleep(next(pauses))

    async def _listen(self, hear: Callable[[M], None], lost: Callable[[], None]) -> float:
        """Pass on one connection's messages until it ends, and return the seconds it lasted."""
        connection = self.socket
        began = time.monotonic()
        assert connection is not None and self._greeting is not None
        try:
            hear(self._greeting)
            async for frame in connection.frames(self._quiet_seconds, self._patience_seconds):
                if message := self._read(frame):
                    hear(message)
        except (ConnectionClosed, ConnectionError, WireError) as error:
            _log.info("A connection to the lobby ended: %s", type(error).__name__)
        finally:
            self.socket = None
            lost()
            await connection.hang_up()
        lasted = time.monotonic() - began
        # A line that falls silent at once, time after time, is more likely slow than dead.
        if lasted < _STEADY_SECONDS and connection.fell_silent:
            self._patience_seconds = min(2 * self._patience_seconds, _LONGEST_PATIENCE_SECONDS)
        else:
            self._patience_seconds = PATIENCE_SECONDS
        return lasted

    def _read(self, frame: bytes | str) -> M | None:
        """Decode a frame, and raise if it is a refusal. Return None for an unknown message."""
        try:
            message = self._decode(frame)
        except UnknownMessageError:
            return None
        if isinstance(message, Refused):
            raise RefusedError(message)
        return message

    async def _dial_until_answered(self) -> Socket:
        """Dial in overlapping attempts, since one made while the network was down may hang."""
        attempts: set[asyncio.Task[None]] = set()
        answered = asyncio.Future[Socket]()
        pauses = backoff(LONGEST_BACKOFF_SECONDS)

        async def attempt() -> None:
            with suppress(UnreachableError):
                connection = await self._dial()
                if answered.done():
                    connection.drop()
                else:
                    answered.set_result(connection)

        try:
            while not answered.done():
                task = asyncio.create_task(attempt())
                attempts.add(task)
                task.add_done_callback(attempts.discard)
                await asyncio.wait([answered], timeout=next(pauses))
            return answered.result()
        finally:
            for task in attempts:
                task.cancel()

    async def _dial(self) -> Socket:
        try:
            through_proxy = not is_local_host(self.address.host)
            return await dial(self.address.url + self._path, DIAL_SECONDS, self._tls, through_proxy)
        except (OSError, EOFError, ImportError, ValueError, WebSocketException) as error:
            # A redirect that was not followed is raised from the response that asked for it.
            cause = error.__cause__
            raise self._unreachable(cause if isinstance(cause, InvalidStatus) else error) from None

    async def _greet(self, connection: Socket, intent: Intent, seconds: float) -> M:
        """Answer the lobby's challenge on a new connection, and return the lobby's greeting."""
        identity, name, member_code = self._caller
        try:
            async with asyncio.timeout(seconds):
                hello = answer_challenge(
                    await connection.recv(),
                    identity,
                    name=clean_name(name),
                    host=self.address.host,
                    path=self._path,
                    intent=intent,
                    member_code=member_code,
                )
                connection.push(encode(hello))
                greeting = None
                while not greeting:  # Skip any unknown messages.
                    greeting = self._read(await connection.recv())
        except BaseException as error:
            connection.drop()
            if isinstance(error, TimeoutError | ConnectionClosed | ConnectionError | WireError):
                raise self._unreachable(error) from None
            raise
        self.socket = connection
        self._greeting = greeting
        return greeting

    def _unreachable(self, error: Exception) -> UnreachableError:
        return UnreachableError(f"Cannot reach the lobby at {self.address.url}: {_cause(error)}")


def _cause(error: Exception) -> str:
    """Describe why a connection failed and what to try, as the end of a sentence."""
    match error:
        case ssl.SSLCertVerificationError():
            return f"its certificate is not trusted ({error.verify_message.rstrip('.')})."
        case ssl.SSLError():
            return "it does not speak TLS. If it has none, give its port, as in HOST:7424."
        case socket.gaierror():
            return "that name was not found. Check the spelling, and that you are online."
        case TimeoutError():
            return "it did not answer in time. Check the address, and any firewall before it."
        case OSError(errno=errno.ENETUNREACH | errno.EHOSTUNREACH):
            return "there is no route to it. Check that you are on its network."
        case ConnectionResetError() | ConnectionAbortedError():
            return "what answers there hung up. Check the address, and ws:// or wss://."
        case OSError():
            return "nothing answers there. Check the address, and that the lobby is running."
        case InvalidStatus():
            status = error.response.status_code
            return f"the server answered with HTTP {status}. Check the address and its path."
        case ProxyError() | InvalidProxy():
            return "the proxy that this environment sets did not get through."
    return "what answers there is not a pitchnet lobby. Check the address, and ws:// or wss://."
