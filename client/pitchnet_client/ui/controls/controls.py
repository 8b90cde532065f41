"""A front end's only way to a visit: its `Status`, and the deeds that the commands name."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeAlias, TypeVar

from msgspec.structs import replace

from pitchnet.actions import Action
from pitchnet.bots import Hint, easy
from pitchnet.errors import IllegalActionError
from pitchnet.parsing.typed import find_name, shown, suggestion
from pitchnet.party.chat import ChatLine
from pitchnet.party.lineup import Partners
from pitchnet.table import Motion, Table, Turn
from pitchnet.wording.text import clean_name, listed
from pitchnet_client import bots
from pitchnet_client.party import Visit
from pitchnet_client.session import Notice, Session
from pitchnet_client.storage.settings import (
    SettingsError,
    pace_name,
    read_setting,
    remember,
    save_settings,
)
from pitchnet_client.ui.controls.dialogs import Menu, MenuItem
from pitchnet_client.ui.controls.evening import EveningReader
from pitchnet_client.ui.controls.event_table import EventTable
from pitchnet_client.ui.controls.facts import motion_words, proposal_words, take_back_words
from pitchnet_client.ui.controls.status import Status

T = TypeVar("T")
Question: TypeAlias = Menu[Callable[[], str | None]]
"""Each item's value is a deed, and its `id` is the line that picks it in plain mode."""


class Controls:
    """A deed that may not be done raises a `PitchError` that says why."""

    def __init__(self, visit: Visit, event: EventTable | None = None) -> None:
        self.visit = visit
        self.session = visit.session
        """The game on the screen. The visit may have gone on to the next."""
        self.has_left = False
        self.wants_rules_editor = False
        self._event = event
        self._evenings = EveningReader(visit)
        self._muted: set[bytes] = set()
        self._all_muted = self._peeking = False
        self._hinted: tuple[bytes, Hint] | None = None

    def turn_to(self, session: Session) -> None:
        """Show this game from now on. Open hands stay open from one practice game to the next."""
        self.wants_rules_editor = False
        self.session = session
        if self._peeking and session.snapshot.practice:
            session.do(lambda table: table.peek(True))

    @property
    def status(self) -> Status:
        session, snapshot = self.session, self.session.snapshot
        if snapshot.hand and snapshot.practice:  # Between hands no cards show whether it is on.
            self._peeking = snapshot.open_cards is not None
        if self._all_muted:
            self._muted |= self.visit.party.talkers
        return Status(
            snapshot=snapshot,
            now=session.now(),
            link=session.link,
            invite=self.visit.invite,
            said=self._chat(),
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
        )

    def _chat(self) -> tuple[ChatLine, ...]:
        """Give the chat, each line under the name by which its author is known now."""
        lines = self.visit.party.chat.lines
        names = self.visit.names if lines else {}
        return tuple(replace(line, name=names.get(line.key, line.name)) for line in lines)

    @property
    def notices(self) -> list[Notice]:
        return self.session.notices

    @contextmanager
    def following(self, callback: Callable[[], object]) -> Iterator[None]:
        """Call back after each change to the status."""
        from_game = self.session.subscribe(callback)
        from_party = self.visit.subscribe(callback)
        try:
            yield
        finally:
            from_game()
            from_party()

    @property
    def done(self) -> bool:
        """Whether this game's screen should close: for the next game, a menu, or for good."""
        has_moved_on = self.visit.is_over or self.visit.session is not self.session
        return self.has_left or self.wants_rules_editor or has_moved_on

    def leave(self) -> None:
        self.has_left = True

    def open_rules_editor(self) -> None:
        self.wants_rules_editor = True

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
        self.visit.ask_for_next_game(partners)

    def sit(self) -> str:
        """Ask for a bot's seat, or else for one in the next game."""
        if self.session.snapshot.ending:
            self.visit.ask_for_next_game()
            return ""
        self.visit.want_seat(True)
        self.session.do(Table.ask_for_seat)
        snapshot = self.session.snapshot
        has_seat_in_sight = snapshot.may_sit or snapshot.stage != "playing"
        return (
            "" if has_seat_in_sight else "No bot has a seat, so you are in line for the next game."
        )

    def stand_up(self) -> None:
        self.session.do(Table.give_up_seat)
        self.visit.want_seat(False)

    def keep(self, name: str) -> str:
        if not name:
            raise IllegalActionError("Give the table a name, as in: keep Family")
        self.visit.meeting.keep(name)
        kept = "Kept. It is now first in the menu of each player who is still here."
        if unseated := [guest.name for guest in self.status.evening.unseated]:
            return f"{kept} {listed(unseated)} will get it by playing a game."
        return kept

    def rename(self, name: str) -> str:
        if not name:
            raise IllegalActionError("Type your name, as in: name Ann")
        self.visit.rename(name)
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
            self.visit.want_seat(True)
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
        self.visit.do(lambda party: party.say(text))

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
        return find_named(name, {known: key for key, known in self.visit.names.items()})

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
            answers: list[MenuItem[Callable[[], str | None]]] = [
                MenuItem("Allow it", partial(self._answer_take_back, agrees=True), id="agree"),
                MenuItem(
                    "The move stands", partial(self._answer_take_back, agrees=False), id="wait"
                ),
            ]
            return Menu("Take it back?", answers, [take_back_words(snapshot, request)])
        if kind not in ("bot", "end", "seat") or not late:
            return self._ballot(status)
        if kind != "seat":
            against = find_named(name, late) if name else status.votable[0].seat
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
        return self.cast(find_named(name, motions))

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
        items: list[MenuItem[Callable[[], str | None]]] = []
        for motion, typed in [(None, "wait"), *motions.items()]:
            words = motion_words(snapshot, motion) if motion else "keep waiting"
            items.append(
                MenuItem(words[0].upper() + words[1:], partial(self.cast, motion), id=typed)
            )
        text = "A vote carries only if all the other people at the table agree."
        if snapshot.proposals:
            text = proposal_words(snapshot, snapshot.proposals[0])
        elif status.invite:
            text += f" A newcomer asks for the seat by joining {status.invite}"
        return Menu("Vote", items, [text])


def find_named(typed: str, named: Mapping[str, T]) -> T:
    """Give what the typed name stands for, or raise an error that suggests the nearest."""
    if name := find_name(typed, named):
        return named[name]
    advice = suggestion(typed, named) if named else "There is nobody to choose."
    raise IllegalActionError(f"{shown(typed)} is nobody here. {advice}")
