"""A front end's only way to a visit: it reads a `Status` here, and acts through these methods.

Most of the methods are handlers of the commands in `commands.py`. The other handlers are in
`hosting.py`, `voting.py` and `teaching.py`.
"""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Final, TypeVar

from msgspec.structs import replace

from pitchnet.actions import Action
from pitchnet.bots import Hint, easy
from pitchnet.errors import IllegalActionError
from pitchnet.parsing.typed import describe_value, find_name, suggestion
from pitchnet.party.chat import ChatLine
from pitchnet.party.lineup import Partners
from pitchnet.table import Table, Turn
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
from pitchnet_client.ui.controls.evening import EveningReader
from pitchnet_client.ui.controls.event_table import EventTable
from pitchnet_client.ui.controls.replies import Reply, TextReply
from pitchnet_client.ui.controls.status import Status

T = TypeVar("T")

_ALREADY_ASKED: Final = TextReply(
    "You have asked for a seat, and can take it before the next deal."
)


class Controls:
    """One player's view of a visit, and the actions that they can take in it.

    An action that is not allowed raises a `PitchError` that says why.
    """

    def __init__(self, visit: Visit, event: EventTable | None = None) -> None:
        """Start at the visit's present game. Pass `event` if the game is part of a club's event."""
        self.visit = visit
        self.session = visit.session
        """The game on the screen. The visit may have gone on to the next."""
        self.has_left = False
        """The player has asked to leave the table."""
        self.wants_rules_editor = False
        """The player has asked for the rules editor, which whoever runs the front end opens."""
        self._event = event
        self._evening_reader = EveningReader(visit)
        self._muted: set[bytes] = set()
        self._all_muted = False
        self._peeking = False
        self._hint_cache: tuple[bytes, Hint] | None = None
        """The latest hint, after the token of the turn that it is for."""

    def show_game(self, session: Session) -> None:
        """Show this game from now on. Open hands stay open from one practice game to the next."""
        self.wants_rules_editor = False
        self.session = session
        if self._peeking and session.snapshot.practice:
            session.call_table(lambda table: table.peek(True))

    @property
    def status(self) -> Status:
        """Everything that a front end shows, as it is at this moment."""
        session = self.session
        snapshot = session.snapshot
        if snapshot.hand and snapshot.practice:  # Between hands no cards show whether it is on.
            self._peeking = snapshot.open_cards is not None
        if self._all_muted:
            self._muted |= self.visit.party.talkers
        return Status(
            snapshot=snapshot,
            now=session.now(),
            link=session.link,
            invite=self.visit.invite,
            all_chat=self._chat(),
            notices=tuple(session.notices),
            muted=frozenset(self._muted - {session.key}),
            pace=session.mover.pace,
            autoplay=session.mover.autoplay,
            peeking=self._peeking,
            deadline=session.mover.deadline,
            summons=session.ladder.summons,
            event=self._event.status if self._event else None,
            record_path=session.end.record_path,
            evening=self._evening_reader.evening,
            may_hand_over=session.leaving.may_hand_over,
            leaving=session.leaving.begun,
        )

    def _chat(self) -> tuple[ChatLine, ...]:
        """Return the chat, each line under the name by which its author is known now."""
        lines = self.visit.party.chat.lines
        names = self.visit.names if lines else {}
        return tuple(replace(line, name=names.get(line.key, line.name)) for line in lines)

    @property
    def notices(self) -> list[Notice]:
        """The game's notices so far, without the cost of building a whole `status`."""
        return self.session.notices

    @contextmanager
    def subscribed(self, callback: Callable[[], object]) -> Iterator[None]:
        """Call `callback` after each change to the status, for as long as the block runs."""
        unsubscribe_from_game = self.session.subscribe(callback)
        unsubscribe_from_visit = self.visit.subscribe(callback)
        try:
            yield
        finally:
            unsubscribe_from_game()
            unsubscribe_from_visit()

    @property
    def should_close(self) -> bool:
        """Whether this game's screen should close: for the next game, a menu, or for good."""
        has_moved_on = self.visit.is_over or self.visit.session is not self.session
        return self.has_left or self.wants_rules_editor or has_moved_on

    # Coming and going

    def leave(self) -> None:
        """Close the table's screen. An unfinished game can be resumed."""
        self.has_left = True

    def open_rules_editor(self) -> None:
        """Close the table's screen so that the rules editor can be shown."""
        self.wants_rules_editor = True

    def organise(self) -> None:
        """Leave the table's screen for the organiser's menu. The seat is kept meanwhile."""
        assert self._event is not None
        self._event.wants_to_organise = True
        self.leave()

    def abandon(self, typed: str) -> None:
        """Leave for good: after a bot has finished the hand if it can, or at once for `now`."""
        if self.session.leaving.may_hand_over and typed.lower() != "now":
            self.session.leaving.after_hand()
        else:
            self.session.leaving.at_once()

    def resign(self) -> None:
        """Lose the game for the player's side, at the player's next turn."""
        self.session.call_table(Table.resign)

    def rematch(self, partners: Partners = "same") -> None:
        """Ask for another game with the same people."""
        self.visit.ask_for_next_game(partners)

    def sit(self) -> Reply:
        """Ask for a bot's seat, or else for a seat in the next game."""
        if self.session.snapshot.ending:
            self.visit.ask_for_next_game()
            return None
        had_asked = self.session.snapshot.wants_seat
        self.visit.want_seat(True)
        self.session.call_table(Table.ask_for_seat)
        snapshot = self.session.snapshot
        if snapshot.stage == "playing" and not snapshot.may_sit:
            return TextReply("No bot has a seat, so you are in line for the next game.")
        return _ALREADY_ASKED if had_asked and snapshot.stage == "playing" else None

    def stand_up(self) -> None:
        """Hand the player's seat to a bot after this hand, and stay to watch."""
        self.session.call_table(Table.give_up_seat)
        self.visit.want_seat(False)

    def come_back(self) -> Reply:
        """Stop autoplay, and ask for the player's seat back if it was given up or voted away."""
        snapshot = self.session.snapshot
        self.session.mover.autoplay = False
        if snapshot.giving_up_seat or snapshot.owed_seat is not None:
            self.session.call_table(Table.ask_for_seat)
            self.visit.want_seat(True)
        if snapshot.me is not None:
            return TextReply("You are playing.")
        return _ALREADY_ASKED if snapshot.wants_seat else None

    def accept_open_hands(self) -> None:
        """Agree to play at a table where everyone sees every card."""
        self.session.call_table(Table.accept_open_hands)

    def keep_table(self, name: str) -> Reply:
        """Make the party a regular table with this name."""
        if not name:
            raise IllegalActionError("Give the table a name, as in: keep Family")
        self.visit.meeting.keep(name)
        text = "Kept. It is now first in the menu of each player who is still here."
        members = self.visit.meeting.names
        others = self.status.evening.others
        if newcomers := [guest.name for guest in others if guest.key not in members]:
            text += f" {listed(newcomers)} will get it by playing a game."
        return TextReply(text)

    def rename(self, name: str) -> Reply:
        """Change the player's name, here and in their settings."""
        if not name:
            raise IllegalActionError("Type your name, as in: name Ann")
        self.visit.rename(name)
        remember(name=clean_name(name))
        return TextReply(f"You are now {clean_name(name)}.")

    # Moves

    @property
    def turn(self) -> Turn:
        """The player's turn. If they have none, this raises `IllegalActionError` to say why."""
        snapshot = self.session.snapshot
        if snapshot.turn:
            return snapshot.turn
        if snapshot.stage == "playing":
            reason = "You have no seat." if snapshot.me is None else "It is not your turn."
        else:
            reason = "The game is over." if snapshot.game else "The game has not started."
        raise IllegalActionError(reason)

    def act(self, turn: Turn, action: Action) -> None:
        """Make the player's move for this turn."""
        self.session.call_table(lambda table: table.act(turn.token, action))

    def hold_automatic_moves(self, held: bool) -> None:
        """Pause or resume automatic moves, so that the player can look at a trick or a summary."""
        self.session.mover.held = held

    async def hint(self, turn: Turn) -> Hint:
        """Work out a hint, and tell the table that one was taken."""
        if not self.session.snapshot.practice:
            self.session.call_table(Table.announce_hint)
        if self._hint_cache is None or self._hint_cache[0] != turn.token:
            self._hint_cache = (turn.token, await asyncio.to_thread(bots.hint, turn.view))
        return self._hint_cache[1]

    async def answer_for_player(self) -> None:
        """Do what is due: accept open hands, or make the hinted move."""
        status = self.status
        if status.consent_due:
            self.accept_open_hands()
        elif not status.allows_hints:  # This must not bring a stronger player to the seat.
            self.session.mover.act_for_player(self.turn, easy.choose(self.turn.view))
        else:
            turn = self.turn
            hint = await self.hint(turn)
            self.session.mover.act_for_player(turn, hint.action)

    def play_out(self) -> None:
        """Play the player's remaining cards. With every other seat out, any order will do."""
        for _ in self.turn.view.cards:
            if self.status.others_are_out:
                self.act(self.turn, easy.choose(self.turn.view))

    def undo(self) -> None:
        """Undo the player's last move in a practice game."""
        self.session.call_table(Table.undo)

    def take_back(self) -> None:
        """Undo the last move at once in a practice game, and elsewhere ask the other people."""
        self.session.call_table(
            Table.undo if self.session.snapshot.can_undo else Table.ask_to_take_back
        )

    def toggle_autoplay(self) -> Reply:
        """Let a bot make the player's moves, or stop it."""
        autoplay = not self.session.mover.autoplay
        self.session.mover.autoplay = autoplay
        return None if autoplay else TextReply("You are playing.")

    def toggle_peeking(self) -> Reply:
        """Show or hide the bots' cards in a practice game."""
        peeking = not self.status.peeking
        self._peeking = peeking
        self.session.call_table(lambda table: table.peek(peeking))
        return None if peeking else TextReply("The other hands are hidden again.")

    def set_pace(self, typed: str) -> Reply:
        """Set how long a bot's move takes, by name or in seconds, and save that if possible."""
        _, pace = read_setting("pace", typed)
        self.session.mover.pace = pace
        with suppress(SettingsError, OSError):
            save_settings(pace=pace)
        name = pace_name(pace)
        return TextReply(f"Pace: {name}." if isinstance(name, str) else f"Pace: {pace:g} s a move.")

    # Chat

    def say(self, text: str) -> None:
        """Send a line of chat to the party."""
        if not text:
            raise IllegalActionError("Type what to say, as in: say well played")
        self.visit.call_party(lambda party: party.say(text))

    def mute(self, name: str) -> Reply:
        """Hide the chat of the named person or, with no name, of everyone, latecomers too."""
        if name:
            self._muted.add(self._key_of(name))
        else:
            self._all_muted = True
        return TextReply("Muted. Type unmute to hear them again.")

    def unmute(self, name: str) -> Reply:
        """Show the chat of the named person again or, with no name, of everyone."""
        if name:
            self._muted = set(self.status.muted) - {self._key_of(name)}
        else:
            self._muted = set()
        self._all_muted = False
        return TextReply("Unmuted.")

    def toggle_muted(self, key: bytes) -> None:
        """Mute or unmute the person who has this public key."""
        self._muted ^= {key}

    def _key_of(self, name: str) -> bytes:
        return find_named(name, {known: key for key, known in self.visit.names.items()})


def find_named(typed: str, named: Mapping[str, T]) -> T:
    """Return the value for the name that was typed, or raise an error that suggests the nearest."""
    if name := find_name(typed, named):
        return named[name]
    advice = suggestion(typed, named) if named else "There is nobody to choose."
    raise IllegalActionError(f"{describe_value(typed)} is nobody here. {advice}")
