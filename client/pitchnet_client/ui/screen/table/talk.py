"""Chat. It has a panel to itself and every line bears its author, so it cannot pose as ours."""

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


class Talk:
    def __init__(self) -> None:
        self.typing: TextField | None = None
        self.sent_at = -inf

    def begin(self) -> None:
        self.typing = TextField(limit=MAX_CHAT_CHARS)

    def takes_text(self, now: float) -> bool:
        """Some terminals paste as plain keys, so what follows a message at once is chat too."""
        return self.typing is not None or now - self.sent_at < PASTE_SECONDS

    def wants(self, key: str, now: float) -> bool:
        return self.typing is not None or (
            self.takes_text(now) and (is_text(key) or key == "enter")
        )

    def key(self, key: str) -> str:
        """Gives the message, once it is to be sent."""
        field = self.typing or TextField(limit=MAX_CHAT_CHARS)
        field.key(key)
        self.typing = None if key in ("enter", "escape") else field
        return field.text if key == "enter" else ""

    def paste(self, text: str) -> None:
        if self.typing:
            self.typing.insert(text)

    def draw(self, canvas: Canvas, status: Status) -> None:
        if not status.chat:
            hint = "Press t to talk." if status.evening.may_talk else "Only the players hear it."
            canvas.paragraph(0, hint, "dim")
        draw_latest(canvas, chat_paragraphs(status)[-canvas.height :])
        if status.evening.may_talk:
            canvas.on_click(self.begin)

    def draw_field(self, canvas: Canvas) -> None:
        if self.typing:
            self.typing.draw(canvas.part(canvas.filled().write(0, 0, "Say: ", "key"), 0))


def chat_paragraphs(status: Status) -> list[Text]:
    paragraphs: list[Text] = []
    for line in status.chat:
        note = " (not sent yet)" if line.unsent and status.has_unsent_chat else ""
        paragraphs.append([("accent", f"{shortened(line.name, 20)}: "), line.text, ("warn", note)])
    return paragraphs


def draw_latest(canvas: Canvas, paragraphs: list[Text]) -> None:
    """As many of the last paragraphs as fit whole, so that none shows without its start."""
    lines: list[Line] = []
    for paragraph in reversed(paragraphs):
        wrapped = wrap(paragraph, canvas.width, indent=1)
        if lines and len(lines) + len(wrapped) > canvas.height:
            break
        lines[:0] = wrapped
    canvas.lines(0, lines)
    if len(lines) > canvas.height:
        canvas.right(canvas.height - 1, "…")
