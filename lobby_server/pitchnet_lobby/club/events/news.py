"""What the hall tells those who follow an event: the same for all, and each player's own place."""

from collections.abc import Collection
from datetime import tzinfo
from typing import Final

from pitchnet.identity import Identity
from pitchnet.wire import events as wire
from pitchnet.wording.text import listed
from pitchnet_lobby.club.events import wording
from pitchnet_lobby.club.events.model import Entry, Event, Fixture
from pitchnet_lobby.club.events.standings import standings
from pitchnet_lobby.club.events.terms import call_for
from pitchnet_lobby.club.times import day_and_time

_MOST_COUNTED: Final = 8


def summary(event: Event, zone: tzinfo | None) -> wire.Summary:
    told = (wording.status(event, zone), wording.about(event))
    return wire.Summary(event.id, event.name, event.format, event.state, event.team_size, *told)


def placings(event: Event) -> wire.Placings:
    rows = (
        wire.Placing(it.rank, it.players, it.games, it.wins, float(it.points), float(it.against))
        for it in standings(event)
    )
    return wire.Placings(event.id, tuple(rows))


def current_fixtures(event: Event) -> list[tuple[int, int, Fixture]]:
    """The latest round. In a league, the first that is open, and any later game that is on."""
    left = event.open_fixtures()
    number = left[0][0] if left else len(event.rounds)
    return [it for it in event.fixtures() if it[0] == number or (it[2].code and not it[2].result)]


def news(event: Event, zone: tzinfo | None) -> wire.News:
    tables = (
        wire.TableNews(
            number,
            table,
            tuple(map(tuple, event.sides_of(fixture))),
            wording.outcome(event, fixture),
            fixture.result is not None,
            fixture.code
            if fixture.began and not fixture.result and event.state == "playing"
            else "",
        )
        for number, table, fixture in current_fixtures(event)
    )
    return wire.News(summary(event, zone), tuple(tables))


class Places:
    """Looks an event over once, and then says where any player stands."""

    def __init__(
        self, event: Event, present: Collection[str], referee: Identity, zone: tzinfo | None
    ) -> None:
        self._event, self._present, self._referee, self._zone = event, present, referee, zone
        self._entries = {entry.name: entry for entry in event.entries}
        self._teams = event.teams()
        self._calls: dict[str, wire.Call] = {}
        self._next: dict[str, tuple[int, int, Fixture]] = {}
        self._counted: dict[str, list[str]] = {}
        for found in sorted(event.open_fixtures(), key=lambda it: not it[2].code):
            for name in found[2].players:
                self._next.setdefault(name, found)
        for _, _, fixture in event.fixtures():
            for name in fixture.players if fixture.result and fixture.result.game else ():
                self._counted.setdefault(name, []).append(fixture.code)

    def of(self, name: str, key: bytes) -> wire.Place:
        event, entry = self._event, self._entries.get(name)
        if entry is None:
            return wire.Place(event.id, name, False, "You have not signed up.")
        call = None
        if (game := self._next.get(name)) and key in (fixture := game[2]).keys:
            if fixture.code not in self._calls:
                self._calls[fixture.code] = call_for(event, fixture, self._referee)
            call = self._calls[fixture.code]
        counted = tuple(self._counted.get(name, ())[-_MOST_COUNTED:])
        status = self._status(entry) if game else self._last_score(name) + self._status(entry)
        return wire.Place(event.id, name, entry.status != "out", status, call, counted)

    def _status(self, entry: Entry) -> str:
        event, game = self._event, self._next.get(entry.name)
        if event.state == "finished":
            return "Thank you for playing."
        if game and (game[2].code or entry.status != "out"):
            return self._at_table(entry.name, *game)
        if entry.status == "out":
            return "You have dropped out."
        if entry.team is None:
            return "You are standing by as a substitute."
        mates = [mate.name for mate in self._teams[entry.team] if mate is not entry]
        if len(mates) + 1 < event.team_size:
            return "You are signed up, and will be teamed with the next who comes alone."
        if event.state == "signing-up":
            team = f" with {listed(mates)}" if mates else ""
            return f"You are signed up{team}. Stay here, and you will be seated."
        if event.format == "league":
            return "You have no fixture left to play."
        if event.open_fixtures() and entry.name in event.rounds[-1].sitting_out:
            prize = "score its mean" if event.format == "mixer" else "count it as a win"
            return f"You sit out this round, and {prize}. Stay, in case a seat needs filling."
        if len(event.rounds) >= event.round_count:
            return "You have no more games. The standings are final when the last table finishes."
        return "Stay here, and you will be seated for the next round."

    def _last_score(self, name: str) -> str:
        """`You won 9 to 4. `, for a game of the latest round."""
        event = self._event
        for fixture in event.rounds[-1].tables if event.rounds and event.format != "league" else ():
            if name in fixture.players and (result := fixture.result) and result.scores:
                side = event.rules.side_of(fixture.players.index(name))
                ours, theirs = result.scores[side], result.scores[:side] + result.scores[side + 1 :]
                verb = {side: "won", None: "finished"}.get(result.winner, "lost")
                return f"You {verb} {ours} to {max(theirs)}. "
        return ""

    def _at_table(self, name: str, number: int, table: int, fixture: Fixture) -> str:
        event = self._event
        sides = event.sides_of(fixture)
        mates = [mate for side in sides if name in side for mate in side if mate != name]
        rivals = [rival for side in sides if name not in side for rival in side]
        team = f"with {listed(mates)}, " if mates else ""
        told = f"Round {number}, table {table}: {team}against {listed(rivals)}."
        missing = [player for player in fixture.players if player not in self._present]
        if fixture.code:
            return told
        night = event.rounds[number - 1].night
        told += f" Its night is {day_and_time(night, self._zone)}." if night else ""
        if missing:
            return f"{told} Waiting for {listed(missing)}."
        if event.format == "league":
            return f"{told} Both teams are here, so it starts soon. To play it another day, leave."
        return told
