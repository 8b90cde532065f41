"""Telling each follower of an event their own situation: their table, or why they have none.

The hall builds one `PlayerPlaces` whenever an event has news, and asks it about every follower.
"""

from collections import defaultdict
from collections.abc import Collection
from datetime import tzinfo
from typing import Final

from pitchnet.identity import Identity
from pitchnet.wire import events as wire
from pitchnet.wording.text import listed
from pitchnet_lobby.club.events import entries, knockout, wording
from pitchnet_lobby.club.events.model import Event, NumberedFixture, Participant
from pitchnet_lobby.club.events.news import table_news
from pitchnet_lobby.club.events.rounds import has_enough_players, round_count
from pitchnet_lobby.club.events.table_call import call_for
from pitchnet_lobby.club.times import day_and_time, day_words

_MOST_LISTED: Final = 8
"""The most invitations, early fixtures or counted games that one message lists."""


class PlayerPlaces:
    """Builds the `PlayerPlace` message of any follower of one event, at one moment.

    It indexes the event once, so that each of hundreds of followers costs little.
    """

    def __init__(
        self,
        event: Event,
        present: Collection[int],
        referee: Identity,
        zone: tzinfo | None,
        now: float,
    ) -> None:
        """Index an event. `present` has its followers' ids, and `referee` is the club's key."""
        self._event = event
        self._present = present
        self._referee = referee
        self._zone = zone
        self._now = now
        self._entries = {entry.person: entry for entry in event.entries}
        self._teams = event.teams()
        self._real_cards = event.real_card_players()
        self._partnerless = {entry.person for entry in entries.without_partners(event)}
        self._wanting_partners = [entry for entry in event.entries if entry.wants]
        self._has_enough = has_enough_players(event)
        self._calls: dict[str, wire.TableCall] = {}
        """The calls built so far, by room code. Each costs a signature."""
        self._to_play: defaultdict[int, list[NumberedFixture]] = defaultdict(list)
        """Each person's open fixtures, the most urgent first."""
        self._counted: defaultdict[int, list[str]] = defaultdict(list)
        """The room codes of each person's games whose records the club has."""
        for game in sorted(event.open_fixtures(), key=self._urgency):
            for person in game.fixture.players:
                self._to_play[person].append(game)
        for _, _, fixture in event.fixtures():
            if fixture.result and fixture.result.game:
                for person in fixture.players:
                    self._counted[person].append(fixture.code)

    def _urgency(self, game: NumberedFixture) -> tuple[bool, bool]:
        """Return a sort key that puts open tables first, and then tonight's fixtures."""
        is_tonight = self._event.rounds[game.round - 1].is_tonight(self._now)
        return not game.fixture.code, not is_tonight

    def place_of(self, person: int, name: str, key: bytes) -> wire.PlayerPlace:
        """Return the message for one follower. `person` is 0 if the club does not know them.

        It has a call to a table only if `key` is the one with which they were called.
        """
        event = self._event
        entry = self._entries.get(person)
        game = next(iter(self._to_play[person]), None)
        invitations = self._invitations(person, name)
        has_dropped_out = entry is not None and entry.status == "out"
        if game and (game.fixture.code or not has_dropped_out):
            status = self._about_next_game(person, game)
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
            title=f"{event.name}: {wording.round_with_total(event, game.round)}" if game else "",
            ends_at=game.fixture.ends_at if game and not event.paused_at else 0,
            invitations=invitations,
            early=self._early_fixtures(person),
        )

    def _call(self, game: NumberedFixture) -> wire.TableCall:
        code = game.fixture.code
        if code not in self._calls:
            self._calls[code] = call_for(self._event, game.fixture, self._referee)
        return self._calls[code]

    def _invitations(self, person: int, name: str) -> tuple[tuple[str, ...], ...]:
        """List the teams that want this person, each as its other players with the asker first."""
        event = self._event
        if event.state == "finished":
            return ()
        invitations = []
        for asker in entries.entries_wanting(self._wanting_partners, person, name)[:_MOST_LISTED]:
            team = [event.name_of(asker.person), *entries.wanted_names(event, asker)]
            invitations.append(tuple(mate for mate in team if mate.casefold() != name.casefold()))
        return tuple(invitations)

    def _early_fixtures(self, person: int) -> tuple[wire.TableNews, ...]:
        """List the league fixtures that this person may ask to play before their nights."""
        event = self._event
        early: list[wire.TableNews] = []
        for game in self._to_play[person]:
            night = event.rounds[game.round - 1].night
            # A game with real cards needs no asking: its result can be entered on any day.
            can_ask = not game.fixture.code and self._real_cards.isdisjoint(game.fixture.players)
            if len(early) < _MOST_LISTED and self._now < night and can_ask:
                asked = "asked for; " if game.fixture.asked else ""
                early.append(table_news(event, game, asked + day_words(night, self._zone)))
        return tuple(early)

    def _without_a_game(self, entry: Participant) -> str:
        """Say why an entrant has no game to play, and what happens next."""
        event = self._event
        if event.state == "finished":
            return "Thank you for playing."
        if entry.status == "out":
            return "You have dropped out."
        if entry.status == "replaced":
            return "An organiser gave your seat to a substitute. Sign up again for more games."
        if entry.team is None:
            return "You are standing by as a substitute."
        mates = event.names_of(mate.person for mate in self._teams[entry.team] if mate is not entry)
        if len(mates) + 1 < event.team_size:
            return self._without_a_team(entry)
        if event.state == "signing-up":
            team = f" with {listed(mates)}" if mates else ""
            return f"You are signed up{team}. Stay here, and you will be seated."
        if event.format == "league":
            return "You have no fixture left to play."
        if event.format == "knockout" and self._is_knocked_out(entry.team):
            return "You are out of the knockout. You can stay and watch."
        return self._between_games(entry)

    def _between_games(self, entry: Participant) -> str:
        """Say what comes next for a player who is sitting out, or whose game is over."""
        event = self._event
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
        """Say how a player whose team is short will get a partner."""
        if wanted := entries.wanted_names(self._event, entry):
            return f"You are signed up, and play with {listed(wanted)} once they agree."
        if entry.person not in self._partnerless:
            return "You are signed up, and will be teamed with another who came alone."
        if self._event.state == "signing-up":
            return "You are signed up, and will be teamed with the next who comes alone."
        return "You have no partner, so you have no game until another player comes alone."

    def _is_knocked_out(self, team: int) -> bool:
        return any(
            knockout.advancing_team(self._event, fixture) != team
            for _, _, fixture in self._event.fixtures()
            if fixture.result and team in fixture.teams
        )

    def _last_score(self, person: int) -> str:
        """Say how a person's game in the latest round ended, like "You won 9 to 4. ", if it has."""
        event = self._event
        if not event.rounds or event.format == "league":
            return ""
        for fixture in event.rounds[-1].tables:
            result = fixture.result
            if result is None or person not in fixture.players:
                continue
            if result.scores is None or result.absent:
                return f"{wording.remarks(event, fixture)} "
            side = event.side_of(fixture, person)
            other_scores = result.scores[:side] + result.scores[side + 1 :]
            if result.winner is None:
                verb = "finished"
            else:
                verb = "won" if result.winner == side else "lost"
            return f"You {verb} {result.scores[side]} to {max(other_scores)}. "
        return ""

    def _about_next_game(self, person: int, game: NumberedFixture) -> str:
        """Say where a person's next game is, with whom, and what it is waiting for."""
        event = self._event
        fixture = game.fixture
        sides = event.sides_of(fixture)
        mates = [mate for side in sides if person in side for mate in side if mate != person]
        rivals = event.names_of(rival for side in sides if person not in side for rival in side)
        team = f"with {listed(event.names_of(mates))}, " if mates else ""
        where = f"{wording.round_name(event, game.round)}, table {game.table}"
        sentence = f"{where}: {team}against {listed(rivals)}."
        if fixture.code:
            return sentence
        night = event.rounds[game.round - 1].night
        if night:
            sentence += f" Its night is {day_and_time(night, self._zone)}."
        if not self._real_cards.isdisjoint(fixture.players):
            return f"{sentence} Play it with real cards, and give the score to an organiser."
        if self._now < night and len(fixture.asked) < len(fixture.teams):
            return f"{sentence} {self._about_playing_early(person, game)}"
        if missing := [player for player in fixture.players if player not in self._present]:
            return f"{sentence} Waiting for {listed(event.names_of(missing))}."
        if event.format == "league":
            return (
                f"{sentence} Both teams are here, so it starts soon. To play it another day, leave."
            )
        return sentence

    def _about_playing_early(self, person: int, game: NumberedFixture) -> str:
        fixture = game.fixture
        if not fixture.asked:
            return "It is played sooner only if both teams ask."
        if fixture.teams[self._event.side_of(fixture, person)] in fixture.asked:
            return "Your team has asked to play it early."
        return "The other team asks to play it early."
