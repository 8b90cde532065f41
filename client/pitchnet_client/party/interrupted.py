"""What becomes of the party's unfinished games, once its people have found each other."""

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


class Interrupted:
    """Closes a game that ended without this player or was given up, and says which one waits."""

    def __init__(
        self, games: Games, party: Party, meeting: RegularMeeting, notify: Callable[..., None]
    ) -> None:
        self._games = games
        self._party = party
        self._meeting = meeting
        self._notify = notify
        self._files: dict[str, UnfinishedGame] = {}
        self._mentioned: set[str] = set()

    def follow(self) -> None:
        for game in list(self._games.stored.values()):
            if game.stage == "playing":
                self._settle(game)

    def _settle(self, game: PartyGame) -> None:
        if game.code not in self._files:
            self._files = {file.code: file for file in unfinished_games()}
        if (file := self._files.get(game.code)) is None:
            del self._games.stored[game.code]
        elif any(result.table == file.table_id for result in self._meeting.games):
            self._games.discard(game.code)
            self._notify("Your unfinished game ended without you. It is now in your history.")
        elif self._party.agenda.is_given_up(game) and self._meeting.has_caught_up:
            del self._games.stored[game.code]
            with suppress(PitchError):  # Another window has it.
                abandon_game(file)
                self._notify("The others gave up your unfinished game, so it is closed.")
        elif game.code not in self._mentioned and (absent := self._absent(game, file)):
            self._mentioned.add(game.code)
            self._notify(
                f"An unfinished game can go on once {listed(absent)} "
                f"{'is' if len(absent) == 1 else 'are'} here.",
                holds=lambda: game.code in self._games.stored and self._absent(game, file),
            )

    def _absent(self, game: PartyGame, file: UnfinishedGame) -> list[str]:
        here = {self._party.key, *self._party.company.here}
        names = self._meeting.names
        seats = zip(game.seats, file.names, strict=True)
        return [names.get(key, name) for key, name in seats if key and key not in here]
