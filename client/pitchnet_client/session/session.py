"""One game at one table: a driver, and the subscribers that follow it."""

from collections.abc import Awaitable, Callable, Sequence

from pitchnet.identity import Identity
from pitchnet.wire.invite import Invite
from pitchnet_client.net.links import Links
from pitchnet_client.session.driver import Driver
from pitchnet_client.session.game_end import GameEnd
from pitchnet_client.session.ladder import Ladder
from pitchnet_client.session.mover import Mover
from pitchnet_client.session.plan import Options, Plan
from pitchnet_client.session.rematch import Rematch
from pitchnet_client.storage.journal import Journal


class Session(Driver):
    """The subscribers are made first, so each has followed a change before a screen hears of it."""

    play_again: Callable[[], Awaitable["Session"]]
    """Closes this session and opens its rematch. The visit provides it."""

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
        self.ladder = Ladder(self)
        self.end = GameEnd(self, self.ladder, resumed=bool(notes))
        self.mover = Mover(self, options)
        self.rematch = Rematch(self)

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
