"""From a level's name to a bot."""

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
    def choose(self, view: View) -> Action:
        """A legal action for a seat on turn. It blocks, and may be called from any thread."""

    def close(self) -> None:
        """End the bot's program, if it has one."""
        return


def _player(rules: Rules, seed: int) -> "NeuralPlayer":
    from pitchnet_client.bots.brains import player_for  # It imports numpy.

    return player_for(rules, seed)


def _coach(rules: Rules) -> "Coach":
    from pitchnet_client.bots.brains import coach_for  # It imports numpy.

    return coach_for(rules)


class _BuiltIn(Bot):
    def __init__(self, level: str, seed: int) -> None:
        self._level, self._seed = level, seed

    def choose(self, view: View) -> Action:
        if self._level == "easy":
            return easy.choose(view)
        player = _player(view.rules, self._seed)
        return player.normal(view) if self._level == "normal" else player.expert(view)


def check_level(level: str) -> str:
    """The level as `make_bot` takes it. Raises `BotError` if there is none such."""
    if level.startswith(EXEC_PREFIX):
        return level
    if (name := level.strip().lower()) in LEVELS:
        return name
    raise BotError(f"{level[:30]!r} is not a level. Choose {', '.join(LEVELS)} or exec:COMMAND.")


def make_bot(level: str, seed: int | None = None) -> Bot:
    """A bot of this level. `exec:` runs a program, so never pass a level from a peer or a file."""
    level = check_level(level)
    if level.startswith(EXEC_PREFIX):
        return BotProgram(level.removeprefix(EXEC_PREFIX))
    return _BuiltIn(level, secrets.randbits(64) if seed is None else seed)


def hint(view: View) -> Hint:
    """The best move that search finds, and why. The same view always gets the same hint."""
    return _coach(view.rules).adviser.hint(view)


def explain(view: View, played: Action) -> MoveVerdict:
    """The case for this move, or for one that was better."""
    return _coach(view.rules).explain(view, played)


def review(game: Game, transcript: Transcript, seat: int) -> list[Remark]:
    """What the coach says of one seat's moves in the next hand of this game, in order."""
    return _coach(game.rules).review(game, transcript, seat)
