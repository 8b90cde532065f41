"""A real lobby process on loopback, and a bare client of its protocol."""

import asyncio
import contextlib
import random
import re
import socket
import subprocess
import sys
import tempfile
import urllib.error
import urllib.request
from pathlib import Path

from websockets.asyncio.client import connect

from pitchnet.identity import Identity, digest
from pitchnet.wire.codec import encode
from pitchnet.wire.greeting import Refused, RefusedError, answer_challenge
from pitchnet.wire.hall import HALL_PATH, decode_from_hall
from pitchnet.wire.invite import parse_lobby
from pitchnet.wire.room import decode_from_room, room_path

LOBBY = [sys.executable, "-m", "pitchnet_lobby"]
PATIENCE_SECONDS = 60


class LobbyProcess:
    """`with LobbyProcess("--name", "Club") as lobby:` gives `.url` and `.port`.

    After `kill()` or `stop()`, `start()` brings it back on the same port.
    """

    def __init__(self, *flags, port=0, bind="127.0.0.1", env=None, program=LOBBY):
        self._program = program
        self._flags, self._env = ["--bind", bind, *map(str, flags)], env
        self._folder = tempfile.TemporaryDirectory(prefix="lobby-", ignore_cleanup_errors=True)
        self._log = Path(self._folder.name) / "log"
        self.port = port

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
        self._folder.cleanup()

    @property
    def log(self):
        return self._log.read_text("utf-8")

    def start(self):
        command = [*self._program, *self._flags, "--port", str(self.port)]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=log, text=True, env=self._env
            )
        with self.process.stdout as output:
            ready = re.search(r"wss?://\S+", output.readline())
        assert ready, f"The lobby did not start: {self.log}"
        self.url = ready[0]
        self.port = parse_lobby(self.url).port
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        """Send SIGTERM, and give the exit status."""
        self.process.terminate()
        return self.process.wait(PATIENCE_SECONDS)


def identity_of(name):
    return Identity(digest("test-player", name.encode()))


class Visitor:
    """One greeted connection. `greeting` is its `Welcome` or `Entered`."""

    def __init__(self, link, key, decode):
        self.socket, self.key, self._decode = link, key, decode

    async def send(self, message):
        await self.socket.send(encode(message))

    async def next(self):
        return self._decode(await asyncio.wait_for(self.socket.recv(), PATIENCE_SECONDS))

    async def expect(self, kind, where=lambda message: True):
        """Skip to the next such message. A refusal on the way is raised."""
        while not (isinstance(message := await self.next(), kind) and where(message)):
            if isinstance(message, Refused):
                raise RefusedError(message)
        return message

    async def close(self):
        await self.socket.close()


async def visit(url, name, code=None, intent="join", member_code="", identity=None, **options):
    """Enter the room `code`, or the hall. The key follows from the name. Raises `RefusedError`."""
    identity = identity or identity_of(name)
    path = room_path(code) if code else HALL_PATH
    link = await connect(
        url + path, proxy=None, compression=None, open_timeout=PATIENCE_SECONDS, **options
    )
    visitor = Visitor(link, identity.key, decode_from_room if code else decode_from_hall)
    try:
        hello = answer_challenge(
            await link.recv(),
            identity,
            name=name,
            host=parse_lobby(url).host,
            path=path,
            intent=intent,
            member_code=member_code,
        )
        await visitor.send(hello)
        visitor.greeting = await visitor.next()
        if isinstance(visitor.greeting, Refused):
            raise RefusedError(visitor.greeting)
    except RefusedError:
        await link.close()
        raise
    return visitor


async def refusal_of(attempt):
    """The `Refused` that ends this awaitable, or this visitor's connection."""
    try:
        await (attempt.expect(()) if isinstance(attempt, Visitor) else attempt)
    except RefusedError as error:
        return error.refused
    raise AssertionError("The lobby did not refuse.")


async def fetch(url, context=None):
    """The status, headers and text of a page at a `ws://` or `wss://` address."""

    def get():
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context)
        )
        try:
            response = opener.open(url.replace("ws", "http", 1), timeout=PATIENCE_SECONDS)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return response.status, response.headers, response.read().decode()

    return await asyncio.to_thread(get)


def free_port():
    """For programs that cannot pick their own. It lies below the range that port 0 draws from."""
    for port in random.SystemRandom().sample(range(20_000, 32_000), 100):
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("No port is free.")
