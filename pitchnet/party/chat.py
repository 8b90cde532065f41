"""The party's chat. A line is sent again and again until each recipient has acknowledged it."""

from collections import deque
from collections.abc import Collection, Iterable, Mapping
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from pitchnet.errors import WireError
from pitchnet.identity import is_signed
from pitchnet.party.mailbox import PartyMailbox
from pitchnet.party.messages import Heard, Said
from pitchnet.table.peer.rate_limit import RateLimiter
from pitchnet.wording.text import clean_text

_KEPT_LINES: Final = 200
_REMEMBERED_IDS: Final = 4096
_RESEND_SECONDS: Final = 2.0
_LINES_AT_ONCE: Final = 10
"""How many unacknowledged lines may be on their way to one recipient."""


class ChatLine(Struct, frozen=True):
    """One line of chat, as it is shown and stored."""

    number: int
    """Counts from 0, so that a screen can tell which lines are new."""
    key: bytes
    """The author's key."""
    name: str
    text: str
    id: bytes = b""
    unsent: bool = False
    """Whether this is the player's own line, and nobody else is known to have it yet."""


class _Delivery:
    """A line on its way, and when to send it next to each key that lacks it."""

    def __init__(self, said: Said, to: Iterable[bytes], due: float) -> None:
        self.said = said
        self.due = dict.fromkeys(to, due)


class Conversation:
    """Keeps the lines of chat, sends the player's, and checks the others'.

    In these methods `names` is the name of everyone who may talk, by key. `home` is the party's
    `Roll.home`, which each line's signature covers.
    """

    def __init__(self, mailbox: PartyMailbox, earlier: Iterable[ChatLine] = ()) -> None:
        self.lines: deque[ChatLine] = deque(earlier, maxlen=_KEPT_LINES)
        """The latest lines, the oldest first."""
        self._mailbox = mailbox
        self._known_ids = deque((line.key + line.id for line in self.lines), maxlen=_REMEMBERED_IDS)
        self._deliveries: deque[_Delivery] = deque(maxlen=_KEPT_LINES)
        self._rate_limit = RateLimiter(burst=10, per_second=1)

    def say(self, text: str, names: Mapping[bytes, str]) -> None:
        """Add a line from the player, and queue it for everyone else who may talk."""
        me = self._mailbox.identity.key
        text = clean_text(text)
        if not text or me not in names:
            return
        line = self._add(me, names[me], text, self._mailbox.random(8), unsent=len(names) > 1)
        self._queue(line, names)

    def queue_unsent(self, listeners: Collection[bytes]) -> None:
        """Queue again the lines that an earlier run left unsent."""
        for line in self.lines:
            if line.unsent:
                self._queue(line, listeners)

    def _queue(self, line: ChatLine, listeners: Collection[bytes]) -> None:
        to = tuple(sorted(set(listeners) - {line.key}))
        unsigned = Said(line.key, line.id, line.text, to, signature=b"")
        self._deliveries.append(_Delivery(unsigned, to, due=0.0))

    def receive(
        self, sender: bytes, said: Said, names: Mapping[bytes, str], home: str, now: float
    ) -> bool:
        """Take another's line, and return whether it is new. One that is not taken comes again."""
        if said.author + said.id in self._known_ids:
            self._mailbox.send(sender, Heard(said.id))
            return False
        me = self._mailbox.identity.key
        may_both_talk = said.author in names and me in names
        if not (may_both_talk and me in said.to):
            return False
        if not is_signed(said.author, said.signature, "chat", *_signed_parts(said, home)):
            raise WireError("A line of chat is not signed by its author.")
        if not self._rate_limit.allows(said.author, now):
            return False
        self._mailbox.send(sender, Heard(said.id))
        text = clean_text(said.text)
        if text:
            self._add(said.author, names[said.author], text, said.id)
        return bool(text)

    def relay(self, said: Said, now: float) -> None:
        """Queue another's line for its recipients, since two guests may have no other link."""
        to = set(said.to) - {self._mailbox.identity.key, said.author}
        self._deliveries.append(_Delivery(said, sorted(to), now))

    def receive_receipt(self, sender: bytes, heard: Heard) -> None:
        """Stop sending a line to someone who has acknowledged it."""
        for delivery in self._deliveries:
            if delivery.said.id == heard.id and sender in delivery.due:
                del delivery.due[sender]
                self._mark_sent(heard.id)

    def _mark_sent(self, line_id: bytes) -> None:
        for index, line in enumerate(list(self.lines)):
            if line.id == line_id and line.unsent:
                self.lines[index] = replace(line, unsent=False)

    def deliver(self, reachable: Collection[bytes], home: str, now: float) -> None:
        """Send the `reachable` keys the lines that are due, the oldest first."""
        for key in sorted(reachable):
            waiting = [delivery for delivery in self._deliveries if key in delivery.due]
            for delivery in waiting[:_LINES_AT_ONCE]:
                if now >= delivery.due[key]:
                    delivery.due[key] = now + _RESEND_SECONDS
                    self._mailbox.send(key, self._signed(delivery.said, home))

    def _signed(self, said: Said, home: str) -> Said:
        """Sign our own line as it leaves, since the party may have merged since it was typed."""
        identity = self._mailbox.identity
        if said.author != identity.key:
            return said
        return replace(said, signature=identity.sign("chat", *_signed_parts(said, home)))

    def _add(
        self, author: bytes, name: str, text: str, line_id: bytes, *, unsent: bool = False
    ) -> ChatLine:
        number = self.lines[-1].number + 1 if self.lines else 0
        self.lines.append(ChatLine(number, author, name, text, line_id, unsent))
        self._known_ids.append(author + line_id)
        return self.lines[-1]


def _signed_parts(said: Said, home: str) -> tuple[bytes, ...]:
    return (home.encode(), said.id, said.text.encode(), *said.to)
