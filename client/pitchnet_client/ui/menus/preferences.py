"""The Settings menu, and the question that asks a new player for a name."""

from functools import partial
from typing import Any, Final

from msgspec.structs import replace

from pitchnet_client.storage.settings import (
    LEVEL_DESCRIPTIONS,
    PACES,
    load_settings,
    pace_name,
    read_setting,
    remember,
    save_settings,
    set_aside_settings,
    settings_path,
)
from pitchnet_client.ui.controls.dialogs import Dialogs, Menu, MenuAction, MenuItem
from pitchnet_client.ui.menus.new_computer import explain_new_computer

_SWITCHES: Final = {
    "ascii": ("Letters for suits", "Write AS for the ace of spades, and draw in ASCII alone."),
    "four_colour": ("Four-colour deck", "Blue diamonds and green clubs."),
    "bell": ("Bell", "Ring when it is your turn."),
    "confirm": ("Confirm moves", "Ask before each move, since a move cannot be taken back."),
    "plain": ("Plain lines", "No full screen, as for a screen reader. From the next start."),
}
"""The label and the explanation of each on-or-off setting, by its field in `Settings`."""


async def _ask_name(dialogs: Dialogs, heading: str = "Your name") -> str | None:
    question = "What should the other players call you?"
    name = await dialogs.ask(heading, question, dialogs.settings.name)
    return _read_setting_value("name", name) if name else None


def _read_setting_value(setting: str, typed: str) -> str:
    """Check and tidy what was typed for a text setting. Raise `PitchError` if it is refused."""
    _, value = read_setting(setting, typed)
    return str(value)


async def welcome(dialogs: Dialogs) -> None:
    """Ask a new player for a name and save it, unless they have one or a script is answering."""
    if not dialogs.settings.name and dialogs.attended:
        name = await _ask_name(dialogs, "Welcome to Pitch") or dialogs.settings.player_name
        dialogs.apply_settings(replace(dialogs.settings, name=name))
        remember(name=name)


async def edit_settings(dialogs: Dialogs) -> None:
    """Show the Settings menu until the player leaves it. Each change is saved at once."""
    await dialogs.browse(_SettingsMenu(dialogs).menu)


class _SettingsMenu:
    """The Settings menu's items, and what each one does."""

    def __init__(self, dialogs: Dialogs) -> None:
        self._dialogs = dialogs

    def menu(self) -> Menu[MenuAction]:
        """Return the menu, with each setting's current value."""
        stored, fault = load_settings()
        # Plain mode cannot change during a run, so its item shows what the next start will use.
        settings = replace(self._dialogs.settings, plain=stored.plain)
        items: list[MenuItem[MenuAction]] = []
        if fault:
            about = "Keep the faulty file under another name, and save what could be read of it."
            items.append(
                MenuItem("Mend the file", self._mend_file, "nothing is saved until then", about)
            )
        name = settings.player_name
        pace = str(pace_name(settings.pace))
        items += [
            MenuItem("Name", self._choose_name, name, "What the other players call you."),
            MenuItem(
                "Bots", self._choose_level, settings.level, "How well the bots that you run play."
            ),
            MenuItem("Pace", self._choose_pace, pace, "How long a bot's move takes."),
        ]
        for field, (label, about) in _SWITCHES.items():
            is_on = getattr(settings, field)
            toggle = partial(self._change, **{field: not is_on})
            items.append(MenuItem(label, toggle, "on" if is_on else "off", about))
        relay = settings.transit or "the public one"
        about = "The relay for games over the internet, unless PITCHNET_TRANSIT names one."
        items.append(MenuItem("Relay", self._choose_relay, relay, about))
        explain = partial(explain_new_computer, self._dialogs)
        items.append(MenuItem("New computer", explain, "how to take your key along"))
        intro = [] if fault else [f"Kept in {settings_path()}"]
        return Menu("Settings", items, intro, warning=fault)

    async def _change(self, **changes: Any) -> None:
        """Apply the changes now and save them. A change of `plain` waits for the next start."""
        current = self._dialogs.settings
        changed = replace(current, **changes)
        self._dialogs.apply_settings(replace(changed, plain=current.plain))
        save_settings(**changes)

    async def _choose_name(self) -> None:
        if name := await _ask_name(self._dialogs):
            await self._change(name=name)

    async def _choose_level(self) -> None:
        menu = Menu(
            "Bots", [MenuItem(level, level, note) for level, note in LEVEL_DESCRIPTIONS.items()]
        )
        if level := await self._dialogs.pick(menu, self._dialogs.settings.level):
            await self._change(level=level)

    async def _choose_pace(self) -> None:
        items = [MenuItem(name, name, f"{pace:g} seconds a move") for name, pace in PACES.items()]
        current = str(pace_name(self._dialogs.settings.pace))
        if name := await self._dialogs.pick(Menu("Pace", items), current):
            await self._change(pace=PACES[name])

    async def _choose_relay(self) -> None:
        answers = [
            MenuItem("The public relay", "public", "run by the magic-wormhole project"),
            MenuItem("Another relay", "another", "one that you or a friend runs"),
        ]
        answer = await self._dialogs.pick(Menu("Relay", answers))
        if answer == "public":
            await self._change(transit="")
        elif answer == "another":
            question = "Its address, such as tcp://relay.example.org:4001. Commas part several:"
            current = self._dialogs.settings.transit
            read = partial(_read_setting_value, "transit")
            if typed := await self._dialogs.ask("Relay", question, current, read):
                await self._change(transit=read(typed))

    async def _mend_file(self) -> None:
        moved_to = set_aside_settings()
        await self._dialogs.tell("Mend the file", [f"The faulty file is now {moved_to}"])
