"""Bad input gets one clear sentence, and leaves nothing behind."""

import socket

import pytest
from msgspec.structs import replace
from websockets.asyncio.server import serve

from pitchnet.errors import PitchError
from pitchnet.rules import PRESETS
from pitchnet.wire.codec import encode
from pitchnet.wire.greeting import LobbyChallenge
from pitchnet.wire.invite import Invite, LobbyAddress, parse_lobby
from pitchnet.wire.room import RoomSend
from pitchnet_client.cli import main
from pitchnet_client.net.cipher import OFFER_PREFIX
from pitchnet_client.party.channel import PARTY_PREFIX
from tests.support.clients import LOOPBACK, eventually
from tests.support.lobby import visit


async def refusal(player, arriving):
    with pytest.raises(PitchError) as caught:
        await arriving
        await eventually(lambda: player.session.error)
        await player.leave()
    return str(caught.value)


async def turned_away(friends, invite, **options):
    player = friends.player()
    sentence = await refusal(player, player.join(invite, **options))
    assert not list(player.home.glob("journals/*"))
    return sentence


@pytest.fixture
def held_port():
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder


async def test_a_wrong_invite(lobby, friends):
    assert "No table maple-otter-42 on 127.0.0.1" in await turned_away(
        friends, Invite("maple-otter-42", lobby)
    )


async def test_a_wrong_path(lobby, friends):
    invite = Invite("maple-otter-42", replace(lobby, path="/nowhere"))
    assert "HTTP 404" in await turned_away(friends, invite)


async def test_tls_to_a_lobby_that_has_none(lobby, friends):
    invite = Invite("maple-otter-42", parse_lobby(f"wss://127.0.0.1:{lobby.port}"))
    assert "ws:// or wss://" in await turned_away(friends, invite)


async def test_a_full_table(lobby, friends):
    await friends.host(lobby, bots=3, auto_start=False)
    for _ in range(3):  # Each takes a bot's seat.
        await friends.add()
    assert await turned_away(friends, friends.invite) == "That table is full."


async def test_a_join_in_mid_game_even_under_a_players_name(lobby, friends):
    await friends.sit_down(lobby, bots=2)
    assert "already started" in await turned_away(friends, friends.invite, name="Ben")
    assert (await friends.finish()).state.roster == friends[0].session.log.steps[0].state.roster


@pytest.mark.parametrize("spectators", [True, False])
async def test_other_rules_than_those_asked_for_leave_the_last_seat_free(
    lobby, friends, spectators
):
    host = await friends.host(lobby, bots=2, terms={"spectators": spectators})
    sentence = await turned_away(friends, friends.invite, rules=PRESETS["smear"])
    assert "not the rules you asked for" in sentence
    assert host.snapshot.stage == "waiting"


@pytest.mark.parametrize("spectators", [True, False])
async def test_the_rules_asked_for_get_a_seat(lobby, friends, spectators):
    host = await friends.host(lobby, bots=2, terms={"spectators": spectators})
    guest = friends.player()
    await guest.join(friends.invite, rules=host.snapshot.terms.rules)
    await guest.until(lambda snapshot: snapshot.hand and snapshot.me == 1)


async def test_a_program_left_alone_in_a_waiting_room_is_told_so(lobby, friends):
    host = await friends.host(lobby)
    guest = await friends.add(kind="program")
    await guest.until(lambda snapshot: snapshot.me == 1)
    assert "closed the table" in await refusal(guest, host.interrupt())
    assert not list(guest.home.glob("journals/*"))


async def test_a_table_with_no_spectators(lobby, friends):
    await friends.sit_down(lobby, bots=2, terms={"spectators": False})
    watcher = friends.player()
    assert "does not allow spectators" in await refusal(watcher, watcher.watch(friends.invite))


async def test_a_rated_table_where_no_ladder_is_kept(lobby, friends):
    with pytest.raises(PitchError, match="keeps no ladder"):
        await friends.host(lobby, rated=True)


@pytest.mark.parametrize(
    ("first_frame", "sentence"),
    [
        (encode(LobbyChallenge(99, bytes(32))), "your pitchnet needs an upgrade"),
        (b"\xc1 not msgpack", "not a pitchnet lobby"),
        ("text", "not a pitchnet lobby"),
        (bytes(100_000), "not a pitchnet lobby"),
    ],
    ids=["version", "malformed", "text", "oversized"],
)
async def test_a_server_that_is_not_our_lobby(friends, first_frame, sentence):
    async def greet(connection):
        await connection.send(first_frame)
        await connection.wait_closed()

    async with serve(greet, "127.0.0.1", 0) as server:
        address = LobbyAddress("127.0.0.1", server.sockets[0].getsockname()[1])
        assert sentence in await turned_away(friends, Invite("maple-otter-42", address))


async def test_rubbish_from_a_visitor_disturbs_nobody(lobby, friends):
    await friends.sit_down(lobby, bots=2)
    visitor = await visit(lobby.url, "Mal", friends.invite.code)
    keys = tuple(player.session.key for player in friends.seated)
    for payload in (
        b"",
        b"\x91" * 40_000,
        PARTY_PREFIX + bytes(99),
        friends[0].visit.games.current.channel.prefix + bytes(99),
        OFFER_PREFIX,
        OFFER_PREFIX + bytes(99),
        encode({"a": 1}),
    ):
        await visitor.send(RoomSend(keys, payload))
    await visitor.socket.send(bytes(100_000))
    await visitor.socket.wait_closed()
    assert (await friends.finish()).state.ending.kind == "won"


def test_an_unreachable_lobby(held_port, capsys, home):
    address = f"127.0.0.1:{held_port.getsockname()[1]}"
    for words in (
        ["join", f"maple-otter-42@{address}"],
        ["watch", f"maple-otter-42@{address}"],
        ["bot", "--lobby", address],
        ["host", "--lobby", address],
    ):
        assert main([*words, *LOOPBACK]) == 1
        out, err = capsys.readouterr()
        assert not out and err.count("\n") == 1
        assert err.startswith(f"Cannot reach the lobby at ws://{address}: nothing answers")
    assert not list(home.glob("journals/*"))


def test_a_port_in_use(held_port, capsys):
    held_port.listen()
    port = held_port.getsockname()[1]
    assert main(["host", "--port", str(port), *LOOPBACK]) == 1
    assert capsys.readouterr().err.startswith(f"Port {port} is already in use.")


@pytest.mark.parametrize(
    ("words", "status", "sentence"),
    [
        ("join maple-otter-42", 2, "is not a whole invite"),
        ("join --lobby ftp://x", 2, "is not a lobby's address"),
        ("join", 2, "give an invite or --lobby"),
        ("join --rated", 2, "needs a club"),
        ("host --bots 4", 2, "room for 0 to 3 bots"),
        ("host --bots -1", 2, "whole number from 0 to 5"),
        ("host --port 70000", 2, "whole number from 0 to 65535"),
        ("host --rated", 2, "needs a club's lobby"),
        ("host --public", 2, "needs --lobby"),
        ("host --level wizard", 2, "is not a level"),
        ("host --port 0 --level exec:/no/such/bot", 1, "could not be started"),
        ("bot --delay nan", 2, "from 0 to 86400 seconds"),
        ("bot --record /no/such/folder/game.pitch", 2, "a folder that exists"),
        ("bot --resume", 1, "There is no unfinished game"),
        ("resume", 1, "There is no unfinished game"),
        ("resume maple-otter-42", 1, "No unfinished game is"),
    ],
)
def test_a_wrong_call(words, status, sentence, capsys, home):
    try:
        assert main([*words.split(), *LOOPBACK]) == status
    except SystemExit as stop:
        assert stop.code == status
    assert sentence in capsys.readouterr().err
    assert not list(home.glob("journals/*"))
