"""One transit relay, which joins two connections that give the same token from different sides."""

import asyncio
import logging
import secrets
import socket
import ssl
import time
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, Final

from websockets import InvalidHandshake, InvalidProxy, ProxyError, WebSocketException

from pitchnet.errors import WireError
from pitchnet_client.net.lobby import UnreachableError
from pitchnet_client.net.sockets import backoff
from pitchnet_client.net.transit.streams import Stream, open_stream

GUEST_SIDE: Final = "1" * 16
"""All guests give one side, or the relay would join them to each other. Each host draws its own."""
ANSWER_SECONDS: Final = 5.0
FAILURES: Final = (OSError, EOFError, ImportError, ValueError, WebSocketException, WireError)
_LONGEST_BACKOFF_SECONDS: Final = 5.0
_STEADY_SECONDS: Final = 5.0
_PROBATION_SECONDS: Final = 1.0
_NO_RELAY: Final = "is not a transit relay"
_PAIRED: Final = b"ok\n"

_log: Final = logging.getLogger(__name__)


def new_side() -> str:
    return secrets.token_hex(8)


class Relay:
    """A relay at one URL, which is dialled once at a time."""

    def __init__(self, url: str) -> None:
        self.url = url
        self._dialling = asyncio.Lock()

    async def _ask(self, token: str, side: str) -> Stream:
        async with self._dialling, asyncio.timeout(ANSWER_SECONDS):
            stream = await open_stream(self.url)
        stream.write(f"please relay {token} for side {side}\n".encode())
        return stream

    async def _pair(
        self, token: str, side: str, on_waiting: Callable[[bool], object], trusted: bool
    ) -> Stream:
        """Wait, for as long as it takes, to be joined to the other side."""
        stream = await self._ask(token, side)
        # A relay that has just failed counts as up only once it has kept a request for a while.
        seconds = 0 if trusted else _PROBATION_SECONDS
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
        use: Callable[[Stream], Coroutine[Any, Any, bool]],
        on_waiting: Callable[[bool], object] = lambda waiting: None,
    ) -> None:
        """Give each pairing to `use`, which says whether it was a good one, until cancelled.

        A pairing drops all others who wait on that token, so being dropped is usual. `on_waiting`
        is told when a request stands at the relay, and when the relay seems to be down.
        """
        pauses, good = backoff(_LONGEST_BACKOFF_SECONDS), True
        while True:
            began = time.monotonic()
            try:
                good = await use(await self._pair(token, side, on_waiting, good))
            except ConnectionResetError:
                good = time.monotonic() - began > _STEADY_SECONDS
            except FAILURES as error:
                _log.info("A transit relay failed: %s", type(error).__name__)
                good = False
            if good:
                pauses = backoff(_LONGEST_BACKOFF_SECONDS)
            else:
                on_waiting(False)
            await asyncio.sleep(next(pauses))

    async def fault(self) -> str:
        """Say what is wrong with the relay, if anything.

        A relay says nothing until it has two sides, so this client takes both sides of a token.
        """
        token, proof = secrets.token_hex(32), secrets.token_bytes(16)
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
        except FAILURES as error:
            return _cause(error)
        finally:
            await asyncio.gather(*(end.close(0) for end in ends))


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
    """Return as soon as one of them works, or raise an error that names the other ways to play."""
    checks = [asyncio.create_task(relay.fault()) for relay in relays]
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
