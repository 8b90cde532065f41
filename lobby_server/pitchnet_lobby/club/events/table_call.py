"""Building the call that seats a fixture's players: the table's room, terms, keys and host.

The hall sends the call to the players. The club builds it again to check the game's record.
"""

from pitchnet.identity import Identity, digest
from pitchnet.table import Terms
from pitchnet.table.log.opening import time_limit_of
from pitchnet.wire.events import TableCall
from pitchnet_lobby.club.events.model import Event, Fixture, is_house_bot


def call_for(event: Event, fixture: Fixture, referee: Identity) -> TableCall:
    """Build a fixture's call to the table. It uses stored data only, so a restart repeats it.

    Each attempt at the fixture has another host, who is never a house bot. If the event has a time
    limit, the call carries the hash of a secret, and the secret itself once time is up.
    """
    human_seats = [seat for seat, person in enumerate(fixture.players) if not is_house_bot(person)]
    time_up_secret = digest("time-up", referee.sign("time-up", fixture.code.encode()))
    usual_grace = Terms(event.rules).grace_seconds
    return TableCall(
        fixture.code,
        event.rules,
        referee.key,
        grace_seconds=min(usual_grace, event.grace_seconds or usual_grace),
        keys=fixture.keys,
        host=human_seats[fixture.attempt % len(human_seats)],
        time_limit=time_limit_of(time_up_secret) if event.round_seconds else None,
        time_up=time_up_secret if fixture.time_up else None,
    )
