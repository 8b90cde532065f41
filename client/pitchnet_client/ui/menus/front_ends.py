"""Chooses the front end for a command. Only the one in use is imported, for a quick start."""

from collections.abc import Awaitable, Callable

from pitchnet_client.runtime.stopping import run_stoppable
from pitchnet_client.storage.settings import Settings
from pitchnet_client.ui.controls.dialogs import Dialogs


def run_dialogs(settings: Settings, talk: Callable[[Dialogs], Awaitable[object]]) -> None:
    """A whole command: on the full screen or as lines, as the settings say."""

    async def main() -> None:
        if settings.plain:
            from pitchnet_client.ui.plain.dialogs import PlainDialogs

            await talk(PlainDialogs(settings))
        else:
            from pitchnet_client.ui.screen.menu import ScreenDialogs
            from pitchnet_client.ui.screen.shell import terminal

            async with terminal(settings) as held:
                await talk(ScreenDialogs(held))

    run_stoppable(main())
