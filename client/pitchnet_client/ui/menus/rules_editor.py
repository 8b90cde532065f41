"""The Rules menu, in which the player chooses the rules for a game.

The player can start from a preset or from saved house rules, change the options one by one, read
the result in plain words, and save it under a name.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from pitchnet.errors import PitchError, RulesError
from pitchnet.parsing.typed import find_name
from pitchnet.rules import POINTS, PRESETS, Rules, rules_title
from pitchnet.rules.explain import (
    endless_warning,
    explain,
    point_meaning,
    preset_and_changes,
    summary,
)
from pitchnet.rules.labels import OPTIONS, POINT_LABELS, PRESET_GROUPS
from pitchnet.rules.read import all_options, format_value, read_options, read_rules
from pitchnet.wording.text import listed
from pitchnet_client.storage.house_rules import load_rules, save_rules, saved_names
from pitchnet_client.ui.controls.dialogs import Dialogs, Menu, MenuAction, MenuItem


async def show_rules(dialogs: Dialogs, rules: Rules) -> None:
    """Show a page that explains the rules in plain words."""
    paragraphs = [f"These are the rules of {preset_and_changes(rules)}."]
    for heading, texts in explain(rules):
        paragraphs += ["", heading.upper(), *texts]
    await dialogs.tell(rules_title(rules), paragraphs)


async def edit_rules(dialogs: Dialogs, rules: Rules) -> Rules:
    """Let the player edit `rules`, and return the result.

    The result is always valid. If the options contradict each other, the player must fix them or go
    back to the last rules that were valid.
    """
    return await _RulesEditor(dialogs, rules).run()


class _RulesEditor:
    """A draft of the rules, and the menus that change it."""

    def __init__(self, dialogs: Dialogs, rules: Rules) -> None:
        self._dialogs = dialogs
        self._last_valid = rules
        self._draft: dict[str, Any] = all_options(rules)
        """The value of each option, by name. Together they may not be valid."""

    async def run(self) -> Rules:
        """Show the menu until the player leaves with valid rules, and return those rules."""
        while True:
            await self._dialogs.browse(self._menu)
            fault = self._validate()
            if not fault:
                return self._last_valid
            answers = [
                MenuItem("Go on editing", False),
                MenuItem(
                    "Drop the changes", True, f"back to {preset_and_changes(self._last_valid)}"
                ),
            ]
            if await self._dialogs.pick(Menu("These rules cannot work", answers, warning=fault)):
                return self._last_valid

    def _validate(self) -> str:
        """Return why the draft is not valid. If it is, make it `_last_valid` and return ""."""
        try:
            self._last_valid = read_rules(self._draft)
        except RulesError as error:
            # The message names options as a rules file does, so point to their labels in the menu.
            words = re.findall(r"\w+", str(error))
            labels = [option.label for name, option in OPTIONS.items() if name in words]
            return f"{error} See {listed(labels)}." if labels else str(error)
        return ""

    def _valid_rules(self) -> Rules:
        """Return the draft as `Rules`, or raise `RulesError` if it is not valid."""
        if fault := self._validate():
            raise RulesError(f"These rules cannot work yet: {fault}")
        return self._last_valid

    def _menu(self) -> Menu[MenuAction]:
        fault = self._validate()
        items: list[MenuItem[MenuAction]] = [
            MenuItem(
                "Presets", self._choose_preset, "start from a known game, or saved rules", key="p"
            ),
            MenuItem("Read the rules", self._show_rules, "in plain words", key="r"),
            MenuItem("Save as", self._save, "keep them under a name", key="s"),
            MenuItem("Done", None, "use these rules", key="d"),
        ]
        for name, option in OPTIONS.items():
            about = f"{option.meaning} (--rule {name}={format_value(self._draft[name])})"
            change = partial(self._change_option, name)
            items.append(MenuItem(option.label, change, self._value_words(name), about))
        if fault:
            return Menu("Rules", items, warning=f"These rules cannot work: {fault}")
        rules = self._last_valid
        intro = [f"Now: {preset_and_changes(rules)}."]
        return Menu("Rules", items, intro, warning=endless_warning(rules), aside=rules_title(rules))

    def _value_words(self, name: str) -> str:
        """Return the draft's value of one option, as the menu shows it."""
        value = self._draft[name]
        if name == "points":
            return ", ".join(POINT_LABELS[point] for point in value)
        option = OPTIONS[name]
        if option.zero and not value:  # Some options have special words for 0.
            return option.zero
        return option.choices.get(value, str(value))

    async def _show_rules(self) -> None:
        await show_rules(self._dialogs, self._valid_rules())

    async def _choose_preset(self) -> None:
        """Replace the draft with a preset or with saved rules, as the player picks."""
        items = [_saved_item(name) for name in saved_names()]
        for group, notes in PRESET_GROUPS.items():
            first, *rest = (_preset_item(name, note) for name, note in notes.items())
            items += [replace(first, heading=group), *rest]
        current = next((name for name, rules in PRESETS.items() if rules == self._last_valid), "")
        if load := await self._dialogs.pick(Menu("Presets", items), current):
            self._draft = all_options(load())

    async def _save(self) -> None:
        rules = self._valid_rules()
        name = await self._dialogs.ask("Save as", "A name for these rules, such as grandma:")
        if not name:
            return
        if taken := find_name(name, saved_names()):
            answers = [MenuItem("Keep the saved rules", False), MenuItem("Replace them", True)]
            if not await self._dialogs.pick(Menu(f"You have rules named {taken}", answers)):
                return
        stem = save_rules(name, rules).stem
        saved = f"Find them under Presets, or play them with --rules {stem}."
        await self._dialogs.tell(f"Saved as {stem}", [saved])

    async def _change_option(self, name: str) -> None:
        """Change one option: toggle it if it has two values, or else ask for the new value."""
        option = OPTIONS[name]
        value = self._draft[name]
        if name == "points":
            await self._dialogs.browse(self._points_menu)
        elif len(option.choices) == 2:
            self._draft[name] = next(other for other in option.choices if other != value)
        elif option.choices:
            items = [MenuItem(words, choice) for choice, words in option.choices.items()]
            menu = Menu(option.label, items, [option.meaning])
            self._draft[name] = await self._dialogs.pick(menu, option.choices[value]) or value
        else:
            read = partial(_read_option, name)
            if typed := await self._dialogs.ask(option.label, option.meaning, str(value), read):
                self._draft[name] = read(typed)

    def _points_menu(self) -> Menu[MenuAction]:
        items: list[MenuItem[MenuAction]] = []
        for name, label in POINT_LABELS.items():
            is_played = name in self._draft["points"]
            note = f"played, worth {POINTS[name].worth}" if is_played else "no"
            about = f"Scored for {point_meaning(self._last_valid, name)}."
            items.append(MenuItem(label, partial(self._toggle_point, name), note, about))
        return Menu("Points", items, ["Select a point to add it or take it away."])

    async def _toggle_point(self, name: str) -> None:
        chosen = {*self._draft["points"]} ^ {name}
        self._draft["points"] = [point for point in POINTS if point in chosen]


def _preset_item(name: str, note: str) -> MenuItem[Callable[[], Rules]]:
    return MenuItem(name, lambda: PRESETS[name], note, f"{summary(PRESETS[name])}.")


def _saved_item(name: str) -> MenuItem[Callable[[], Rules]]:
    """Return the item for saved rules. Its value loads them, and raises if they cannot be read."""
    load = partial(load_rules, name)
    try:
        return MenuItem(name, load, "saved", preset_and_changes(load()))
    except PitchError as error:
        return MenuItem(name, load, "saved, but cannot be read", str(error))


def _read_option(name: str, typed: str) -> object:
    """Parse the value that was typed for an option. Raise `RulesError` if it is not allowed."""
    value = read_options([(name, typed)])[name]
    numbers = OPTIONS[name].numbers
    if numbers and value not in numbers:
        raise RulesError(f"Choose a number from {numbers[0]} to {numbers[-1]}.")
    return value
