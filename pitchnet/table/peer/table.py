"""One client's whole part at one table, with no I/O.

Feed it what arrives (`receive`, `set_present`, `wake`) and what the player does. After each, take
`drain()` and obey it. `snapshot()` is what to show.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Final

from msgspec.structs import replace

from pitchnet.actions import Action
from pitchnet.errors import IllegalActionError, PitchError
from pitchnet.identity import Identity
from pitchnet.table.log.entries import Entry, Motion
from pitchnet.table.log.log import Log
from pitchnet.table.log.opening import Player, nonce_commitment
from pitchnet.table.peer import messages, notes
from pitchnet.table.peer.guest import NO_REFEREE, Guest
from pitchnet.table.peer.mailbox import Allowance, Mailbox, Output, PeerFault
from pitchnet.table.peer.setup import Setup
from pitchnet.table.peer.sitting import Sitting
from pitchnet.table.peer.snapshot import Snapshot, seat_infos, with_known_names
from pitchnet.table.peer.waiting import WaitingRoom
from pitchnet.wire.codec import UnknownMessageError, encode
from pitchnet.wording.text import clean_name

_KNOCK_SECONDS: Final = 5.0
_SPECTATOR_KNOCK_SECONDS: Final = 30.0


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
        """`journal` is the notes of earlier `Output`s, to come back after a crash.

        Without `has_hall` nobody could referee, so terms that name a referee are refused.
        """
        self.setup = setup
        self._mailbox = mailbox = Mailbox(identity, setup.code, clock, random)
        remembered = [notes.decode_note(note) for note in journal]
        begun = next((note for note in remembered if isinstance(note, notes.Begun)), None)
        if begun is None:
            begun = notes.Begun(random(32))
            mailbox.note(begun)
        secret = next((note for note in remembered if isinstance(note, notes.Secret)), None)
        if secret is None:
            secret = notes.Secret(random(32))
            mailbox.note(secret)
        # A client killed between writing and syncing reads back notes that a power cut could take.
        mailbox.require_sync()
        self._nonce = begun.nonce
        self._secret = secret.secret
        self._restarted = bool(remembered)
        commitment = nonce_commitment(begun.nonce)
        self.me = Player(identity.key, commitment, clean_name(setup.name), setup.kind)
        self._guest = Guest(mailbox, self.me, setup, has_hall=has_hall)
        self._room: WaitingRoom | None = None
        if setup.hosting and setup.hosting.terms.rated and not has_hall:
            self._guest.refusal = NO_REFEREE
        elif setup.hosting:
            self._room = WaitingRoom(mailbox, self.me, setup.hosting)
        self._sitting: Sitting | None = None
        self._known_names: Mapping[bytes, str] = {}
        self._knocks = Allowance(burst=10, per_second=2)
        self._relayed = Allowance(burst=20, per_second=4)
        self._knock_at = clock() + _KNOCK_SECONDS
        for note in remembered:
            self._restore(note)

    def _restore(self, note: notes.Note) -> None:
        match note:
            case notes.Shown():
                self._guest.restore(note)
            case notes.Opened(opening, signature):
                self._sit(messages.Start(opening, signature))
            case notes.Seed(commitment, seed):
                self._started.signer.seeds[commitment] = seed
            case notes.Logged(entry):
                self._started.log.add(entry)
            case notes.Undone(step):
                self._started.log.take_back(step)

    @property
    def log(self) -> Log | None:
        """None until the game starts."""
        return self._sitting.log if self._sitting else None

    def snapshot(self) -> Snapshot:
        """Take it after `drain`, which does whatever the last input called for."""
        seating = self._seating
        if self._guest.refusal:
            return Snapshot(stage="refused", refusal=self._guest.refusal)
        if self._sitting:
            snapshot = self._sitting.snapshot()
        elif seating:
            snapshot = Snapshot(
                stage="waiting",
                terms=seating.terms,
                seats=seat_infos(seating.seats, self._absent_host(seating)),
                me=self._own_seat(seating),
                host=seating.creator,
                unwilling=seating.unwilling,
                unseated=self._unseated(),
            )
        else:
            return Snapshot(stage="knocking")
        wants_seat = snapshot.me is None and self._guest.wants_seat
        snapshot = replace(
            snapshot,
            own_key=self.me.key,
            wants_seat=wants_seat,
            sitting_down=wants_seat and self._guest.sitting_down,
        )
        return with_known_names(snapshot, self._known_names) if self._known_names else snapshot

    def _unseated(self) -> tuple[Player, ...]:
        knocks = self._room.unseated.values() if self._room else ()
        return tuple(knock.player for knock in knocks if knock.or_watch)

    def _own_seat(self, seating: messages.Seating) -> int | None:
        """Find our seat by key, since a rename may be under way."""
        seats = enumerate(seating.seats)
        return next((at for at, it in seats if it and it.has_client and it.runs(self.me)), None)

    def _absent_host(self, seating: messages.Seating) -> dict[bytes, float]:
        host = seating.seats[seating.creator]
        if host is None or host == self.me or host.key in self._mailbox.present:
            return {}
        return {host.key: self._mailbox.present_since}

    # What arrives

    def drain(self) -> Output:
        """Do what follows from the inputs so far, and give what to write and send."""
        if self._room and self._room.starts_itself:
            self.start()
        if self._sitting:
            self._sitting.advance()
            if self._guest.sitting_down and self._sitting.seat is not None:
                self._guest.sitting_down = False
        return self._mailbox.drain()

    def set_present(self, keys: Iterable[bytes], *, online: bool) -> None:
        """Who can be reached now, on any link. `online` is whether any link is up at all."""
        mailbox, before = self._mailbox, self._mailbox.present
        mailbox.set_present(frozenset(keys) - {self.me.key}, online)
        if self._room:
            self._room.drop_absent()
        if self._sitting:
            sync = self._sitting.sync
            sync.admitted &= mailbox.present
            sync.tell(mailbox.present - before)
            if sync.hosting and mailbox.present != before:
                sync.tell(sync.audience & before, ask=False)
        if mailbox.present - before:
            self._knock()

    def set_party(self, keys: Iterable[bytes], barred: Iterable[bytes] = ()) -> None:
        """Say who is of the party, this client included, and who has been sent away.

        The party may follow the game though spectators may not, and may take bots' seats. A barred
        key counts as gone for good, but for a seat in a rated game, which it would forfeit.
        """
        mailbox, log = self._mailbox, self.log
        is_news = self.me.key not in mailbox.party
        mailbox.party = frozenset(keys)
        protected = log.state.roster.ever_seated if log and log.state.terms.rated else frozenset()
        mailbox.barred = frozenset(barred) - protected - {self.me.key}
        self.set_present(mailbox.connected, online=mailbox.online)
        if is_news and self.me.key in mailbox.party:
            self._knock()

    def set_known_names(self, names: Mapping[bytes, str]) -> None:
        """Give a regular table's names by key. Nobody else is shown under one of them."""
        self._known_names = names

    def resync(self) -> None:
        """Frames may have been lost though nobody came or went, as when a link changes."""
        self._knock()
        if self._sitting:
            self._sitting.repeat()

    @property
    def busy(self) -> bool:
        """Whether another `drain` has work to do at once, as in a deal among bots."""
        return self._sitting is not None and self._sitting.busy

    @property
    def wake_at(self) -> float:
        """When, by the clock, to call `wake`."""
        if self._sitting is None:
            return self._knock_at
        if self.busy:
            return self._mailbox.clock()
        quiet_at = self._sitting.wake_at
        return quiet_at if self._sitting.seat is not None else min(quiet_at, self._knock_at)

    def wake(self) -> None:
        now = self._mailbox.clock()
        if now >= self._knock_at:
            self._knock()
        if self._sitting and now >= self._sitting.sync.wake_at:
            self._sitting.repeat()

    def receive(self, sender: bytes, data: bytes) -> None:
        """Take a payload from a peer. One that is malformed, forged or illegal changes nothing."""
        try:
            payload = messages.decode_payload(data)
            if isinstance(payload, messages.Letter):
                self._read(sender, payload)
            elif self._sitting and sender not in self._mailbox.barred:
                self._sitting.sync.hear_entries(sender, payload)
        except UnknownMessageError:
            self._mailbox.report(sender, PeerFault.UNKNOWN)
        except PitchError:
            self._mailbox.report(sender, PeerFault.MALFORMED)

    def receive_entries(self, entries: Iterable[Entry]) -> None:
        """Take entries from the referee."""
        self._started.sync.take(entries)

    def answer_summons(self) -> None:
        """Stop waiting for the others' logs after a restart: the referee will not wait as long."""
        self._started.restart_wait.end()

    def _read(self, sender: bytes, letter: messages.Letter) -> None:
        content, sitting = self._mailbox.read(letter), self._sitting
        if letter.key in self._mailbox.barred:
            if isinstance(content, messages.Knock) and content.player.key == sender:
                self._mailbox.refuse(content.player, "dropped")
        elif isinstance(content, messages.TakeBackAnswer | messages.Hinted):
            if sitting:
                self._hear_and_pass_on(sitting, sender, letter, content)
        elif letter.key != sender:
            self._mailbox.report(sender, PeerFault.IMPOSTURE)
        elif isinstance(content, messages.Knock):
            self._hear_knock(sender, content)
        elif sitting:
            self._hear_at_table(sitting, sender, content)
        elif self._room is None:
            self._hear_as_guest(sender, content)

    def _hear_and_pass_on(
        self,
        sitting: Sitting,
        sender: bytes,
        letter: messages.Letter,
        content: messages.TakeBackAnswer | messages.Hinted,
    ) -> None:
        """The host passes these letters on, since two guests may have no other way to meet."""
        if isinstance(content, messages.TakeBackAnswer):
            is_sound = sitting.take_backs.hear(letter.key, content)
        else:
            is_sound = sitting.hints.hear(letter.key, content)
        passes_on = is_sound and sender == letter.key and sitting.sync.hosting
        if passes_on and self._relayed.allows(sender, self._mailbox.clock()):
            self._mailbox.send(sitting.sync.audience - {sender}, letter)

    def _hear_knock(self, sender: bytes, knock: messages.Knock) -> None:
        if not (knock.player.key == sender != self.me.key and knock.player.has_client):
            self._mailbox.report(sender, PeerFault.IMPOSTURE)
            return
        if not self._knocks.allows(sender, self._mailbox.clock()):
            return
        if self._room:
            self._room.hear(knock)
        elif self._sitting and self._sitting.answers_knock_of(sender):
            self._sitting.hear_knock(knock)

    def _hear_as_guest(self, sender: bytes, content: messages.TableMessage) -> None:
        match content:
            case messages.Seating():
                self._guest.hear_seating(sender, content)
            case messages.Refusal():
                self._guest.hear_refusal(sender, content)
            case messages.Start(opening, signature) if self._guest.accepts(content):
                self._mailbox.note(notes.Opened(opening, signature))
                sync = self._sit(content).sync
                sync.tell({sender, *sync.audience} if self._restarted else [sender])

    def _hear_at_table(
        self, sitting: Sitting, sender: bytes, content: messages.TableMessage
    ) -> None:
        roster = sitting.log.state.roster
        match content:
            case messages.Have():
                sitting.sync.hear_have(sender, content)
                sitting.restart_wait.hear(sender, content)
            case messages.Fetch():
                sitting.sync.hear_fetch(sender, content)
            case messages.Leaving(table_id) if table_id == sitting.log.table_id:
                if sender in roster.ever_seated:
                    sitting.leaving[sender] = content
            case messages.Refusal(commitment) if commitment == self.me.commitment:
                if self.me.key not in roster.ever_seated and sender in roster.ever_seated:
                    self._guest.turn_away(content)

    def _knock(self) -> None:
        admitted = self._sitting is not None and not self._guest.wants_seat
        pause = _SPECTATOR_KNOCK_SECONDS if admitted else _KNOCK_SECONDS
        self._knock_at = self._mailbox.clock() + pause
        if self._room is None and (self._sitting is None or self._sitting.seat is None):
            self._guest.knock()

    def _sit(self, start: messages.Start) -> Sitting:
        self._sitting = Sitting(
            self._mailbox, start, self.me, self._nonce, self._secret, restarted=self._restarted
        )
        self._room = None
        return self._sitting

    @property
    def _seating(self) -> messages.Seating | None:
        return self._room.seating if self._room else self._guest.seating

    @property
    def _started(self) -> Sitting:
        if self._sitting is None:
            raise IllegalActionError("The game has not started.")
        return self._sitting

    # What the player does. Each raises `IllegalActionError`, with the reason, if it may not.

    @property
    def waiting_room(self) -> WaitingRoom:
        """For its `swap`, `give_seat`, `release`, `seat_bot` and `remove_bot`."""
        if self._room is None:
            raise IllegalActionError("Only the host arranges the seats, before the game starts.")
        return self._room

    def start(self) -> None:
        """Start the game. A second start changes nothing."""
        if self._sitting is None:
            room = self.waiting_room
            opening = encode(room.opening())
            start = messages.Start(opening, self._mailbox.identity.sign("opening", opening))
            self._mailbox.note(notes.Opened(opening, start.signature))
            self._restarted = False  # Nothing can have been signed for an opening that is new.
            sync = self._sit(start).sync
            sync.admitted = set(room.unseated)
            self._mailbox.write(sync.audience, start)

    def accept_open_hands(self) -> None:
        self._guest.accept_open_hands()

    def rename(self, name: str) -> None:
        if self._sitting or not self._seating:
            raise IllegalActionError("A name can be changed only in the waiting room.")
        self.me = replace(self.me, name=clean_name(name))
        (self._room or self._guest).rename(self.me)
        self._guest.me = self.me  # A creator knocks too, once it has given up its seat.

    def act(self, token: bytes, action: Action) -> None:
        """Take a `Turn`. Its token keeps a late or repeated action from landing on another."""
        if token != self._started.log.head.after:
            raise IllegalActionError("That turn has passed.")
        self._started.check_caught_up()
        self._started.signer.act(action)

    def ask_to_take_back(self) -> None:
        """Ask the other seated people to let this player's last chosen move be taken back."""
        self._started.ask_to_take_back()

    def answer_take_back(self, *, agrees: bool) -> None:
        """Allow or refuse another's take-back. With none to answer, a no withdraws one's own."""
        self._started.answer_take_back(agrees=agrees)

    def announce_hint(self) -> None:
        """Tell the table that this player takes a hint for the turn that is due."""
        self._started.hints.announce()

    def vote(self, motion: Motion | None) -> None:
        """Propose or back a motion, or with None vote to wait."""
        self._started.vote(motion)

    def resign(self) -> None:
        """Lose the game, at this player's next turn."""
        self._started.signer.resigning = True

    def call_time(self, secret: bytes) -> None:
        """End the game after the hand in play, if this is the secret behind its time limit."""
        self._started.signer.time_up = secret

    def give_up_seat(self) -> None:
        """Leave the seat to a bot once this hand is over, and watch."""
        sitting = self._started
        if sitting.log.state.terms.rated or len(sitting.log.state.roster.clients) < 2:
            raise IllegalActionError("A bot takes a seat only at a friendly table with others.")
        sitting.signer.giving_up_seat, self._guest.wants_seat = True, False

    def ask_for_seat(self) -> None:
        """Ask for a bot's seat, one's own first, or keep a seat that was to be given up."""
        if self._sitting:
            self._sitting.signer.giving_up_seat = False
        self._guest.wants_seat = self._guest.sitting_down = True
        self._knock()

    def announce_leaving(self, *, after_hand: bool = False) -> None:
        """Tell the table that this player is going for good, now or once the hand is over."""
        sitting = self._started
        leaving = messages.Leaving(sitting.log.table_id, after_hand)
        sitting.leaving[self.me.key] = leaving
        self._mailbox.write(sitting.sync.audience, leaving)

    def undo(self) -> None:
        self._started.undo()

    def peek(self, on: bool) -> None:
        """Show or hide the bots' cards in a practice game."""
        if not self._started.practice:
            raise IllegalActionError("Only a practice game lets you look at other hands.")
        self._started.peeking = on
