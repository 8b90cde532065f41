"""Turns a request, such as to host or to join, into a running `Visit`.

This is the one path by which every command and menu comes to a table.
"""

import os
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Final

from msgspec.structs import replace

from pitchnet.errors import PitchError, UsageError
from pitchnet.party.chat import ChatLine
from pitchnet.party.messages import BOT, PartyGame, Role, Roll, RollEntry, Seats
from pitchnet.party.party import Party
from pitchnet.table import Terms
from pitchnet.table.charter import CharterMember
from pitchnet.table.fixture import terms_of
from pitchnet.wire.events import FIXTURE_PREFIX
from pitchnet.wire.greeting import Intent, RefusalCode, RefusedError
from pitchnet.wire.invite import Invite, LobbyAddress, MeetingPlace, Relays
from pitchnet.wording.text import clean_name
from pitchnet_client.bots import DEFAULT_LEVEL
from pitchnet_client.history.records import has_finished_record
from pitchnet_client.net.links import Caller
from pitchnet_client.party import requests
from pitchnet_client.party.games import GamePreferences
from pitchnet_client.party.looking import open_hall, referee_of, seek_match
from pitchnet_client.party.stored import StoredGame, current_location, stored_game, stored_games
from pitchnet_client.party.visit import Visit, party_clock
from pitchnet_client.regular.founding import table_to_keep
from pitchnet_client.regular.meeting import meeting_code
from pitchnet_client.session import Options, UnfinishedGame, unfinished_games
from pitchnet_client.session.plan import PartyLocation
from pitchnet_client.session.unfinished import abandon_game
from pitchnet_client.storage.identity import load_identity
from pitchnet_client.storage.regular_tables import table_with_id
from pitchnet_client.storage.window_locks import WindowLocks
from pitchnet_client.venues import open_venue
from pitchnet_client.venues.places import note_privacy_notice_shown, privacy_notice_for

MATCH_WAIT_SECONDS: Final = 45.0
"""How long matched players wait for each other before they seek again."""
LOOK_SECONDS: Final = 1.5
"""How long a regular table's player looks for the others before opening a table for them."""
ANSWER_SECONDS: Final = 30.0
"""How long a newcomer who has reached a table waits for its host to let them in."""
_ARRIVAL_SECONDS: Final = 1.0
"""A lobby that answers within this is never shown as being reconnected to."""
_GOODBYE_SECONDS: Final = 3.0
"""How long someone who gives up a game looks for players who still wait at it."""
_MAX_CODE_DRAWS: Final = 5
_NO_PREFERENCES: Final = GamePreferences()


@asynccontextmanager
async def visiting(request: requests.VisitRequest, options: Options) -> AsyncIterator[Visit]:
    """Come to a table, and yield the visit once it has a game.

    Leaving the block leaves the party, and raises the visit's error if it has one.
    """
    async with AsyncExitStack() as stack:
        visit = await _Arrival(options, stack).arrive(request)
        if visit.venue.is_online:
            await visit.until(lambda: visit.venue.connected or visit.error, _ARRIVAL_SECONDS)
        if visit.error:
            raise visit.error
        yield visit
        await visit.finish()


async def give_up(game: UnfinishedGame, options: Options) -> Path | None:
    """Abandon an unfinished game, after telling any who still wait at its table.

    Return the path of its record, if it has one.
    """
    if game.started and game.invite and not game.problem:
        with suppress(PitchError):
            async with visiting(requests.Resume(game), options) as visit:
                session = visit.session
                links = session.links
                await session.until(lambda: links and links.present, _GOODBYE_SECONDS)
                if visit.session is session:
                    session.leaving.at_once()
                    return session.end.record_path
    return abandon_game(game) if game.path.exists() else None


class _Arrival:
    """Carries out one request. All that it opens is pushed on `stack`, which closes it."""

    def __init__(self, options: Options, stack: AsyncExitStack) -> None:
        self._options = options
        self._stack = stack
        self._identity = load_identity()
        self._locks = stack.enter_context(WindowLocks())

    async def arrive(self, request: requests.VisitRequest) -> Visit:
        """Return a started visit for the request, or raise a `PitchError` that says why not."""
        match request:
            case requests.Practice():
                return await self._practise(request)
            case requests.Host():
                return await self._host(request)
            case requests.Join():
                return await self._join(request)
            case requests.Watch(invite):
                return await self._ask_to_come_in(
                    invite, self._location_for(invite.lobby), watches=True
                )
            case requests.Resume():
                return await self._resume(request)
            case requests.Meet():
                return await self._meet(request)
            case requests.QuickMatch():
                return await self._quick_match(request)
            case requests.PlayFixture():
                return await self._take_fixture(request)

    # New parties

    async def _practise(self, request: requests.Practice) -> Visit:
        visit = await self._open(PartyLocation(), f"practice-{os.urandom(4).hex()}", None)
        self._found(visit, Terms(request.rules), request.rules.players - 1)
        visit.start()
        if not visit.error:
            visit.session.call_table(lambda table: table.peek(request.open_hands))
        return visit

    async def _host(self, request: requests.Host) -> Visit:
        place = request.place
        terms = await self._terms_for(request)
        table = None
        if request.keep is not None:
            kept_at = self._options.relays_or_default(place) if isinstance(place, Relays) else place
            founder = CharterMember(self._identity.key, clean_name(self._options.name))
            keeps_rules = request.house_rules
            table = table_to_keep(request.keep, founder, terms, kept_at, keeps_rules=keeps_rules)
            terms = replace(terms, rules=table.charter.terms.rules)
            self._locks.hold(table.charter.id.hex())
        _check_bots(request.bots, terms)
        visit = await self._open_under_new_code(
            self._location_for(place, direct=not request.public)
        )
        if table:
            visit.meeting.adopt(table)
        self._found(visit, terms, request.bots, public=request.public)
        visit.start()
        return visit

    async def _terms_for(self, request: requests.Host) -> Terms:
        """Return the terms to host under, with the club's rules and referee if they are asked."""
        terms = request.terms
        lobby = request.place if isinstance(request.place, LobbyAddress) else None
        if request.rated and (lobby is None or request.bots or terms.open_hands):
            raise UsageError(
                "A rated table needs a club's lobby, no bots, and hands that are closed."
            )
        if lobby is None or not (request.rated or request.house_rules):
            return terms
        async with open_hall(lobby, self._options) as hall:
            rules = (hall.welcome.rules if request.house_rules else None) or terms.rules
            referee = referee_of(hall.welcome, lobby) if request.rated else None
        return replace(terms, rules=rules, referee=referee)

    async def _open_under_new_code(self, location: PartyLocation) -> Visit:
        for _ in range(_MAX_CODE_DRAWS):
            try:
                return await self._open(location, location.random_code(), "open")
            except RefusedError as error:
                if error.refused.reason != RefusalCode.CODE_TAKEN:
                    raise
        raise PitchError(f"The lobby at {location.lobby} says that every code is taken.")

    def _found(
        self, visit: Visit, terms: Terms, bots: int, *, public: bool = False, code: str = ""
    ) -> None:
        """Found a party that this client hosts, with bots in the last seats of its first game."""
        me = self._identity.key
        code = code or visit.entry_code
        empty = terms.rules.players - 1 - bots
        seats: Seats = (me, *[None] * empty, *[BOT] * bots)
        table = visit.meeting.table
        roll = Roll(
            host=me,
            home=code,
            invite=code,
            people=(visit.party.own_entry(),),
            game=PartyGame(code, me, terms, seats),
            terms=terms,
            public=public,
            seats_only=public or terms.rated,
            regular=table.charter.id if table else b"",
        )
        visit.party.found(roll)

    # Parties that are there already

    async def _join(self, request: requests.Join) -> Visit:
        """Join by an invite, or resume if the invite leads to one of the player's own games."""
        invite = request.invite
        games = (game for game in unfinished_games() if invite.code in game.codes)
        game = next(games, None)
        # On a LAN the invite names whoever hosts now, which a journal may not know.
        plan = game.plan if game else None
        has_moved = plan is not None and plan.on_lan and plan.place != invite.lobby
        if game and game.terms and not has_moved:
            return await self._resume(requests.Resume(game, self._options.level, invite.lobby))
        self._locks.hold(invite.code)
        location = self._location_for(invite.lobby, direct=True)
        return await self._ask_to_come_in(invite, location, GamePreferences(rules=request.rules))

    async def _ask_to_come_in(
        self,
        invite: Invite,
        location: PartyLocation,
        preferences: GamePreferences = _NO_PREFERENCES,
        *,
        watches: bool = False,
    ) -> Visit:
        """Enter an invite's room, and wait until its host lets this player in."""
        held = [] if watches else stored_games(self._identity, code=invite.code)
        role: Role | None = "watcher" if watches else None
        visit = await self._open(
            location, invite.code, "join", preferences, held=held, role=role, invite=invite.code
        )
        visit.start()
        if not await visit.until(lambda: visit.has_game or visit.error, ANSWER_SECONDS):
            if visit.party.roll and visit.roll.game.stage == "over":
                raise PitchError("That table's game is over, and its host has not started another.")
            raise PitchError(
                f"Nobody at {invite} answered. Ask the host whether that is still the invite."
            )
        return visit

    async def _resume(self, request: requests.Resume) -> Visit:
        stored = stored_game(request.game)
        plan = stored.plan
        level = request.level or plan.level or DEFAULT_LEVEL
        self._options = replace(self._options, name=plan.setup.name, level=level)
        roll = stored.roll
        location = current_location(plan, request.place, self._options)
        table = table_with_id(roll.regular)
        if location.place:
            self._locks.hold(roll.home)
        others = stored_games(
            self._identity, code=roll.home, regular=roll.regular, but=request.game
        )
        preferences = GamePreferences(watches_if_no_seat=plan.setup.or_watch)
        visit = await self._open(location, roll.home, None, preferences, held=[stored, *others])
        if table and self._identity.key in table.charter.keys:
            visit.meeting.adopt(table)
        if visit.venue.is_online:
            visit.party.rejoin(roll)
        else:
            visit.party.found(roll)
        if not (request.level or plan.level):
            visit.notify(f"The {level} bot plays, since --level exec:COMMAND was not repeated.")
        visit.start()
        return visit

    async def _meet(self, request: requests.Meet) -> Visit:
        """Look for a regular table's members, and found a party for them if none is there."""
        table = request.table
        charter = table.charter
        self._locks.hold(charter.id.hex())
        bots = request.bots
        if bots is None:
            members = len(charter.people)
            bots = max(0, charter.terms.rules.players - members) if members > 1 else 0
        _check_bots(bots, charter.terms)
        location = self._location_for(table.place, direct=True)
        held = stored_games(self._identity, regular=charter.id)
        code = meeting_code(charter.secret)
        preferences = GamePreferences(watches_if_no_seat=True)
        visit = await self._open(location, code, "return", preferences, held=held)
        visit.meeting.adopt(table)
        for stored in held:
            # A member who missed that game's end now fetches its record instead.
            if stored.game.stage == "over" and has_finished_record(stored.table_id):
                visit.games.discard(stored.game.code)
        visit.start()
        if table.place is None and not self._options.discovery:
            visit.notify(
                "With --no-discovery, players on this network cannot find each other. "
                "The others need the invite."
            )
        else:
            await visit.until(lambda: visit.party.roll or visit.error, LOOK_SECONDS)
        if visit.party.roll is None:
            self._found(visit, charter.terms, bots, code=location.random_code())
            visit.call_party()
        await visit.until(lambda: visit.has_game or visit.error)
        return visit

    # Tables whose players a lobby has chosen

    async def _quick_match(self, request: requests.QuickMatch) -> Visit:
        """Seek players at a lobby until a matched table starts its game."""
        while True:
            async with open_hall(request.lobby, self._options) as hall:
                referee = referee_of(hall.welcome, request.lobby) if request.rated else None
                match = await seek_match(hall, request)
            terms = Terms(request.rules or match.rules, referee=referee)
            keys = [person.key for person in match.players]
            if any(match.code in game.codes for game in unfinished_games()):
                raise PitchError(f"The lobby at {request.lobby.url} named a table that is in use.")
            visit = await self._sit_as_called(request.lobby, match.code, terms, keys, keys[0])
            if await _wait_for_start(visit):
                return visit
            visit.session.abandon()
            await visit.close()

    async def _take_fixture(self, request: requests.PlayFixture) -> Visit:
        call = request.call
        game = next((game for game in unfinished_games() if game.code == call.code), None)
        if game and game.started:
            return await self._resume(requests.Resume(game, self._options.level, request.lobby))
        host = call.keys[call.host]
        return await self._sit_as_called(request.lobby, call.code, terms_of(call), call.keys, host)

    async def _sit_as_called(
        self, lobby: LobbyAddress, code: str, terms: Terms, keys: Sequence[bytes], host: bytes
    ) -> Visit:
        """Sit at a table whose players a lobby has named, by seat, in `keys`.

        Every player works out the same roll, so nobody waits for the host to show it.
        """
        me = self._identity.key
        if me not in keys or not len(set(keys)) == len(keys) == terms.rules.players:
            raise PitchError("The lobby matched players who do not fit the table.")
        in_order = [host, *(key for key in keys if key != host)]
        people = tuple(RollEntry(key, "", "player", place) for place, key in enumerate(in_order))
        game = PartyGame(code, host, terms, tuple(keys))
        roll = Roll(host, code, code, people, game, terms, seats_only=True)
        preferences = GamePreferences(rules=terms.rules, first_starts_itself=True)
        visit = await self._open(self._location_for(lobby), code, None, preferences, fixed=True)
        if host == me:
            visit.party.found(roll)
        else:
            visit.party.rejoin(roll)
        visit.start()
        return visit

    # What all have in common

    def _location_for(self, place: MeetingPlace, *, direct: bool = False) -> PartyLocation:
        """Combine a place with the player's network flags. `direct` allows direct links."""
        options = self._options
        location = PartyLocation(
            discovery=options.discovery, bind=options.bind, port=options.port or 0
        )
        if isinstance(place, Relays):
            return replace(location, relays=options.relays_or_default(place))
        if place is None:
            own = None if options.port is None else LobbyAddress("", options.port)
            return replace(location, embedded=True, lobby=own)
        return replace(location, lobby=place, direct=direct and not options.relay_only)

    async def _open(
        self,
        location: PartyLocation,
        code: str,
        intent: Intent | None,
        preferences: GamePreferences = _NO_PREFERENCES,
        *,
        held: Sequence[StoredGame] = (),
        role: Role | None = None,
        invite: str = "",
        fixed: bool = False,
    ) -> Visit:
        """Open the venue, and return a visit that is yet to be started.

        `held` is the player's unfinished games with this party. `fixed` says that a lobby has
        settled the first game.
        """
        options = self._options
        role = role or _role_for(options)
        privacy_notice = (
            self._show_privacy_notice(location.relays) if location.relays and intent else ""
        )
        caller = Caller(self._identity, options.name, options.member_code)
        listens = role != "watcher" and not (options.relay_only and intent == "join")
        venue = await open_venue(location, caller, code, intent, listens=listens)
        chat: Sequence[ChatLine] = held[0].chat if held else ()
        party = Party(
            self._identity,
            options.name,
            role,
            party_clock,
            os.urandom,
            invite=invite,
            fixed=fixed or code.startswith(FIXTURE_PREFIX),
            chat=chat,
        )
        party.address = venue.address
        party.agenda.wants_seat = role != "watcher"
        visit = Visit(self._identity, options, party, venue, code, preferences, self._locks)
        self._stack.push_async_callback(visit.close)
        visit.games.stored = {stored.game.code: stored.game for stored in held}
        if privacy_notice:
            visit.notify(privacy_notice)
        return visit

    def _show_privacy_notice(self, relays: Relays) -> str:
        """Show new relays' privacy notice before dialling. Return it if it must be shown again."""
        sentence = privacy_notice_for(relays)
        if not sentence:
            return ""
        note_privacy_notice_shown(relays)
        return "" if self._options.explain(sentence) else sentence


def _role_for(options: Options) -> Role:
    if options.kind == "program":
        return "program"
    return "person" if options.attended else "player"


async def _wait_for_start(visit: Visit) -> bool:
    """Wait until a matched game starts or the visit fails. Return False if time runs out first."""
    return await visit.until(lambda: visit.error or visit.session.log, MATCH_WAIT_SECONDS)


def _check_bots(bots: int, terms: Terms) -> None:
    seats = terms.rules.players
    if not 0 <= bots < seats:
        raise UsageError(f"A table of {seats} has room for 0 to {seats - 1} bots, not {bots}.")
