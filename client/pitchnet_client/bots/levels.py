"""Makes a bot from the name of a level, and gives the client its hints and coaching.

A level is `easy`, `normal`, `expert`, or `exec:COMMAND` for another program. Numpy and the weights
are loaded only when a network first has to think.
"""

import secrets
from typing import TYPE_CHECKING, Final, Protocol

from pitchnet.actions import Action
from pitchnet.bots import Hint, MoveVerdict, Remark, easy
from pitchnet.engine import Game, Transcript, View
from pitchnet.rules import Rules
from pitchnet_client.bots.program import BotError, BotProgram

if TYPE_CHECKING:
    from pitchnet.bots.neural.coach import Coach
    from pitchnet.bots.neural.player import NeuralPlayer

LEVELS: Final = ("easy", "normal", "expert")
DEFAULT_LEVEL: Final = "normal"
EXEC_PREFIX: Final = "exec:"


class Bot(Protocol):
    """A player that is a program. One bot can play any number of seats."""

    def choose(self, view: View) -> Action:
        """Return a legal action for the seat on turn. This blocks, and any thread may call it."""

    def close(self) -> None:
        """End the bot's program, if it has one."""
        return


def _player(rules: Rules, seed: int) -> "NeuralPlayer":
    from pitchnet_client.bots.brains import player_for  # It imports numpy.

    return player_for(rules, seed)


def _coach(rules: Rules) -> "Coach":
    from pitchnet_client.bots.brains import coach_for  # It imports numpy.

    return coach_for(rules)


class _BuiltInBot(Bot):
    """A bot of one of `LEVELS`."""

    def __init__(self, level: str, seed: int) -> None:
        self._level = level
        self._seed = seed

    def choose(self, view: View) -> Action:
        if self._level == "easy":
            return easy.choose(view)
        player = _player(view.rules, self._seed)
        return player.normal(view) if self._level == "normal" else player.expert(view)


def check_level(level: str) -> str:
    """Return the level in its standard spelling, or raise `BotError` if there is no such level."""
    if level.startswith(EXEC_PREFIX):
        return level
    name = level.strip().lower()
    if name in LEVELS:
        return name
    raise BotError(f"{level[:30]!r} is not a level. Choose {', '.join(LEVELS)} or exec:COMMAND.")


def make_bot(level: str, seed: int | None = None) -> Bot:
    """Make a bot of this level. With no seed, it gets a random one.

    `exec:` runs a program, so never pass a level that came from a peer or a file.
    """
    level = check_level(level)
    if level.startswith(EXEC_PREFIX):
        return BotProgram(level.removeprefix(EXEC_PREFIX))
    return _BuiltInBot(level, secrets.randbits(64) if seed is None else seed)


def hint(view: View) -> Hint:
    """Return the best move that search finds, and why. The same view always gets the same hint."""
    return _coach(view.rules).adviser.hint(view)


def explain(view: View, played: Action) -> MoveVerdict:
    """Judge the move played in this view: give the reason for it, or for one that was better."""
    return _coach(view.rules).explain(view, played)


def review(game: Game, transcript: Transcript, seat: int) -> list[Remark]:
    """Return the coach's remarks on one seat's moves in a hand, in order.

    `transcript` is the hand, and `game` is the game as it stood before that hand.
    """
    return _coach(game.rules).review(game, transcript, seat)
