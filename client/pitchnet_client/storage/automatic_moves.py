"""A private note of which of the player's moves were chosen by a bot.

The game's log does not show this. The history needs it, to leave those moves out of the player's
statistics and mistakes.

Each such game has a file. Its heading is `pitchnet automatic moves 1`, and a line like `3 7 bot`
stands for action 7 of deal 3. A later `3 7 own` cancels that, when the move was taken back.
"""

import re
from contextlib import suppress
from pathlib import Path
from typing import Final, TypeAlias

from pitchnet_client.storage.home import home_folder, home_path
from pitchnet_client.storage.reading import open_without_waiting, read_stored

MovePlace: TypeAlias = tuple[int, int]
"""A deal's number, as in `PastHand.number`, and an index into that hand's actions."""

_HEADING: Final = b"pitchnet automatic moves 1\n"
_MAX_BYTES: Final = 4 * 2**20


def automatic_moves(table: str) -> set[MovePlace]:
    """Return the player's moves that a bot chose. `table` is the table's id in hex."""
    try:
        data = read_stored(_path(table), _MAX_BYTES)
    except OSError:
        return set()
    if not data.startswith(_HEADING):
        return set()
    lines = re.findall(rb"(?m)^(\d{1,9}) (\d{1,9}) (bot|own)$", data)
    choosers = {(int(deal), int(index)): chooser for deal, index, chooser in lines}
    return {place for place, chooser in choosers.items() if chooser == b"bot"}


def note_move(table: str, place: MovePlace, *, automatic: bool) -> None:
    """Store whether a bot chose the move at `place`. A failure to write is ignored."""
    line = b"%d %d %s\n" % (*place, b"bot" if automatic else b"own")
    with suppress(OSError):
        home_folder("automatic")
        with open(_path(table), "ab", opener=open_without_waiting) as file:
            file.write(line if file.tell() else _HEADING + line)


def _path(table: str) -> Path:
    return home_path() / "automatic" / f"{table}.moves"
