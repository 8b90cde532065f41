"""Which game a client should be at, and which game a host should call the party to.

The host names a game in its roll. Each client goes there, unless it is still busy with another. A
client *holds* a game if it has the game open or can resume it.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Final

from msgspec.structs import replace

from pitchnet.party.company import Company
from pitchnet.party.lineup import Partners, next_seats
from pitchnet.party.messages import BOT, MAX_OTHER_GAMES, PartyGame, Presence, Roll
from pitchnet.table import SeatInfo, Snapshot

_EMPTY_GAME_SECONDS: Final = 5.0
"""How long a host without a seat waits for a game whose players have all gone."""


def game_at(called: PartyGame, snapshot: Snapshot) -> PartyGame:
    """Return the party's description of a game, brought up to date from its table's snapshot."""
    if snapshot.terms is None:
        return replace(called, stage="waiting", seated=False)
    seats = tuple(map(_key_in, snapshot.seats))
    game = replace(called, terms=snapshot.terms, seats=seats, seated=snapshot.me is not None)
    if snapshot.game is None:
        return replace(game, stage="waiting")
    return replace(game, stage="over" if snapshot.ending else "playing")


def _key_in(seat: SeatInfo | None) -> bytes | None:
    if seat is None:
        return None
    return BOT if seat.kind == "bot" else seat.key


class Agenda:
    """This client's games and what its player wants next, compared with what the others report."""

    def __init__(self, company: Company, random: Callable[[int], bytes], *, fixed: bool) -> None:
        """Start with no game. With `fixed`, a lobby chose the first, so no host may replace it."""
        self.game: PartyGame | None = None
        """The game that this client is at."""
        self.other_games: tuple[PartyGame, ...] = ()
        """Games that this client left unfinished, or keeps open for a seat that missed the end."""
        self.wants_seat = True
        self.ready = False
        """Whether the player has asked for the next game."""
        self.partners: Partners = "same"
        """How this client would arrange the next game, as its host."""
        self.opened: PartyGame | None = None
        """The last game that this client opened, with the seats as it planned them."""
        self.is_fixed = fixed
        """Whether the game is one that a lobby chose, and is not yet over."""
        self._company = company
        self._random = random
        self._finished: dict[str, frozenset[bytes]] = {}
        """The players of each game that has ended, by its code."""
        self._with_company: set[str] = set()
        """The games at which another seat has been seen since this client started."""
        self._empty_since: float | None = None
        """Since when the called game has had no player at it."""

    def follow(self, game: PartyGame | None, other_games: Iterable[PartyGame]) -> None:
        """Record the game that this client is at, and the others that it holds."""
        if game and self.game and game.code != self.game.code:
            self.ready = False
        elif game and self.game and self._is_playing() and game.players - self.game.players:
            self._with_company.add(game.code)  # Someone has sat down, and is yet to say so.
        self.game = game
        self.other_games = tuple(other_games)[:MAX_OTHER_GAMES]
        if game and game.stage == "over":
            self._finished[game.code] = game.players
            self.is_fixed = False
        is_rated = game is not None and game.terms.rated and self._is_playing()
        self._company.protected = game.players if game and is_rated else frozenset()

    # What everyone works out

    def wanted(self, roll: Roll) -> PartyGame:
        """Return the game to be at. Nobody is taken from a game in play, or from its result."""
        game = self.game
        if game is None or game.code == roll.game.code:
            return roll.game
        if self.is_fixed or self._company.protected:
            return game
        if self._company.hosting and roll.game == self.opened:
            return roll.game  # The others wait for this client's table.
        is_reading_result = game.stage == "over" and game.seated and not self.ready
        stays = is_reading_result or self._is_playing() or roll.game.stage == "over"
        return game if stays and not self.is_deserted(game) else roll.game

    def _is_playing(self) -> bool:
        return self.game is not None and self.game.stage == "playing" and self.game.seated

    def _other_players_here(self, game: PartyGame) -> dict[bytes, Presence]:
        here = self._company.here
        return {key: here[key] for key in sorted(game.players) if key in here}

    def is_deserted(self, game: PartyGame) -> bool:
        """Return whether the other players of this unfinished game are here but have moved on."""
        others = self._other_players_here(game).values()
        if game.stage != "playing" or not game.seated or not others:
            return False
        if any(_holds(presence, game.code) for presence in others):
            self._with_company.add(game.code)
            return False
        if any(presence.game and presence.game.code != game.code for presence in others):
            return True
        return game.code not in self._with_company and self.is_given_up(game)

    def is_given_up(self, game: PartyGame) -> bool:
        """Return whether all the other players of this game are here, and none still holds it."""
        others = self._other_players_here(game)
        if not others or game.players - {self._company.me} != others.keys():
            return False
        return all(
            presence.whole and not _holds(presence, game.code) for presence in others.values()
        )

    def has_closed(self, waiting_room: PartyGame) -> bool:
        """Return whether a waiting room's creator is here without it, and nobody saw it start."""
        here = self._company.here
        creator = here.get(waiting_room.creator)
        if creator is None or not creator.whole or creator.report_of(waiting_room.code):
            return False
        reports = (presence.report_of(waiting_room.code) for presence in here.values())
        return all(report is None or report.stage == "waiting" for report in reports)

    # What the host works out

    def call(self, roll: Roll, now: float) -> PartyGame:
        """Return the game that the party should be at, opening a new one if none will do."""
        own_game = self.game
        if own_game and self._is_playing() and not self.is_deserted(own_game):
            return own_game
        game = self._latest_report(roll.game)
        if game.stage == "playing" and not self._has_emptied(game, now):
            return game
        if self.is_fixed or (game.stage == "over" and not self._is_done_with(game)):
            return game
        if interrupted := self._game_to_resume():
            return interrupted
        if self._is_own_waiting_room(game) and game.terms == roll.terms:
            return game
        return self._open_new_game(roll, game)

    def _is_own_waiting_room(self, game: PartyGame) -> bool:
        is_own = self.opened is not None and self.opened.code == game.code
        return is_own and game.stage == "waiting"

    def _latest_report(self, game: PartyGame) -> PartyGame:
        """Return a game at the furthest stage that this client or one of its players has seen."""
        own = self.game if self.game and self.game.code == game.code else None
        if own and own.stage != "waiting":
            return own
        started = []
        for key, presence in self._company.here.items():
            report = presence.report_of(game.code)
            if report and report.seated and report.stage != "waiting" and key in report.players:
                started.append(replace(game, seats=report.seats, stage=report.stage))
        # A room that this client has opened, and still keeps, cannot have started without it.
        if started and not self._is_own_waiting_room(game):
            return next((report for report in started if report.stage == "over"), started[0])
        return own if own and own.seated and game.stage == "waiting" else game

    def _has_emptied(self, game: PartyGame, now: float) -> bool:
        """Return whether a game in play has had no player for a while, or has been deserted."""
        if self.game and self.game.code == game.code and self.is_deserted(self.game):
            return True
        others = self._company.here.values()
        holds_a_seat = any(other.code == game.code and other.seated for other in self.other_games)
        if any(_is_seated_at(presence, game.code) for presence in others):
            self._empty_since = None
            return False
        if self._empty_since is None:
            self._empty_since = now
        waited = now - self._empty_since >= _EMPTY_GAME_SECONDS
        return waited or (holds_a_seat and self.is_given_up(game))

    def _is_done_with(self, finished: PartyGame) -> bool:
        """Return whether the host's own player has stopped reading this game's result."""
        own_game = self.game
        return (
            self.ready
            or own_game is None
            or own_game.code != finished.code
            or own_game.stage != "over"
        )

    def _game_to_resume(self) -> PartyGame | None:
        """Find an unfinished game that all its players hold, or at which one waits for another."""
        me = self._company.me
        current = {me: self.game}
        unfinished = {me: _unfinished_by_code([self.game, *self.other_games])}
        for key, presence in self._company.here.items():
            current[key] = presence.game
            unfinished[key] = _unfinished_by_code([presence.game, *presence.other_games])
        for key, games in unfinished.items():
            for game in games.values():
                holders = {
                    player for player in game.players if game.code in unfinished.get(player, ())
                }
                is_open = game is current[key]
                # A game against bots alone is not one to call the others to, unless it is open.
                is_whole = holders == game.players and (len(holders) > 1 or is_open)
                # Whoever waits there needs the others' ballots to go on without those who are gone.
                is_awaited = is_open and len(holders) > 1
                if key in holders and (is_whole or is_awaited):
                    return game
        return None

    def _open_new_game(self, roll: Roll, last: PartyGame) -> PartyGame:
        """Plan a new game on the roll's terms, with seats that follow from the last game's."""
        me = self._company.me
        here = self._company.here
        programs = {key for key, presence in here.items() if presence.role == "program"}
        # A program plays only one game, so a bot takes its seat.
        gone = programs if last.stage != "waiting" else set()
        seats = next_seats(
            tuple(BOT if key in gone else key for key in last.seats),
            roll.terms.rules.players,
            host=me,
            willing=[key for key in here if here[key].wants_seat and key not in gone],
            played=Counter(
                key for players in self._finished.values() for key in players if key in here
            ),
            partners=self.partners,
            seed=self._random(16),
        )
        self.partners = "same"
        self._empty_since = None
        code = f"{roll.home[:50].rstrip('-')}-{self._random(4).hex()}"
        self.opened = PartyGame(code, me, roll.terms, seats)
        return self.opened


def _unfinished_by_code(games: Iterable[PartyGame | None]) -> dict[str, PartyGame]:
    """Return those of one client's games that are in play and in which it has a seat."""
    return {game.code: game for game in games if game and game.seated and game.stage == "playing"}


def _holds(presence: Presence, code: str) -> bool:
    """Return whether that client can play this game on, has its end, or has yet to see it start."""
    game = presence.report_of(code)
    return game is not None and (game.seated or game.stage != "playing")


def _is_seated_at(presence: Presence, code: str) -> bool:
    return presence.game is not None and presence.game.code == code and presence.game.seated
