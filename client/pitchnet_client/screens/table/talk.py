"""Chat. It has a panel to itself and every line bears its author, so it cannot pose as ours."""

from pitchnet.wording.text import MAX_CHAT_CHARS
from pitchnet_client.screens.canvas import Canvas
from pitchnet_client.screens.spans import Line, Text, shortened, wrap
from pitchnet_client.screens.widgets import TextField
from pitchnet_client.session import Session
from pitchnet_client.session.situation import has_company

TYPING_KEYS = (("Enter", "send"), ("Esc", "cancel"))


class Talk:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.muted: set[bytes] = set()
        self._field: TextField | None = None

    @property
    def open_to_player(self) -> bool:
        return has_company(self._session.snapshot)

    @property
    def typing(self) -> bool:
        return self._field is not None

    def begin(self) -> None:
        if self.open_to_player:
            self._field = TextField(limit=MAX_CHAT_CHARS)

    def key(self, key: str) -> None:
        if (field := self._field) is None:
            return
        if key in ("enter", "escape"):
            self._field = None
        if key == "enter":
            self._session.do(lambda table: table.say(field.text))
        else:
            field.key(key)

    def paste(self, text: str) -> None:
        if self._field:
            self._field.insert(text)

    def paragraphs(self, last: int | None = None) -> list[Text]:
        heard = [line for line in self._session.snapshot.chat if line.key not in self.muted]
        return [
            [("accent", f"{shortened(line.name, 20)}: "), line.text]
            for line in heard[-last if last else 0 :]
        ]

    def draw(self, canvas: Canvas) -> None:
        paragraphs = self.paragraphs(canvas.height)
        if not paragraphs:
            hint = "Press t to talk." if self.open_to_player else "Only the players hear it."
            canvas.paragraph(0, hint, "dim")
        draw_latest(canvas, paragraphs)
        canvas.on_click(self.begin)

    def draw_field(self, canvas: Canvas) -> None:
        if self._field:
            self._field.draw(canvas.part(canvas.filled().write(0, 0, "Say: ", "key"), 0))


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
