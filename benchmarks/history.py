"""A regular table's tally at 100 and 1,000 full games: verifying, copying a home, and fetching.

Every figure comes from the real commands. Linux counts the CPU and the bytes written to the disk.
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


class Tallying(NamedTuple):
    seconds: float
    cpu_seconds: float
    verified: bool


class Fetching(NamedTuple):
    seconds: float
    fetched_bytes: int
    written_bytes: int


def _environment(home: Path) -> dict[str, str]:
    return {**os.environ, "PITCHNET_HOME": str(home)}


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _tally(home: Path, count: int) -> Tallying:
    began = time.monotonic()
    cpu_before = _children_cpu_seconds()
    command = [*PITCHNET, "meet", "--tally", "--json"]
    done = subprocess.run(command, env=_environment(home), capture_output=True, check=True)
    assert json.loads(done.stdout)["games"] == count
    cpu_seconds = _children_cpu_seconds() - cpu_before
    return Tallying(time.monotonic() - began, cpu_seconds, b"Verifying" in done.stderr)


def _meet(stack: ExitStack, home: Path) -> subprocess.Popen[bytes]:
    """Sit in the waiting room, where two of four seats stay empty."""
    command = [*PITCHNET, "meet", "--plain", "--bots", "0", "--name", home.name, *LOOPBACK]
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    process = stack.enter_context(subprocess.Popen(command, env=_environment(home), **quiet))
    stack.callback(process.terminate)
    return process


def _fetch(giver: Path, taker: Path, count: int) -> Fetching:
    with ExitStack() as stack:
        _meet(stack, giver)
        process = _meet(stack, taker)
        deadline = time.monotonic() + _FETCH_SECONDS
        while len(fetched := list(taker.glob("records/*.pitch"))) < count:
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.5)
        counters = dict(map(str.split, Path(f"/proc/{process.pid}/io").read_text().splitlines()))
    files = [path.stat() for path in fetched]
    seconds = max(file.st_mtime for file in files) - min(file.st_mtime for file in files)
    return Fetching(seconds, sum(file.st_size for file in files), int(counters["write_bytes:"]))


def _run(count: int) -> tuple[Tallying, Tallying, Fetching]:
    games = records(count)
    with tempfile.TemporaryDirectory() as name, LobbyProcess() as lobby:
        folder = Path(name)
        place = parse_lobby(lobby.url)
        ann = make_home(folder / "Ann", "Ann", games, place)
        first = _tally(ann, count)
        copy = shutil.copytree(ann, folder / "copy", copy_function=shutil.copyfile)
        copied = _tally(copy, count)
        return first, copied, _fetch(ann, make_home(folder / "Cleo", "Cleo", [], place), count)


def measure(quick: bool) -> list[Figure]:
    few, many = (20, 40) if quick else (100, 1000)
    few_first, _, few_fetched = _run(few)
    first, copied, fetched = _run(many)
    most = 1.2 * many / few

    def growth(what: str, value: float, baseline: float) -> Figure:
        goal = f"{most:g} times or less"
        return Figure(what, value, "s", f"{few} games", baseline, goal, value <= most * baseline)

    written = fetched.written_bytes / 1e6
    size = fetched.fetched_bytes / 1e6
    return [
        growth(f"The CPU to verify {many} games", first.cpu_seconds, few_first.cpu_seconds),
        Figure(
            f"The wait to verify {many} games",
            first.seconds,
            "s",
            "the CPU that it takes",
            first.cpu_seconds,
            "less, given more than one idle core",
            first.seconds < first.cpu_seconds,
        ),
        Figure(
            "The CPU for the first tally in a copy of that home",
            copied.cpu_seconds,
            "s",
            "the CPU to verify",
            first.cpu_seconds,
            "nothing is verified",
            first.verified and not copied.verified,
        ),
        growth(f"Fetching {many} games", fetched.seconds, few_fetched.seconds),
        Figure(
            "Written to the disk while fetching them",
            written,
            "MB",
            "the records",
            size,
            "under 3 times",
            size <= written < 3 * size,
        ),
    ]
