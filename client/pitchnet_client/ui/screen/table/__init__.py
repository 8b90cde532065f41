"""The full screen at a table: first the waiting room, and then the game.

`waiting.py` and `game.py` are the two screens, and `base.py` is what they share. `shortcuts.py`
says which key runs which command, and `chat.py` has the chat panel.
"""

from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.screen.shell import show
from pitchnet_client.ui.screen.table.chat import ChatPanel
from pitchnet_client.ui.screen.table.game import GameScreen
from pitchnet_client.ui.screen.table.waiting import WaitingScreen


async def run_table(controls: Controls, chat: ChatPanel) -> None:
    """Show one game until the player is done with it. Call it inside `shell.hold_terminal`."""
    if controls.status.snapshot.game is None:
        await show(WaitingScreen(controls, chat))
    if not controls.should_close:
        await show(GameScreen(controls, chat))
