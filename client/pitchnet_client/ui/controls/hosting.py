"""The commands of a host: arrange the seats, start the game, set the rules, and send someone away.

A parameter called `typed` is the text after the command's name, in which seats count from 1. A
parameter called `seat` counts from 0.
"""

from collections.abc import Callable
from functools import partial

from pitchnet.errors import IllegalActionError, UsageError
from pitchnet.parsing.typed import whole_number
from pitchnet.table import Table
from pitchnet_client.storage.house_rules import load_rules
from pitchnet_client.ui.controls.controls import Controls, find_named
from pitchnet_client.ui.controls.replies import (
    PageReply,
    QuestionReply,
    Reply,
    ReplyOption,
    TextReply,
)


def seat_bot(controls: Controls, typed: str) -> None:
    """Put a bot in the seat that was typed or, if none was, in the first empty seat."""
    seats = controls.session.snapshot.seats
    if typed:
        seat = _read_seat(controls, typed)
    elif None in seats:
        seat = seats.index(None)
    else:
        seat = 0  # The table refuses this, and says why.
    controls.session.call_table(lambda table: table.waiting_room.seat_bot(seat))


def fill_with_bots(controls: Controls) -> None:
    """Put a bot in every empty seat."""
    for _ in range(controls.session.snapshot.seats.count(None)):
        seat_bot(controls, "")


def swap(controls: Controls, typed: str) -> None:
    """Swap two seats, or give a seat to someone who has none: `2 4`, or `2 Eve`."""
    first, _, second = typed.partition(" ")
    seat = _read_seat(controls, first)
    unseated = {guest.name: guest.key for guest in controls.status.evening.unseated}
    if second and whole_number(second) is None:
        if not unseated:
            raise IllegalActionError("Everyone has a seat. To swap two, give both seats' numbers.")
        give_seat(controls, seat, find_named(second, unseated))
    else:
        other = _read_seat(controls, second)
        controls.session.call_table(lambda table: table.waiting_room.swap(seat, other))


def give_seat(controls: Controls, seat: int, key: bytes) -> None:
    """Seat the person with this public key, who has no seat yet."""
    controls.session.call_table(lambda table: table.waiting_room.give_seat(seat, key))


def start(controls: Controls) -> None:
    """Start the game, with bots in any empty seats."""
    fill_with_bots(controls)
    controls.session.call_table(Table.start)


def remove(controls: Controls, typed: str) -> Reply:
    """Send the named person away, or take a bot out of its seat. With no name, ask whom."""
    status = controls.status
    seats = status.snapshot.seats
    removals: dict[str, Callable[[], None]] = {}
    for guest in status.evening.others:
        removals[guest.name] = partial(controls.visit.remove, guest.key)
    for seat in seats:
        if seat and seat.kind != "bot" and seat.key != controls.visit.key:
            removals[seat.name] = partial(controls.visit.remove, seat.key)
    if not typed:
        return _ask_whom_to_remove(removals)
    if status.arranges_seats:
        if typed not in removals and whole_number(typed) is not None:
            remove_bot(controls, _read_seat(controls, typed))
            return None
        for number, seat in enumerate(seats):
            if seat and seat.kind == "bot":
                removals[seat.name] = partial(remove_bot, controls, number)
    removal = find_named(typed, removals)
    removal()
    return None


def _ask_whom_to_remove(removals: dict[str, Callable[[], None]]) -> QuestionReply:
    if not removals:
        raise IllegalActionError("Nobody else is here.")
    options = [ReplyOption("Nobody, go back")]
    for name, removal in removals.items():
        options.append(
            ReplyOption(name, partial(_confirm_removal, name, removal), f"remove {name}")
        )
    text = "Whom do you send away? The invite changes, so that they cannot come back."
    return QuestionReply("Remove someone", text, options)


def _confirm_removal(name: str, removal: Callable[[], None]) -> QuestionReply:
    """Ask again, since a slip of one row would send the wrong person away for the evening."""
    options = [ReplyOption("No, go back"), ReplyOption(f"Yes: remove {name}", removal)]
    warning = f"{name} cannot come back tonight, even with the new invite."
    return QuestionReply(f"Remove {name}", warning, options)


def remove_bot(controls: Controls, seat: int) -> None:
    """Take the bot out of this seat."""
    controls.session.call_table(lambda table: table.waiting_room.remove_bot(seat))


def show_or_set_rules(controls: Controls, typed: str) -> Reply:
    """Return the rules in force or, given the name of some rules, set them for the next game."""
    status = controls.status
    if not typed:
        sections = status.rules_sections
        return PageReply([f"{heading}. {' '.join(texts)}" for heading, texts in sections])
    if not status.may_set_rules:
        raise IllegalActionError("Only the host sets the rules, before a game or after one.")
    try:
        chosen = load_rules(typed)
    except UsageError as error:
        raise IllegalActionError(str(error)) from None
    if chosen == status.evening.next_rules:
        return TextReply("Those are the rules already.")
    controls.visit.set_rules(chosen)
    return None


def _read_seat(controls: Controls, typed: str) -> int:
    number = whole_number(typed)
    count = len(controls.session.snapshot.seats)
    if number is None or not 1 <= number <= count:
        raise IllegalActionError(f"Give a seat's number, from 1 to {count}.")
    return number - 1
