"""One stay at a table and its rematches, and whatever must be closed afterwards."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from pitchnet.table import Setup, Table
from pitchnet.wire.codec import encode
from pitchnet.wire.greeting import Intent
from pitchnet.wire.invite import Invite, LobbyAddress
from pitchnet_client.bots import DEFAULT_LEVEL, LEVELS
from pitchnet_client.net.addresses import lan_addresses, one_address
from pitchnet_client.net.links import Caller, Links
from pitchnet_client.session.key_check import check_keys
from pitchnet_client.session.plan import Options, Plan
from pitchnet_client.session.session import Session
from pitchnet_client.session.unfinished import reopen
from pitchnet_client.storage.home import journal_path
from pitchnet_client.storage.identity import load_identity
from pitchnet_client.storage.journal import Journal

if TYPE_CHECKING:
    from pitchnet_client.net.hall import Hall

_ARRIVAL_SECONDS: Final = 1.0
"""A lobby that answers within this is never shown as being reconnected to."""
_LAST_WORD_SECONDS: Final = 1.5
"""How long a host keeps its own lobby open for guests who are still comparing their logs."""


class Visit:
    """The network's modules are imported late, so that a practice game starts without them."""

    def __init__(self, options: Options, stack: AsyncExitStack) -> None:
        self.options = options
        self.identity = load_identity()
        self.session: Session | None = None
        self._stack = stack

    @property
    def _caller(self) -> Caller:
        return Caller(self.identity, self.options.name, self.options.member_code)

    def plan(self, setup: Setup, lobby: LobbyAddress | None, *, direct: bool = False) -> Plan:
        options = self.options
        return Plan(
            key=self.identity.key,
            setup=setup,
            level=options.level if options.level in LEVELS else None,
            lobby=lobby,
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

    def lock(self, code: str) -> Journal:
        journal = Journal(journal_path(code))
        self._stack.callback(journal.close)
        return journal

    async def begin(self, plan: Plan, journal: Journal | None, intent: Intent | None) -> Session:
        """With an `intent` the lobby must let this client in now. With none it is waited for."""
        links = self._link(plan)
        if links and intent:
            await links.open(intent)
        if journal:
            journal.create(encode(plan))
        return await self._sit(plan, journal, (), links)

    async def resume(
        self, journal: Journal, level: str | None, lobby: LobbyAddress | None = None
    ) -> Session:
        """`lobby` is where the table is now, if it may have moved."""
        plan, notes = reopen(journal, self.identity)
        options = self.options
        bind = options.bind or plan.bind
        plan = replace(
            plan,
            direct=plan.direct and not options.relay_only,
            discovery=plan.discovery and options.discovery,
            bind=bind,
            port=options.port or plan.port,
            lobby=plan.lobby and (lobby or plan.lobby),
        )
        if plan.embedded and plan.lobby:
            plan = replace(
                plan, lobby=await self.embed_lobby(bind, options.port or plan.lobby.port)
            )
        chosen = level or plan.level or DEFAULT_LEVEL
        self.options = replace(options, name=plan.setup.name, level=chosen)
        session = await self._sit(plan, journal, notes, self._link(plan))
        if not (level or plan.level):
            session.notify(f"The {chosen} bot plays, since --level exec:COMMAND was not repeated.")
        return session

    def _link(self, plan: Plan) -> Links | None:
        if plan.lobby is None:
            return None
        from pitchnet_client.net.direct import DirectLinks
        from pitchnet_client.net.room import RoomLinks

        room = (plan.lobby, plan.setup.code, self._caller)
        opened = bool(plan.setup.hosting)
        links = (
            DirectLinks(*room, plan.bind, plan.port, opened) if plan.direct else RoomLinks(*room)
        )
        self._stack.push_async_callback(links.close)
        return links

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
        if plan.embedded and plan.discovery and session.invite:
            session.spawn(announce_nearby(session, session.invite))

    async def _rematch(self, old: Session) -> Session:
        old.do(Table.ask_for_rematch)
        await old.end.linger()
        await old.close()
        if old.error:
            raise old.error
        plan = replace(old.plan, setup=old.rematch.setup(), public=False)
        self.options = replace(self.options, pace=old.mover.pace)
        journal = None if plan.setup.watching else self.lock(plan.setup.code)
        session = await self.begin(plan, journal, None)
        if not plan.setup.hosting:
            told = "The rematch starts once everyone has asked for it."
            session.notify(told, holds=lambda: session.log is None)
        return session

    async def finish(self) -> None:
        if (session := self.session) is None:
            return
        await session.end.linger()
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


def _invite(plan: Plan) -> Invite | None:
    lobby = plan.lobby
    if lobby and plan.embedded and one_address(plan.bind) is None:
        lobby = replace(lobby, host=next(iter(lan_addresses()), lobby.host))
    return Invite(plan.setup.code, lobby) if lobby else None
