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
from pitchnet_client.runtime.console import is_attended
from pitchnet_client.session.driver import Driver
from pitchnet_client.session.plan import Options
from pitchnet_client.storage.automatic_moves import MovePlace, automatic_moves, note_move

LONGEST_HOLD_SECONDS: Final = 8.0
"""What one player's screen may add to a move for which other people wait."""
_LONGEST_DISGUISE_SECONDS: Final = 4.0
FIRST_DISGUISE_SECONDS: Final = 1.4
"""Stands in for the time that a player takes to choose, until they have chosen once."""


class Mover:
    """Makes those moves, at a pace that does not show which of them were forced."""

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
        self._bot_seconds: deque[float] = deque(maxlen=12)
        self._made_by_bot: set[MovePlace] | None = None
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
            if snapshot.turn:  # It may be one that a bot had played, and that was taken back.
                self._note_chooser(snapshot.turn, automatic=False)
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
            due = driver.now() + self._pause_seconds(turn.view)
            action = await self._choose(turn.view)
            await asyncio.sleep(min(due, self.deadline or due) - driver.now())
            await self._released()
        self._task = None
        self.act_for_player(turn, action)

    def act_for_player(self, turn: Turn, action: Action) -> None:
        """Make a move that a bot chose, and keep it out of the player's own statistics."""
        own = self._driver.snapshot.turn
        if own and own.token == turn.token and (self._autoplay or turn.view.forced is None):
            self._note_chooser(turn, automatic=True)
        self._driver.act(turn, action)

    def _note_chooser(self, turn: Turn, *, automatic: bool) -> None:
        snapshot = self._driver.snapshot
        if self._driver.plan.setup.kind != "human":  # A program's moves are all its own.
            return
        table = snapshot.table_id.hex()
        if self._made_by_bot is None:
            self._made_by_bot = automatic_moves(table)
        place = (snapshot.deal_number, len(turn.view.hand.actions))
        if automatic != (place in self._made_by_bot):
            self._made_by_bot ^= {place}
            note_move(table, place, automatic=automatic)

    async def _released(self) -> None:
        driver = self._driver
        limit = min(self._since + LONGEST_HOLD_SECONDS, self.deadline or float("inf"))
        seconds = None if driver.snapshot.practice else limit - driver.now()
        await driver.until(lambda: not self._held, seconds)

    def _pause_seconds(self, view: View) -> float:
        """Give a move's least time. A forced one takes as long as a recent choice, at any pace."""
        if view.forced is None or not self._needs_disguise:
            return self.pace
        if self._automatic:
            return max(self.pace, random.choice(self._bot_seconds or [0.0]))
        usual = random.choice(self._thinking_seconds or [FIRST_DISGUISE_SECONDS])
        return min(usual, _LONGEST_DISGUISE_SECONDS) * random.uniform(0.8, 1.2)

    @property
    def _needs_disguise(self) -> bool:
        """Whether a person at a keyboard plays with others, who could time their moves."""
        snapshot = self._driver.snapshot
        clients = [seat for seat in snapshot.seats if seat and seat.kind != "bot"]
        return len(clients) > 1 and self._driver.plan.setup.kind == "human" and is_attended()

    async def _choose(self, view: View) -> Action:
        if (forced := view.forced) is not None and self._level in LEVELS:
            return forced
        began = self._driver.now()
        action = await asyncio.get_running_loop().run_in_executor(self._thread, self._think, view)
        if forced is None:
            self._bot_seconds.append(min(self._driver.now() - began, _LONGEST_DISGUISE_SECONDS))
        return action

    @property
    def _level(self) -> str:
        """Where there are no hints, being away must not bring a stronger player to a seat."""
        is_person = self._driver.plan.setup.kind == "human"
        snapshot = self._driver.snapshot
        unaided = snapshot.terms is not None and not snapshot.terms.allows_hints
        is_own_move = is_person and snapshot.bot_turn is None
        return "easy" if unaided and is_own_move else self._chosen_level

    def _think(self, view: View) -> Action:
        if (level := self._level) not in self._bots:
            self._bots[level] = make_bot(level)
        return self._bots[level].choose(view)
