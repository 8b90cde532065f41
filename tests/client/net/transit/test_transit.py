"""Tables reached through the real transit relay, and relays and invites that are wrong."""

import asyncio
import os
import socket
import ssl
from contextlib import asynccontextmanager, suppress

import pytest
import trustme

from pitchnet.errors import PitchError
from pitchnet.rules import Rules
from pitchnet.table import Terms
from pitchnet.wire.codec import encode
from pitchnet.wire.greeting import answer_challenge
from pitchnet.wire.invite import Invite, InviteError, Relays, parse_invite, parse_relays
from pitchnet.wire.room import room_path
from pitchnet_client.net.lobby import UnreachableError
from pitchnet_client.net.transit import relay as relay_module
from pitchnet_client.net.transit import tunnel
from pitchnet_client.net.transit.gateway import Gateway, seek
from pitchnet_client.net.transit.relay import Relay
from pitchnet_client.party.requests import Host
from pitchnet_client.storage.settings import read_settings, write_settings
from pitchnet_client.venues import relay as relay_venue
from tests.support.cable import Cable
from tests.support.clients import eventually
from tests.support.folders import DOCS_FOLDER
from tests.support.lobby import identity_of

WORDS = "acorn-banjo-cabin-maple-otter"
PAIR = Rules(players=2, teams=False, ranks="9TJQKA", deal=3, target=5)
MAL = identity_of("Mal")


@pytest.fixture(autouse=True)
def quick_hash(request, monkeypatch):
    if "slow_hash" not in request.node.name:
        monkeypatch.setattr(tunnel, "_HASH_BYTES", 2**13)


@asynccontextmanager
async def false_relay(reply):
    """Yield the URL of a server that sends `reply` and then nothing, and a list of its visits."""
    visits = []

    async def serve(reader, writer):
        visits.append(writer)
        writer.write(reply)

    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    try:
        yield f"tcp://127.0.0.1:{server.sockets[0].getsockname()[1]}", visits
    finally:
        server.close()
        for writer in visits:
            writer.transport.abort()


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{unused.getsockname()[1]}"


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (WORDS, WORDS),
        ("Acorn banjo, cabin  MAPLE otter.", WORDS),
        ("acornbanjocabinmapleotter", WORDS),
        (f"pitchnet join {WORDS}@TCP://Relay.example:4001", f"{WORDS}@tcp://relay.example:4001"),
        (f"{WORDS}@tcp:[::1]:1,wss://a.example/b", f"{WORDS}@tcp://[::1]:1,wss://a.example/b"),
        (f"{WORDS}@ws://relay:4002", f"{WORDS}@ws://relay:4002"),
    ],
)
def test_five_words_are_an_invite(typed, shown):
    invite = parse_invite(typed)
    assert isinstance(invite.lobby, Relays) and str(invite) == shown


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("acorn banjo cabin maple", "has five words, and this has 4"),
        ("acorn banjo cabin mapel otter", '"mapel" is not a word .* Did you mean maple?'),
        ("maple-otter-42@tcp://relay:4001", "has five words"),
        (f"{WORDS}@tcp://relay", "not a transit relay's address"),
        (f"{WORDS}@" + ",".join(f"tcp://a:{port}" for port in range(1, 6)), "At most 4"),
    ],
)
def test_a_slip_in_the_words_is_named(typed, told):
    with pytest.raises(InviteError, match=told):
        parse_invite(typed)


def test_the_setting_takes_a_list():
    settings, faults = read_settings(b'transit = ["tcp://a:1", "wss://b"]')
    assert (settings.transit, faults) == ("tcp://a:1,wss://b", [])
    assert read_settings(write_settings(settings)) == (settings, [])
    settings, faults = read_settings(b'transit = "relay"')
    assert "tcp://" in faults[0] and settings.transit == ""


async def test_the_slow_hash_gives_the_documented_token():
    page = (DOCS_FOLDER / "transit-protocol.md").read_text("utf-8")
    assert f"token = {tunnel.token_of(await tunnel.secret_of(WORDS))}\n" in page


async def test_a_game_is_played_watched_resumed_and_played_again_unread(friends, relay):
    async with Cable(relay.port) as cable:
        place = parse_relays(f"tcp://127.0.0.1:{cable.port}")
        ann = await friends.host(place, bots=1)
        assert "whoever runs tcp://127.0.0.1" in ann.notices
        invite = parse_invite(str(friends.invite))
        guests = [friends.player(name) for name in ("Benedict", "Cleopatra")]
        friends.seated += await asyncio.gather(*(it.join(invite) for it in guests))
        watcher = await friends.player().watch(invite)
        await friends.move()
        cable.garble()
        await friends.move()
        await friends.on_turn()
        for player in (guests[0], ann):
            await player.interrupt()
            await player.resume()
        cable.cut("reset")
        await eventually(lambda: ann.session.link.kind == "reconnecting")
        cable.mend()
        await friends.finish()
        await watcher.until(lambda snapshot: snapshot.ending)

        for player in (*guests, ann):
            player.rematch()
        await friends.all(lambda snapshot: snapshot.view and not snapshot.ending)
        assert {player.visit.invite for player in friends.seated} == {invite}
        for secret in (b"Benedict", invite.code.encode(), ann.session.key, b"payload"):
            assert secret not in cable.carried


async def test_guests_come_by_websocket_tls_or_a_second_relay(
    friends, relay, closed_port, tmp_path, monkeypatch
):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    async with Cable(relay.ws_port, tls=tls) as cable:
        await friends.host(Relays((closed_port, relay.ws)))
        for urls in ((relay.tcp,), (f"wss://127.0.0.1:{cable.port}",), (closed_port, relay.ws)):
            await friends.add(lobby=Relays(urls))
        await friends.all(lambda snapshot: snapshot.view)
        await friends.close()


async def test_a_program_hears_that_the_table_has_closed_and_a_latecomer_finds_nobody(
    friends, relay, monkeypatch
):
    ann = await friends.host(relay.place)
    ben = await friends.add(kind="program")
    await ann.interrupt()
    await eventually(lambda: ben.session.error)
    assert "closed" in str(ben.session.error)
    monkeypatch.setattr(relay_venue, "SEEK_SECONDS", 0.05)
    late = friends.player()
    with pytest.raises(UnreachableError, match=r"Nobody is hosting .* Check the five words"):
        await late.join(friends.invite)
    assert not late.games
    with pytest.raises(PitchError, match="closed"):
        await ben.leave()


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        (None, "cannot be reached"),
        (b"", "did not answer in time"),
        (b"HTTP/1.1 400 Bad Request\r\n\r\n", "is not a transit relay"),
        (b"ok\n" + bytes(range(256)), "is not a transit relay"),
    ],
    ids=["down", "slow", "rubbish", "rubbish after ok"],
)
async def test_a_bad_relay_gets_one_sentence(friends, closed_port, monkeypatch, reply, told):
    monkeypatch.setattr(relay_venue, "SEEK_SECONDS", 0.05)
    if reply == b"":
        monkeypatch.setattr(relay_module, "ANSWER_SECONDS", 0.1)
    async with false_relay(reply) as (url, visits):
        place, player = Relays((closed_port if reply is None else url,)), friends.player()
        with pytest.raises(UnreachableError, match=f"No relay answered: .* {told}.* at a lobby"):
            await player.open(Host(Terms(PAIR), place), player.options())
        with pytest.raises(UnreachableError, match=told):
            await player.join(Invite(WORDS, place))
        assert not player.games and len(visits) < 20


async def test_each_of_two_hosts_gets_into_the_others_room(relay):
    """A host that wakes from sleep gives way only once it sees who follows its successor."""
    secret = await tunnel.secret_of(WORDS)
    relays = [Relay(url) for url in relay.place.urls]
    gateways = [Gateway(relays, identity_of(name)) for name in ("Ann", "Ben")]
    entered = set()

    async def use(link):
        if not link.answered:
            entered.add(link.peer)
        await asyncio.sleep(0.15)  # A tunnel that ends at once slows the next pairing.

    serving = [asyncio.create_task(gateway.serve(secret, use)) for gateway in gateways]
    try:
        await eventually(lambda: len(entered) == 2)
    finally:
        for task in serving:
            task.cancel()
        await asyncio.wait(serving)
        await asyncio.gather(*(gateway.close() for gateway in gateways))


async def test_someone_with_the_words_cannot_stand_in_for_the_host(friends, relay, monkeypatch):
    ann = await friends.host(relay.place, PAIR)
    ben = await friends.add()
    await friends.all(lambda snapshot: snapshot.view)
    table_id = ben.snapshot.table_id
    await friends.close()
    with monkeypatch.context() as patch:
        patch.setattr("pitchnet_client.session.plan.relay_code", lambda _: friends.invite.code)
        mal = friends.player("Ann")
        await mal.open(Host(Terms(PAIR), relay.place), mal.options(auto_start=True))
    await ben.resume()
    await eventually(lambda: mal.visit.key in ben.visit.party.company.presences)
    await eventually(lambda: ben.visit.party.hosting)
    assert mal.visit.key not in ben.visit.party.talkers and not mal.snapshot.game
    await mal.interrupt()
    await ann.resume()
    assert (await friends.finish()).table_id == table_id


async def test_someone_with_the_words_cannot_pass_on_a_players_hello(friends, relay):
    await friends.host(relay.place)
    code = friends.invite.code
    secret = await tunnel.secret_of(code)
    for signer in (identity_of("Ben"), MAL):
        line = await seek([Relay(relay.tcp)], MAL, secret)
        challenge = await line.recv()
        line.push(
            encode(answer_challenge(challenge, signer, name="", host="", path=room_path(code)))
        )
        if signer is MAL:
            assert b"entered" in await line.recv()
        else:
            with pytest.raises(ConnectionError):
                await line.recv()
        await line.hang_up()


async def test_a_websocket_relay_is_reached_through_a_web_proxy(relay, monkeypatch):
    async def pipe(reader, writer):
        with suppress(OSError):
            while data := await reader.read(4096):
                writer.write(data)
        writer.close()

    async def proxy(reader, writer):
        asked.append(await reader.readuntil(b"\r\n\r\n"))
        far_reader, far = await asyncio.open_connection("127.0.0.1", relay.ws_port)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(pipe(reader, far), pipe(far_reader, writer))

    asked = []
    async with await asyncio.start_server(proxy, "127.0.0.1", 0) as server:
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")
        monkeypatch.setenv("socks_proxy", "socks5://127.0.0.1:1")  # Set for some other program.
        assert await Relay("ws://relay.invalid:80").find_fault() == ""
    assert len(asked) == 2 and asked[0].startswith(b"CONNECT relay.invalid")
