"""An organiser's menus. The lobby checks every act, so these only gather what it needs."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Final, TypeAlias, TypeVar

from pitchnet.errors import PitchError
from pitchnet.parsing.typed import shown, whole_number
from pitchnet.rules import Rules, rules_title
from pitchnet.wire import events as wire
from pitchnet.wording.standings import team_words
from pitchnet.wording.text import clean_name, clean_text
from pitchnet_client.ui.controls.dialogs import Deed, Dialogs, Item, Menu
from pitchnet_client.ui.menus.rules_editor import edit_rules

if TYPE_CHECKING:
    from pitchnet_client.net.hall import Hall

T = TypeVar("T")
_Game: TypeAlias = tuple[int, int, tuple[tuple[str, ...], ...]]
"""Its round, its table, and the names on each side."""
_FORMATS: Final[list[Item[wire.Format]]] = [
    Item("Mixer", "mixer", "a new partner each round; the most points wins"),
    Item("Swiss", "swiss", "fixed pairs; winners play winners"),
    Item("League", "league", "fixed teams; everyone meets everyone, over weeks"),
]


class _BackedOutError(Exception):
    """The organiser left a question unanswered, so the act is dropped."""


async def confirmed(dialogs: Dialogs, deed: str, question: str) -> bool:
    return bool(await dialogs.pick(Menu(deed, [Item("Stay", False), Item(deed, True)], [question])))


def typed_names(typed: str) -> tuple[str, ...]:
    return tuple(clean_name(name) for name in typed.split(",") if name.strip())[:6]


async def organise_club(dialogs: Dialogs, hall: "Hall", rules: Rules) -> None:
    forms = _Forms(dialogs, hall)
    items: list[Item[Deed]] = [
        Item("Create an event", partial(forms.send, partial(forms.create, rules)), key="c")
    ]
    if hall.welcome.referee:
        items.append(Item("Void a rated game", partial(forms.send, forms.void_game), key="v"))
    intro = ["To start or correct an event, open it from the lobby and choose Organise there."]
    await dialogs.browse(lambda: Menu("Organise", items, intro))


async def organise_event(dialogs: Dialogs, hall: "Hall") -> None:
    forms = _Forms(dialogs, hall, hall.events.news)
    acts: list[Item[Callable[[], Awaitable[wire.Act]]]] = [
        Item("Start", forms.start, "now; or end a pause, or a break"),
        Item("Pause", forms.pause, "begin no more games"),
        Item("Seat a substitute", forms.substitute),
        Item("Set a result", partial(forms.result, real_cards=False), "with a reason"),
        Item("Enter a real-card game", partial(forms.result, real_cards=True), "as unverified"),
        Item("Void a result", forms.void, "or have it played again"),
        Item("Sign someone up", forms.enter),
        Item("Withdraw a player", forms.withdraw),
        Item("End the event", forms.end, "with the results so far"),
    ]
    if act := await dialogs.pick(Menu("Organise", acts, ["Everyone can see what you do here."])):
        await forms.send(act)


def _numbers(typed: str) -> tuple[int, ...]:
    numbers = [whole_number(word) for word in typed.replace(",", " ").split()]
    if not 0 < len(numbers) <= 6 or any(it is None or abs(it) > 10**6 for it in numbers):
        raise PitchError(f"{shown(typed)} is not whole numbers with spaces between.")
    return tuple(number or 0 for number in numbers)


def _count(typed: str) -> int:
    if (number := whole_number(typed)) is None or not 0 <= number <= 10**6:
        raise PitchError(f"{shown(typed)} is not a whole number.")
    return number


class _Forms:
    """Each form asks its questions and gives an act."""

    def __init__(self, dialogs: Dialogs, hall: "Hall", news: wire.News | None = None) -> None:
        self._dialogs, self._hall, self._news = dialogs, hall, news
        self._event = self._news.event.name if self._news else ""
        self._answers: dict[str, str] = {}
        """Offered again, so that a refused form need not be typed twice."""

    async def send(self, form: Callable[[], Awaitable[wire.Act]]) -> None:
        with suppress(_BackedOutError):
            done = await self._hall.request(wire.Organise(await form()))
            self._answers.clear()
            if self._news is None:  # In an event, the club says it in the chat.
                await self._dialogs.tell("Done", [done])

    async def _ask(
        self, question: str, text: str = "", check: Callable[[str], object] = str
    ) -> str:
        text = self._answers.get(question, text)
        if not (typed := await self._dialogs.ask("Organise", question, text, check)):
            raise _BackedOutError
        self._answers[question] = typed
        return clean_text(typed)

    async def _number(self, question: str, usual: int) -> int:
        return _count(await self._ask(question, str(usual), _count))

    async def _pick(self, heading: str, items: Sequence[Item[T]], intro: str = "") -> T:
        if not items:
            raise PitchError("There is nothing to choose from yet.")
        if (picked := await self._dialogs.pick(Menu(heading, items, [intro]))) is None:
            raise _BackedOutError
        return picked

    async def create(self, rules: Rules) -> wire.Act:
        name = await self._ask("The event's name:")
        kind = await self._pick("Format", _FORMATS)
        ways = [Item(f"Play {rules_title(rules)}", False), Item("Choose other rules", True)]
        if await self._pick("Rules", ways, "The option hands gives every game the same length."):
            rules = await edit_rules(self._dialogs, rules)
        rounds = 0 if kind == "league" else await self._number("How many rounds?", 5)
        at = await self._ask("When does it start? Like 19:30 or Tuesday 19:30, or none:", "none")
        pause = await self._number("Seconds between rounds:", 60)
        limit = await self._number("Minutes until the last hand of a round, or 0 for no limit:", 0)
        at = "" if at.lower() == "none" else at[:80]
        return wire.Create(name[:80], kind, rules, rounds, at, pause, 60 * limit)

    async def void_game(self) -> wire.Act:
        game = _count(await self._ask("The game's number, as Standings shows it:", check=_count))
        return wire.VoidGame(game, await self._reason())

    async def start(self) -> wire.Act:
        return wire.Start(self._event)

    async def pause(self) -> wire.Act:
        return wire.Pause(self._event)

    async def end(self) -> wire.Act:
        if not await confirmed(self._dialogs, "End", "Games in play stop, and do not count."):
            raise _BackedOutError
        return wire.End(self._event)

    async def enter(self) -> wire.Act:
        names = typed_names(await self._ask("The player, or a team with commas between:"))
        ways = [
            Item("On a computer", False),
            Item("With real cards", True, "you enter the results"),
        ]
        return wire.Enter(self._event, names, await self._pick("They play", ways))

    async def withdraw(self) -> wire.Act:
        return wire.Withdraw(self._event, await self._player("Withdraw"))

    async def substitute(self) -> wire.Act:
        player = await self._player("Who gives up a seat?")
        return wire.Substitute(self._event, player, clean_name(await self._ask("Who takes it?")))

    async def result(self, *, real_cards: bool) -> wire.Act:
        number, table, sides = await self._table()
        order = ", then ".join(map(team_words, sides)) or "each side, as the page lists them"
        scores = _numbers(await self._ask(f"The scores of {order}:", check=_numbers))
        winners = [Item(team_words(side), side[0]) for side in sides if side]
        winner = await self._pick("Who won?", [Item("The highest score", ""), *winners])
        reason = await self._reason("From the score sheet" if real_cards else "")
        return wire.SetResult(self._event, number, table, scores, reason, winner, real_cards)

    async def void(self) -> wire.Act:
        number, table, _ = await self._table()
        ways = [Item("Count nothing", False), Item("Play it again", True)]
        replay = await self._pick("Void", ways)
        return wire.VoidResult(self._event, number, table, await self._reason(), replay)

    async def _reason(self, usual: str = "") -> str:
        return await self._ask("The reason, which everyone will see:", usual)

    async def _player(self, heading: str) -> str:
        names = {name for row in self._hall.events.placings for name in row.players}
        names |= {name for table in self._tables for side in table.sides for name in side}
        return await self._pick(heading, [Item(clean_name(name), name) for name in sorted(names)])

    @property
    def _tables(self) -> tuple[wire.TableNews, ...]:
        return self._news.tables if self._news else ()

    async def _table(self) -> _Game:
        items: list[Item[_Game]] = [
            Item(
                f"Round {table.round}, table {table.table}",
                (table.round, table.table, table.sides),
                f"{clean_text(table.status, 30)}: {' against '.join(map(team_words, table.sides))}",
            )
            for table in self._tables
        ]
        items.append(Item("In another round", (0, 0, ())))
        picked = await self._pick("Which game?", items)
        if picked[0]:
            return picked
        return await self._number("Round:", 1), await self._number("Table:", 1), ()
