"""The tutorial on the full screen: it shows each page of `learn/tutor.py` on the felt."""

from typing import Final

from pitchnet.actions import Action
from pitchnet.rules.explain import explain
from pitchnet.wording.narration import move_words
from pitchnet_client.learn.script import NAMES
from pitchnet_client.learn.tutor import LEARNER, RULES, TutorialPage, pages
from pitchnet_client.ui.screen.boxes import TextBox
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.cards import colour_cards
from pitchnet_client.ui.screen.panels import draw_table, start_section
from pitchnet_client.ui.screen.picker import Picker
from pitchnet_client.ui.screen.scene import Scene
from pitchnet_client.ui.screen.shell import Screen
from pitchnet_client.ui.screen.table.chat import draw_latest
from pitchnet_client.ui.screen.table.pages import section_paragraphs
from pitchnet_client.ui.screen.widgets import KeyHint

_TEXT_ROWS: Final = 4
_TEXT_WIDTH: Final = 100
_HELP: Final = (
    "Enter goes on, and b goes back a page. When it is your move, choose with ← and →, or type "
    "or click a card, then press Enter. h shows the move. Esc leaves the lesson."
)


class LessonScreen(Screen[None]):
    """Steps through the tutorial's pages, and waits for the right move where one is asked."""

    title = "pitchnet: learn"

    def __init__(self) -> None:
        self._pages = pages()
        self._open_page(0)

    @property
    def _page(self) -> TutorialPage:
        return self._pages[self._page_index]

    def _open_page(self, number: int) -> None:
        self._page_index = max(number, 0)
        self._objection = ""
        self._picker = Picker(self._page.view, self._check_move) if self._page.question else None
        if self._picker and self._page.view.forced is None:
            self._picker.selected = None  # Enter alone must not answer the question.

    def _next_page(self) -> None:
        if self._page is self._pages[-1]:
            self.finish(None)
        else:
            self._open_page(self._page_index + 1)

    def _check_move(self, action: Action) -> None:
        self._objection = self._page.objection(action)
        if not self._objection:
            self.terminal.ignore_double_press()
            self._next_page()

    def key(self, key: str) -> None:
        """Pass the key to the picker if a move is due, or else turn the page, help or leave."""
        picker = self._picker
        answer = self._page.answer
        if picker and picker.key(key):
            return
        if key in ("enter", "space") and not picker:
            self.terminal.ignore_double_press()
            self._next_page()
        elif key == "right":
            self._next_page()
        elif key in ("b", "left", "backspace"):
            self._open_page(self._page_index - 1)
        elif key == "h" and picker and answer:
            picker.select(answer)
            self._objection = f"The move is to {move_words(answer)}. It is ready: press Enter."
        elif key == "?":
            self.open(
                TextBox("Keys and rules", [_HELP, "", *section_paragraphs(explain(RULES))], 76)
            )
        elif key == "escape" and self._objection:
            self._objection = ""
        elif key in ("escape", "q"):
            self.finish(None)

    def draw(self, canvas: Canvas) -> None:
        """Draw the page's position, with its text or the objection to a wrong move underneath."""
        page = self._page
        picker = self._picker
        held = page.position.layout.held
        scene = Scene(
            rules=RULES,
            names=("Learner", *NAMES[1:]),
            scores=page.result.scores if page.result else page.script_hand.scores,
            me=LEARNER,
            hand=page.position.hand,
            cards=dict(enumerate(held)) if page.hands_open else {LEARNER: held[LEARNER]},
            picker=picker,
        )
        title = (
            f"Learn Pitch · {page.script_hand.title} · {self._page_index + 1} of {len(self._pages)}"
        )
        areas = draw_table(canvas, scene, self._key_hints(), self.key, title, _TEXT_ROWS)
        draw_latest(start_section(areas.side_panel, "Just now"), [*map(colour_cards, page.events)])
        objection = (picker and picker.refusal) or self._objection
        words = colour_cards(objection, "warn") if objection else colour_cards(page.text)
        prompt = [("turn", " Your move "), ("", " ")] if picker else []
        areas.message.part(0, 0, _TEXT_WIDTH).write_paragraph(0, [*prompt, *words])

    def _key_hints(self) -> list[KeyHint]:
        leave = ("Esc", "the question" if self._objection else "leave")
        if self._picker:
            return [*self._picker.key_hints, ("h", "show me"), ("b", "back"), leave, ("?", "help")]
        onward = "finish" if self._page is self._pages[-1] else "go on"
        return [("Enter", onward), ("b", "back"), leave, ("?", "help")]
