"""An organiser's menus for the club's people: invitations, lost computers, names and rights."""

from collections.abc import Awaitable, Callable
from functools import partial

from pitchnet.wire import events as wire
from pitchnet.wording.text import clean_name, clean_text
from pitchnet_client.ui.controls.dialogs import Menu, MenuAction, MenuItem
from pitchnet_client.ui.menus.club_lists import pick_person
from pitchnet_client.ui.menus.organiser.forms import Organiser


async def organise_members(organiser: Organiser) -> None:
    """Show the Members menu until the organiser leaves it."""
    await _MembersMenu(organiser).run()


class _MembersMenu:
    """The Members menu, with a method for each of its items."""

    def __init__(self, organiser: Organiser) -> None:
        self._organiser = organiser
        self._pick = partial(pick_person, organiser.dialogs, organiser.hall)

    async def run(self) -> None:
        async def build() -> Callable[[], Menu[MenuAction]]:
            return self._menu

        await self._organiser.browse(build)

    def _menu(self) -> Menu[MenuAction]:
        item = self._item_for_person
        items: list[MenuItem[MenuAction]] = [
            MenuItem("Invite a new member", self._invite, "get their code", key="i"),
            item("A lost or new computer", self._rekey, "they keep their place and rating", "l"),
            item("Rename", self._rename, "everywhere, in past events too", "r"),
            item("Merge two people", self._merge, "who are really one", "m"),
            item("Make an organiser", partial(self._appoint, remove=False)),
            item("Dismiss an organiser", partial(self._appoint, remove=True)),
            item("End a membership", self._remove),
            item("Ban", self._ban, "keep them out, even of an open lobby"),
            item("Lift a ban", lambda name: self._organiser.send(wire.Bar(name, "unban"))),
        ]
        return Menu("Members", items)

    def _item_for_person(
        self, label: str, action: Callable[[str], Awaitable[object]], note: str = "", key: str = ""
    ) -> MenuItem[MenuAction]:
        """Make an item that lets the organiser pick a person, and then runs `action` on them."""

        async def pick_and_do() -> None:
            if name := await self._pick(label):
                await action(name)

        return MenuItem(label, pick_and_do, note, key=key)

    async def _invite(self) -> None:
        question = "Their name, as the club will show it:"
        answer = await self._organiser.send_typed(
            "Invite", question, lambda name: wire.InviteMember(name[:80])
        )
        await self._show_code(answer)

    async def _rekey(self, name: str) -> None:
        question = (
            f"The computer that {clean_name(name)} has used is shut out at once, and you get a "
            "code for another. An event's game that they are in starts again."
        )
        act = wire.Rekey(name)
        await self._show_code(await self._organiser.send_if_meant(act, "Shut it out", question))

    async def _show_code(self, answer: wire.EventAnswer | None) -> None:
        """Show the member code in an answer, with the command that uses it."""
        if answer:
            code = clean_text(answer.code, 80)
            lines = [
                f"{clean_text(answer.message)} Their code works once, and is not shown again:",
                "",
                f"    {code}",
                "",
                "They start pitchnet with:",
                f"pitchnet --lobby {self._organiser.lobby} --member-code {code}",
            ]
            await self._organiser.dialogs.tell("Member code", lines)

    async def _rename(self, name: str) -> None:
        await self._organiser.send_typed(
            "Rename", "Their new name:", lambda new: wire.Rename(name, new[:80]), clean_name(name)
        )

    async def _merge(self, name: str) -> None:
        if into := await self._pick(f"{clean_name(name)} is really", [name]):
            question = (
                f"All that {clean_name(name)} has goes to {clean_name(into)}, whose name stays. "
                "This cannot be undone."
            )
            await self._organiser.send_if_meant(wire.Merge(name, into), "Merge", question)

    async def _appoint(self, name: str, *, remove: bool) -> None:
        rights = "no longer run" if remove else "run"
        question = f"{clean_name(name)} can then {rights} events and look after the members."
        await self._organiser.send_if_meant(wire.Appoint(name, remove), "Do it", question)

    async def _remove(self, name: str) -> None:
        question = f"{clean_name(name)} needs a new code to enter a members-only lobby."
        await self._organiser.send_if_meant(wire.Bar(name, "remove"), "End it", question)

    async def _ban(self, name: str) -> None:
        question = f"{clean_name(name)} is put out at once, and stays out until the ban is lifted."
        await self._organiser.send_if_meant(wire.Bar(name, "ban"), "Ban", question)
