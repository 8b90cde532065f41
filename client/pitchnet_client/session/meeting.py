"""Coming to a regular table: at the table of whoever came first, or else as its host."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Final

from pitchnet.errors import PitchError
from pitchnet.rules.explain import origin
from pitchnet.table.guest import REFUSALS
from pitchnet_client.history.records import has_finished_record
from pitchnet_client.session.opening import open_host, open_join, open_resume
from pitchnet_client.session.plan import Options
from pitchnet_client.session.session import Session
from pitchnet_client.session.unfinished import UnfinishedGame, unfinished_games
from pitchnet_client.session.visit import visiting
from pitchnet_client.storage.regular_tables import RegularTable, table_with_id

if TYPE_CHECKING:
    from pitchnet_client.net.meeting import Meeting

HOSTLESS_SECONDS: Final = 10.0
"""How long a guest waits for a host that has gone silent before the game, until it looks again."""
_SAME_EVENING_SECONDS: Final = 6 * 3600
_TRIES: Final = 3


@asynccontextmanager
async def open_meet(
    table: RegularTable, options: Options, *, bots: int | None = None, auto_start: bool = False
) -> AsyncIterator[Session]:
    """A game of this evening that is unfinished comes first. `bots` defaults to the spare seats."""
    if game := await _interrupted_game(table):
        async with open_resume(game, options) as session:
            yield session
        return

    def host(
        latest: RegularTable, meeting: "Meeting | None"
    ) -> AbstractAsyncContextManager[Session]:
        return open_host(
            latest.charter.terms,
            options,
            table.place,
            bots=_spare_seats(latest) if bots is None else bots,
            auto_start=auto_start,
            regular=latest,
            meeting=meeting,
        )

    if table.place is None and not options.discovery:  # The others can still come by invite.
        async with host(table, None) as session:
            yield session
        return
    async with visiting(options) as outer, AsyncExitStack() as stay:
        meeting = await outer.meeting_of(table)

        async def try_once() -> Session:
            with suppress(PitchError):  # That of the table which is being given up.
                await stay.aclose()
            latest = table_with_id(table.charter.id) or table
            if invite := await meeting.find():
                return await stay.enter_async_context(open_join(invite, options, regular=latest))
            return await stay.enter_async_context(host(latest, meeting))

        async def arrive(latest_options: Options) -> Session:
            nonlocal options
            options = latest_options
            for _ in range(_TRIES - 1):
                with suppress(PitchError):  # Whoever was found may have just left.
                    return settle(await try_once())
            return settle(await try_once())

        def settle(session: Session) -> Session:
            session.meet_again = arrive
            session.spawn(_tell_of_new_rules(session, table))
            watch = _give_way if session.plan.setup.hosting else _leave_if_hostless
            session.spawn(watch(session, meeting))
            return session

        yield await arrive(options)


async def play_on(session: Session, show: Callable[[Session], Awaitable[bool]]) -> Session:
    """Show the game, and each table that follows it. Gives the last session."""
    while True:
        wants_rematch = await show(session)
        is_hostless = wants_rematch and session.rematch.host_has_gone
        if session.meet_again and (is_hostless or _is_gone(session)):
            session = await session.meet_again(session.options)
        elif is_hostless and (table := session.regular.table):
            session = await session.move_on(partial(open_meet, table))
        elif wants_rematch and session.snapshot.ending and not session.error:
            session = await session.play_again()
        else:
            return session


def _is_gone(session: Session) -> bool:
    """Whether the table is gone before its game, so that its players should look for another."""
    return session.snapshot.refusal == REFUSALS["closed"] or isinstance(session.error, _GivenUp)


class _GivenUp(PitchError):
    """This client has left a waiting room, to look for the others again."""


def _spare_seats(table: RegularTable) -> int:
    members = len(table.charter.people)
    return max(0, table.charter.terms.rules.players - members) if members > 1 else 0


async def _interrupted_game(table: RegularTable) -> UnfinishedGame | None:
    since = time.time() - _SAME_EVENING_SECONDS
    for game in unfinished_games():
        if game.regular == table.charter.id and game.saved_at > since:
            is_over = await asyncio.to_thread(has_finished_record, game.table_id)
            if not is_over:
                return game
    return None


async def _tell_of_new_rules(session: Session, table: RegularTable) -> None:
    await session.until(lambda: session.snapshot.terms)
    if (terms := session.snapshot.terms) and terms.rules != table.charter.terms.rules:
        told = f"The rules here differ from those that you last saw: {origin(terms.rules)}."
        session.notify(told, warning=True, holds=lambda: session.log is None)


async def _give_way(session: Session, meeting: "Meeting") -> None:
    """Close a waiting room for another host's, or to open it again under changed rules."""

    def is_outdated() -> bool:
        table = session.regular.table
        return table is not None and table.charter.terms != session.snapshot.terms

    unsubscribe = meeting.subscribe(session.announce)
    try:
        await session.until(lambda: session.log or meeting.rival or is_outdated())
    finally:
        unsubscribe()
    if session.log is None:
        session.do(lambda table: table.waiting_room.close())
        session.fail(_GivenUp("The table has moved."))


async def _leave_if_hostless(session: Session, meeting: "Meeting") -> None:
    def has_host() -> bool:
        seats = session.snapshot.seats
        is_away = not seats or any(seat and seat.away_since is not None for seat in seats)
        return session.log is not None or not is_away

    while await session.until(lambda: session.log or not has_host()) and session.log is None:
        await session.until(has_host, HOSTLESS_SECONDS)
        # A player whose own line is down keeps reconnecting, since the host may well be there.
        if not has_host() and await meeting.is_reachable() and not has_host():
            meeting.try_again()
            # A full table may have started, and then the journal is this player's way to a seat.
            if not all(session.snapshot.seats or [None]):
                session.abandon()
            session.fail(_GivenUp("The host has gone."))
            return
