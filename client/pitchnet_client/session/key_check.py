"""Warns the player when a known name comes to the table with a new key.

The new key may be an impostor's. The names and keys of past games are in `KnownKeys`, and this
module adds those of the current game to them.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import Final, TypeAlias

from pitchnet.errors import PitchError
from pitchnet_client.session.driver import Driver
from pitchnet_client.storage.known_keys import KnownKeys
from pitchnet_client.storage.regular_tables import read_tables

WARNING_SECONDS: Final = 20.0
"""How long a warning may cover the status lines of a game. It stays among the notices."""

_NameAndKey: TypeAlias = tuple[str, bytes]


async def check_keys(driver: Driver) -> None:
    """Check each person who takes a seat against the known keys, until cancelled.

    Their names and keys are remembered once this client has a seat in the started game.
    """
    try:
        known = KnownKeys()
    except PitchError as error:
        driver.notify(str(error), warning=True)
        return
    checked: set[_NameAndKey] = set()
    remembered: set[_NameAndKey] = set()
    doubted: set[_NameAndKey] = set()
    names = driver.snapshot.names
    while True:
        if driver.snapshot.names != names:  # A regular table may have just vouched for someone.
            names = driver.snapshot.names
            doubted -= {person for person in doubted if _is_vouched_for(*person)}
        people = _other_people(driver)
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


def _other_people(driver: Driver) -> set[_NameAndKey]:
    """Return the name and key of each other person who has a seat."""
    people = set()
    for seat in driver.snapshot.seats:
        if seat and seat.kind == "human" and seat.key != driver.key:
            # The second Ben at a table is "Ben (2)" or "Ben (new)", and is most worth checking.
            name = re.sub(r" \((\d+|new)\)$", "", seat.name)
            people.add((name, seat.key))
    return people


def _is_vouched_for(name: str, key: bytes) -> bool:
    """Check whether a regular table has accepted `key` as the new key of its member `name`."""
    tables, _ = read_tables()
    charters = [table.charter for table in tables]
    return any(
        charter.first_key_of(key) != key and charter.names[key].casefold() == name.casefold()
        for charter in charters
    )


def _warn(driver: Driver, warning: str, is_doubted: Callable[[], bool]) -> None:
    """Show a warning while the key is in doubt, but only briefly once the game has started."""
    until = driver.now() + WARNING_SECONDS

    def holds() -> bool:
        return is_doubted() and (driver.log is None or driver.now() < until)

    driver.notify(warning, warning=True, holds=holds)
