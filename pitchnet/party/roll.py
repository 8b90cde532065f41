"""The changes that a host makes to its roll."""

from collections.abc import Collection

from msgspec.structs import replace

from pitchnet.party.messages import MAX_PEOPLE, MAX_REMOVED, MAX_SECRETS, Roll, RollEntry

_LATEST_ARRIVAL = 2**60 - 1


def with_person(roll: Roll, entry: RollEntry, present: Collection[bytes]) -> Roll:
    """Bring someone's line up to date, or add it in place of the earliest who has gone."""
    people = list(roll.people)
    if known := roll.person(entry.key):
        address = entry.address or known.address
        people[people.index(known)] = replace(entry, arrived=known.arrived, address=address)
        return replace(roll, people=tuple(people))
    arrived = min(max(entry.arrived, people[-1].arrived + 1), _LATEST_ARRIVAL)
    if len(people) == MAX_PEOPLE:
        needed = {roll.host, *present, *roll.game.players}
        spare = next((person for person in people if person.key not in needed), None)
        if spare is None and entry.key != roll.host:
            return roll
        people.remove(spare or people[-1])
    return replace(roll, people=(*people, replace(entry, arrived=arrived)))


def without_person(
    roll: Roll, key: bytes, departed: Collection[bytes], invite: str, secret: bytes
) -> Roll:
    """Bar a key, and change the invite and the secret so that it cannot come back as another."""
    # Whoever has left may be another key of the same stranger's. One who is only cut off stays.
    dropped = {key} | (set(departed) - roll.game.players - {roll.host})
    return replace(
        roll,
        invite=invite,
        people=tuple(person for person in roll.people if person.key not in dropped),
        secrets=(*roll.secrets, secret)[-MAX_SECRETS:],
        removed=(*roll.removed, key)[-MAX_REMOVED:],
    )
