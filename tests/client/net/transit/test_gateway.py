"""A guest who stops seeking leaves no connection open at the relay, at whatever moment it stops."""

import asyncio
import gc
import os

import pytest

from pitchnet.identity import Identity
from pitchnet_client.net.transit import gateway
from pitchnet_client.net.transit.gateway import Gateway, seek
from pitchnet_client.net.transit.relay import Relay
from tests.support.cable import Cable
from tests.support.clients import eventually


@pytest.fixture(autouse=True)
def no_garbage_collection():
    """A collection would close a forgotten socket, and so hide it."""
    gc.disable()
    yield
    gc.enable()


def start_seeking(cable, secret):
    relays = [Relay(f"tcp://127.0.0.1:{cable.port}")]
    return asyncio.create_task(seek(relays, Identity(os.urandom(32)), secret))


async def test_stopping_while_dialling(relay):
    async with Cable(relay.port) as cable:
        for loop_turns in range(30):
            seeking = start_seeking(cable, os.urandom(32))
            for _ in range(loop_turns):
                await asyncio.sleep(0)
            seeking.cancel()
            await asyncio.wait([seeking])
        await eventually(lambda: cable.connections == 0)


async def test_stopping_just_as_the_tunnel_is_made(relay, monkeypatch):
    secret = os.urandom(32)
    shake_hands = gateway.shake_hands

    async def shake_hands_and_stop(*args, offers):
        tunnel = await shake_hands(*args, offers=offers)
        if not offers:
            asyncio.get_running_loop().call_soon(seeking.cancel)
        return tunnel

    monkeypatch.setattr(gateway, "shake_hands", shake_hands_and_stop)
    host = Gateway([Relay(relay.tcp)], Identity(os.urandom(32)))
    serving = asyncio.create_task(host.serve(secret, lambda tunnel: tunnel.recv()))
    try:
        async with Cable(relay.port) as cable:
            seeking = start_seeking(cable, secret)
            await asyncio.wait([seeking])
            assert seeking.cancelled()
            await eventually(lambda: cable.connections == 0)
    finally:
        serving.cancel()
        await asyncio.wait([serving])
        await host.close()
