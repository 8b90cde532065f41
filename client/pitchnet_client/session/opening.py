"""The ways to a table. Leaving the block leaves the table, and raises the session's error."""

import os
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from pitchnet.errors import PitchError, UsageError
from pitchnet.rules import Rules
from pitchnet.table import Hosting, Setup, Terms
from pitchnet.table.charter import Member
from pitchnet.wire.greeting import Reason, RefusedError
from pitchnet.wire.hall import Browse, Matched, Pool, Seek, Welcome
from pitchnet.wire.invite import Invite, LobbyAddress, Place, Relays, new_code, relay_code
from pitchnet.wording.text import clean_name
from pitchnet_client.net.nearby import Nearby
from pitchnet_client.session.plan import Options
from pitchnet_client.session.regular import at_regular_table, table_to_keep
from pitchnet_client.session.session import Session
from pitchnet_client.session.unfinished import UnfinishedGame, abandon_game
from pitchnet_client.session.visit import Visit, visiting
from pitchnet_client.storage.regular_tables import RegularTable

if TYPE_CHECKING:
    from pitchnet_client.net.hall import Hall
    from pitchnet_client.net.meeting import Meeting

MUSTER_SECONDS: Final = 45.0
"""How long matched players wait for each other before they seek again."""
_GOODBYE_SECONDS: Final = 1.5
_CODE_DRAWS: Final = 5


@asynccontextmanager
async def open_practice(rules: Rules, options: Options) -> AsyncIterator[Session]:
    hosting = Hosting(Terms(rules), int(time.time()), tuple(range(1, rules.players)), (), True)
    setup = Setup(f"practice-{os.urandom(4).hex()}", options.name, options.kind, hosting)
    async with visiting(options) as visit:
        yield await visit.begin(visit.plan(setup, None), visit.lock(setup.code), None)


@asynccontextmanager
async def open_host(
    terms: Terms,
    options: Options,
    lobby: Place = None,
    *,
    bots: int = 0,
    public: bool = False,
    rated: bool = False,
    auto_start: bool = False,
    house_rules: bool = False,
    keep: str | None = None,
    regular: RegularTable | None = None,
    meeting: "Meeting | None" = None,
) -> AsyncIterator[Session]:
    """Open a table. `house_rules` prefers a club's rules to those of `terms`.

    With no `lobby`, or with relays in its place, this client runs a lobby of its own. `keep`
    names a regular table to found, and `regular` is one at whose `meeting` this client hosts.
    """
    if rated and (not isinstance(lobby, LobbyAddress) or bots or terms.open_hands):
        raise UsageError("A rated table needs a club's lobby, no bots, and hands that are closed.")
    async with visiting(options) as visit:
        visit.meeting = meeting
        if isinstance(lobby, LobbyAddress) and (rated or house_rules):
            async with visit.hall(lobby) as hall:
                rules = (hall.welcome.rules if house_rules else None) or terms.rules
                referee = _referee(hall.welcome, lobby) if rated else None
                terms = replace(terms, rules=rules, referee=referee)
        if keep is not None:
            place = options.complete(lobby) if isinstance(lobby, Relays) else lobby
            founder = Member(visit.identity.key, clean_name(options.name))
            regular = table_to_keep(keep, founder, terms, place, keeps_rules=house_rules)
            terms = replace(terms, rules=regular.charter.terms.rules)
        seats = terms.rules.players
        if not 0 <= bots < seats:
            raise UsageError(f"A table of {seats} has room for 0 to {seats - 1} bots, not {bots}.")
        bot_seats = tuple(range(seats - bots, seats))
        hosting = Hosting(terms, int(time.time()), bot_seats, auto_start=auto_start)
        session = await _host(visit, hosting, lobby, public, regular)
        if regular and keep is not None:
            session.regular.adopt(regular)
        yield session


async def _host(
    visit: Visit, hosting: Hosting, lobby: Place, public: bool, regular: RegularTable | None
) -> Session:
    options, embedded = visit.options, not isinstance(lobby, LobbyAddress)
    make_code = relay_code if isinstance(lobby, Relays) else new_code
    lobby = lobby or await visit.embed_lobby(options.bind, options.port)
    for _ in range(_CODE_DRAWS):
        setup = Setup(make_code(os.urandom(16)), options.name, options.kind, hosting)
        # Guests of an embedded lobby already talk straight to this machine.
        plan = visit.plan(setup, lobby, direct=not (public or embedded))
        journal = visit.lock(setup.code)
        try:
            if not journal.exists:
                plan = at_regular_table(replace(plan, embedded=embedded, public=public), regular)
                return await visit.begin(plan, journal, "open")
        except RefusedError as error:
            if error.refused.reason != Reason.CODE_TAKEN:
                raise
        journal.close()
    raise PitchError(f"The lobby at {lobby} says that every code is taken.")


def _referee(welcome: Welcome, lobby: LobbyAddress) -> bytes:
    if welcome.referee is None:
        raise PitchError(f"The lobby at {lobby.url} keeps no ladder, so it cannot rate a game.")
    return welcome.referee


@asynccontextmanager
async def open_join(
    invite: Invite,
    options: Options,
    rules: Rules | None = None,
    regular: RegularTable | None = None,
) -> AsyncIterator[Session]:
    """The invite of an unfinished game returns to it. With `rules`, no others are accepted."""
    async with visiting(options) as visit:
        journal = visit.lock(invite.code)
        if journal.exists:
            yield await visit.resume(journal, options.level, invite.lobby)
        else:
            setup = Setup(invite.code, options.name, options.kind, expected_rules=rules)
            plan = at_regular_table(visit.plan(setup, invite.lobby, direct=True), regular)
            yield await visit.begin(plan, journal, "join")


@asynccontextmanager
async def open_watch(invite: Invite, options: Options) -> AsyncIterator[Session]:
    async with visiting(options) as visit:
        setup = Setup(invite.code, options.name, options.kind, watching=True)
        yield await visit.begin(visit.plan(setup, invite.lobby), None, "join")


@asynccontextmanager
async def open_resume(
    game: UnfinishedGame,
    options: Options,
    level: str | None = None,
    lobby: Place = None,
) -> AsyncIterator[Session]:
    """The name is the one that the game began with, and so are level and lobby unless given."""
    async with visiting(options) as visit:
        yield await visit.resume(visit.lock(game.code), level, lobby)


async def give_up(game: UnfinishedGame, options: Options) -> Path | None:
    """Abandon a game, and first tell any who still wait at its table. Gives its record, if any."""
    if game.started and game.invite and not game.problem:
        with suppress(PitchError):
            async with open_resume(game, options) as session:
                links = session.links
                await session.until(lambda: links and links.present, _GOODBYE_SECONDS)
                session.leaving.at_once()
            return session.end.record_path
    return abandon_game(game)


@asynccontextmanager
async def open_quick_match(
    lobby: LobbyAddress,
    options: Options,
    rules: Rules | None = None,
    *,
    rated: bool = False,
    on_waiting: Callable[[Pool], object] = lambda pool: None,
) -> AsyncIterator[Session]:
    """Entering waits until the game has started."""
    async with visiting(options) as visit:
        while True:
            async with visit.hall(lobby) as hall:
                referee = _referee(hall.welcome, lobby) if rated else None
                match = await _seek(hall, Seek(rules, rated), on_waiting)
            setup = _matched_setup(visit, match, rules or match.rules, referee)
            journal = visit.lock(setup.code)
            if journal.exists:
                raise PitchError(f"The lobby at {lobby.url} named a table that is in use.")
            session = await visit.begin(visit.plan(setup, lobby), journal, None)
            if await session.until(lambda: session.log or session.error, MUSTER_SECONDS):  # noqa: B023
                break
            session.abandon()
            await session.close()
        if session.error:
            raise session.error
        yield session


async def _seek(hall: "Hall", seek: Seek, on_waiting: Callable[[Pool], object]) -> Matched:
    hall.wish(seek)
    told = None
    while hall.match is None:
        if hall.error:
            raise hall.error
        if hall.pool and hall.pool != told:
            on_waiting(told := hall.pool)
        await hall.changed()
    return hall.match


def _matched_setup(visit: Visit, match: Matched, rules: Rules, referee: bytes | None) -> Setup:
    options, keys = visit.options, tuple(person.key for person in match.players)
    if visit.identity.key not in keys or not len(set(keys)) == len(keys) == rules.players:
        raise PitchError("The lobby matched players who do not fit the table.")
    hosting = Hosting(Terms(rules, referee=referee), int(time.time()), (), keys, auto_start=True)
    return Setup(
        match.code,
        options.name,
        options.kind,
        hosting if keys[0] == visit.identity.key else None,
        expected_host=keys[0],
        expected_rules=rules,
    )


@asynccontextmanager
async def open_hall(lobby: LobbyAddress, options: Options) -> AsyncIterator["Hall"]:
    async with visiting(options) as visit, visit.hall(lobby) as hall:
        hall.wish(Browse())
        yield hall


@asynccontextmanager
async def open_nearby(options: Options) -> AsyncIterator[Nearby]:
    """With discovery off it finds nothing."""
    if not options.discovery:
        yield Nearby()
        return
    from pitchnet_client.net.discovery import browse

    async with browse(options.bind) as nearby:
        yield nearby
