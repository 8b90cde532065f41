"""One stay at a table and its rematches, and whatever must be closed afterwards."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.table import Setup, Table
from pitchnet.wire.codec import encode
from pitchnet.wire.greeting import Intent
from pitchnet.wire.invite import Invite, LobbyAddress, Place, Relays
from pitchnet_client.bots import DEFAULT_LEVEL, LEVELS
from pitchnet_client.history.tally import series_line
from pitchnet_client.net.addresses import lan_addresses, one_address
from pitchnet_client.net.links import Caller, Links
from pitchnet_client.session.key_check import check_keys
from pitchnet_client.session.places import first_use_sentence, note_explained
from pitchnet_client.session.plan import Options, Plan
from pitchnet_client.session.regular import at_regular_table
from pitchnet_client.session.session import Opener, Session
from pitchnet_client.session.unfinished import reopen
from pitchnet_client.storage.home import journal_path
from pitchnet_client.storage.identity import load_identity
from pitchnet_client.storage.journal import Journal
from pitchnet_client.storage.regular_tables import RegularTable

if TYPE_CHECKING:
    from pitchnet_client.net.hall import Hall
    from pitchnet_client.net.meeting import Meeting

_ARRIVAL_SECONDS: Final = 1.0
"""A lobby that answers within this is never shown as being reconnected to."""
_SETTLE_SECONDS: Final = 8.0
"""How long a player stays for a regular table's records, or for the others to have it."""
_LAST_WORD_SECONDS: Final = 1.5
"""How long a host keeps its own lobby open for guests who are still comparing their logs."""


class Visit:
    """The network's modules are imported late, so that a practice game starts without them."""

    def __init__(self, options: Options, stack: AsyncExitStack) -> None:
        self.options = options
        self.identity = load_identity()
        self.session: Session | None = None
        self.meeting: Meeting | None = None
        self._stack = stack
        self._host_at_relays: Callable[[str, Caller], Links] | None = None

    @property
    def _caller(self) -> Caller:
        return Caller(self.identity, self.options.name, self.options.member_code)

    def plan(self, setup: Setup, place: Place, *, direct: bool = False) -> Plan:
        options = self.options
        return Plan(
            key=self.identity.key,
            setup=setup,
            level=options.level if options.level in LEVELS else None,
            lobby=place if isinstance(place, LobbyAddress) else None,
            relays=options.complete(place) if isinstance(place, Relays) else None,
            direct=direct and not options.relay_only,
            discovery=options.discovery,
            bind=options.bind,
            port=options.port or 0,
        )

    @asynccontextmanager
    async def hall(self, lobby: LobbyAddress) -> AsyncIterator["Hall"]:
        from pitchnet_client.net.hall import Hall

        hall = Hall(lobby, self._caller)
        try:
            await hall.open()
            yield hall
        finally:
            await hall.close()

    async def embed_lobby(self, bind: str | None, port: int | None) -> LobbyAddress:
        from pitchnet_client.net.embedded import own_lobby

        return await self._stack.enter_async_context(own_lobby(bind, port))

    async def meeting_of(self, table: RegularTable) -> "Meeting":
        from pitchnet_client.net.meeting import open_meeting

        if self.meeting is None:
            charter, bind, place = table.charter, self.options.bind, table.place
            if place is None and not self.options.discovery:
                raise PitchError(
                    "With --no-discovery, players on this network cannot find each other."
                )
            self.meeting = await self._stack.enter_async_context(
                open_meeting(
                    place, charter.secret, charter.keys, self._caller, bind, charter.barred
                )
            )
        return self.meeting

    def lock(self, code: str) -> Journal:
        journal = Journal(journal_path(code))
        self._stack.callback(journal.close)
        return journal

    async def begin(self, plan: Plan, journal: Journal | None, intent: Intent | None) -> Session:
        """With an `intent` the lobby must let this client in now. With none it is waited for."""
        unread = self._explain(plan.relays) if plan.relays and intent else ""
        links = await self._link(plan, early=intent is None)
        if links and intent:
            await links.open(intent)
        if links and plan.relays and links.relay_host:
            plan = _with_host(plan, plan.relays, links.relay_host)
        if journal:
            journal.create(encode(plan))
        session = await self._sit(plan, journal, (), links)
        if unread:
            session.notify(unread)
        return session

    def _explain(self, relays: Relays) -> str:
        """Say what new relays see before they are dialled. Give it back if it may go unread."""
        if not (sentence := first_use_sentence(relays)):
            return ""
        note_explained(relays)
        return "" if self.options.explain(sentence) else sentence

    async def resume(self, journal: Journal, level: str | None, place: Place = None) -> Session:
        """Return to a journal's game. `place` is where the table is now, if it may have moved."""
        plan, notes = reopen(journal, self.identity)
        options = self.options
        bind = options.bind or plan.bind
        plan = replace(
            plan,
            direct=plan.direct and not options.relay_only,
            discovery=plan.discovery and options.discovery,
            bind=bind,
            port=options.port or plan.port,
        )
        if plan.lobby and isinstance(place, LobbyAddress):
            plan = replace(plan, lobby=place)
        elif plan.relays and isinstance(place, Relays) and place.urls:
            plan = replace(plan, relays=replace(plan.relays, urls=place.urls))
        if plan.embedded and plan.lobby:
            plan = replace(
                plan, lobby=await self.embed_lobby(bind, options.port or plan.lobby.port)
            )
        chosen = level or plan.level or DEFAULT_LEVEL
        self.options = replace(options, name=plan.setup.name, level=chosen)
        session = await self._sit(plan, journal, notes, await self._link(plan))
        if not (level or plan.level):
            session.notify(f"The {chosen} bot plays, since --level exec:COMMAND was not repeated.")
        return session

    async def _link(self, plan: Plan, *, early: bool = False) -> Links | None:
        if plan.relays:
            links = await self._relay_links(plan, plan.relays, early)
        elif plan.lobby:
            links = self._lobby_links(plan, plan.lobby)
        else:
            return None
        self._stack.push_async_callback(links.close)
        return links

    def _lobby_links(self, plan: Plan, lobby: LobbyAddress) -> Links:
        from pitchnet_client.net.direct import DirectLinks
        from pitchnet_client.net.room import RoomLinks

        room = (lobby, plan.setup.code, self._caller)
        if plan.direct:
            return DirectLinks(*room, plan.bind, plan.port, opened=bool(plan.setup.hosting))
        return RoomLinks(*room)

    async def _relay_links(self, plan: Plan, relays: Relays, early: bool) -> Links:
        from pitchnet_client.net.transit.guest import GuestLinks
        from pitchnet_client.net.transit.host import lobby_at_relays

        if not plan.embedded:
            return GuestLinks(relays, plan.setup.code, self._caller, early=early)
        if self._host_at_relays is None:
            opener = lobby_at_relays(relays.urls, self.identity)
            self._host_at_relays = await self._stack.enter_async_context(opener)
        return self._host_at_relays(plan.setup.code, self._caller)

    async def _sit(
        self, plan: Plan, journal: Journal | None, notes: Sequence[bytes], links: Links | None
    ) -> Session:
        try:
            session = Session(
                self.identity, plan, self.options, journal, notes, links, _invite(plan)
            )
        except BaseException:
            if journal:
                journal.close(discard=not notes)
            raise
        self.session = session
        self._stack.push_async_callback(session.close)
        session.play_again = partial(self._rematch, session)
        session.move_on = partial(self._move_on, session)
        session.refresh()
        if links:
            self._go_online(session, links)
            await session.until(lambda: links.relayed or session.error, _ARRIVAL_SECONDS)
        if session.error:
            raise session.error
        return session

    def _go_online(self, session: Session, links: Links) -> None:
        from pitchnet_client.session.adverts import announce_nearby, attend_hall

        plan = session.plan
        session.spawn(links.run(session))
        session.spawn(check_keys(session))
        if not plan.setup.watching:
            session.spawn(attend_hall(session, self._caller, session.ladder))
        if plan.embedded and plan.discovery and plan.lobby and session.invite:
            session.spawn(announce_nearby(session, session.invite))
        if plan.setup.hosting:
            session.spawn(self._offer_to_members(session))

    async def _offer_to_members(self, session: Session) -> None:
        """Let the members of a regular table find this one, until its game is over."""
        await session.until(lambda: session.regular.table and not session.snapshot.ending)
        assert session.regular.table is not None
        # Only a table that was opened at a meeting gives way, so others must give way to this one.
        firm = self.meeting is None or bool(session.plan.earlier)
        try:
            meeting = await self.meeting_of(session.regular.table)
        except PitchError as error:
            session.notify(f"{error} The others need the invite.")
            return
        try:
            meeting.offer(session.invite, firm=firm)
            await session.until(lambda: session.log)
            meeting.offer(session.invite, firm=True)
            await session.until(lambda: session.snapshot.ending)
        finally:
            meeting.offer(None)

    async def _rematch(self, old: Session) -> Session:
        plan = old.rematch.plan(waiting=sorted(old.regular.waiting))
        plan = at_regular_table(plan, old.regular.table)
        old.do(Table.ask_for_rematch)
        gone = old.rematch.silent_host if old.rematch.host_has_gone else None
        await old.end.linger()
        await old.close()
        if old.error:
            raise old.error
        self.options = old.options
        journal = None if plan.setup.watching else self.lock(plan.setup.code)
        session = await self.begin(plan, journal, None)
        session.meet_again = old.meet_again
        session.notify(series_line(plan.earlier))
        if gone:
            told = f"{gone.name} has left, and there is no rematch without its host."
            session.notify(told, warning=True, holds=lambda: session.snapshot.terms is None)
        elif not plan.setup.hosting:
            told = "The rematch starts once everyone has asked for it."
            session.notify(told, holds=lambda: session.log is None)
        return session

    async def _move_on(self, old: Session, opener: Opener) -> Session:
        await old.end.linger()
        await old.close()
        return await self._stack.enter_async_context(opener(old.options))

    async def finish(self) -> None:
        if (session := self.session) is None:
            return
        await session.end.linger()
        if session.snapshot.ending:
            await session.until(lambda: session.stopped or session.regular.settled, _SETTLE_SECONDS)
        if session.error:
            raise session.error
        if (links := session.links) and session.plan.embedded and session.snapshot.ending:
            await links.until(lambda: not links.in_room, _LAST_WORD_SECONDS)


@asynccontextmanager
async def visiting(options: Options) -> AsyncIterator[Visit]:
    async with AsyncExitStack() as stack:
        visit = Visit(options, stack)
        yield visit
        await visit.finish()


def _with_host(plan: Plan, relays: Relays, host: bytes) -> Plan:
    """Keep to the host who answered, so that nobody else who has the words can stand in."""
    setup = replace(plan.setup, expected_host=plan.setup.expected_host or host)
    return replace(plan, relays=replace(relays, host=host), setup=setup)


def _invite(plan: Plan) -> Invite | None:
    if plan.relays:
        return Invite(plan.setup.code, Relays(plan.relays.urls))
    lobby = plan.lobby
    if lobby and plan.embedded and one_address(plan.bind) is None:
        lobby = replace(lobby, host=next(iter(lan_addresses()), lobby.host))
    return Invite(plan.setup.code, lobby) if lobby else None
