"""Advice on bidding a hand of real cards: reads what the player typed, and formats the hint.

`pitchnet advise` and its menu use this. The functions that read text raise `NotationError`, with a
sentence for the player.
"""

import re
from typing import Any

from msgspec.structs import replace

from pitchnet.actions import MOON, Bid, Pass, parse_action
from pitchnet.bots.advice import Hint, WeighedMove
from pitchnet.bots.figures import figures
from pitchnet.cards import SUIT_NAMES, parse_cards
from pitchnet.engine import Cards, Hand, View
from pitchnet.errors import IllegalActionError, NotationError
from pitchnet.parsing.typed import describe_value
from pitchnet.rules import Rules
from pitchnet.wording.narration import move_words
from pitchnet.wording.text import counted


def read_cards(rules: Rules, text: str) -> Cards:
    """Parse the player's cards, which must be one whole deal from the deck of these rules."""
    cards = parse_cards(text)
    for card in cards:
        if not rules.in_deck(card):
            raise NotationError(f"{card.pretty} is not in the deck of these rules.")
        if cards.count(card) > 1:
            raise NotationError(f"{card.pretty} is there twice.")
    if len(cards) != rules.deal:
        dealt = counted(rules.deal, "card")
        raise NotationError(f"These rules deal {dealt} to each player, and you gave {len(cards)}.")
    return cards


def read_bids(rules: Rules, text: str) -> Hand:
    """Parse the bids so far, such as `pass, 2`, and return the hand after them.

    The bids begin at the dealer's left, which is seat 0, and must leave the auction unfinished.
    """
    hand = Hand.start(rules, rules.players - 1)
    for word in re.findall(r"[^\s,;]+", text.lower()):
        if word in ("bid", "none"):
            continue
        if word not in ("pass", "p", "moon") and not re.fullmatch(r"[0-9]{1,2}", word):
            raise NotationError(
                f"{describe_value(word)} is not a bid. Write the bids so far like: pass 2."
            )
        try:
            hand = hand.after(Pass() if word[0] == "p" else parse_action(f"bid {word}"))
        except IllegalActionError as error:
            raise NotationError(f"The bid {word} cannot come there. {error}") from None
        if hand.phase != "bid":
            raise NotationError("Those bids end the bidding. Give only the bids before your turn.")
    return hand


def read_scores(rules: Rules, text: str) -> tuple[int, ...]:
    """Parse the scores: the player's own side first, then the others clockwise.

    `7-5` is 7 to 5, and an empty text is no score.
    """
    spaced = re.sub(r"(?<=\d)-| to ", " ", text)  # A dash after a digit is not a minus sign.
    words = re.findall(r"[^\s,;:]+", spaced) or ["0"] * rules.sides
    if len(words) != rules.sides or not all(re.fullmatch(r"-?[0-9]{1,5}", word) for word in words):
        example = " ".join(map(str, range(rules.sides + 1, 1, -1)))
        raise NotationError(f"Give {rules.sides} scores, your own first, like: {example}.")
    return tuple(map(int, words))


def typed_view(rules: Rules, cards: str, bids: str, scores: str, hands_played: int = 0) -> View:
    """Build the view of the player whose turn it is to bid, from the three typed texts."""
    hand = read_bids(rules, bids)
    own_first = read_scores(rules, scores)
    by_side = tuple(own_first[(side - hand.turn) % rules.sides] for side in range(rules.sides))
    return View(hand, hand.turn, by_side, read_cards(rules, cards), (), hands_played)


def _in_order(hint: Hint) -> Hint:
    """Return the hint with the pass first among its options, and then the bids from the lowest."""

    def bid_value(option: WeighedMove) -> int:
        return option.action.value if isinstance(option.action, Bid) else 0

    return replace(hint, options=tuple(sorted(hint.options, key=bid_value)))


def advice_lines(hint: Hint) -> list[str]:
    """Format a hint as lines of text: the advice, the best trump and each bid's figures."""
    lines = [f"Advice: {move_words(hint.action)}. {hint.reason}"]
    if hint.trump:
        lines.append(f"Best trump: {SUIT_NAMES[hint.trump]}.")
    return [*lines, "", *figures(_in_order(hint).options)] if hint.options else lines


def advice_json(hint: Hint) -> dict[str, Any]:
    """Format a hint as the object that `pitchnet advise --json` prints."""
    options = _in_order(hint).options
    passing = next((option for option in options if option.action == Pass()), None)
    return {
        "action": str(hint.action),
        "reason": hint.reason,
        "trump": hint.trump,
        "pass": None if passing is None else round(passing.worth, 2),
        "bids": [
            {
                "bid": "moon" if option.action.value == MOON else option.action.value,
                "chance": round(option.made, 3),
                "worth": round(option.worth, 2),
            }
            for option in options
            if isinstance(option.action, Bid)
        ],
    }
