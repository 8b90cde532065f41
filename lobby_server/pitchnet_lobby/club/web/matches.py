"""Defines `MatchRow`, the form in which the club's site draws any one game or fixture."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pitchnet_lobby.club.events import wording
from pitchnet_lobby.club.events.model import Event, Fixture, NumberedFixture


class NamedPerson(NamedTuple):
    """A person's id and name. The name links to their page, unless the id is 0 or below."""

    id: int
    name: str


class Side(NamedTuple):
    """The people of one side, with their score if they have one, and whether they won."""

    people: list[NamedPerson]
    score: int | None = None
    won: bool = False


class MatchRow(NamedTuple):
    """One table's game, whether it is still to come, was recorded, or was entered by hand."""

    sides: list[Side]
    time: int
    state: str = ""
    """A label such as `forfeit` or `void`. It is empty for an ordinary finished game."""
    remarks: str = ""
    game: int | None = None
    """The game's number in the database, if it has a record."""
    event: int | None = None
    event_name: str = ""
    round_name: str = ""
    table: int = 0
    named: Sequence[NamedPerson] = ()
    """The people whom `remarks` may name, so that their names can be links."""


def people_of(event: Event, ids: Iterable[int]) -> list[NamedPerson]:
    """Return these people of an event, with their names."""
    return [NamedPerson(person, event.name_of(person)) for person in ids]


def people_in(event: Event) -> list[NamedPerson]:
    """List everyone whom an event mentions, except house bots."""
    return [NamedPerson(person, name) for person, name in event.names.items()]


def fixture_match(event: Event, numbered: NumberedFixture) -> MatchRow:
    """Describe a fixture by the result that counts, which may differ from its game's record."""
    fixture = numbered.fixture
    result = fixture.result
    sides = []
    for number, players in enumerate(event.sides_of(fixture)):
        score = result.scores[number] if result and result.scores else None
        won = result is not None and number == result.winner
        sides.append(Side(people_of(event, players), score, won))
    remarks = wording.remarks(event, fixture)
    return MatchRow(
        sides=sides,
        time=event.rounds[numbered.round - 1].night or event.when,
        state=_state(event, fixture),
        remarks=remarks,
        game=result.game if result else None,
        event=event.id,
        event_name=event.name,
        round_name=wording.round_name(event, numbered.round),
        table=numbered.table,
        named=people_in(event) if remarks else (),
    )


def _state(event: Event, fixture: Fixture) -> str:
    result = fixture.result
    if result is None:
        return wording.progress(event, fixture)
    if result.game and result.how in ("set", "real-cards"):
        return "corrected"
    if result.absent:
        return "forfeit"
    return "void" if result.how == "void" else ""
