"""Reads from the journal of an unfinished game what a client needs to go back to its party."""

from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.identity import Identity
from pitchnet.party.agenda import game_at
from pitchnet.party.chat import ChatLine
from pitchnet.party.messages import BOT, PartyGame, Roll, RollEntry
from pitchnet.wire.invite import LobbyAddress, MeetingPlace, Relays
from pitchnet_client.session import Options, UnfinishedGame, unfinished_games
from pitchnet_client.session.plan import GamePlan, PartyLocation
from pitchnet_client.session.unfinished import stored_table
from pitchnet_client.storage.chat import load_chat
from pitchnet_client.storage.journal import JournalError


class StoredGame(NamedTuple):
    """An unfinished game, and its party as this client last knew it."""

    plan: GamePlan
    game: PartyGame
    roll: Roll
    chat: tuple[ChatLine, ...]
    table_id: bytes


def stored_game(file: UnfinishedGame) -> StoredGame:
    """Read a journal's game and party, or raise a `JournalError` that says why it cannot go on."""
    plan = file.plan
    if plan is None or not file.path.exists():
        raise JournalError(file.problem or "That game has finished, or was abandoned.")
    first_roll = plan.roll or _roll_of(file, plan)
    chat, latest_roll = load_chat(file.path)
    # Even one that has not started may have done so since, with a seat for this journal.
    game = replace(first_roll.game, stage="playing" if file.started else "waiting", seated=True)
    roll = replace(latest_roll or first_roll, game=game)
    return StoredGame(plan, game, roll, chat, file.table_id)


def stored_games(
    identity: Identity, *, code: str = "", regular: bytes = b"", but: UnfinishedGame | None = None
) -> list[StoredGame]:
    """Return the unfinished games of one party, the newest first, leaving out `but`.

    The party is the one with the invite `code`, or that of the regular table whose id is `regular`.
    """
    found = []
    for file in unfinished_games():
        is_of_the_table = regular and file.regular == regular
        is_left_out = but and but.code == file.code
        if (code in file.codes or is_of_the_table) and not is_left_out:
            with suppress(PitchError):  # The menu's Resume says what is wrong with it.
                stored = stored_game(file)
                game = game_at(stored.game, stored_table(file, identity).snapshot())
                found.append(stored._replace(game=replace(game, seated=True)))
    return found


def _roll_of(file: UnfinishedGame, plan: GamePlan) -> Roll:
    """Work out the roll of a journal of format 1 or 2, in which a game was a party of its own."""
    if file.terms is None:
        raise JournalError(f"{file.path} never reached its table. Join it again, or abandon it.")
    names = {file.creator: ""}
    names |= {player.key: player.name for player in file.players if player.has_client}
    names[plan.key] = plan.setup.name
    people = tuple(RollEntry(key, names[key], "player", place) for place, key in enumerate(names))
    seats = tuple(player.key if player.has_client else BOT for player in file.players)
    game = PartyGame(
        file.code, file.creator, file.terms, seats or (None,) * file.terms.rules.players
    )
    return Roll(
        file.creator,
        file.code,
        file.code,
        people,
        game,
        file.terms,
        public=plan.public,
        seats_only=plan.public or file.terms.rated,
        regular=file.regular,
    )


def current_location(plan: GamePlan, place: MeetingPlace, options: Options) -> PartyLocation:
    """Return where a journal's party is now, under the network flags that the player now gives.

    `place` is where the player says that the table has moved to, if anywhere.
    """
    location = PartyLocation(
        lobby=plan.lobby,
        relays=plan.relays,
        embedded=plan.embedded,
        entrance=plan.entrance,
        direct=plan.direct and not options.relay_only,
        discovery=plan.discovery and options.discovery,
        bind=options.bind or plan.bind,
        port=options.port or plan.port,
    )
    if location.relays:
        has_moved = isinstance(place, Relays) and place.urls
        return replace(location, relays=place) if has_moved else location
    if location.embedded and options.port:
        location = replace(location, lobby=LobbyAddress("", options.port))
    if not (isinstance(place, LobbyAddress) and location.place):
        return location
    if location.entrance:
        return replace(location, entrance=replace(location.entrance, lobby=place))
    return location if location.embedded else replace(location, lobby=place)
