"""What the people of a party are called on a screen."""

from collections.abc import Mapping

from pitchnet.party.messages import Roll
from pitchnet.table import Player, Snapshot
from pitchnet.table.log.opening import display_names
from pitchnet.table.peer.snapshot import known_name


def shown_names(roll: Roll, snapshot: Snapshot, known: Mapping[bytes, str]) -> dict[bytes, str]:
    """Return a name for each person, by key, that is safe to show and unlike the others.

    A seated player keeps the name that the table shows. `known` is a regular table's names, each of
    which is shown for its own key alone.
    """
    seats = [seat for seat in snapshot.seats if seat]
    names = {seat.key: seat.name for seat in seats if seat.kind != "bot"}
    unseated = [person for person in roll.people if person.key not in names]
    everyone = [Player(seat.key, seat.key, seat.name) for seat in seats]
    everyone += [Player(person.key, person.key, person.name) for person in unseated]
    for person, name in zip(unseated, display_names(everyone)[len(seats) :], strict=True):
        names[person.key] = known_name(person.key, name, known, names.values())
    return names
