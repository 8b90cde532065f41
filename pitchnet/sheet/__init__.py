"""Sheets, which are games with all cards face up, as JSON: reading, writing and replaying them.

docs/formats.md describes the format.
"""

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
