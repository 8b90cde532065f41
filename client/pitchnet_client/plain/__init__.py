"""The program as lines that only ever append: for screen readers, pipes and simple terminals."""

from typing import TYPE_CHECKING

from pitchnet_client.storage.settings import Settings

if TYPE_CHECKING:
    from pitchnet_client.session import Session


async def run_plain(session: "Session", settings: Settings | None = None) -> bool:
    """Play or watch to the end, or until the player leaves. True asks for a rematch."""
    from pitchnet_client.plain.game import PlainGame

    return await PlainGame(session, settings or Settings()).run()
