"""Warns of a known name under a new key, and remembers the keys of those who play."""

import re
from collections.abc import Callable
from functools import partial
from typing import Final

from pitchnet.errors import PitchError
from pitchnet_client.session.driver import Driver
from pitchnet_client.storage.known_keys import KnownKeys
from pitchnet_client.storage.regular_tables import read_tables

WARNING_SECONDS: Final = 20.0
"""How long a warning may cover the status lines of a game. It stays among the notices."""


async def check_keys(driver: Driver) -> None:
    try:
        known = KnownKeys()
    except PitchError as error:
        driver.notify(str(error), warning=True)
        return
    checked: set[tuple[str, bytes]] = set()
    remembered: set[tuple[str, bytes]] = set()
    doubted: set[tuple[str, bytes]] = set()
    names = driver.snapshot.names
    while True:
        if driver.snapshot.names != names:  # A regular table may have just vouched for someone.
            names = driver.snapshot.names
            doubted -= {person for person in doubted if _is_vouched_for(*person)}
        # The second Ben at a table is "Ben (2)" or "Ben (new)", and is most worth checking.
        people = {
            (re.sub(r" \((\d+|new)\)$", "", seat.name), seat.key)
            for seat in driver.snapshot.seats
            if seat and seat.kind == "human" and seat.key != driver.key
        }
        for name, key in sorted(people - checked):
            checked.add((name, key))
            warning = known.warning(name, key)
            if warning and not _is_vouched_for(name, key):
                doubted.add((name, key))
                _warn(driver, warning, partial(doubted.__contains__, (name, key)))
        if not people <= remembered and driver.had_seat:
            known.remember(sorted(people))
            remembered |= people
        await driver.changed()


def _is_vouched_for(name: str, key: bytes) -> bool:
    """Say whether one of the player's regular tables counts this key as that earlier member."""
    charters = [table.charter for table in read_tables()[0]]
    return any(
        charter.person(key) != key and charter.names[key].casefold() == name.casefold()
        for charter in charters
    )


def _warn(driver: Driver, warning: str, is_doubted: Callable[[], bool]) -> None:
    until = driver.now() + WARNING_SECONDS

    def holds() -> bool:
        return is_doubted() and (driver.log is None or driver.now() < until)

    driver.notify(warning, warning=True, holds=holds)
