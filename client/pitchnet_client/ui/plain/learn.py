"""The tutorial as lines."""

from typing import Final

from pitchnet.errors import NotationError
from pitchnet.wording.narration import move_words
from pitchnet_client.learn.tutor import NARRATOR, TutorialPage, pages
from pitchnet_client.runtime.errors import InputError
from pitchnet_client.ui.plain.lines import Lines
from pitchnet_client.ui.plain.moves import held, holdings, question, read_move, standing

_HELP: Final = (
    "Type a move such as pass, bid 2 or play 10S (or just 10S). Or type hint, auto to be shown "
    "the move, cards to see the table, or quit."
)


class _Quit(Exception):
    pass


async def teach(lines: Lines) -> None:
    """A person presses Enter between pages. A pipe is asked only for moves."""
    lesson, scene = pages(), None
    lines.prose(_HELP)
    try:
        for page, following in zip(lesson, [*lesson[1:], None], strict=True):
            if page.scene is not scene:
                scene = page.scene
                lines.say("", f"{scene.title}. {NARRATOR.seat(scene.dealer)} dealt.", *_cards(page))
            lines.say(*page.events)
            lines.prose(page.text)
            if page.result:
                lines.prose(*NARRATOR.result(page.result))
            if page.question:
                await _await_answer(lines, page)
            elif following and lines.keyboard.attended:
                lines.say("(Enter goes on.)")
                await _next_line(lines, page)
    except _Quit:
        return
    lines.say("That is the end of the lesson.")


async def _await_answer(lines: Lines, page: TutorialPage) -> None:
    view, answer = page.view, page.answer
    assert answer is not None
    while True:
        lines.say(f"You hold {held(view.hand, view.cards)}.", f"Your turn: {question(view)}")
        line = await _next_line(lines, page)
        try:
            if line == "hint":
                objection = f"Hint: {move_words(answer)}."
            else:
                move = answer if line == "auto" else read_move(line, view.hand.phase)
                objection = page.objection(move)
        except NotationError:
            objection = _HELP
        if not objection:
            lines.keyboard.made_progress()
            return
        lines.prose(objection)


async def _next_line(lines: Lines, page: TutorialPage) -> str:
    while (line := await lines.keyboard.line()) is not None:
        if line.lower() in ("quit", "q", "exit"):
            raise _Quit
        if line.lower() != "cards":
            return line.lower()
        lines.say(*_cards(page), standing(NARRATOR, page.open.hand))
    raise InputError("The input ended before the lesson did.")


def _cards(page: TutorialPage) -> list[str]:
    cards = page.open.layout.held
    return holdings(NARRATOR, page.open.hand, cards if page.hands_open else cards[:1])
