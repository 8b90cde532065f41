"""An organiser's forms for one event's players and tables."""

from collections.abc import Callable
from functools import partial
from typing import Final

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.wire import events as wire
from pitchnet.wording.standings import team_words
from pitchnet.wording.text import clean_name, clean_text
from pitchnet_client.events.questions import ask
from pitchnet_client.ui.controls.dialogs import Deed, Menu, MenuItem
from pitchnet_client.ui.menus.club_lists import person_item, pick_person
from pitchnet_client.ui.menus.organiser.forms import Organiser

_REASON: Final = "The reason, which everyone will see:"
_ALL_OVER: Final = "Every game of this round is over."
_LOWEST_SCORE: Final = -(10**6)


async def sign_up(organiser: Organiser, event: int) -> None:
    detail = await organiser.detail(event)
    size = detail.event.team_size
    entered = [person.name for person in detail.entrants if size == 1 and not person.note]
    pick = partial(pick_person, organiser.dialogs, organiser.hall, new="Someone new")
    if not (first := await pick("Sign up", entered)):
        return
    known = (await ask(organiser.hall, wire.AskPeople(first), wire.People)).people
    real_cards = any(person.name == first and person.real_cards for person in known)
    act = wire.Enter(f"event-{event}", (first,), real_cards)

    async def choose(place: int) -> None:
        nonlocal act
        if name := await pick("Sign up", [*entered, *act.players]):
            act = replace(act, players=(*act.players[:place], name, *act.players[place + 1 :]))

    async def toggle() -> None:
        nonlocal act
        act = replace(act, real_cards=not act.real_cards)

    def fields() -> list[MenuItem[Deed]]:
        names = [*map(clean_name, act.players), "none: the club finds one"][:size]
        labels = ["Player", "Partner", "Second partner"]
        way = "real cards: you enter their results" if act.real_cards else "a computer"
        return [
            MenuItem("Plays with", toggle, way, key="r"),
            *(
                MenuItem[Deed](labels[at], partial(choose, at), name)
                for at, name in enumerate(names[:3])
            ),
        ]

    await organiser.fill("Sign someone up", fields, "Sign them up", lambda: act)


async def withdraw(organiser: Organiser, event: int) -> None:
    entrants = (await organiser.detail(event)).entrants
    if name := await organiser.pick("Withdraw", [*map(person_item, entrants)]):
        question = f"{clean_name(name)} gets no more games. Their results stand."
        await organiser.send_if_meant(wire.Withdraw(f"event-{event}", name), "Withdraw", question)


async def substitute(organiser: Organiser, event: int) -> None:
    seat = await _pick_seat(
        organiser, event, "Who gives up a seat?", lambda table: not table.over or table.withdrawn
    )
    if not seat:
        return
    table, player = seat
    detail = await organiser.detail(event, table.round)
    seated = {name for other in detail.tables for side in other.sides for name in side}
    items = [person_item(person) for person in detail.entrants if person.name not in seated]
    other = await organiser.pick("Who takes it?", [*items, MenuItem("Someone else", "")])
    if other == "":
        dialogs = organiser.dialogs
        other = await pick_person(dialogs, organiser.hall, "Who takes it?", seated, "Someone new")
    if other:
        await organiser.send(wire.Substitute(f"event-{event}", player, other, table.round))


async def forfeit(organiser: Organiser, event: int) -> None:
    if seat := await _pick_seat(organiser, event, "Who forfeits?", lambda table: not table.over):
        table, player = seat
        act = wire.ForfeitGame(f"event-{event}", player, table.round)
        await organiser.send_if_meant(
            act, "Forfeit", f"{clean_name(player)}'s side loses the game."
        )


async def void(organiser: Organiser, event: int) -> None:
    if not (table := await _pick_table(organiser, event)):
        return
    ways = [MenuItem("Count nothing", False), MenuItem("Play it again", True)]
    if (replay := await organiser.pick("Void", ways, _versus(table))) is not None:
        act = partial(wire.VoidResult, f"event-{event}", table.round, table.table, replay=replay)
        await organiser.send_typed("Void", _REASON, act)


async def enter_result(organiser: Organiser, event: int) -> None:
    if table := await _pick_table(organiser, event):
        await _ResultForm(organiser, event, table).run()


async def move_night(organiser: Organiser, event: int) -> None:
    detail = await organiser.detail(event)
    if not detail.nights:
        raise PitchError("This league has no fixed nights. Give it a start time under Settings.")
    items = [
        MenuItem(f"Round {number}", number, clean_text(night, 40))
        for number, night in enumerate(detail.nights, start=1)
    ]
    if not detail.rounds:
        items.append(MenuItem("A later round", 0, "in case more teams sign up"))
    number = await organiser.pick("Move a night", items)
    if number == 0:
        number = await organiser.number("Move a night", "Which round?", None, 1)
    if number:
        question = (
            f"When is round {number}? Like 2027-01-12 19:30. "
            "If that reaches the next night, the later ones move too."
        )
        await organiser.send_typed(
            "Move a night",
            question,
            lambda at: wire.Edit(f"event-{event}", at=at[:80], round=number),
        )


class _ResultForm:
    """Asks for each side's score, and then shows it all before it is sent."""

    def __init__(self, organiser: Organiser, event: int, table: wire.TableNews) -> None:
        self._organiser = organiser
        self._table = table
        self._act = wire.SetResult(
            f"event-{event}",
            table.round,
            table.table,
            (0,) * len(table.sides),
            real_cards=table.real_cards,
        )

    async def run(self) -> None:
        table = self._table
        for side in range(len(table.sides)):
            if not await self._ask_score(side):
                return
        if table.over or not table.real_cards:
            await self._ask_reason()
        title = f"Round {table.round}, table {table.table}"
        await self._organiser.fill(title, self._fields, "Save the result", lambda: self._act)

    def _fields(self) -> list[MenuItem[Deed]]:
        act = self._act
        scores = [
            MenuItem[Deed](team_words(names), partial(self._ask_score, side), str(act.scores[side]))
            for side, names in enumerate(self._table.sides)
        ]
        winner = f"the side of {clean_name(act.winner)}" if act.winner else "the highest score"
        return [
            *scores,
            MenuItem("Won by", self._pick_winner, winner),
            MenuItem("Real cards", self._toggle_real_cards, "yes" if act.real_cards else "no"),
            MenuItem("Reason", self._ask_reason, act.reason),
        ]

    async def _ask_score(self, side: int) -> bool:
        question = f"The score of {team_words(self._table.sides[side])}:"
        score = await self._organiser.number("Result", question, None, _LOWEST_SCORE)
        if score is not None:
            scores = self._act.scores
            self._act = replace(self._act, scores=(*scores[:side], score, *scores[side + 1 :]))
        return score is not None

    async def _ask_reason(self) -> None:
        if reason := await self._organiser.dialogs.ask("Result", _REASON, self._act.reason):
            self._act = replace(self._act, reason=clean_text(reason))

    async def _pick_winner(self) -> None:
        sides = [MenuItem(team_words(side), side[0]) for side in self._table.sides if side]
        winner = await self._organiser.pick("Who won?", [MenuItem("The highest score", ""), *sides])
        if winner is not None:
            self._act = replace(self._act, winner=winner)

    async def _toggle_real_cards(self) -> None:
        self._act = replace(self._act, real_cards=not self._act.real_cards)


def _versus(table: wire.TableNews) -> str:
    return " against ".join(map(team_words, table.sides))


async def _pick_table(
    organiser: Organiser, event: int, is_to_play: Callable[[wire.TableNews], bool] | None = None
) -> wire.TableNews | None:
    """Pick a table of the round in play, or of any other. `is_to_play` narrows the choice."""
    number = 0
    while True:
        detail = await organiser.detail(event, number)
        if not detail.rounds:
            raise PitchError("No round has been drawn yet.")
        items = [
            MenuItem[wire.TableNews | None](
                f"Round {table.round}, table {table.table}",
                table,
                f"{clean_text(table.status, 30)}: {' v '.join(map('+'.join, table.sides))}",
                _versus(table),
            )
            for table in map(_cleaned, filter(is_to_play, detail.tables))
        ]
        intro = [] if items else [_ALL_OVER]
        # Only a league has games to play in more than one round.
        if detail.rounds > 1 and (is_to_play is None or detail.event.format == "league"):
            items.append(MenuItem("Another round", None, key="a"))
        if not items:
            raise PitchError(_ALL_OVER)
        waiting = (
            it.label for it in items if it.value and it.value.real_cards and not it.value.over
        )
        menu = partial(Menu, "Which game?", items, intro)
        item = await organiser.dialogs.choose(menu, start=next(waiting, ""))
        if item is None or item.value:
            return item.value if item else None
        rounds = [MenuItem(f"Round {it}", it) for it in range(1, min(detail.rounds, 999) + 1)]
        number = await organiser.pick("Which round?", rounds) or number


def _cleaned(table: wire.TableNews) -> wire.TableNews:
    return replace(table, sides=tuple(tuple(map(clean_name, side)) for side in table.sides))


async def _pick_seat(
    organiser: Organiser, event: int, heading: str, is_to_play: Callable[[wire.TableNews], bool]
) -> tuple[wire.TableNews, str] | None:
    if table := await _pick_table(organiser, event, is_to_play):
        names = [MenuItem(name, name) for side in table.sides for name in side]
        if name := await organiser.pick(heading, names, _versus(table)):
            return table, name
    return None
