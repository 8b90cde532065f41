"""Sheets, which are games with all cards face up, as JSON: reading, writing and replaying them.

docs/formats.md describes the format.

read_sheet, write_sheet   turn JSON into a `Sheet` whose every move is legal, and back
SheetError                says why a sheet cannot be read, or what in it is illegal
Replay, replay_file       play a sheet through the engine for its result; the second reads it first
positions                 returns the `Position` after each deal and action, to step through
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
