"""Adding a person to a party's roll, which is the host's list of who belongs, and removing one."""

from collections.abc import Collection

from msgspec.structs import replace

from pitchnet.party.messages import MAX_PEOPLE, MAX_REMOVED, MAX_SECRETS, Roll, RollEntry

_LATEST_ARRIVAL = 2**60 - 1


def with_person(roll: Roll, entry: RollEntry, present: Collection[bytes]) -> Roll:
    """Return the roll with this person's entry brought up to date, or added.

    On a full roll the newcomer replaces the earliest arrival who is not `present`, hosting or
    seated. If there is none, only the host is added.
    """
    people = list(roll.people)
    if known := roll.person(entry.key):
        address = entry.address or known.address
        people[people.index(known)] = replace(entry, arrived=known.arrived, address=address)
        return replace(roll, people=tuple(people))
    arrived = min(max(entry.arrived, people[-1].arrived + 1), _LATEST_ARRIVAL)
    if len(people) == MAX_PEOPLE:
        needed = {roll.host, *present, *roll.game.players}
        replaceable = next((person for person in people if person.key not in needed), None)
        if replaceable is None and entry.key != roll.host:
            return roll
        people.remove(replaceable or people[-1])
    return replace(roll, people=(*people, replace(entry, arrived=arrived)))


def without_person(
    roll: Roll, key: bytes, departed: Collection[bytes], invite: str, secret: bytes
) -> Roll:
    """Return the roll with a key barred, and with a new invite and secret.

    Changing both keeps the person from coming back under another key. `departed` is the keys that
    have said they are leaving, which also come off the roll unless they host or have a seat.
    """
    # Whoever has left may be another key of the same stranger's. One who is only cut off stays.
    dropped = {key} | (set(departed) - roll.game.players - {roll.host})
    return replace(
        roll,
        invite=invite,
        people=tuple(person for person in roll.people if person.key not in dropped),
        secrets=(*roll.secrets, secret)[-MAX_SECRETS:],
        removed=(*roll.removed, key)[-MAX_REMOVED:],
    )
