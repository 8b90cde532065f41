"""Gets tunnels from the transit relays: a host waits with `Gateway`, and a guest calls `seek`."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Final

from pitchnet.identity import Identity
from pitchnet.wire.room import MAX_ROOM_MEMBERS
from pitchnet_client.net.transit.relay import CONNECTION_ERRORS, GUEST_SIDE, Relay, new_side
from pitchnet_client.net.transit.streams import Stream
from pitchnet_client.net.transit.tunnel import Tunnel, shake_hands, token_of
from pitchnet_client.runtime.observable import Observable

_MAX_TUNNELS: Final = 2 * MAX_ROOM_MEMBERS
_QUICK_FAILURE_SECONDS: Final = 0.1
"""A tunnel that ends within this time counts as a bad pairing."""
_NEXT_RELAY_SECONDS: Final = 0.5
"""How long a guest waits at the relays so far before it asks at one more."""
_ASK_AGAIN_SECONDS: Final = 1.0
"""How long a guest waits for a handshake before it also asks the relay again.

A dead host's request stays at the relay, so the first pairing may lead nowhere.
"""

_log: Final = logging.getLogger(__name__)


class Gateway(Observable):
    """A host's end of the relays. It waits there for guests, and runs a task for each tunnel."""

    def __init__(self, relays: Sequence[Relay], identity: Identity) -> None:
        super().__init__()
        self.relays = relays
        self.waiting_at: set[tuple[Relay, str]] = set()
        """Each relay and token at which a request is waiting for a guest."""
        self._identity = identity
        self._tunnel_tasks: set[asyncio.Task[None]] = set()
        self._side = new_side()
        self._silent_tunnels = 0
        """How many tunnels have ended by falling silent."""

    async def serve(self, secret: bytes, use: Callable[[Tunnel], Awaitable[None]]) -> None:
        """Wait at every relay for those who know `secret`, and call `use` with each one's tunnel.

        It runs until cancelled. The tunnels then stay up, until `close`.
        """
        token = token_of(secret)
        accept = partial(self._accept, secret, use)
        try:
            while True:
                await self._wait_until_a_tunnel_falls_silent(token, accept)
        finally:
            for relay in self.relays:
                self._set_waiting(relay, token, False)

    async def _wait_until_a_tunnel_falls_silent(
        self, token: str, accept: Callable[[Stream], Awaitable[bool]]
    ) -> None:
        """Keep a request at each relay, and withdraw them all when a tunnel falls silent.

        This machine's address may then have changed, which kills the waiting connections too.
        """
        silent_before = self._silent_tunnels
        async with asyncio.TaskGroup() as group:
            tasks = []
            for relay in self.relays:
                on_waiting = partial(self._set_waiting, relay, token)
                pairing = relay.keep_pairing(token, self._side, accept, on_waiting)
                tasks.append(group.create_task(pairing))
            await self.until(lambda: self._silent_tunnels != silent_before)
            for task in tasks:
                task.cancel()

    def _set_waiting(self, relay: Relay, token: str, is_waiting: bool) -> None:
        if is_waiting:
            self.waiting_at.add((relay, token))
        else:
            self.waiting_at.discard((relay, token))
        self.announce()

    async def _accept(
        self, secret: bytes, use: Callable[[Tunnel], Awaitable[None]], stream: Stream
    ) -> bool:
        """Start a tunnel on a new pairing, and return whether the pairing seems a good one."""
        if len(self._tunnel_tasks) >= _MAX_TUNNELS:
            await stream.close()
            return False
        task = asyncio.create_task(self._run_tunnel(stream, secret, use))
        self._tunnel_tasks.add(task)
        task.add_done_callback(self._tunnel_tasks.discard)
        # The next guest waits for no handshake, but one that fails at once slows the dialling.
        await asyncio.wait([task], timeout=_QUICK_FAILURE_SECONDS)
        return not task.done()

    async def _run_tunnel(
        self, stream: Stream, secret: bytes, use: Callable[[Tunnel], Awaitable[None]]
    ) -> None:
        try:
            tunnel = await shake_hands(stream, self._identity, secret, offers=True)
            try:
                await use(tunnel)
            finally:
                if tunnel.fell_silent:
                    self._silent_tunnels += 1
                    self.announce()
                await tunnel.hang_up()
        except CONNECTION_ERRORS as error:
            _log.info("A tunnel ended: %s", type(error).__name__)

    async def close(self, seconds: float = 0.0) -> None:
        """End the tunnels, after they have had `seconds` to end by themselves."""
        if self._tunnel_tasks:
            await asyncio.wait(self._tunnel_tasks, timeout=seconds)
        for task in self._tunnel_tasks:
            task.cancel()
        await asyncio.gather(*self._tunnel_tasks, return_exceptions=True)


async def seek(relays: Sequence[Relay], identity: Identity, secret: bytes) -> Tunnel:
    """Return a tunnel to a host who knows `secret`, however long that takes.

    It asks as a guest at the first relay, and then at one more every half second.
    """
    first_tunnel = asyncio.Future[Tunnel]()
    tasks: set[asyncio.Task[object]] = set()

    async def make_tunnel(stream: Stream) -> bool:
        try:
            tunnel = await shake_hands(stream, identity, secret, offers=False)
        except CONNECTION_ERRORS as error:
            _log.info("A handshake failed: %s", type(error).__name__)
            return False
        if first_tunnel.done():
            await tunnel.hang_up()
        else:
            first_tunnel.set_result(tunnel)
        return True

    async def try_pairing(stream: Stream) -> bool:
        handshake = asyncio.create_task(make_tunnel(stream))
        tasks.add(handshake)
        handshake.add_done_callback(tasks.discard)
        # A task that is cancelled before it begins runs none of its own cleaning up.
        handshake.add_done_callback(lambda task: stream.abort() if task.cancelled() else None)
        await asyncio.wait([handshake], timeout=_ASK_AGAIN_SECONDS)
        return handshake.done() and handshake.result()

    try:
        for relay in relays:
            pairing = relay.keep_pairing(token_of(secret), GUEST_SIDE, try_pairing)
            tasks.add(asyncio.create_task(pairing))
            await asyncio.wait([first_tunnel], timeout=_NEXT_RELAY_SECONDS)
            if first_tunnel.done():
                break
        return await first_tunnel
    except asyncio.CancelledError:
        if first_tunnel.done() and not first_tunnel.cancelled():
            first_tunnel.result().drop()
        raise
    finally:
        for task in tasks:
            task.cancel()
