"""The two ways to a tunnel: offering a room at the relays, and seeking whoever offers one."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Final

from pitchnet.identity import Identity
from pitchnet.wire.room import MAX_ROOM_MEMBERS
from pitchnet_client.net.transit.relay import FAILURES, GUEST_SIDE, Relay, new_side
from pitchnet_client.net.transit.streams import Stream
from pitchnet_client.net.transit.tunnel import Tunnel, shake_hands, token_of
from pitchnet_client.runtime.observable import Observable

_MAX_TUNNELS: Final = 2 * MAX_ROOM_MEMBERS
_NEXT_RELAY_SECONDS: Final = 0.5
_ASK_AGAIN_SECONDS: Final = 1.0
"""A dead host's request stays at the relay, so a guest asks again while a handshake is slow."""

_log: Final = logging.getLogger(__name__)


class Gateway(Observable):
    """Waits at the relays, and gives each tunnel that comes about a task of its own."""

    def __init__(self, relays: Sequence[Relay], identity: Identity) -> None:
        super().__init__()
        self.relays = relays
        self.waiting_at: set[tuple[Relay, str]] = set()
        """Each relay and token at which a request stands."""
        self._identity = identity
        self._tunnels: set[asyncio.Task[None]] = set()
        self._side = new_side()
        self._silences = 0

    async def serve(self, secret: bytes, use: Callable[[Tunnel], Awaitable[None]]) -> None:
        """Wait until cancelled. The tunnels stay up, so that they outlast a game."""

        async def accept(stream: Stream) -> bool:
            if len(self._tunnels) >= _MAX_TUNNELS:
                await stream.close()
                return False
            self._tunnels.add(task := asyncio.create_task(self._carry(stream, secret, use)))
            task.add_done_callback(self._tunnels.discard)
            # The next guest waits for no handshake, but one that fails at once slows the dialling.
            await asyncio.wait([task], timeout=0.1)
            return not task.done()

        token = token_of(secret)
        try:
            while True:
                silences = self._silences
                async with asyncio.TaskGroup() as group:
                    waits = [
                        group.create_task(
                            relay.keep_pairing(
                                token, self._side, accept, partial(self._note, relay, token)
                            )
                        )
                        for relay in self.relays
                    ]
                    await self.until(lambda: self._silences != silences)  # noqa: B023
                    for wait in waits:
                        wait.cancel()
        finally:
            for relay in self.relays:
                self._note(relay, token, False)

    def _note(self, relay: Relay, token: str, waiting: bool) -> None:
        if waiting:
            self.waiting_at.add((relay, token))
        else:
            self.waiting_at.discard((relay, token))
        self.announce()

    async def _carry(
        self, stream: Stream, secret: bytes, use: Callable[[Tunnel], Awaitable[None]]
    ) -> None:
        try:
            tunnel = await shake_hands(stream, self._identity, secret, offers=True)
            try:
                await use(tunnel)
            finally:
                if tunnel.fell_silent:
                    # If this machine's address has changed, its waiting connections are dead too.
                    self._silences += 1
                    self.announce()
                await tunnel.hang_up()
        except FAILURES as error:
            _log.info("A tunnel ended: %s", type(error).__name__)

    async def close(self, seconds: float = 0.0) -> None:
        """End the tunnels, after they have had `seconds` to end by themselves."""
        if self._tunnels:
            await asyncio.wait(self._tunnels, timeout=seconds)
        for tunnel in self._tunnels:
            tunnel.cancel()
        await asyncio.gather(*self._tunnels, return_exceptions=True)


async def seek(relays: Sequence[Relay], identity: Identity, secret: bytes) -> Tunnel:
    """Wait as a guest at each relay, beginning with the first, for as long as it takes."""
    reached = asyncio.Future[Tunnel]()
    waits: list[asyncio.Task[object]] = []

    async def greet(stream: Stream) -> bool:
        try:
            tunnel = await shake_hands(stream, identity, secret, offers=False)
        except FAILURES as error:
            _log.info("A handshake failed: %s", type(error).__name__)
            return False
        if reached.done():
            await tunnel.hang_up()
        else:
            reached.set_result(tunnel)
        return True

    async def call(stream: Stream) -> bool:
        greeting = asyncio.create_task(greet(stream))
        waits[:] = [*(wait for wait in waits if not wait.done()), greeting]
        await asyncio.wait([greeting], timeout=_ASK_AGAIN_SECONDS)
        return greeting.done() and greeting.result()

    try:
        for relay in relays:
            waits.append(
                asyncio.create_task(relay.keep_pairing(token_of(secret), GUEST_SIDE, call))
            )
            await asyncio.wait([reached], timeout=_NEXT_RELAY_SECONDS)
            if reached.done():
                break
        return await reached
    finally:
        for wait in waits:
            wait.cancel()
