"""The client's access to bots, hints and the coach. The thinking itself is in `pitchnet.bots`.

levels    makes a bot from a level's name, and gives hints and reviews
brains    loads the networks' weights
program   runs another program as a bot
stdio     lets another program use pitchnet as a bot
arena     plays one bot against another, on duplicate deals
match     spreads an arena's deals over several processes

`make_bot` returns a `Bot` of one of the `LEVELS`, by default `DEFAULT_LEVEL`. `check_level` tidies
a typed level, or raises `BotError`. `hint` returns a `Hint` for the seat on turn, `explain` judges
one move that was made, and `review` returns the coach's `Remark`s on one seat's hand. `serve_stdio`
answers another program's requests for moves.
"""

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
