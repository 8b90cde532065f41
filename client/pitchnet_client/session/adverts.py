"""Makes a table known: in its lobby's hall, and on the LAN."""

from pitchnet.rules import rules_title
from pitchnet.table import Snapshot
from pitchnet.wire.hall import Advert, Advertise
from pitchnet.wire.invite import Invite
from pitchnet_client.net.hall import Hall
from pitchnet_client.net.links import Caller
from pitchnet_client.net.nearby import NearbyTable
from pitchnet_client.session.driver import Driver
from pitchnet_client.session.ladder import Ladder


async def attend_hall(driver: Driver, caller: Caller, ladder: Ladder) -> None:
    """List a public table, and connect a rated one to its referee."""
    await driver.until(lambda: driver.plan.public or driver.rated)
    assert driver.plan.lobby is not None
    hall = Hall(driver.plan.lobby, caller)
    hall.stay()
    try:
        driver.spawn(ladder.run(hall) if driver.rated else _report_unlisted(driver, hall))
        listed = None
        while True:
            advert = _advert(driver.plan.setup.code, driver.snapshot)
            if driver.plan.public and advert != listed:
                hall.wish(Advertise(listed := advert))
            await driver.changed()
    finally:
        await hall.close()


async def _report_unlisted(driver: Driver, hall: Hall) -> None:
    await hall.until(lambda: hall.error)
    driver.notify(f"{hall.error} The table is not listed, so guests need the invite.")


def _advert(code: str, snapshot: Snapshot) -> Advert | None:
    if snapshot.terms is None or snapshot.ending:
        return None
    return Advert(
        code,
        snapshot.terms.rules,
        players=tuple(seat.name for seat in snapshot.seats if seat),
        free_seats=snapshot.seats.count(None),
        started=snapshot.stage != "waiting",
        rated=snapshot.terms.rated,
        watchable=snapshot.terms.spectators,
    )


async def announce_nearby(driver: Driver, invite: Invite) -> None:
    from pitchnet_client.net.discovery import DiscoveryError, announcer

    plan, shown = driver.plan, None

    def table() -> NearbyTable | None:
        if (advert := _advert(invite.code, driver.snapshot)) is None:
            return None
        title = rules_title(advert.rules)
        return NearbyTable(invite, plan.setup.name, title, advert.free_seats, advert.started)

    try:
        async with announcer(plan.bind) as announce:
            while True:
                await driver.until(lambda: table() != shown)
                await announce(shown := table())
    except DiscoveryError as error:
        driver.notify(f"{error} Guests need the invite.")
