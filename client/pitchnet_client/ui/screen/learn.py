"""The tutorial on the felt."""

from typing import Final

from pitchnet.actions import Action
from pitchnet.rules.explain import explain
from pitchnet.wording.narration import move_words
from pitchnet_client.learn.script import NAMES
from pitchnet_client.learn.tutor import LEARNER, RULES, TutorialPage, pages
from pitchnet_client.ui.screen.boxes import TextBox
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.cards import inked
from pitchnet_client.ui.screen.panels import draw_table, section
from pitchnet_client.ui.screen.picker import Picker
from pitchnet_client.ui.screen.scene import Scene
from pitchnet_client.ui.screen.shell import Screen
from pitchnet_client.ui.screen.table.pages import headed
from pitchnet_client.ui.screen.table.talk import draw_latest

_TEXT_ROWS: Final = 4
_TEXT_WIDTH: Final = 100
_HELP: Final = (
    "Enter goes on, and b goes back a page. When it is your move, choose with ← and →, or type "
    "or click a card, then press Enter. h shows the move. Esc leaves the lesson."
)


class LessonScreen(Screen[None]):
    title = "pitchnet: learn"

    def __init__(self) -> None:
        self._pages = pages()
        self._turn_to(0)

    @property
    def _page(self) -> TutorialPage:
        return self._pages[self._number]

    def _turn_to(self, number: int) -> None:
        self._number = max(number, 0)
        self._objection = ""
        self._picker = Picker(self._page.view, self._move) if self._page.question else None
        if self._picker and self._page.view.forced is None:
            self._picker.selected = None  # Enter alone must not answer the question.

    def _go_on(self) -> None:
        if self._page is self._pages[-1]:
            self.finish(None)
        else:
            self._turn_to(self._number + 1)

    def _move(self, action: Action) -> None:
        self._objection = self._page.objection(action)
        if not self._objection:
            self.terminal.ignore_double_press()
            self._go_on()

    def key(self, key: str) -> None:
        picker, answer = self._picker, self._page.answer
        if picker and picker.key(key):
            return
        if key in ("enter", "space") and not picker:
            self.terminal.ignore_double_press()
            self._go_on()
        elif key == "right":
            self._go_on()
        elif key in ("b", "left", "backspace"):
            self._turn_to(self._number - 1)
        elif key == "h" and picker and answer:
            picker.select(answer)
            self._objection = f"The move is to {move_words(answer)}. It is ready: press Enter."
        elif key == "?":
            self.open(TextBox("Keys and rules", [_HELP, "", *headed(explain(RULES))], 76))
        elif key == "escape" and self._objection:
            self._objection = ""
        elif key in ("escape", "q"):
            self.finish(None)

    def draw(self, canvas: Canvas) -> None:
        page, picker = self._page, self._picker
        held = page.open.layout.held
        scene = Scene(
            rules=RULES,
            names=("Learner", *NAMES[1:]),
            scores=page.result.scores if page.result else page.scene.scores,
            me=LEARNER,
            hand=page.open.hand,
            cards=dict(enumerate(held)) if page.hands_open else {LEARNER: held[LEARNER]},
            picker=picker,
        )
        title = f"Learn Pitch · {page.scene.title} · {self._number + 1} of {len(self._pages)}"
        spaces = draw_table(canvas, scene, self._keys(), self.key, title, _TEXT_ROWS)
        draw_latest(section(spaces.rest, "Just now"), [*map(inked, page.events)])
        objection = (picker and picker.refusal) or self._objection
        words = inked(objection, "warn") if objection else inked(page.text)
        asked = [("turn", " Your move "), ("", " ")] if picker else []
        spaces.message.part(0, 0, _TEXT_WIDTH).paragraph(0, [*asked, *words])

    def _keys(self) -> list[tuple[str, str]]:
        leave = ("Esc", "the question" if self._objection else "leave")
        if self._picker:
            return [*self._picker.keys, ("h", "show me"), ("b", "back"), leave, ("?", "help")]
        onward = "finish" if self._page is self._pages[-1] else "go on"
        return [("Enter", onward), ("b", "back"), leave, ("?", "help")]
