"""What all of an organiser's menus share: sending acts, asking for input, and running forms."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Final, TypeVar

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.parsing.typed import describe_value, whole_number
from pitchnet.wire import events as wire
from pitchnet.wire.invite import LobbyAddress
from pitchnet.wording.text import clean_text
from pitchnet_client.events.questions import ask
from pitchnet_client.net.events import RefusalError
from pitchnet_client.runtime.errors import InputError
from pitchnet_client.ui.controls.dialogs import Dialogs, Menu, MenuAction, MenuItem
from pitchnet_client.ui.menus.club_lists import confirm

if TYPE_CHECKING:
    from pitchnet_client.net.hall import HallClient

T = TypeVar("T")
_LARGEST_NUMBER: Final = 10**6
"""The largest number that can be typed."""
_LONGEST_INTRO_CHARS: Final = 140
"""A longer answer could be cut short above a menu, so it gets a box of its own."""


class Organiser:
    """The tools of an organiser's menus: a front end's dialogs, joined to the lobby's hall.

    The methods that send an act return the club's answer, or None if the organiser backs out. The
    answer's message is also shown above the next menu.
    """

    def __init__(
        self, dialogs: Dialogs, hall: "HallClient", lobby: LobbyAddress, attending: int = 0
    ) -> None:
        """Set up the tools. `attending` is the id of any event that seats the organiser."""
        self.dialogs = dialogs
        self.hall = hall
        self.lobby = lobby
        self.attending = attending
        self._last_report = ""

    async def detail(self, event: int, round_: int = 0) -> wire.EventDetail:
        """Fetch an event's detail, with the tables of one round. Round 0 is the one in play."""
        return await ask(self.hall, wire.AskDetail(event, round_), wire.EventDetail)

    async def send(self, act: wire.OrganiserAct) -> wire.EventAnswer | None:
        """Send an act. Raises `RefusalError` if the club refuses it.

        If the club only thinks that the act is a slip, the organiser is asked to confirm it.
        """
        try:
            answer = await self.hall.ask(wire.Organise(act))
        except RefusalError as refusal:
            if not (refusal.doubted and isinstance(act, wire.Enter | wire.SetResult)):
                raise
            answers = [MenuItem("Change it", False), MenuItem("It is right as it is", True)]
            if not await self.pick("Please check", answers, str(refusal)):
                return None
            answer = await self.hall.ask(wire.Organise(replace(act, confirm=True)))
        if not isinstance(answer, wire.EventAnswer):
            raise PitchError("The lobby did not say whether it was done.")
        self._last_report = clean_text(answer.message, 900)
        return answer

    async def send_if_meant(
        self, act: wire.OrganiserAct, verb: str, question: str
    ) -> wire.EventAnswer | None:
        """Ask `question`, and send the act if the organiser confirms it by choosing `verb`."""
        is_meant = await confirm(self.dialogs, verb, question, "No, go back")
        return await self.send(act) if is_meant else None

    async def pick(self, heading: str, items: Sequence[MenuItem[T]], *intro: str) -> T | None:
        """Return the value of the item that is picked, or None. Raises if there are no items."""
        if not items:
            raise PitchError("There is nothing to choose from.")
        return await self.dialogs.pick(Menu(heading, items, intro))

    async def number(
        self, heading: str, question: str, usual: int | None, least: int
    ) -> int | None:
        """Ask for a whole number of at least `least`. Return `usual` if nothing is entered."""

        def read(typed: str) -> int:
            number = whole_number(typed)
            if number is None or not least <= number <= _LARGEST_NUMBER:
                limit = f" of {least} or more" if least >= 0 else ""
                raise PitchError(f"{describe_value(typed)} is not a whole number{limit}.")
            return number

        typed = await self.dialogs.ask(heading, question, "" if usual is None else str(usual), read)
        return read(typed) if typed else usual

    async def send_typed(
        self, heading: str, question: str, act: Callable[[str], wire.OrganiserAct], typed: str = ""
    ) -> wire.EventAnswer | None:
        """Ask for one line, starting from `typed`, and send the act that `act` makes of it.

        After a refusal, the line is offered again with the reason.
        """
        refusal = ""
        while True:
            line = await self.dialogs.ask(heading, f"{refusal}{question}", typed)
            if not line:
                return None
            typed = line
            try:
                return await self.send(act(clean_text(line)))
            except RefusalError as error:
                refusal = f"{error}\n\n"

    async def fill(
        self,
        title: str,
        fields: Callable[[], list[MenuItem[MenuAction]]],
        verb: str,
        act: Callable[[], wire.OrganiserAct],
        *intro: str,
    ) -> wire.EventAnswer | None:
        """Show a form until its act is done, or the organiser leaves it.

        The form is a menu: an item labelled `verb`, which sends `act()`, and then the items of
        `fields()`, each of which edits one value. A refusal is shown on the form, which keeps its
        values.
        """
        refusal = ""
        start = verb

        def menu() -> Menu[MenuAction]:
            items = [MenuItem[MenuAction](verb, None), *fields()]
            return Menu(title, items, intro, warning=refusal)

        while item := await self.dialogs.choose(menu, start=start):
            refusal = ""
            start = item.label
            try:
                if item.value:
                    await item.value()
                elif answer := await self.send(act()):
                    return answer
            except InputError:
                raise
            except PitchError as error:
                refusal = str(error)
        return None

    async def browse(self, build: Callable[[], Awaitable[Callable[[], Menu[MenuAction]]]]) -> None:
        """Show a menu and run each chosen item, until the organiser leaves or an item returns True.

        `build` is awaited each time round, to fetch what the menu needs. It returns the function
        that makes the menu, which is called again whenever the hall has news.
        """
        start = ""
        while True:
            report = self._last_report
            self._last_report = ""
            if len(report) > _LONGEST_INTRO_CHARS:
                await self.dialogs.tell("Done", [report])
                report = ""
            menu = partial(self._with_report, await build(), report)
            item = await self.dialogs.choose(menu, self.hall.changed, start)
            if item is None or item.value is None:
                return
            start = item.id or item.label
            try:
                if await item.value() is True:
                    return
            except InputError:
                raise
            except PitchError as error:
                await self.dialogs.tell(item.label, [str(error)])

    def _with_report(
        self, make_menu: Callable[[], Menu[MenuAction]], report: str
    ) -> Menu[MenuAction]:
        menu = make_menu()
        return replace(menu, intro=[*menu.intro, report]) if report else menu
