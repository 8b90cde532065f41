"""The ideas that explain why one bid, or a pass, is better than another, for hints and the coach.

Each function compares the two moves' figures from their rollouts, which are imagined endings of
the hand. Throughout, `suit` is the suit that the seat would make trumps.
"""

from collections.abc import Iterator
from typing import Final

from pitchnet.actions import MOON, Bid, Pass
from pitchnet.bots.advice import WeighedMove
from pitchnet.bots.blunders import has_last_word
from pitchnet.bots.ideas.idea import NOTICEABLE, Idea, Lesson, how_often
from pitchnet.bots.moon import VERY_LIKELY, is_last_hope
from pitchnet.cards import SUIT_NAMES
from pitchnet.engine import View, trumps_for
from pitchnet.wording.narration import pretty_cards

_CLEAR: Final = 0.1
"""A difference between two chances that can decide a bid."""
_SOUND: Final = 0.6
"""A bid that is made this often stands on its own cards."""
_HOPELESS: Final = 0.45
"""Below this chance, the weakness of the cards is the first reason to pass."""
_SAFE: Final = 0.85
"""A bid that is made less often than this risks a set."""
_OFTEN_SET: Final = 0.35
"""Passing to set the opponents is an idea only if it raises the chance of that by this much."""
_MOST_CARDS_NAMED: Final = 4


def bidding_ideas(
    view: View, better: WeighedMove, worse: WeighedMove, suit: str | None
) -> Iterator[Idea]:
    """Yield the ideas that explain why `better` beat `worse`, the most telling first."""
    match better.action, worse.action:
        case Bid(value), _ if value == MOON:
            yield from _for_the_moon(view, better, worse, suit)
        case _, Bid(value) if value == MOON:
            if worse.made < VERY_LIKELY:
                words = "Shoot the moon only when it is nearly sure."
                yield Idea(Lesson.MOON, words, chance_of_making(worse, suit))
        case Bid(), Pass():
            yield from _for_bidding_near_the_end(view, better, worse)
            yield from _for_bidding(view, better, worse, suit)
        case Pass(), Bid(value):
            yield from _for_passing(view, better, worse, value, suit)
        case Bid(value), Bid(other) if value < other:
            yield from _for_the_lower_bid(view, better, worse)
        case Bid(), Bid():
            yield from _for_the_higher_bid(view, better, worse, suit)


def chance_of_making(bid: WeighedMove, suit: str | None) -> str:
    """Describe a bid's chance: `a bid of 3 in spades is made 56% of the time.`"""
    where = f" in {SUIT_NAMES[suit]}" if suit else ""
    return f"{_bid_name(bid)}{where} is made {how_often(bid.made)}."


def _bid_name(bid: WeighedMove) -> str:
    assert isinstance(bid.action, Bid)
    return "the moon" if bid.action.value == MOON else f"a bid of {bid.action.value}"


def _for_the_moon(
    view: View, moon: WeighedMove, other: WeighedMove, suit: str | None
) -> Iterator[Idea]:
    chance = chance_of_making(moon, suit)
    if moon.made >= VERY_LIKELY:
        yield Idea(Lesson.MOON, "Shoot the moon: it is nearly sure.", chance)
    elif is_last_hope(view, moon, [other]) and _opponent_can_go_out(view):
        yield Idea(Lesson.MOON, "They are about to go out, and only the moon can save you.", chance)


def _can_go_out(view: View, side: int) -> bool:
    """Check whether this side could reach the target with the points of one hand."""
    rules = view.rules
    return not rules.hands and view.scores[side] + rules.total_points >= rules.target


def _opponent_can_go_out(view: View) -> bool:
    return any(_can_go_out(view, side) for side in view.rules.sides_from(view.seat)[1:])


def _for_bidding_near_the_end(view: View, bid: WeighedMove, passing: WeighedMove) -> Iterator[Idea]:
    stopped = passing.they_go_out - bid.they_go_out
    gained = bid.we_go_out - passing.we_go_out
    if gained >= max(stopped, _CLEAR) and _can_go_out(view, view.rules.side_of(view.seat)):
        yield Idea(
            Lesson.GO_OUT,
            "Bid to go out: this hand can win the game.",
            f"It does so {how_often(bid.we_go_out)} if you bid, and {passing.we_go_out:.0%} "
            "if you pass.",
        )
    if stopped >= _CLEAR and _opponent_can_go_out(view):
        yield Idea(
            Lesson.STOP_THEM,
            "Bid to stop them going out.",
            f"They win the game in this hand {how_often(passing.they_go_out)} if you pass, "
            f"and {bid.they_go_out:.0%} if you bid.",
        )


def _for_bidding(
    view: View, bid: WeighedMove, passing: WeighedMove, suit: str | None
) -> Iterator[Idea]:
    chance = chance_of_making(bid, suit)
    held = _trumps_in_words(view, suit) if suit else ""
    if suit and held and bid.made >= _SOUND:
        words = f"Your {SUIT_NAMES[suit]} are worth a bid, with {held}."
        yield Idea(Lesson.BID_A_GOOD_SUIT, words, chance)
    they_may_pitch = _opponent_has_the_bid(view) or not has_last_word(view)
    if they_may_pitch and passing.others_bid - bid.others_bid >= 2 * _CLEAR:
        words = "Don't let them pick trumps: it is worth risking a set."
        yield Idea(Lesson.TAKE_THE_BID_AWAY, words, chance)


def _opponent_has_the_bid(view: View) -> bool:
    bidder = view.hand.auction.bidder
    return bidder is not None and bidder not in view.partners


def _trumps_in_words(view: View, suit: str) -> str:
    """List the cards that would be trumps, from the top: `A♠ K♠ J♠ 9♠ and 2 more`."""
    order = trumps_for(view.rules, suit).order
    cards = [card for card in reversed(order) if card in view.cards]
    more = len(cards) - _MOST_CARDS_NAMED
    return pretty_cards(cards[:_MOST_CARDS_NAMED]) + (f" and {more} more" if more > 0 else "")


def _for_passing(
    view: View, passing: WeighedMove, bid: WeighedMove, value: int, suit: str | None
) -> Iterator[Idea]:
    auction = view.hand.auction
    chance = chance_of_making(bid, suit)
    partner_pitches = passing.partners_bid - bid.partners_bid >= 4 * _CLEAR
    if partner_pitches and auction.bidder in view.partners:
        yield Idea(Lesson.TRUST_PARTNER, "Your partner has the bid: don't take it away.", chance)
    they_fail = passing.others_set - bid.others_set >= _OFTEN_SET
    if _opponent_has_the_bid(view) and they_fail and bid.made >= _HOPELESS:
        yield Idea(
            Lesson.LET_THEM_FAIL,
            "Let them have the bid, and try to set them.",
            f"If you pass, they are set {how_often(passing.others_set)}.",
        )
    if bid.made < _SOUND:
        words = f"Your cards are too weak for a bid of {value}{_weakness(view, value, suit)}."
        yield Idea(Lesson.PASS_A_WEAK_HAND, words, chance)
    if partner_pitches and _partner_is_still_to_speak(view):
        yield Idea(
            Lesson.TRUST_PARTNER,
            "Leave the bidding to your partner, who has yet to speak.",
            f"If you pass, your partner wins the bid {how_often(passing.partners_bid)}.",
        )
    if bid.made < _SAFE and view.rules.defenders_score:
        words = "Don't risk a set: you can score points without the bid."
        yield Idea(Lesson.PASS_A_WEAK_HAND, words, chance)


def _weakness(view: View, value: int, suit: str | None) -> str:
    """Say what the bid asks or the best suit lacks, as the end of a sentence."""
    if value >= view.rules.total_points:
        return ", which needs every point"
    if suit is None:
        return ""
    trumps = trumps_for(view.rules, suit).among(view.cards)
    if not any(card.rank in ("A", "K") for card in trumps):
        return f", with no ace or king of {SUIT_NAMES[suit]}"
    if len(trumps) <= 2:
        count = "one trump" if len(trumps) == 1 else "two trumps"
        return f", with only {count} in {SUIT_NAMES[suit]}"
    return ""


def _partner_is_still_to_speak(view: View) -> bool:
    return bool(set(view.partners) - {seat for seat, _ in view.hand.actions})


def _for_the_lower_bid(view: View, lower: WeighedMove, higher: WeighedMove) -> Iterator[Idea]:
    if lower.made - higher.made < NOTICEABLE:
        return
    if view.hand.auction.is_stuck(view.rules):
        words = "As dealer you must bid, so bid no more than you need."
    elif view.rules.pitcher_scores == "taken":
        words = "Bid no more than you need: a made bid scores all that you take."
    else:
        words = "Bid no more than you can make."
    figure = (
        f"{_bid_name(lower)} is made {how_often(lower.made)}; "
        f"{_bid_name(higher)}, {higher.made:.0%}."
    )
    yield Idea(Lesson.BID_LOW, words, figure)


def _for_the_higher_bid(
    view: View, higher: WeighedMove, lower: WeighedMove, suit: str | None
) -> Iterator[Idea]:
    if higher.own_bid - lower.own_bid >= _CLEAR and not has_last_word(view):
        yield Idea(
            Lesson.BID_HIGH,
            "Bid high enough to keep the bid.",
            f"{_bid_name(lower)} is outbid {how_often(1 - lower.own_bid)}; "
            f"{_bid_name(higher)}, {1 - higher.own_bid:.0%}.",
        )
    if higher.made >= _SOUND and view.rules.pitcher_scores == "bid":
        words = "Bid all that you can make: only the bid is scored."
        yield Idea(Lesson.BID_A_GOOD_SUIT, words, chance_of_making(higher, suit))
