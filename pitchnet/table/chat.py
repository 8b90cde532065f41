"""Chat, boxed to each of the table's members so that no relay or spectator reads it."""

from collections import deque
from collections.abc import Sequence

from msgspec import Struct

from pitchnet.errors import WireError
from pitchnet.identity import BOX_NONCE_BYTES
from pitchnet.table.mailbox import Allowance, Mailbox
from pitchnet.table.messages import Chat
from pitchnet.table.opening import Player, display_names
from pitchnet.wording.text import clean_text

_KEPT_LINES = 200
_REMEMBERED_BOXES = 4096


class ChatLine(Struct, frozen=True):
    number: int
    """Counts from 0, so that a screen can tell which lines are new."""
    key: bytes
    name: str
    text: str


class Conversation:
    def __init__(self, mailbox: Mailbox) -> None:
        self._mailbox = mailbox
        self.lines: deque[ChatLine] = deque(maxlen=_KEPT_LINES)
        self._heard: deque[bytes] = deque(maxlen=_REMEMBERED_BOXES)
        self._allowance = Allowance(burst=10, per_second=1)

    def say(self, text: str, players: Sequence[Player | None]) -> None:
        identity, text = self._mailbox.identity, clean_text(text)
        if not text or not self._add(identity.key, text, players):
            return
        keys = sorted({player.key for player in players if player} - {identity.key})
        boxes = []
        for key in keys:
            try:
                nonce = self._mailbox.random(BOX_NONCE_BYTES)
                boxes.append((key, identity.box(key, text.encode(), nonce)))
            except WireError:
                continue  # A host can put any bytes in a roster; nobody could read that box.
        self._mailbox.write(keys, Chat(tuple(boxes)))

    def hear(self, author: bytes, chat: Chat, players: Sequence[Player | None]) -> bool:
        """Whether this was a new line from a member."""
        identity = self._mailbox.identity
        boxed = dict(chat.boxes).get(identity.key)
        member = any(player and player.key == author for player in players)
        if not member or boxed is None or boxed[:BOX_NONCE_BYTES] in self._heard:
            return False
        text = clean_text(identity.unbox(author, boxed).decode(errors="replace"))
        if not text or not self._allowance.allows(author, self._mailbox.clock()):
            return False
        self._heard.append(boxed[:BOX_NONCE_BYTES])
        return self._add(author, text, players)

    def _add(self, author: bytes, text: str, players: Sequence[Player | None]) -> bool:
        for player, name in zip(players, display_names(players), strict=True):
            if player and player.has_client and player.key == author:
                number = self.lines[-1].number + 1 if self.lines else 0
                self.lines.append(ChatLine(number, author, name, text))
                return True
        return False
