"""The labels and help text that people see for each rule option, point and preset.

The rules editor, `pitchnet rules` and the club's pages show them.
"""

from typing import Final

from msgspec import Struct

from pitchnet.rules.options import MAX_HANDS, MAX_TARGET


class OptionLabel(Struct, frozen=True):
    """How one option of `Rules` is presented, and which values it can be given.

    Two options have neither `choices` nor `numbers`: `points` is picked from `POINT_LABELS`, and
    `ranks` is typed as text.
    """

    label: str
    """The option's short name on screen."""
    meaning: str
    """A sentence of help."""
    choices: dict[str | bool, str] = {}
    """For a switch or a choice, each value with the words that describe it."""
    numbers: range | None = None
    """For a number, the values that it can have. Other options may narrow them."""
    zero: str = ""
    """The words to show in place of 0, where 0 turns the option off."""


OPTIONS: Final = {
    "players": OptionLabel("Players", "How many sit at the table.", numbers=range(2, 7)),
    "teams": OptionLabel(
        "Partners",
        "Whether partners score together. Needs 4 or 6 players.",
        {True: "fixed teams", False: "each plays alone"},
    ),
    "ranks": OptionLabel("Ranks", "The ranks in the deck, from 23456789TJQKA."),
    "deal": OptionLabel("Cards each", "How many cards each player is dealt.", numbers=range(1, 28)),
    "points": OptionLabel("Points", "The points that a hand is played for."),
    "low": OptionLabel(
        "Low goes to",
        "Who scores the lowest trump.",
        {"taken": "the side that takes it", "held": "the side that played it"},
    ),
    "game_tie": OptionLabel(
        "Tie for Game",
        "Who scores Game when sides have equal pips.",
        {"nobody": "nobody", "bidder": "the first tied side, clockwise from the pitcher"},
    ),
    "min_bid": OptionLabel("Lowest bid", "The least that may be bid.", numbers=range(1, 36)),
    "auction": OptionLabel(
        "Bidding",
        "How often each player may speak.",
        {"once": "everyone speaks once", "open": "round and round; a pass is final"},
    ),
    "steal": OptionLabel(
        "Dealer may steal",
        "Whether the dealer wins the bidding by equalling the high bid.",
        {True: "the dealer may equal the high bid", False: "the dealer must bid higher"},
    ),
    "all_pass": OptionLabel(
        "If all pass",
        "What happens when nobody before the dealer bids.",
        {"stick": "the dealer must bid", "redeal": "the dealer may pass, and deals again"},
    ),
    "smudge": OptionLabel(
        "Smudge",
        "One more bid, made only by taking every point and every trick.",
        {True: "smudge may be bid", False: "no smudge"},
    ),
    "moon": OptionLabel(
        "Shoot the moon",
        "A bid that stakes the game on taking every point. Not with smudge.",
        {True: "the moon may be bid", False: "no moon"},
    ),
    "trump": OptionLabel(
        "Trump",
        "How trump is chosen. Jokers, an exchange and trumps-only need it named.",
        {"lead": "the suit of the first lead", "named": "the pitcher names it"},
    ),
    "first_lead": OptionLabel(
        "First lead",
        "What the pitcher may lead after naming trump.",
        {"trump": "a trump, if one is held", "any": "any card"},
    ),
    "exchange": OptionLabel(
        "Exchange",
        "How hands change once trump is named.",
        {
            "none": "no exchange",
            "draw": "discard any cards and draw as many",
            "discard": "discard down to six",
            "refill": "refill to six; the pitcher takes the stock",
            "trim": "discard down to six, plain cards first",
            "rob": "refill to six; the dealer robs the pack",
        },
    ),
    "follow": OptionLabel(
        "Following",
        "Which cards may be played to a trick.",
        {
            "suit-or-trump": "follow suit or trump",
            "suit": "follow suit if you can",
            "suit-then-trump": "follow suit; if you cannot, trump",
            "trumps-only": "only trumps are played",
        },
    ),
    "set_bonus": OptionLabel(
        "Set bonus",
        "Whether the other sides gain the bid when the bidders are set.",
        {True: "the others add the failed bid", False: "the others score only what they took"},
    ),
    "target": OptionLabel("Play to", "The score that wins.", numbers=range(1, MAX_TARGET + 1)),
    "win": OptionLabel(
        "Winning",
        "Who wins on reaching the target.",
        {
            "bidder-first": "bidders who make their bid, else the highest side",
            "made-bid": "only bidders who make their bid",
            "highest": "the highest side, whoever bid",
        },
    ),
    "hands": OptionLabel(
        "Fixed hands",
        "The game lasts this many hands, and the highest score wins. 0 plays to the target.",
        numbers=range(MAX_HANDS + 1),
        zero="no: play to the target",
    ),
    "kitty": OptionLabel(
        "Kitty",
        "How many cards the pitcher takes from the stock, and discards again. 0 for none.",
        numbers=range(53),
        zero="no kitty",
    ),
    "kitty_taken": OptionLabel(
        "Kitty is taken",
        "When the pitcher picks up the kitty, if there is one.",
        {"before-trump": "before trump is chosen", "after-trump": "after trump is named"},
    ),
    "partner": OptionLabel(
        "Call a partner",
        "Whether the pitcher calls a trump, whose holder is the partner for one hand.",
        {"none": "nobody is called", "called": "the pitcher calls a trump"},
    ),
    "team_size": OptionLabel(
        "Players a team", "2, or 3 for six players in two teams.", numbers=range(2, 4)
    ),
    "misdeal": OptionLabel(
        "Misdeal",
        "Whether a player who holds only 4s to 9s, none of them a point, may have a new deal.",
        {True: "a worthless hand may be thrown in", False: "no misdeal"},
    ),
    "lose_at": OptionLabel(
        "Lose at",
        "Bidders who are set down to this score, such as -21, lose the game. 0 for no limit.",
        numbers=range(-MAX_TARGET, 1),
        zero="no limit",
    ),
    "pitcher_scores": OptionLabel(
        "A made bid scores",
        "What the bidders score when they make their bid.",
        {"taken": "all that the bidders took", "bid": "only the bid"},
    ),
    "defenders_score": OptionLabel(
        "Defenders score",
        "Whether the other sides score the points that they took.",
        {True: "the others score what they took", False: "only the bidders score points"},
    ),
    "moon_worth": OptionLabel(
        "Moon is worth",
        "What a moon scores or costs, where it may be bid. With 0 it wins or loses the game.",
        numbers=range(MAX_TARGET + 1),
        zero="the game",
    ),
    "jokers": OptionLabel(
        "Jokers rank",
        "Where the jokers rank among the trumps, if the points include one.",
        {
            "ranked": "above the ten, high over low",
            "first-played": "above the ten; the first played wins",
            "lowest": "below the two, and never Low",
        },
    ),
}
"""The label of every field of `Rules`, by the field's name."""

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
    "nine": "Nine",
}
"""The name that people see for each key of `POINTS`."""

PRESET_GROUPS: Final = {
    "Four points: High, Low, Jack and Game": {
        "family": "the default: two pairs, follow suit or trump, to 12",
        "classic": "follow suit; steal, smudge and a set bonus; to 21",
        "standard": "classic, but trump at any time, and no set bonus",
        "pitching": "classic, but the dealer is never stuck",
        "free-lead": "classic, but name trump and lead any card",
        "draw": "classic, but name trump, then discard and draw",
        "kitty": "standard, but the pitcher takes three more cards",
    },
    "More points": {
        "smear": "family with the off-jack; Low scores for its holder",
        "five-point": "the off-jack, a deck of 28 and open bidding",
        "six-point": "smear with a joker, and a named trump",
        "nine-point": "draw, with the five of trumps worth 5",
    },
    "Only trumps are played": {
        "ten-point": "two jokers, a three worth 3 and the moon, to 52",
        "seven-point": "ten-point without the three, to 21",
        "eleven-point": "ten-point with the off-ace",
        "thirteen-point": "ten-point with the off-three",
    },
    "Pedro: the dealer robs the pack": {
        "pedro": "14 points, with two fives worth 5 each, to 62",
        "pidro": "pedro, but only trumps are played",
        "nine-five": "18 points, with a nine worth 9; to 100, lose at -100",
    },
    "Other than two pairs": {
        "cutthroat": "classic, with everyone playing alone",
        "call-partner": "ten-point for five: the pitcher calls a partner",
        "six-player": "classic for three pairs, with eight cards each",
        "three-a-side": "smear for two teams of three, to 21",
    },
}
"""Every preset, grouped for a menu: {heading: {preset's name: one-line description}}."""
