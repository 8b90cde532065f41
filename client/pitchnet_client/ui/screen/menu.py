"""Menus and their questions on the full screen."""

from collections.abc import Callable, Coroutine, Sequence
from typing import TYPE_CHECKING, Any, Final, TypeVar

from pitchnet.errors import PitchError
from pitchnet_client.storage.settings import Settings
from pitchnet_client.ui.controls.dialogs import Changed, Dialogs, Menu, MenuItem
from pitchnet_client.ui.screen.boxes import Prompt, TextBox, draw_dialog
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.shell import Screen, Terminal, show
from pitchnet_client.ui.screen.spans import Line, padded, width_of, wrap
from pitchnet_client.ui.screen.widgets import Choices, draw_page

if TYPE_CHECKING:
    from pitchnet.sheet import Sheet

T = TypeVar("T")
_WIDEST: Final = 110
_WIDEST_LABEL: Final = 28
_PANEL_WIDTH: Final = 22
_MOST_INTRO_LINES: Final = 4
_MOST_ABOUT_LINES: Final = 3
_TEXT_WIDTH: Final = 76
_BANNER: Final = (
    ("High", "A♠", "spades"),
    ("Low", "2♠", "spades"),
    ("Jack", "J♠", "spades"),
    ("Game", "10♥", "hearts"),
)


class MenuScreen(Screen[MenuItem[T] | None]):
    def __init__(self, menu: Callable[[], Menu[T]], changed: Changed | None, start: str) -> None:
        self._build, self._changed = menu, changed
        self._choices = Choices([], lambda index: self.finish(self._menu.items[index]))
        self._take(menu(), start)

    def _take(self, menu: Menu[T], selected: str) -> None:
        self._menu = menu
        ids = [item.id or item.label for item in menu.items]
        width = min(max((width_of(item.label) for item in menu.items), default=0), _WIDEST_LABEL)
        keyed = any(item.key for item in menu.items)
        self._choices.rows = [_row(item, width, keyed=keyed) for item in menu.items]
        self._choices.headings = {at: it.heading for at, it in enumerate(menu.items) if it.heading}
        if selected in ids:
            self._choices.index = ids.index(selected)

    async def work(self) -> None:
        while self._changed:
            await self._changed()
            selected = self._menu.items[self._choices.index]
            self._take(self._build(), selected.id or selected.label)
            self.refresh()

    def key(self, key: str) -> None:
        if item := next((item for item in self._menu.items if item.key == key.lower()), None):
            self.finish(item)
        elif key in ("escape", "q") and not self._menu.home:
            self.finish(None)
        elif key == "?":
            self.open(TextBox("Keys", _HELP))
        else:
            self._choices.key("enter" if key == "space" else key)

    def draw(self, canvas: Canvas) -> None:
        menu = self._menu
        leave = ("q", "quit") if menu.home else ("Esc", "back")
        keys = [("↑↓", "choose"), ("Enter", "select"), leave, ("?", "help")]
        page = draw_page(canvas, menu.title, keys, self.key, menu.aside)
        body = page.centred(min(page.width - 2, _TEXT_WIDTH if menu.home else _WIDEST), page.height)
        if menu.home:
            body = body.part(0, max(0, (body.height - 22) // 3))
            body = body.part(0, _draw_banner(body))
        else:
            body = body.part(0, 1)
        body = body.part(0, self._draw_intro(body))
        if menu.log is not None:
            body = body.part(0, 0, None, _draw_log(body, menu.log))
        body = body.part(0, 0, None, self._draw_about(body))
        if menu.panel:
            _draw_panel(body.part(body.width - _PANEL_WIDTH, 0), *menu.panel)
            body = body.part(0, 0, body.width - _PANEL_WIDTH - 1)
        self._choices.draw(body)

    def _draw_intro(self, canvas: Canvas) -> int:
        lines = [line for text in self._menu.intro for line in wrap(text, canvas.width)]
        y = canvas.lines(0, lines[:_MOST_INTRO_LINES])
        if self._menu.warning:
            y = canvas.lines(y, wrap(self._menu.warning, canvas.width)[:_MOST_INTRO_LINES], "bad")
        return y + bool(y)

    def _draw_about(self, canvas: Canvas) -> int:
        """Draw what the selected item is, under the list. Gives the rows left for the list."""
        items, index = self._menu.items, self._choices.index
        if not any(item.about for item in items):
            return canvas.height
        wanted = max(len(items), len(self._menu.panel[1]) + 2 if self._menu.panel else 0)
        room = min(wanted, canvas.height - _MOST_ABOUT_LINES - 1)
        canvas.write(0, room, "─" * canvas.width, "frame")
        canvas.part(2, room + 1).paragraph(0, items[index].about)
        return room


_HELP: Final = (
    "Move with the arrow keys, and press Enter to select. A click, or the letter before an item, "
    "picks it at once.",
    "",
    "Esc goes back. Ctrl-C quits from anywhere, and a game that you leave can be resumed.",
    "",
    "New to Pitch? Pick Learn in the first menu.",
)


def _row(item: MenuItem[T], width: int, *, keyed: bool) -> Line:
    key = [("key", f"{item.key or ' '}  ")] if keyed else []
    if not item.note:
        return [*key, ("bold", item.label)]
    label = [("bold", text) for _, text in padded(item.label, width)]
    return [*key, *label, ("", f"  {item.note}")]


def _draw_banner(canvas: Canvas) -> int:
    felt = canvas.part(0, 0, None, 5).filled("felt").centred(8 * len(_BANNER) - 1, 5)
    for index, (point, card, suit) in enumerate(_BANNER):
        place = felt.part(8 * index, 0, 7)
        face = place.part(1, 1, 5, 3).filled("card")
        face.box(style="edge").right(0, card, suit)
        place.centre(4, point, "accent")
    return 6


def _draw_log(canvas: Canvas, log: Sequence[str]) -> int:
    """Draw its latest lines at the foot. Gives the rows left above them."""
    rows = canvas.height // 4
    lines = [line for text in log[-rows:] for line in wrap(text, canvas.width)][-rows:]
    room = canvas.height - rows - 1
    canvas.write(0, room, "─" * canvas.width, "frame")
    canvas.lines(room + 1, lines)
    return room


def _draw_panel(canvas: Canvas, heading: str, lines: Sequence[str]) -> None:
    inside = canvas.box(heading).inset(1)
    if len(lines) > inside.height:
        lines = [*lines[: inside.height - 1], "and more"]
    inside.lines(0, lines)


class _Waiting(Screen[T | PitchError | OSError | None]):
    """A refusal comes back as the result, since an exception in a screen ends the program."""

    overlay = True

    def __init__(
        self, heading: str, work: Callable[[Callable[[str], None]], Coroutine[Any, Any, T]]
    ) -> None:
        self._heading, self._work = heading, work
        self._progress = "One moment…"

    async def work(self) -> None:
        try:
            self.finish(await self._work(self._report))
        except (PitchError, OSError) as error:
            self.finish(error)

    def _report(self, progress: str) -> None:
        self._progress = progress
        self.refresh()

    def draw(self, canvas: Canvas) -> None:
        lines = wrap(self._progress, 60)
        keys = [("Esc", "cancel")]
        draw_dialog(canvas, self._heading, (60, len(lines)), keys, self.key).lines(0, lines)

    def key(self, key: str) -> None:
        if key == "escape":
            self.finish(None)


class ScreenDialogs(Dialogs):
    def __init__(self, terminal: Terminal) -> None:
        self._terminal, self.settings = terminal, terminal.settings

    def restyle(self, settings: Settings) -> None:
        self.settings = self._terminal.settings = settings

    async def choose(
        self, menu: Callable[[], Menu[T]], changed: Changed | None = None, start: str = ""
    ) -> MenuItem[T] | None:
        return await show(MenuScreen(menu, changed, start))

    async def ask(
        self, heading: str, question: str, text: str = "", check: Callable[[str], object] = str
    ) -> str | None:
        return await show(Prompt(heading, question, text, check=check))

    async def tell(self, heading: str, paragraphs: Sequence[str]) -> None:
        await show(TextBox(heading, paragraphs, _TEXT_WIDTH if len(paragraphs) > 3 else 60))

    async def wait(
        self, heading: str, work: Callable[[Callable[[str], None]], Coroutine[Any, Any, T]]
    ) -> T | None:
        result = await show(_Waiting(heading, work))
        if isinstance(result, PitchError | OSError):
            raise result
        return result

    async def replay(self, sheet: "Sheet", title: str, seat: int | None) -> None:
        from pitchnet_client.ui.screen.replay import ReplayScreen

        await show(ReplayScreen(sheet, title, seat))

    async def learn(self) -> None:
        from pitchnet_client.ui.screen.learn import LessonScreen

        await show(LessonScreen())
