"""A player's attendance at a club's event: following it, and sitting where they are called."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.table import Table
from pitchnet.table.fixture import terms_of
from pitchnet.wire.events import AskEvents, Follow, TableCall
from pitchnet.wire.invite import LobbyAddress
from pitchnet.wording.text import clean_name
from pitchnet_client.party import Visit, visiting
from pitchnet_client.party.looking import open_hall
from pitchnet_client.party.requests import PlayFixture, Resume
from pitchnet_client.runtime.observable import Observable
from pitchnet_client.session.plan import Options
from pitchnet_client.session.session import Session
from pitchnet_client.session.unfinished import unfinished_games

if TYPE_CHECKING:
    from pitchnet_client.net.hall import HallClient

_CATCH_UP_SECONDS: Final = 10.0


@asynccontextmanager
async def open_club(lobby: LobbyAddress, options: Options) -> AsyncIterator["HallClient"]:
    """A hall that lists its events, and not its tables."""
    async with open_hall(lobby, options) as hall:
        hall.wish(AskEvents())
        yield hall


class Attendance(Observable):
    """Announces every change in the hall, and at the table while there is one."""

    def __init__(self, hall: "HallClient", lobby: LobbyAddress, event: int) -> None:
        super().__init__()
        self.hall, self.lobby, self.event, self.feed = hall, lobby, event, hall.events
        self.session: Session | None = None
        self._left: set[str] = set()
        """The tables where this client has nothing more to do."""
        self._follow = Follow(0)

    @contextmanager
    def following(self) -> Iterator[None]:
        self.feed.follow(self.event)
        unsubscribe = self.hall.subscribe(self.announce)
        self._report(Follow(self.event))
        try:
            yield
        finally:
            unsubscribe()
            self._report(Follow(0))

    def _report(self, follow: Follow) -> None:
        if follow != self._follow:
            self._follow = follow
            self.hall.wish(follow)

    @property
    def is_finished(self) -> bool:
        return self.feed.news is not None and self.feed.news.event.state == "finished"

    @property
    def call(self) -> TableCall | None:
        """The table at which the player is wanted."""
        call = self.feed.place.call if self.feed.place else None
        return call if call and call.code not in self._left else None

    @property
    def seconds_to_move(self) -> float | None:
        """Give the time that the player has left, while the referee has summoned them."""
        summons = self.session.ladder.summons if self.session else None
        if self.session is None or summons is None or not summons.is_mine:
            return None
        return max(0.0, summons.until - self.session.now())

    @property
    def is_done_at_table(self) -> bool:
        """A finished game is kept open until the club has its record, however long that takes."""
        session = self.session
        if session is None or session.stopped:
            return True
        is_wanted = self.call is not None and self.call.code == session.plan.setup.code
        return not is_wanted or bool(session.snapshot.ending and not session.ladder.reporting)

    @asynccontextmanager
    async def seated(self, call: TableCall, options: Options) -> AsyncIterator[Visit]:
        """Take the seat, or return to it after a crash."""
        assert self.feed.place is not None
        options = replace(options, name=clean_name(self.feed.place.name))
        async with visiting(PlayFixture(self.lobby, call), options) as visit:
            session = visit.session
            self.session = session
            session.subscribe(self.announce)
            session.spawn(self._keep_seat(session, call))
            try:
                yield visit
                if self.is_done_at_table and not session.snapshot.ending:
                    await session.until(
                        lambda: session.snapshot.ending or session.stopped, _CATCH_UP_SECONDS
                    )
                if session.snapshot.ending and not session.error:
                    self._left.add(call.code)
                    await session.end.linger()
                    self._drop_journal_if_counted(session)
            finally:
                self.session = None
                self.announce()
                # Whoever left because the host cheated did come, and must not lose the seat.
                self._report(Follow(self.event, call.code if call.code in self._left else ""))

    async def _keep_seat(self, session: Session, call: TableCall) -> None:
        """Tell the club how the table stands, and the table what the club says."""
        warned = False
        while True:
            log, place = session.log, self.feed.place
            if not _is_as_called(session, call):
                self._left.add(call.code)
                session.abandon()
                raise PitchError("The host opened another table than the club called for.")
            self._report(Follow(self.event, call.code, began=bool(log and log.head.number)))
            latest = place.call if place and place.call and place.call.code == call.code else None
            if place and not (latest or call.code in place.counted or session.snapshot.ending):
                session.abandon()
                raise PitchError("Your table was called off.")
            if latest and latest.time_up and log and not warned:
                warned = True
                session.do(partial(Table.call_time, secret=latest.time_up))
                session.notify("Time is up: this hand is the last.", warning=True)
            await self.changed()

    async def complete_records(self, options: Options) -> None:
        """Fetch the end of any game that was counted while this client was away."""
        counted = self.feed.place.counted if self.feed.place else ()
        for game in unfinished_games() if counted else ():
            if game.code in counted and game.code not in self._left and not game.in_use:
                self._left.add(game.code)
                async with visiting(Resume(game, options.level, self.lobby), options) as visit:
                    session = visit.session
                    await session.until(lambda: session.snapshot.ending, _CATCH_UP_SECONDS)  # noqa: B023
                    self._drop_journal_if_counted(session)

    def _drop_journal_if_counted(self, session: Session) -> None:
        """The record is saved, and the club can give the game's end to any seat that lacks it."""
        counted = self.feed.place.counted if self.feed.place else ()
        if session.snapshot.ending and session.plan.setup.code in counted:
            session.abandon()


def _is_as_called(session: Session, call: TableCall) -> bool:
    log = session.log
    seats_match = log is None or tuple(player.key for player in log.opening.players) == call.keys
    return seats_match and session.snapshot.terms in (None, terms_of(call))
