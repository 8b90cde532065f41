"""What a host does: arrange the seats, start the game, set the rules, and send someone away.

Seats are typed, and so count from 1.
"""

from collections.abc import Callable
from functools import partial

from pitchnet.errors import IllegalActionError, UsageError
from pitchnet.parsing.typed import whole_number
from pitchnet.table import Table
from pitchnet_client.storage.house_rules import load_rules
from pitchnet_client.ui.controls.controls import Controls, Question, find_named
from pitchnet_client.ui.controls.dialogs import Menu, MenuItem


def seat_bot(controls: Controls, typed: str) -> None:
    seats = controls.session.snapshot.seats
    seat = _seat(controls, typed) if typed else seats.index(None) if None in seats else 0
    controls.session.do(lambda table: table.waiting_room.seat_bot(seat))


def fill_with_bots(controls: Controls) -> None:
    for _ in range(controls.session.snapshot.seats.count(None)):
        seat_bot(controls, "")


def swap(controls: Controls, typed: str) -> None:
    """Swap two seats, or give a seat to someone who has none: `2 4`, or `2 Eve`."""
    first, _, second = typed.partition(" ")
    seat = _seat(controls, first)
    unseated = {guest.name: guest.key for guest in controls.status.evening.unseated}
    if unseated and second and whole_number(second) is None:
        give_seat(controls, seat, find_named(second, unseated))
    else:
        other = _seat(controls, second)
        controls.session.do(lambda table: table.waiting_room.swap(seat, other))


def give_seat(controls: Controls, seat: int, key: bytes) -> None:
    controls.session.do(lambda table: table.waiting_room.give_seat(seat, key))


def start(controls: Controls) -> None:
    fill_with_bots(controls)
    controls.session.do(Table.start)


def remove(controls: Controls, typed: str) -> Menu[Callable[[], Question | None]] | None:
    """Take a bot out of a seat, or send a person away. With no name, give the choices."""
    status = controls.status
    seats = status.snapshot.seats
    deeds: dict[str, Callable[[], None]] = {}
    for guest in status.evening.others:
        deeds[guest.name] = partial(controls.visit.remove, guest.key)
    for seat in seats:
        if seat and seat.kind != "bot" and seat.key != controls.visit.key:
            deeds[seat.name] = partial(controls.visit.remove, seat.key)
    if not typed:
        if not deeds:
            raise IllegalActionError("Nobody else is here.")
        items: list[MenuItem[Callable[[], Question | None]]] = [
            MenuItem("Nobody, go back", lambda: None)
        ]
        for name, deed in deeds.items():
            items.append(MenuItem(name, partial(_ask_to_remove, name, deed), id=f"remove {name}"))
        intro = "Whom do you send away? The invite changes, so that they cannot come back."
        return Menu("Remove someone", items, [intro])
    if status.arranging:
        if typed not in deeds and whole_number(typed) is not None:
            remove_bot(controls, _seat(controls, typed))
            return None
        for number, seat in enumerate(seats):
            if seat and seat.kind == "bot":
                deeds[seat.name] = partial(remove_bot, controls, number)
    find_named(typed, deeds)()
    return None


def _ask_to_remove(name: str, deed: Callable[[], None]) -> Question:
    """Ask again, since a slip of one row would send the wrong person away for the evening."""
    answers: list[MenuItem[Callable[[], str | None]]] = [
        MenuItem("No, go back", lambda: None),
        MenuItem(f"Yes: remove {name}", deed),
    ]
    warning = f"{name} cannot come back tonight, even with the new invite."
    return Menu(f"Remove {name}", answers, [warning])


def remove_bot(controls: Controls, seat: int) -> None:
    controls.session.do(lambda table: table.waiting_room.remove_bot(seat))


def rules(controls: Controls, typed: str) -> list[str] | str | None:
    """Give the rules in force or, with a name, make those the rules of the next game."""
    status = controls.status
    if not typed:
        return [f"{heading}. {' '.join(texts)}" for heading, texts in status.rules_sections]
    if not status.may_set_rules:
        raise IllegalActionError("Only the host sets the rules, before a game or after one.")
    try:
        chosen = load_rules(typed)
    except UsageError as error:
        raise IllegalActionError(str(error)) from None
    if chosen == status.evening.next_rules:
        return "Those are the rules already."
    controls.visit.set_rules(chosen)
    return None


def _seat(controls: Controls, typed: str) -> int:
    number = whole_number(typed)
    count = len(controls.session.snapshot.seats)
    if number is None or not 1 <= number <= count:
        raise IllegalActionError(f"Give a seat's number, from 1 to {count}.")
    return number - 1
