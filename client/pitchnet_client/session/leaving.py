"""Leaving a game for good without spoiling the hand that is being played."""

from typing import Final

from pitchnet.table import Table
from pitchnet_client.session.driver import Driver
from pitchnet_client.session.mover import Mover

_HAND_OVER_SECONDS: Final = 5.0
"""How long to stay for a sign that the others have the hand-over."""


class Departure:
    def __init__(self, driver: Driver, mover: Mover) -> None:
        self.begun = False
        self._driver = driver
        self._mover = mover

    @property
    def may_hand_over(self) -> bool:
        """Whether others are here to finish the hand with, at a table that takes a bot."""
        driver, snapshot = self._driver, self._driver.snapshot
        clients = [seat for seat in snapshot.seats if seat and seat.kind != "bot"]
        all_here = len(clients) > 1 and all(seat.away_since is None for seat in clients)
        is_playing = snapshot.stage == "playing" and snapshot.me is not None
        return is_playing and all_here and not (driver.rated or self.begun)

    def at_once(self) -> None:
        """Say so first, so that the others may vote on the seat without waiting."""
        if self._driver.snapshot.stage == "playing":
            self._driver.do(Table.announce_leaving)
        self._driver.abandon()

    def after_hand(self) -> None:
        """A bot finishes the hand and takes the seat. Then the driver stops, as abandoned."""
        self.begun = True
        self._driver.do(lambda table: table.announce_leaving(after_hand=True))
        self._driver.do(Table.give_up_seat)
        self._mover.autoplay = True
        self._driver.spawn(self._go_once_replaced())

    async def _go_once_replaced(self) -> None:
        driver = self._driver
        await driver.until(lambda: driver.snapshot.me is None or driver.snapshot.ending)
        if driver.snapshot.ending:
            await driver.until(lambda: driver.snapshot.settled, _HAND_OVER_SECONDS)
        else:
            await driver.until(lambda: driver.snapshot.deal_stage != "commit", _HAND_OVER_SECONDS)
        driver.abandon()
