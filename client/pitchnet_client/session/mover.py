"""The moves that need no keypress: bots', forced ones, "play for me" and the turn timer's."""

import asyncio
import random
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from typing import Final

from pitchnet.actions import Action
from pitchnet.engine import View
from pitchnet.table import Turn
from pitchnet_client.bots import LEVELS, Bot, make_bot
from pitchnet_client.session.driver import Driver
from pitchnet_client.session.plan import Options

LONGEST_HOLD_SECONDS: Final = 8.0
"""What one player's screen may add to a move for which other people wait."""
_LONGEST_DISGUISE_SECONDS: Final = 4.0


class Mover:
    def __init__(self, driver: Driver, options: Options) -> None:
        self.pace = options.pace
        """The seconds that a bot's move takes."""
        self.deadline: float | None = None
        """When the turn timer will move for the player."""
        self._autoplay = options.kind == "program"
        self._held = False
        self._driver = driver
        self._bots: dict[str, Bot] = {}
        self._chosen_level = options.level
        # Another program is started at once, so that a wrong command is refused before the game.
        if options.level not in LEVELS:
            self._bots[options.level] = make_bot(options.level)
        self._thread = ThreadPoolExecutor(1, "bot")
        self._task: asyncio.Task[None] | None = None
        self._token: bytes | None = None
        self._automatic = False
        self._since = 0.0
        self._choosing = False
        self._thinking_seconds: deque[float] = deque(maxlen=12)
        driver.subscribe(self._follow)

    @property
    def autoplay(self) -> bool:
        """Whether a bot makes the player's moves."""
        return self._autoplay

    @autoplay.setter
    def autoplay(self, on: bool) -> None:
        if on != self._autoplay:
            self._autoplay = on
            self._driver.announce()

    @property
    def held(self) -> bool:
        """Whether automatic moves wait, as they should while a trick or a summary is shown."""
        return self._held

    @held.setter
    def held(self, on: bool) -> None:
        released, self._held = self._held and not on, on
        if released:
            asyncio.get_running_loop().call_soon(self._driver.announce)

    def _follow(self) -> None:
        driver, snapshot = self._driver, self._driver.snapshot
        turn = snapshot.turn or snapshot.bot_turn
        token = turn.token if turn else None
        automatic = turn is snapshot.bot_turn or self._autoplay
        if (token, automatic) == (self._token, self._automatic):
            return
        if token != self._token:
            if self._choosing:
                self._thinking_seconds.append(driver.now() - self._since)
            self._since = driver.now()
        self._token, self._automatic = token, automatic
        self._choosing = turn is not None and not automatic and turn.view.forced is None
        timer = snapshot.terms.turn_seconds if snapshot.terms and snapshot.turn else 0
        self.deadline = self._since + timer if timer else None
        if self._task:
            self._task.cancel()
        if turn and (self.deadline or not self._choosing):
            self._task = driver.spawn(self._move(turn))

    def close(self) -> None:
        self.deadline = None
        self._thread.shutdown(wait=False, cancel_futures=True)
        for bot in self._bots.values():
            bot.close()

    async def _move(self, turn: Turn) -> None:
        driver = self._driver
        if self._choosing and self.deadline:
            await asyncio.sleep(self.deadline - driver.now())
            action = await self._choose(turn.view)
        else:
            await self._released()
            due = driver.now() + self._pause_seconds()
            action = await self._choose(turn.view)
            await asyncio.sleep(min(due, self.deadline or due) - driver.now())
            await self._released()
        self._task = None
        driver.act(turn, action)

    async def _released(self) -> None:
        driver = self._driver
        limit = min(self._since + LONGEST_HOLD_SECONDS, self.deadline or float("inf"))
        seconds = None if driver.snapshot.practice else limit - driver.now()
        await driver.until(lambda: not self._held, seconds)

    def _pause_seconds(self) -> float:
        """A bot always takes as long. A player's forced move takes as long as a recent choice."""
        pace = self.pace
        if self._automatic or not pace or self._driver.snapshot.practice:
            return pace
        usual = random.choice(self._thinking_seconds or [2 * pace])
        return min(usual, _LONGEST_DISGUISE_SECONDS) * random.uniform(0.8, 1.2)

    async def _choose(self, view: View) -> Action:
        if (forced := view.forced) is not None and self._level in LEVELS:
            return forced
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._think, view)

    @property
    def _level(self) -> str:
        """At a rated table, being away must not bring a stronger player to a person's seat."""
        is_person = self._driver.plan.setup.kind == "human"
        return "easy" if self._driver.rated and is_person else self._chosen_level

    def _think(self, view: View) -> Action:
        if (level := self._level) not in self._bots:
            self._bots[level] = make_bot(level)
        return self._bots[level].choose(view)
