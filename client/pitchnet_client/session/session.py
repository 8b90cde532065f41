"""One game at one table: a driver, and the subscribers that follow it."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import TypeAlias

from msgspec.structs import replace

from pitchnet.identity import Identity
from pitchnet.table.chat import ChatLine
from pitchnet.wire.invite import Invite
from pitchnet_client.net.links import Links
from pitchnet_client.session.driver import Driver
from pitchnet_client.session.game_end import GameEnd
from pitchnet_client.session.ladder import Ladder
from pitchnet_client.session.leaving import Leaving
from pitchnet_client.session.mover import Mover
from pitchnet_client.session.plan import Options, Plan
from pitchnet_client.session.regular import Regular
from pitchnet_client.session.rematch import Rematch
from pitchnet_client.storage.chat import load_chat, save_chat
from pitchnet_client.storage.journal import Journal

Opener: TypeAlias = Callable[[Options], AbstractAsyncContextManager["Session"]]


class Session(Driver):
    """The subscribers are made first, so each has followed a change before a screen hears of it."""

    play_again: Callable[[], Awaitable["Session"]]
    """Closes this session and opens its rematch. The visit provides it."""
    move_on: Callable[[Opener], Awaitable["Session"]]
    """Closes this session and opens another, until the end of the same visit."""
    meet_again: Callable[[Options], Awaitable["Session"]] | None = None
    """At a regular table, closes this session and looks for the others again."""

    def __init__(
        self,
        identity: Identity,
        plan: Plan,
        options: Options,
        journal: Journal | None,
        notes: Sequence[bytes],
        links: Links | None,
        invite: Invite | None,
    ) -> None:
        super().__init__(identity, plan, journal, notes, links)
        self.invite = invite
        self._options = options
        self.ladder = Ladder(self)
        self.end = GameEnd(self, self.ladder, resumed=bool(notes))
        self.mover = Mover(self, options)
        self.leaving = Leaving(self, self.mover)
        self.rematch = Rematch(self)
        self.regular = Regular(self, self.rematch)
        if journal and links:
            self._table.restore_chat(chat := load_chat(journal.path) if notes else ())
            self.spawn(_keep_chat(self, journal.path, chat))

    @property
    def options(self) -> Options:
        """For the table that follows this one: with the name and the pace as they now are."""
        return replace(self._options, pace=self.mover.pace)

    def rename(self, name: str) -> None:
        self.do(lambda table: table.rename(name))
        self._options = replace(self._options, name=name)

    async def close(self) -> None:
        self._callbacks.clear()
        if self.plan.setup.hosting and self.snapshot.stage == "waiting" and not self.end.resumable:
            self.do(lambda table: table.waiting_room.close())
        try:
            await super().close()
        finally:
            self.mover.close()
            if self._journal:
                self._journal.close(discard=not self.end.resumable)


async def _keep_chat(driver: Driver, journal: Path, saved: tuple[ChatLine, ...]) -> None:
    while True:
        if driver.snapshot.chat[-1:] not in ((), saved[-1:]):
            save_chat(journal, saved := driver.snapshot.chat)
        await driver.changed()
