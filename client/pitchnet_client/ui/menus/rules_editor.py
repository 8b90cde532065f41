"""Choosing rules: a preset, saved house rules, or options changed one by one."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from pitchnet.errors import PitchError, RulesError
from pitchnet.parsing.typed import find_name
from pitchnet.rules import POINTS, PRESETS, Rules, rules_title
from pitchnet.rules.explain import endless_warning, explain, origin, point_meaning, summary
from pitchnet.rules.labels import OPTIONS, POINT_LABELS, PRESET_GROUPS
from pitchnet.rules.read import all_options, format_value, read_options, read_rules
from pitchnet.wording.text import listed
from pitchnet_client.storage.house_rules import load_rules, save_rules, saved_names
from pitchnet_client.ui.controls.dialogs import Deed, Dialogs, Menu, MenuItem


async def show_rules(dialogs: Dialogs, rules: Rules) -> None:
    paragraphs = [f"These are the rules of {origin(rules)}."]
    for heading, texts in explain(rules):
        paragraphs += ["", heading.upper(), *texts]
    await dialogs.tell(rules_title(rules), paragraphs)


async def edit_rules(dialogs: Dialogs, rules: Rules) -> Rules:
    """The rules as the player left them. They always work: a draft that does not is dropped."""
    return await _Editor(dialogs, rules).run()


class _Editor:
    def __init__(self, dialogs: Dialogs, rules: Rules) -> None:
        self._dialogs = dialogs
        self._workable = rules
        self._draft: dict[str, Any] = all_options(rules)

    async def run(self) -> Rules:
        while True:
            await self._dialogs.browse(self._menu)
            if not (fault := self._judge()):
                return self._workable
            answers = [
                MenuItem("Go on editing", False),
                MenuItem("Drop the changes", True, f"back to {origin(self._workable)}"),
            ]
            if await self._dialogs.pick(Menu("These rules cannot work", answers, warning=fault)):
                return self._workable

    def _judge(self) -> str:
        """Why the draft cannot work, or "" once it is taken up."""
        try:
            self._workable = read_rules(self._draft)
        except RulesError as error:
            words = re.findall(r"\w+", str(error))
            labels = [option.label for name, option in OPTIONS.items() if name in words]
            return f"{error} See {listed(labels)}." if labels else str(error)
        return ""

    def _checked(self) -> Rules:
        if fault := self._judge():
            raise RulesError(f"These rules cannot work yet: {fault}")
        return self._workable

    def _menu(self) -> Menu[Deed]:
        fault = self._judge()
        items: list[MenuItem[Deed]] = [
            MenuItem(
                "Presets", self._start_from, "start from a known game, or saved rules", key="p"
            ),
            MenuItem("Read the rules", self._read, "in plain words", key="r"),
            MenuItem("Save as", self._save, "keep them under a name", key="s"),
            MenuItem("Done", None, "use these rules", key="d"),
        ]
        for name, option in OPTIONS.items():
            about = f"{option.meaning} (--rule {name}={format_value(self._draft[name])})"
            items.append(
                MenuItem(option.label, partial(self._change, name), self._told(name), about)
            )
        if fault:
            return Menu("Rules", items, warning=f"These rules cannot work: {fault}")
        rules = self._workable
        intro = [f"Now: {origin(rules)}."]
        return Menu("Rules", items, intro, endless_warning(rules), rules_title(rules))

    def _told(self, name: str) -> str:
        value = self._draft[name]
        if name == "points":
            return ", ".join(POINT_LABELS[point] for point in value)
        option = OPTIONS[name]
        return option.zero if option.zero and not value else option.choices.get(value, str(value))

    async def _read(self) -> None:
        await show_rules(self._dialogs, self._checked())

    async def _start_from(self) -> None:
        items = [_saved_item(name) for name in saved_names()]
        for group, notes in PRESET_GROUPS.items():
            first, *rest = (_preset_item(name, note) for name, note in notes.items())
            items += [replace(first, heading=group), *rest]
        current = next((name for name, rules in PRESETS.items() if rules == self._workable), "")
        if load := await self._dialogs.pick(Menu("Presets", items), current):
            self._draft = all_options(load())

    async def _save(self) -> None:
        rules = self._checked()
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

    async def _change(self, name: str) -> None:
        option, value = OPTIONS[name], self._draft[name]
        if name == "points":
            await self._dialogs.browse(self._points_menu)
        elif len(option.choices) == 2:
            self._draft[name] = next(other for other in option.choices if other != value)
        elif option.choices:
            items = [MenuItem(words, choice) for choice, words in option.choices.items()]
            menu = Menu(option.label, items, [option.meaning])
            self._draft[name] = await self._dialogs.pick(menu, option.choices[value]) or value
        else:
            read = partial(_read_typed, name)
            if typed := await self._dialogs.ask(option.label, option.meaning, str(value), read):
                self._draft[name] = read(typed)

    def _points_menu(self) -> Menu[Deed]:
        items: list[MenuItem[Deed]] = [
            MenuItem(
                label,
                partial(self._toggle, name),
                f"played, worth {POINTS[name].worth}" if name in self._draft["points"] else "no",
                f"Scored for {point_meaning(self._workable, name)}.",
            )
            for name, label in POINT_LABELS.items()
        ]
        return Menu("Points", items, ["Select a point to add it or take it away."])

    async def _toggle(self, name: str) -> None:
        chosen = {*self._draft["points"]} ^ {name}
        self._draft["points"] = [point for point in POINTS if point in chosen]


def _preset_item(name: str, note: str) -> MenuItem[Callable[[], Rules]]:
    return MenuItem(name, lambda: PRESETS[name], note, f"{summary(PRESETS[name])}.")


def _saved_item(name: str) -> MenuItem[Callable[[], Rules]]:
    load = partial(load_rules, name)
    try:
        return MenuItem(name, load, "saved", origin(load()))
    except PitchError as error:
        return MenuItem(name, load, "saved, but cannot be read", str(error))


def _read_typed(name: str, typed: str) -> object:
    value, numbers = read_options([(name, typed)])[name], OPTIONS[name].numbers
    if numbers and value not in numbers:
        raise RulesError(f"Choose a number from {numbers[0]} to {numbers[-1]}.")
    return value
