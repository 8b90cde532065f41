"""What the seat on turn may do with the cards that it holds."""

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
    """A legal discard is all of `must`, and enough of `may` to make `least` to `most` cards."""

    must: Cards
    may: Cards
    least: int
    most: int


def discard_choice(hand: Hand, cards: Cards) -> DiscardChoice:
    allowed = hand.discard_range()
    free = tuple(card for card in cards if card != hand.called)
    if not hand.rules.limits_discards:
        most = min(allowed[-1], len(free))
        return DiscardChoice((), free if most else (), allowed[0], most)
    trumps = hand.trumps
    plain = tuple(card for card in free if card not in trumps)
    small = tuple(card for card in free if card in trumps and card not in trumps.precious)
    precious = tuple(card for card in free if card in trumps.precious)
    count = max(allowed[0], len(plain)) if hand.keeps_only_trumps else allowed[0]
    must: Cards = ()
    for tier in (plain, small, precious):
        if len(must) + len(tier) > count:
            return DiscardChoice(must, tier if len(must) < count else (), count, count)
        must += tier
    return DiscardChoice(must, (), count, count)


def spoil_misdeal(rules: Rules, cards: Cards) -> Cards:
    """The cards that are too good for a misdeal: all but the 4s to 9s of no listed point's rank."""
    worthless = set("456789") - {POINTS[name].rank for name in rules.points}
    return tuple(card for card in cards if card.rank not in worthless)


def playable(hand: Hand, cards: Cards) -> tuple[Cards, str]:
    """The cards that may be played, and the duty that narrows them ("" if none does)."""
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
    """Every legal action; but where a discard is due, a bare `Discard()` stands for them all."""
    match hand.phase:
        case "bid":
            bids = hand.auction.legal(hand.rules)
            may_claim = hand.rules.misdeal and hand.is_first_turn_to_bid
            return (
                (*bids, Misdeal()) if may_claim and not spoil_misdeal(hand.rules, cards) else bids
            )
        case "trump":
            return tuple(map(NameTrump, SUITS))
        case "call":
            return tuple(map(Call, reversed(hand.trumps.order)))
        case "discard":
            return (Discard(),)
        case "play":
            return tuple(map(Play, playable(hand, cards)[0])) or (Out(),)
        case "over":
            return ()


def check_cards(hand: Hand, cards: Cards, action: Action) -> None:
    """Raise `IllegalActionError` if these cards forbid the action. `Hand.check` checks the rest."""
    match hand.phase, action:
        case "bid", Misdeal() if hand.rules.misdeal:
            if good := spoil_misdeal(hand.rules, cards):
                raise IllegalActionError(f"There is no misdeal: you hold {_named(good, 'and')}.")
        case "discard", Discard(thrown):
            _check_held(cards, thrown)
            _check_discard(hand, cards, thrown)
        case "play", Play(card):
            _check_held(cards, (card,))
            allowed, duty = playable(hand, cards)
            if allowed and card not in allowed:
                raise IllegalActionError(f"You must {duty}: {_named(allowed, 'or')}.")
        case "play", Out() if hand.rules.follow == "trumps-only":
            allowed, duty = playable(hand, cards)
            if allowed:
                raise IllegalActionError(f"You must {duty}: {_named(allowed, 'or')}.")


def _check_held(cards: Cards, used: Cards) -> None:
    for index, card in enumerate(used):
        if card not in cards:
            raise IllegalActionError(f"You do not hold {card.pretty}.")
        if card in used[:index]:
            raise IllegalActionError(f"You named {card.pretty} twice.")


def _check_discard(hand: Hand, cards: Cards, thrown: Cards) -> None:
    if hand.called is not None and hand.called in thrown:
        raise IllegalActionError(f"You must keep {hand.called.pretty}, the called card.")
    choice = discard_choice(hand, cards)
    if kept := [card for card in choice.must if card not in thrown]:
        raise IllegalActionError(f"You must discard {_named(kept, 'and')}.")
    if barred := [card for card in thrown if card not in choice.must + choice.may]:
        raise IllegalActionError(f"You must keep {_named(barred, 'and')}.")
    if choice.least == choice.most != len(thrown):
        raise IllegalActionError(
            f"You must discard {choice.least} of your cards, not {len(thrown)}."
        )


def _named(cards: Sequence[Card], conjunction: str) -> str:
    return listed([card.pretty for card in cards], conjunction)
