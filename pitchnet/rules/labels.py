"""What each option, value and point is called for people."""

from typing import Final

from msgspec import Struct

from pitchnet.rules.options import MAX_TARGET


class Option(Struct, frozen=True):
    """One row of a rules editor. `points` is picked from `POINT_LABELS`, and `ranks` is typed."""

    label: str
    meaning: str
    choices: dict[str | bool, str] = {}
    """Each value of a switch or a choice, with what it means."""
    numbers: range | None = None
    """The values of a number. Other options may narrow them."""


OPTIONS: Final = {
    "players": Option("Players", "How many sit at the table.", numbers=range(2, 7)),
    "teams": Option(
        "Partners",
        "Whether partners score together. Needs 4 or 6 players.",
        {True: "partners sit opposite", False: "each plays alone"},
    ),
    "ranks": Option("Ranks", "The ranks in the deck, from 23456789TJQKA."),
    "deal": Option("Cards each", "How many cards each player is dealt.", numbers=range(1, 28)),
    "points": Option("Points", "The points that a hand is played for."),
    "low": Option(
        "Low goes to",
        "Who scores the lowest trump.",
        {"taken": "the side that takes it", "held": "the side that played it"},
    ),
    "game_tie": Option(
        "Tie for Game",
        "Who scores Game when sides have equal pips.",
        {"nobody": "nobody", "bidder": "the first tied side, clockwise from the pitcher"},
    ),
    "min_bid": Option("Lowest bid", "The least that may be bid.", numbers=range(1, 27)),
    "auction": Option(
        "Bidding",
        "How often each player may speak.",
        {"once": "everyone speaks once", "open": "round and round; a pass is final"},
    ),
    "steal": Option(
        "Dealer may steal",
        "Whether the dealer wins the bidding by equalling the high bid.",
        {True: "the dealer may equal the high bid", False: "the dealer must bid higher"},
    ),
    "all_pass": Option(
        "If all pass",
        "What happens when nobody before the dealer bids.",
        {"stick": "the dealer must bid", "redeal": "the dealer may pass, and deals again"},
    ),
    "smudge": Option(
        "Smudge",
        "One more bid, made only by taking every point and every trick.",
        {True: "smudge may be bid", False: "no smudge"},
    ),
    "moon": Option(
        "Shoot the moon",
        "A bid that stakes the game on taking every point. Needs two sides, and no smudge.",
        {True: "the moon may be bid", False: "no moon"},
    ),
    "trump": Option(
        "Trump",
        "How trump is chosen. Jokers, an exchange and trumps-only need it named.",
        {"lead": "the suit of the first lead", "named": "the pitcher names it"},
    ),
    "first_lead": Option(
        "First lead",
        "What the pitcher may lead after naming trump.",
        {"trump": "a trump, if one is held", "any": "any card"},
    ),
    "exchange": Option(
        "Exchange",
        "How hands change once trump is named.",
        {
            "none": "no exchange",
            "draw": "discard any cards and draw as many",
            "discard": "discard down to six",
            "refill": "keep trumps and refill to six; the pitcher takes the stock",
        },
    ),
    "follow": Option(
        "Following",
        "Which cards may be played to a trick.",
        {
            "suit-or-trump": "follow suit or trump",
            "suit": "follow suit if you can",
            "suit-then-trump": "follow suit; if you cannot, trump",
            "trumps-only": "only trumps are played",
        },
    ),
    "set_bonus": Option(
        "Set bonus",
        "Whether the other sides gain the bid when the bidders are set.",
        {True: "the others add the failed bid", False: "the others score only what they took"},
    ),
    "target": Option("Play to", "The score that wins.", numbers=range(1, MAX_TARGET + 1)),
    "win": Option(
        "Winning",
        "Who wins on reaching the target.",
        {
            "bidder-first": "bidders who make their bid, else the highest side",
            "made-bid": "only bidders who make their bid",
        },
    ),
}

POINT_LABELS: Final = {
    "high": "High",
    "low": "Low",
    "jack": "Jack",
    "game": "Game",
    "off_jack": "Off-jack",
    "high_joker": "High joker",
    "low_joker": "Low joker",
    "ten": "Ten",
    "three": "Three",
    "five": "Five",
    "off_ace": "Off-ace",
    "off_three": "Off-three",
    "off_five": "Off-five",
}
