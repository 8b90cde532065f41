"""What the hall tells those who follow an event: the same for all, and each player's own place."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import tzinfo
from typing import Final

from pitchnet.identity import Identity
from pitchnet.wire import events as wire
from pitchnet.wording.text import listed
from pitchnet_lobby.club.events import entries, knockout, wording
from pitchnet_lobby.club.events.model import WITHDREW, Event, Numbered, Participant
from pitchnet_lobby.club.events.rounds import has_enough, round_count
from pitchnet_lobby.club.events.standings import Row, standings
from pitchnet_lobby.club.events.terms import call_for
from pitchnet_lobby.club.times import day_and_time, day_words

_MOST_LISTED: Final = 8


def summary(event: Event, zone: tzinfo | None) -> wire.EventSummary:
    return wire.EventSummary(
        event.id,
        event.name,
        event.format,
        event.state,
        event.team_size,
        wording.status(event, zone),
        wording.about(event),
        day_words(event.when, zone),
    )


def as_placings(rows: Iterable[Row]) -> tuple[wire.Placing, ...]:
    return tuple(
        wire.Placing(it.rank, it.players, it.games, *map(float, (it.wins, it.points, it.against)))
        for it in rows
    )


def placings(event: Event) -> wire.Placings:
    return wire.Placings(event.id, as_placings(standings(event)))


def current_fixtures(event: Event, now: float) -> list[Numbered]:
    """List the round in play, and any other game that is on.

    In a league that is tonight's round, or else the first that is still open.
    """
    left = [found.round for found in event.open_fixtures()]
    tonight = [number for number, it in enumerate(event.rounds, 1) if it.is_tonight(now)]
    number = (tonight or left or [len(event.rounds)])[0]
    return [
        found
        for found in event.fixtures()
        if found.round == number or (found.fixture.code and not found.fixture.result)
    ]


def table_news(event: Event, found: Numbered, status: str = "") -> wire.TableNews:
    fixture = found.fixture
    is_on = fixture.began and not fixture.result and event.state == "playing"
    return wire.TableNews(
        found.round,
        found.table,
        tuple(tuple(event.names_of(side)) for side in event.sides_of(fixture)),
        status or wording.outcome(event, fixture),
        over=fixture.result is not None,
        watch=fixture.code if is_on else "",
        real_cards=event.needs_real_cards(fixture),
        withdrawn=fixture.result is not None and fixture.result.deed == WITHDREW,
    )


def news(event: Event, zone: tzinfo | None, now: float) -> wire.RoundNews:
    tables = (table_news(event, found) for found in current_fixtures(event, now))
    return wire.RoundNews(summary(event, zone), tuple(tables))


class Places:
    """Looks an event over once, and then says where any player stands."""

    def __init__(
        self,
        event: Event,
        present: Collection[int],
        referee: Identity,
        zone: tzinfo | None,
        now: float,
    ) -> None:
        self._event = event
        self._present = present
        self._referee = referee
        self._zone = zone
        self._now = now
        self._entries = {entry.person: entry for entry in event.entries}
        self._teams = event.teams()
        self._real_cards = event.without_computers()
        self._partnerless = {entry.person for entry in entries.without_partners(event)}
        self._asking = [entry for entry in event.entries if entry.wants]
        self._has_enough = has_enough(event)
        self._calls: dict[str, wire.TableCall] = {}
        self._to_play: defaultdict[int, list[Numbered]] = defaultdict(list)
        self._counted: defaultdict[int, list[str]] = defaultdict(list)
        for found in sorted(event.open_fixtures(), key=self._urgency):
            for person in found.fixture.players:
                self._to_play[person].append(found)
        for _, _, fixture in event.fixtures():
            for person in fixture.players if fixture.result and fixture.result.game else ():
                self._counted[person].append(fixture.code)

    def _urgency(self, found: Numbered) -> tuple[bool, bool]:
        return not found.fixture.code, not self._event.rounds[found.round - 1].is_tonight(self._now)

    def of(self, person: int, name: str, key: bytes) -> wire.PlayerPlace:
        """Give the place of a person, or with 0 of someone whom the club does not know."""
        event = self._event
        entry = self._entries.get(person)
        game = next(iter(self._to_play[person]), None)
        invitations = self._invitations(person, name)
        if game and (game.fixture.code or not entry or entry.status != "out"):
            status = self._at_table(person, game)
        elif entry:
            status = self._last_score(person) + self._without_a_game(entry)
        else:
            status = "You have not signed up."
        if invitations:
            status += f" {invitations[0][0]} asks you to be their partner."
        return wire.PlayerPlace(
            event.id,
            name,
            signed_up=entry is not None and entry.status not in ("replaced", "out"),
            status=status,
            call=self._call(game) if game and key in game.fixture.keys else None,
            counted=tuple(self._counted[person][-_MOST_LISTED:]),
            title=f"{event.name}: {wording.round_of_all(event, game.round)}" if game else "",
            ends_at=game.fixture.ends_at if game and not event.paused_at else 0,
            invitations=invitations,
            early=self._early(person),
        )

    def _call(self, game: Numbered) -> wire.TableCall:
        code = game.fixture.code
        if code not in self._calls:
            self._calls[code] = call_for(self._event, game.fixture, self._referee)
        return self._calls[code]

    def _invitations(self, person: int, name: str) -> tuple[tuple[str, ...], ...]:
        event = self._event
        asking = entries.askers(self._asking, person, name) if event.state != "finished" else []
        teams = ((event.name_of(it.person), *entries.wanted_names(event, it)) for it in asking)
        others = (tuple(it for it in team if it.casefold() != name.casefold()) for team in teams)
        return tuple(others)[:_MOST_LISTED]

    def _early(self, person: int) -> tuple[wire.TableNews, ...]:
        event = self._event
        early: list[wire.TableNews] = []
        for found in self._to_play[person]:
            night = event.rounds[found.round - 1].night
            # A game with real cards needs no asking: its result can be entered on any day.
            can_ask = not found.fixture.code and self._real_cards.isdisjoint(found.fixture.players)
            if len(early) < _MOST_LISTED and self._now < night and can_ask:
                asked = "asked for; " if found.fixture.asked else ""
                early.append(table_news(event, found, asked + day_words(night, self._zone)))
        return tuple(early)

    def _without_a_game(self, entry: Participant) -> str:
        event = self._event
        if event.state == "finished":
            return "Thank you for playing."
        if entry.status == "out":
            return "You have dropped out."
        if entry.status == "replaced":
            return "An organiser gave your seat to a substitute. Sign up again for more games."
        if entry.team is None:
            return "You are standing by as a substitute."
        mates = event.names_of(it.person for it in self._teams[entry.team] if it is not entry)
        if len(mates) + 1 < event.team_size:
            return self._without_a_team(entry)
        if event.state == "signing-up":
            team = f" with {listed(mates)}" if mates else ""
            return f"You are signed up{team}. Stay here, and you will be seated."
        if event.format == "league":
            return "You have no fixture left to play."
        if event.format == "knockout" and self._is_knocked_out(entry.team):
            return "You are out of the knockout. You can stay and watch."
        if event.open_fixtures() and entry.person in event.rounds[-1].sitting_out:
            if event.format == "knockout":
                return "You have a bye, and go through. Stay here, and you will be seated."
            prize = "score its mean" if event.format == "mixer" else "count it as a win"
            return f"You sit out this round, and {prize}. Stay, in case a seat needs filling."
        if len(event.rounds) >= round_count(event):
            return "You have no more games. The standings are final when the last table finishes."
        if not self._has_enough:
            return "You will be seated as soon as there are enough players for a table."
        return "Stay here, and you will be seated for the next round."

    def _without_a_team(self, entry: Participant) -> str:
        if wanted := entries.wanted_names(self._event, entry):
            return f"You are signed up, and play with {listed(wanted)} once they agree."
        if entry.person not in self._partnerless:
            return "You are signed up, and will be teamed with another who came alone."
        if self._event.state == "signing-up":
            return "You are signed up, and will be teamed with the next who comes alone."
        return "You have no partner, so you have no game until another player comes alone."

    def _is_knocked_out(self, team: int) -> bool:
        event = self._event
        played = (it for _, _, it in event.fixtures() if it.result and team in it.teams)
        return any(knockout.goes_through(event, fixture) != team for fixture in played)

    def _last_score(self, person: int) -> str:
        """`You won 9 to 4. `, for a game of the latest round."""
        event = self._event
        for fixture in event.rounds[-1].tables if event.rounds and event.format != "league" else ():
            result = fixture.result
            if result is None or person not in fixture.players:
                continue
            if result.scores is None or result.absent:
                return f"{wording.remarks(event, fixture)} "
            side = event.rules.side_of(fixture.players.index(person))
            theirs = result.scores[:side] + result.scores[side + 1 :]
            verb = {side: "won", None: "finished"}.get(result.winner, "lost")
            return f"You {verb} {result.scores[side]} to {max(theirs)}. "
        return ""

    def _at_table(self, person: int, game: Numbered) -> str:
        event = self._event
        fixture = game.fixture
        sides = event.sides_of(fixture)
        mates = [mate for side in sides if person in side for mate in side if mate != person]
        rivals = event.names_of(rival for side in sides if person not in side for rival in side)
        team = f"with {listed(event.names_of(mates))}, " if mates else ""
        where = f"{wording.round_name(event, game.round)}, table {game.table}"
        told = f"{where}: {team}against {listed(rivals)}."
        if fixture.code:
            return told
        night = event.rounds[game.round - 1].night
        told += f" Its night is {day_and_time(night, self._zone)}." if night else ""
        if not self._real_cards.isdisjoint(fixture.players):
            return f"{told} Play it with real cards, and give the score to an organiser."
        if self._now < night and len(fixture.asked) < len(fixture.teams):
            return f"{told} {self._about_playing_early(person, game)}"
        if missing := [player for player in fixture.players if player not in self._present]:
            return f"{told} Waiting for {listed(event.names_of(missing))}."
        if event.format == "league":
            return f"{told} Both teams are here, so it starts soon. To play it another day, leave."
        return told

    def _about_playing_early(self, person: int, game: Numbered) -> str:
        fixture = game.fixture
        if not fixture.asked:
            return "It is played sooner only if both teams ask."
        if fixture.teams[self._event.rules.side_of(fixture.players.index(person))] in fixture.asked:
            return "Your team has asked to play it early."
        return "The other team asks to play it early."
