"""The menus for a player's own entry in an event: signing up, partners, and playing early."""

from functools import partial
from typing import TYPE_CHECKING, Final

from pitchnet.wire import events as wire
from pitchnet.wording.standings import team_words
from pitchnet.wording.text import clean_name, clean_text
from pitchnet_client.ui.controls.dialogs import Dialogs, Menu, MenuAction, MenuItem
from pitchnet_client.ui.menus.club_lists import pick_person

if TYPE_CHECKING:
    from pitchnet_client.net.hall import HallClient

_MOST_PARTNERS: Final = 5
"""A bound on the team size that a lobby can claim, since a table has six seats at most."""


class EntryMenus:
    """Builds the items of an event's screen that concern the player's own entry, and runs them."""

    def __init__(self, dialogs: Dialogs, hall: "HallClient", event: wire.EventSummary) -> None:
        self._dialogs = dialogs
        self._hall = hall
        self._feed = hall.events
        self._event = event

    def items(self) -> list[MenuItem[MenuAction]]:
        """List the ways in which the player can enter, find a partner or bring a game forward."""
        event = self._event
        place = self._feed.place
        items: list[MenuItem[MenuAction]] = []
        for partners in place.invitations if place else ():
            agree = partial(self._request, wire.SignUp(event.id, partners))
            items.append(MenuItem(f"Play with {team_words(partners)}", agree, "who asked you"))
        if not (place and place.signed_up):
            items.append(MenuItem("Sign up", self._sign_up, key="u"))
        elif event.team_size > 1 and self._is_alone(place.name):
            items.append(MenuItem("Choose a partner", self._name_partners, key="p"))
        if place and place.early:
            items.append(
                MenuItem("Play early", self._play_early, "if the other team asks too", key="e")
            )
        return items

    def _is_alone(self, name: str) -> bool:
        return any(row.players == (name,) for row in self._feed.placings)

    async def _request(self, request: wire.EventRequest) -> None:
        """Send a request to the club, and announce its answer."""
        self._dialogs.announce([await self._hall.request(request)])

    async def _sign_up(self) -> None:
        event = self._event
        alone = partial(self._request, wire.SignUp(event.id))
        ways: list[MenuItem[MenuAction]] = [MenuItem("Play", alone)]
        if event.team_size > 1:
            ways = [
                MenuItem("With a partner", self._name_partners, "who must agree"),
                MenuItem("Alone", alone, "and be given a partner"),
            ]
        ways.append(MenuItem("Be a substitute", self._stand_by, "if a seat is empty"))
        if way := await self._dialogs.pick(Menu("Sign up", ways, [clean_text(event.about)])):
            await way()

    async def _name_partners(self) -> None:
        """Let the player pick partners who are not in a team yet, and sign up with them."""
        event = self._event
        teams = (row.players for row in self._feed.placings if len(row.players) > 1)
        taken = {name for team in teams for name in team}
        taken.add(self._feed.place.name if self._feed.place else "")
        partners: list[str] = []
        while len(partners) < min(event.team_size - 1, _MOST_PARTNERS):
            others = {*taken, *partners}
            name = await pick_person(
                self._dialogs, self._hall, "Your partner", others, "Not listed"
            )
            if name is None:
                return
            partners.append(name)
        await self._request(wire.SignUp(event.id, tuple(partners)))

    async def _stand_by(self) -> None:
        """Sign up as a substitute. Where teams are fixed, first ask for which team."""
        event = self._event
        teams = [MenuItem[tuple[str, ...]]("Any team", ())]
        teams += [MenuItem(team_words(row.players), row.players[:1]) for row in self._feed.placings]
        menu = Menu("Substitute for", teams)
        team = () if event.format == "mixer" else await self._dialogs.pick(menu)
        if team is not None:
            await self._request(wire.SignUp(event.id, team, substitute=True))

    async def _play_early(self) -> None:
        """Let the player pick a league fixture, and ask to play it before its night."""
        assert self._feed.place is not None
        items = [
            MenuItem(f"Round {table.round}", table.round, table_note(table))
            for table in self._feed.place.early
        ]
        if number := await self._dialogs.pick(Menu("Play early", items)):
            answer = await self._hall.request(wire.PlayEarly(self._event.id, number))
            await self._dialogs.tell("Play early", [answer])


def table_note(table: wire.TableNews) -> str:
    """Describe a table in one short line for a menu, as in `9 to 4: Ann+Cleo v Ben+Dev`."""
    sides = " v ".join("+".join(map(clean_name, side)) for side in table.sides)
    return f"{clean_text(table.status, 30)}: {sides}"
