"""The full-screen waiting room and table."""

from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.screen.shell import show
from pitchnet_client.ui.screen.table.game import GameScreen
from pitchnet_client.ui.screen.table.talk import Talk
from pitchnet_client.ui.screen.table.waiting import WaitingScreen


async def run_table(controls: Controls) -> bool:
    """Sit at the table until the player leaves it. True asks for a rematch.

    Call it inside `shell.terminal`.
    """
    talk = Talk()
    if controls.status.snapshot.game is None:
        await show(WaitingScreen(controls, talk))
    if not controls.done:
        await show(GameScreen(controls, talk))
    return controls.wants_rematch
