"""The types in which hints and the coach report to a person, and the list of a hand's moves.

The figures come from *rollouts*: imagined endings of the hand, over deals that fit what the seat
knows. *Net points* are a side's change in score, less the mean change of the other sides.
"""

from typing import Literal, NamedTuple

from msgspec import Struct

from pitchnet.actions import Action
from pitchnet.cards import Card
from pitchnet.engine import Game, OpenHand, Transcript, View


class WeighedMove(Struct, frozen=True):
    """One move, and what came of it on average in the rollouts. Chances are from 0 to 1."""

    action: Action
    worth: float
    """The net points that the hand brings this seat's side after this move."""
    error: float = 0
    """The standard error of the gap between its worth and the best option's."""
    made: float = 0
    """The chance that the hand's bid is made. For a bid: that it is, if nobody outbids it."""
    wins: float | None = None
    """The chance of winning the game. None while the end is far off."""
    points: dict[str, float] = {}
    """The chance that this seat's camp scores each point, by the point's name."""
    trick: float = 0
    """The chance that the card played takes this trick."""
    partners_trick: float = 0
    """The chance that a partner takes this trick."""
    trick_points: float = 0
    """About how many points this trick brings this seat's camp, less what it gives the others."""
    trumps_drawn: float = 0
    """How many trumps the opponents play to this trick from now on."""
    winners: dict[Card, float] = {}
    """For each card that is held now, the chance that it takes a trick."""
    own_bid: float = 0
    """The chance that this seat ends as the pitcher."""
    partners_bid: float = 0
    """The chance that a partner ends as the pitcher."""
    others_bid: float = 0
    """The chance that an opponent ends as the pitcher."""
    others_set: float = 0
    """The chance that an opponent ends as the pitcher, and is set."""
    we_go_out: float = 0
    """The chance that this seat's side wins the game in this very hand."""
    they_go_out: float = 0
    """The chance that another side wins the game in this very hand."""

    @property
    def our_trick(self) -> float:
        """The chance that this seat's camp takes this trick."""
        return self.trick + self.partners_trick


class Hint(Struct, frozen=True):
    """The move that is advised for the seat on turn, with the reason and the figures behind it."""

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
    """The coach's comment on a move in its review of a hand, going by what the seat knew then."""

    index: int
    """The move's place in the hand's actions, from 0."""
    played: Action
    better: Action
    """The move that should have been made. It is `played` unless that was a mistake."""
    cost: float
    """The net points that the move gave up, on average."""
    reason: str
    kind: Literal["mistake", "good", "unlucky"] = "mistake"
    idea: str = ""
    """The title of the idea with which the reason begins, if one fits."""


class MoveVerdict(Struct, frozen=True):
    """What the coach says when asked about one move."""

    is_mistake: bool
    reason: str
    figures: list[str] = []
    """Lines of text with the figures of every move that was tried."""


class MadeMove(NamedTuple):
    """One move of a played hand, with the position in which it was chosen."""

    view: View
    """What its seat knew just before."""
    action: Action


def moves_of(game: Game, transcript: Transcript) -> list[MadeMove]:
    """List every move in the transcript of a hand. `game` is the game before that hand."""
    state = OpenHand.start(game.rules, transcript.dealer, transcript.layout)
    moves = []
    for action in transcript.actions:
        view = state.view(state.hand.turn, game.scores, game.hands_played)
        moves.append(MadeMove(view, action))
        state = state.after(action)
    return moves
