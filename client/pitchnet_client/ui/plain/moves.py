"""Plain mode's wording of a hand and a turn, and its reading of a typed move.

The game, the replay and the tutorial share these.
"""

from collections.abc import Sequence
from contextlib import suppress

from pitchnet.actions import Action, Bid, parse_action
from pitchnet.bots import Hint
from pitchnet.cards import SUIT_NAMES, Card
from pitchnet.engine import Hand, View, playable
from pitchnet.errors import NotationError
from pitchnet.wording.narration import (
    Narrator,
    bid_words,
    move_words,
    pretty_cards,
    sort_for_display,
)
from pitchnet.wording.text import listed


def card_names(hand: Hand, cards: Sequence[Card]) -> str:
    """Return the names of these cards in the order of a hand, or "no cards"."""
    return pretty_cards(sort_for_display(cards, hand)) or "no cards"


def holding_lines(narrator: Narrator, hand: Hand, cards: Sequence[Sequence[Card]]) -> list[str]:
    """Return a line for each seat that lists its cards. `cards` is indexed by seat."""
    return [f"  {narrator.seat(seat)}: {card_names(hand, own)}" for seat, own in enumerate(cards)]


def position_words(narrator: Narrator, hand: Hand) -> str:
    """Describe the bid, the trump, any called card and the cards on the table."""
    auction = hand.auction
    parts = []
    if auction.high is None:
        parts.append("Nobody has bid.")
    else:
        parts.append(f"{narrator.seat(hand.pitcher)} bid {bid_words(hand.rules, auction.high)}.")
    if hand.trump:
        parts.append(f"Trump is {SUIT_NAMES[hand.trump]}.")
    if hand.called is not None:
        parts.append(narrator.partnership(hand))
    if hand.trick:
        parts.append(f"On the table: {trick_words(narrator, hand.trick)}.")
    return " ".join(parts)


def trick_words(narrator: Narrator, trick: Sequence[tuple[int, Card]]) -> str:
    """Return who played what in a trick: `Ben A♠, you 2♠`."""
    return ", ".join(f"{narrator.seat(seat, capital=False)} {card.pretty}" for seat, card in trick)


def turn_question(view: View) -> str:
    """Return what the seat on turn may do, as the words that follow "Your turn: "."""
    hand = view.hand
    if hand.phase == "bid":
        stuck = "as the stuck dealer, " if hand.auction.is_stuck(hand.rules) else ""
        return f"{stuck}{listed([str(action) for action in view.legal], 'or')}."
    if hand.phase == "trump":
        return "name trump: trump C, trump D, trump H or trump S."
    if hand.phase == "call":
        trumps = card_names(hand, hand.trumps.order)
        return f"call a trump, whose holder will be your partner: {trumps}."
    if hand.phase == "discard":
        return _discard_question(view)
    allowed, duty = playable(hand, view.cards)
    if not allowed:
        return "you have no trump left: out."
    if hand.trump is None:
        return "lead any card. Its suit becomes trump."
    if not duty:
        return f"{'play' if hand.trick else 'lead'} any card."
    return f"{duty}: {listed([card.pretty for card in sort_for_display(allowed, hand)], 'or')}."


def _discard_question(view: View) -> str:
    choice = view.discard_choice
    hand = view.hand
    if choice.least < choice.most:
        but = ""
        if hand.called is not None and hand.called in view.cards:
            but = f" but {hand.called.pretty}"
        return f"type discard and any cards{but} to exchange, or discard alone to keep them all."
    parts = [card_names(hand, choice.must)] if choice.must else []
    if choice.may:
        parts.append(f"{choice.least - len(choice.must)} of {card_names(hand, choice.may)}")
    return f"discard {', and '.join(parts) or 'nothing'}."


def read_move(line: str, phase: str) -> Action:
    """Parse a typed move, whose verb may be left out in its phase: `3`, `spades` or `2c 9d`."""
    verb = "play" if phase == "over" else phase
    if line.strip():
        with suppress(NotationError):
            return parse_action(f"{verb} {line}")
    return parse_action(line)


def hint_lines(hint: Hint) -> list[str]:
    """Return a hint's move and reason and, for a bid, the chance of making each bid."""
    lines = [f"Hint: {move_words(hint.action)}. {hint.reason}"]
    chances = [f"{Bid(bid)}, {chance:.0%}" for bid, chance in hint.chances.items()]
    return [*lines, f"The chance of making each: {'; '.join(chances)}."] if chances else lines
