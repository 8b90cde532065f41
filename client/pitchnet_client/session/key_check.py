"""Warns of a known name under a new key, and remembers the keys of those who play."""

import re

from pitchnet.errors import PitchError
from pitchnet_client.session.driver import Driver
from pitchnet_client.storage.known_keys import KnownKeys


async def check_keys(driver: Driver) -> None:
    try:
        known = KnownKeys()
    except PitchError as error:
        driver.notify(str(error), warning=True)
        return
    checked: set[tuple[str, bytes]] = set()
    remembered: set[tuple[str, bytes]] = set()
    while True:
        # The second Ben at a table is shown as "Ben (2)", and is the one most worth checking.
        people = {
            (re.sub(r" \(\d\)$", "", seat.name), seat.key)
            for seat in driver.snapshot.seats
            if seat and seat.kind == "human" and seat.key != driver.key
        }
        for name, key in sorted(people - checked):
            checked.add((name, key))
            if warning := known.warning(name, key):
                driver.notify(warning, warning=True)
        if not people <= remembered and driver.had_seat:
            known.remember(sorted(people))
            remembered |= people
        await driver.changed()
