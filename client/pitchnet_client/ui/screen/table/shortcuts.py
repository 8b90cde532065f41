"""Which key runs which command, during a game and in the waiting room.

Both tables are keyed by the names of the commands in `ui/controls/commands.py`. The keys that
choose a move are in `picker.py`.
"""

from dataclasses import dataclass
from typing import Final

from pitchnet_client.ui.controls.command import StatusText
from pitchnet_client.ui.controls.status import Status


@dataclass(frozen=True, kw_only=True)
class Shortcut:
    """A key that runs a command on one screen."""

    key: str
    """The key as it is shown: a character, `Enter` or `Space`."""
    label: str = ""
    """The words after the key in the row of keys. With none, the row leaves the key out."""
    confirmation: StatusText = ""
    """A warning to accept first, for a letter that would do harm if it were typed by chance."""
    delayed: bool = False
    """Whether the key counts only if no other letter follows at once, as one does in a remark."""
    after_game: bool = False
    """Whether the key is offered, and works, only once the game's end has been shown."""


def _autoplay_warning(status: Status) -> str:
    return "" if status.autoplay else "A bot makes your moves until you press f."


def _take_back_warning(status: Status) -> str:
    return "" if status.snapshot.practice else "Everyone else must agree to it."


GAME_SHORTCUTS: Final = {
    "hint": Shortcut(key="h", label="hint"),
    "figures": Shortcut(key="g", label="figures"),
    "why": Shortcut(key="w", label="why"),
    "vote": Shortcut(key="v", label="vote"),
    "say": Shortcut(key="t", label="chat"),
    "help": Shortcut(key="?"),
    "score": Shortcut(key="s", label="scores"),
    "autoplay": Shortcut(key="f", confirmation=_autoplay_warning),
    "rest": Shortcut(key="e", label="play out", confirmation="Every trick that is left is yours."),
    "takeback": Shortcut(key="u", label="undo", confirmation=_take_back_warning),
    "last": Shortcut(key="l", label="last trick"),
    "open": Shortcut(key="o", label="open hands"),
    "sit": Shortcut(key="j", label="sit"),
    "editrules": Shortcut(key="c", label="rules", delayed=True, after_game=True),
    "rematch": Shortcut(key="r", label="rematch", delayed=True, after_game=True),
    "rotate": Shortcut(key="n", label="next partners", delayed=True, after_game=True),
    "draw": Shortcut(key="d", label="draw", delayed=True, after_game=True),
    "keep": Shortcut(key="k", label="keep", delayed=True, after_game=True),
}

WAITING_ROOM_SHORTCUTS: Final = {
    "start": Shortcut(key="Enter", label="start"),
    "swap": Shortcut(key="Space", label="swap"),
    "bot": Shortcut(key="b", label="bot", delayed=True),
    "accept": Shortcut(
        key="y", label="agree", confirmation="Everyone at this table will see your cards."
    ),
    "say": Shortcut(key="t", label="chat"),
    "help": Shortcut(key="?", label="rules"),
    "editrules": Shortcut(key="u", label="change rules", delayed=True),
    "invite": Shortcut(key="c", label="copy", delayed=True),
    "keys": Shortcut(key="m", label="mute"),
    "name": Shortcut(key="n", label="name", delayed=True),
    "sit": Shortcut(key="j", label="sit"),
}
