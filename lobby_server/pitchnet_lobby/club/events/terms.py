"""The table that a fixture asks for. Its players are called to it, and its record must match it."""

from pitchnet.identity import Identity, digest
from pitchnet.table import Terms
from pitchnet.table.log.opening import time_limit_of
from pitchnet.wire.events import TableCall
from pitchnet_lobby.club.events.model import Event, Fixture, is_house_bot


def call_for(event: Event, fixture: Fixture, referee: Identity) -> TableCall:
    """Build a fixture's call to the table. It uses stored data only, so a restart repeats it."""
    hosts = [seat for seat, person in enumerate(fixture.players) if not is_house_bot(person)]
    secret = digest("time-up", referee.sign("time-up", fixture.code.encode()))
    usual = Terms(event.rules).grace_seconds
    return TableCall(
        fixture.code,
        event.rules,
        referee.key,
        grace_seconds=min(usual, event.grace_seconds or usual),
        keys=fixture.keys,
        host=hosts[fixture.attempt % len(hosts)],
        time_limit=time_limit_of(secret) if event.round_seconds else None,
        time_up=secret if fixture.time_up else None,
    )
