"""A host that loses its power leaves its request at the relay."""

import asyncio
import os

from pitchnet.identity import Identity
from pitchnet_client.net.transit import tunnel
from pitchnet_client.net.transit.gateway import Gateway, seek
from pitchnet_client.net.transit.relay import Relay, new_side
from pitchnet_client.net.transit.streams import open_stream
from tests.support.lobby import PATIENCE_SECONDS


async def test_a_guest_finds_the_next_host_without_waiting_out_the_dead_one(relay, monkeypatch):
    monkeypatch.setattr(tunnel, "ANSWER_SECONDS", 10 * PATIENCE_SECONDS)
    secret = os.urandom(32)
    host = Identity(os.urandom(32))
    dead = await open_stream(relay.tcp)
    dead.write(f"please relay {tunnel.token_of(secret)} for side {new_side()}\n".encode())
    seeking = asyncio.create_task(seek([Relay(relay.tcp)], Identity(os.urandom(32)), secret))
    assert await dead.read(len("ok\n")) == b"ok\n"
    gateway = Gateway([Relay(relay.tcp)], host)
    serving = asyncio.create_task(gateway.serve(secret, lambda _: asyncio.Event().wait()))
    try:
        found = await asyncio.wait_for(seeking, PATIENCE_SECONDS)
        assert found.peer == host.key
        await found.hang_up()
    finally:
        serving.cancel()
        await asyncio.wait([serving])
        await gateway.close()
        await dead.close(0)
