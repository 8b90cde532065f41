"""A connection to a lobby's hall or to one of its rooms, which comes back by itself."""

import asyncio
import errno
import random
import socket
import ssl
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Final, Generic, NamedTuple, Protocol, TypeVar

from websockets.exceptions import (
    ConnectionClosed,
    InvalidProxy,
    InvalidStatus,
    ProxyError,
    WebSocketException,
)

from pitchnet.errors import PitchError, WireError
from pitchnet.identity import Identity
from pitchnet.wire.codec import Message, UnknownMessageError, encode
from pitchnet.wire.greeting import Intent, Refused, RefusedError, answer_challenge
from pitchnet.wire.invite import LobbyAddress
from pitchnet.wording.text import clean_name
from pitchnet_client.net.addresses import is_nearby
from pitchnet_client.net.sockets import (
    PATIENCE_SECONDS,
    QUIET_SECONDS,
    DialledSocket,
    backoff,
    dial,
)

DIAL_SECONDS: Final = 10.0
LONGEST_BACKOFF_SECONDS: Final = 1.0
_REFUSED_BACKOFF_SECONDS: Final = 5.0
_STEADY_SECONDS: Final = 10.0
_LONGEST_PATIENCE_SECONDS: Final = 20.0

M = TypeVar("M")
M_contra = TypeVar("M_contra", contravariant=True)


class UnreachableError(PitchError):
    """No lobby answered at that address."""


class Caller(NamedTuple):
    identity: Identity
    name: str
    member_code: str = ""


class Listener(Protocol[M_contra]):
    def hear(self, message: M_contra) -> None:
        """The first message of each connection is the lobby's greeting."""

    def lost(self) -> None: ...


class LobbyConnection(Generic[M]):
    def __init__(
        self,
        address: LobbyAddress,
        path: str,
        caller: Caller,
        decode: Callable[[bytes | str], M],
        quiet_seconds: float = QUIET_SECONDS,
    ) -> None:
        self.address = address
        self.socket: DialledSocket | None = None
        self._path = path
        self._caller = caller
        self._decode = decode
        self._quiet_seconds = quiet_seconds
        self._patience_seconds = PATIENCE_SECONDS
        self._greeting: M | None = None
        self._tls = ssl.create_default_context() if address.secure else None

    def send(self, message: Message) -> None:
        """While there is no connection the message is lost."""
        if self.socket:
            self.socket.push(encode(message))

    async def open(self, intent: Intent) -> M:
        """Try once, and give the greeting. Raises `UnreachableError` or `RefusedError`."""
        return await self._greet(await self._dial(), intent, DIAL_SECONDS)

    async def close(self) -> None:
        """For a connection that was opened and never `run`."""
        if self.socket:
            await self.socket.hang_up()

    async def run(self, listener: Listener[M]) -> None:
        """Pass on messages until cancelled. Raises `RefusedError` if the lobby wants no return."""
        pauses = backoff(LONGEST_BACKOFF_SECONDS)
        while True:
            try:
                if self.socket is None:
                    dialled = await self._dial_until_answered()
                    await self._greet(dialled, "return", QUIET_SECONDS + self._patience_seconds)
                if await self._listen(listener) > _STEADY_SECONDS:
                    pauses = backoff(LONGEST_BACKOFF_SECONDS)
            except UnreachableError:
                pass
            except RefusedError as error:
                if not error.refused.retry:
                    raise
                await asyncio.sleep(random.uniform(1, _REFUSED_BACKOFF_SECONDS))
            await asyncio.sleep(next(pauses))

    async def _listen(self, listener: Listener[M]) -> float:
        """Gives how long the connection lasted."""
        connection, began = self.socket, time.monotonic()
        assert connection is not None and self._greeting is not None
        async with connection.kept(self._quiet_seconds, self._patience_seconds):
            try:
                listener.hear(self._greeting)
                with suppress(ConnectionClosed, WireError):
                    while True:
                        listener.hear(await self._next(connection))
            finally:
                self.socket = None
                listener.lost()
        lasted = time.monotonic() - began
        # A line that falls silent at once, time after time, is more likely slow than dead.
        slow = lasted < _STEADY_SECONDS and connection.silent_seconds > self._patience_seconds
        longer = min(2 * self._patience_seconds, _LONGEST_PATIENCE_SECONDS)
        self._patience_seconds = longer if slow else PATIENCE_SECONDS
        return lasted

    async def _next(self, connection: DialledSocket) -> M:
        while True:
            with suppress(UnknownMessageError):
                message = self._decode(await connection.recv())
                if isinstance(message, Refused):
                    raise RefusedError(message)
                return message

    async def _dial_until_answered(self) -> DialledSocket:
        """Attempts overlap, since one made while the network was down may hang long after."""
        attempts: set[asyncio.Task[DialledSocket]] = set()
        pauses = backoff(LONGEST_BACKOFF_SECONDS)
        answered = asyncio.Event()

        def ended(attempt: asyncio.Task[DialledSocket]) -> None:
            if attempt.cancelled() or attempt.exception():
                attempts.discard(attempt)
            else:
                answered.set()

        try:
            while True:
                attempts.add(attempt := asyncio.create_task(self._dial()))
                attempt.add_done_callback(ended)
                with suppress(TimeoutError):
                    async with asyncio.timeout(next(pauses)):
                        await answered.wait()
                if winner := next(filter(_succeeded, attempts), None):
                    attempts.remove(winner)
                    return winner.result()
        finally:
            for attempt in attempts:
                if _succeeded(attempt):
                    attempt.result().transport.abort()
                attempt.cancel()

    async def _dial(self) -> DialledSocket:
        try:
            through_proxy = not is_nearby(self.address.host)
            return await dial(self.address.url + self._path, DIAL_SECONDS, self._tls, through_proxy)
        except (OSError, EOFError, ImportError, ValueError, WebSocketException) as error:
            raise self._unreachable(error) from None

    async def _greet(self, connection: DialledSocket, intent: Intent, seconds: float) -> M:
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
                self._greeting = await self._next(connection)
        except BaseException as error:
            connection.transport.abort()
            if isinstance(error, TimeoutError | ConnectionClosed | WireError):
                raise self._unreachable(error) from None
            raise
        self.socket = connection
        return self._greeting

    def _unreachable(self, error: Exception) -> UnreachableError:
        return UnreachableError(f"Cannot reach the lobby at {self.address.url}: {_cause(error)}")


def _succeeded(attempt: asyncio.Task[DialledSocket]) -> bool:
    return attempt.done() and not attempt.cancelled() and attempt.exception() is None


def _cause(error: Exception) -> str:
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
        case ProxyError() | InvalidProxy() | ImportError():
            return "the proxy that this environment sets did not get through."
    return "what answers there is not a pitchnet lobby. Check the address, and ws:// or wss://."
