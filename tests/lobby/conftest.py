"""Fixtures that run a lobby, and a club's commands, inside the test's own process."""

from contextlib import AsyncExitStack

import pytest

from pitchnet_lobby.cli import main
from pitchnet_lobby.run import running
from pitchnet_lobby.settings import LobbySettings


@pytest.fixture
async def serve():
    """Starts a lobby in the test's own loop, on a real loopback socket. It gains a `.url`."""
    async with AsyncExitStack() as stack:

        async def start(**settings):
            settings = LobbySettings(**{"bind": "127.0.0.1", "port": 0, **settings})
            lobby, port = await stack.enter_async_context(running(settings))
            lobby.url = f"ws://127.0.0.1:{port}"
            return lobby

        yield start


@pytest.fixture
def data(tmp_path):
    return str(tmp_path / "club")


@pytest.fixture
def command(capsys, data):
    """Runs a club command, and gives its standard output, or its error if `status` is not 0."""

    def run(*words, status=0):
        capsys.readouterr()
        loopback = [] if "--bind" in words else ["--bind", "127.0.0.1"]
        assert main([*map(str, words), "--data", data, *loopback]) == status
        output = capsys.readouterr()
        return (output.err if status else output.out).removeprefix("\ufeff").strip()

    return run
