"""Which game a client should be at, and which game a host should call the party to."""

from collections.abc import Callable, Iterable
from typing import Final

from msgspec.structs import replace

from pitchnet.party.company import Company
from pitchnet.party.lineup import Partners, next_seats
from pitchnet.party.messages import BOT, MAX_OTHER_GAMES, PartyGame, Presence, Roll
from pitchnet.table import Snapshot

_EMPTY_GAME_SECONDS: Final = 5.0
"""How long a host without a seat waits for a game whose players have all gone."""


def game_at(called: PartyGame, snapshot: Snapshot) -> PartyGame:
    """Bring what the party said of a game up to date with what its table shows."""
    if snapshot.terms is None:
        return replace(called, stage="waiting", seated=False)
    seats = tuple(seat and (BOT if seat.kind == "bot" else seat.key) for seat in snapshot.seats)
    game = replace(called, terms=snapshot.terms, seats=seats, seated=snapshot.me is not None)
    if snapshot.game is None:
        return replace(game, stage="waiting")
    return replace(game, stage="over" if snapshot.ending else "playing")


class Agenda:
    """This client's games and wishes, held against those of the others."""

    def __init__(self, company: Company, random: Callable[[int], bytes], *, fixed: bool) -> None:
        """With `fixed`, a lobby has settled the first game, so no host may replace it."""
        self.game: PartyGame | None = None
        """The one that this client is at."""
        self.other_games: tuple[PartyGame, ...] = ()
        self.wants_seat = True
        self.ready = False
        """The player has asked for the next game."""
        self.partners: Partners = "same"
        """How this client would arrange the next game, as its host."""
        self.opened: PartyGame | None = None
        """The last game that this client opened, with the seats as it planned them."""
        self.is_fixed = fixed
        self._company = company
        self._random = random
        self._finished: dict[str, frozenset[bytes]] = {}
        self._with_company: set[str] = set()
        """The games at which another seat has been seen since this client started."""
        self._empty_since: float | None = None

    def follow(self, game: PartyGame | None, other_games: Iterable[PartyGame]) -> None:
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
        """Give the game to be at. Nobody is taken from a game in play, or from its result."""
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

    def _fellow_players(self, game: PartyGame) -> dict[bytes, Presence]:
        here = self._company.here
        return {key: here[key] for key in sorted(game.players) if key in here}

    def is_deserted(self, game: PartyGame) -> bool:
        """Say whether the other players of this unfinished game have come, and moved on from it."""
        fellows = self._fellow_players(game).values()
        if game.stage != "playing" or not game.seated or not fellows:
            return False
        if any(_holds(standing, game.code) for standing in fellows):
            self._with_company.add(game.code)
            return False
        if any(standing.game and standing.game.code != game.code for standing in fellows):
            return True
        return game.code not in self._with_company and self.is_given_up(game)

    def is_given_up(self, game: PartyGame) -> bool:
        """Say whether all the other players of this game are here, and none still holds it."""
        fellows = self._fellow_players(game)
        if not fellows or game.players - {self._company.me} != fellows.keys():
            return False
        return all(it.whole and not _holds(it, game.code) for it in fellows.values())

    # What the host works out

    def call(self, roll: Roll, now: float) -> PartyGame:
        """Give the game that the party should be at, which may be a new one."""
        mine = self.game
        if mine and self._is_playing() and not self.is_deserted(mine):
            return mine
        game = self._latest_account(roll.game)
        if game.stage == "playing" and not self._has_emptied(game, now):
            return game
        if self.is_fixed or (game.stage == "over" and not self._is_done_with(game)):
            return game
        if interrupted := self._game_to_go_on_with():
            return interrupted
        is_mine = self.opened is not None and self.opened.code == game.code
        if game.stage == "waiting" and is_mine and game.terms == roll.terms:
            return game
        return self._open(roll, game)

    def _latest_account(self, game: PartyGame) -> PartyGame:
        """Give the furthest that this client or one of the game's players has seen it go."""
        if self.game and self.game.code == game.code and self.game.stage != "waiting":
            return self.game
        accounts = {key: it.account_of(game.code) for key, it in self._company.here.items()}
        started = [
            replace(game, seats=it.seats, stage=it.stage)
            for key, it in accounts.items()
            if it and it.seated and it.stage != "waiting" and key in it.players
        ]
        # A room that this client has opened, and still keeps, cannot have started without it.
        is_own_room = self.opened is not None and self.opened.code == game.code
        if started and not (is_own_room and game.stage == "waiting"):
            return max(started, key=lambda account: account.stage == "over")
        is_in_room = self.game and self.game.code == game.code and self.game.seated
        return self.game if self.game and is_in_room and game.stage == "waiting" else game

    def _has_emptied(self, game: PartyGame, now: float) -> bool:
        """Say whether a game in play has had no player for a while, or only this deserted one."""
        if self.game and self.game.code == game.code and self.is_deserted(self.game):
            return True
        others = self._company.here.values()
        is_mine = any(it.code == game.code and it.seated for it in self.other_games)
        if any(_is_seated_at(standing, game.code) for standing in others):
            self._empty_since = None
            return False
        if self._empty_since is None:
            self._empty_since = now
        waited = now - self._empty_since >= _EMPTY_GAME_SECONDS
        return waited or (is_mine and self.is_given_up(game))

    def _is_done_with(self, finished: PartyGame) -> bool:
        mine = self.game
        return self.ready or mine is None or mine.code != finished.code or mine.stage != "over"

    def _game_to_go_on_with(self) -> PartyGame | None:
        """Find an unfinished game that all its players hold, or at which one waits for another."""
        games = {self._company.me: (self.game, *self.other_games)}
        games |= {key: (it.game, *it.other_games) for key, it in self._company.here.items()}
        held = {
            key: {game.code: game for game in theirs if game and game.seated and _is_on(game)}
            for key, theirs in games.items()
        }
        for key, theirs in held.items():
            for game in theirs.values():
                holders = {player for player in game.players if game.code in held.get(player, ())}
                is_open = game is games[key][0]
                # A game against bots alone is not one to call the others to, unless it is open.
                is_whole = holders == game.players and (len(holders) > 1 or is_open)
                # Whoever waits there needs the others' ballots to go on without those who are gone.
                is_awaited = is_open and len(holders) > 1
                if key in holders and (is_whole or is_awaited):
                    return game
        return None

    def _open(self, roll: Roll, last: PartyGame) -> PartyGame:
        me = self._company.me
        here = self._company.here
        programs = {key for key, standing in here.items() if standing.role == "program"}
        gone = programs if last.stage != "waiting" else set()
        seats = next_seats(
            tuple(BOT if key in gone else key for key in last.seats),
            roll.terms.rules.players,
            host=me,
            willing=[key for key, it in here.items() if it.wants_seat and key not in gone],
            played={key: sum(key in it for it in self._finished.values()) for key in here},
            partners=self.partners,
            lot=self._random(16),
        )
        self.partners = "same"
        self._empty_since = None
        code = f"{roll.home[:50].rstrip('-')}-{self._random(4).hex()}"
        self.opened = PartyGame(code, me, roll.terms, seats)
        return self.opened


def _is_on(game: PartyGame) -> bool:
    return game.stage == "playing"


def _holds(standing: Presence, code: str) -> bool:
    """Say whether that client can play this game on, has its end, or has yet to see it start."""
    game = standing.account_of(code)
    return game is not None and (game.seated or game.stage != "playing")


def _is_seated_at(standing: Presence, code: str) -> bool:
    return standing.game is not None and standing.game.code == code and standing.game.seated
