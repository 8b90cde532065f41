"""The rules in plain words, generated from the options. All of it is ASCII."""

import textwrap
from collections.abc import Iterator
from typing import Final

from pitchnet.cards import RANKS, Card
from pitchnet.engine.trumps import trumps_for
from pitchnet.rules.labels import OPTIONS, POINT_LABELS
from pitchnet.rules.options import KEPT_CARDS, POINTS, Rules
from pitchnet.rules.presets import PRESETS, nearest_preset
from pitchnet.rules.read import format_value
from pitchnet.wording.text import counted, listed

_RANK_WORDS: Final = {"A": "ace", "J": "jack", "T": "ten", "5": "five", "3": "three"}
_FOLLOWING: Final = {
    "suit-or-trump": "If you hold the suit led, follow it or play a trump. If not, play any card.",
    "suit": "If you hold the suit led you must follow it, and may not trump. If not, play any "
    "card.",
    "suit-then-trump": "If you hold the suit led you must follow it. If not, you must play a trump "
    "if you hold one, and otherwise any card.",
    "trumps-only": "Only trumps are played. With none left you say out, and sit out the hand.",
}
_EXCHANGES: Final = {
    "draw": "From the dealer's left, each player discards any cards, or none, and draws as many.",
    "discard": f"From the dealer's left, each player discards down to {KEPT_CARDS} cards.",
    "refill": "From the pitcher's left, the others discard all but their trumps and are dealt back "
    f"to {KEPT_CARDS} cards. The pitcher then takes the whole stock and discards down to "
    f"{KEPT_CARDS}. Plain cards go before any trump, and trumps that carry a point go last.",
}


def explain(rules: Rules) -> list[tuple[str, list[str]]]:
    """(heading, paragraphs), in the order of a hand."""
    sections = {
        "Table": [" ".join(_table(rules))],
        "Bidding": [" ".join(_bidding(rules))],
        "Trump": [" ".join(_trump(rules))],
        "Exchange": [] if rules.exchange == "none" else [_EXCHANGES[rules.exchange]],
        "Play": [" ".join(_play(rules))],
        "Points": list(_points(rules)),
        "Scoring": [" ".join(_scoring(rules))],
        "Winning": [_winning(rules)],
    }
    return [(heading, paragraphs) for heading, paragraphs in sections.items() if paragraphs]


def explain_lines(rules: Rules, width: int = 78) -> list[str]:
    """`explain`, laid out with the headings in a margin."""
    margin = " " * 10
    lines: list[str] = []
    for heading, paragraphs in explain(rules):
        body = [
            line
            for paragraph in paragraphs
            for line in textwrap.wrap(
                paragraph,
                max(width - len(margin), 10),
                subsequent_indent="  " * (len(paragraphs) > 1),
                break_on_hyphens=False,
            )
        ]
        lines += ["", heading.ljust(len(margin)) + body[0], *(margin + line for line in body[1:])]
    return lines[1:]


def summary(rules: Rules) -> str:
    """`4 players in pairs, 6 cards, 4 points, bids from 2, to 12`."""
    return (
        f"{rules.players} players{' in pairs' * rules.teams}, {counted(rules.deal, 'card')}, "
        f"{counted(rules.total_points, 'point')}, bids from {rules.min_bid}, to {rules.target}"
    )


def origin(rules: Rules) -> str:
    """`classic`, or for house rules `classic with steal=false, target=15`."""
    preset, changes = nearest_preset(rules)
    changed = ", ".join(f"{name}={format_value(value)}" for name, value in changes.items())
    return preset if rules == PRESETS[preset] else f"{preset} with {changed}"


def differences(rules: Rules, base: Rules) -> list[str]:
    """A phrase for each option in which `rules` depart from `base`."""
    phrases = []
    for name, option in OPTIONS.items():
        value, usual = getattr(rules, name), getattr(base, name)
        if value == usual:
            continue
        if name == "points":
            phrases += [f"with {POINT_LABELS[point]}" for point in value if point not in usual]
            phrases += [f"no {POINT_LABELS[point]}" for point in usual if point not in value]
        elif isinstance(value, bool):
            phrases.append(option.choices[value])
        else:
            phrases.append(f"{option.label.lower()}: {option.choices.get(value, value)}")
    return phrases


def preset_note(name: str) -> str:
    """What sets a preset apart from the nearest one listed before it."""
    earlier = list(PRESETS)[: list(PRESETS).index(name)]
    if not earlier:
        return "The default."
    changes = {base: differences(PRESETS[name], PRESETS[base]) for base in earlier}
    base = min(changes, key=lambda base: len(changes[base]))
    return f"As {base}, but {'; '.join(changes[base])}."


def point_meaning(rules: Rules, name: str) -> str:
    """What must be taken to score this point: `the jack of trumps`."""
    point = POINTS[name]
    if point.joker is not None:
        return f"the {POINT_LABELS[name].lower()}"
    if point.rank:
        suit = "the other suit of trump's colour" if point.off else "trumps"
        return f"the {_RANK_WORDS[point.rank]} of {suit}"
    if name == "high":
        return "the highest trump played"
    if name == "low":
        held = ", which scores for the side that played it" * (rules.low == "held")
        return f"the lowest trump played{held}"
    tie = "the first tied side clockwise from the pitcher" if rules.game_tie == "bidder" else ""
    return (
        "the most pips, in any suit (ten 10, ace 4, king 3, queen 2, jack 1); "
        f"a tie goes to {tie or 'nobody'}"
    )


def _table(rules: Rules) -> Iterator[str]:
    if rules.teams:
        yield f"{rules.players} players in {rules.sides} teams; partners sit opposite."
    else:
        yield f"{rules.players} players, each for themselves."
    deck = f"The deck has {len(rules.deck)} cards"
    parts = []
    if len(rules.ranks) < len(RANKS):
        parts.append(f"{' '.join(rules.ranks).replace('T', '10')} in each suit")
    if rules.jokers:
        parts.append("with one joker" if len(rules.jokers) == 1 else "with two jokers")
    yield f"{deck} ({', '.join(parts)})." if parts else f"{deck}."
    yield f"Each player is dealt {rules.deal}, and the deal passes left."


def _bidding(rules: Rules) -> Iterator[str]:
    lowest, top = rules.min_bid, rules.total_points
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


def _trump(rules: Rules) -> Iterator[str]:
    if rules.trump == "lead":
        yield "The suit of the pitcher's first lead is trump."
    else:
        yield "The pitcher names any suit as trump."
    trumps = trumps_for(rules, "S")
    added = [name for name, card in trumps.point_cards.items() if card.suit != trumps.suit]
    if not added:
        yield "Ace is high." if "A" in rules.ranks else "Cards rank in their usual order."
        return
    cards = listed([f"the {POINT_LABELS[name].lower()}" for name in added])
    verb = "is a trump" if len(added) == 1 else "are trumps"
    yield f"{cards.capitalize()} {verb} in every respect, following suit included."
    yield f"Trumps rank: {', '.join(map(_trump_name, reversed(trumps.order)))}."


def _trump_name(card: Card) -> str:
    """With spades as trump."""
    if not card.rank:
        return next(name for name in POINTS if POINTS[name].joker == card).replace("_", " ")
    return "off-" * (card.suit != "S") + card.rank.replace("T", "10")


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
    yield "Bidders who make their bid score all that they took."
    yield "If they fall short they are set: they lose the bid and score nothing."
    bonus = ", plus the bid when the bidders are set" * rules.set_bonus
    yield f"The others score what they took{bonus}."
    if rules.smudge:
        yield f"A smudge scores {rules.total_points + 1}, but only if it was bid."
    if rules.moon:
        yield (
            "A moon that is made wins the game, or brings a score below zero up to zero. "
            "One that fails loses the game."
        )


def _winning(rules: Rules) -> str:
    bidders = f"Bidders who make their bid and stand at {rules.target} or more win."
    if rules.win == "made-bid":
        return f"{bidders} No score wins without a made bid."
    return f"{bidders} Otherwise the highest side at {rules.target} or more wins; a tie plays on."
