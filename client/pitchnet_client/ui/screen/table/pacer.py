"""Decides how much of the game the player has been shown.

A table's snapshots run ahead of the eye: a trick is gathered with its last card, and the next deal
starts as soon as a hand is audited. The pacer follows them a move at a time, and stops at each
finished trick and each finished hand. It has no clock of its own.

The *pace* is the player's setting for how many seconds a bot's move takes.
"""

from typing import Final

from pitchnet.actions import Play
from pitchnet.engine import Cards, Hand, OpenHand
from pitchnet.rules import Rules
from pitchnet.table.log.state import PastHand
from pitchnet.table.peer.snapshot import Snapshot

_TRICK_PACES: Final = 2
"""A finished trick stays for this many times the pace."""
_CATCHING_UP_PACES: Final = 0.4
"""Moves that have already been made are shown this many times the pace apart."""
_WON_TRICK_SECONDS: Final = 0.8
"""The least that the player's own trick stays, so that an Enter meant for it leads no card."""


class Pacer:
    """The point in a game that the screen has reached, which may be behind the game itself."""

    def __init__(self, snapshot: Snapshot) -> None:
        """Start level with the game, as if all of it so far had been shown."""
        self.snapshot = snapshot
        """The game as it really is."""
        self.deal_number = snapshot.deal_number
        """The deal that is being shown."""
        self.hand = snapshot.hand
        """The hand of that deal, as far as it has been shown."""
        self.lingering = False
        """Whether the pacer has paused on a finished trick, for the player to see it."""
        self.gathered = True
        """Whether the last finished trick has been taken off the felt."""
        self.summary: PastHand | None = None
        """The finished hand whose summary is being shown, until `close_summary`."""
        self.summary_since = 0.0
        self.over = snapshot.ending is not None
        """Whether the game has ended, and its result is being shown."""
        self._paused_until = 0.0

    @property
    def past(self) -> PastHand | None:
        """The deal that is being shown, if the game has already finished it."""
        for past in reversed(self.snapshot.past):
            if past.number == self.deal_number:
                return past
        return None

    @property
    def _latest(self) -> Hand | None:
        """The hand that is being shown, with every move that has really been made in it."""
        if past := self.past:
            return past.hand
        return self.snapshot.hand if self.snapshot.deal_number == self.deal_number else None

    @property
    def caught_up(self) -> bool:
        """Whether every move that has been made has been shown."""
        return self.deal_number == self.snapshot.deal_number and self.hand == self.snapshot.hand

    @property
    def holding(self) -> bool:
        """Whether automatic moves should wait, because the player is looking at something."""
        return self.lingering or (self.summary is not None and self.snapshot.practice)

    def advance(
        self, snapshot: Snapshot, now: float, pace: float, *, choosing: bool = False
    ) -> float | None:
        """Show every move that is due. If a pause stops that, return the time when it ends.

        `choosing` says that in `snapshot` it is the player's turn to choose a move.
        """
        self.snapshot = snapshot
        ending = snapshot.ending
        if ending and ending.seat is not None:  # A seat cut the game short, so show that at once.
            self.over = True
            self.summary = None
            self.lingering = False
        elif self.over and not ending:
            self.over = False
        if self.deal_number > snapshot.deal_number:
            self.deal_number = snapshot.deal_number
            self.hand = None
            self.summary = None
        while not (self.over or self.summary):
            self._follow_undo()
            if now < self._paused_until:
                return self._paused_until
            if self.lingering:
                self.lingering = False
                self.gathered = pace > 0
            if not self._step(now, pace, choosing):
                break
        return None

    def _follow_undo(self) -> None:
        """Jump to the real position if a move that was shown has been taken back."""
        shown = self.hand
        latest = self._latest
        if shown and latest and latest.actions[: len(shown.actions)] != shown.actions:
            self.hand = latest
            self.gathered = True
            self.lingering = False
            self._paused_until = 0.0

    def _step(self, now: float, pace: float, choosing: bool) -> bool:
        """Show the deal, the next move or the summary. Return False if there is nothing to show."""
        shown = self.hand
        latest = self._latest
        if latest and shown is None:
            self.hand = Hand.start(latest.rules, latest.dealer)
        elif latest and shown and len(shown.actions) < len(latest.actions):
            _, action = latest.actions[len(shown.actions)]
            self.hand = shown.after(action)
            if len(self.hand.tricks) > len(shown.tricks):
                self.lingering = True
                self.gathered = False
                least = _WON_TRICK_SECONDS if choosing and self.caught_up else 0
                self._paused_until = now + max(_TRICK_PACES * pace, least)
            elif len(self.hand.actions) < len(latest.actions):
                self._paused_until = now + _CATCHING_UP_PACES * pace
        elif past := self.past:
            self.summary = past
            self.summary_since = now
        else:
            return False
        return True

    def skip_pause(self) -> None:
        """End any pause, because the player has seen enough. The next `advance` goes on."""
        self._paused_until = 0.0

    def close_summary(self) -> None:
        """Go on from the summary. Of any hands that ended meanwhile, only the last is shown."""
        self.summary = None
        last_finished = self.snapshot.past[-1].number
        if self.snapshot.ending and self.deal_number == last_finished:
            self.over = True
        else:
            self.deal_number = max(self.deal_number + 1, last_finished)
            self.hand = None

    @property
    def shown_past(self) -> tuple[PastHand, ...]:
        """The finished hands whose result the player has been given."""
        end = self.deal_number if self.summary is None else self.deal_number + 1
        return tuple(past for past in self.snapshot.past if self.over or past.number < end)

    def face_up_cards(self, *, peeking: bool) -> dict[int, Cards]:
        """Return, by seat, the held cards that the player may see, as of the last move shown."""
        snapshot = self.snapshot
        shown = self.hand
        latest = self._latest
        if shown is None or latest is None or snapshot.terms is None:
            return {}
        if past := self.past:
            all_open = peeking or snapshot.terms.open_hands
            own_seat = snapshot.seat_in(past)
            by_seat = enumerate(_held_after(past, len(shown.actions)))
            return {seat: cards for seat, cards in by_seat if all_open or seat == own_seat}
        held = dict(enumerate(snapshot.open_cards or ()))
        if snapshot.view:
            held[snapshot.view.seat] = snapshot.view.cards
        # Put back the cards whose play has not been shown yet.
        for seat, action in latest.actions[len(shown.actions) :]:
            if isinstance(action, Play) and seat in held:
                held[seat] += (action.card,)
        return held


def _held_after(past: PastHand, moves: int) -> tuple[Cards, ...]:
    """Return what each seat held after this many moves of a finished hand, unless it was void."""
    transcript = past.transcript
    if transcript is None:
        return ()
    hand = OpenHand.start(past.hand.rules, transcript.dealer, transcript.layout)
    for action in transcript.actions[:moves]:
        hand = hand.after(action)
    return hand.layout.held


def scores_after(hands: tuple[PastHand, ...], rules: Rules) -> tuple[int, ...]:
    """Return each side's score after these hands, which are the first ones of a game."""
    for past in reversed(hands):
        if past.result:
            return past.result.scores
    return (0,) * rules.sides
