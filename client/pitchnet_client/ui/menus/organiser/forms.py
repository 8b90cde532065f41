"""What all of an organiser's menus share: sending an act, and a form that outlives a refusal."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Final, TypeVar

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.parsing.typed import shown, whole_number
from pitchnet.wire import events as wire
from pitchnet.wire.invite import LobbyAddress
from pitchnet.wording.text import clean_text
from pitchnet_client.events.questions import ask
from pitchnet_client.net.events import RefusalError
from pitchnet_client.runtime.errors import InputError
from pitchnet_client.ui.controls.dialogs import Deed, Dialogs, Menu, MenuItem
from pitchnet_client.ui.menus.club_lists import confirmed

if TYPE_CHECKING:
    from pitchnet_client.net.hall import HallClient

T = TypeVar("T")
_LARGEST: Final = 10**6
_LONGEST_INTRO_CHARS: Final = 140
"""A longer answer could be cut short above a menu, so it gets a box of its own."""


class Organiser:
    """One organiser at work: their dialogs, their hall, and what was last done."""

    def __init__(
        self, dialogs: Dialogs, hall: "HallClient", lobby: LobbyAddress, attending: int = 0
    ) -> None:
        """`attending` is the event at which they are seated meanwhile, if any."""
        self.dialogs = dialogs
        self.hall = hall
        self.lobby = lobby
        self.attending = attending
        self._last_done = ""

    async def detail(self, event: int, round_: int = 0) -> wire.Detail:
        return await ask(self.hall, wire.AskDetail(event, round_), wire.Detail)

    async def send(self, act: wire.OrganiserAct) -> wire.EventAnswer | None:
        """Do an act, or raise its refusal. Gives None if the organiser takes a doubted one back."""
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
        self._last_done = clean_text(answer.message, 900)
        return answer

    async def send_if_meant(
        self, act: wire.OrganiserAct, deed: str, question: str
    ) -> wire.EventAnswer | None:
        is_meant = await confirmed(self.dialogs, deed, question, "No, go back")
        return await self.send(act) if is_meant else None

    async def pick(self, heading: str, items: Sequence[MenuItem[T]], *intro: str) -> T | None:
        if not items:
            raise PitchError("There is nothing to choose from.")
        return await self.dialogs.pick(Menu(heading, items, intro))

    async def number(
        self, heading: str, question: str, usual: int | None, least: int
    ) -> int | None:
        def read(typed: str) -> int:
            number = whole_number(typed)
            if number is None or not least <= number <= _LARGEST:
                limit = f" of {least} or more" if least >= 0 else ""
                raise PitchError(f"{shown(typed)} is not a whole number{limit}.")
            return number

        typed = await self.dialogs.ask(heading, question, "" if usual is None else str(usual), read)
        return read(typed) if typed else usual

    async def send_typed(
        self, heading: str, question: str, act: Callable[[str], wire.OrganiserAct], typed: str = ""
    ) -> wire.EventAnswer | None:
        """Ask for one line and send its act. After a refusal the line is offered again."""
        refusal = ""
        while typed := await self.dialogs.ask(heading, f"{refusal}{question}", typed) or "":
            try:
                return await self.send(act(clean_text(typed)))
            except RefusalError as error:
                refusal = f"{error}\n\n"
        return None

    async def fill(
        self,
        title: str,
        fields: Callable[[], list[MenuItem[Deed]]],
        verb: str,
        act: Callable[[], wire.OrganiserAct],
        *intro: str,
    ) -> wire.EventAnswer | None:
        """Show a form until its act is done or the organiser leaves it. A refusal keeps it all."""
        refusal = ""
        start = verb

        def menu() -> Menu[Deed]:
            items = [MenuItem[Deed](verb, None), *fields()]
            return Menu(title, items, intro, refusal)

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

    async def browse(self, build: Callable[[], Awaitable[Callable[[], Menu[Deed]]]]) -> None:
        """Show a menu, built afresh after each deed. A deed that gives True closes it."""
        start = ""
        while True:
            done = self._last_done
            self._last_done = ""
            if len(done) > _LONGEST_INTRO_CHARS:
                await self.dialogs.tell("Done", [done])
                done = ""
            menu = partial(self._with_news, await build(), done)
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

    def _with_news(self, build: Callable[[], Menu[Deed]], done: str) -> Menu[Deed]:
        menu = build()
        return replace(menu, intro=[*menu.intro, done]) if done else menu
