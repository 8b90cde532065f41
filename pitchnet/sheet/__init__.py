"""The sheet: a game with all cards face up, as JSON. See docs/formats.md."""

from pitchnet.sheet.read import read_sheet, replay_file
from pitchnet.sheet.replay import Replay
from pitchnet.sheet.sheet import Sheet, SheetError, write_sheet
from pitchnet.sheet.steps import Position, positions

__all__ = [
    "Position",
    "Replay",
    "Sheet",
    "SheetError",
    "positions",
    "read_sheet",
    "replay_file",
    "write_sheet",
]
