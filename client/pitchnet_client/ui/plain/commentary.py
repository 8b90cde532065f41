"""Plain mode's running account of a game: each deal, move and result, told once."""

from collections.abc import Sequence

from pitchnet.actions import Action
from pitchnet.cards import Card
from pitchnet.engine import Hand
from pitchnet.rules import rules_title
from pitchnet.table.log.state import Ending, PastHand
from pitchnet.table.peer.snapshot import Snapshot
from pitchnet.wording.narration import Narrator, is_dealt_again, progress_words
from pitchnet.wording.text import listed
from pitchnet_client.ui.plain.moves import card_names, holding_lines


def narrator_for(snapshot: Snapshot, past: PastHand | None = None) -> Narrator:
    """Return a narrator for the seats as they are, or as they were in a past hand."""
    assert snapshot.terms is not None
    if past:
        return Narrator(snapshot.terms.rules, snapshot.names_in(past), snapshot.seat_in(past))
    return Narrator(snapshot.terms.rules, snapshot.names, snapshot.me)


def card_lines(snapshot: Snapshot) -> list[str]:
    """Return lines that list the player's cards or, where hands are open, everyone's."""
    if snapshot.hand and snapshot.open_cards:
        hands = holding_lines(narrator_for(snapshot), snapshot.hand, snapshot.open_cards)
        return ["The hands are open:", *hands]
    view = snapshot.view
    return [f"Your cards: {card_names(view.hand, view.cards)}"] if view else []


class Commentary:
    """Turns one game's snapshots into lines, and remembers what it has already told.

    It compares each snapshot with all that it has told, so it loses nothing if it misses some.
    """

    def __init__(self) -> None:
        self._hands_told: int | None = None
        """How many finished hands have been dealt with. None until the game is introduced."""
        self._deal_number: int | None = None
        """The deal that the next three fields are about."""
        self._actions_told: tuple[tuple[int, Action], ...] = ()
        self._take_backs_told = 0
        self._cards_told: set[Card] = set()
        self._partnership_told = False
        self._challenge_told = False
        self._ending_told: Ending | None = None

    def news(self, snapshot: Snapshot) -> list[str]:
        """Return the lines for all that has happened in the game since the last call."""
        if snapshot.game is None:
            return []
        narrator = narrator_for(snapshot)
        scores = narrator.scores(snapshot.game.scores)
        lines = []
        if self._hands_told is None:
            self._hands_told = len(snapshot.past)
            lines += ["", _introduction(narrator, snapshot)]
            if snapshot.past:
                lines.append(scores)
        for past in snapshot.past[self._hands_told :]:
            lines += self._finished_hand(narrator_for(snapshot, past), snapshot, past)
        self._hands_told = len(snapshot.past)
        if snapshot.hand:
            lines += self._hand_under_way(narrator, snapshot, snapshot.hand)
        if snapshot.challenged and not self._challenge_told:
            lines.append("A player has challenged this deal. Everyone's seed is being checked.")
        self._challenge_told = snapshot.challenged
        ending = snapshot.ending
        if ending and ending != self._ending_told:
            why = f"Cheating caught: {ending.reason}" if ending.kind == "cheated" else ending.reason
            lines += [
                "",
                *filter(None, [why, f"Game over. {scores}", narrator.winner(ending.winner)]),
            ]
        self._ending_told = ending
        return lines

    def _finished_hand(self, narrator: Narrator, snapshot: Snapshot, past: PastHand) -> list[str]:
        name = f"Hand {snapshot.hand_number(past.number)}"
        if past.result is None:
            return [f"{name} is void, and is dealt again."]
        lines = self._heading(snapshot, past.number, past.hand, narrator)
        lines += self._new_moves(narrator, past.hand, past.taken_back)
        result = narrator.result(past.result)
        if past.result.winner is not None:
            result = result[:-1]  # Its last line names the winner, which the ending does too.
        subject = "That hand is" if is_dealt_again(past.result) else name
        return [*lines, *result, f"{subject} verified: the deal and the play were fair."]

    def _hand_under_way(self, narrator: Narrator, snapshot: Snapshot, hand: Hand) -> list[str]:
        heading = self._heading(snapshot, snapshot.deal_number, hand, narrator)
        moves = self._new_moves(narrator, hand, snapshot.taken_back)
        visible = {card for cards in snapshot.open_cards or () for card in cards}
        if snapshot.view:
            visible.update(snapshot.view.cards)
        cards = [] if visible <= self._cards_told else card_lines(snapshot)
        self._cards_told = visible
        is_secret_partner = bool(snapshot.view and snapshot.view.partners) and not hand.camps_known
        if is_secret_partner and not self._partnership_told:
            pitcher = narrator.names[hand.pitcher]
            moves.append(f"You hold the called card, so you are {pitcher}'s partner.")
        self._partnership_told = is_secret_partner
        if heading:
            return heading + cards + moves
        return moves + cards

    def _heading(
        self, snapshot: Snapshot, deal_number: int, hand: Hand, narrator: Narrator
    ) -> list[str]:
        """Start on a deal and announce it, unless it is the one that is being told already."""
        if deal_number == self._deal_number:
            return []
        self._deal_number = deal_number
        self._actions_told = ()
        self._take_backs_told = 0
        self._cards_told = set()
        number = snapshot.hand_number(deal_number)
        heading = f"Hand {number}. {narrator.seat(hand.dealer)} dealt."
        if hand.rules.hands:
            heading += f" This is {progress_words(hand.rules, number)}."
        return ["", heading]

    def _new_moves(
        self, narrator: Narrator, hand: Hand, taken_back: tuple[tuple[int, Action], ...]
    ) -> list[str]:
        """Tell any moves that were taken back, and then the moves that have not been told."""
        told = self._actions_told
        self._actions_told = hand.actions
        # One who has just come, and has been told no move, need not hear of those taken back.
        new_take_backs = taken_back[self._take_backs_told :] if told else ()
        self._take_backs_told = len(taken_back)
        lines = [narrator.take_back(seat, action) for seat, action in new_take_backs]
        still_standing = _common_prefix_length(told, hand.actions)
        if still_standing < len(told) and not new_take_backs:
            lines.append("Taken back.")
        if still_standing < len(hand.actions):
            lines += narrator.all_steps(hand, still_standing)
        return lines


def _introduction(narrator: Narrator, snapshot: Snapshot) -> str:
    """Name the rules and the sides, the player's own first."""
    rules = narrator.rules
    sides = rules.sides_from(snapshot.me or 0)
    names = [narrator.side(side, capital=side == sides[0]) for side in sides]
    if rules.partner == "called":
        return f"{rules_title(rules)}. {listed(names)} each keep a score."
    return f"{rules_title(rules)}. {' against '.join(names)}."


def _common_prefix_length(first: Sequence[object], second: Sequence[object]) -> int:
    length = 0
    for one, other in zip(first, second, strict=False):
        if one != other:
            break
        length += 1
    return length
