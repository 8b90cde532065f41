"""Direct links, and what a client takes from an offer or an announcement."""

import asyncio
import os
import re

import pytest
from msgspec.structs import replace
from websockets import ConnectionClosed, serve
from zeroconf.asyncio import AsyncServiceInfo

from pitchnet.errors import WireError
from pitchnet.identity import Identity
from pitchnet.wire.invite import LobbyAddress
from pitchnet.wire.room import Delivery
from pitchnet_client.net.addresses import may_dial
from pitchnet_client.net.cipher import Handshake, Offer, box_offer, unbox_offer
from pitchnet_client.net.direct import LINK_PATH, DirectLinks
from pitchnet_client.net.discovery import SERVICE_TYPE, read_service
from pitchnet_client.net.links import Caller
from pitchnet_client.net.lobby import UnreachableError
from pitchnet_client.net.room import RoomLinks
from pitchnet_client.net.sockets import dial
from tests.support.cable import Cable
from tests.support.clients import eventually
from tests.support.folders import DOCS_FOLDER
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
    text = (DOCS_FOLDER / "link-protocol.md").read_text("utf-8")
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


class End:
    """One player's links, and what they have passed on. Offers reach it only from the test."""

    def __init__(self, lobby, identity, members):
        self.heard = []
        caller = Caller(identity, "Name")
        self.links = DirectLinks(lobby, CODE, caller, "127.0.0.1", 0, identity is HOST)
        self.links.seat(frozenset(member.key for member in members), HOST.key)
        self.task = asyncio.create_task(self.links.run(self))

    def receive(self, *delivery):
        self.heard.append(delivery)

    def links_changed(self, resync):
        pass

    def offer(self, offer):
        self.links.hear(Delivery(HOST.key, box_offer(HOST, GUEST.key, offer)))


@pytest.fixture
async def ends(lobby):
    """Yield the host's end, and a maker of the guest's, which is in no room."""
    made = [End(lobby, HOST, [GUEST])]

    def guest(*members, lobby=replace(lobby, path="/nowhere")):  # noqa: B008
        made.append(End(lobby, GUEST, members))
        return made[-1]

    await eventually(lambda: made[0].links.offer)
    yield made[0], guest
    for end in made:
        end.task.cancel()
    await asyncio.gather(*(end.links.close() for end in made))


async def test_a_link_is_unreadable_on_the_wire_and_comes_back_after_a_cut(ends):
    host, guest = ends[0], ends[1](HOST)
    async with Cable(host.links.offer.port) as cable:
        guest.offer(replace(host.links.offer, port=cable.port))
        await eventually(lambda: host.links.direct)
        cable.cut("reset")
        await eventually(lambda: not host.links.direct)
        cable.mend()
        await eventually(lambda: host.links.direct)
        guest.links.send([HOST.key], b"a secret")
        host.links.send([GUEST.key], b"a secret")
        await eventually(lambda: host.heard and guest.heard)
        assert host.heard == [(GUEST.key, b"a secret")] and b"secret" not in cable.carried


async def test_neither_a_stranger_nor_a_replayed_call_gets_a_link(ends):
    host, guest = ends[0], ends[1](HOST)
    guest.offer(host.links.offer)
    await eventually(lambda: host.links.direct)
    changes = []
    host.links.subscribe(lambda: changes.append(host.links.direct))
    for call in (handshake(STRANGER).call(HOST.key), handshake(GUEST).call(HOST.key), b"junk"):
        connection = await dial(f"ws://127.0.0.1:{host.links.offer.port}{LINK_PATH}", 60)
        connection.push(call)
        connection.push(bytes(16))
        with pytest.raises(ConnectionClosed):
            while True:
                await connection.recv()
    assert not changes and not host.heard


async def test_offers_of_strangers_and_of_loopback_from_afar_are_not_followed(ends):
    host, wary, far = ends[0], ends[1](), ends[1](HOST, lobby=LobbyAddress("192.0.2.1", 1))
    far.task.cancel()  # Before it dials that lobby.
    wary.offer(host.links.offer)
    far.offer(host.links.offer)
    await asyncio.sleep(0.3)
    assert not host.links.direct


async def test_a_redirect_is_not_followed(lobby):
    def redirect(connection, request):
        response = connection.respond(302, "")
        response.headers["Location"] = f"{lobby.url}/lobby"
        return response

    async with serve(None, "127.0.0.1", 0, process_request=redirect) as server:
        address = LobbyAddress("127.0.0.1", server.sockets[0].getsockname()[1])
        with pytest.raises(UnreachableError, match="HTTP 302"):
            await RoomLinks(address, CODE, Caller(GUEST, "Ben")).open("open")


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
