"""One game hand by hand, with every card that each player was dealt, drew, discarded and played."""

import sqlite3
from typing import Final, NamedTuple

from pitchnet.actions import Bid, Discard, Misdeal, Pass
from pitchnet.cards import Card
from pitchnet.engine import Cards, HandResult, OpenHand, Transcript, Trick, pips_by_side
from pitchnet.rules import POINTS, Rules, rules_title
from pitchnet.rules.labels import POINT_LABELS
from pitchnet.wording.narration import Narrator, bid_words, in_order
from pitchnet_lobby.club import ladder
from pitchnet_lobby.club.events import stored, wording
from pitchnet_lobby.club.ladder import stories
from pitchnet_lobby.club.web import games
from pitchnet_lobby.club.web.matches import MatchRow, NamedPerson, Side
from pitchnet_lobby.club.web.paging import Paged, paged
from pitchnet_lobby.club.web.rules import ToldRules, told_rules

_HANDS_PER_PAGE: Final = 20


class Holding(NamedTuple):
    """One seat's bids and cards in one hand."""

    person: NamedPerson
    bids: list[str]
    cards: list[tuple[str, Cards]]
    """What it was dealt, took and discarded, in that order of time, each after its label."""


class PointRow(NamedTuple):
    """One point of a hand, with the card that won it, or for Game the pips."""

    label: str
    card: Card | None
    pips: int | None
    reason: str


class ToldHand(NamedTuple):
    """One hand, face up."""

    number: int
    dealer: NamedPerson
    trump: str | None
    called: Card | None
    verdict: str
    points: list[tuple[list[NamedPerson], list[PointRow]]]
    """What each camp took, the bidders first. Points that nobody took come last."""
    holdings: list[Holding]
    tricks: tuple[Trick, ...]
    sides: list[Side]
    """With their scores after this hand."""


class ToldGame(NamedTuple):
    """A game's page. It has no `hands` until the club has read the record."""

    number: int
    counted: MatchRow
    recorded: MatchRow
    is_overruled: bool
    rules_name: str
    rules: ToldRules | None
    seats: list[NamedPerson]
    hands: Paged[ToldHand] | None


def told_game(db: sqlite3.Connection, number: int, page: int) -> ToldGame | None:
    row = db.execute("SELECT rules FROM games WHERE id = ?", (number,)).fetchone()
    if row is None:
        return None
    recorded = games.recorded_match(db, number)
    if found := stored.fixture_of_game(db, number):
        event, round_number, table, _ = found
        recorded = recorded._replace(
            round_name=wording.round_name(event, round_number), table=table
        )
    is_overruled = ladder.void_reason(db, number) is not None
    counted = games.counted_match(db, number)
    seats = [person for person, _, _ in games.seats_of(db, number)]
    game = ToldGame(number, counted, recorded, is_overruled, row[0], None, seats, None)
    if (story := stories.story_of(db, number)) is None:
        return game
    if story.leaver is not None:  # Older games' rows do not say who it was.
        recorded = recorded._replace(remarks=f"{seats[story.leaver].name} {story.ending}.")
    played = paged(list(enumerate(story.replay(), 1)), page, _HANDS_PER_PAGE)
    if played is None:
        return None
    hands = [
        _told_hand(count, transcript, result, seats, recorded.sides)
        for count, (transcript, result) in played.items
    ]
    return game._replace(
        recorded=recorded,
        rules_name=rules_title(story.rules),
        rules=told_rules(story.rules),
        hands=Paged(hands, page, played.pages),
    )


def _told_hand(
    number: int,
    transcript: Transcript,
    result: HandResult,
    seats: list[NamedPerson],
    sides: list[Side],
) -> ToldHand:
    hand = result.hand
    narrator = Narrator(hand.rules, [person.name for person in seats])
    holdings = _holdings(hand.rules, transcript, seats)
    for holding in holdings:
        holding.cards[:] = [(label, in_order(cards, hand)) for label, cards in holding.cards]
    return ToldHand(
        number,
        seats[hand.dealer],
        hand.trump,
        hand.called,
        narrator.verdict(result),
        _points(result, narrator, seats),
        [holdings[seat] for seat in hand.rules.clockwise_from(hand.rules.left_of(hand.dealer))],
        hand.tricks,
        [Side(side.people, score) for side, score in zip(sides, result.scores, strict=True)],
    )


def _points(
    result: HandResult, narrator: Narrator, seats: list[NamedPerson]
) -> list[tuple[list[NamedPerson], list[PointRow]]]:
    hand = result.hand
    if hand.auction.bidder is None:
        return []
    taken: dict[int | None, list[PointRow]] = {camp: [] for camp in (*hand.camps, None)}
    for name, award in result.awards.items():
        worth = POINTS[name].worth
        label = POINT_LABELS[name] + (f" ({worth})" if worth > 1 else "")
        has_pips = name == "game" and award.side is not None
        pips = pips_by_side(hand)[award.side or 0] if has_pips else None
        taken[award.side].append(
            PointRow(label, award.card, pips, narrator.reason(hand, name, award))
        )
    return [
        ([] if camp is None else [seats[seat] for seat in hand.seats_with(camp)], points)
        for camp, points in taken.items()
        if points
    ]


def _holdings(rules: Rules, transcript: Transcript, seats: list[NamedPerson]) -> list[Holding]:
    """Follow the hand, and note by seat each bid and each card that came or went unplayed."""
    dealt = zip(seats, transcript.layout.held, strict=True)
    holdings = [Holding(person, [], [("Dealt", cards)]) for person, cards in dealt]
    before = OpenHand.start(rules, transcript.dealer, transcript.layout)
    for action in transcript.actions:
        mover = holdings[before.hand.turn]
        match action:
            case Pass():
                mover.bids.append("passed")
            case Misdeal():
                mover.bids.append("claimed a misdeal")
            case Bid(value):
                mover.bids.append(f"bid {bid_words(rules, value)}")
            case Discard(cards) if cards:
                mover.cards.append(("Discarded", cards))
        after = before.after(action)
        for holding, old, new in zip(holdings, before.layout.held, after.layout.held, strict=True):
            if gained := tuple(card for card in new if card not in old):
                holding.cards.append(("Drew" if isinstance(action, Discard) else "Kitty", gained))
        before = after
    return holdings
