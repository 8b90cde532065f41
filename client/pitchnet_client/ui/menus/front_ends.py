"""Runs a command's menus on the right front end: the full screen, or plain lines.

Only the front end in use is imported, so that the command starts quickly.
"""

from collections.abc import Awaitable, Callable

from pitchnet_client.runtime.stopping import run_stoppable
from pitchnet_client.storage.settings import Settings
from pitchnet_client.ui.controls.dialogs import Dialogs


def run_dialogs(settings: Settings, show_menus: Callable[[Dialogs], Awaitable[object]]) -> None:
    """Start an event loop, and run `show_menus` to its end with the `Dialogs` of a front end.

    That is plain lines if `settings.plain` is set, and otherwise the full screen.
    """

    async def main() -> None:
        if settings.plain:
            from pitchnet_client.ui.plain.dialogs import PlainDialogs

            await show_menus(PlainDialogs(settings))
        else:
            from pitchnet_client.ui.screen.menu import ScreenDialogs
            from pitchnet_client.ui.screen.shell import hold_terminal

            async with hold_terminal(settings) as shell:
                await show_menus(ScreenDialogs(shell))

    run_stoppable(main())
