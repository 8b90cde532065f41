"""Menus and questions, described apart from how they are shown.

The code in `ui/menus/` builds a `Menu` and shows it through `Dialogs`, which the full screen and
plain mode each implement.
"""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

from msgspec import Struct

from pitchnet.errors import PitchError, os_error_words
from pitchnet_client.runtime.errors import InputError
from pitchnet_client.storage.settings import Settings

if TYPE_CHECKING:
    from pitchnet.sheet import Sheet

T = TypeVar("T")
MenuAction: TypeAlias = Callable[[], Awaitable[object]] | None
"""What `Dialogs.browse` runs when an item is chosen. None makes the item close the menu."""
ChangeWaiter: TypeAlias = Callable[[], Awaitable[object]]
"""A function that waits until an open menu may be out of date, and so should be built again."""


class MenuItem(Struct, Generic[T], frozen=True):
    """One row of a menu."""

    label: str
    value: T
    """What the caller gets when this item is chosen."""
    note: str = ""
    """Shown beside the label."""
    about: str = ""
    """A longer description, shown while the item is selected."""
    key: str = ""
    """A letter that picks the item."""
    id: str = ""
    """Keeps the selection on this item when the menu is rebuilt, even if its label changes."""
    heading: str = ""
    """Shown above the item, which then begins a group."""


class Menu(Struct, Generic[T], frozen=True):
    """A list of items to choose from, with the text that is shown around it."""

    title: str
    items: Sequence[MenuItem[T]]
    intro: Sequence[str] = ()
    """Paragraphs above the items."""
    warning: str = ""
    """A sentence that is shown prominently, such as what is wrong."""
    aside: str = ""
    """A few words for the title bar."""
    panel: tuple[str, Sequence[str]] | None = None
    """A heading and a short list to show beside the items, such as who is online."""
    home: bool = False
    """Whether this is the first menu, which there is no going back from."""
    log: Sequence[str] | None = None
    """Chat, whose latest lines the full screen shows. Plain mode gets them by `announce`."""


class Dialogs(ABC):
    """The ways in which a front end asks and tells the player things, away from a table.

    Each question returns None if the player backs out of it.
    """

    settings: Settings
    attended = True
    """Whether a person is answering, and not a pipe."""

    @abstractmethod
    async def choose(
        self, menu: Callable[[], Menu[T]], changed: ChangeWaiter | None = None, start: str = ""
    ) -> MenuItem[T] | None:
        """Show the menu that `menu` builds, and return the item that the player chooses.

        The full screen rebuilds the menu whenever `changed` returns. `start` is the id or label of
        the item to select first.
        """

    @abstractmethod
    async def ask(
        self, heading: str, question: str, text: str = "", check: Callable[[str], object] = str
    ) -> str | None:
        """Ask for a line, offering `text`. Ask again for as long as `check` raises `PitchError`."""

    @abstractmethod
    async def tell(self, heading: str, paragraphs: Sequence[str]) -> None:
        """Show text for the player to read."""

    @abstractmethod
    async def wait(
        self, heading: str, work: Callable[[Callable[[str], None]], Coroutine[Any, Any, T]]
    ) -> T | None:
        """Run `work` and return its result, unless the player cancels it.

        `work` is passed a function with which to report its progress.
        """

    @abstractmethod
    async def replay(self, sheet: "Sheet", title: str, seat: int | None) -> None:
        """Let the player step through a game, with the coach judging the moves of `seat`."""

    @abstractmethod
    async def learn(self) -> None:
        """Run the tutorial."""

    def announce(self, lines: Sequence[str]) -> None:  # noqa: B027
        """Print news in plain mode. The full screen shows it in the menu, so does nothing here."""

    def apply_settings(self, settings: Settings) -> None:
        """Use these settings from now on."""
        self.settings = settings

    async def pick(self, menu: Menu[T], start: str = "") -> T | None:
        """Show a menu that does not change, and return the value of the chosen item."""
        item = await self.choose(lambda: menu, start=start)
        return item.value if item else None

    async def browse(
        self,
        menu: Callable[[], Menu[MenuAction]],
        changed: ChangeWaiter | None = None,
        start: str = "",
    ) -> object:
        """Show a menu again and again, and run the action of each item that is chosen.

        Return the first true result that an action has. Return None if the player backs out, or
        chooses an item that has no action. An action's `PitchError` or `OSError` is shown, and the
        menu goes on, unless the error is that input or output has ended.
        """
        while True:
            item = await self.choose(menu, changed, start)
            if item is None or item.value is None:
                return None
            start = item.id or item.label
            try:
                if result := await item.value():
                    return result
            except (InputError, BrokenPipeError):
                raise
            except (PitchError, OSError) as error:
                refusal = os_error_words(error) if isinstance(error, OSError) else str(error)
                await self.tell(item.label, [refusal])
