"""Direct links, and what a client takes from an offer or an announcement."""

import asyncio
import os
import re
from pathlib import Path

import pytest
from msgspec.structs import replace
from websockets.exceptions import ConnectionClosed
from zeroconf.asyncio import AsyncServiceInfo

from benchmarks.cable import Cable
from pitchnet.errors import WireError
from pitchnet.identity import Identity
from pitchnet_client.net.addresses import may_dial
from pitchnet_client.net.cipher import Handshake, Offer, box_offer, unbox_offer
from pitchnet_client.net.direct import LINK_PATH, DirectLinks
from pitchnet_client.net.discovery import SERVICE_TYPE, read_service
from pitchnet_client.net.sockets import dial
from tests.support.clients import eventually
from tests.support.lobby import identity_of

CODE = "maple-otter-42"
HOST, GUEST, STRANGER = map(identity_of, ("Ann", "Ben", "Mal"))


def handshake(identity, code=CODE):
    return Handshake(identity, code, os.urandom(32))


def ciphers():
    guest = handshake(GUEST)
    _, reply, host_cipher = handshake(HOST).answer(guest.call(HOST.key))
    return guest.finish(HOST.key, reply), host_cipher


def test_the_documented_example():
    text = (Path(__file__).parents[2] / "docs" / "link-protocol.md").read_text("utf-8")
    shown = {
        name: bytes.fromhex(value)
        for name, value in re.findall(r"(?m)^(\w+) += ([0-9a-f \n]+)$(?!\n )", text)
    }
    host, guest = Identity(b"\1" * 32), Identity(b"\2" * 32)
    caller = Handshake(guest, CODE, b"\3" * 32)
    assert caller.call(host.key) == shown["call"]
    _, reply, cipher = Handshake(host, CODE, b"\4" * 32).answer(shown["call"])
    assert reply == shown["answer"] and caller.finish(host.key, reply).seal(b"") == shown["proof"]
    assert cipher.seal(b"hello") == shown["hello"]


def test_each_end_proves_its_identity_for_this_table():
    for call in (handshake(GUEST).call(STRANGER.key), handshake(GUEST, "other").call(HOST.key)):
        with pytest.raises(WireError, match="not signed"):
            handshake(HOST).answer(call)
    with pytest.raises(WireError, match="not signed"):
        handshake(HOST).answer(handshake(STRANGER).call(HOST.key).replace(STRANGER.key, GUEST.key))
    guest = handshake(GUEST)
    from_stranger = handshake(STRANGER).answer(guest.call(STRANGER.key))[1]
    to_earlier_call = handshake(HOST).answer(handshake(GUEST).call(HOST.key))[1]
    for reply in (from_stranger, to_earlier_call):
        with pytest.raises(WireError, match="not signed"):
            guest.finish(HOST.key, reply)


@pytest.mark.parametrize("fault", ["altered", "repeated", "skipped", "reflected", "short", "text"])
def test_a_frame_opens_only_whole_once_and_in_order(fault):
    guest, host = ciphers()
    first, second, third = (guest.seal(b"play AS") for _ in range(3))
    assert host.open(first) == b"play AS"
    host.seal(b"")
    frames = {"altered": second[:-1] + bytes([second[-1] ^ 1]), "repeated": first, "skipped": third}
    frames |= {"reflected": host.seal(b"play AS"), "short": b"", "text": "play AS"}
    with pytest.raises(WireError):
        host.open(frames[fault])


def test_an_offer_opens_only_for_its_guest_at_its_table():
    offer = Offer(CODE, HOST.key, ("192.168.1.5",), 4000)
    boxed = box_offer(HOST, GUEST.key, offer)
    assert b"192.168" not in boxed and unbox_offer(GUEST, HOST.key, CODE, boxed) == offer
    for reader, sender, code in [(STRANGER, HOST, CODE), (GUEST, HOST, "x"), (HOST, GUEST, CODE)]:
        with pytest.raises(WireError):
            unbox_offer(reader, sender.key, code, boxed)


@pytest.mark.parametrize(
    "host",
    ["example.org", "localhost", "169.254.1.1", "::ffff:169.254.1.1", "fe80::1", "fd00::1%eth0",
     "127.0.0.1", "::1", "::ffff:127.0.0.1", "0.0.0.0", "0.1.2.3", "::", "224.0.0.251",
     "255.255.255.255", "2130706433", "127.1", ""],
)  # fmt: skip
def test_addresses_that_are_never_dialled(host):
    assert not may_dial(host, loopback=False)


def test_addresses_that_are_dialled():
    assert all(may_dial(host, loopback=False) for host in ("192.168.1.5", "fd00::5", "203.0.113.9"))
    assert may_dial("127.0.0.1", loopback=True) and may_dial("::1", loopback=True)


@pytest.fixture
async def ends():
    made = []

    def end(identity, *members, loopback=True):
        heard = []
        links = DirectLinks(
            identity, CODE, lambda *it: heard.append(it), lambda: None, loopback=loopback
        )
        links.members = frozenset(member.key for member in members)
        made.append(links)
        return links, heard

    yield end
    await asyncio.gather(*(links.close() for links in made))


async def test_a_link_is_unreadable_on_the_wire_and_comes_back_after_a_cut(ends):
    (host, heard), (guest, _) = ends(HOST, GUEST), ends(GUEST, HOST)
    await host.listen("127.0.0.1", 0)
    async with Cable(host.offer.port) as cable:
        offer = replace(host.offer, port=cable.port)
        assert guest.hear_offer(HOST.key, box_offer(HOST, GUEST.key, offer))
        await eventually(lambda: host.channels)
        cable.cut("reset")
        await eventually(lambda: not host.channels)
        cable.mend()
        await eventually(lambda: host.channels)
        assert guest.send(HOST.key, b"a secret") and host.send(GUEST.key, b"a secret")
        await eventually(lambda: heard)
        assert heard == [(GUEST.key, b"a secret")] and b"secret" not in cable.carried


async def test_neither_a_stranger_nor_a_replayed_call_gets_a_link(ends):
    (host, heard), (guest, _) = ends(HOST, GUEST), ends(GUEST, HOST)
    await host.listen("127.0.0.1", 0)
    guest.hear_offer(HOST.key, host.offer_for(GUEST.key))
    await eventually(lambda: host.channels)
    before = dict(host.channels)
    for call in (handshake(STRANGER).call(HOST.key), handshake(GUEST).call(HOST.key), b"junk"):
        connection = await dial(f"ws://127.0.0.1:{host.offer.port}{LINK_PATH}", 60)
        connection.push(call)
        connection.push(bytes(16))
        with pytest.raises(ConnectionClosed):
            while True:
                await connection.recv()
    assert host.channels == before and not heard


async def test_offers_of_strangers_and_of_loopback_from_afar_are_not_followed(ends):
    (host, _), (far, _), (wary, _) = (
        ends(HOST, GUEST),
        ends(GUEST, HOST, loopback=False),
        ends(GUEST),
    )
    await host.listen("127.0.0.1", 0)
    assert not wary.hear_offer(HOST.key, host.offer_for(GUEST.key))
    far.hear_offer(HOST.key, host.offer_for(GUEST.key))
    await asyncio.sleep(0.3)
    assert not host.channels


def announced(address="192.168.1.5", **changes):
    text = {"txtvers": "1", "code": CODE, "host": "Ann", "rules": "Smear", "free": "2", **changes}
    name = f"x.{SERVICE_TYPE}"
    info = AsyncServiceInfo(SERVICE_TYPE, name, 7424, properties=text, parsed_addresses=[address])
    return read_service(info, loopback=False)


def test_an_announcement_is_checked_and_cleaned():
    table = announced(host="\x1b[2JAnn\n", rules=b"\xff\x07Smear", free="9" * 50)
    assert str(table.invite) == f"{CODE}@192.168.1.5:7424" and table.free_seats == 0
    assert (table.host + table.rules).isprintable()
    for wrong in ({"code": "../x"}, {"txtvers": "2"}, {"address": "127.0.0.1"}, {"code": None}):
        assert announced(**wrong) is None
