"""`Session`: one game at one table, made of a driver and the subscribers that follow it."""

from collections.abc import Sequence

from pitchnet.identity import Identity
from pitchnet_client.session.driver import Driver, Links
from pitchnet_client.session.game_end import GameEnd
from pitchnet_client.session.ladder import LadderReporter
from pitchnet_client.session.leaving import Departure
from pitchnet_client.session.mover import Mover
from pitchnet_client.session.plan import GamePlan, Options
from pitchnet_client.storage.journal import Journal


class Session(Driver):
    """A driver together with the parts that every game needs.

    `ladder` reports a rated game, `end` saves the record, `mover` makes automatic moves and
    `leaving` gives up the seat. They are made first, so each has dealt with a change before any
    screen hears of it.
    """

    def __init__(
        self,
        identity: Identity,
        plan: GamePlan,
        options: Options,
        journal: Journal | None,
        notes: Sequence[bytes],
        links: Links | None,
    ) -> None:
        super().__init__(identity, plan, journal, notes, links)
        self.ladder = LadderReporter(self)
        self.end = GameEnd(self, self.ladder, resumed=bool(notes))
        self.mover = Mover(self, options)
        self.leaving = Departure(self, self.mover)

    def shut(self) -> None:
        """Stop at once and close the journal, deleting it unless the game can be resumed."""
        self._callbacks.clear()
        self.stop()
        self.mover.close()
        if self._journal:
            self._journal.close(discard=not self.end.resumable)

    async def close(self) -> None:
        """Do what `shut` does, and then wait for the session's tasks to end."""
        self.shut()
        await super().close()
