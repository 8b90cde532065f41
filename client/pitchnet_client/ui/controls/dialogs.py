"""What a menu is, and what a front end must do to show one."""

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
Deed: TypeAlias = Callable[[], Awaitable[object]] | None
Changed: TypeAlias = Callable[[], Awaitable[object]]
"""Returns when what is shown may be out of date."""


class MenuItem(Struct, Generic[T], frozen=True):
    label: str
    value: T
    note: str = ""
    """Beside the label."""
    about: str = ""
    """Shown while the item is selected."""
    key: str = ""
    """A letter that picks it."""
    id: str = ""
    """Keeps the selection on this item as the menu changes, where its label would not."""
    heading: str = ""
    """Stands above the item, which begins a group."""


class Menu(Struct, Generic[T], frozen=True):
    title: str
    items: Sequence[MenuItem[T]]
    intro: Sequence[str] = ()
    warning: str = ""
    aside: str = ""
    """A few words for the title bar."""
    panel: tuple[str, Sequence[str]] | None = None
    """A heading and a short list, such as who is online."""
    home: bool = False
    """The first menu, which there is no going back from."""
    log: Sequence[str] | None = None
    """Chat, whose latest lines the full screen shows. Plain mode gets them by `announce`."""


class Dialogs(ABC):
    """Each question gives None if the player backs out of it."""

    settings: Settings
    attended = True
    """A person is answering, as against a pipe."""

    @abstractmethod
    async def choose(
        self, menu: Callable[[], Menu[T]], changed: Changed | None = None, start: str = ""
    ) -> MenuItem[T] | None:
        """`start` is the id or label of the item to select first."""

    @abstractmethod
    async def ask(
        self, heading: str, question: str, text: str = "", check: Callable[[str], object] = str
    ) -> str | None:
        """A line of text. It is asked for again while `check` raises a `PitchError`."""

    @abstractmethod
    async def tell(self, heading: str, paragraphs: Sequence[str]) -> None: ...

    @abstractmethod
    async def wait(
        self, heading: str, work: Callable[[Callable[[str], None]], Coroutine[Any, Any, T]]
    ) -> T | None:
        """Run work that the player may call off. It is given a function to report progress to."""

    @abstractmethod
    async def replay(self, sheet: "Sheet", title: str, seat: int | None) -> None: ...

    @abstractmethod
    async def learn(self) -> None: ...

    def announce(self, lines: Sequence[str]) -> None:  # noqa: B027
        """Say news that the full screen shows in a menu, and that needs no answer."""

    def restyle(self, settings: Settings) -> None:
        self.settings = settings

    async def pick(self, menu: Menu[T], start: str = "") -> T | None:
        item = await self.choose(lambda: menu, start=start)
        return item.value if item else None

    async def browse(
        self, menu: Callable[[], Menu[Deed]], changed: Changed | None = None, start: str = ""
    ) -> object:
        """Do each chosen item's deed, until one gives a result, has none, or the player leaves."""
        while (item := await self.choose(menu, changed, start)) and item.value:
            start = item.id or item.label
            try:
                if result := await item.value():
                    return result
            except (InputError, BrokenPipeError):
                raise
            except (PitchError, OSError) as error:
                refusal = os_error_words(error) if isinstance(error, OSError) else str(error)
                await self.tell(item.label, [refusal])
        return None
