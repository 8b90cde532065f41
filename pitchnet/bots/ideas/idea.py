"""The lessons that a hint can teach, and the sentences of figures that support them.

The functions compare a better move with a worse one, by what happened in their rollouts, which are
imagined endings of the hand. A sentence may start in lower case, and `reasons` capitalises it.
"""

from enum import StrEnum
from typing import Final, NamedTuple

from pitchnet.actions import Action, Bid, Call, Discard, NameTrump, Pass, Play
from pitchnet.bots.advice import WeighedMove
from pitchnet.cards import SUIT_NAMES
from pitchnet.engine import View
from pitchnet.rules import POINTS
from pitchnet.rules.labels import POINT_LABELS
from pitchnet.wording.narration import bid_words, move_words, pretty_cards

NOTICEABLE: Final = 0.04
"""The least difference between two chances that is worth a word."""


class Lesson(StrEnum):
    """The title of an idea. History sorts a player's mistakes by these."""

    BID_A_GOOD_SUIT = "Bid a good suit"
    TAKE_THE_BID_AWAY = "Take the bid away from them"
    STOP_THEM = "Bid to stop them going out"
    GO_OUT = "Bid to go out"
    PASS_A_WEAK_HAND = "Don't bid more than you hold"
    TRUST_PARTNER = "Leave the bid to your partner"
    LET_THEM_FAIL = "Let them be set"
    BID_LOW = "Bid no more than you need"
    BID_HIGH = "Bid enough to keep the bid"
    MOON = "Shoot the moon only when you should"
    BEST_SUIT = "Make your best suit trump"
    CALL_WELL = "Call the card that you need"
    DISCARD_WELL = "Keep the cards that count"
    FEED_PARTNER = "Give your partner the points"
    BRING_HOME = "Bring a point home while you can"
    SAVE_LOW = "Save Low"
    SAVE_A_POINT = "Keep your points out of their tricks"
    FIGHT_FOR_POINTS = "Fight for a trick that holds a point"
    KEEP_A_GUARD = "Keep a guard for a point card"
    CATCH_A_POINT = "Keep a trump to catch a point"
    DRAW_TRUMPS = "Draw their trumps"
    LEAD_HIGH = "Lead your winners"
    LEAD_TO_A_VOID = "Watch who has run out of a suit"
    PLAY_HIGH = "Don't let them win cheaply"
    KEEP_A_WINNER = "Keep a winner for later"
    TAKE_THE_LEAD = "Take the lead"
    STAY_OFF_LEAD = "Stay off lead"


class Idea(NamedTuple):
    """A lesson as it applies to one position, and the one figure that bears it out."""

    lesson: Lesson
    words: str
    """The advice, such as `Draw their trumps.`"""
    figure: str
    """A sentence with the chances that support the advice."""


class Gain(NamedTuple):
    """One thing that the better of two moves does more often."""

    point: str
    """The name of a point, or "" for the bid."""
    words: str
    """What is gained, such as `win Low`."""
    better: float
    """The chance after the better move."""
    worse: float
    """The chance after the worse move."""
    weight: float
    """How many points the thing is worth."""

    @property
    def points(self) -> float:
        """The points that the better move gains this way, on average."""
        return (self.better - self.worse) * self.weight


def point_gains(better: WeighedMove, worse: WeighedMove) -> list[Gain]:
    """List the points that separate two moves: the largest gain, and any at least half as large."""
    gains = [
        Gain(name, f"win {POINT_LABELS[name]}", chance, worse.points[name], POINTS[name].worth)
        for name, chance in better.points.items()
        if chance - worse.points[name] >= NOTICEABLE
    ]
    gains.sort(key=lambda gain: -gain.points)
    return [gain for gain in gains if 2 * gain.points >= gains[0].points]


def main_figure(view: View, better: WeighedMove, worse: WeighedMove) -> str:
    """Describe the largest gain, whether of a point or of the bid, or else that in net points."""
    stake = min(view.hand.auction.high or 0, view.rules.total_points) / 2
    if view.hand.pitcher in (view.seat, *view.partners):
        bid = Gain("", "make the bid", better.made, worse.made, stake)
    else:
        bid = Gain("", "set the bid", 1 - better.made, 1 - worse.made, stake)
    gains = point_gains(better, worse)
    if bid.better - bid.worse >= NOTICEABLE:
        gains.append(bid)
    if not gains:
        return net_points_figure(view, better, worse)
    return gain_figure(view, better, worse, max(gains, key=lambda gain: gain.points))


def gain_figure(view: View, better: WeighedMove, worse: WeighedMove, gain: Gain) -> str:
    """Describe one gain: `with 7♣ you win Game 31% of the time; with 10♣, 9%.`"""
    way = "with" if isinstance(better.action, Play) else "by"
    first = move_name(view, better.action, worse.action)
    second = move_name(view, worse.action, better.action)
    return (
        f"{way} {first} you {gain.words} {how_often(gain.better)}; "
        f"{way} {second}, {gain.worse:.0%}."
    )


def net_points_figure(view: View, better: WeighedMove, worse: WeighedMove) -> str:
    """Describe the gain in net points: `7♣ does 0.4 points better than 10♣.`"""
    first = move_name(view, better.action, worse.action)
    second = move_name(view, worse.action, better.action)
    return f"{first} does {better.worth - worse.worth:.1f} points better than {second}."


def how_often(chance: float) -> str:
    """Put a chance into words: `31% of the time`."""
    return f"{chance:.0%} of the time"


def move_name(view: View, action: Action, other: Action) -> str:
    """Name a move as the subject of a sentence, such as `passing` or `keeping A♦`.

    A discard is named by how it differs from the `other` one.
    """
    match action, other:
        case Play(card), _:
            return card.pretty
        case Call(card), _:
            return "playing alone" if card in view.cards else f"calling {card.pretty}"
        case NameTrump(suit), _:
            return f"naming {SUIT_NAMES[suit]}"
        case Bid(value), _:
            return f"bidding {bid_words(view.rules, value)}"
        case Pass(), _:
            return "passing"
        case Discard(thrown), Discard(instead):
            kept = [card for card in instead if card not in thrown]
            extra = [card for card in thrown if card not in instead]
            verb = "keeping" if kept else "discarding"
            cards = kept or extra or list(thrown)
            more = f" and {len(cards) - 2} more" if len(cards) > 2 else ""
            return f"{verb} {pretty_cards(cards[:2]) or 'nothing'}{more}"
    return move_words(action)
