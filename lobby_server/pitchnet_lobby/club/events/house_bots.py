"""Running the club's own bots, which fill a mixer's last table.

Each is a `pitchnet bot` process under a key of the club's, so no player's computer holds its cards.
It follows the event like any player, and ends when its input closes, as it does if the lobby dies.
"""

import os
import shutil
import sqlite3
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path
from typing import Final, NamedTuple

from pitchnet.identity import Identity, digest
from pitchnet_lobby.club import members
from pitchnet_lobby.club.database import referee_identity
from pitchnet_lobby.club.events.model import HOUSE_BOTS, Event, house_bot_name, is_house_bot
from pitchnet_lobby.monitoring import log

_RESTART_SECONDS: Final = 5.0
"""The least time between two starts of one bot."""
_PAUSE_SECONDS: Final = 0.5
"""How long a bot waits before each move."""


def _secret(referee: Identity, bot: int) -> bytes:
    """Derive a bot's private key from the club's, so that it need not be stored."""
    return digest("house-bot", referee.sign("house-bot", str(bot).encode()))


def enrol(db: sqlite3.Connection) -> None:
    """Add the house bots and their keys to the club's people, unless they are there already."""
    for bot in HOUSE_BOTS:
        if members.by_id(db, bot) is None:
            name = members.unused_name(db, house_bot_name(bot))
            row = (bot, name, members.name_for_comparison(name))
            db.execute("INSERT INTO players VALUES (?, ?, ?, 'member', 0)", row)
            key = Identity(_secret(referee_identity(db), bot)).key
            db.execute("INSERT INTO keys VALUES (?, ?, 0)", (key, bot))


class BotAssignment(NamedTuple):
    """One house bot's place in one event, for which one process runs. Both fields are ids."""

    event: int
    bot: int

    @property
    def folder_name(self) -> str:
        """The name of the folder that holds the process's key and journals."""
        return f"event-{self.event}-bot-{-self.bot}"


def bot_assignments(events: Iterable[Event]) -> set[BotAssignment]:
    """Return an assignment for each bot that has a seat in the latest round of an event in play."""
    return {
        BotAssignment(event.id, person)
        for event in events
        if event.state == "playing" and event.rounds
        for fixture in event.rounds[-1].tables
        for person in fixture.players
        if is_house_bot(person)
    }


class HouseBots:
    """The house bots' processes: one for each bot in each event that has seated it."""

    def __init__(self, data: Path, lobby_url: Callable[[], Awaitable[str]]) -> None:
        """Keep the bots' files under `data`. `lobby_url` returns the address for them to dial."""
        self._folder = data / "house-bots"
        self._lobby_url = lobby_url
        self._running: dict[BotAssignment, subprocess.Popen[bytes]] = {}
        self._started_at: dict[BotAssignment, float] = {}

    async def keep_running(
        self, wanted: set[BotAssignment], referee: Callable[[], Identity]
    ) -> None:
        """Start and stop processes so that just the `wanted` ones run, and restart any that ended.

        `referee` returns the club's identity, from which the bots' keys are derived.
        """
        for assignment in self._running.keys() - wanted:
            self._stop(assignment)
            shutil.rmtree(self._folder / assignment.folder_name, ignore_errors=True)
        for assignment in wanted:
            if process := self._running.get(assignment):
                is_recent = time.monotonic() < self._started_at[assignment] + _RESTART_SECONDS
                if process.poll() is None or is_recent:
                    continue
                log.error(
                    "%s ended with status %d", house_bot_name(assignment.bot), process.returncode
                )
                self._stop(assignment)
            self._running[assignment] = self._start(assignment, await self._lobby_url(), referee())
            self._started_at[assignment] = time.monotonic()

    def close(self) -> None:
        """Stop the bots. Their journals stay, so that they return to their games."""
        for assignment in list(self._running):
            self._stop(assignment)

    def _start(
        self, assignment: BotAssignment, url: str, referee: Identity
    ) -> subprocess.Popen[bytes]:
        home = self._folder / assignment.folder_name
        self._folder.mkdir(mode=0o700, exist_ok=True)
        home.mkdir(mode=0o700, exist_ok=True)
        secret = _secret(referee, assignment.bot).hex()
        (home / "identity.key").write_bytes(f"pitchnet identity 1\n{secret}\n".encode())
        command = [sys.executable, "-P", "-m", "pitchnet_client", "bot"]
        command += [
            f"--event=event-{assignment.event}",
            f"--lobby={url}",
            f"--delay={_PAUSE_SECONDS}",
        ]
        command += ["--relay-only", "--no-discovery", "--bind=127.0.0.1"]
        environment = {
            **os.environ,
            "PITCHNET_HOME": str(home.absolute()),
            "no_proxy": "127.0.0.1",
            "OPENBLAS_NUM_THREADS": "1",
        }
        # Not asyncio's own subprocess, which the loop that the lobby runs on Windows lacks.
        return subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            env=environment,
            start_new_session=True,
        )

    def _stop(self, assignment: BotAssignment) -> None:
        """Kill a bot. That loses nothing, since a client syncs its journal before it sends."""
        with self._running.pop(assignment) as process:
            process.kill()
        del self._started_at[assignment]
