"""The full-screen waiting room and table."""

from pitchnet_client.screens.shell import show
from pitchnet_client.screens.table.game import GameScreen
from pitchnet_client.screens.table.talk import Talk
from pitchnet_client.screens.table.waiting import WaitingScreen
from pitchnet_client.session import Session

__all__ = ["run_table"]


async def run_table(session: Session) -> bool:
    """Sit at the table until the player leaves it. True asks for a rematch.

    Call it inside `shell.terminal`.
    """
    talk = Talk(session)
    if session.snapshot.game is None and not await show(WaitingScreen(session, talk)):
        return False
    return await show(GameScreen(session, talk))
