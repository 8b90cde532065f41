"""Explanations of a `Rules` in plain English, generated from its options.

They appear in `pitchnet rules`, in the help at the table and on the club's pages. All the text is
ASCII. Each private generator below yields the sentences of one section.
"""

import textwrap
from collections.abc import Iterator
from typing import Final

from pitchnet.cards import RANKS, Card
from pitchnet.engine.trumps import trumps_for
from pitchnet.rules.labels import POINT_LABELS
from pitchnet.rules.options import KEPT_CARDS, POINTS, Rules
from pitchnet.rules.presets import PRESETS, nearest_preset
from pitchnet.rules.read import format_value
from pitchnet.wording.text import counted, listed

_RANK_WORDS: Final = {"A": "ace", "J": "jack", "T": "ten", "9": "nine", "5": "five", "3": "three"}
_FOLLOWING: Final = {
    "suit-or-trump": "If you hold the suit led, follow it or play a trump. If not, play any card.",
    "suit": "If you hold the suit led you must follow it, and may not trump. If not, play any "
    "card.",
    "suit-then-trump": "If you hold the suit led you must follow it. If not, you must play a trump "
    "if you hold one, and otherwise any card.",
    "trumps-only": "Only trumps are played. With none left you say out, and sit out the hand.",
}
_LIMITS: Final = "Plain cards go before any trump, and trumps that carry a point go last."
"""The order in which cards must be discarded, in the exchanges that limit it."""
_EXCHANGES: Final = {
    "draw": "From the dealer's left, each player discards any cards, or none, and draws as many.",
    "discard": f"From the dealer's left, each player discards down to {KEPT_CARDS} cards.",
    "trim": f"From the dealer's left, each player discards down to {KEPT_CARDS} cards. {_LIMITS}",
    "refill": "From the pitcher's left, the others discard all but their trumps and are dealt back "
    f"to {KEPT_CARDS} cards. The pitcher then takes the whole stock and discards down to "
    f"{KEPT_CARDS}. {_LIMITS}",
    "rob": "From the dealer's left, the others discard all but their trumps and are dealt back to "
    f"{KEPT_CARDS} cards, as far as the stock lasts. The dealer then robs the pack: takes the rest "
    f"of the stock and discards down to {KEPT_CARDS}. {_LIMITS} A player with no cards left is "
    "skipped.",
}
_CALLING: Final = (
    "The pitcher then calls any trump. Whoever holds it is the pitcher's partner against all the "
    "others, may not discard it, and must play it to the first trick, whatever is led. If the "
    "pitcher holds it, or nobody does, the pitcher plays alone."
)


def explain(rules: Rules) -> list[tuple[str, list[str]]]:
    """Return the full rules as (heading, paragraphs) sections, in the order of a hand."""
    sections = {
        "Table": [" ".join(_table(rules))],
        "Bidding": [" ".join(_bidding(rules))],
        "Trump": [" ".join(_trump(rules))],
        "Partner": [_CALLING] if rules.partner == "called" else [],
        "Kitty": [_kitty(rules)] if rules.kitty else [],
        "Exchange": [] if rules.exchange == "none" else [_EXCHANGES[rules.exchange]],
        "Play": [" ".join(_play(rules))],
        "Points": list(_points(rules)),
        "Scoring": [" ".join(_scoring(rules))],
        "Winning": [" ".join(_winning(rules))],
    }
    return [(heading, paragraphs) for heading, paragraphs in sections.items() if paragraphs]


def explain_lines(rules: Rules, width: int = 78) -> list[str]:
    """Return the full rules as lines of at most `width` characters, with headings in a margin."""
    margin = " " * 10
    text_width = max(width - len(margin), 10)
    lines: list[str] = []
    for heading, paragraphs in explain(rules):
        indent = "  " if len(paragraphs) > 1 else ""
        body: list[str] = []
        for paragraph in paragraphs:
            body += textwrap.wrap(
                paragraph, text_width, subsequent_indent=indent, break_on_hyphens=False
            )
        if lines:
            lines.append("")
        lines.append(heading.ljust(len(margin)) + body[0])
        lines += [margin + line for line in body[1:]]
    return lines


def summary(rules: Rules) -> str:
    """Sum up the rules in one line: `4 players in pairs, 6 cards, 4 points, bids from 2, to 12`."""
    players = f"{rules.players} players"
    if rules.teams:
        players += " in pairs" if rules.team_size == 2 else " in threes"
    length = counted(rules.hands, "hand") if rules.hands else f"to {rules.target}"
    return (
        f"{players}, {counted(rules.deal, 'card')}, {counted(rules.total_points, 'point')}, "
        f"bids from {rules.min_bid}, {length}"
    )


def endless_warning(rules: Rules) -> str:
    """Return a warning if a game under these rules may never end, or else "".

    It is a rule of thumb: the lowest bid counts as hard once it is above a fair share of the
    points.
    """
    camps = 2 if rules.partner == "called" else rules.sides
    is_hard = rules.min_bid * camps > rules.total_points
    is_very_hard = 4 * rules.min_bid > 3 * rules.total_points
    if rules.all_pass == "redeal" and is_very_hard:
        return "This game may never end: few will bid so high, and nobody is made to."
    if rules.hands or rules.lose_at or rules.set_bonus:
        return ""
    if rules.pitcher_scores == "bid" and not rules.defenders_score:
        return (
            "This game may never end: only made bids score, and each set costs as much. "
            "Fix the number of hands."
        )
    if is_very_hard or (is_hard and not rules.defenders_score):
        return (
            "This game may never end: most bids will be set, and scores will sink. "
            "Lower the lowest bid, or fix the number of hands."
        )
    return ""


def preset_and_changes(rules: Rules) -> str:
    """Name the rules by their nearest preset: `classic`, or `classic with target=15`."""
    preset, changes = nearest_preset(rules)
    changed = ", ".join(f"{name}={format_value(value)}" for name, value in changes.items())
    return preset if rules == PRESETS[preset] else f"{preset} with {changed}"


def point_meaning(rules: Rules, name: str) -> str:
    """Describe what must be taken to score the named point, such as `the jack of trumps`."""
    point = POINTS[name]
    if point.joker is not None:
        return f"the {POINT_LABELS[name].lower()}"
    if point.rank:
        suit = "the other suit of trump's colour" if point.off else "trumps"
        return f"the {_RANK_WORDS[point.rank]} of {suit}"
    if name == "high":
        return "the highest trump played"
    if name == "low":
        held = ", which scores for the side that played it" if rules.low == "held" else ""
        jokers = ", jokers aside" if rules.joker_cards and rules.jokers == "lowest" else ""
        return f"the lowest trump played{jokers}{held}"
    if rules.game_tie == "bidder":
        tie_winner = "the first tied side clockwise from the pitcher"
    else:
        tie_winner = "nobody"
    return (
        "the most pips, in any suit (ten 10, ace 4, king 3, queen 2, jack 1); "
        f"a tie goes to {tie_winner}"
    )


def _table(rules: Rules) -> Iterator[str]:
    if rules.teams:
        seating = "partners sit opposite" if rules.team_size == 2 else "they take alternate seats"
        yield f"{rules.players} players in {rules.sides} teams; {seating}."
    elif rules.partner == "called":
        yield f"{rules.players} players, each with their own score. Partners last for one hand."
    else:
        yield f"{rules.players} players, each for themselves."
    deck = f"The deck has {len(rules.deck)} cards"
    parts = []
    if len(rules.ranks) < len(RANKS):
        parts.append(f"{' '.join(rules.ranks).replace('T', '10')} in each suit")
    if rules.joker_cards:
        parts.append("with one joker" if len(rules.joker_cards) == 1 else "with two jokers")
    yield f"{deck} ({', '.join(parts)})." if parts else f"{deck}."
    yield f"Each player is dealt {rules.deal}, and the deal passes left."


def _bidding(rules: Rules) -> Iterator[str]:
    lowest = rules.min_bid
    top = rules.total_points
    span = f"from {lowest} to {top}" if lowest < top else f"only {lowest}"
    yield f"From the dealer's left, pass or bid the points that your side will take: {span}."
    if rules.auction == "once":
        yield "Everyone speaks once, and each bid must beat the last."
    else:
        yield (
            "Each bid must beat the last, and a pass is final. Bidding goes round until the top "
            "bid is made or only the high bidder is left."
        )
    if rules.steal:
        yield "The dealer may steal the bid by equalling it."
    if rules.all_pass == "stick":
        yield "If the others all pass, the dealer must bid."
    else:
        yield "If everyone passes, the same dealer deals again."
    if rules.smudge:
        yield f"A bid of {top + 1} is a smudge: it needs every point and every trick."
    if rules.moon:
        yield "Above every number you may shoot the moon, which needs every point."
    yield "The highest bidder is the pitcher."
    if rules.misdeal:
        scoring_ranks = sorted({POINTS[name].rank for name in rules.points}.intersection("59"))
        exception = f", and no {listed(scoring_ranks, 'or')}," if scoring_ranks else ""
        yield (
            f"At your first turn, if you hold only 4s to 9s{exception} you may claim a misdeal: "
            "the hand is thrown in, and the same dealer deals again."
        )


def _trump(rules: Rules) -> Iterator[str]:
    if rules.trump == "lead":
        yield "The suit of the pitcher's first lead is trump."
    else:
        yield "The pitcher names any suit as trump."
    trumps = trumps_for(rules, "S")  # Trumps rank alike in every suit, so any suit will do.
    added = [name for name, card in trumps.point_cards.items() if card.suit != trumps.suit]
    if not added:
        yield "Ace is high." if "A" in rules.ranks else "Cards rank in their usual order."
        return
    cards = listed([f"the {POINT_LABELS[name].lower()}" for name in added])
    verb = "is a trump" if len(added) == 1 else "are trumps"
    yield f"{cards.capitalize()} {verb} in every respect, following suit included."
    yield f"Trumps rank: {', '.join(map(_trump_name, reversed(trumps.order)))}."
    if rules.jokers == "first-played" and len(rules.joker_cards) == 2:
        yield "But if both jokers fall in one trick, the one played first beats the other."


def _trump_name(card: Card) -> str:
    """Name a trump without its suit, such as `10` or `off-J`, given that spades are trump."""
    if not card.rank:
        return next(name for name in POINTS if POINTS[name].joker == card).replace("_", " ")
    rank = card.rank.replace("T", "10")
    return rank if card.suit == "S" else f"off-{rank}"


def _kitty(rules: Rules) -> str:
    moment = "Before trump is chosen" if rules.kitty_taken == "before-trump" else "Then"
    taken = f"{moment} the pitcher takes {counted(rules.kitty, 'card')} from the stock"
    if rules.exchange == "none":
        return f"{taken}, and discards as many just before play."
    return f"{taken}, unseen by the others."


def _play(rules: Rules) -> Iterator[str]:
    if rules.trump == "lead" or rules.follow == "trumps-only":
        yield "The pitcher leads."
    elif rules.first_lead == "trump":
        yield "The pitcher leads, and must lead a trump if holding one."
    else:
        yield "The pitcher leads any card."
    yield _FOLLOWING[rules.follow]
    otherwise = "" if rules.follow == "trumps-only" else ", or else the highest of the suit led"
    yield f"The highest trump takes the trick{otherwise}. Its winner leads next."


def _points(rules: Rules) -> Iterator[str]:
    yield f"{rules.total_points} in all. A point whose card is not played goes to nobody."
    for name in rules.points:
        yield f"{POINT_LABELS[name]} ({POINTS[name].worth}): {point_meaning(rules, name)}."


def _scoring(rules: Rules) -> Iterator[str]:
    if rules.partner == "called":
        yield "Each player scores all that their side scores in the hand."
    gain = "all that they took" if rules.pitcher_scores == "taken" else "the bid, and no more"
    yield f"Bidders who make their bid score {gain}."
    yield "If they fall short they are set: they lose the bid and score nothing."
    others = "what they took" if rules.defenders_score else "nothing for what they took"
    bonus = ", plus the bid when the bidders are set" if rules.set_bonus else ""
    yield f"The others score {others}{bonus}."
    if rules.smudge:
        yield f"A smudge scores {rules.total_points + 1}, but only if it was bid."
    if rules.moon and rules.moon_worth:
        yield f"A moon scores {rules.moon_worth} if it is made, and costs as much if it is set."
    elif rules.moon:
        yield (
            "A moon that is made wins the game, or brings a score below zero up to zero. "
            "One that fails loses the game."
        )


def _winning(rules: Rules) -> Iterator[str]:
    if rules.hands:
        yield f"The highest score after {counted(rules.hands, 'hand')} wins."
        yield "A hand that is thrown in does not count, and a tie for the lead plays on."
    else:
        yield from _reaching_the_target(rules)
    if rules.lose_at:
        yield f"Bidders who are set, and then stand at {rules.lose_at} or lower, lose the game."


def _reaching_the_target(rules: Rules) -> Iterator[str]:
    enough = f"at {rules.target} or more"
    if rules.win == "highest":
        yield f"The highest score {enough} wins, whoever bid; a tie plays on."
        return
    if rules.partner == "called":
        yield f"After a made bid the pitcher wins if {enough}, and failing that the partner."
    else:
        yield f"Bidders who make their bid and stand {enough} win."
    if rules.win == "made-bid":
        yield "No score wins without a made bid."
    else:
        yield f"Otherwise the highest score {enough} wins; a tie plays on."
