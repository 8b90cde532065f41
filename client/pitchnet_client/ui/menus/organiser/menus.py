"""The organiser's two menus: for the club, and for one of its events."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Final

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.rules import Rules
from pitchnet.wire import events as wire
from pitchnet.wording.standings import standings_lines, team_words
from pitchnet.wording.text import clean_text
from pitchnet_client.ui.controls.dialogs import Deed, Menu, MenuItem
from pitchnet_client.ui.menus.club_lists import browse_past, event_item, show_total
from pitchnet_client.ui.menus.organiser import games, plan
from pitchnet_client.ui.menus.organiser.forms import Organiser
from pitchnet_client.ui.menus.organiser.members import organise_members

_ANSWER_SECONDS: Final = 10.0
_NOT_SEATED: Final = (
    "You play in this event, but are not seated from here. Open it in the lobby, and organise "
    "from its own screen."
)


async def organise_club(organiser: Organiser, rules: Rules) -> None:
    hall = organiser.hall

    def menu() -> Menu[Deed]:
        listed = hall.events.listed.events if hall.events.listed else ()
        coming: list[MenuItem[Deed]] = [
            event_item(event, partial(organise_event, organiser, event.id))
            for event in listed
            if event.state != "finished"
        ]
        items: list[MenuItem[Deed]] = [
            MenuItem("Create an event", partial(plan.create_event, organiser, rules), key="c"),
            *coming,
            _past_item(organiser),
            MenuItem("Members", partial(organise_members, organiser), key="m"),
            MenuItem(
                "Start a season", partial(_start_season, organiser), "fresh ratings and totals"
            ),
        ]
        if hall.welcome.referee:
            items.append(MenuItem("Void a rated game", partial(_void_game, organiser), key="v"))
        return Menu("Organise", items)

    async def build() -> Callable[[], Menu[Deed]]:
        return menu

    await organiser.browse(build)


async def organise_event(organiser: Organiser, event: int) -> None:
    async def build() -> Callable[[], Menu[Deed]]:
        detail = await organiser.detail(event)
        listed = organiser.hall.events.listed
        would_miss_games = detail.asker_plays and organiser.attending != event

        def menu() -> Menu[Deed]:
            shown = _event_menu(organiser, _latest(organiser, detail.event, listed))
            return replace(shown, warning=_NOT_SEATED) if would_miss_games else shown

        return menu

    await organiser.browse(build)


def _latest(
    organiser: Organiser, event: wire.EventSummary, older: wire.Events | None
) -> wire.EventSummary:
    """Give the event from the hall's list, if that is newer than `older` and has it.

    The list follows an act by a moment, so the one that was there with `event` may lack that act.
    """
    listed = organiser.hall.events.listed
    if listed is None or listed is older:
        return event
    return next((it for it in listed.events if it.id == event.id), event)


def _event_menu(organiser: Organiser, event: wire.EventSummary) -> Menu[Deed]:
    name = f"event-{event.id}"
    is_on = event.state == "playing"
    is_over = event.state == "finished"
    is_drawn = is_on or is_over

    def form(
        label: str, run: Callable[[Organiser, int], Awaitable[object]], key: str = ""
    ) -> MenuItem[Deed]:
        return MenuItem(label, partial(run, organiser, event.id), key=key)

    def act(label: str, wanted: wire.OrganiserAct, note: str, key: str = "") -> MenuItem[Deed]:
        return MenuItem(label, partial(organiser.send, wanted), note, key=key)

    def grave(label: str, wanted: wire.OrganiserAct, question: str) -> MenuItem[Deed]:
        return MenuItem(label, partial(organiser.send_if_meant, wanted, label, question))

    starting = "end a pause, or cut a break short" if is_on else "now"
    offered: list[tuple[bool, MenuItem[Deed]]] = [
        (is_drawn, form("Enter or correct a result", games.enter_result, "r")),
        (not is_over, act("Start", wire.StartEvent(name), starting, "s")),
        (not is_over, act("Pause", wire.Pause(name), "begin no more games", "p")),
        (not is_over, form("Sign someone up", games.sign_up, "u")),
        (not is_over, form("Withdraw a player", games.withdraw, "w")),
        (is_on, form("Seat a substitute", games.substitute, "b")),
        (is_on, form("Forfeit a game", games.forfeit, "f")),
        (is_drawn, form("Void or replay a game", games.void, "v")),
        (is_on, grave("Draw again", wire.Redraw(name), "Everyone may get another table.")),
        (not is_over and event.format == "league", form("Move a night", games.move_night)),
        (True, form("Settings", plan.edit_event, "e")),
        (
            True,
            MenuItem(
                "Members", partial(organise_members, organiser), "and lost computers", key="m"
            ),
        ),
        (is_over, form("Standings", _show_standings)),
        (True, MenuItem("The season's total", partial(_show_total, organiser, event), key="n")),
        (event.format != "knockout", form("A knockout from the total", plan.create_knockout, "k")),
        (is_over, form("Another like it", plan.create_like)),
        (not is_over, _past_item(organiser)),
        (not is_over, grave("End the event", wire.End(name), "Games in play stop.")),
        (is_over, act("Reopen", wire.Reopen(name), "undo its end")),
        (True, form("Delete the event", _delete)),
    ]
    title = f"Organise {clean_text(event.name, 40)}"
    items = [item for is_offered, item in offered if is_offered]
    return Menu(title, items, [clean_text(event.status)], aside=clean_text(event.day, 20))


def _past_item(organiser: Organiser) -> MenuItem[Deed]:
    async def open_event(event: wire.EventSummary) -> None:
        await organise_event(organiser, event.id)

    browse = partial(browse_past, organiser.dialogs, organiser.hall, open_event)
    return MenuItem("Past events", browse, "to see or to correct", key="a")


async def _show_standings(organiser: Organiser, event: int) -> None:
    standings = (await organiser.detail(event)).standings
    await organiser.dialogs.tell("Standings", standings_lines(standings))


async def _show_total(organiser: Organiser, event: wire.EventSummary) -> None:
    await show_total(organiser.dialogs, organiser.hall, event)


async def _delete(organiser: Organiser, event: int) -> bool:
    question = "It goes, with its sign-ups. Only an event with no results can be deleted."
    return bool(await organiser.send_if_meant(wire.Delete(f"event-{event}"), "Delete", question))


async def _start_season(organiser: Organiser) -> None:
    question = "Ratings and totals start afresh, and that cannot be undone. The season's name:"
    await organiser.send_typed("Start a season", question, lambda it: wire.StartSeason(it[:80]))


async def _void_game(organiser: Organiser) -> None:
    hall = organiser.hall
    hall.ladder = None
    hall.ask_ladder()
    await hall.until(lambda: hall.ladder, _ANSWER_SECONDS)
    if hall.ladder is None:
        raise PitchError("The lobby did not send its games.")
    items = [
        MenuItem(f"Game {game.number}", game.number, " against ".join(map(team_words, game.sides)))
        for game in hall.ladder.recent
    ]
    number = await organiser.pick("Which game?", [*items, MenuItem("An older game", 0)])
    if number == 0:
        number = await organiser.number("Void", "Its number, as the club's page shows it:", None, 1)
    if number:
        question = "The reason, which everyone will see:"
        await organiser.send_typed("Void", question, partial(wire.VoidGame, number))
