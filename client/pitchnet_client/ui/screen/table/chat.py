"""The chat on the full screen: its panel, and the field in which a message is typed.

The chat has a panel to itself and every line bears its author, so that nobody's message can pass
for one from the program.
"""

from math import inf
from typing import Final

from pitchnet.wording.text import MAX_CHAT_CHARS
from pitchnet_client.ui.controls.status import Status
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.keyboard import is_text
from pitchnet_client.ui.screen.spans import Line, Text, shortened, wrap
from pitchnet_client.ui.screen.widgets import TextField

PASTE_SECONDS: Final = 0.3
"""The next line of a paste comes sooner than this."""
TYPING_KEYS: Final = (("Enter", "send"), ("Esc", "cancel"))
"""The row of keys while a message is being typed."""


class ChatPanel:
    """The chat panel, and the message being typed. One is shared by all the screens of a visit."""

    def __init__(self) -> None:
        self.field: TextField | None = None
        """The message being typed, or None while the chat is closed."""
        self.sent_at = -inf
        """When the last message was sent. The screen sets this."""

    def start_typing(self) -> None:
        """Open an empty field for a message."""
        self.field = TextField(limit=MAX_CHAT_CHARS)

    def takes_text(self, now: float) -> bool:
        """Return whether typed text is chat now.

        Some terminals paste as plain keys, so what follows a message at once is chat too.
        """
        return self.field is not None or now - self.sent_at < PASTE_SECONDS

    def wants(self, key: str, now: float) -> bool:
        """Return whether this key belongs to the chat, and not to the table."""
        if self.field is not None:
            return True
        return self.takes_text(now) and (is_text(key) or key == "enter")

    def key(self, key: str) -> str:
        """Edit the message. Return it on Enter, to be sent, and otherwise an empty string."""
        field = self.field or TextField(limit=MAX_CHAT_CHARS)
        field.key(key)
        self.field = None if key in ("enter", "escape") else field
        return field.text if key == "enter" else ""

    def paste(self, text: str) -> None:
        """Add text to the message, if one is being typed."""
        if self.field:
            self.field.insert(text)

    def draw(self, canvas: Canvas, status: Status) -> None:
        """Draw the latest lines of chat. A click on them starts a message."""
        if not status.chat:
            hint = "Press t to talk." if status.evening.may_talk else "Only the players hear it."
            canvas.write_paragraph(0, hint, "dim")
        draw_latest(canvas, chat_paragraphs(status)[-canvas.height :])
        if status.evening.may_talk:
            canvas.on_click(self.start_typing)

    def draw_field(self, canvas: Canvas) -> None:
        """Cover the canvas with the message being typed, if there is one."""
        if self.field:
            x = canvas.filled().write(0, 0, "Say: ", "key")
            self.field.draw(canvas.part(x, 0))


def chat_paragraphs(status: Status) -> list[Text]:
    """Return a paragraph for each line of chat that is not muted, starting with its author."""
    paragraphs: list[Text] = []
    for line in status.chat:
        note = " (not sent yet)" if line.unsent and status.has_unsent_chat else ""
        paragraphs.append([("accent", f"{shortened(line.name, 20)}: "), line.text, ("warn", note)])
    return paragraphs


def draw_latest(canvas: Canvas, paragraphs: list[Text]) -> None:
    """Draw as many of the last paragraphs as fit whole, so that none shows without its start."""
    lines: list[Line] = []
    for paragraph in reversed(paragraphs):
        wrapped = wrap(paragraph, canvas.width, indent=1)
        if lines and len(lines) + len(wrapped) > canvas.height:
            break
        lines[:0] = wrapped
    canvas.write_lines(0, lines)
    if len(lines) > canvas.height:
        canvas.write_right(canvas.height - 1, "…")
