"""The full screen's `Dialogs`: it shows the menus and questions that `ui/menus/` builds."""

from collections.abc import Callable, Coroutine, Sequence
from typing import TYPE_CHECKING, Any, Final, TypeVar

from pitchnet.errors import PitchError
from pitchnet_client.storage.settings import Settings
from pitchnet_client.ui.controls.dialogs import ChangeWaiter, Dialogs, Menu, MenuItem
from pitchnet_client.ui.screen.boxes import DIALOG_WIDTH, InputBox, TextBox, draw_dialog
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
# Each point's name, a card that could win it, and that card's style.
_BANNER: Final = (
    ("High", "A♠", "spades"),
    ("Low", "2♠", "spades"),
    ("Jack", "J♠", "spades"),
    ("Game", "10♥", "hearts"),
)


class MenuScreen(Screen[MenuItem[T] | None]):
    """Shows one `Menu`. Its result is the chosen item, or None if the player goes back."""

    def __init__(
        self, menu: Callable[[], Menu[T]], changed: ChangeWaiter | None, start: str
    ) -> None:
        """Build the menu, and select `start`. The arguments are those of `Dialogs.choose`."""
        self._build_menu = menu
        self._wait_for_change = changed
        self._choices = Choices([], lambda index: self.finish(self._menu.items[index]))
        self._set_menu(menu(), start)

    def _set_menu(self, menu: Menu[T], selected_id: str) -> None:
        self._menu = menu
        widest = max((width_of(item.label) for item in menu.items), default=0)
        label_width = min(widest, _WIDEST_LABEL)
        has_keys = any(item.key for item in menu.items)
        self._choices.rows = [_row(item, label_width, has_keys=has_keys) for item in menu.items]
        self._choices.headings = {
            index: item.heading for index, item in enumerate(menu.items) if item.heading
        }
        ids = [item.id or item.label for item in menu.items]
        if selected_id in ids:
            self._choices.index = ids.index(selected_id)

    async def work(self) -> None:
        """Rebuild the menu whenever it may have changed, keeping the same item selected."""
        while self._wait_for_change:
            await self._wait_for_change()
            selected = self._menu.items[self._choices.index]
            self._set_menu(self._build_menu(), selected.id or selected.label)
            self.refresh()

    def key(self, key: str) -> None:
        """Pick an item by its letter, go back, show the help, or pass the key to the list."""
        if item := next((item for item in self._menu.items if item.key == key.lower()), None):
            self.finish(item)
        elif key in ("escape", "q") and not self._menu.home:
            self.finish(None)
        elif key == "?":
            self.open(TextBox("Keys", _HELP))
        else:
            self._choices.key("enter" if key == "space" else key)

    def draw(self, canvas: Canvas) -> None:
        """Draw the list of items, and round it whatever else the menu has."""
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
        """Draw the intro and the warning. Return the rows used, with a blank one after any text."""
        lines = [line for text in self._menu.intro for line in wrap(text, canvas.width)]
        y = canvas.write_lines(0, lines[:_MOST_INTRO_LINES])
        if self._menu.warning:
            y = canvas.write_lines(
                y, wrap(self._menu.warning, canvas.width)[:_MOST_INTRO_LINES], "bad"
            )
        return y + 1 if y else 0

    def _draw_about(self, canvas: Canvas) -> int:
        """Describe the selected item, under the list. Return the rows left for the list."""
        items = self._menu.items
        if not any(item.about for item in items):
            return canvas.height
        panel_rows = len(self._menu.panel[1]) + 2 if self._menu.panel else 0
        list_rows = min(max(len(items), panel_rows), canvas.height - _MOST_ABOUT_LINES - 1)
        canvas.write(0, list_rows, "─" * canvas.width, "frame")
        canvas.part(2, list_rows + 1).write_paragraph(0, items[self._choices.index].about)
        return list_rows


_HELP: Final = (
    "Move with the arrow keys, and press Enter to select. A click, or the letter before an item, "
    "picks it at once.",
    "",
    "Esc goes back. Ctrl-C quits from anywhere, and a game that you leave can be resumed.",
    "",
    "New to Pitch? Pick Learn in the first menu.",
)


def _row(item: MenuItem[T], width: int, *, has_keys: bool) -> Line:
    key = [("key", f"{item.key or ' '}  ")] if has_keys else []
    if not item.note:
        return [*key, ("bold", item.label)]
    label = [("bold", text) for _, text in padded(item.label, width)]
    return [*key, *label, ("", f"  {item.note}")]


def _draw_banner(canvas: Canvas) -> int:
    """Draw a card for each of the four points, above the first menu. Return the rows used."""
    felt = canvas.part(0, 0, None, 5).filled("felt").centred(8 * len(_BANNER) - 1, 5)
    for index, (point, card, suit) in enumerate(_BANNER):
        place = felt.part(8 * index, 0, 7)
        face = place.part(1, 1, 5, 3).filled("card")
        face.box(style="edge").write_right(0, card, suit)
        place.write_centred(4, point, "accent")
    return 6


def _draw_log(canvas: Canvas, log: Sequence[str]) -> int:
    """Draw the log's latest lines at the foot. Return the rows left above them."""
    rows = canvas.height // 4
    lines = [line for text in log[-rows:] for line in wrap(text, canvas.width)][-rows:]
    room = canvas.height - rows - 1
    canvas.write(0, room, "─" * canvas.width, "frame")
    canvas.write_lines(room + 1, lines)
    return room


def _draw_panel(canvas: Canvas, heading: str, lines: Sequence[str]) -> None:
    inside = canvas.box(heading).inset(1)
    if len(lines) > inside.height:
        lines = [*lines[: inside.height - 1], "and more"]
    inside.write_lines(0, lines)


class _ProgressBox(Screen[T | PitchError | OSError | None]):
    """A dialog that shows the progress of some work, which Escape cancels.

    An error comes back as the result, since an exception in a screen ends the program.
    """

    overlay = True

    def __init__(
        self, heading: str, work: Callable[[Callable[[str], None]], Coroutine[Any, Any, T]]
    ) -> None:
        self._heading = heading
        self._work = work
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
        lines = wrap(self._progress, DIALOG_WIDTH)
        size = (DIALOG_WIDTH, len(lines))
        inside = draw_dialog(canvas, self._heading, size, [("Esc", "cancel")], self.key)
        inside.write_lines(0, lines)

    def key(self, key: str) -> None:
        if key == "escape":
            self.finish(None)


class ScreenDialogs(Dialogs):
    """Shows each menu and question as a screen on the terminal, which must already be held."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self.settings = terminal.settings

    def apply_settings(self, settings: Settings) -> None:
        """Use these settings from now on, and change the terminal's look to match."""
        self.settings = settings
        self._terminal.settings = settings

    async def choose(
        self, menu: Callable[[], Menu[T]], changed: ChangeWaiter | None = None, start: str = ""
    ) -> MenuItem[T] | None:
        """Show the menu, and return the chosen item."""
        return await show(MenuScreen(menu, changed, start))

    async def ask(
        self, heading: str, question: str, text: str = "", check: Callable[[str], object] = str
    ) -> str | None:
        """Ask for a line of text in a box."""
        return await show(InputBox(heading, question, text, check=check))

    async def tell(self, heading: str, paragraphs: Sequence[str]) -> None:
        """Show text in a box, until the player closes it."""
        width = _TEXT_WIDTH if len(paragraphs) > 3 else DIALOG_WIDTH
        await show(TextBox(heading, paragraphs, width))

    async def wait(
        self, heading: str, work: Callable[[Callable[[str], None]], Coroutine[Any, Any, T]]
    ) -> T | None:
        """Run the work behind a box that shows its progress. Return None if it is cancelled."""
        result = await show(_ProgressBox(heading, work))
        if isinstance(result, PitchError | OSError):
            raise result
        return result

    async def replay(self, sheet: "Sheet", title: str, seat: int | None) -> None:
        """Show a game in the replay screen."""
        from pitchnet_client.ui.screen.replay import ReplayScreen

        await show(ReplayScreen(sheet, title, seat))

    async def learn(self) -> None:
        """Run the tutorial."""
        from pitchnet_client.ui.screen.learn import LessonScreen

        await show(LessonScreen())
