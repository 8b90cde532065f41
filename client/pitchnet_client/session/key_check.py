"""Warns of a known name under a new key, and remembers the keys of those who play."""

import re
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
    while True:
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
                _warn(driver, warning)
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


def _warn(driver: Driver, warning: str) -> None:
    until = driver.now() + WARNING_SECONDS
    driver.notify(warning, warning=True, holds=lambda: driver.log is None or driver.now() < until)
