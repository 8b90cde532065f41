"""A game or a fixture as the page draws it: each side with its score, and what explains them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pitchnet_lobby.club.events import wording
from pitchnet_lobby.club.events.model import Event, Numbered


class NamedPerson(NamedTuple):
    """Someone to name. A house bot, whose id is below zero, has no page."""

    id: int
    name: str


class Side(NamedTuple):
    """The people who play together, and how they did."""

    people: list[NamedPerson]
    score: int | None = None
    won: bool = False


class MatchRow(NamedTuple):
    """One table's game, whether it is still to come, was recorded, or was entered by hand."""

    sides: list[Side]
    time: int
    state: str = ""
    """A word or two, unless it simply has its scores."""
    remarks: str = ""
    game: int | None = None
    """The number of its record."""
    event: int | None = None
    event_name: str = ""
    round_name: str = ""
    table: int = 0
    named: Sequence[NamedPerson] = ()
    """Those whom the remarks may name."""


def people_of(event: Event, ids: Iterable[int]) -> list[NamedPerson]:
    return [NamedPerson(person, event.name_of(person)) for person in ids]


def people_in(event: Event) -> list[NamedPerson]:
    """List everyone whom an event mentions, but for house bots."""
    return [NamedPerson(person, name) for person, name in event.names.items()]


def fixture_match(event: Event, numbered: Numbered) -> MatchRow:
    """Describe a fixture by the result that counts, which may have replaced its record's."""
    fixture = numbered.fixture
    result = fixture.result
    sides = [Side(people_of(event, side)) for side in event.sides_of(fixture)]
    if result is None:
        state = wording.progress(event, fixture)
    else:
        sides = [
            Side(side.people, result.scores[at] if result.scores else None, at == result.winner)
            for at, side in enumerate(sides)
        ]
        if result.game and result.how in ("set", "real-cards"):
            state = "corrected"
        else:
            state = "forfeit" if result.absent else "void" if result.how == "void" else ""
    remarks = wording.remarks(event, fixture)
    return MatchRow(
        sides,
        event.rounds[numbered.round - 1].night or event.when,
        state,
        remarks,
        result.game if result else None,
        event.id,
        event.name,
        wording.round_name(event, numbered.round),
        numbered.table,
        people_in(event) if remarks else (),
    )
