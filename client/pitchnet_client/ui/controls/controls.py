"""A front end's only way to a session: its `Status`, and the deeds that the commands name."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeAlias, TypeVar

from pitchnet.actions import Action
from pitchnet.bots import Hint, easy
from pitchnet.errors import IllegalActionError
from pitchnet.parsing.typed import find_name, shown, suggestion, whole_number
from pitchnet.table import Motion, Table, Turn
from pitchnet.wording.text import clean_name, listed
from pitchnet_client import bots
from pitchnet_client.session import Notice, Session
from pitchnet_client.session.rematch import Partners
from pitchnet_client.storage.settings import (
    SettingsError,
    pace_name,
    read_setting,
    remember,
    save_settings,
)
from pitchnet_client.ui.controls.dialogs import Item, Menu
from pitchnet_client.ui.controls.evening import EveningReader
from pitchnet_client.ui.controls.event_table import EventTable
from pitchnet_client.ui.controls.facts import motion_words, proposal_words, take_back_words
from pitchnet_client.ui.controls.status import Status

T = TypeVar("T")
Question: TypeAlias = Menu[Callable[[], str | None]]
"""Each item's value is a deed, and its `id` is the line that picks it in plain mode."""


class Controls:
    """A deed that may not be done raises a `PitchError` that says why."""

    def __init__(self, session: Session, event: EventTable | None = None) -> None:
        self.session = session
        self._event = event
        self._asked_for_rematch = self._left = False
        self._evenings = EveningReader(session)
        self._muted: set[bytes] = set()
        self._all_muted = self._peeking = False
        self._hinted: tuple[bytes, Hint] | None = None

    @property
    def status(self) -> Status:
        session, snapshot = self.session, self.session.snapshot
        if snapshot.hand and snapshot.practice:  # Between hands no cards show whether it is on.
            self._peeking = snapshot.open_cards is not None
        if self._all_muted:
            self._muted |= {seat.key for seat in snapshot.seats if seat}
        return Status(
            snapshot=snapshot,
            now=session.now(),
            link=session.link,
            invite=session.invite,
            notices=tuple(session.notices),
            muted=frozenset(self._muted - {session.key}),
            pace=session.mover.pace,
            autoplay=session.mover.autoplay,
            peeking=self._peeking,
            deadline=session.mover.deadline,
            summons=session.ladder.summons,
            event=self._event.status if self._event else None,
            record_path=session.end.record_path,
            evening=self._evenings.evening,
            may_hand_over=session.leaving.may_hand_over,
            leaving=session.leaving.begun,
            carries_table=session.plan.embedded,
            rematch_awaits=session.rematch.silent_host if self._asked_for_rematch else None,
        )

    @property
    def notices(self) -> list[Notice]:
        return self.session.notices

    @contextmanager
    def following(self, callback: Callable[[], object]) -> Iterator[None]:
        """Call back after each change to the status."""
        unsubscribe = self.session.subscribe(callback)
        try:
            yield
        finally:
            unsubscribe()

    @property
    def done(self) -> bool:
        """Whether the player has left, or the session has failed."""
        has_ended = self.session.abandoned or self.session.error is not None
        return self._left or self.wants_rematch or has_ended

    @property
    def wants_rematch(self) -> bool:
        """A guest who has asked stays at this table until its host asks too, or goes."""
        rematch, asked = self.session.rematch, self._asked_for_rematch and not self._left
        return asked and (rematch.silent_host is None or rematch.host_has_gone)

    def leave(self) -> None:
        self._left = True

    def organise(self) -> None:
        """Leave the table's screen for the organiser's menu. The seat is kept meanwhile."""
        assert self._event is not None
        self._event.wants_to_organise = True
        self.leave()

    def abandon(self, typed: str) -> None:
        if self.session.leaving.may_hand_over and typed.lower() != "now":
            self.session.leaving.after_hand()
        else:
            self.session.leaving.at_once()

    def rematch(self, partners: Partners = "same") -> None:
        self.session.rematch.partners = partners
        self._asked_for_rematch = True
        self.session.do(Table.ask_for_rematch)

    def keep(self, name: str) -> str:
        if not name:
            raise IllegalActionError("Give the table a name, as in: keep Family")
        self.session.regular.keep(name)
        return "Kept. It is now first in the menu of everyone who is still here."

    def rename(self, name: str) -> str:
        if not name:
            raise IllegalActionError("Type your name, as in: name Ann")
        self.session.rename(name)
        remember(name=clean_name(name))
        return f"You are now {clean_name(name)}."

    # Moves

    @property
    def turn(self) -> Turn:
        snapshot = self.session.snapshot
        if snapshot.turn:
            return snapshot.turn
        if snapshot.stage == "playing":
            reason = "You have no seat." if snapshot.me is None else "It is not your turn."
        else:
            reason = "The game is over." if snapshot.game else "The game has not started."
        raise IllegalActionError(reason)

    def act(self, turn: Turn, action: Action) -> None:
        self.session.do(lambda table: table.act(turn.token, action))

    def hold(self, held: bool) -> None:
        """Keep automatic moves back while the player is shown a trick or a summary."""
        self.session.mover.held = held

    async def hint(self, turn: Turn) -> Hint:
        """Work out a hint, and tell the table that one was taken."""
        if not self.session.snapshot.practice:
            self.session.do(Table.announce_hint)
        if self._hinted is None or self._hinted[0] != turn.token:
            self._hinted = (turn.token, await asyncio.to_thread(bots.hint, turn.view))
        return self._hinted[1]

    async def auto(self) -> None:
        """Answer whatever is being asked."""
        status = self.status
        if status.snapshot.ending:
            self.leave()
        elif status.consent_due:
            self.session.do(Table.accept_open_hands)
        elif not status.allows_hints:  # This must not bring a stronger player to the seat.
            self.session.mover.act_for_player(self.turn, easy.choose(self.turn.view))
        else:
            turn = self.turn
            self.session.mover.act_for_player(turn, (await self.hint(turn)).action)

    def play_out(self) -> None:
        """With no other seat left, the order of the cards changes nothing."""
        for _ in self.turn.view.cards:
            if self.status.alone:
                self.act(self.turn, easy.choose(self.turn.view))

    def take_back(self) -> None:
        """Undo at once in practice, and elsewhere ask the other people."""
        self.session.do(Table.undo if self.session.snapshot.can_undo else Table.ask_to_take_back)

    def toggle_autoplay(self) -> str:
        self.session.mover.autoplay = on = not self.session.mover.autoplay
        return "" if on else "You are playing."

    def come_back(self) -> str:
        snapshot, self.session.mover.autoplay = self.session.snapshot, False
        if snapshot.giving_up_seat or snapshot.owed_seat is not None:
            self.session.do(Table.ask_for_seat)
        return "" if snapshot.me is None else "You are playing."

    def toggle_peeking(self) -> str:
        self._peeking = on = not self.status.peeking
        self.session.do(lambda table: table.peek(on))
        return "" if on else "The other hands are hidden again."

    def set_pace(self, typed: str) -> str:
        self.session.mover.pace = pace = read_setting("pace", typed)[1]
        with suppress(SettingsError, OSError):
            save_settings(pace=pace)
        name = pace_name(pace)
        return f"Pace: {name}." if isinstance(name, str) else f"Pace: {pace:g} s a move."

    # Chat

    def say(self, text: str) -> None:
        if not text:
            raise IllegalActionError("Type what to say, as in: say well played")
        self.session.do(lambda table: table.say(text))

    def mute(self, name: str) -> str:
        self._muted |= {self._key_of(name)} if name else set()
        self._all_muted |= not name
        return "Muted. Type unmute to hear them again."

    def unmute(self, name: str) -> str:
        self._muted = set(self.status.muted) - {self._key_of(name)} if name else set()
        self._all_muted = False
        return "Unmuted."

    def toggle_muted(self, key: bytes) -> None:
        self._muted ^= {key}

    def _key_of(self, name: str) -> bytes:
        seats = self.session.snapshot.seats
        return _find(name, {seat.name: seat.key for seat in seats if seat and seat.kind != "bot"})

    # Votes

    def agree(self) -> str:
        """Back the open vote, or with none allow the take-back."""
        motions = self.status.unanswered
        return self.cast(motions[0]) if motions else self._answer_take_back(agrees=True)

    def decline(self) -> str:
        """Turn down the open vote, or with none refuse or withdraw a take-back."""
        status = self.status
        if not status.unanswered and (status.take_back_to_answer or status.asking_to_take_back):
            return self._answer_take_back(agrees=False)
        return self.cast(None)

    def _answer_take_back(self, *, agrees: bool) -> str:
        self.session.do(lambda table: table.answer_take_back(agrees=agrees))
        return ""

    def cast(self, motion: Motion | None) -> str:
        """Propose or back a motion, or with None turn down those that are open."""
        if motion or self.status.unanswered:
            self.session.do(lambda table: table.vote(motion))
        return "" if motion else "You go on waiting."

    def vote(self, typed: str) -> str | Question:
        """`bot [NAME]`, `end [NAME]`, `seat NEWCOMER [for NAME]` or `wait`; or else the choices."""
        status, snapshot = self.status, self.session.snapshot
        kind, _, name = typed.partition(" ")
        late = {snapshot.names[wait.seat]: wait.seat for wait in status.votable}
        if (kind := kind.lower()) == "wait":
            return self.decline()
        if not kind and not status.unanswered and (request := status.take_back_to_answer):
            answers: list[Item[Callable[[], str | None]]] = [
                Item("Allow it", partial(self._answer_take_back, agrees=True), id="agree"),
                Item("The move stands", partial(self._answer_take_back, agrees=False), id="wait"),
            ]
            return Menu("Take it back?", answers, [take_back_words(snapshot, request)])
        if kind not in ("bot", "end", "seat") or not late:
            return self._ballot(status)
        if kind != "seat":
            against = _find(name, late) if name else status.votable[0].seat
            return self.cast(Motion(against, end=kind == "end"))
        offers = {clean_name(player.name): player for player in snapshot.newcomers}
        motions = {
            f"{taker} for {owner}": Motion(seat, newcomer=player)
            for taker, player in offers.items()
            for owner, seat in late.items()
        }
        if taker := find_name(name, offers):
            if len(late) > 1:
                ways = listed([f"vote seat {taker} for {owner}" for owner in late], "or")
                raise IllegalActionError(f"Say whose seat: {ways}.")
            name = f"{taker} for {next(iter(late))}"
        return self.cast(_find(name, motions))

    def _ballot(self, status: Status) -> Question:
        snapshot = status.snapshot
        motions = dict.fromkeys(status.unanswered, "agree")
        for wait in status.votable:
            owner = snapshot.names[wait.seat]
            for player in snapshot.newcomers[:4]:
                taker = clean_name(player.name)
                motions[Motion(wait.seat, newcomer=player)] = f"vote seat {taker} for {owner}"
            motions[Motion(wait.seat)] = f"vote bot {owner}"
            motions[Motion(wait.seat, end=True)] = f"vote end {owner}"
        items: list[Item[Callable[[], str | None]]] = []
        for motion, typed in [(None, "wait"), *motions.items()]:
            words = motion_words(snapshot, motion) if motion else "keep waiting"
            items.append(Item(words[0].upper() + words[1:], partial(self.cast, motion), id=typed))
        text = "A vote carries only if all the other people at the table agree."
        if snapshot.proposals:
            text = proposal_words(snapshot, snapshot.proposals[0])
        elif status.invite:
            text += f" A newcomer asks for the seat by joining {status.invite}"
        return Menu("Vote", items, [text])

    # The waiting room. Seats are typed, and so count from 1.

    def seat_bot(self, typed: str) -> None:
        seats = self.session.snapshot.seats
        seat = self._seat(typed) if typed else seats.index(None) if None in seats else 0
        self.session.do(lambda table: table.waiting_room.seat_bot(seat))

    def fill_with_bots(self) -> None:
        for _ in range(self.session.snapshot.seats.count(None)):
            self.seat_bot("")

    def remove_bot(self, typed: str) -> None:
        self.session.do(lambda table: table.waiting_room.remove_bot(self._seat(typed)))

    def swap(self, typed: str) -> None:
        first, second = map(self._seat, typed.partition(" ")[::2])
        self.session.do(lambda table: table.waiting_room.swap(first, second))

    def start(self) -> None:
        self.fill_with_bots()
        self.session.do(Table.start)

    def _seat(self, typed: str) -> int:
        number, count = whole_number(typed), len(self.session.snapshot.seats)
        if number is None or not 1 <= number <= count:
            raise IllegalActionError(f"Give a seat's number, from 1 to {count}.")
        return number - 1


def _find(typed: str, named: Mapping[str, T]) -> T:
    if name := find_name(typed, named):
        return named[name]
    advice = suggestion(typed, named) if named else "There is nobody to choose."
    raise IllegalActionError(f"{shown(typed)} is nobody here. {advice}")
