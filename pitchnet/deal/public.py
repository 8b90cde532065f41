"""One deal as everyone sees it: the encrypted deck, the public hand, and who must publish next.

A `Deal` holds no secret until the seeds are revealed. It goes through these stages:

stage    who writes                what
commit   every seat, together      Commit
mask     each seat in turn, 0 up   Mask
share    all that owe, together    Shares: after the masks, the kitty and each draw
act      the seat on turn          Act, Drop or TakeBack
reveal   all but challengers       Reveal: once the hand is over or challenged
audit    nobody

A Challenge may stand in for any body from `mask` to `act`.
"""

from collections.abc import Sequence
from functools import cache
from typing import Final, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from pitchnet.actions import Action, Call, Discard, Play, parse_action
from pitchnet.deal.bodies import (
    Act,
    Challenge,
    Commit,
    DealBody,
    Drop,
    Mask,
    PublishedBody,
    Reveal,
    Shares,
    TakeBack,
)
from pitchnet.deal.group import POINT_BYTES, split_points
from pitchnet.deal.seed import HandSecrets
from pitchnet.engine import Hand, Layout, deal_out
from pitchnet.errors import IllegalActionError
from pitchnet.rules import Rules

Stage: TypeAlias = Literal["commit", "mask", "share", "act", "reveal", "audit"]

MAX_TAKE_BACKS: Final = 8
"""The limit in one deal. Every step keeps its deal's moves, so this bounds memory."""


class Checkpoint(Struct, frozen=True):
    """A deal as it stood when an action was due, and the step at which that action came."""

    step: int
    hand: Hand
    layout: Layout[int]


class Deal(Struct, frozen=True):
    """The immutable public state of one deal. `check` tests a message, and `after` applies it.

    Cards are known here only by their positions in the shuffled deck.
    """

    table_id: bytes
    number: int
    """Counts the deals of the game from 0, including those that were thrown in or void."""
    open_hands: bool
    """Whether seats also publish the shares of their own cards, so that all can see them."""
    size: int
    """The number of cards in the deck."""
    hand: Hand
    """The bidding and the play so far."""
    layout: Layout[int]
    """Which positions each seat was dealt and has not discarded."""
    stage: Stage = "commit"
    commits: tuple[Commit, ...] = ()
    """Each seat's commit, by seat. It is empty during the commit stage."""
    masked: int = 0
    """How many seats have masked the deck, which is also the seat that masks next."""
    deck: tuple[bytes, ...] = ()
    """The latest deck: position `p` is the points `2p` and `2p + 1`."""
    due: tuple[tuple[int, int], ...] = ()
    """(position, owner) for each card that awaits its shares."""
    shares: dict[int, tuple[bytes, ...]] = {}
    """The published shares of each position that has been dealt."""
    moves: tuple[PublishedBody, ...] = ()
    """Every body published in this deal. The audit also checks those that were taken back."""
    earlier_hands: tuple[Hand, ...] = ()
    """The hand as it stood before each action in `moves`."""
    checkpoints: tuple[Checkpoint, ...] = ()
    """One for each action that has not been taken back."""
    final_actions: int = 0
    """How many of the checkpoints are final, because a draw, a kitty or a called card followed."""
    taken_back: tuple[tuple[int, Action], ...] = ()
    """(seat, action) for each take-back."""
    seeds: dict[int, bytes] = {}
    """The seeds that have been revealed so far, by seat."""

    @classmethod
    def start(
        cls, rules: Rules, dealer: int, table_id: bytes, number: int, open_hands: bool = False
    ) -> "Deal":
        """Return a new deal, which awaits the commits."""
        size = len(rules.deck)
        layout = deal_out(rules, dealer, range(size))
        return cls(table_id, number, open_hands, size, Hand.start(rules, dealer), layout)

    @property
    def authors(self) -> tuple[int, ...]:
        """The seats that write the next step."""
        if self.stage == "act":
            return (self.hand.turn,)
        if self.stage == "mask":
            return (self.masked,)
        seats = range(self.hand.rules.players)
        if self.stage == "share":
            return tuple(filter(self.owed_by, seats))
        return tuple(seat for seat in seats if seat not in self.seeds)

    def owed_by(self, seat: int) -> list[int]:
        """Return the positions for which this seat owes a share. No message can ask for others."""
        return [position for position, owner in self.due if owner != seat or self.open_hands]

    def secrets(self, seat: int, seed: bytes) -> HandSecrets:
        """Return the secrets that a seed gives this seat in this deal."""
        return HandSecrets(seed, self.table_id, self.number, seat, self.size)

    def action_at(self, step: int) -> tuple[int, Action]:
        """Return the seat and action at this step, which must be that of a checkpoint."""
        return self.hand.actions[self._checkpoint_index(step)]

    def _checkpoint_index(self, step: int) -> int:
        return [checkpoint.step for checkpoint in self.checkpoints].index(step)

    def take_back_objection(self, step: int) -> str:
        """Return why play cannot go back to this step, or "" if it can."""
        if all(checkpoint.step != step for checkpoint in self.checkpoints):
            return "There is no such move to take back."
        if self.hand.phase == "over" or self.seeds:
            return "The hand is over, so its moves stand."
        if self._checkpoint_index(step) < self.final_actions:
            return "A move stands once a draw, a kitty or a called card has come with or after it."
        if len(self.taken_back) >= MAX_TAKE_BACKS:
            return f"A hand allows {MAX_TAKE_BACKS} take-backs at most."
        return ""

    def check(self, seat: int, body: DealBody) -> None:
        """Raise a `PitchError` unless `seat`, one of the `authors`, may publish this body.

        Only public knowledge is used. Whether the seat held a card is left to the audit.
        """
        match self.stage, body:
            case "act", Act():
                self.hand.check(public_action(body.action))
            case "act", TakeBack(step):
                if objection := self.take_back_objection(step):
                    raise IllegalActionError(objection)
            case ("commit", Commit()) | ("reveal", Reveal()):
                return
            case "mask" | "share" | "act", Challenge():
                return
            case "mask", Mask(deck) if len(deck) == 2 * POINT_BYTES * self.size:
                return
            case "share", Shares(points) if len(points) == POINT_BYTES * len(self.owed_by(seat)):
                return
            case "act", Drop(positions):
                if list(positions) != sorted(set(positions) & set(self.layout.held[seat])):
                    raise IllegalActionError("The discard names a card that the seat lacks.")
                self.hand.check(Discard.face_down(len(positions)))
            case _:
                raise IllegalActionError(f"The entry does not fit the {self.stage} stage.")

    def after(self, moves: Sequence[PublishedBody]) -> "Deal":
        """Return the deal after one step: a checked body from each of `authors`, in seat order."""
        deal = replace(self, moves=(*self.moves, *moves))
        first = moves[0].body
        if isinstance(first, Act):
            action = public_action(first.action)
            deal = deal._after_action(action)
            if draws := self.hand.draws_after(action):
                return replace(deal, layout=self.layout.after_draws(draws))._with_shares_due()
            return deal
        seeds = {
            move.seat: move.body.seed for move in moves if isinstance(move.body, Challenge | Reveal)
        }
        if seeds:
            seeds |= self.seeds
            has_all_seeds = len(seeds) == self.hand.rules.players
            return replace(deal, seeds=seeds, stage="audit" if has_all_seeds else "reveal")
        match first:
            case Commit():
                commits = tuple(move.body for move in moves if isinstance(move.body, Commit))
                return replace(deal, commits=commits, stage="mask")
            case Mask(deck):
                deal = replace(deal, deck=split_points(deck), masked=self.masked + 1)
                return deal._with_shares_due() if deal.masked == self.hand.rules.players else deal
            case Drop(positions):
                deal = deal._after_action(Discard.face_down(len(positions)))
                layout = self.layout.after_discard(self.hand, positions)
                return replace(deal, layout=layout)._with_shares_due()
            case TakeBack(step):
                return deal._returned_to(step)
            case _:
                return deal._after_shares(moves)

    def _after_action(self, action: Action) -> "Deal":
        hand = self.hand.after(action)
        checkpoints = (*self.checkpoints, Checkpoint(self.moves[-1].step, self.hand, self.layout))
        shows_partner = isinstance(action, Call | Play) and action.card == hand.called
        return replace(
            self,
            hand=hand,
            earlier_hands=(*self.earlier_hands, self.hand),
            checkpoints=checkpoints,
            final_actions=len(checkpoints) if shows_partner else self.final_actions,
            stage="reveal" if hand.phase == "over" else "act",
        )

    def _returned_to(self, step: int) -> "Deal":
        index = self._checkpoint_index(step)
        return replace(
            self,
            hand=self.checkpoints[index].hand,
            layout=self.checkpoints[index].layout,
            checkpoints=self.checkpoints[:index],
            taken_back=(*self.taken_back, self.hand.actions[index]),
        )

    def _with_shares_due(self) -> "Deal":
        """Call for the shares of each position that has just come into a hand."""
        due = sorted(
            (position, seat)
            for seat, held in enumerate(self.layout.held)
            for position in held
            if position not in self.shares
        )
        if not due:
            return replace(self, due=(), stage="act")
        return replace(self, due=tuple(due), stage="share", final_actions=len(self.checkpoints))

    def _after_shares(self, moves: Sequence[PublishedBody]) -> "Deal":
        shares = dict(self.shares)
        for move in moves:
            assert isinstance(move.body, Shares)
            points = split_points(move.body.points)
            for position, point in zip(self.owed_by(move.seat), points, strict=True):
                shares[position] = (*shares.get(position, ()), point)
        return replace(self, shares=shares, due=(), stage="act")


@cache
def public_action(text: str) -> Action:
    """Parse the text of an `Act`, or raise a `PitchError` if it is a discard or is misspelled.

    Each action has one spelling, and an error is not cached, so the cache stays small.
    """
    action = parse_action(text)
    if isinstance(action, Discard) or str(action) != text:
        raise IllegalActionError("The action is not written as the protocol writes it.")
    return action
