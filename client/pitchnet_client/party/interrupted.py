"""Decides what becomes of the player's unfinished games with this party, once its people meet."""

from collections.abc import Callable
from contextlib import suppress

from pitchnet.errors import PitchError
from pitchnet.party.messages import PartyGame
from pitchnet.party.party import Party
from pitchnet.wording.text import listed
from pitchnet_client.party.games import Games
from pitchnet_client.regular.meeting import RegularMeeting
from pitchnet_client.session import UnfinishedGame, unfinished_games
from pitchnet_client.session.unfinished import abandon_game


class InterruptedGames:
    """Looks after the games of which the player has a journal, but which are not open.

    It closes one that ended without the player, or that the others gave up. Of any other it says
    once whom the game is waiting for. Going on with a game is the party's own decision.
    """

    def __init__(
        self, games: Games, party: Party, meeting: RegularMeeting, notify: Callable[..., None]
    ) -> None:
        self._games = games
        self._party = party
        self._meeting = meeting
        self._notify = notify
        self._journals_by_code: dict[str, UnfinishedGame] = {}
        self._mentioned_codes: set[str] = set()

    def update(self) -> None:
        """Review each such game. The visit calls this after every change."""
        for game in list(self._games.stored.values()):
            if game.stage == "playing":
                self._review(game)

    def _review(self, game: PartyGame) -> None:
        if game.code not in self._journals_by_code:
            self._journals_by_code = {journal.code: journal for journal in unfinished_games()}
        journal = self._journals_by_code.get(game.code)
        if journal is None:
            del self._games.stored[game.code]
        elif any(result.table == journal.table_id for result in self._meeting.games):
            self._games.discard(game.code)
            self._notify("Your unfinished game ended without you. It is now in your history.")
        elif self._party.agenda.is_given_up(game) and self._meeting.has_caught_up:
            del self._games.stored[game.code]
            with suppress(PitchError):  # Another window has the journal open.
                abandon_game(journal)
                self._notify("The others gave up your unfinished game, so it is closed.")
        elif game.code not in self._mentioned_codes:
            self._say_who_is_awaited(game, journal)

    def _say_who_is_awaited(self, game: PartyGame, journal: UnfinishedGame) -> None:
        absent = self._absent_names(game, journal)
        if not absent:
            return
        self._mentioned_codes.add(game.code)
        verb = "is" if len(absent) == 1 else "are"
        self._notify(
            f"An unfinished game can go on once {listed(absent)} {verb} here.",
            holds=lambda: game.code in self._games.stored and self._absent_names(game, journal),
        )

    def _absent_names(self, game: PartyGame, journal: UnfinishedGame) -> list[str]:
        here = {self._party.key, *self._party.company.here}
        names = self._meeting.names
        seats = zip(game.seats, journal.names, strict=True)
        return [names.get(key, name) for key, name in seats if key and key not in here]
