"""The tutorial in plain mode: it prints each page of `learn/tutor.py`, and reads the moves."""

from typing import Final

from pitchnet.errors import NotationError
from pitchnet.wording.narration import move_words
from pitchnet_client.learn.tutor import NARRATOR, TutorialPage, pages
from pitchnet_client.runtime.errors import InputError
from pitchnet_client.ui.plain.lines import LineConsole
from pitchnet_client.ui.plain.moves import (
    card_names,
    holding_lines,
    position_words,
    read_move,
    turn_question,
)

_HELP: Final = (
    "Type a move such as pass, bid 2 or play 10S (or just 10S). Or type hint, auto to be shown "
    "the move, cards to see the table, or quit."
)


class _Quit(Exception):
    """The learner has asked to leave the tutorial."""


async def run_tutorial(console: LineConsole) -> None:
    """Run the tutorial. A person presses Enter between pages; a pipe is asked only for moves."""
    lesson = pages()
    script_hand = None
    console.prose(_HELP)
    try:
        for page in lesson:
            if page.script_hand is not script_hand:
                script_hand = page.script_hand
                console.say(
                    "",
                    f"{script_hand.title}. {NARRATOR.seat(script_hand.dealer)} dealt.",
                    *_cards(page),
                )
            console.say(*page.events)
            console.prose(page.text)
            if page.result:
                console.prose(*NARRATOR.result(page.result))
            if page.question:
                await _await_answer(console, page)
            elif page is not lesson[-1] and console.keyboard.attended:
                console.say("(Enter goes on.)")
                await _next_line(console, page)
    except _Quit:
        return
    console.say("That is the end of the lesson.")


async def _await_answer(console: LineConsole, page: TutorialPage) -> None:
    """Ask for a move until the learner makes the one that the page teaches."""
    view = page.view
    answer = page.answer
    assert answer is not None
    while True:
        console.say(
            f"You hold {card_names(view.hand, view.cards)}.", f"Your turn: {turn_question(view)}"
        )
        line = await _next_line(console, page)
        try:
            if line == "hint":
                objection = f"Hint: {move_words(answer)}."
            else:
                move = answer if line == "auto" else read_move(line, view.hand.phase)
                objection = page.objection(move)
        except NotationError:
            objection = _HELP
        if not objection:
            console.keyboard.made_progress()
            return
        console.prose(objection)


async def _next_line(console: LineConsole, page: TutorialPage) -> str:
    """Return the next typed line in lower case, after dealing with `quit` and `cards`."""
    while (line := await console.keyboard.line()) is not None:
        if line.lower() in ("quit", "q", "exit"):
            raise _Quit
        if line.lower() != "cards":
            return line.lower()
        console.say(*_cards(page), position_words(NARRATOR, page.position.hand))
    raise InputError("The input ended before the lesson did.")


def _cards(page: TutorialPage) -> list[str]:
    cards = page.position.layout.held
    return holding_lines(NARRATOR, page.position.hand, cards if page.hands_open else cards[:1])
