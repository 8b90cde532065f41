"""`Table`: one client's whole part at one table, with no I/O.

The caller feeds it what arrives (`receive`, `set_present`, `wake`) and what the player does. After
each input it calls `drain`, and stores and sends what that returns. `snapshot` is what to show.

A table is in one of three states, and passes each input on to that state:

    Guest        knocking at another's table  -- the creator's `Start` arrives -->  Sitting
    WaitingRoom  arranging one's own table    -- `start` is called ------------->  Sitting
    Sitting      playing or watching the game, to its end
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from pitchnet.actions import Action
from pitchnet.errors import IllegalActionError, PitchError
from pitchnet.identity import Identity
from pitchnet.table.log.entries import Entry, Motion
from pitchnet.table.log.log import Log
from pitchnet.table.log.opening import Player, nonce_commitment
from pitchnet.table.peer import messages, notes
from pitchnet.table.peer.guest import Guest
from pitchnet.table.peer.mailbox import Mailbox, Output, PeerFault
from pitchnet.table.peer.peer_state import PeerState
from pitchnet.table.peer.rate_limit import RateLimiter
from pitchnet.table.peer.seat_request import NO_REFEREE, SeatRequest
from pitchnet.table.peer.setup import Setup
from pitchnet.table.peer.sitting import Sitting
from pitchnet.table.peer.snapshot import Snapshot, with_known_names
from pitchnet.table.peer.waiting_room import WaitingRoom
from pitchnet.wire.codec import UnknownMessageError
from pitchnet.wording.text import clean_name

_RandomNote = TypeVar("_RandomNote", notes.NonceNote, notes.SecretNote)


class Table:
    """One game, from its waiting room to its end, as one client takes part in it."""

    def __init__(
        self,
        identity: Identity,
        setup: Setup,
        clock: Callable[[], float],
        random: Callable[[int], bytes],
        journal: Iterable[bytes] = (),
        *,
        has_hall: bool = True,
    ) -> None:
        """Come to a table, or return to one.

        `clock` returns seconds and never goes back, and `random(n)` returns n secret random bytes.
        `journal` is the notes of earlier `Output`s, from which to resume after a crash. Without
        `has_hall` nobody could referee, so terms that name a referee are refused.
        """
        self.setup = setup
        self._mailbox = Mailbox(identity, setup.code, clock)
        stored = [notes.decode_note(note) for note in journal]
        self._restarted = bool(stored)
        self._nonce = self._stored_or_drawn(notes.NonceNote, stored, random).nonce
        self._secret = self._stored_or_drawn(notes.SecretNote, stored, random).secret
        # A client killed between writing and syncing reads back notes that a power cut could take.
        self._mailbox.require_sync()
        commitment = nonce_commitment(self._nonce)
        me = Player(identity.key, commitment, clean_name(setup.name), setup.kind)
        self._request = SeatRequest(self._mailbox, me, setup)
        self._known_names: Mapping[bytes, str] = {}
        self._knock_limit = RateLimiter(burst=10, per_second=2)
        self._state = self._first_state(has_hall=has_hall)
        for note in stored:
            self._restore(note)

    def _stored_or_drawn(
        self, kind: type[_RandomNote], stored: Sequence[notes.Note], random: Callable[[int], bytes]
    ) -> _RandomNote:
        """Return the journal's note of this kind. If it has none, draw one and write it."""
        for note in stored:
            if isinstance(note, kind):
                return note
        drawn = kind(random(32))
        self._mailbox.note(drawn)
        return drawn

    def _restore(self, note: notes.Note) -> None:
        match note:
            case notes.TermsNote():
                self._request.restore(note)
            case notes.OpeningNote(opening, signature):
                self._begin_game(messages.Start(opening, signature))
            case notes.SeedNote() | notes.EntryNote() | notes.UndoNote():
                self._sitting.restore(note)

    # The three states

    def _first_state(self, *, has_hall: bool) -> PeerState:
        hosting = self.setup.hosting
        if hosting and hosting.terms.rated and not has_hall:
            self._request.refusal = NO_REFEREE
        elif hosting:
            return WaitingRoom(self._mailbox, self._request, hosting)
        return Guest(self._mailbox, self._request, has_hall=has_hall)

    def _begin_game(self, start: messages.Start) -> Sitting:
        """Move to the last state, with a log that begins at this opening."""
        self._state = Sitting(
            self._mailbox,
            self._request,
            start,
            self._nonce,
            self._secret,
            restarted=self._restarted,
        )
        return self._state

    @property
    def _sitting(self) -> Sitting:
        if not isinstance(self._state, Sitting):
            raise IllegalActionError("The game has not started.")
        return self._state

    @property
    def waiting_room(self) -> WaitingRoom:
        """The creator's waiting room, in which to arrange the seats before the game starts."""
        if not isinstance(self._state, WaitingRoom):
            raise IllegalActionError("Only the host arranges the seats, before the game starts.")
        return self._state

    # What comes out

    @property
    def me(self) -> Player:
        """This client as a player, whether or not it has a seat."""
        return self._request.me

    @property
    def log(self) -> Log | None:
        """The game's log, or None until the game starts."""
        return self._state.log if isinstance(self._state, Sitting) else None

    def drain(self) -> Output:
        """Do what follows from the inputs so far, and return what to store and to send."""
        if isinstance(self._state, WaitingRoom) and self._state.starts_itself:
            self.start()
        self._state.advance()
        return self._mailbox.drain()

    @property
    def busy(self) -> bool:
        """Whether another `drain` has work to do at once, as in a deal among bots."""
        return self._state.busy

    def snapshot(self) -> Snapshot:
        """Return all that a screen may show. Call `drain` first, so that it is up to date."""
        request = self._request
        if request.refusal:
            return Snapshot(stage="refused", refusal=request.refusal)
        snapshot = self._state.snapshot()
        if snapshot.stage == "knocking":
            return snapshot
        wants_seat = snapshot.me is None and request.wants_seat
        snapshot = replace(
            snapshot,
            own_key=self.me.key,
            wants_seat=wants_seat,
            sitting_down=wants_seat and request.sitting_down,
        )
        return with_known_names(snapshot, self._known_names) if self._known_names else snapshot

    # What arrives

    def set_present(self, keys: Iterable[bytes], *, online: bool) -> None:
        """Set who can be reached now, on any link. `online` is whether any link is up at all."""
        was_present = self._mailbox.present
        self._mailbox.set_present(frozenset(keys) - {self.me.key}, online)
        self._state.update_presence(was_present)
        if self._mailbox.present - was_present:
            self._state.knock()

    def set_party(self, keys: Iterable[bytes], barred: Iterable[bytes] = ()) -> None:
        """Set who is of the party, this client included, and who has been sent away.

        The party may follow the game even if spectators may not, and may take bots' seats. A barred
        key counts as gone for good. A player in a rated game cannot be barred, as it would forfeit.
        """
        mailbox = self._mailbox
        log = self.log
        was_of_party = self.me.key in mailbox.party
        mailbox.party = frozenset(keys)
        protected = log.state.roster.ever_seated if log and log.state.terms.rated else frozenset()
        mailbox.barred = frozenset(barred) - protected - {self.me.key}
        self.set_present(mailbox.connected, online=mailbox.online)
        if self.me.key in mailbox.party and not was_of_party:
            self._state.knock()

    def set_known_names(self, names: Mapping[bytes, str]) -> None:
        """Set a regular table's names, by key. Nobody else is shown under one of them."""
        self._known_names = names

    def resync(self) -> None:
        """Send again what may have been lost though nobody came or went, as when a link changes."""
        self._state.knock()
        self._state.repeat()

    @property
    def wake_at(self) -> float:
        """When, by the clock, to call `wake`."""
        return self._state.wake_at

    def wake(self) -> None:
        """Do whatever has fallen due, such as knocking again or comparing logs."""
        self._state.wake()

    def receive_entries(self, entries: Iterable[Entry]) -> None:
        """Take entries from the referee."""
        self._sitting.sync.take(entries)

    def answer_summons(self) -> None:
        """Stop waiting for the others' logs after a restart: the referee will not wait as long."""
        self._sitting.answer_summons()

    def receive(self, sender: bytes, data: bytes) -> None:
        """Take a payload from a peer. One that is malformed, forged or illegal changes nothing."""
        try:
            payload = messages.decode_payload(data)
            if isinstance(payload, messages.Letter):
                self._receive_letter(sender, payload)
            elif sender not in self._mailbox.barred:
                self._state.receive_entries(sender, payload)
        except UnknownMessageError:
            self._mailbox.report(sender, PeerFault.UNKNOWN)
        except PitchError:
            self._mailbox.report(sender, PeerFault.MALFORMED)

    def _receive_letter(self, sender: bytes, letter: messages.Letter) -> None:
        message = self._mailbox.open_letter(letter)
        if letter.key in self._mailbox.barred:
            if isinstance(message, messages.Knock) and message.player.key == sender:
                self._mailbox.refuse(message.player, "dropped")
        elif isinstance(message, messages.RelayedMessage):
            self._state.receive_relayed(sender, letter, message)
        elif letter.key != sender:
            self._mailbox.report(sender, PeerFault.IMPOSTURE)
        elif isinstance(message, messages.Knock):
            self._receive_knock(sender, message)
        elif isinstance(message, messages.Start):
            self._receive_start(sender, message)
        else:
            self._state.receive_message(sender, message)

    def _receive_knock(self, sender: bytes, knock: messages.Knock) -> None:
        knocks_as_itself = knock.player.key == sender and knock.player.has_client
        if not knocks_as_itself or sender == self.me.key:
            self._mailbox.report(sender, PeerFault.IMPOSTURE)
        elif self._knock_limit.allows(sender, self._mailbox.clock()):
            self._state.receive_knock(knock)

    def _receive_start(self, sender: bytes, start: messages.Start) -> None:
        if isinstance(self._state, Guest) and self._state.accepts(start):
            self._mailbox.note(notes.OpeningNote(start.opening, start.signature))
            self._begin_game(start).catch_up(sender)

    # What the player does. Each raises `IllegalActionError`, with the reason, if it may not.

    def start(self) -> None:
        """Start the game, as its creator. A second start changes nothing."""
        if isinstance(self._state, Sitting):
            return
        room = self.waiting_room
        start = room.signed_opening()
        self._mailbox.note(notes.OpeningNote(start.opening, start.signature))
        self._restarted = False  # Nothing can have been signed for an opening that is new.
        self._begin_game(start).announce_start(room.unseated)

    def accept_open_hands(self) -> None:
        """Agree, as a guest, to play with every seat's cards face up."""
        self._request.accept_open_hands()

    def rename(self, name: str) -> None:
        """Change this player's name, in the waiting room."""
        self._state.rename(replace(self.me, name=clean_name(name)))

    def act(self, token: bytes, action: Action) -> None:
        """Take a `Turn`. Its token keeps a late or repeated action from landing on another."""
        self._sitting.moves.act(token, action)

    def ask_to_take_back(self) -> None:
        """Ask the other seated people to let this player's last chosen move be taken back."""
        self._sitting.moves.ask_to_take_back()

    def answer_take_back(self, *, agrees: bool) -> None:
        """Allow or refuse another's take-back. With none to answer, a no withdraws one's own."""
        self._sitting.moves.answer_take_back(agrees=agrees)

    def undo(self) -> None:
        """Return a practice game to the player's last chosen move in this hand."""
        self._sitting.moves.undo()

    def peek(self, on: bool) -> None:
        """Show or hide the bots' cards in a practice game."""
        self._sitting.peek(on)

    def announce_hint(self) -> None:
        """Tell the table that this player takes a hint for the turn that is due."""
        self._sitting.announce_hint()

    def vote(self, motion: Motion | None) -> None:
        """Propose or back a motion against an overdue seat, or with None vote to wait."""
        self._sitting.vote(motion)

    def resign(self) -> None:
        """Lose the game, at this player's next turn."""
        self._sitting.resign()

    def call_time(self, secret: bytes) -> None:
        """End the game after the hand in play, if this is the secret behind its time limit."""
        self._sitting.call_time(secret)

    def give_up_seat(self) -> None:
        """Leave the seat to a bot once this hand is over, and watch."""
        self._sitting.give_up_seat()

    def ask_for_seat(self) -> None:
        """Ask for a bot's seat, one's own first, or keep a seat that was to be given up."""
        self._state.ask_for_seat()

    def announce_leaving(self, *, after_hand: bool = False) -> None:
        """Tell the table that this player is going for good, now or once the hand is over."""
        self._sitting.announce_leaving(after_hand=after_hand)
