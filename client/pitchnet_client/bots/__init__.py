"""Bots by name, hints and the coach."""

from pitchnet.bots import Hint, Remark
from pitchnet_client.bots.levels import (
    DEFAULT_LEVEL,
    LEVELS,
    Bot,
    check_level,
    explain,
    hint,
    make_bot,
    review,
)
from pitchnet_client.bots.program import BotError
from pitchnet_client.bots.stdio import serve_stdio

__all__ = [
    "DEFAULT_LEVEL",
    "LEVELS",
    "Bot",
    "BotError",
    "Hint",
    "Remark",
    "check_level",
    "explain",
    "hint",
    "make_bot",
    "review",
    "serve_stdio",
]
