"""Measures a regular table's history at 100 and 1,000 games: verifying, copying and fetching it.

Every figure comes from running the real commands. Linux counts the CPU and the bytes written to the
disk.
"""

import json
import os
import resource
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from benchmarks.figure import Figure
from pitchnet.wire.invite import parse_lobby
from tests.support.clients import LOOPBACK, PITCHNET
from tests.support.lobby import LobbyProcess
from tests.support.stored_games import make_home, records

_FETCH_SECONDS = 1800


class _TallyCost(NamedTuple):
    seconds: float
    cpu_seconds: float
    verified: bool
    """Whether the command verified the records, and did not find them in its index."""


class _FetchCost(NamedTuple):
    seconds: float
    fetched_bytes: int
    written_bytes: int


def _environment(home: Path) -> dict[str, str]:
    return {**os.environ, "PITCHNET_HOME": str(home)}


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _tally(home: Path, count: int) -> _TallyCost:
    """Run `pitchnet meet --tally` in this home folder, which holds `count` games."""
    began = time.monotonic()
    cpu_before = _children_cpu_seconds()
    command = [*PITCHNET, "meet", "--tally", "--json"]
    done = subprocess.run(command, env=_environment(home), capture_output=True, check=True)
    assert json.loads(done.stdout)["games"] == count
    cpu_seconds = _children_cpu_seconds() - cpu_before
    return _TallyCost(time.monotonic() - began, cpu_seconds, b"Verifying" in done.stderr)


def _meet(stack: ExitStack, home: Path) -> subprocess.Popen[bytes]:
    """Start a client that meets at the table. It stays in the waiting room, as seats are empty."""
    command = [*PITCHNET, "meet", "--plain", "--bots", "0", "--name", home.name, *LOOPBACK]
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    process = stack.enter_context(subprocess.Popen(command, env=_environment(home), **quiet))
    stack.callback(process.terminate)
    return process


def _fetch(full_home: Path, empty_home: Path, count: int) -> _FetchCost:
    """Let a new member meet an old one, and wait until the new one has all `count` records."""
    with ExitStack() as stack:
        _meet(stack, full_home)
        newcomer = _meet(stack, empty_home)
        deadline = time.monotonic() + _FETCH_SECONDS
        while True:
            fetched = list(empty_home.glob("records/*.pitch"))
            if len(fetched) >= count:
                break
            assert newcomer.poll() is None and time.monotonic() < deadline
            time.sleep(0.5)
        counters = dict(map(str.split, Path(f"/proc/{newcomer.pid}/io").read_text().splitlines()))
    files = [path.stat() for path in fetched]
    seconds = max(file.st_mtime for file in files) - min(file.st_mtime for file in files)
    return _FetchCost(seconds, sum(file.st_size for file in files), int(counters["write_bytes:"]))


def _run(count: int) -> tuple[_TallyCost, _TallyCost, _FetchCost]:
    """Return the costs of a first tally, of one in a copy of that home, and of a fetch."""
    games = records(count)
    with tempfile.TemporaryDirectory() as name, LobbyProcess() as lobby:
        folder = Path(name)
        place = parse_lobby(lobby.url)
        ann = make_home(folder / "Ann", "Ann", games, place)
        first = _tally(ann, count)
        if not first.verified:
            raise RuntimeError("The first tally did not verify the records.")
        copy = shutil.copytree(ann, folder / "copy", copy_function=shutil.copyfile)
        copied = _tally(copy, count)
        if copied.verified:
            raise RuntimeError("The tally in a copied home verified the records again.")
        cleo = make_home(folder / "Cleo", "Cleo", [], place)
        return first, copied, _fetch(ann, cleo, count)


def measure(quick: bool) -> list[Figure]:
    """Return the costs of a long history, with those of a short one where they should scale."""
    few = 20 if quick else 100
    many = 40 if quick else 1000
    few_first, _, few_fetched = _run(few)
    first, copied, fetched = _run(many)
    return [
        Figure(
            f"the CPU to verify {many} games",
            first.cpu_seconds,
            "s",
            f"{few} games",
            few_first.cpu_seconds,
        ),
        Figure(
            f"the wait to verify {many} games",
            first.seconds,
            "s",
            "the CPU that it takes",
            first.cpu_seconds,
        ),
        Figure(
            "the CPU for the first tally in a copy of that home",
            copied.cpu_seconds,
            "s",
            "the CPU to verify",
            first.cpu_seconds,
        ),
        Figure(f"fetching {many} games", fetched.seconds, "s", f"{few} games", few_fetched.seconds),
        Figure(
            "written to the disk while fetching them",
            fetched.written_bytes / 1e6,
            "MB",
            "the records",
            fetched.fetched_bytes / 1e6,
        ),
    ]
