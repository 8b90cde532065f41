"""What a bot can tell a person."""

from typing import Literal, NamedTuple

from msgspec import Struct

from pitchnet.actions import Action
from pitchnet.cards import Card
from pitchnet.engine import Game, OpenHand, Transcript, View


class WeighedMove(Struct, frozen=True):
    """One move, and what came of it in the rollouts. Chances are from 0 to 1."""

    action: Action
    worth: float
    """The net points of the hand, on average."""
    error: float = 0
    """The standard error of the gap between its worth and the best option's."""
    made: float = 0
    """The chance that the hand's bid is made. For a bid: that it is, if nobody outbids it."""
    wins: float | None = None
    """The chance of winning the game. None while the end is far off."""
    points: dict[str, float] = {}
    """The chance that this seat's camp scores each point."""
    trick: float = 0
    """The chance that the card played takes this trick."""
    partners_trick: float = 0
    haul: float = 0
    """About how many points this trick brings this seat's camp, less what it gives the others."""
    trumps_drawn: float = 0
    """How many trumps the opponents play to this trick from now on."""
    winners: dict[Card, float] = {}
    """For each card that is held now, the chance that it takes a trick."""
    own_bid: float = 0
    """The chance that this seat ends as the pitcher."""
    partners_bid: float = 0
    others_bid: float = 0
    others_set: float = 0
    """The chance that an opponent ends as the pitcher, and is set."""
    we_go_out: float = 0
    """The chance that this seat's side wins the game in this very hand."""
    they_go_out: float = 0

    @property
    def our_trick(self) -> float:
        return self.trick + self.partners_trick


class Hint(Struct, frozen=True):
    action: Action
    reason: str
    """Why, in a sentence or two that fit two lines of the screen."""
    chances: dict[int, float] = {}
    """While bidding: the chance, from 0 to 1, of making each legal bid, by `Bid.value`."""
    options: tuple[WeighedMove, ...] = ()
    """The figures of every move that was tried, the hinted one first."""
    trump: str | None = None
    """While bidding: the suit that the chances are for."""
    idea: str = ""
    """The title of the idea with which the reason begins, if one fits."""


class Remark(Struct, frozen=True):
    """What the coach says of a move, going by what its seat knew then."""

    index: int
    """The move's place in the hand's actions, from 0."""
    played: Action
    better: Action
    """The move played, unless that was a mistake."""
    cost: float
    """The net points that the move gave up, on average."""
    reason: str
    kind: Literal["mistake", "good", "unlucky"] = "mistake"
    idea: str = ""
    """As in `Hint`."""


class MoveVerdict(Struct, frozen=True):
    """What the coach says when asked about one move."""

    is_mistake: bool
    reason: str
    figures: list[str] = []


class MadeMove(NamedTuple):
    view: View
    """What its seat knew just before."""
    action: Action


def moves_of(game: Game, transcript: Transcript) -> list[MadeMove]:
    """Every move of the next hand of this game, in order."""
    table, moves = OpenHand.start(game.rules, transcript.dealer, transcript.layout), []
    for action in transcript.actions:
        moves.append(MadeMove(table.view(table.hand.turn, game.scores, game.hands_played), action))
        table = table.after(action)
    return moves
