"""Plain mode's `Dialogs`: it prints menus as numbered lines, and reads typed answers."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from typing import TYPE_CHECKING, Any, Final, TypeVar

from pitchnet.errors import PitchError
from pitchnet.parsing.typed import describe_value, normalise_name, whole_number
from pitchnet_client.runtime.errors import NoAnswerError
from pitchnet_client.storage.settings import Settings
from pitchnet_client.ui.controls.dialogs import ChangeWaiter, Dialogs, Menu, MenuItem
from pitchnet_client.ui.plain.lines import LineConsole

if TYPE_CHECKING:
    from pitchnet.sheet import Sheet

T = TypeVar("T")
_BACK_WORDS: Final = ("back", "quit", "q", "cancel")
_ITEMS_PER_PAGE: Final = 30
_QUICK_SECONDS: Final = 2.0
"""Work that ends within this time is not offered for cancelling."""


class PlainDialogs(Dialogs):
    """Shows menus and asks questions as lines. If the input ends, it raises `NoAnswerError`."""

    def __init__(self, settings: Settings, console: LineConsole | None = None) -> None:
        self.settings = settings
        self._console = console or LineConsole(ascii=settings.ascii)
        self.attended = self._console.keyboard.attended
        self._last_menu: Menu[Any] | None = None

    def apply_settings(self, settings: Settings) -> None:
        """Use these settings from now on."""
        self.settings = settings
        self._console.ascii = settings.ascii

    def announce(self, lines: Sequence[str]) -> None:
        """Print news that needs no answer."""
        self._console.prose(*lines)

    async def choose(
        self, menu: Callable[[], Menu[T]], changed: ChangeWaiter | None = None, start: str = ""
    ) -> MenuItem[T] | None:
        """List the menu, and read lines until one names an item, or says to go back.

        A number means what it meant when it was listed, so `changed` and `start` are not used.
        """
        listed = menu()
        first = 0
        if changes := self._changed_rows(listed):
            self._console.prose(*changes, "Enter lists the whole menu.")
        else:
            self._list(listed, first)
        self._last_menu = listed
        while True:
            line = await self._answer()
            word = line.lower()
            if word in _BACK_WORDS:
                return None
            item = _find_item(line.lstrip("? "), listed.items)
            if item and line.startswith("?"):
                self._console.prose(f"{item.label}: {item.about or item.note}")
            elif item:
                return item
            elif word == "more":
                first = (
                    first + _ITEMS_PER_PAGE if first + _ITEMS_PER_PAGE < len(listed.items) else 0
                )
                self._list(listed, first)
            elif word in ("", "?", "help"):
                listed = menu()
                first = 0
                self._list(listed, first)
            else:
                self._console.say(
                    f"{describe_value(line)} is not on this menu. {_instructions(listed)}"
                )

    async def _answer(self) -> str:
        line = await self._console.keyboard.line()
        if line is None:
            raise NoAnswerError
        return line

    def _changed_rows(self, menu: Menu[T]) -> list[str]:
        """Return what is new, if this is the last menu again. Nobody wants to hear all of it."""
        before = self._last_menu
        if before is None or _labels(before) != _labels(menu):
            return []
        old_rows = _rows(before)
        changed = [row for row in _rows(menu) if row not in old_rows]
        return [*changed, menu.warning] if changed and menu.warning else changed

    def _list(self, menu: Menu[T], first: int) -> None:
        """Print the menu, with one page of its items, from the one with index `first`."""
        self._console.say("", f"{menu.title} ({menu.aside})" if menu.aside else menu.title)
        self._console.prose(*menu.intro, *filter(None, [menu.warning]))
        if menu.panel:
            heading, names = menu.panel
            self._console.prose(f"{heading}: {', '.join(names) or 'nobody'}.")
        page = slice(first, first + _ITEMS_PER_PAGE)
        rows: list[str] = []
        for item, row in zip(menu.items[page], _rows(menu)[page], strict=True):
            if item.heading:
                rows.append(f"{item.heading}:")
            rows.append(row)
        if page.stop < len(menu.items):
            rows.append("Type more for the rest.")
        self._console.say(*rows, _instructions(menu))

    async def ask(
        self, heading: str, question: str, text: str = "", check: Callable[[str], object] = str
    ) -> str | None:
        """Ask for a line until `check` accepts one. An empty line keeps `text`, or goes back."""
        otherwise = f"Enter alone keeps {text}" if text else "Enter alone goes back"
        self._console.prose(f"{question} ({otherwise}.)")
        while True:
            line = await self._answer()
            answer = line or text
            if line.lower() == "back" or not answer:
                return None
            try:
                check(answer)
            except PitchError as error:
                self._console.prose(f"{error} Try again, or type back.")
            else:
                return answer

    async def tell(self, heading: str, paragraphs: Sequence[str]) -> None:
        """Print the paragraphs under their heading."""
        self._console.say(f"{heading}:")
        self._console.prose(*paragraphs)

    async def wait(
        self, heading: str, work: Callable[[Callable[[str], None]], Coroutine[Any, Any, T]]
    ) -> T | None:
        """Run the work and print its progress. If it is slow, a person may cancel it with Enter."""
        keyboard = self._console.keyboard
        working = asyncio.create_task(work(self._console.say))
        tasks: list[asyncio.Task[Any]] = [working]
        try:
            # Whatever is typed ahead of quick work is meant for what comes after it.
            await asyncio.wait(tasks, timeout=_QUICK_SECONDS if keyboard.attended else None)
            if not working.done():
                self._console.say(f"{heading}: Enter cancels.")
                tasks.append(asyncio.create_task(keyboard.peek()))
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            if working.done():
                return working.result()
            await self._answer()
            return None
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def replay(self, sheet: "Sheet", title: str, seat: int | None) -> None:
        """Let the player step through a game by typing."""
        from pitchnet_client.ui.plain.replay import step_replay

        await step_replay(self._console, sheet, title, seat)

    async def learn(self) -> None:
        """Run the tutorial."""
        from pitchnet_client.ui.plain.learn import run_tutorial

        await run_tutorial(self._console)


def _labels(menu: Menu[T]) -> list[str]:
    return [item.label for item in menu.items]


def _rows(menu: Menu[T]) -> list[str]:
    return [
        f"{number}. {item.label}: {item.note}" if item.note else f"{number}. {item.label}"
        for number, item in enumerate(menu.items, start=1)
    ]


def _instructions(menu: Menu[T]) -> str:
    leave = "quit" if menu.home else "back"
    return f"Type a number or a name. ?2 explains item 2, Enter lists again, {leave} leaves."


def _find_item(typed: str, items: Sequence[MenuItem[T]]) -> MenuItem[T] | None:
    """Find an item by its number, its letter, its label, or a start that only its label has."""
    number = whole_number(typed.rstrip("."))
    if number is not None:
        return items[number - 1] if 1 <= number <= len(items) else None
    word = normalise_name(typed)
    if not word:
        return None
    for item in items:
        if word in (item.key, normalise_name(item.label)):
            return item
    matches = [item for item in items if normalise_name(item.label).startswith(word)]
    return matches[0] if len(matches) == 1 else None
