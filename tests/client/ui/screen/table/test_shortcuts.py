"""The tables of keys."""

import pytest

from pitchnet_client.ui.controls.commands import COMMANDS
from pitchnet_client.ui.screen.table.shortcuts import GAME_SHORTCUTS, WAITING_ROOM_SHORTCUTS


@pytest.mark.parametrize("shortcuts", [GAME_SHORTCUTS, WAITING_ROOM_SHORTCUTS])
def test_each_key_runs_one_command_that_exists(shortcuts):
    keys = [shortcut.key for shortcut in shortcuts.values()]
    assert len(keys) == len(set(keys))
    assert {*shortcuts} <= {*COMMANDS}
