"""How much of the game the player has been shown.

Snapshots run ahead of the eye: a trick is gathered with its last card, and the next deal starts
as soon as a hand is audited. The pacer follows them a move at a time, and stops at each finished
trick and each finished hand. It has no clock of its own.
"""

from typing import Final

from pitchnet.actions import Play
from pitchnet.engine import Cards, Hand, OpenHand
from pitchnet.rules import Rules
from pitchnet.table.log.state import PastHand
from pitchnet.table.peer.snapshot import Snapshot

_TRICK_PACES: Final = 2
_CATCHING_UP_PACES: Final = 0.4
_WON_TRICK_SECONDS: Final = 0.8
"""At any pace, so that an Enter which is meant for the trick does not lead a card."""


class Pacer:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.deal = snapshot.deal_number
        self.hand = snapshot.hand
        """The hand of that deal, as far as it has been shown."""
        self.gathered = True
        self.summary: PastHand | None = None
        """The finished hand that is being shown, until `move_on`."""
        self.summary_since = 0.0
        self.over = snapshot.ending is not None
        """All has been shown, and the game has ended."""
        self._free_at = 0.0
        self.lingering = False
        """A finished trick is being left for the player to see."""

    @property
    def past(self) -> PastHand | None:
        """The shown deal, if it is over by now."""
        return next((p for p in reversed(self.snapshot.past) if p.number == self.deal), None)

    @property
    def _latest(self) -> Hand | None:
        if past := self.past:
            return past.hand
        return self.snapshot.hand if self.snapshot.deal_number == self.deal else None

    @property
    def caught_up(self) -> bool:
        return self.deal == self.snapshot.deal_number and self.hand == self.snapshot.hand

    @property
    def holding(self) -> bool:
        """Whether automatic moves should wait for the player's eye."""
        return self.lingering or (self.summary is not None and self.snapshot.practice)

    def advance(
        self, snapshot: Snapshot, now: float, pace: float, *, choosing: bool = False
    ) -> float | None:
        """Show all that is due. Gives the time at which more will be, if it is only waiting."""
        self.snapshot = snapshot
        ending = snapshot.ending
        if ending and ending.seat is not None:
            self.over, self.summary, self.lingering = True, None, False
        elif self.over and not ending:
            self.over = False
        if self.deal > snapshot.deal_number:
            self.deal, self.hand, self.summary = snapshot.deal_number, None, None
        while not (self.over or self.summary):
            self._follow_undo()
            if now < self._free_at:
                return self._free_at
            if self.lingering:
                self.lingering, self.gathered = False, pace > 0
            if not self._step(now, pace, choosing):
                break
        return None

    def _follow_undo(self) -> None:
        shown, latest = self.hand, self._latest
        if shown and latest and latest.actions[: len(shown.actions)] != shown.actions:
            self.hand, self.gathered, self.lingering, self._free_at = latest, True, False, 0.0

    def _step(self, now: float, pace: float, choosing: bool) -> bool:
        shown, latest = self.hand, self._latest
        if latest and shown is None:
            self.hand = Hand.start(latest.rules, latest.dealer)
        elif latest and shown and len(shown.actions) < len(latest.actions):
            self.hand = shown.after(latest.actions[len(shown.actions)][1])
            if len(self.hand.tricks) > len(shown.tricks):
                self.lingering, self.gathered = True, False
                least = _WON_TRICK_SECONDS if choosing and self.caught_up else 0
                self._free_at = now + max(_TRICK_PACES * pace, least)
            elif len(self.hand.actions) < len(latest.actions):
                self._free_at = now + _CATCHING_UP_PACES * pace
        elif past := self.past:
            self.summary, self.summary_since = past, now
        else:
            return False
        return True

    def hurry(self) -> None:
        """The player has seen the trick."""
        self._free_at = 0.0

    def move_on(self) -> None:
        """Leave the summary. Of any hands that ended meanwhile, only the last is shown."""
        snapshot, self.summary = self.snapshot, None
        if snapshot.ending and self.deal == snapshot.past[-1].number:
            self.over = True
        else:
            self.deal, self.hand = max(self.deal + 1, snapshot.past[-1].number), None

    @property
    def shown_past(self) -> tuple[PastHand, ...]:
        """The finished hands whose result the player has been given."""
        end = self.deal + (self.summary is not None)
        return tuple(past for past in self.snapshot.past if self.over or past.number < end)

    def cards(self, *, peeking: bool) -> dict[int, Cards]:
        """The cards that lie face up at the shown move, by seat."""
        snapshot, shown, latest, past = self.snapshot, self.hand, self._latest, self.past
        if shown is None or latest is None or snapshot.terms is None:
            return {}
        if past:
            all_open = peeking or snapshot.terms.open_hands
            own_seat = snapshot.seat_in(past)
            held = enumerate(_held_after(past, len(shown.actions)))
            return {seat: cards for seat, cards in held if all_open or seat == own_seat}
        now = dict(enumerate(snapshot.open_cards or ()))
        if snapshot.view:
            now[snapshot.view.seat] = snapshot.view.cards
        for seat, action in latest.actions[len(shown.actions) :]:
            if isinstance(action, Play) and seat in now:
                now[seat] += (action.card,)
        return now


def _held_after(past: PastHand, moves: int) -> tuple[Cards, ...]:
    if (transcript := past.transcript) is None:
        return ()
    hand = OpenHand.start(past.hand.rules, transcript.dealer, transcript.layout)
    for action in transcript.actions[:moves]:
        hand = hand.after(action)
    return hand.layout.held


def scores_after(hands: tuple[PastHand, ...], rules: Rules) -> tuple[int, ...]:
    return next((past.result.scores for past in hands[::-1] if past.result), (0,) * rules.sides)
