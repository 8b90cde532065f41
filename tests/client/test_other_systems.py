"""What differs on Windows and macOS. `.ci/windows` also runs these under Wine."""

import asyncio
import errno
import io
import os
import shutil
import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from types import SimpleNamespace

import pytest
import truststore
from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.output import DummyOutput

from pitchnet.wire.hall import HALL_PATH
from pitchnet.wording.exit_status import exit_status_of
from pitchnet_client.cli import main
from pitchnet_client.net import sockets
from pitchnet_client.runtime.console import is_terminal, prepare_streams, say
from pitchnet_client.storage.journal import Journal
from pitchnet_client.storage.settings import Settings
from pitchnet_client.storage.user_files import read_user_file
from pitchnet_client.ui.screen import windows
from pitchnet_client.ui.screen.shell import Screen, hold_terminal, show
from pitchnet_lobby.club.database import open_database
from tests.support.folders import DATA_FOLDER


def test_wildcards_are_expanded_where_the_shell_did_not(tmp_path, capsys):
    (folder := tmp_path / "games [old]").mkdir()
    for name in ("b.pitch", "a.pitch", "notes.txt"):
        shutil.copy(DATA_FOLDER / "cheated.pitch", folder / name)
    main(["verify", str(folder / "*.pitch"), str(folder / "*.gone")])
    said = capsys.readouterr()
    titles = [line.partition(": ")[0] for line in said.out.splitlines() if ".pitch: " in line]
    assert [Path(title).name for title in titles] == ["a.pitch", "b.pitch"]
    assert "*.gone: The file cannot be read" in said.err


class ClosedPipe(io.StringIO):
    def write(self, _):
        raise OSError(errno.EINVAL, "Invalid argument")


@pytest.mark.parametrize(
    ("stdout", "said"), [(ClosedPipe(), ""), (io.StringIO(), "Invalid argument.\n")]
)
def test_only_an_invalid_argument_from_a_closed_pipe_goes_unmentioned(stdout, said):
    assert exit_status_of(lambda: ClosedPipe().write("x"), stdout, stderr := io.StringIO()) == 1
    assert stderr.getvalue() == said


def test_a_pipe_on_windows_carries_any_name(monkeypatch):
    with monkeypatch.context() as patch:
        patch.delenv("PYTHONIOENCODING", raising=False)
        patch.setattr(sys, "platform", "win32")
        for name in ("stdin", "stdout", "stderr"):
            patch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(), "cp1252", newline=""))
        prepare_streams()
        say("Иван plays A♠")
        written, typed = sys.stdout.buffer.getvalue(), sys.stdin.encoding
    assert (written.decode(), typed) == ("Иван plays A♠\n", "utf-8")


def test_the_null_device_is_not_a_terminal():
    with Path(os.devnull).open() as nothing:
        assert not is_terminal(nothing)


@pytest.mark.parametrize("size", [0, 2**20, 2**20 + 1, 3 * 2**20])
def test_a_file_is_read_whole_or_to_one_byte_past_its_limit(tmp_path, size):
    (path := tmp_path / "file").write_bytes(data := os.urandom(size))
    assert read_user_file(path, 2**21) == data[: 2**21 + 1]


async def test_a_redraw_that_comes_early_is_not_the_last(monkeypatch):
    class Clock(Screen):
        draws = 0

        def draw(self, canvas):
            self.draws += 1
            self.refresh(3600) if self.draws < 5 else self.finish(self.draws)

    loop = asyncio.get_running_loop()
    call_later = loop.call_later

    def early(delay, callback, *args, **options):
        if delay == 3600:
            loop.call_soon(callback, *args)
        return call_later(delay, callback, *args, **options)

    monkeypatch.setattr(loop, "call_later", early)
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        async with hold_terminal(Settings()), asyncio.timeout(30):
            assert await show(Clock()) == 5


async def test_an_emoji_that_arrives_in_halves_is_one_key():
    class Listener(Screen):
        def key(self, key):
            self.finish(key)

    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        async with hold_terminal(Settings()) as shell, asyncio.timeout(30):
            heard = asyncio.create_task(show(Listener()))
            await asyncio.sleep(0)
            shell.app.key_processor.feed_multiple([KeyPress("\ud83d"), KeyPress("\ude00")])
            shell.app.key_processor.process_keys()
            assert await heard == "😀"


@pytest.mark.parametrize("refused", [False, True])
def test_macos_is_asked_to_flush_the_drive_for_a_journal(tmp_path, monkeypatch, refused):
    flushes = []

    def control(_descriptor, command):
        flushes.append(command)
        if refused:
            raise OSError(errno.ENOTSUP, "Not supported")

    with closing(Journal(tmp_path / "game.journal")) as journal, monkeypatch.context() as patch:
        journal.create(b"plan")
        patch.setattr(sys, "platform", "darwin")
        patch.setitem(sys.modules, "fcntl", SimpleNamespace(fcntl=control, F_FULLFSYNC="full"))
        patch.setattr(os, "fsync", lambda _: flushes.append("cache"))
        journal.append([b"note"], durable=True)
    assert flushes == (["full", "cache"] if refused else ["full"])


def test_macos_is_asked_to_flush_the_drive_for_a_club(tmp_path):
    with closing(open_database(tmp_path)) as database:
        assert database.execute("PRAGMA fullfsync").fetchone()[0] == 1


def test_numpys_false_warnings_about_products_are_not_printed():
    script = (
        "import warnings, pitchnet_client.bots.brains\n"
        "for kind in 'matmul', 'add':\n"
        "    warnings.warn(f'overflow encountered in {kind}', RuntimeWarning)"
    )
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert "in add" in said and "in matmul" not in said


def test_the_systems_certificates_are_trusted_unless_a_file_is_named(monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    context = sockets.tls_context()
    assert isinstance(context, truststore.SSLContext)
    assert context.check_hostname and context.verify_mode == ssl.CERT_REQUIRED


@pytest.mark.skipif(sys.platform != "linux", reason="Linux drops what a full backlog cannot hold")
async def test_a_name_whose_first_address_drops_packets_reaches_its_second(lobby, monkeypatch):
    addresses = [("127.0.0.2", lobby.port), ("127.0.0.1", lobby.port)]

    async def resolve(*_, **__):
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", address) for address in addresses]

    with ExitStack() as stack:
        stack.enter_context(socket.create_server(addresses[0], backlog=0))
        stack.enter_context(socket.create_connection(addresses[0]))
        monkeypatch.setattr(asyncio.get_running_loop(), "getaddrinfo", resolve)
        connection = await sockets.dial(f"ws://cards.test:{lobby.port}{HALL_PATH}", 20)
        assert await connection.recv()
        await connection.hang_up()


async def test_on_windows_80_columns_are_enough_and_ctrl_v_pastes(monkeypatch):
    class Console(DummyOutput):
        def get_size(self):
            return Size(rows=24, columns=79)

    class Field(Screen):
        def draw(self, canvas):
            drawn.set()

        def paste(self, text):
            self.finish(text)

    drawn = asyncio.Event()
    monkeypatch.setattr(windows, "_is_windows", lambda: True)
    monkeypatch.setattr(os, "get_terminal_size", lambda *_: os.terminal_size((80, 24)))
    clipboard = SimpleNamespace(paste=lambda: "maple otter\r\n")
    monkeypatch.setitem(sys.modules, "pyperclip", clipboard)
    with create_pipe_input() as keys, create_app_session(keys, Console()):
        async with hold_terminal(Settings()), asyncio.timeout(30):
            pasted = asyncio.create_task(show(Field()))
            await drawn.wait()
            keys.send_text("\x16")
            assert await pasted == "maple otter"
