"""Entering rooms, and the forwarding of payloads in them."""

import socket

from websockets.frames import Frame, Opcode

from pitchnet.wire.codec import encode
from pitchnet.wire.greeting import Person
from pitchnet.wire.room import (
    MAX_PAYLOAD_BYTES,
    MAX_ROOM_MEMBERS,
    Arrived,
    Delivery,
    Entered,
    Left,
    RoomSend,
)
from pitchnet_lobby.peer import wire_frame
from tests.support.lobby import refusal_of, visit


async def seated(lobby, *names, code="oak-1"):
    return [await visit(lobby.url, name, code, "return") for name in names]


async def test_a_payload_reaches_the_listed_keys_once_and_names_its_sender(serve):
    lobby = await serve()
    ann, ben, cleo = await seated(lobby, "Ann", "Ben", "Cleo")
    (dev,) = await seated(lobby, "Dev", code="elm-2")
    secret = bytes(MAX_PAYLOAD_BYTES)
    await ann.send(RoomSend((ben.key, ben.key, dev.key, bytes(32)), secret))
    await ann.send(RoomSend((ben.key, cleo.key), b"all"))
    assert await ben.expect(Delivery) == Delivery(ann.key, secret)
    assert await ben.expect(Delivery) == await cleo.expect(Delivery) == Delivery(ann.key, b"all")
    await dev.send(RoomSend((dev.key,), b"echo"))
    assert (await dev.next()).payload == b"echo"


async def test_presence(serve):
    lobby = await serve()
    ann = await visit(lobby.url, "Ann\x1b", "oak-1", "open")
    ben = await visit(lobby.url, "Ben", "oak-1")
    assert (ann.greeting, ben.greeting) == (Entered(()), Entered((Person(ann.key, "Ann"),)))
    await ben.close()
    assert [await ann.next(), await ann.next()] == [Arrived(ben.key, "Ben"), Left(ben.key)]


async def test_intents(serve):
    lobby = await serve()
    wrong = await refusal_of(visit(lobby.url, "Ben", "oak-1"))
    assert (wrong.reason, wrong.retry) == ("no-table", False)
    assert wrong.message.startswith("No table oak-1 on 127.0.0.1. Check the invite")
    await visit(lobby.url, "Ann", "oak-1", "open")
    assert (await refusal_of(visit(lobby.url, "Ben", "oak-1", "open"))).reason == "code-taken"
    assert "PITCHNET_HOME" in (await refusal_of(visit(lobby.url, "Ann", "oak-1"))).message


async def test_a_return_replaces_a_stale_connection(serve):
    lobby = await serve()
    stale, ben, ann = await seated(lobby, "Ann", "Ben", "Ann")
    assert (await refusal_of(stale)).reason == "replaced"
    await stale.socket.wait_closed()
    await ben.send(RoomSend((ann.key, ben.key), b"still there"))
    assert (await ann.next()).payload == b"still there"
    assert [type(await ben.next()) for _ in range(3)] == [Left, Arrived, Delivery]


async def test_a_bad_frame_closes_that_connection_alone(serve):
    lobby = await serve()
    (ann,) = await seated(lobby, "Ann")
    for frame in (b"\x91" * 5000, "text", encode(RoomSend((), bytes(MAX_PAYLOAD_BYTES + 1)))):
        (ben,) = await seated(lobby, "Ben")
        await ben.socket.send(frame)
        assert (await refusal_of(ben)).reason == "malformed"
        await ann.expect(Left)
    (ben,) = await seated(lobby, "Ben")
    await ben.socket.send(bytes(64 * 1024 + 1))
    await ben.socket.wait_closed()
    assert ben.socket.close_code == 1009
    await ann.expect(Left)


async def test_what_a_later_version_adds_is_ignored(serve):
    (ann,) = await seated(await serve(), "Ann")
    await ann.send({"type": "wave"})
    await ann.send({"type": "send", "to": [ann.key], "payload": b"x", "urgent": True})
    assert await ann.next() == Delivery(ann.key, b"x")


async def test_a_crowd_cannot_keep_a_player_out(serve):
    lobby = await serve()
    ann, ben = await seated(lobby, "Ann", "Ben")
    await ben.close()
    await ann.expect(Left)
    await seated(lobby, *map(str, range(MAX_ROOM_MEMBERS - 2)))
    assert (await refusal_of(visit(lobby.url, "Late", "oak-1"))).reason == "room-full"
    await seated(lobby, "Ben")


async def test_a_message_in_fragments_keeps_its_place_in_line(serve):
    (ann,) = await seated(await serve(), "Ann")
    first, second, third = (encode(RoomSend((ann.key,), bytes([number]))) for number in range(3))
    pieces = [(0x82, first), (0x02, second[:9]), (0x80, second[9:]), (0x82, third)]
    frames = (bytes([head, 128 | len(piece), 0, 0, 0, 0]) + piece for head, piece in pieces)
    ann.socket.transport.write(b"".join(frames))
    assert [(await ann.next()).payload[0] for _ in range(3)] == [0, 1, 2]


def test_our_frames_are_those_of_websockets():
    for size in (*range(300), *range(65_480, 65_540)):
        message = Delivery(b"", bytes(size))
        assert wire_frame(message) == Frame(Opcode.BINARY, encode(message)).serialize(mask=False)


async def test_no_frame_waits_for_the_acknowledgement_of_the_last(serve):
    lobby = await serve()
    await seated(lobby, "Ann")
    (peer,) = lobby.peers
    link = peer.transport.get_extra_info("socket")
    assert link.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
