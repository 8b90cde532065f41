"""A replay as lines of text: printed whole, or stepped through by typing."""

import sys
from collections.abc import Sequence
from typing import Final

from pitchnet.cards import SUIT_NAMES, Card
from pitchnet.engine import Hand
from pitchnet.narration import Narrator, pretty_cards
from pitchnet.rules import rules_title
from pitchnet.sheet import Position, Sheet, positions
from pitchnet_client.console import say

_KEYS: Final = "Enter: forward. b: back. n: next hand. p: previous hand. c: the cards. q: quit."


def print_replay(sheet: Sheet, title: str) -> None:
    narrator = Narrator(sheet.rules, sheet.names)
    say(_heading(sheet, narrator, title))
    steps = positions(sheet)
    for position in steps:
        say("\n".join(_told(narrator, position)))
    if steps and steps[-1].result is None:
        say(f"The hand is unfinished. {_turn(narrator, steps[-1])}")


def step_replay(sheet: Sheet, title: str) -> None:
    """The sheet has at least one hand."""
    narrator, steps, here = Narrator(sheet.rules, sheet.names), positions(sheet), 0
    say("\n".join([_heading(sheet, narrator, title), _KEYS, *_told(narrator, steps[0])]))
    while (line := sys.stdin.readline()) and (key := line.strip().lower()[:1]) != "q":
        there = _moved(steps, here, key)
        if there is None:
            lines = [_KEYS]
        elif there == here and key != "c":
            lines = [f"That is the {'start' if key in ('b', 'p') else 'end'}. {_KEYS}"]
        elif there == here + 1 or steps[there].step == 0:
            lines = _told(narrator, steps[there])
        else:
            lines = _standing(narrator, steps[there])
        say("\n".join(lines))
        here = here if there is None else there


def _moved(steps: Sequence[Position], here: int, key: str) -> int | None:
    deals = [index for index, position in enumerate(steps) if position.step == 0]
    last = len(steps) - 1
    return {
        "": min(here + 1, last),
        "b": max(here - 1, 0),
        "n": min((index for index in deals if index > here), default=last),
        "p": max((index for index in deals if index < here), default=0),
        "c": here,
    }.get(key)


def _heading(sheet: Sheet, narrator: Narrator, title: str) -> str:
    return f"{title}: {rules_title(sheet.rules)}. {narrator.scores(sheet.scores)}"


def _told(narrator: Narrator, position: Position) -> list[str]:
    """What happened on the step to here, with the cards wherever they are new."""
    hand = position.open.hand
    if position.step == 0:
        dealt = f"Hand {position.hand_index + 1}. {position.lines[0]}"
        return ["", dealt, *_holdings(narrator, position)]
    lines = list(position.lines)
    if position.result:
        lines += narrator.result(position.result)
    elif hand.rules.exchange != "none" and hand.phase == "play" and not (hand.played or hand.out):
        lines += _holdings(narrator, position)
    return lines


def _standing(narrator: Narrator, position: Position) -> list[str]:
    """All of a position, for one who jumps to it."""
    hand = position.open.hand
    lines = [f"Hand {position.hand_index + 1}, after move {position.step}: {position.lines[0]}"]
    if position.result:
        return lines + narrator.result(position.result)
    lines += _holdings(narrator, position)
    trump = f"Trump is {SUIT_NAMES[hand.trump]}. " if hand.trump else ""
    trick = f"On the table: {pretty_cards([card for _, card in hand.trick])}. " * bool(hand.trick)
    return [*lines, f"{trump}{trick}{_turn(narrator, position)}"]


def _turn(narrator: Narrator, position: Position) -> str:
    return f"{narrator.seat(position.open.hand.turn)} is next."


def _holdings(narrator: Narrator, position: Position) -> list[str]:
    hand, layout = position.open.hand, position.open.layout
    return [
        f"  {narrator.seat(seat)}: {pretty_cards(_in_order(hand, held)) or 'no cards'}"
        for seat, held in enumerate(layout.held)
    ]


def _in_order(hand: Hand, cards: Sequence[Card]) -> list[Card]:
    """Trumps first, then suit by suit, each from the top."""
    trumps = [card for card in hand.trumps.order[::-1] if card in cards] if hand.trump else []
    return trumps + sorted((card for card in cards if card not in trumps), reverse=True)
