"""Connecting to a lobby: its routes, the proof of a key, and the protocol's version."""

import asyncio
import socket
from typing import get_args

import msgpack
import pytest
from msgspec.structs import replace
from nacl.signing import SigningKey
from websockets.asyncio.client import connect

from pitchnet.version import __version__
from pitchnet.wire.codec import encode
from pitchnet.wire.greeting import (
    PROTOCOL_VERSION,
    Hello,
    LobbyChallenge,
    RefusalCode,
    RefusedError,
    answer_challenge,
)
from pitchnet.wire.hall import FromHall, ToHall, Welcome, decode_from_hall
from pitchnet.wire.room import FromRoom, RoomSend
from pitchnet_lobby.server import ListenError, PortInUseError, embedded_lobby
from tests.support.folders import DOCS_FOLDER
from tests.support.lobby import fetch, identity_of, refusal_of, visit


def hello(challenge, name="Ann", host="127.0.0.1", path="/lobby"):
    return answer_challenge(challenge, identity_of(name), name=name, host=host, path=path)


async def reply_to(lobby, make_frame):
    async with connect(f"{lobby.url}/lobby", proxy=None) as link:
        await link.send(make_frame(await link.recv()))
        return decode_from_hall(await link.recv())


async def test_a_key_must_be_proven(serve):
    lobby = await serve()
    used = []

    def honest(challenge):
        used.append(encode(hello(challenge)))
        return used[0]

    assert isinstance(await reply_to(lobby, honest), Welcome)
    for forge in (
        lambda challenge: used[0],
        lambda challenge: encode(replace(hello(challenge), key=identity_of("Ben").key)),
        lambda challenge: encode(hello(challenge, path="/table/other")),
        lambda challenge: encode(replace(hello(challenge, host="elsewhere"), host="127.0.0.1")),
    ):
        assert (await reply_to(lobby, forge)).reason == "bad-proof"


async def test_a_sign_in_made_for_another_lobby_is_refused(serve):
    lobby = await serve(hosts=("club.example",))
    borrowed = await reply_to(lobby, lambda it: encode(hello(it, host="other.example")))
    assert borrowed.message == "Reach this lobby as club.example."
    meant = await reply_to(lobby, lambda it: encode(hello(it, host="club.example")))
    assert isinstance(meant, Welcome)


OURS = f"pitchnet {__version__} (protocol version {PROTOCOL_VERSION})"
OLDER = {"type": "greetings", "version": 1, "key": [1.5], "new": {}}
NEWER = {"type": "riddle", "version": 99, "release": "9.1\x1b"}


@pytest.mark.parametrize(
    ("frame", "yours", "older"),
    [
        (OLDER, "protocol version 1", "your pitchnet"),
        (NEWER, "pitchnet 9.1 (protocol version 99)", "the host or lobby"),
    ],
)
async def test_a_lobby_tells_another_version_who_must_upgrade(serve, frame, yours, older):
    refused = await reply_to(await serve(), lambda _: encode(frame))
    assert (refused.reason, refused.retry) == ("version", False)
    assert refused.message == (
        f"You have {yours} and the host or lobby has {OURS}, so {older} needs an upgrade."
    )


@pytest.mark.parametrize(
    ("frame", "theirs", "older"),
    [
        (OLDER, "protocol version 1", "the host or lobby"),
        (NEWER, "pitchnet 9.1 (protocol version 99)", "your pitchnet"),
    ],
)
def test_a_client_tells_its_player_who_must_upgrade(frame, theirs, older):
    with pytest.raises(RefusedError) as refused:
        hello(encode(frame))
    assert str(refused.value) == (
        f"You have {OURS} and the host or lobby has {theirs}, so {older} needs an upgrade."
    )


@pytest.mark.parametrize(
    "frame", [b"", b"\xc1", "text", encode([1]), encode({"version": PROTOCOL_VERSION})]
)
async def test_a_malformed_hello_is_refused(serve, frame):
    assert (await reply_to(await serve(), lambda _: frame)).reason == "malformed"


async def test_routes_work_with_and_without_the_sub_path(serve):
    lobby = await serve(path="/pitch")
    for base in (lobby.url, f"{lobby.url}/pitch"):
        assert (await fetch(f"{base}/healthz?x=1"))[::2] == (200, "ok\n")
        assert (await fetch(f"{base}/table/Not_A_Code"))[0] == 404
        status, _, text = await fetch(base)
        assert status == 200 and text.startswith("This is a pitchnet lobby.\n")
        await visit(base, "Ann")
    await visit(f"{lobby.url}/pitch", "Ann", "oak-1", "open")
    assert (await visit(lobby.url, "Ben", "oak-1")).greeting.present


@pytest.mark.parametrize("path", ["/lobby", "/table"])
async def test_a_sub_path_may_be_named_like_a_route(serve, path):
    lobby = await serve(path=path)
    for base in (lobby.url, lobby.url + path):
        await visit(base, "Ann")
        await visit(base, "Ann", "oak-1", "return")
        status, _, text = await fetch(base)
        assert status == 200 and text.startswith("This is a pitchnet lobby.\n")


async def test_a_process_for_rooms_has_no_hall(serve):
    lobby = await serve(rooms_only=True)
    assert (await fetch(f"{lobby.url}/lobby"))[0] == 404
    await visit(lobby.url, "Ann", "oak-1", "open")


async def test_an_embedded_lobby_is_silent_and_frees_its_port(capfd):
    async with embedded_lobby("127.0.0.1", 0) as port:
        await refusal_of(visit(f"ws://127.0.0.1:{port}", "Ann", "oak-1"))
        _, stray = await asyncio.open_connection("127.0.0.1", port)
        stray.write(b"not http\r\n\r\n")
        ann = await visit(f"ws://127.0.0.1:{port}", "Ann", "oak-1", "open")
        with pytest.raises(PortInUseError, match=f"Port {port} is already in use"):
            await embedded_lobby("127.0.0.1", port).__aenter__()
    await ann.socket.wait_closed()
    stray.close()
    assert ann.socket.close_code == 1001
    async with embedded_lobby("127.0.0.1", port):
        pass
    assert capfd.readouterr() == ("", "")


async def test_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")
    async with embedded_lobby("::1", 0) as port:
        assert (await visit(f"ws://[::1]:{port}", "Ann")).greeting == Welcome()


async def test_a_port_that_cannot_be_is_named():
    with pytest.raises(ListenError, match="no port 70000"):
        await embedded_lobby("127.0.0.1", 70000).__aenter__()


async def test_a_client_written_from_the_protocol_page_alone(serve):
    signer = SigningKey(bytes(32))
    key = bytes(signer.verify_key)
    async with connect(f"{(await serve()).url}/table/oak-1", proxy=None) as link:

        async def ask(**message):
            await link.send(msgpack.packb(message))
            return msgpack.unpackb(await link.recv())

        nonce = msgpack.unpackb(await link.recv())["nonce"]
        pieces = (b"pitchnet/1/lobby-hello", nonce, b"127.0.0.1", b"/table/oak-1")
        proof = signer.sign(b"".join(len(piece).to_bytes(4) + piece for piece in pieces)).signature
        me = {"key": key, "name": "Ann", "host": "127.0.0.1", "signature": proof}
        entered = await ask(type="hello", version=3, intent="open", **me)
        assert entered == {"type": "entered", "present": [], "owner": None}
        echo = await ask(type="send", to=[key], payload=b"hi")
        assert echo == {"type": "delivery", "sender": key, "payload": b"hi"}


def test_the_protocol_page_names_every_message_key_and_reason():
    page = (DOCS_FOLDER / "lobby-protocol.md").read_text("utf-8")
    kinds = [
        LobbyChallenge,
        Hello,
        RoomSend,
        *get_args(FromRoom),
        *get_args(ToHall),
        *get_args(FromHall),
    ]
    words = {*RefusalCode, *(kind.__struct_config__.tag for kind in kinds)}
    words |= {field for kind in kinds for field in kind.__struct_fields__}
    assert [word for word in words if f"`{word}`" not in page] == []
