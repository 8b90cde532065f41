"""Leaving a game for good without spoiling the hand that is being played."""

from typing import Final

from pitchnet.table import Table
from pitchnet_client.session.driver import Driver
from pitchnet_client.session.mover import Mover

_HAND_OVER_SECONDS: Final = 5.0
"""How long to stay for a sign that the others have the hand-over."""


def leave_now(driver: Driver) -> None:
    """Say so first, so that the others may vote on the seat without waiting."""
    if driver.snapshot.stage == "playing":
        driver.do(Table.announce_leaving)
    driver.abandon()


def leave_after_hand(driver: Driver, mover: Mover) -> None:
    """A bot finishes the hand and takes the seat. Then the driver stops, as abandoned."""
    driver.do(Table.give_up_seat)
    driver.do(Table.announce_leaving)
    mover.autoplay = True
    driver.spawn(_go_once_replaced(driver))


async def _go_once_replaced(driver: Driver) -> None:
    await driver.until(lambda: driver.snapshot.me is None or driver.snapshot.ending)
    if driver.plan.embedded:  # The others meet in this client's lobby, so it stays to the end.
        await driver.until(lambda: driver.snapshot.ending)
    if driver.snapshot.ending:
        await driver.until(lambda: driver.snapshot.settled, _HAND_OVER_SECONDS)
    else:
        await driver.until(lambda: driver.snapshot.deal_stage != "commit", _HAND_OVER_SECONDS)
    driver.abandon()
