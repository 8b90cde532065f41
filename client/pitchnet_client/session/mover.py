"""The moves that need no keypress: bots', forced ones, "play for me" and the turn timer's."""

import asyncio
import random
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Final

from pitchnet.actions import Action
from pitchnet.engine import View
from pitchnet.table import Turn
from pitchnet_client.bots import LEVELS, Bot, make_bot

if TYPE_CHECKING:
    from pitchnet_client.session.session import Session

LONGEST_HOLD_SECONDS: Final = 8.0
"""What one player's screen may add to a move for which other people wait."""
_LONGEST_FEINT_SECONDS: Final = 4.0


class Mover:
    def __init__(self, session: "Session", level: str) -> None:
        self.deadline: float | None = None
        self._session = session
        self._level = level
        # Another program is started at once, so that a wrong command is refused before the game.
        self._bot: Bot | None = None if level in LEVELS else make_bot(level)
        self._thread = ThreadPoolExecutor(1, "bot")
        self._task: asyncio.Task[None] | None = None
        self._token: bytes | None = None
        self._automatic = False
        self._since = 0.0
        self._choosing = False
        self._thinking_seconds: deque[float] = deque(maxlen=12)

    def follow(self) -> None:
        """Call it after each change."""
        session, snapshot = self._session, self._session.snapshot
        turn = snapshot.turn or snapshot.bot_turn
        token = turn.token if turn else None
        automatic = turn is snapshot.bot_turn or session.autoplay
        if (token, automatic) == (self._token, self._automatic):
            return
        if token != self._token:
            if self._choosing:
                self._thinking_seconds.append(session.now() - self._since)
            self._since = session.now()
        self._token, self._automatic = token, automatic
        self._choosing = turn is not None and not automatic and turn.view.forced is None
        timer = snapshot.terms.turn_seconds if snapshot.terms and snapshot.turn else 0
        self.deadline = self._since + timer if timer else None
        if self._task:
            self._task.cancel()
        if turn and (self.deadline or not self._choosing):
            self._task = session.spawn(self._move(turn))

    def close(self) -> None:
        self.deadline = None
        self._thread.shutdown(wait=False, cancel_futures=True)
        if self._bot:
            self._bot.close()

    async def _move(self, turn: Turn) -> None:
        session = self._session
        if self._choosing and self.deadline:
            await asyncio.sleep(self.deadline - session.now())
            action = await self._choose(turn.view)
        else:
            await self._released()
            due = session.now() + self._pause_seconds()
            action = await self._choose(turn.view)
            await asyncio.sleep(min(due, self.deadline or due) - session.now())
            await self._released()
        self._task = None
        session.act(turn, action)

    async def _released(self) -> None:
        session = self._session
        limit = min(self._since + LONGEST_HOLD_SECONDS, self.deadline or float("inf"))
        seconds = None if session.snapshot.practice else limit - session.now()
        await session.until(lambda: not session.held, seconds)

    def _pause_seconds(self) -> float:
        """A bot always takes as long. A player's forced move takes as long as a recent choice."""
        pace = self._session.pace
        if self._automatic or not pace or self._session.snapshot.practice:
            return pace
        usual = random.choice(self._thinking_seconds or [2 * pace])
        return min(usual, _LONGEST_FEINT_SECONDS) * random.uniform(0.8, 1.2)

    async def _choose(self, view: View) -> Action:
        if (forced := view.forced) is not None and self._level in LEVELS:
            return forced
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._think, view)

    def _think(self, view: View) -> Action:
        if self._bot is None:
            # Where hints are barred, being away must not bring a stronger player to the seat.
            fair = self._session.hints_allowed or self._session.plan.setup.kind == "program"
            self._bot = make_bot(self._level if fair else "easy")
        return self._bot.choose(view)
