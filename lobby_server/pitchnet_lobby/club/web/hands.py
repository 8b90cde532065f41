"""Gathers what the web page of one recorded game shows: its result, and each hand face up."""

import sqlite3
from typing import Final, NamedTuple

from pitchnet.actions import Bid, Discard, Misdeal, Pass
from pitchnet.cards import Card
from pitchnet.engine import Cards, HandResult, OpenHand, Transcript, Trick, pips_by_side
from pitchnet.rules import POINTS, Rules, rules_title
from pitchnet.rules.labels import POINT_LABELS
from pitchnet.wording.narration import Narrator, bid_words, sort_for_display
from pitchnet_lobby.club import ladder
from pitchnet_lobby.club.events import stored, wording
from pitchnet_lobby.club.ladder.transcripts import load_transcript
from pitchnet_lobby.club.web import games
from pitchnet_lobby.club.web.matches import MatchRow, NamedPerson, Side
from pitchnet_lobby.club.web.paging import Paged, paged
from pitchnet_lobby.club.web.rules import RulesInWords, rules_in_words

_HANDS_PER_PAGE: Final = 20


class Holding(NamedTuple):
    """One seat's bids and cards in one hand."""

    person: NamedPerson
    bids: list[str]
    cards: list[tuple[str, Cards]]
    """The cards that the seat was dealt, took and discarded, in order, each under its label."""


class PointRow(NamedTuple):
    """One point of a hand, such as High, with the card that won it, or for Game the pips."""

    label: str
    card: Card | None
    pips: int | None
    reason: str


class HandReport(NamedTuple):
    """One hand of a game, with every card that was dealt, drawn, discarded and played."""

    number: int
    dealer: NamedPerson
    trump: str | None
    called: Card | None
    """The card that the bidder called for a partner, if the rules have that."""
    verdict: str
    """A sentence on whether the bid was made."""
    points: list[tuple[list[NamedPerson], list[PointRow]]]
    """What each camp took, the bidders first. Points that nobody took come last."""
    holdings: list[Holding]
    tricks: tuple[Trick, ...]
    sides: list[Side]
    """The sides, with their scores after this hand."""


class GameReport(NamedTuple):
    """All that one game's page shows. `rules` and `hands` are None until its record is read."""

    number: int
    counted: MatchRow
    """The result that counts."""
    recorded: MatchRow
    """The result as it was played."""
    is_overruled: bool
    """Whether an organiser has voided or corrected the game."""
    rules_name: str
    rules: RulesInWords | None
    seats: list[NamedPerson]
    hands: Paged[HandReport] | None


def game_report(db: sqlite3.Connection, number: int, page: int) -> GameReport | None:
    """Gather a game with one page of its hands. Return None if there is no such game or page."""
    row = db.execute("SELECT rules FROM games WHERE id = ?", (number,)).fetchone()
    if row is None:
        return None
    recorded = games.recorded_match(db, number)
    if found := stored.fixture_of_game(db, number):
        event, round_number, table, _ = found
        recorded = recorded._replace(
            round_name=wording.round_name(event, round_number), table=table
        )
    seats = [person for person, _, _ in games.seats_of(db, number)]
    game = GameReport(
        number=number,
        counted=games.counted_match(db, number),
        recorded=recorded,
        is_overruled=ladder.void_reason(db, number) is not None,
        rules_name=row[0],
        rules=None,
        seats=seats,
        hands=None,
    )
    game_transcript = load_transcript(db, number)
    if game_transcript is None:
        return game
    if game_transcript.leaver is not None:  # Older games' rows do not say who it was.
        leaver = seats[game_transcript.leaver]
        recorded = recorded._replace(remarks=f"{leaver.name} {game_transcript.ending}.")
    played = paged(list(enumerate(game_transcript.replay(), 1)), page, _HANDS_PER_PAGE)
    if played is None:
        return None
    hands = [
        _hand_report(hand_number, transcript, result, seats, recorded.sides)
        for hand_number, (transcript, result) in played.items
    ]
    return game._replace(
        recorded=recorded,
        rules_name=rules_title(game_transcript.rules),
        rules=rules_in_words(game_transcript.rules),
        hands=Paged(hands, page, played.pages),
    )


def _hand_report(
    number: int,
    transcript: Transcript,
    result: HandResult,
    seats: list[NamedPerson],
    sides: list[Side],
) -> HandReport:
    hand = result.hand
    narrator = Narrator(hand.rules, [person.name for person in seats])
    holdings = _holdings(hand.rules, transcript, seats)
    for holding in holdings:
        holding.cards[:] = [
            (label, sort_for_display(cards, hand)) for label, cards in holding.cards
        ]
    bidding_order = hand.rules.clockwise_from(hand.rules.left_of(hand.dealer))
    return HandReport(
        number=number,
        dealer=seats[hand.dealer],
        trump=hand.trump,
        called=hand.called,
        verdict=narrator.verdict(result),
        points=_points(result, narrator, seats),
        holdings=[holdings[seat] for seat in bidding_order],
        tricks=hand.tricks,
        sides=[Side(side.people, score) for side, score in zip(sides, result.scores, strict=True)],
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
        pips = None
        if name == "game" and award.side is not None:
            pips = pips_by_side(hand)[award.side]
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
            gained = tuple(card for card in new if card not in old)
            if gained:
                holding.cards.append(("Drew" if isinstance(action, Discard) else "Kitty", gained))
        before = after
    return holdings
