"""Keeps each game's hands face up for the page, since to read them from a record is to verify it.

A story can always be made again from the record, which is done for those of an older version.
"""

import sqlite3
from collections.abc import Iterator
from typing import Final

import msgspec

from pitchnet.actions import parse_action
from pitchnet.cards import format_cards, parse_cards
from pitchnet.engine import Game, Hand, HandResult, Layout, Transcript
from pitchnet.rules import Rules
from pitchnet.table import TableState

_VERSION_MARK: Final = b"story 2\n"


class StoredHand(msgspec.Struct, frozen=True):
    """A transcript in the notation of sheets."""

    dealer: int
    held: list[str]
    stock: str
    actions: list[str]


class Story(msgspec.Struct, frozen=True):
    """A game's audited hands, whose cards every player has been shown. It names nobody."""

    rules: Rules
    hands: list[StoredHand]
    ending: str
    leaver: int | None
    """The seat that ended the game before it was played out."""

    def replay(self) -> Iterator[tuple[Transcript, HandResult]]:
        game = Game.start(self.rules, 0)
        for stored in self.hands:
            layout = Layout(tuple(map(parse_cards, stored.held)), parse_cards(stored.stock))
            transcript = Transcript(stored.dealer, layout, tuple(map(parse_action, stored.actions)))
            hand = Hand.start(self.rules, stored.dealer)
            for action in transcript.actions:
                hand = hand.after(action)
            game = game.after(hand)
            yield transcript, game.results[-1]


def tell(state: TableState) -> Story | None:
    """Give the story of a game that has ended."""
    if state.ending is None:
        return None
    hands = [
        StoredHand(
            past.transcript.dealer,
            [format_cards(cards) for cards in past.transcript.layout.held],
            format_cards(past.transcript.layout.stock),
            [str(action) for action in past.transcript.actions],
        )
        for past in state.past
        if past.transcript and past.result
    ]
    return Story(state.terms.rules, hands, state.ending.kind, state.ending.seat)


def keep(db: sqlite3.Connection, game: int, story: Story | None) -> None:
    if story:
        content = _VERSION_MARK + msgspec.json.encode(story)
        db.execute("REPLACE INTO stories VALUES (?, ?)", (game, content))


def story_of(db: sqlite3.Connection, game: int) -> Story | None:
    row = db.execute("SELECT story FROM stories WHERE game = ?", (game,)).fetchone()
    if row is None or not row[0].startswith(_VERSION_MARK):
        return None
    return msgspec.json.decode(row[0].removeprefix(_VERSION_MARK), type=Story)


def untold(db: sqlite3.Connection) -> list[int]:
    """List the games that have no story of this version, the newest first."""
    told = "SELECT game FROM stories WHERE substr(story, 1, ?) = ?"
    query = f"SELECT id FROM games WHERE id NOT IN ({told}) ORDER BY id DESC"
    return [game for (game,) in db.execute(query, (len(_VERSION_MARK), _VERSION_MARK))]
