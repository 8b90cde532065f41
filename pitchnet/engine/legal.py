"""The rules that depend on a seat's own cards: which it may play or discard, and the misdeal.

Each function takes the public `Hand` and the `cards` of the seat on turn. The checks that need no
knowledge of those cards are in `Hand.check`.
"""

from collections.abc import Sequence
from typing import TypeAlias

from msgspec import Struct

from pitchnet.actions import Action, Call, Discard, Misdeal, NameTrump, Out, Play
from pitchnet.cards import SUIT_NAMES, SUITS, Card
from pitchnet.engine.hand import Hand
from pitchnet.errors import IllegalActionError
from pitchnet.rules import POINTS, Rules
from pitchnet.wording.text import listed

Cards: TypeAlias = tuple[Card, ...]


class DiscardChoice(Struct, frozen=True):
    """The discards that are open to a seat.

    A legal discard has every card of `must`, any cards of `may`, and from `least` to `most` cards
    in all.
    """

    must: Cards
    may: Cards
    least: int
    most: int


def discard_choice(hand: Hand, cards: Cards) -> DiscardChoice:
    """Return which of its cards the seat on turn must and may discard, and how many."""
    allowed = hand.discard_range()
    discardable = tuple(card for card in cards if card != hand.called)
    if not hand.rules.limits_discards:
        most = min(allowed[-1], len(discardable))
        return DiscardChoice(must=(), may=discardable if most else (), least=allowed[0], most=most)
    trumps = hand.trumps
    plain = tuple(card for card in discardable if card not in trumps)
    small_trumps = tuple(card for card in trumps.among(discardable) if card not in trumps.precious)
    point_trumps = tuple(card for card in discardable if card in trumps.precious)
    count = max(allowed[0], len(plain)) if hand.keeps_only_trumps else allowed[0]
    # Each tier must be used up before the next, so the only choice is within the last one needed.
    must: Cards = ()
    for tier in (plain, small_trumps, point_trumps):
        if len(must) + len(tier) > count:
            may = tier if len(must) < count else ()
            return DiscardChoice(must, may, least=count, most=count)
        must += tier
    return DiscardChoice(must, may=(), least=count, most=count)


def _too_good_for_misdeal(rules: Rules, cards: Cards) -> Cards:
    """Return the cards that rule out a misdeal: all but the 4s to 9s that can carry no point."""
    worthless = set("456789") - {POINTS[name].rank for name in rules.points}
    return tuple(card for card in cards if card.rank not in worthless)


def playable(hand: Hand, cards: Cards) -> tuple[Cards, str]:
    """Return the cards that the seat on turn may play, and the rule that limits them.

    The rule is a phrase that completes "You must ...", or "" if any card may be played.
    """
    rules = hand.rules
    if hand.trump is None:
        return cards, ""
    if hand.called is not None and hand.called in cards:
        return (hand.called,), "play the called card"
    trumps = hand.trumps.among(cards)
    if rules.follow == "trumps-only":
        return trumps, "play a trump" if hand.trick else "lead a trump"
    led = hand.led
    if led is None:
        must_lead_trump = not hand.tricks and rules.first_lead == "trump" and trumps
        return (trumps, "lead a trump") if must_lead_trump else (cards, "")
    if led == hand.trump:
        return (trumps, "follow with a trump") if trumps else (cards, "")
    following = tuple([card for card in cards if card.suit == led and card not in trumps])
    if following and trumps and rules.follow == "suit-or-trump":
        return following + trumps, f"follow {SUIT_NAMES[led]} or trump"
    if following:
        return following, f"follow {SUIT_NAMES[led]}"
    if trumps and rules.follow == "suit-then-trump":
        return trumps, f"trump, having no {SUIT_NAMES[led]}"
    return cards, ""


def legal_actions(hand: Hand, cards: Cards) -> tuple[Action, ...]:
    """Return every action that the seat on turn may take.

    Discards are too many to list, so one empty `Discard()` stands for them: see `discard_choice`.
    """
    match hand.phase:
        case "bid":
            bids = hand.auction.legal(hand.rules)
            may_claim = hand.rules.misdeal and hand.is_first_turn_to_bid
            if may_claim and not _too_good_for_misdeal(hand.rules, cards):
                return (*bids, Misdeal())
            return bids
        case "trump":
            return tuple(map(NameTrump, SUITS))
        case "call":
            return tuple(map(Call, reversed(hand.trumps.order)))
        case "discard":
            return (Discard(),)
        case "play":
            allowed, _ = playable(hand, cards)
            return tuple(map(Play, allowed)) or (Out(),)
        case "over":
            return ()


def check_cards(hand: Hand, cards: Cards, action: Action) -> None:
    """Raise `IllegalActionError` if these cards forbid the action. `Hand.check` checks the rest."""
    match hand.phase, action:
        case "bid", Misdeal() if hand.rules.misdeal:
            if good := _too_good_for_misdeal(hand.rules, cards):
                raise IllegalActionError(
                    f"There is no misdeal: you hold {_card_names(good, 'and')}."
                )
        case "discard", Discard(discarded):
            _check_held(cards, discarded)
            _check_discard(hand, cards, discarded)
        case "play", Play(card):
            _check_held(cards, (card,))
            allowed, duty = playable(hand, cards)
            if allowed and card not in allowed:
                raise IllegalActionError(f"You must {duty}: {_card_names(allowed, 'or')}.")
        case "play", Out() if hand.rules.follow == "trumps-only":
            allowed, duty = playable(hand, cards)
            if allowed:
                raise IllegalActionError(f"You must {duty}: {_card_names(allowed, 'or')}.")


def _check_held(cards: Cards, used: Cards) -> None:
    for index, card in enumerate(used):
        if card not in cards:
            raise IllegalActionError(f"You do not hold {card.pretty}.")
        if card in used[:index]:
            raise IllegalActionError(f"You named {card.pretty} twice.")


def _check_discard(hand: Hand, cards: Cards, discarded: Cards) -> None:
    if hand.called is not None and hand.called in discarded:
        raise IllegalActionError(f"You must keep {hand.called.pretty}, the called card.")
    choice = discard_choice(hand, cards)
    if kept := [card for card in choice.must if card not in discarded]:
        raise IllegalActionError(f"You must discard {_card_names(kept, 'and')}.")
    if barred := [card for card in discarded if card not in choice.must + choice.may]:
        raise IllegalActionError(f"You must keep {_card_names(barred, 'and')}.")
    if choice.least == choice.most != len(discarded):
        raise IllegalActionError(
            f"You must discard {choice.least} of your cards, not {len(discarded)}."
        )


def _card_names(cards: Sequence[Card], conjunction: str) -> str:
    return listed([card.pretty for card in cards], conjunction)
