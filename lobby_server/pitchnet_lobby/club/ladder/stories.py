"""Each game told hand by hand. The telling is stored, since to read a record is to verify it."""

import sqlite3
from typing import TypeAlias

import msgspec

from pitchnet.table import TableState
from pitchnet.wording.narration import Narrator, in_order, pretty_cards


class ToldHand(msgspec.Struct, frozen=True):
    verdict: str
    scores: tuple[int, ...]
    dealt: tuple[str, ...]
    moves: tuple[str, ...]
    points: tuple[str, ...]


Story: TypeAlias = tuple[ToldHand, ...]


def tell(state: TableState) -> Story:
    """Only audited hands, whose cards every player has already been shown."""
    narrator, hands = Narrator(state.terms.rules, state.names), []
    for past in state.past:
        if past.transcript and (result := past.result):
            hand = result.hand
            dealt = (
                f"{name}{' (dealer)' if seat == hand.dealer else ''}: "
                + pretty_cards(in_order(past.transcript.layout.held[seat], hand))
                for seat, name in enumerate(state.names)
            )
            awards = result.awards if hand.auction.bidder is not None else {}
            points = (narrator.point(hand, name, award) for name, award in awards.items())
            moves = tuple(narrator.story(hand))
            hands.append(
                ToldHand(narrator.verdict(result), result.scores, (*dealt,), moves, (*points,))
            )
    return tuple(hands)


def keep(db: sqlite3.Connection, game: int, story: Story) -> None:
    db.execute("REPLACE INTO stories VALUES (?, ?)", (game, msgspec.json.encode(story)))


def story_of(db: sqlite3.Connection, game: int) -> Story | None:
    row = db.execute("SELECT story FROM stories WHERE game = ?", (game,)).fetchone()
    return msgspec.json.decode(row[0], type=Story) if row else None


def untold(db: sqlite3.Connection) -> list[int]:
    """The games of a database that is older than stories, the newest first."""
    query = "SELECT id FROM games WHERE id NOT IN (SELECT game FROM stories) ORDER BY id DESC"
    return [game for (game,) in db.execute(query)]
