"""From a level's name to a bot."""

from typing import Final, Protocol

from pitchnet.actions import Action
from pitchnet.bots import Hint, Remark, easy
from pitchnet.engine import Transcript, View
from pitchnet.rules import Rules
from pitchnet_client.bots.program import BotError, Program

LEVELS: Final = ("easy", "normal", "expert")
DEFAULT_LEVEL: Final = "normal"
EXEC_PREFIX: Final = "exec:"


class Bot(Protocol):
    def choose(self, view: View) -> Action:
        """A legal action for a seat on turn. It blocks, and may be called from any thread."""

    def close(self) -> None: ...


class _Easy:
    def choose(self, view: View) -> Action:
        return easy.choose(view)

    def close(self) -> None:
        pass


def check_level(level: str) -> str:
    """The level as `make_bot` takes it. Raises `BotError` if there is none such."""
    if level.startswith(EXEC_PREFIX):
        return level
    if (name := level.strip().lower()) in LEVELS:
        return name
    raise BotError(f"{level[:30]!r} is not a level. Choose {', '.join(LEVELS)} or exec:COMMAND.")


def make_bot(level: str, seed: int | None = None) -> Bot:
    """`exec:COMMAND` runs a program, so `level` must come from the user's own command line."""
    level = check_level(level)
    if level.startswith(EXEC_PREFIX):
        return Program(level.removeprefix(EXEC_PREFIX))
    return _Easy()


def hint(view: View) -> Hint:
    return easy.advise(view)


def review(
    rules: Rules, scores: tuple[int, ...], transcript: Transcript, seat: int
) -> list[Remark]:
    return []
