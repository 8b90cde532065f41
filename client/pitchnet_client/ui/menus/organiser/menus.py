"""The organiser's two main menus: one for the club, and one for any of its events."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Final

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.rules import Rules
from pitchnet.wire import events as wire
from pitchnet.wording.standings import standings_lines, team_words
from pitchnet.wording.text import clean_text
from pitchnet_client.ui.controls.dialogs import Menu, MenuAction, MenuItem
from pitchnet_client.ui.menus.club_lists import browse_past, event_item, show_total
from pitchnet_client.ui.menus.organiser import event_form, games
from pitchnet_client.ui.menus.organiser.forms import Organiser
from pitchnet_client.ui.menus.organiser.members import organise_members

_ANSWER_SECONDS: Final = 10.0
_NOT_SEATED: Final = (
    "You play in this event, but are not seated from here. Open it in the lobby, and organise "
    "from its own screen."
)


async def organise_club(organiser: Organiser, rules: Rules) -> None:
    """Show the club's Organise menu until the organiser leaves. A new event starts from `rules`."""
    hall = organiser.hall

    def menu() -> Menu[MenuAction]:
        listed = hall.events.listed.events if hall.events.listed else ()
        coming: list[MenuItem[MenuAction]] = [
            event_item(event, partial(organise_event, organiser, event.id))
            for event in listed
            if event.state != "finished"
        ]
        items: list[MenuItem[MenuAction]] = [
            MenuItem(
                "Create an event", partial(event_form.create_event, organiser, rules), key="c"
            ),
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

    async def build() -> Callable[[], Menu[MenuAction]]:
        return menu

    await organiser.browse(build)


async def organise_event(organiser: Organiser, event: int) -> None:
    """Show the Organise menu of the event with this id, until the organiser leaves it."""

    async def build() -> Callable[[], Menu[MenuAction]]:
        detail = await organiser.detail(event)
        listed = organiser.hall.events.listed
        would_miss_games = detail.asker_plays and organiser.attending != event

        def menu() -> Menu[MenuAction]:
            shown = _event_menu(organiser, _latest(organiser, detail.event, listed))
            return replace(shown, warning=_NOT_SEATED) if would_miss_games else shown

        return menu

    await organiser.browse(build)


def _latest(
    organiser: Organiser, event: wire.EventSummary, older: wire.Events | None
) -> wire.EventSummary:
    """Return an event's summary from the hall's list if that is newer than `older`, or `event`.

    `older` is the list as it was when `event` was fetched. The list follows an act by a moment,
    so that one may lack the latest act.
    """
    listed = organiser.hall.events.listed
    if listed is None or listed is older:
        return event
    return next((summary for summary in listed.events if summary.id == event.id), event)


def _event_menu(organiser: Organiser, event: wire.EventSummary) -> Menu[MenuAction]:
    """Build an event's menu, with just the items that suit its state and its format."""
    name = f"event-{event.id}"
    is_playing = event.state == "playing"
    is_over = event.state == "finished"
    has_started = is_playing or is_over

    def form(
        label: str, run: Callable[[Organiser, int], Awaitable[object]], key: str = ""
    ) -> MenuItem[MenuAction]:
        return MenuItem(label, partial(run, organiser, event.id), key=key)

    def at_once(
        label: str, act: wire.OrganiserAct, note: str, key: str = ""
    ) -> MenuItem[MenuAction]:
        return MenuItem(label, partial(organiser.send, act), note, key=key)

    def confirming(label: str, act: wire.OrganiserAct, question: str) -> MenuItem[MenuAction]:
        return MenuItem(label, partial(organiser.send_if_meant, act, label, question))

    items: list[MenuItem[MenuAction]] = []
    if has_started:
        items.append(form("Enter or correct a result", games.enter_result, key="r"))
    if not is_over:
        start_note = "end a pause, or cut a break short" if is_playing else "now"
        items += [
            at_once("Start", wire.StartEvent(name), start_note, key="s"),
            at_once("Pause", wire.Pause(name), "begin no more games", key="p"),
            form("Sign someone up", games.sign_up, key="u"),
            form("Withdraw a player", games.withdraw, key="w"),
        ]
    if is_playing:
        items.append(form("Seat a substitute", games.substitute, key="b"))
        items.append(form("Forfeit a game", games.forfeit, key="f"))
    if has_started:
        items.append(form("Void or replay a game", games.void, key="v"))
    if is_playing:
        items.append(confirming("Draw again", wire.Redraw(name), "Everyone may get another table."))
    if event.format == "league" and not is_over:
        items.append(form("Move a night", games.move_night))
    items += [
        form("Settings", event_form.edit_event, key="e"),
        MenuItem("Members", partial(organise_members, organiser), "and lost computers", key="m"),
    ]
    if is_over:
        items.append(form("Standings", _show_standings))
    items.append(MenuItem("The season's total", partial(_show_total, organiser, event), key="n"))
    if event.format != "knockout":
        items.append(form("A knockout from the total", event_form.create_knockout, key="k"))
    if is_over:
        items.append(form("Another like it", event_form.create_like))
        items.append(at_once("Reopen", wire.Reopen(name), "undo its end"))
    else:
        items.append(_past_item(organiser))
        items.append(confirming("End the event", wire.End(name), "Games in play stop."))
    items.append(form("Delete the event", _delete))
    title = f"Organise {clean_text(event.name, 40)}"
    return Menu(title, items, [clean_text(event.status)], aside=clean_text(event.day, 20))


def _past_item(organiser: Organiser) -> MenuItem[MenuAction]:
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
    """Delete the event once that is confirmed. Returning True closes its menu."""
    question = "It goes, with its sign-ups. Only an event with no results can be deleted."
    return bool(await organiser.send_if_meant(wire.Delete(f"event-{event}"), "Delete", question))


async def _start_season(organiser: Organiser) -> None:
    question = "Ratings and totals start afresh, and that cannot be undone. The season's name:"
    await organiser.send_typed("Start a season", question, lambda name: wire.StartSeason(name[:80]))


async def _void_game(organiser: Organiser) -> None:
    """Pick one of the ladder's recent games, or ask for an older one's number, and void it."""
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
