"""An organiser's forms for one event's players and games.

Each public function is one item of the event's menu. It takes the event's id, asks for what its act
needs, and sends the act.
"""

from collections.abc import Callable
from functools import partial
from typing import Final

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.wire import events as wire
from pitchnet.wording.standings import team_words
from pitchnet.wording.text import clean_name, clean_text
from pitchnet_client.events.questions import ask
from pitchnet_client.ui.controls.dialogs import Menu, MenuAction, MenuItem
from pitchnet_client.ui.menus.club_lists import person_item, pick_person
from pitchnet_client.ui.menus.organiser.forms import Organiser

_REASON_PROMPT: Final = "The reason, which everyone will see:"
_ALL_OVER: Final = "Every game of this round is over."
_PLAYER_LABELS: Final = ("Player", "Partner", "Second partner")
_MOST_ROUNDS_LISTED: Final = 999
_LOWEST_SCORE: Final = -(10**6)


async def sign_up(organiser: Organiser, event: int) -> None:
    """Sign up a player or a team, who play with computers or with real cards."""
    detail = await organiser.detail(event)
    team_size = detail.event.team_size
    # With teams, someone who has entered can still be picked, in order to get a partner.
    entered = [person.name for person in detail.entrants if team_size == 1 and not person.note]
    pick = partial(pick_person, organiser.dialogs, organiser.hall, new="Someone new")
    first = await pick("Sign up", entered)
    if not first:
        return
    known = await ask(organiser.hall, wire.AskPeople(first), wire.People)
    real_cards = any(person.name == first and person.real_cards for person in known.people)
    act = wire.Enter(f"event-{event}", (first,), real_cards)

    async def choose_player(index: int) -> None:
        nonlocal act
        if name := await pick("Sign up", [*entered, *act.players]):
            act = replace(act, players=(*act.players[:index], name, *act.players[index + 1 :]))

    async def toggle_real_cards() -> None:
        nonlocal act
        act = replace(act, real_cards=not act.real_cards)

    def fields() -> list[MenuItem[MenuAction]]:
        plays_with = "real cards: you enter their results" if act.real_cards else "a computer"
        items: list[MenuItem[MenuAction]] = [
            MenuItem("Plays with", toggle_real_cards, plays_with, key="r")
        ]
        names = [*map(clean_name, act.players), "none: the club finds one"][:team_size]
        for index, (label, name) in enumerate(zip(_PLAYER_LABELS, names, strict=False)):
            items.append(MenuItem(label, partial(choose_player, index), name))
        return items

    await organiser.fill("Sign someone up", fields, "Sign them up", lambda: act)


async def withdraw(organiser: Organiser, event: int) -> None:
    """Pick an entrant, and take them out of the event."""
    entrants = (await organiser.detail(event)).entrants
    if name := await organiser.pick("Withdraw", [*map(person_item, entrants)]):
        question = f"{clean_name(name)} gets no more games. Their results stand."
        await organiser.send_if_meant(wire.Withdraw(f"event-{event}", name), "Withdraw", question)


async def substitute(organiser: Organiser, event: int) -> None:
    """Pick a seat in a game still to be played, and the person who takes it."""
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
    """Pick a player in a game still to be played, and forfeit it for their side."""
    if seat := await _pick_seat(organiser, event, "Who forfeits?", lambda table: not table.over):
        table, player = seat
        act = wire.ForfeitGame(f"event-{event}", player, table.round)
        await organiser.send_if_meant(
            act, "Forfeit", f"{clean_name(player)}'s side loses the game."
        )


async def void(organiser: Organiser, event: int) -> None:
    """Pick a game, and make it count for nothing or have it played again."""
    table = await _pick_table(organiser, event)
    if table is None:
        return
    ways = [MenuItem("Count nothing", False), MenuItem("Play it again", True)]
    replay = await organiser.pick("Void", ways, _versus(table))
    if replay is not None:
        act = partial(wire.VoidResult, f"event-{event}", table.round, table.table, replay=replay)
        await organiser.send_typed("Void", _REASON_PROMPT, act)


async def enter_result(organiser: Organiser, event: int) -> None:
    """Pick a game, and enter or correct its result."""
    if table := await _pick_table(organiser, event):
        await _ResultForm(organiser, event, table).run()


async def move_night(organiser: Organiser, event: int) -> None:
    """Pick a round of a league, and give it a new night."""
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
    """The form for one game's result. It asks for each score, and shows it all before sending."""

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
        title = _table_label(table)
        await self._organiser.fill(title, self._fields, "Save the result", lambda: self._act)

    def _fields(self) -> list[MenuItem[MenuAction]]:
        act = self._act
        scores = [
            MenuItem[MenuAction](
                team_words(names), partial(self._ask_score, side), str(act.scores[side])
            )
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
        """Ask for one side's score, and return whether one was entered."""
        question = f"The score of {team_words(self._table.sides[side])}:"
        score = await self._organiser.number("Result", question, None, _LOWEST_SCORE)
        if score is not None:
            scores = self._act.scores
            self._act = replace(self._act, scores=(*scores[:side], score, *scores[side + 1 :]))
        return score is not None

    async def _ask_reason(self) -> None:
        if reason := await self._organiser.dialogs.ask("Result", _REASON_PROMPT, self._act.reason):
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
    """Let the organiser pick a table of the round in play, or of another round.

    With `is_to_play`, only the tables that it accepts are offered.
    """
    round_number = 0
    while True:
        detail = await organiser.detail(event, round_number)
        if not detail.rounds:
            raise PitchError("No round has been drawn yet.")
        tables = [_cleaned(table) for table in filter(is_to_play, detail.tables)]
        items = [_table_item(table) for table in tables]
        # Only a league has games to play in more than one round.
        if detail.rounds > 1 and (is_to_play is None or detail.event.format == "league"):
            items.append(MenuItem("Another round", None, key="a"))
        if not items:
            raise PitchError(_ALL_OVER)
        # A real-card game waits for an organiser's result, so the selection starts on one.
        waiting = [table for table in tables if table.real_cards and not table.over]
        start = _table_label(waiting[0]) if waiting else ""
        menu = partial(Menu, "Which game?", items, [] if tables else [_ALL_OVER])
        item = await organiser.dialogs.choose(menu, start=start)
        if item is None:
            return None
        if item.value:
            return item.value
        last_round = min(detail.rounds, _MOST_ROUNDS_LISTED)
        rounds = [MenuItem(f"Round {number}", number) for number in range(1, last_round + 1)]
        round_number = await organiser.pick("Which round?", rounds) or round_number


def _table_label(table: wire.TableNews) -> str:
    return f"Round {table.round}, table {table.table}"


def _table_item(table: wire.TableNews) -> MenuItem[wire.TableNews | None]:
    sides = " v ".join("+".join(side) for side in table.sides)
    note = f"{clean_text(table.status, 30)}: {sides}"
    return MenuItem(_table_label(table), table, note, about=_versus(table))


def _cleaned(table: wire.TableNews) -> wire.TableNews:
    """Return a table with its players' names made safe to show."""
    return replace(table, sides=tuple(tuple(map(clean_name, side)) for side in table.sides))


async def _pick_seat(
    organiser: Organiser, event: int, heading: str, is_to_play: Callable[[wire.TableNews], bool]
) -> tuple[wire.TableNews, str] | None:
    """Let the organiser pick a table and then one of its players, and return both."""
    if table := await _pick_table(organiser, event, is_to_play):
        names = [MenuItem(name, name) for side in table.sides for name in side]
        if name := await organiser.pick(heading, names, _versus(table)):
            return table, name
    return None
