"""Stores each finished game's hands face up, for the club's page to show.

To read the hands from a record is to verify it, which is too slow for a page. So they are cached as
JSON, in the SQL table `stories`. A transcript can always be made again from the record, and the
lobby does that for any whose format is out of date.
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
"""What a stored transcript of the present format begins with."""


class StoredHand(msgspec.Struct, frozen=True):
    """One hand, with cards and actions written as in a sheet."""

    dealer: int
    held: list[str]
    """The cards dealt to each seat."""
    stock: str
    """The cards that were not dealt."""
    actions: list[str]


class GameTranscript(msgspec.Struct, frozen=True):
    """A finished game's audited hands, whose cards every player has seen. It names nobody."""

    rules: Rules
    hands: list[StoredHand]
    ending: str
    """How the game ended, such as `won` or `forfeited`."""
    leaver: int | None
    """The seat that ended the game before it was played out."""

    def replay(self) -> Iterator[tuple[Transcript, HandResult]]:
        """Play the game through the engine, and yield each hand's transcript and result."""
        game = Game.start(self.rules, 0)
        for stored in self.hands:
            layout = Layout(tuple(map(parse_cards, stored.held)), parse_cards(stored.stock))
            transcript = Transcript(stored.dealer, layout, tuple(map(parse_action, stored.actions)))
            hand = Hand.start(self.rules, stored.dealer)
            for action in transcript.actions:
                hand = hand.after(action)
            game = game.after(hand)
            yield transcript, game.results[-1]


def transcript_of(state: TableState) -> GameTranscript | None:
    """Return the transcript of a table's game, or None if the game has not ended."""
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
    return GameTranscript(state.terms.rules, hands, state.ending.kind, state.ending.seat)


def save_transcript(db: sqlite3.Connection, game: int, transcript: GameTranscript | None) -> None:
    """Store the transcript of the game with this number, in place of any earlier one."""
    if transcript:
        content = _VERSION_MARK + msgspec.json.encode(transcript)
        db.execute("REPLACE INTO stories VALUES (?, ?)", (game, content))


def load_transcript(db: sqlite3.Connection, game: int) -> GameTranscript | None:
    """Return a game's stored transcript, or None if it has none in the present format."""
    row = db.execute("SELECT story FROM stories WHERE game = ?", (game,)).fetchone()
    if row is None or not row[0].startswith(_VERSION_MARK):
        return None
    return msgspec.json.decode(row[0].removeprefix(_VERSION_MARK), type=GameTranscript)


def games_without_transcript(db: sqlite3.Connection) -> list[int]:
    """List the numbers of the games with no transcript in the present format, the newest first."""
    up_to_date = "SELECT game FROM stories WHERE substr(story, 1, ?) = ?"
    query = f"SELECT id FROM games WHERE id NOT IN ({up_to_date}) ORDER BY id DESC"
    return [game for (game,) in db.execute(query, (len(_VERSION_MARK), _VERSION_MARK))]
