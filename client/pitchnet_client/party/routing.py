"""Works out from a party what its venue must know: whom to connect to, and what to advertise."""

from typing import Final

from pitchnet.party.messages import Roll
from pitchnet.party.party import Party
from pitchnet.table import Snapshot
from pitchnet.wire.hall import Advert
from pitchnet_client.regular.meeting import meeting_code
from pitchnet_client.venues import RoomName, Route

_MAX_RIVALS: Final = 3
"""How many rival hosts' home rooms a host enters at a time."""


def route_for(party: Party, entry_code: str) -> Route:
    """Return the route for a party. Until it has a roll, that is the room of `entry_code` alone."""
    company = party.company
    roll = party.roll
    secret = company.table_secret
    if roll is None:
        return Route(entry_code, table_secret=secret, barred=company.barred)
    entry_codes = []
    if roll.invite != roll.home:
        entry_codes.append(roll.invite)
    if secret:
        entry_codes.append(meeting_code(secret))
    return Route(
        home=roll.home,
        entry_codes=tuple(entry_codes),
        leader=party.leader,
        roll=roll,
        welcome=frozenset(company.welcome),
        barred=company.barred,
        table_secret=secret,
        rival_homes=_rival_homes(party, roll),
    )


def _rival_homes(party: Party, roll: Roll) -> tuple[RoomName, ...]:
    """Return the home room of each member in reach who hosts a party that was founded apart."""
    company = party.company
    if not (party.hosting and company.table_secret):
        return ()
    homes = []
    for key in sorted(company.presences):
        their_roll = company.claim_of(key)
        if their_roll and their_roll.home != roll.home and company.is_member(key):
            homes.append(RoomName(key, their_roll.home))
    return tuple(homes[:_MAX_RIVALS])


def advert_for(party: Party, snapshot: Snapshot) -> Advert | None:
    """Return what strangers may be told of the current game, or None unless this client hosts."""
    if not party.hosting or party.roll is None or snapshot.terms is None:
        return None
    return Advert(
        party.roll.invite,
        snapshot.terms.rules,
        players=tuple(seat.name for seat in snapshot.seats if seat),
        free_seats=snapshot.seats.count(None),
        started=snapshot.stage != "waiting",
        rated=snapshot.terms.rated,
        watchable=snapshot.terms.spectators,
    )
