"""The club's own bots, which fill a mixer's last table.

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
from pitchnet_lobby.club.database import referee_of
from pitchnet_lobby.club.events.model import HOUSE_BOTS, Event, house_bot_name, is_house_bot
from pitchnet_lobby.tally import log

_RESTART_SECONDS: Final = 5.0
_PAUSE_SECONDS: Final = 0.5
"""Before each move."""


def _secret(referee: Identity, bot: int) -> bytes:
    return digest("house-bot", referee.sign("house-bot", str(bot).encode()))


def enrol(db: sqlite3.Connection) -> None:
    """Give the bots their rows and keys, unless they have them."""
    for bot in HOUSE_BOTS:
        if members.by_id(db, bot) is None:
            name = members.free_name(db, house_bot_name(bot))
            row = (bot, name, members.folded(name))
            db.execute("INSERT INTO players VALUES (?, ?, ?, 'member', 0)", row)
            key = Identity(_secret(referee_of(db), bot)).key
            db.execute("INSERT INTO keys VALUES (?, ?, 0)", (key, bot))


class Duty(NamedTuple):
    """One bot's part in one event."""

    event: int
    bot: int

    @property
    def folder_name(self) -> str:
        return f"event-{self.event}-bot-{-self.bot}"


def duties(events: Iterable[Event]) -> set[Duty]:
    """Give the bots that have a seat in the latest round of an event in play."""
    return {
        Duty(event.id, person)
        for event in events
        if event.state == "playing" and event.rounds
        for fixture in event.rounds[-1].tables
        for person in fixture.players
        if is_house_bot(person)
    }


class HouseBots:
    """Keeps one process running for each duty."""

    def __init__(self, data: Path, lobby_url: Callable[[], Awaitable[str]]) -> None:
        self._folder = data / "house-bots"
        self._lobby_url = lobby_url
        self._running: dict[Duty, subprocess.Popen[bytes]] = {}
        self._started_at: dict[Duty, float] = {}

    async def keep(self, wanted: set[Duty], referee: Callable[[], Identity]) -> None:
        for duty in self._running.keys() - wanted:
            self._stop(duty)
            shutil.rmtree(self._folder / duty.folder_name, ignore_errors=True)
        for duty in wanted:
            if process := self._running.get(duty):
                is_recent = time.monotonic() < self._started_at[duty] + _RESTART_SECONDS
                if process.poll() is None or is_recent:
                    continue
                log.error("%s ended with status %d", house_bot_name(duty.bot), process.returncode)
                self._stop(duty)
            self._running[duty] = self._start(duty, await self._lobby_url(), referee())
            self._started_at[duty] = time.monotonic()

    def close(self) -> None:
        """Stop the bots. Their journals stay, so that they return to their games."""
        for duty in list(self._running):
            self._stop(duty)

    def _start(self, duty: Duty, url: str, referee: Identity) -> subprocess.Popen[bytes]:
        home = self._folder / duty.folder_name
        self._folder.mkdir(mode=0o700, exist_ok=True)
        home.mkdir(mode=0o700, exist_ok=True)
        secret = _secret(referee, duty.bot).hex()
        (home / "identity.key").write_bytes(f"pitchnet identity 1\n{secret}\n".encode())
        command = [sys.executable, "-P", "-m", "pitchnet_client", "bot"]
        command += [f"--event=event-{duty.event}", f"--lobby={url}", f"--delay={_PAUSE_SECONDS}"]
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

    def _stop(self, duty: Duty) -> None:
        """A kill loses nothing, since a client's journal is synced before it sends anything."""
        with self._running.pop(duty) as process:
            process.kill()
        del self._started_at[duty]
