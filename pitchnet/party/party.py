"""`Party`: one client's whole part in a party, with no I/O.

The caller feeds it what arrives (`receive`, `set_present`), how its games stand (`follow`) and what
the player does. After each input, and a few times a second, it calls `drain` and sends what that
returns. It then goes to `wanted_game`.

Each client tells the others its `Presence`. The host's presence carries the *roll*, its list of who
belongs and which game is on, which the rest copy. When the host has been out of reach for a while,
the next in line takes over.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Final

from msgspec.structs import replace

from pitchnet.errors import IllegalActionError, PitchError
from pitchnet.identity import Identity
from pitchnet.party import messages
from pitchnet.party.agenda import Agenda
from pitchnet.party.chat import ChatLine, Conversation
from pitchnet.party.company import Company, pass_for
from pitchnet.party.mailbox import PartyMailbox, PartyOutput
from pitchnet.party.messages import Address, PartyGame, Presence, Role, Roll, RollEntry
from pitchnet.party.roll import with_person, without_person
from pitchnet.party.succession import Succession
from pitchnet.table import Terms
from pitchnet.table.peer.mailbox import PeerFault
from pitchnet.table.peer.rate_limit import RateLimiter
from pitchnet.wording.text import clean_name

_RESEND_SECONDS: Final = 10.0
_MAX_PRESENCES: Final = 96
"""The most peers, strangers included, whose presence is kept."""

REFUSALS: Final[dict[messages.PartyRefusalReason, str]] = {
    "removed": "The host has removed you from the table.",
    "dropped": "You are no longer one of that table's players. Any of them can take you back.",
    "old-invite": "That table's invite has changed. Ask its host for the new one.",
    "full": f"That table already has {messages.MAX_PEOPLE} people.",
    "closed": "The host closed the table before the game began.",
}
"""The sentence that the player is shown for each reason."""


class Party:
    """Settles with the other clients who belongs, who hosts and which game is on.

    Begin with `found` or `rejoin`, or with neither to ask whoever hosts to be let in.
    """

    def __init__(
        self,
        identity: Identity,
        name: str,
        role: Role,
        clock: Callable[[], float],
        random: Callable[[int], bytes],
        *,
        invite: str = "",
        fixed: bool = False,
        chat: Iterable[ChatLine] = (),
    ) -> None:
        """Make a client that is not yet in any party.

        `clock` returns seconds since 1970 and never goes back. `invite` is the code with which a
        newcomer asks to be let in, and `chat` is the lines of an earlier run. With `fixed`, a lobby
        chose the first game, so no host may replace it.
        """
        self.key = identity.key
        self.name = clean_name(name)
        self.role = role
        self.address: Address | None = None
        """Where this client's own lobby listens, on a LAN."""
        self.refusal = ""
        """Why this client must go, once it must."""
        self.company = Company(identity.key)
        """Who is in reach, and which of them belong."""
        self.agenda = Agenda(self.company, random, fixed=fixed)
        """This client's games, and what its player wants next."""
        self._mailbox = PartyMailbox(identity, random)
        self.chat = Conversation(self._mailbox, chat)
        self._clock = clock
        self._random = random
        self._invite = invite
        self._run = self._milliseconds().to_bytes(6) + random(2)
        """Tells this run of the client from earlier ones: see `Presence.run`."""
        self._presence_number = 0
        self._last_sent: dict[bytes, Presence | messages.PartyRefusal] = {}
        self._resend_at = clock() + _RESEND_SECONDS
        self._rate_limit = RateLimiter(burst=200, per_second=60)
        self._leaving = False
        self._succession = Succession(self.company, clock, role, has_invite=bool(invite))

    # How it begins

    def found(self, roll: Roll) -> None:
        """Host a new party, whose first game is the roll's."""
        self.agenda.opened = roll.game
        self._take_over(replace(roll, secrets=(self._random(32),)))

    def rejoin(self, roll: Roll) -> None:
        """Look for the people of a known roll. Even its host first sees who hosts by now."""
        self.company.roll = roll
        self.chat.queue_unsent(self.talkers)

    def own_entry(self) -> RollEntry:
        """Return this client's entry for a roll, as one who arrives now."""
        return RollEntry(self.key, self.name, self.role, self._milliseconds(), self.address)

    # How it stands

    @property
    def roll(self) -> Roll | None:
        """This client's copy of the roll. None until it has been let in."""
        return self.company.roll

    @property
    def hosting(self) -> bool:
        """Whether this client is the host."""
        return self.company.hosting

    @property
    def has_host(self) -> bool:
        """Whether this client hosts, or follows a host that is in reach."""
        return self._succession.has_host

    @property
    def leader(self) -> bytes | None:
        """The key that the others should connect to: the host, or else the next in line."""
        return self._succession.leader

    @property
    def wanted_game(self) -> PartyGame | None:
        """The game to be at, if any.

        A newcomer is shown a game that is over only if its role lets it stay without a seat.
        """
        if self.roll is None:
            return None
        game = self.agenda.wanted(self.roll)
        if self.agenda.game or self.role == "watcher":
            return game
        is_too_late = game.stage == "over" and self.role != "person" and not game.seated
        return game if self.roll.person(self.key) and not is_too_late else None

    def keys_at(self, code: str) -> frozenset[bytes]:
        """Return the keys in reach that have this game open, or may be about to."""
        welcome = self.company.welcome.items()
        return frozenset(key for key, presence in welcome if _has_open(presence, code))

    @property
    def talkers(self) -> frozenset[bytes]:
        """The keys that share the chat, whether or not they are in reach."""
        roll = self.roll
        if roll is None:
            return frozenset()
        keys = frozenset(person.key for person in roll.people) - self.company.barred
        if roll.seats_only:
            return keys & (self.agenda.game or roll.game).players
        return keys

    # What arrives

    def set_present(self, keys: Iterable[bytes], *, connected: bool) -> None:
        """Note who is in reach. `connected` is whether anyone who came would be."""
        present = frozenset(keys) - {self.key}
        self._mailbox.present = present
        presences = self.company.presences
        self.company.presences = {
            key: presence for key, presence in presences.items() if key in present
        }
        self._last_sent = {key: sent for key, sent in self._last_sent.items() if key in present}
        self._succession.set_connected(connected)

    def resync(self) -> None:
        """Send everything again, as frames may have been lost though nobody came or went."""
        self._last_sent.clear()

    def receive(self, sender: bytes, data: bytes) -> None:
        """Take a payload from a peer. One that is malformed or forged changes nothing."""
        if sender in self._mailbox.present and self._rate_limit.allows(sender, self._clock()):
            try:
                self._receive_message(sender, self._mailbox.open(sender, data))
            except PitchError:
                self._mailbox.output.faults.append((sender, PeerFault.MALFORMED))

    def _receive_message(self, sender: bytes, message: messages.PartyMessage) -> None:
        match message:
            case Presence():
                self._receive_presence(sender, message)
            case messages.PartyRefusal(run, reason) if run == self._run:
                if self._succession.may_refuse(sender, self._mailbox.present):
                    self.refusal = REFUSALS[reason]
            case messages.Said() if self.roll and sender in self.talkers:
                now = self._clock()
                is_new = self.chat.receive(
                    sender, message, self._talking_names(), self.roll.home, now
                )
                if is_new and self.hosting:
                    self.chat.relay(message, now)
            case messages.Heard():
                self.chat.receive_receipt(sender, message)
            case messages.Private(data) if self.company.is_member(sender):
                self._mailbox.output.private.append((sender, data))

    def _receive_presence(self, sender: bytes, presence: Presence) -> None:
        presences = self.company.presences
        last = presences.get(sender)
        if last is None and len(presences) >= _MAX_PRESENCES:
            return
        if last and (last.run, last.number) > (presence.run, presence.number):
            return
        if last is None or last.run != presence.run:
            self._last_sent.pop(sender, None)  # The peer may not have been listening yet.
        presences[sender] = presence
        self._succession.receive_presence(sender, presence)

    def follow(self, game: PartyGame | None, other_games: Iterable[PartyGame] = ()) -> None:
        """Note the game that this client is at, and the others that it holds."""
        self.agenda.follow(game, other_games)

    def drain(self) -> PartyOutput:
        """Do what follows from the inputs and the time, and return what to send."""
        if not self._leaving:
            self._settle_host()
        if self.hosting and not self._leaving:
            self._update_roll()
        self._send_presence()
        if self.roll:
            listeners = self.talkers & self.company.presences.keys()
            self.chat.deliver(listeners, self.roll.home, self._clock())
        return self._mailbox.drain()

    def _settle_host(self) -> None:
        self._succession.settle(self._mailbox.present)
        roll = self.roll
        if roll is None:
            return
        is_waiting = (self.agenda.game or roll.game).stage == "waiting"
        if is_waiting and self._succession.is_left_to_programs:
            self.refusal = REFUSALS["closed"]
        if self._succession.is_due_to_host:
            self._take_over(roll)

    def _take_over(self, roll: Roll) -> None:
        roll = replace(roll, host=self.key)
        self._succession.begin(with_person(roll, self.own_entry(), self._mailbox.present))

    # What the host does

    def _update_roll(self) -> None:
        """Add whoever asks to stay to the roll, and call the party to a game."""
        company = self.company
        assert company.roll is not None
        company.roll = with_person(company.roll, self.own_entry(), self._mailbox.present)
        for key, presence in company.welcome.items():
            if _asks_to_stay(presence):
                name = clean_name(presence.name)
                entry = RollEntry(key, name, presence.role, self._milliseconds(), presence.address)
                company.roll = with_person(company.roll, entry, self._mailbox.present)
        game = self.agenda.call(company.roll, self._clock())
        company.roll = replace(company.roll, game=replace(game, seated=False))

    def _milliseconds(self) -> int:
        return int(1000 * self._clock())

    def _objection(self, key: bytes, presence: Presence) -> messages.PartyRefusalReason | None:
        """Return why this peer may not stay, or None if there is nothing to tell it."""
        assert self.roll is not None
        if key in self.company.barred:
            return "dropped" if key in self.company.dropped else "removed"
        if not self.company.is_welcome(key):
            has_first_invite = self.company.knows(key, self.roll.home.encode())
            return "old-invite" if has_first_invite else None
        is_left_out = self.hosting and _asks_to_stay(presence) and not self.roll.person(key)
        return "full" if is_left_out else None

    # What the others are told

    def _send_presence(self) -> None:
        """Send each peer what has changed for it, and everything again from time to time."""
        if self._clock() >= self._resend_at:
            self._resend_at = self._clock() + _RESEND_SECONDS
            self._last_sent.clear()
        for key in sorted(self._mailbox.present):
            message = self._message_for(key)
            if message is None or self._last_sent.get(key) == message:
                continue
            self._last_sent[key] = message
            if isinstance(message, Presence):
                self._presence_number += 1
                message = replace(message, number=self._presence_number)
            self._mailbox.send(key, message)

    def _message_for(self, key: bytes) -> Presence | messages.PartyRefusal | None:
        """Return what to tell this peer: a refusal, our passes alone, or our whole presence."""
        company = self.company
        theirs = company.presences.get(key)
        # Not only the host says so, since one who comes back may not know who hosts by now.
        if self.has_host and theirs:
            reason = self._objection(key, theirs)
            if reason:
                return messages.PartyRefusal(theirs.run, reason)
        if key in company.barred:
            return None
        roll = self.roll
        presence = Presence(self._run, 0, self.name, self.role, self._passes_for(key))
        is_asking_to_come_in = roll is None and bool(self._invite)
        if not (company.is_welcome(key) or is_asking_to_come_in):
            return presence
        if roll and not company.is_member(key):
            roll = replace(roll, secrets=())
        agenda = self.agenda
        return replace(
            presence,
            whole=True,
            roll=roll,
            hosting=self.hosting,
            address=self.address,
            game=agenda.game,
            other_games=agenda.other_games,
            wants_seat=agenda.wants_seat,
            ready=agenda.ready,
            leaving=self._leaving,
        )

    def _passes_for(self, key: bytes) -> tuple[bytes, ...]:
        """Return the proofs to show this peer that we belong.

        A short invite could be guessed from its pass, so no outsider is shown that one.
        """
        roll = self.roll
        passwords = [self.company.table_secret, *(roll.secrets if roll else ())]
        if roll is None or roll.person(key):
            rolls_invite = roll.invite if roll else ""
            passwords.append((self._invite or rolls_invite).encode())
        return tuple(pass_for(password, self.key) for password in passwords if password)

    # What the player does. Each raises `IllegalActionError`, with the reason, if it may not.

    def say(self, text: str) -> None:
        """Add a line to the chat."""
        self.chat.say(text, self._talking_names())

    def _talking_names(self) -> Mapping[bytes, str]:
        people = self.roll.people if self.roll else ()
        talkers = self.talkers
        return {person.key: clean_name(person.name) for person in people if person.key in talkers}

    def send_private(self, to: bytes, data: bytes) -> None:
        """Send bytes to one key, if it is in reach. They come out in its `PartyOutput.private`."""
        self._mailbox.send(to, messages.Private(data))

    def set_terms(self, terms: Terms) -> None:
        """Set the terms of the next game. A waiting room is opened anew under them."""
        self.company.roll = replace(self._roll_as_host("sets the rules"), terms=terms)

    def keep_as(self, regular: bytes) -> None:
        """Make this party a meeting of the regular table with that id."""
        self.company.roll = replace(self._roll_as_host("keeps the table"), regular=regular)

    def remove(self, key: bytes, new_invite: str) -> None:
        """Send someone away, and change the invite so that they cannot come back as another."""
        roll = self._roll_as_host("removes someone")
        if key == self.key:
            raise IllegalActionError("To go yourself, leave the table.")
        if key in self.company.protected or self.agenda.is_fixed:
            raise IllegalActionError("Nobody is removed from a rated game or a lobby's match.")
        departed = self._succession.departed
        self.company.roll = without_person(roll, key, departed, new_invite, self._random(32))

    def leave(self) -> None:
        """Tell the others that this client is going, so that nobody waits for it as a host."""
        self._leaving = True

    def _roll_as_host(self, action: str) -> Roll:
        """Return the roll, or raise if this client is not the host. `action` is for the error."""
        if not (self.hosting and self.roll):
            raise IllegalActionError(f"Only the host {action}.")
        return self.roll


def _asks_to_stay(presence: Presence) -> bool:
    is_guest = presence.whole and presence.role != "watcher"
    return is_guest and not (presence.hosting or presence.leaving)


def _has_open(presence: Presence, code: str) -> bool:
    """Return whether that client has this game open.

    Of its other games, a finished one is still open and an unfinished one is only on disk.
    """
    if presence.game and presence.game.code == code:
        return True
    return any(game.code == code and game.stage == "over" for game in presence.other_games)
