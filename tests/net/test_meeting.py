"""The players of a regular table find whoever is waiting, or settle on one host."""

import asyncio
import os
from contextlib import AsyncExitStack

import pytest
from nacl.secret import SecretBox

from pitchnet.wire.invite import Invite
from pitchnet_client.net.boards import Board, LobbyBoard
from pitchnet_client.net.cipher import OFFER_PREFIX
from pitchnet_client.net.links import Caller
from pitchnet_client.net.meeting import open_meeting
from tests.support.lobby import PATIENCE_SECONDS, identity_of

SECRET = bytes(range(32))
NAMES = sorted(("Ann", "Ben", "Cleo", "Dev"), key=lambda name: identity_of(name).key)
LOWEST, HIGHEST = NAMES[0], NAMES[-1]


@pytest.fixture(params=["lobby", "relay"])
async def arrive(request, lobby, relay, monkeypatch):
    monkeypatch.setattr(Board, "look_seconds", 0.0)
    monkeypatch.setattr(LobbyBoard, "look_seconds", 0.2)
    place = lobby if request.param == "lobby" else relay.place
    secret = (request.node.name.encode() + SECRET)[:64]
    async with AsyncExitStack() as stack:

        async def enter(name, knows=NAMES, barred=()):
            keys, bars = ([identity_of(it).key for it in names] for names in (knows, barred))
            caller = Caller(identity_of(name), name)
            meeting = await stack.enter_async_context(
                open_meeting(place, secret, keys, caller, barred=bars)
            )
            meeting.own = Invite(f"table-of-{name.lower()}", place)
            return meeting

        yield enter


async def test_four_who_come_at_once_end_at_one_table(arrive):
    async def sit(name):
        meeting = await arrive(name)
        if not (invite := await meeting.find()):
            meeting.offer(meeting.own)
        return meeting, invite

    seated = await asyncio.gather(*map(sit, NAMES))
    hosts = [meeting for meeting, invite in seated if invite is None]
    # On a machine too slow for the look, all hosts but one learn that they should yield.
    for host in hosts[1:]:

        def yields_to_the_first(host=host):
            return host.rival and host.rival.code == hosts[0].own.code

        assert await host.until(yields_to_the_first, PATIENCE_SECONDS)
    assert hosts[0].rival is None
    assert {invite.code for _, invite in seated if invite} <= {host.own.code for host in hosts}


async def test_a_sign_that_begins_as_an_offer_does_still_arrives(arrive, monkeypatch):
    def lock(key, data):
        return bytes(SecretBox(key).encrypt(data, OFFER_PREFIX + os.urandom(23)))

    monkeypatch.setattr("pitchnet_client.net.meeting.lock", lock)
    first = await arrive(HIGHEST)
    first.offer(first.own)
    second = await arrive(LOWEST)
    assert await second.until(lambda: second.rival, PATIENCE_SECONDS)


async def test_whoever_waits_is_found_and_named_whatever_their_key(arrive):
    first = await arrive(HIGHEST)
    first.offer(first.own)
    second = await arrive(LOWEST)
    assert await second.until(lambda: second.rival, PATIENCE_SECONDS)
    invite = await second.find()
    assert (invite.code, second.host_of(invite)) == (first.own.code, identity_of(HIGHEST).key)
    assert await second.find() is None  # That table has turned out to be closed.


async def test_a_host_yields_to_a_started_game_of_someone_that_it_never_met(arrive):
    dev, eve = await arrive(LOWEST, knows=[]), await arrive(HIGHEST)
    dev.offer(dev.own)
    eve.offer(eve.own)
    assert await eve.until(lambda: eve.rival, PATIENCE_SECONDS) and dev.rival is None
    eve.offer(eve.own, firm=True)
    assert await dev.until(lambda: dev.rival, PATIENCE_SECONDS) and eve.rival is None


async def test_a_dropped_player_is_not_followed(arrive):
    dropped, wary = await arrive(LOWEST), await arrive(NAMES[1], barred=[LOWEST])
    dropped.offer(dropped.own, firm=True)
    host = await arrive(HIGHEST)
    assert await host.until(lambda: host.rival, PATIENCE_SECONDS)
    host.offer(host.own)
    assert await wary.until(lambda: wary.rival, PATIENCE_SECONDS)
    assert wary.rival.code == host.own.code
