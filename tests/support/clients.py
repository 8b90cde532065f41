"""Real clients for tests: sessions in the test's own event loop, and whole processes."""

import asyncio
import json
import os
import re
import subprocess
import sys
import time

from pitchnet.rules import Rules
from pitchnet.table import Motion, Terms, read_record
from pitchnet.wire.invite import Invite
from pitchnet_client.bots import make_bot
from pitchnet_client.party import visiting
from pitchnet_client.party.requests import Host, Join, Practice, Resume, Watch
from pitchnet_client.session import Options, unfinished_games
from tests.support.lobby import PATIENCE_SECONDS
from tests.support.seats import Seat
from tests.support.tables import NAMES

PITCHNET = [sys.executable, "-m", "pitchnet_client"]
LOOPBACK = ["--bind", "127.0.0.1", "--no-discovery"]
QUICK = Rules(ranks="9TJQKA", deal=3, target=5)
"""No side can win in one hand, and most games take three or four."""


async def until(session, condition):
    """Wait for a condition on the session's snapshot."""

    def holds():
        return session.error or condition(session.snapshot)

    assert await session.until(holds, PATIENCE_SECONDS), (session.link, session.snapshot)
    assert session.error is None, repr(session.error)


def practising(rules):
    return visiting(Practice(rules), Options("Ann", "easy", pace=0))


async def eventually(condition):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not condition():
            await asyncio.sleep(0.01)


class Player(Seat):
    def __init__(self, home, name):
        super().__init__(home)
        self.name = name

    def options(self, **changes):
        usual = {"name": self.name, "level": "easy", "pace": 0, "bind": "127.0.0.1", "port": 0}
        return Options(**{**usual, "discovery": False, "attended": False, **changes})

    @property
    def snapshot(self):
        return self.session.snapshot

    @property
    def games(self):
        return self.run(unfinished_games)

    @property
    def notices(self):
        return " ".join(notice.text for notice in self.session.notices)

    def do(self, call):
        self.run(self.session.call_table, call)

    @property
    def chat(self):
        return [(line.name, line.text) for line in self.visit.party.chat.lines]

    def say(self, text):
        self.run(self.visit.call_party, lambda party: party.say(text))

    def rematch(self, partners="same"):
        self.run(self.visit.ask_for_next_game, partners)

    async def until(self, condition):
        """Wait for a condition on the snapshot of whichever game the player is then at."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not (self.visit.error or condition(self.snapshot)):
                changes = [asyncio.create_task(it.changed()) for it in (self.visit, self.session)]
                try:
                    await asyncio.wait(changes, timeout=0.1, return_when="FIRST_COMPLETED")
                finally:
                    for change in changes:
                        change.cancel()
        assert self.visit.error is None, repr(self.visit.error)

    async def join(self, invite, rules=None, **options):
        await self.open(Join(invite, rules), self.options(**options))
        return self

    async def watch(self, invite):
        await self.open(Watch(invite), self.options())
        return self

    async def resume(self, place=None, **options):
        await self.open(Resume(self.games[0], place=place), self.options(**options))
        return self

    async def resume_and_vote_the_other_out(self):
        """Return alone to a game of two, and end it against the player who is away."""
        await self.resume()
        self.autoplay()
        await self.until(lambda snapshot: any(it.seat != snapshot.me for it in snapshot.waits))
        self.do(lambda table: table.vote(Motion(1 - table.snapshot().me, end=True)))
        await self.until(lambda snapshot: snapshot.ending)


class Friends:
    """Players who sit down together. `friends[n]` is at seat `n`."""

    def __init__(self, folder):
        self._folder = folder
        self.everyone = []
        self.seated = []

    def __getitem__(self, seat):
        return self.seated[seat]

    def player(self, name=None):
        number = len(self.everyone)
        self.everyone.append(Player(self._folder / f"player-{number}", name or NAMES[number % 8]))
        return self.everyone[-1]

    async def host(self, lobby, rules=QUICK, *, terms=None, options=None, auto_start=True, **table):
        host = self.player()
        request = Host(Terms(rules, **(terms or {})), lobby, **table)
        await host.open(request, host.options(auto_start=auto_start, **(options or {})))
        self.seated, self.invite = [host], host.visit.invite
        return host

    async def add(self, name=None, lobby=None, **options):
        invite = Invite(self.invite.code, lobby or self.invite.lobby)
        guest = await self.player(name).join(invite, **options)
        await guest.until(lambda snapshot: snapshot.me is not None)
        self.seated.append(guest)
        return guest

    async def sit_down(self, lobby, rules=QUICK, **table):
        """A started game, in which nobody moves until told to."""
        host = await self.host(lobby, rules, **table)
        for _ in range(host.snapshot.seats.count(None)):
            await self.add(**table.get("options", {}))
        await self.all(lambda snapshot: snapshot.view)
        return self

    async def all(self, condition, players=None):
        for player in players or self.seated:
            await player.until(condition)

    async def on_turn(self, players=None):
        players = players or self.seated
        await eventually(lambda: any(player.snapshot.turn for player in players))
        return next(player for player in players if player.snapshot.turn)

    async def move(self):
        """Have one move made by whoever's turn it is, and give that player."""
        player = await self.on_turn()
        turn = player.snapshot.turn
        player.do(lambda table: table.act(turn.token, make_bot("easy").choose(turn.view)))
        return player

    async def reach_turn_of(self, player):
        while await self.on_turn() is not player or player.snapshot.turn.view.forced is not None:
            await self.move()
        await self.all(lambda snapshot: snapshot.hand == player.snapshot.hand)

    async def finish(self, players=None):
        """Play to the end, check that all saved the same verified game, and give its log."""
        players = players or self.seated
        for player in players:
            player.autoplay()
        await self.all(lambda snapshot: snapshot.ending, players)
        return same_game(player.session.end.record_path for player in players)

    async def close(self):
        await asyncio.gather(*(player.interrupt() for player in self.everyone))


def same_game(paths):
    records = {path.read_bytes() for path in paths}
    assert len(records) == 1
    log = read_record(records.pop())
    assert log.state.ending and log.state.ending.kind != "cheated"
    return log


class Process:
    """A `pitchnet` command. With `auto`, a plain game plays itself."""

    def __init__(self, home, *words, auto=False, prefix=(), program=PITCHNET, env=None, **popen):
        home.mkdir(exist_ok=True)
        self.home, self.record = home, home / "game.pitch"
        stem = home / f"run-{len(list(home.glob('run-*.out')))}"
        self._out, self._err = stem.with_suffix(".out"), stem.with_suffix(".err")
        (answers := stem.with_suffix(".in")).write_text("autoplay\n" * auto)
        environment = {**os.environ, "PITCHNET_HOME": str(home), **(env or {})}
        with answers.open() as stdin, self._out.open("w") as out, self._err.open("w") as err:
            self.popen = subprocess.Popen(
                [*prefix, *program, *map(str, words)],
                **{"stdin": stdin, "stdout": out, "stderr": err, "env": environment, **popen},
            )

    @property
    def out(self):
        return self._out.read_text("utf-8")

    @property
    def err(self):
        return self._err.read_text("utf-8")

    def wait_until(self, condition, seconds=PATIENCE_SECONDS):
        deadline = time.monotonic() + seconds
        while True:
            running = self.popen.poll() is None
            if found := condition():
                return found
            assert running and time.monotonic() < deadline, self.out[-2000:] + self.err
            time.sleep(0.01)

    def wait_for(self, pattern):
        return self.wait_until(lambda: re.search(pattern, self.out + self.err))

    @property
    def invite(self):
        return self.wait_for(r"invite: (\S+)\n")[1]

    @property
    def journal_bytes(self):
        return sum(path.stat().st_size for path in self.home.glob("journals/*.journal"))

    def play_a_little(self, journal_bytes=400):
        """Wait until the game has moved on."""
        before = self.journal_bytes
        self.wait_until(lambda: self.journal_bytes > before + journal_bytes)

    def exit(self, status=0, seconds=PATIENCE_SECONDS):
        self.wait_until(lambda: self.popen.poll() is not None, seconds)
        assert self.popen.returncode == status and "Traceback" not in self.err, self.err
        return self

    def result(self):
        return json.loads(self.exit().out.splitlines()[-1])

    def kill(self):
        self.popen.kill()
        self.popen.wait()


class Processes:
    """Starts commands under players' names, and kills whatever is left at the end."""

    def __init__(self, folder):
        self._folder = folder
        self._started = []

    def start(self, name, *words, **options):
        self._started.append(Process(self._folder / name, *words, **options))
        return self._started[-1]

    def sit(self, name, *words, network=LOOPBACK, **options):
        """Run a command that comes to a table, and records the game in `.record`."""
        screen = ["--json"] if words[0] == "bot" else ["--plain"]
        level = [] if words[0] == "watch" else ["--level", "easy"]
        flags = [*screen, *level, "--name", name, "--record", self._folder / name / "game.pitch"]
        return self.start(name, *words, *flags, *network, **{"auto": True, **options})

    def close(self):
        for process in self._started:
            process.kill()
