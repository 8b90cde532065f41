"""The lobby's limits on rates, connections and guessed codes, and its timeouts."""

import asyncio
import gc
import sys
import weakref
from ipaddress import ip_network

import pytest
from websockets.asyncio.client import connect

from pitchnet.wire.room import MAX_PAYLOAD_BYTES, Delivery, Left, RoomSend
from pitchnet_lobby.addresses import AddressUsage, client_address
from pitchnet_lobby.lobby import Lobby
from pitchnet_lobby.peer import DEAD_AFTER_SECONDS, GREETING_SECONDS, PING_AFTER_SECONDS
from tests.support.lobby import refusal_of, visit


@pytest.fixture
def stopped_clock(monkeypatch):
    """No limit recovers and nobody times out, unless the test ticks."""

    async def never(self):
        pass

    monkeypatch.setattr(Lobby, "tick_forever", never)


def tick(lobby, seconds):
    for _ in range(seconds):
        for peer in list(lobby.peers):
            peer.tick()


async def echoes(visitor):
    await visitor.send(RoomSend((visitor.key,), b"echo"))
    return (await visitor.expect(Delivery)).payload == b"echo"


def forwarded(address):
    return {"additional_headers": {"X-Forwarded-For": address}}


async def test_a_burst_of_bots_passes_the_default_limits(serve, stopped_clock):
    ann = await visit((await serve()).url, "Ann", "oak-1", "open", max_queue=None)
    for number in range(3000):
        await ann.send(RoomSend((ann.key,), number.to_bytes(200)))
    assert [int.from_bytes((await ann.next()).payload) for _ in range(3000)] == [*range(3000)]


@pytest.mark.parametrize(("count", "size"), [(101, 1), (9, MAX_PAYLOAD_BYTES)])
async def test_a_flood_is_refused_and_its_neighbour_is_not(serve, stopped_clock, count, size):
    lobby = await serve(messages_per_second=10)
    ann, ben = [await visit(lobby.url, name, name.lower(), "open") for name in ("Ann", "Ben")]
    for _ in range(count):
        await ann.send(RoomSend((), bytes(size)))
    refused = await refusal_of(ann)
    assert (refused.reason, refused.retry) == ("limit", True)
    assert await echoes(ben)


async def test_a_steady_rate_is_never_refused(serve, stopped_clock):
    lobby = await serve(messages_per_second=4)
    ann = await visit(lobby.url, "Ann", "oak-1", "open")
    for _ in range(30):
        assert [await echoes(ann) for _ in range(4)] == [True] * 4
        tick(lobby, 1)


async def test_a_flood_of_pings_is_refused(serve, stopped_clock):
    ann = await visit((await serve(messages_per_second=2)).url, "Ann", "oak-1", "open")
    ann.socket.transport.write(b"\x89\x80\0\0\0\0" * 30)
    assert (await refusal_of(ann)).reason == "limit"


@pytest.mark.parametrize("limit", ["connections_per_address", "max_connections"])
async def test_connections_are_limited(serve, limit):
    lobby = await serve(**{limit: 2})
    ann = await visit(lobby.url, "Ann", "oak-1", "open")
    ben = await visit(lobby.url, "Ben", "oak-1")
    assert (await refusal_of(visit(lobby.url, "Cleo"))).reason == "limit"
    await ben.close()
    await ann.expect(Left)
    await visit(lobby.url, "Cleo")


async def test_tables_per_address(serve):
    lobby = await serve(tables_per_address=1)
    ann = await visit(lobby.url, "Ann", "oak-1", "open")
    for intent in ("open", "return"):
        assert "as many tables" in (await refusal_of(visit(lobby.url, "B", "elm", intent))).message
    await ann.close()
    await visit(lobby.url, "Ben", "elm", "open")


async def test_a_club_of_a_hundred_fits_behind_one_router(serve, stopped_clock):
    lobby = await serve()
    links = []
    for number in range(100):
        links.append(await visit(lobby.url, str(number)))
        links.append(await visit(lobby.url, str(number), f"table-{number // 4}", "return"))
    assert len(lobby.rooms.by_code) == 25


@pytest.mark.parametrize("intent", ["join", "open", "return"])
async def test_no_intent_is_a_way_round_the_wrong_invite_limit(serve, stopped_clock, intent):
    lobby = await serve(wrong_invites_per_minute=4)
    ann = await visit(lobby.url, "Ann", "right", "open")
    ben = await visit(lobby.url, "Ben", "right")
    await ben.close()
    for number in range(3):
        attempt = visit(lobby.url, "Guesser", f"wrong-{number}", intent)
        await (refusal_of(attempt) if intent == "join" else (await attempt).close())
    wrong = await refusal_of(visit(lobby.url, "Guesser", "wrong", intent))
    assert wrong.reason == "limit"
    assert await refusal_of(visit(lobby.url, "Guesser", "right", intent)) == wrong
    assert await echoes(ann)
    assert await echoes(await visit(lobby.url, "Ben", "right", "return"))


async def test_a_hundred_tables_return_from_one_address_after_a_restart(serve, stopped_clock):
    lobby = await serve()
    seats = [await visit(lobby.url, str(n), f"table-{n // 2}", "return") for n in range(200)]
    assert [len(room.members) for room in lobby.rooms.by_code.values()] == [2] * 100
    assert await echoes(seats[-1]) and await visit(lobby.url, "Ann", "new-table", "open")


async def test_a_guesser_who_holds_rooms_open_is_still_stopped(serve, stopped_clock):
    lobby = await serve(wrong_invites_per_minute=2, tables_per_address=4)
    held = [await visit(lobby.url, "Ann", "right", "open")]
    held += [await visit(lobby.url, "Guesser", f"wrong-{n}", "return") for n in range(3)]
    assert "tables" in (await refusal_of(visit(lobby.url, "Guesser", "fourth", "return"))).message
    wrong = await refusal_of(visit(lobby.url, "Guesser", "wrong", "return"))
    assert await refusal_of(visit(lobby.url, "Guesser", "right", "return")) == wrong


def test_wrong_invites_are_forgotten_in_a_minute():
    usage = AddressUsage("address", guesses_per_minute=30)
    usage.guesses = 30
    for _ in range(60):
        assert not usage.is_unused
        usage.tick()
    assert usage.is_unused


async def test_forwarded_addresses_count_only_from_a_trusted_proxy(serve):
    wary = await serve(connections_per_address=1)
    await visit(wary.url, "Ann", **forwarded("192.0.2.1"))
    await refusal_of(visit(wary.url, "Ben", **forwarded("192.0.2.2")))
    proxied = await serve(connections_per_address=1, trusted_proxies=("127.0.0.1",))
    await visit(proxied.url, "Ann", **forwarded("192.0.2.1"))
    await visit(proxied.url, "Ben", **forwarded("192.0.2.2"))
    await refusal_of(visit(proxied.url, "Cleo", **forwarded("192.0.2.3, 192.0.2.2")))


@pytest.mark.parametrize(
    ("direct", "headers", "counted"),
    [
        ("192.0.2.1", ["192.0.2.9"], "192.0.2.1"),
        ("::ffff:10.0.0.1", ["192.0.2.9", "192.0.2.8, 10.0.0.2"], "192.0.2.8"),
        ("10.0.0.1", ["192.0.2.9, nonsense"], "10.0.0.1"),
        ("10.0.0.1", [], "10.0.0.1"),
        ("2001:db8::1:2", [], "2001:db8::/64"),
    ],
)
def test_which_address_counts(direct, headers, counted):
    assert client_address(direct, headers, [ip_network("10.0.0.0/8")]) == counted


async def test_a_peer_that_stops_reading_is_cut_off_and_holds_up_nobody(serve, stopped_clock):
    lobby = await serve(send_buffer_bytes=2**17, messages_per_second=10**6)
    ann, ben = [await visit(lobby.url, name, "oak-1", "return") for name in ("Ann", "Ben")]
    ben.socket.transport.pause_reading()
    for _ in range(2000):
        await ann.send(RoomSend((ben.key,), bytes(MAX_PAYLOAD_BYTES)))
        assert await echoes(ann)
        if lobby.stats.refusals:
            break
    assert lobby.stats.refusals == {"stopped-reading": 1}
    ben.socket.transport.abort()


async def test_a_dead_peer_is_noticed_and_a_quiet_one_is_not(serve, stopped_clock):
    lobby = await serve()
    ann, ben = [await visit(lobby.url, name, "oak-1", "return") for name in ("Ann", "Ben")]
    ben.socket.transport.pause_reading()
    quiet = lobby.rooms.by_code["oak-1"].members[ann.key]
    for _ in range(DEAD_AFTER_SECONDS // PING_AFTER_SECONDS):
        assert not lobby.stats.refusals
        tick(lobby, PING_AFTER_SECONDS)
        while quiet.silent_seconds:  # Until her pong arrives.
            await asyncio.sleep(0.001)
    assert await ann.expect(Left) == Left(ben.key)
    assert lobby.stats.refusals == {"silent": 1}
    ben.socket.transport.abort()


async def test_a_connection_that_never_greets_is_dropped(serve, stopped_clock):
    lobby = await serve()
    async with connect(f"{lobby.url}/lobby", proxy=None) as link:
        await link.recv()
        tick(lobby, GREETING_SECONDS + 1)
        await link.wait_closed()
    assert lobby.stats.refusals == {"no-greeting": 1}


async def test_idleness_is_refused_by_the_real_clock(serve):
    ann = await visit((await serve(idle_seconds=1)).url, "Ann")
    assert (await refusal_of(ann)).reason == "idle"


async def test_a_fault_in_one_connection_does_not_stop_the_clock(serve, caplog):
    lobby = await serve(idle_seconds=1)
    ann = await visit(lobby.url, "Ann")
    (faulty,) = lobby.peers
    faulty.tick = lambda: 1 / 0
    ben = await visit(lobby.url, "Ben")
    async with asyncio.timeout(20):
        assert (await refusal_of(ben)).reason == "idle"
        await ann.socket.wait_closed()
    assert "A fault closed one connection" in caplog.text


@pytest.mark.skipif(
    sys.version_info >= (3, 12),
    reason="the error that websockets keeps holds its callers' frames, so the collector is needed",
)
@pytest.mark.parametrize("last_words", [b"", b"\x87\x80\0\0\0\0", b"\x82\x81\0\0\0\0\xc1"])
async def test_a_connection_that_ends_badly_is_freed_without_the_collector(serve, last_words):
    lobby = await serve()
    ann = await visit(lobby.url, "Ann", "oak-1", "open")
    remains = list(map(weakref.ref, lobby.peers))
    gc.disable()
    try:
        ann.socket.transport.write(last_words)
        ann.socket.transport.close()
        async with asyncio.timeout(20):
            while any(part() for part in remains):
                await asyncio.sleep(0.01)
    finally:
        gc.enable()
    assert (len(remains), lobby.rooms.by_code) == (1, {})


@pytest.mark.parametrize("path", ["/healthz", "/lobby"])
async def test_rubbish_behind_a_request_only_closes_the_connection(serve, caplog, path):
    lobby = await serve()
    reader, writer = await asyncio.open_connection("127.0.0.1", int(lobby.url.rpartition(":")[2]))
    writer.write(2 * f"GET {path} HTTP/1.1\r\nHost: here\r\n\r\n".encode())
    assert await reader.read() == b""
    writer.close()
    assert await echoes(await visit(lobby.url, "Ann", "oak-1", "open"))
    assert "Traceback" not in caplog.text
