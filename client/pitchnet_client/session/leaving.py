"""Leaving a game for good: at once, or after a bot has finished the player's hand."""

from typing import Final

from pitchnet.table import Table
from pitchnet_client.session.driver import Driver
from pitchnet_client.session.mover import Mover

_HAND_OVER_SECONDS: Final = 5.0
"""How long to wait for a sign that the other seats know that a bot has taken this one."""


class Departure:
    """Carries out the player's decision to leave a game for good."""

    def __init__(self, driver: Driver, mover: Mover) -> None:
        self.begun = False
        """Whether `after_hand` has been called, so that the player is on the way out."""
        self._driver = driver
        self._mover = mover

    @property
    def may_hand_over(self) -> bool:
        """Whether `after_hand` is possible: the game is unrated, and all its players are here."""
        snapshot = self._driver.snapshot
        clients = [seat for seat in snapshot.seats if seat and seat.kind != "bot"]
        all_here = len(clients) > 1 and all(seat.away_since is None for seat in clients)
        is_playing = snapshot.stage == "playing" and snapshot.me is not None
        return is_playing and all_here and not (self._driver.rated or self.begun)

    def at_once(self) -> None:
        """Abandon the game now. Tell the others first, so that they can vote without waiting."""
        if self._driver.snapshot.stage == "playing":
            self._driver.call_table(Table.announce_leaving)
        self._driver.abandon()

    def after_hand(self) -> None:
        """Have a bot finish the hand and take the seat, and then abandon the game."""
        self.begun = True
        self._driver.call_table(lambda table: table.announce_leaving(after_hand=True))
        self._driver.call_table(Table.give_up_seat)
        self._mover.autoplay = True
        self._driver.spawn(self._abandon_once_replaced())

    async def _abandon_once_replaced(self) -> None:
        driver = self._driver
        await driver.until(lambda: driver.snapshot.me is None or driver.snapshot.ending)
        if driver.snapshot.ending:
            await driver.until(lambda: driver.snapshot.settled, _HAND_OVER_SECONDS)
        else:
            await driver.until(lambda: driver.snapshot.deal_stage != "commit", _HAND_OVER_SECONDS)
        driver.abandon()
