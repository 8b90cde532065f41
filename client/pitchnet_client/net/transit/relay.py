"""Talks to a transit relay: asks it for a partner, and checks that it works.

A relay joins two connections that give the same *token* and different *sides*. That is a *pairing*,
after which it only passes bytes between the two.
"""

import asyncio
import logging
import secrets
import socket
import ssl
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Final

from websockets import InvalidHandshake, InvalidProxy, ProxyError, WebSocketException

from pitchnet.errors import WireError
from pitchnet_client.net.lobby import UnreachableError
from pitchnet_client.net.sockets import backoff
from pitchnet_client.net.transit.streams import Stream, open_stream

GUEST_SIDE: Final = "1" * 16
"""The side that every guest gives, so that the relay never joins two guests."""
ANSWER_SECONDS: Final = 5.0
"""How long a relay, or the far end of a pairing, is given to answer."""
CONNECTION_ERRORS: Final = (
    OSError,
    EOFError,
    ImportError,
    ValueError,
    WebSocketException,
    WireError,
)
"""All that dialling a relay, or talking through one, may raise when it fails."""
_LONGEST_BACKOFF_SECONDS: Final = 5.0
_STEADY_SECONDS: Final = 5.0
"""A request that waited this long before it was dropped shows that the relay works."""
_PROBATION_SECONDS: Final = 1.0
"""How long a relay that has just failed must keep a request before it counts as up."""
_NO_RELAY: Final = "is not a transit relay"
_PAIRED: Final = b"ok\n"

_log: Final = logging.getLogger(__name__)


def new_side() -> str:
    """Draw a side for a host. Each host has its own, so two hosts can be paired."""
    return secrets.token_hex(8)


class Relay:
    """The transit relay at one URL. A client makes one new connection to it at a time."""

    def __init__(self, url: str) -> None:
        self.url = url
        self._dialling = asyncio.Lock()

    async def _ask(self, token: str, side: str) -> Stream:
        """Connect, and send the request for a partner."""
        async with self._dialling:
            dialling = asyncio.create_task(asyncio.wait_for(open_stream(self.url), ANSWER_SECONDS))
            try:
                # asyncio leaves a socket open if its dialling is cancelled just as it connects.
                stream = await asyncio.shield(dialling)
            except asyncio.CancelledError:
                dialling.add_done_callback(_abort_if_connected)
                raise
        stream.write(f"please relay {token} for side {side}\n".encode())
        return stream

    async def _pair(
        self, token: str, side: str, on_waiting: Callable[[bool], object], has_just_failed: bool
    ) -> Stream:
        """Wait, for as long as it takes, to be joined to the other side."""
        stream = await self._ask(token, side)
        seconds = _PROBATION_SECONDS if has_just_failed else 0
        timer = asyncio.get_running_loop().call_later(seconds, on_waiting, True)
        try:
            if await stream.read(len(_PAIRED)) != _PAIRED:
                raise WireError("A transit relay sent something other than its `ok`.")
        except BaseException:
            await stream.close(0)
            raise
        finally:
            timer.cancel()
        return stream

    async def keep_pairing(
        self,
        token: str,
        side: str,
        use: Callable[[Stream], Awaitable[bool]],
        on_waiting: Callable[[bool], object] = lambda waiting: None,
    ) -> None:
        """Ask for one pairing after another, and pass each to `use`, until cancelled.

        `use` returns whether the pairing was a good one; after a bad one the pauses grow. A pairing
        drops all others who wait on that token, so being dropped is usual. `on_waiting` is called
        with True when a request is waiting at the relay, and with False when the relay seems down.
        """
        pauses = backoff(_LONGEST_BACKOFF_SECONDS)
        went_well = True
        while True:
            began = time.monotonic()
            try:
                stream = await self._pair(token, side, on_waiting, not went_well)
                went_well = await use(stream)
            except ConnectionResetError:
                went_well = time.monotonic() - began > _STEADY_SECONDS
            except CONNECTION_ERRORS as error:
                _log.info("A transit relay failed: %s", type(error).__name__)
                went_well = False
            if went_well:
                pauses = backoff(_LONGEST_BACKOFF_SECONDS)
            else:
                on_waiting(False)
            await asyncio.sleep(next(pauses))

    async def find_fault(self) -> str:
        """Test the relay. Return words that say what is wrong with it, or "" if it works.

        A relay says nothing until it has two sides, so this client takes both sides of a token.
        """
        token = secrets.token_hex(32)
        proof = secrets.token_bytes(16)
        ends: list[Stream] = []
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                for side in (new_side(), GUEST_SIDE):
                    ends.append(await self._ask(token, side))
                if await ends[0].read(len(_PAIRED)) == _PAIRED:
                    ends[0].write(proof)
                    if await ends[1].read(len(_PAIRED + proof)) == _PAIRED + proof:
                        return ""
            return _NO_RELAY
        except CONNECTION_ERRORS as error:
            return _cause(error)
        finally:
            await asyncio.gather(*(end.close(0) for end in ends))


def _abort_if_connected(dialling: asyncio.Task[Stream]) -> None:
    if not dialling.cancelled() and dialling.exception() is None:
        dialling.result().abort()


def _cause(error: Exception) -> str:
    match error:
        case ssl.SSLCertVerificationError():
            return "has a certificate that is not trusted"
        case socket.gaierror():
            return "has a name that was not found (are you online?)"
        case TimeoutError():
            return "did not answer in time"
        case ProxyError() | InvalidProxy():
            return "was not reached through this environment's proxy"
        case ssl.SSLError() | ConnectionResetError() | InvalidHandshake() | WireError():
            return _NO_RELAY
    return "cannot be reached"


async def check_relays(relays: Sequence[Relay]) -> None:
    """Test the relays, and return as soon as one works. If none does, raise `UnreachableError`."""
    checks = [asyncio.create_task(relay.find_fault()) for relay in relays]
    try:
        for check in asyncio.as_completed(checks):
            if not await check:
                return
    finally:
        for check in checks:
            check.cancel()
    faults = (f"{relay.url} {check.result()}" for relay, check in zip(relays, checks, strict=True))
    raise UnreachableError(
        f"No relay answered: {'; '.join(faults)}. Try again later, name another relay with "
        "--transit or in Settings, or play on one network or at a lobby."
    )
