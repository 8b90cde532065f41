"""What runs beside a networked session: its links, its adverts, and its part in the ladder."""

from pitchnet.rules import rules_title
from pitchnet.table import Snapshot
from pitchnet.wire.hall import Advert, Advertise
from pitchnet_client.net.hall import Hall
from pitchnet_client.net.links import Links
from pitchnet_client.net.lobby import Caller
from pitchnet_client.net.nearby import NearbyTable
from pitchnet_client.session.ladder import Ladder
from pitchnet_client.session.session import Session
from pitchnet_client.session.strangers import check_keys


def take_up_duties(session: Session, links: Links, caller: Caller) -> None:
    plan = session.plan
    session.spawn(links.run(session))
    session.spawn(links.keep_offering(plan.bind, plan.port, opened_table=bool(plan.setup.hosting)))
    session.spawn(check_keys(session))
    if not plan.setup.watching:
        session.spawn(_attend_hall(session, caller))
    if plan.embedded and plan.discovery:
        session.spawn(_announce_nearby(session))


async def _attend_hall(session: Session, caller: Caller) -> None:
    def rated() -> bool:
        return bool(session.snapshot.terms and session.snapshot.terms.rated)

    await session.until(lambda: session.plan.public or rated())
    assert session.plan.lobby is not None
    hall = Hall(session.plan.lobby, caller)
    hall.stay()
    try:
        if rated():
            session.spawn(Ladder(session, hall).run())
            session.spawn(_warn_of_bots(session))
        listed = None
        while True:
            advert = _advert(session.plan.setup.code, session.snapshot)
            if session.plan.public and advert != listed:
                hall.wish(Advertise(listed := advert))
            await session.changed()
    finally:
        await hall.close()


async def _warn_of_bots(session: Session) -> None:
    def has_bot() -> bool:
        return any(seat and seat.kind != "human" for seat in session.snapshot.seats)

    while True:
        await session.until(has_bot)
        session.notify("A game with a bot is not rated.", warning=True, holds=has_bot)
        await session.until(lambda: not has_bot())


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


async def _announce_nearby(session: Session) -> None:
    from pitchnet_client.net.discovery import DiscoveryError, announcer

    plan, invite, shown = session.plan, session.invite, None
    assert invite is not None

    def table() -> NearbyTable | None:
        if (advert := _advert(invite.code, session.snapshot)) is None:
            return None
        title = rules_title(advert.rules)
        return NearbyTable(invite, plan.setup.name, title, advert.free_seats, advert.started)

    try:
        async with announcer(plan.bind) as announce:
            while True:
                await session.until(lambda: table() != shown)
                await announce(shown := table())
    except DiscoveryError as error:
        session.notify(f"{error} Guests need the invite.")
