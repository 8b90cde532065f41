"""The settings menu."""

from functools import partial
from typing import Any, Final

from msgspec.structs import replace

from pitchnet_client.storage.settings import (
    LEVEL_NOTES,
    PACES,
    load_settings,
    pace_name,
    read_setting,
    remember,
    save_settings,
    set_aside,
    settings_path,
)
from pitchnet_client.ui.controls.dialogs import Deed, Dialogs, Menu, MenuItem
from pitchnet_client.ui.menus.new_computer import explain_new_computer

_SWITCHES: Final = {
    "ascii": ("Letters for suits", "Write AS for the ace of spades, and draw in ASCII alone."),
    "four_colour": ("Four-colour deck", "Blue diamonds and green clubs."),
    "bell": ("Bell", "Ring when it is your turn."),
    "confirm": ("Confirm moves", "Ask before each move, since a move cannot be taken back."),
    "plain": ("Plain lines", "No full screen, as for a screen reader. From the next start."),
}


async def ask_name(dialogs: Dialogs, heading: str = "Your name") -> str | None:
    question = "What should the other players call you?"
    name = await dialogs.ask(heading, question, dialogs.settings.name)
    return read_setting("name", name)[1] if name else None


async def welcome(dialogs: Dialogs) -> None:
    """Ask a new player for a name, unless they have one or a script is answering."""
    if not dialogs.settings.name and dialogs.attended:
        name = await ask_name(dialogs, "Welcome to Pitch") or dialogs.settings.player_name
        dialogs.restyle(replace(dialogs.settings, name=name))
        remember(name=name)


async def edit_settings(dialogs: Dialogs) -> None:
    await dialogs.browse(_Preferences(dialogs).menu)


class _Preferences:
    def __init__(self, dialogs: Dialogs) -> None:
        self._dialogs = dialogs

    def menu(self) -> Menu[Deed]:
        stored, fault = load_settings()
        settings = replace(self._dialogs.settings, plain=stored.plain)
        items: list[MenuItem[Deed]] = [
            MenuItem("Name", self._name, settings.player_name, "What the other players call you."),
            MenuItem("Bots", self._level, settings.level, "How well the bots that you run play."),
            MenuItem(
                "Pace", self._pace, str(pace_name(settings.pace)), "How long a bot's move takes."
            ),
        ]
        for name, (label, about) in _SWITCHES.items():
            on = getattr(settings, name)
            flip = partial(self._change, **{name: not on})
            items.append(MenuItem(label, flip, "on" if on else "off", about))
        about = "The relay for games over the internet, unless PITCHNET_TRANSIT names one."
        items.append(MenuItem("Relay", self._transit, settings.transit or "the public one", about))
        advise = partial(explain_new_computer, self._dialogs)
        items.append(MenuItem("New computer", advise, "how to take your key along"))
        if fault:
            about = "Keep the faulty file under another name, and save what could be read of it."
            items.insert(
                0, MenuItem("Mend the file", self._mend, "nothing is saved until then", about)
            )
        return Menu("Settings", items, [] if fault else [f"Kept in {settings_path()}"], fault)

    async def _change(self, **changes: Any) -> None:
        plain = self._dialogs.settings.plain
        self._dialogs.restyle(replace(self._dialogs.settings, **changes | {"plain": plain}))
        save_settings(**changes)

    async def _name(self) -> None:
        if name := await ask_name(self._dialogs):
            await self._change(name=name)

    async def _level(self) -> None:
        menu = Menu("Bots", [MenuItem(level, level, note) for level, note in LEVEL_NOTES.items()])
        if level := await self._dialogs.pick(menu, self._dialogs.settings.level):
            await self._change(level=level)

    async def _pace(self) -> None:
        items = [MenuItem(name, name, f"{pace:g} seconds a move") for name, pace in PACES.items()]
        current = str(pace_name(self._dialogs.settings.pace))
        if name := await self._dialogs.pick(Menu("Pace", items), current):
            await self._change(pace=PACES[name])

    async def _transit(self) -> None:
        places = [
            MenuItem("The public relay", False, "run by the magic-wormhole project"),
            MenuItem("Another relay", True, "one that you or a friend runs"),
        ]
        if (own := await self._dialogs.pick(Menu("Relay", places))) is False:
            await self._change(transit="")
        elif own:
            question = "Its address, such as tcp://relay.example.org:4001. Commas part several:"
            current, read = self._dialogs.settings.transit, partial(read_setting, "transit")
            if typed := await self._dialogs.ask("Relay", question, current, read):
                await self._change(transit=read(typed)[1])

    async def _mend(self) -> None:
        await self._dialogs.tell("Mend the file", [f"The faulty file is now {set_aside()}"])
