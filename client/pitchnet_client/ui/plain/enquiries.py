"""Plain mode's answers to the commands that change nothing, such as `cards` and `score`.

Each function returns the lines to print, or raises `IllegalActionError` if it has none.
"""

from collections.abc import Callable
from typing import Final

from pitchnet.engine import awards, pips_by_side
from pitchnet.errors import IllegalActionError
from pitchnet.identity import fingerprint
from pitchnet.rules.labels import POINT_LABELS
from pitchnet.wording.narration import pretty_cards, progress_words
from pitchnet.wording.text import counted, listed, true_keys
from pitchnet_client.ui.controls.commands import available_commands
from pitchnet_client.ui.controls.deals import cards_of
from pitchnet_client.ui.controls.facts import link_words
from pitchnet_client.ui.controls.status import Status, notice_words
from pitchnet_client.ui.plain.commentary import card_lines, narrator_for
from pitchnet_client.ui.plain.moves import position_words, trick_words

_MOVE_HELP: Final = (
    "Type a move: pass, bid 3, misdeal, trump S, call AS, discard 2C 9D or play AS. The first "
    "word may be left out, so 3, spades and 10h work too. Or type one of these:"
)


def position_lines(status: Status) -> list[str]:
    """List the cards that the player may see, the bid, trump, the trick, and whose turn it is."""
    snapshot = status.snapshot
    narrator = narrator_for(snapshot)
    hand = snapshot.hand
    if hand is None:
        raise IllegalActionError("No hand is under way.")
    position = position_words(narrator, hand)
    if hand.phase != "over" and hand.turn != snapshot.me:
        position += f" It is {narrator.names[hand.turn]}'s turn."
    return [*card_lines(snapshot), position]


def last_trick_lines(status: Status) -> list[str]:
    """Tell the last finished trick, which may be in an earlier hand."""
    snapshot = status.snapshot
    for past in [None, *reversed(snapshot.past)]:
        hand = past.hand if past else snapshot.hand
        if hand and hand.tricks:
            narrator = narrator_for(snapshot, past)
            trick = hand.tricks[-1]
            return [f"Last trick: {trick_words(narrator, trick.plays)}. {narrator.trick(trick)}"]
    raise IllegalActionError("No trick has been played yet.")


def last_deal_lines(status: Status) -> list[str]:
    """Tell what each seat was dealt, drew and threw in the last audited hand."""
    past = next((past for past in reversed(status.snapshot.past) if past.transcript), None)
    if past is None:
        raise IllegalActionError("No hand has been finished yet.")
    narrator = narrator_for(status.snapshot, past)
    lines = [f"Hand {status.snapshot.hand_number(past.number)} was dealt so:"]
    for seat in range(past.hand.rules.players):
        groups = (f"{verb} {pretty_cards(cards)}" for verb, cards in cards_of(past, seat).items())
        lines.append(f"  {narrator.seat(seat)}: {'; '.join(groups).removeprefix('dealt ')}")
    return lines


def fingerprint_lines(status: Status) -> list[str]:
    """List the fingerprint of each person's key."""
    return [f"{name}'s fingerprint is {fingerprint(key)}." for key, name in status.people.items()]


def point_lines(status: Status) -> list[str]:
    """Tell who has each point so far in this hand."""
    snapshot = status.snapshot
    hand = snapshot.hand
    if hand is None or not hand.tricks:
        raise IllegalActionError("No trick has been taken in this hand yet.")
    narrator = narrator_for(snapshot)
    lines = ["So far in this hand:"]
    camps = {camp: narrator.camp(hand, camp, capital=False) for camp in sorted(hand.camps)}
    for name, award in awards(hand).items():
        if name == "game":
            pips = pips_by_side(hand)
            where = "; ".join(f"{who} {counted(pips[camp], 'pip')}" for camp, who in camps.items())
        elif award.card is None or award.side is None:
            where = "not played"
        else:
            where = f"{award.card.pretty}, to {camps[award.side]}"
        lines.append(f"  {POINT_LABELS[name]}: {where}.")
    return lines


def score_lines(status: Status) -> list[str]:
    """Tell the result of each hand, the score, and how long the game lasts."""
    snapshot = status.snapshot
    game = snapshot.game
    assert game is not None
    lines = []
    for past in snapshot.past:
        outcome = "void."
        if past.result:
            narrator = narrator_for(snapshot, past)
            outcome = f"{narrator.verdict(past.result)} {narrator.scores(past.result.scores)}"
        lines.append(f"Hand {snapshot.hand_number(past.number)}: {outcome}")
    narrator = narrator_for(snapshot)
    rules = narrator.rules
    goal = f"The game is to {rules.target}."
    if rules.hands:
        number = game.hands_played + 1 if game.winner is None else game.hands_played
        goal = f"This is {progress_words(rules, number)}."
    return [*lines, f"{narrator.scores(game.scores)} {goal}"]


def seat_lines(status: Status) -> list[str]:
    """List who has each seat, who has none, and how many only watch."""
    lines = [_seat_line(status, number) for number in range(len(status.snapshot.seats))]
    evening = status.evening
    unseated = [
        "you" if guest is evening.me else guest.name for guest in status.people_without_seats
    ]
    if unseated:
        lines.append(f"Without a seat: {listed(unseated)}.")
    if evening.watchers:
        lines.append(f"Watching: {evening.watchers}.")
    return lines


def _seat_line(status: Status, number: int) -> str:
    snapshot = status.snapshot
    rules = status.terms.rules
    seat = snapshot.seats[number]
    hints = {taken.seat: taken.count for taken in snapshot.hints}
    partners = rules.clockwise_from(number)[rules.sides :: rules.sides]
    away = counted(round(status.absences.get(number, 0)), "second")
    tags = {
        "you": number == snapshot.me,
        "bot": seat and seat.kind != "human",
        "host": seat and seat.name == status.evening.host and not snapshot.practice,
        **{f"partner of seat {other + 1}": True for other in partners},
        "has yet to accept open hands": number in snapshot.unwilling,
        f"away for {away}": number in status.absences,
        f"has taken {counted(hints.get(number, 0), 'hint')}": number in hints,
    }
    notes = ", ".join(true_keys(tags))
    line = f"Seat {number + 1}: {seat.name if seat else 'empty'}"
    return f"{line} ({notes})" if notes else line


def who_lines(status: Status) -> list[str]:
    """List the seats, whom the table is waiting for, and how the player is connected."""
    snapshot = status.snapshot
    waits = [f"The table is waiting for {snapshot.names[wait.seat]}." for wait in snapshot.waits]
    return [*seat_lines(status), *waits, link_words(status)]


def chat_lines(status: Status, first: int = 0) -> list[str]:
    """Return the chat that is not muted, from the line whose number is `first`."""
    return [f"[chat] {line.name}: {line.text}" for line in status.chat if line.number >= first]


def help_lines(status: Status) -> list[str]:
    """List the commands that are available now, and how to type a move."""
    rows = [f"  {command.usage}: {command.summary}" for command in available_commands(status)]
    return [_MOVE_HELP if status.playing else "You can type:", *rows]


ANSWERS: Final[dict[str, Callable[[Status], list[str]]]] = {
    "cards": position_lines,
    "last": last_trick_lines,
    "deal": last_deal_lines,
    "keys": fingerprint_lines,
    "points": point_lines,
    "score": score_lines,
    "who": who_lines,
    "help": help_lines,
    "invite": lambda status: [f"invite: {status.invite}"],
    "chatlog": lambda status: chat_lines(status) or ["Nobody has said anything."],
    "notices": lambda status: [*map(notice_words, status.notices)] or ["There has been no notice."],
}
"""By the name of each such command, the function that answers it."""
