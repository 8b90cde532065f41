"""The full-screen waiting room and table."""

from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.screen.shell import show
from pitchnet_client.ui.screen.table.game import GameScreen
from pitchnet_client.ui.screen.table.talk import Talk
from pitchnet_client.ui.screen.table.waiting import WaitingScreen


async def run_table(controls: Controls, talk: Talk) -> None:
    """Show one game until the player is done with it. Call it inside `shell.terminal`."""
    if controls.status.snapshot.game is None:
        await show(WaitingScreen(controls, talk))
    if not controls.done:
        await show(GameScreen(controls, talk))
