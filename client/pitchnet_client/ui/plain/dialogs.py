"""Menus and their questions as numbered lines."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from typing import TYPE_CHECKING, Any, Final, TypeVar

from pitchnet.errors import PitchError
from pitchnet.parsing.typed import fold, shown, whole_number
from pitchnet_client.runtime.errors import NoAnswerError
from pitchnet_client.storage.settings import Settings
from pitchnet_client.ui.controls.dialogs import Changed, Dialogs, Menu, MenuItem
from pitchnet_client.ui.plain.lines import Lines

if TYPE_CHECKING:
    from pitchnet.sheet import Sheet

T = TypeVar("T")
_BACK: Final = ("back", "quit", "q", "cancel")
_PAGE: Final = 30
_QUICK_SECONDS: Final = 2.0


class PlainDialogs(Dialogs):
    def __init__(self, settings: Settings, lines: Lines | None = None) -> None:
        self.settings = settings
        self._lines = lines or Lines(ascii=settings.ascii)
        self.attended = self._lines.keyboard.attended
        self._before: Menu[Any] | None = None

    def restyle(self, settings: Settings) -> None:
        self.settings, self._lines.ascii = settings, settings.ascii

    def announce(self, lines: Sequence[str]) -> None:
        self._lines.prose(*lines)

    async def choose(
        self, menu: Callable[[], Menu[T]], changed: Changed | None = None, start: str = ""
    ) -> MenuItem[T] | None:
        """A number means what it meant when it was listed, whatever has changed since."""
        listed, first = menu(), 0
        if changes := self._changes(listed):
            self._lines.prose(*changes, "Enter lists the whole menu.")
        else:
            self._list(listed, first)
        self._before = listed
        while (line := await self._answer()).lower() not in _BACK:
            item = _named(line.lstrip("? "), listed.items)
            if item and line.startswith("?"):
                self._lines.prose(f"{item.label}: {item.about or item.note}")
            elif item:
                return item
            elif line.lower() == "more":
                first = first + _PAGE if first + _PAGE < len(listed.items) else 0
                self._list(listed, first)
            elif line.lower() in ("", "?", "help"):
                listed, first = menu(), 0
                self._list(listed, first)
            else:
                self._lines.say(f"{shown(line)} is not on this menu. {_how(listed)}")
        return None

    async def _answer(self) -> str:
        if (line := await self._lines.keyboard.line()) is None:
            raise NoAnswerError
        return line

    def _changes(self, menu: Menu[T]) -> list[str]:
        """What is new in the menu that was just shown: nobody wants to hear all of it again."""
        before = self._before
        if before is None or [i.label for i in before.items] != [i.label for i in menu.items]:
            return []
        old = _rows(before)
        changed = [row for row in _rows(menu) if row not in old]
        return [*changed, menu.warning] if changed and menu.warning else changed

    def _list(self, menu: Menu[T], first: int) -> None:
        self._lines.say("", f"{menu.title} ({menu.aside})" if menu.aside else menu.title)
        self._lines.prose(*menu.intro, *filter(None, [menu.warning]))
        if menu.panel:
            self._lines.prose(f"{menu.panel[0]}: {', '.join(menu.panel[1]) or 'nobody'}.")
        rows: list[str] = []
        for item, row in list(zip(menu.items, _rows(menu), strict=True))[first : first + _PAGE]:
            rows += [f"{item.heading}:", row] if item.heading else [row]
        more = ["Type more for the rest."] if first + _PAGE < len(menu.items) else []
        self._lines.say(*rows, *more, _how(menu))

    async def ask(
        self, heading: str, question: str, text: str = "", check: Callable[[str], object] = str
    ) -> str | None:
        otherwise = f"Enter alone keeps {text}" if text else "Enter alone goes back"
        self._lines.prose(f"{question} ({otherwise}.)")
        while (line := await self._answer()).lower() != "back" and (line or text):
            try:
                check(line or text)
            except PitchError as error:
                self._lines.prose(f"{error} Try again, or type back.")
            else:
                return line or text
        return None

    async def tell(self, heading: str, paragraphs: Sequence[str]) -> None:
        self._lines.say(f"{heading}:")
        self._lines.prose(*paragraphs)

    async def wait(
        self, heading: str, work: Callable[[Callable[[str], None]], Coroutine[Any, Any, T]]
    ) -> T | None:
        keyboard = self._lines.keyboard
        working = asyncio.create_task(work(self._lines.say))
        tasks: list[asyncio.Task[Any]] = [working]
        try:
            # Whatever is typed ahead of quick work is meant for what comes after it.
            await asyncio.wait(tasks, timeout=_QUICK_SECONDS if keyboard.attended else None)
            if not working.done():
                self._lines.say(f"{heading}: Enter cancels.")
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
        from pitchnet_client.ui.plain.replay import step_replay

        await step_replay(self._lines, sheet, title, seat)

    async def learn(self) -> None:
        from pitchnet_client.ui.plain.learn import teach

        await teach(self._lines)


def _rows(menu: Menu[T]) -> list[str]:
    return [
        f"{number}. {item.label}: {item.note}" if item.note else f"{number}. {item.label}"
        for number, item in enumerate(menu.items, start=1)
    ]


def _how(menu: Menu[T]) -> str:
    leave = "quit" if menu.home else "back"
    return f"Type a number or a name. ?2 explains item 2, Enter lists again, {leave} leaves."


def _named(typed: str, items: Sequence[MenuItem[T]]) -> MenuItem[T] | None:
    """By its number, its letter, its label, or a start that only its label has."""
    word = fold(typed)
    if (number := whole_number(typed.rstrip("."))) is not None:
        return items[number - 1] if 1 <= number <= len(items) else None
    exact = [item for item in items if word and word in (item.key, fold(item.label))]
    begun = exact[:1] or [item for item in items if word and fold(item.label).startswith(word)]
    return begun[0] if len(begun) == 1 else None
