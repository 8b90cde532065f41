"""Chat. It has a panel to itself and every line bears its author, so it cannot pose as ours."""

from pitchnet.wording.text import MAX_CHAT_CHARS
from pitchnet_client.controls.status import Status
from pitchnet_client.screens.canvas import Canvas
from pitchnet_client.screens.spans import Line, Text, shortened, wrap
from pitchnet_client.screens.widgets import TextField

TYPING_KEYS = (("Enter", "send"), ("Esc", "cancel"))


class Talk:
    def __init__(self) -> None:
        self.typing: TextField | None = None

    def begin(self) -> None:
        self.typing = TextField(limit=MAX_CHAT_CHARS)

    def key(self, key: str) -> str:
        """Gives the message, once it is to be sent."""
        field = self.typing
        if field and not field.key(key) and key in ("enter", "escape"):
            self.typing = None
        return field.text if field and key == "enter" else ""

    def paste(self, text: str) -> None:
        if self.typing:
            self.typing.insert(text)

    def draw(self, canvas: Canvas, status: Status) -> None:
        if not status.chat:
            hint = "Press t to talk." if status.seated else "Only the players hear it."
            canvas.paragraph(0, hint, "dim")
        draw_latest(canvas, chat_paragraphs(status)[-canvas.height :])
        if status.seated:
            canvas.on_click(self.begin)

    def draw_field(self, canvas: Canvas) -> None:
        if self.typing:
            self.typing.draw(canvas.part(canvas.filled().write(0, 0, "Say: ", "key"), 0))


def chat_paragraphs(status: Status) -> list[Text]:
    return [[("accent", f"{shortened(line.name, 20)}: "), line.text] for line in status.chat]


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
