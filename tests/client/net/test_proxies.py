"""Which of the environment's proxies a connection takes."""

import asyncio
import os
from contextlib import suppress

import pytest

from pitchnet_client.net.sockets import dial, proxy_for

WEB = "http://127.0.0.1:3128"
SOCKS = "socks5h://127.0.0.1:1080"


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"https_proxy": WEB, "socks_proxy": SOCKS}, WEB),
        ({"https_proxy": "127.0.0.1:3128"}, WEB),
        ({"socks_proxy": SOCKS}, SOCKS),
        ({"socks_proxy": "socks://127.0.0.1:1080"}, SOCKS),
        ({"https_proxy": WEB, "no_proxy": "cards.invalid"}, None),
        ({"http_proxy": WEB, "ftp_proxy": WEB}, None),
    ],
)
def test_a_web_proxy_comes_before_a_socks_one(variables, expected, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert proxy_for("wss://cards.invalid:443/hall") == expected


async def test_a_socks_proxy_alone_is_used(lobby, monkeypatch):
    async def pipe(reader, writer):
        with suppress(OSError):
            while data := await reader.read(4096):
                writer.write(data)
        writer.close()

    async def socks5(reader, writer):
        await reader.readexactly((await reader.readexactly(2))[1])
        writer.write(b"\x05\x00")
        length = (await reader.readexactly(5))[4]
        asked.append((await reader.readexactly(length + 2))[:length])
        far_reader, far = await asyncio.open_connection("127.0.0.1", lobby.port)
        writer.write(b"\x05\x00\x00\x01" + bytes(6))
        await asyncio.gather(pipe(reader, far), pipe(far_reader, writer))

    asked = []
    async with await asyncio.start_server(socks5, "127.0.0.1", 0) as server:
        port = server.sockets[0].getsockname()[1]
        monkeypatch.setenv("socks_proxy", f"socks5h://127.0.0.1:{port}")
        socket = await dial("ws://cards.invalid:80/lobby", 30, through_proxy=True)
        await socket.hang_up()
    assert asked == [b"cards.invalid"]
