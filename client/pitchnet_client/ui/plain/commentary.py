"""The game as it unfolds: each deal, move and result, told once."""

from itertools import takewhile
from operator import eq

from pitchnet.actions import Action
from pitchnet.cards import Card
from pitchnet.engine import Hand
from pitchnet.rules import rules_title
from pitchnet.table.log.state import Ending, PastHand
from pitchnet.table.peer.snapshot import Snapshot
from pitchnet.wording.narration import Narrator, is_dealt_again, progress_words
from pitchnet.wording.text import listed
from pitchnet_client.ui.plain.moves import held, holdings


def narrator_for(snapshot: Snapshot, past: PastHand | None = None) -> Narrator:
    """Return a narrator for the seats as they are, or as they were in a past hand."""
    assert snapshot.terms is not None
    if past:
        return Narrator(snapshot.terms.rules, snapshot.names_in(past), snapshot.seat_in(past))
    return Narrator(snapshot.terms.rules, snapshot.names, snapshot.me)


def card_lines(snapshot: Snapshot) -> list[str]:
    """Whatever cards this player may see."""
    if snapshot.hand and snapshot.open_cards:
        hands = holdings(narrator_for(snapshot), snapshot.hand, snapshot.open_cards)
        return ["The hands are open:", *hands]
    view = snapshot.view
    return [f"Your cards: {held(view.hand, view.cards)}"] if view else []


class Commentary:
    """It goes by what a snapshot holds in all, so it loses nothing if it misses some."""

    def __init__(self) -> None:
        self._challenged = self._is_partner = False
        self._past: int | None = None
        self._deal: int | None = None
        self._actions: tuple[tuple[int, Action], ...] = ()
        self._take_backs = 0
        self._shown: set[Card] = set()
        self._ending: Ending | None = None

    def news(self, snapshot: Snapshot) -> list[str]:
        if snapshot.game is None:
            return []
        narrator, lines = narrator_for(snapshot), []
        if self._past is None:
            self._past, sides = len(snapshot.past), narrator.rules.sides_from(snapshot.me or 0)
            names = [narrator.side(side, capital=side == sides[0]) for side in sides]
            called = narrator.rules.partner == "called"
            who = f"{listed(names)} each keep a score" if called else " against ".join(names)
            lines += ["", f"{rules_title(narrator.rules)}. {who}."]
            lines += [narrator.scores(snapshot.game.scores)] if snapshot.past else []
        for past in snapshot.past[self._past :]:
            lines += self._finished(narrator_for(snapshot, past), snapshot, past)
        self._past = len(snapshot.past)
        if snapshot.hand:
            lines += self._under_way(narrator, snapshot, snapshot.hand)
        if snapshot.challenged and not self._challenged:
            lines.append("A player has challenged this deal. Everyone's seed is being checked.")
        self._challenged = snapshot.challenged
        if (ending := snapshot.ending) and ending != self._ending:
            why = f"Cheating caught: {ending.reason}" if ending.kind == "cheated" else ending.reason
            final = f"Game over. {narrator.scores(snapshot.game.scores)}"
            lines += ["", *filter(None, [why, final, narrator.winner(ending.winner)])]
        self._ending = ending
        return lines

    def _finished(self, narrator: Narrator, snapshot: Snapshot, past: PastHand) -> list[str]:
        name = f"Hand {snapshot.hand_number(past.number)}"
        if past.result is None:
            return [f"{name} is void, and is dealt again."]
        lines = self._heading(snapshot, past.number, past.hand, narrator)
        lines += self._moves(narrator, past.hand, past.taken_back)
        told = narrator.result(past.result)[: None if past.result.winner is None else -1]
        name = "That hand is" if is_dealt_again(past.result) else name
        return [*lines, *told, f"{name} verified: the deal and the play were fair."]

    def _under_way(self, narrator: Narrator, snapshot: Snapshot, hand: Hand) -> list[str]:
        heading = self._heading(snapshot, snapshot.deal_number, hand, narrator)
        moves = self._moves(narrator, hand, snapshot.taken_back)
        visible = {card for cards in snapshot.open_cards or () for card in cards}
        visible |= set(snapshot.view.cards if snapshot.view else ())
        cards = [] if visible <= self._shown else card_lines(snapshot)
        self._shown = visible
        is_partner = bool(snapshot.view and snapshot.view.partners) and not hand.camps_known
        if is_partner and not self._is_partner:
            moves.append(
                f"You hold the called card, so you are {narrator.names[hand.pitcher]}'s partner."
            )
        self._is_partner = is_partner
        return heading + cards + moves if heading else moves + cards

    def _heading(
        self, snapshot: Snapshot, number: int, hand: Hand, narrator: Narrator
    ) -> list[str]:
        if number == self._deal:
            return []
        self._deal, self._actions, self._shown = number, (), set()
        self._take_backs = 0
        dealt = f"Hand {snapshot.hand_number(number)}. {narrator.seat(hand.dealer)} dealt."
        if hand.rules.hands:
            dealt += f" This is {progress_words(hand.rules, snapshot.hand_number(number))}."
        return ["", dealt]

    def _moves(
        self, narrator: Narrator, hand: Hand, taken_back: tuple[tuple[int, Action], ...]
    ) -> list[str]:
        told, self._actions = self._actions, hand.actions
        # One who has just come, and has been told no move, need not hear of those taken back.
        news = taken_back[self._take_backs :] if told else ()
        self._take_backs = len(taken_back)
        lines = [narrator.take_back(seat, action) for seat, action in news]
        standing = len(list(takewhile(bool, map(eq, told, hand.actions))))
        if standing < len(told) and not news:
            lines.append("Taken back.")
        return lines + (narrator.story(hand, standing) if standing < len(hand.actions) else [])
