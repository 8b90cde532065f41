"""Makes the moves that need no keypress.

These are the moves of the bots that this client runs, and the player's own when only one move is
legal, when "play for me" is on, or when the turn timer runs out.

A forced move made at once would tell the other players something about the hand. So it is
*disguised*: delayed by about as long as a real choice takes.
"""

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
"""The longest that one player's screen may delay a move for which other people are waiting."""
_LONGEST_DISGUISE_SECONDS: Final = 4.0
FIRST_DISGUISE_SECONDS: Final = 1.4
"""Stands in for the time that a player takes to choose, until they have chosen once."""


class Mover:
    """Watches a driver, and makes each automatic move when its time comes."""

    def __init__(self, driver: Driver, options: Options) -> None:
        self.pace = options.pace
        """The seconds that a bot's move takes."""
        self.deadline: float | None = None
        """When, by the driver's clock, the turn timer will move for the player. None if no timer
        runs."""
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
        """The token of the turn that is being dealt with."""
        self._is_bot_moving = False
        """Whether that turn is a bot's, or the player's under `autoplay`."""
        self._turn_began = 0.0
        self._is_player_choosing = False
        """Whether that turn waits for the player to choose among several moves."""
        self._player_seconds: deque[float] = deque(maxlen=12)
        """How long the player's recent choices took."""
        self._bot_seconds: deque[float] = deque(maxlen=12)
        """How long the bots' recent choices took."""
        self._made_by_bot: set[MovePlace] | None = None
        """The player's moves in this game that a bot chose. It is read from disk on first use."""
        driver.subscribe(self._on_change)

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
        """Whether automatic moves are paused. A screen sets it to show a trick or a summary."""
        return self._held

    @held.setter
    def held(self, on: bool) -> None:
        was_held = self._held
        self._held = on
        if was_held and not on:
            asyncio.get_running_loop().call_soon(self._driver.announce)

    def _on_change(self) -> None:
        """Plan the next move afresh if the turn has changed, or `autoplay` has been switched."""
        driver = self._driver
        snapshot = driver.snapshot
        turn = snapshot.turn or snapshot.bot_turn
        token = turn.token if turn else None
        is_bot_moving = turn is snapshot.bot_turn or self._autoplay
        if token == self._token and is_bot_moving == self._is_bot_moving:
            return
        if token != self._token:
            self._begin_turn()
        self._token = token
        self._is_bot_moving = is_bot_moving
        has_choice = turn is not None and not is_bot_moving and turn.view.forced is None
        self._is_player_choosing = has_choice
        turn_seconds = snapshot.terms.turn_seconds if snapshot.terms and snapshot.turn else 0
        self.deadline = self._turn_began + turn_seconds if turn_seconds else None
        if self._task:
            self._task.cancel()
        if turn and (self.deadline or not self._is_player_choosing):
            self._task = driver.spawn(self._move(turn))

    def _begin_turn(self) -> None:
        """Note how long the last turn took, and start timing the new one."""
        driver = self._driver
        if self._is_player_choosing:
            self._player_seconds.append(driver.now() - self._turn_began)
        self._turn_began = driver.now()
        if driver.snapshot.turn:  # It may be one that a bot had played, and that was taken back.
            self._note_chooser(driver.snapshot.turn, automatic=False)

    def close(self) -> None:
        """Stop the thread in which bots think, and close the bots."""
        self.deadline = None
        self._thread.shutdown(wait=False, cancel_futures=True)
        for bot in self._bots.values():
            bot.close()

    async def _move(self, turn: Turn) -> None:
        """Wait for the turn timer or the usual pause, and then make a bot's choice of move."""
        driver = self._driver
        if self._is_player_choosing and self.deadline:
            await asyncio.sleep(self.deadline - driver.now())
            action = await self._choose(turn.view)
        else:
            await self._wait_for_release()
            due = driver.now() + self._pause_seconds(turn.view)
            action = await self._choose(turn.view)
            await asyncio.sleep(min(due, self.deadline or due) - driver.now())
            await self._wait_for_release()
        self._task = None
        self.act_for_player(turn, action)

    def act_for_player(self, turn: Turn, action: Action) -> None:
        """Make a move that a bot chose, and keep it out of the player's own statistics."""
        own_turn = self._driver.snapshot.turn
        is_own_turn = own_turn is not None and own_turn.token == turn.token
        if is_own_turn and (self._autoplay or turn.view.forced is None):
            self._note_chooser(turn, automatic=True)
        self._driver.act(turn, action)

    def _note_chooser(self, turn: Turn, *, automatic: bool) -> None:
        """Store whether a bot or the player chose this move, unless that is already stored."""
        snapshot = self._driver.snapshot
        if self._driver.plan.setup.kind != "human":  # A program's moves are all its own.
            return
        table = snapshot.table_id.hex()
        if self._made_by_bot is None:
            self._made_by_bot = automatic_moves(table)
        place = (snapshot.deal_number, len(turn.view.hand.actions))
        if automatic == (place in self._made_by_bot):
            return
        if automatic:
            self._made_by_bot.add(place)
        else:
            self._made_by_bot.remove(place)
        note_move(table, place, automatic=automatic)

    async def _wait_for_release(self) -> None:
        """Wait while `held` is set. Only a practice game waits without limit."""
        driver = self._driver
        limit = min(self._turn_began + LONGEST_HOLD_SECONDS, self.deadline or float("inf"))
        seconds = None if driver.snapshot.practice else limit - driver.now()
        await driver.until(lambda: not self._held, seconds)

    def _pause_seconds(self, view: View) -> float:
        """Return the least time that a move should take.

        A disguised move takes as long as a recent real choice, whatever the pace.
        """
        if view.forced is None or not self._needs_disguise:
            return self.pace
        if self._is_bot_moving:
            return max(self.pace, random.choice(self._bot_seconds or [0.0]))
        usual = random.choice(self._player_seconds or [FIRST_DISGUISE_SECONDS])
        return min(usual, _LONGEST_DISGUISE_SECONDS) * random.uniform(0.8, 1.2)

    @property
    def _needs_disguise(self) -> bool:
        """Whether a person at a keyboard plays with others, who could time their moves."""
        snapshot = self._driver.snapshot
        clients = [seat for seat in snapshot.seats if seat and seat.kind != "bot"]
        return len(clients) > 1 and self._driver.plan.setup.kind == "human" and is_attended()

    async def _choose(self, view: View) -> Action:
        """Return a bot's choice of move. An outside program is asked even for a forced one."""
        forced = view.forced
        if forced is not None and self._level in LEVELS:
            return forced
        began = self._driver.now()
        action = await asyncio.get_running_loop().run_in_executor(self._thread, self._think, view)
        if forced is None:
            self._bot_seconds.append(min(self._driver.now() - began, _LONGEST_DISGUISE_SECONDS))
        return action

    @property
    def _level(self) -> str:
        """The level of the bot that makes the current move.

        At a table that allows no hints, the player's own moves fall to the easy bot, so that being
        away does not bring a stronger player to the seat.
        """
        is_person = self._driver.plan.setup.kind == "human"
        snapshot = self._driver.snapshot
        unaided = snapshot.terms is not None and not snapshot.terms.allows_hints
        is_own_move = is_person and snapshot.bot_turn is None
        return "easy" if unaided and is_own_move else self._chosen_level

    def _think(self, view: View) -> Action:
        """Ask the bot for a move. This runs in the bots' thread."""
        level = self._level
        if level not in self._bots:
            self._bots[level] = make_bot(level)
        return self._bots[level].choose(view)
