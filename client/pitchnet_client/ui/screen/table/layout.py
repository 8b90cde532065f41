"""Draws one frame of a game: the table, the messages under it, and any summary over it.

`GameScreen` gathers what is to be shown into a `Frame`, and passes that to `draw_game`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Final

from pitchnet.actions import Discard, Out, Pass, Play
from pitchnet.engine import Hand
from pitchnet.table.log.state import PastHand
from pitchnet.wording.narration import Narrator
from pitchnet.wording.text import listed
from pitchnet_client.ui.controls.facts import (
    BLIP_SECONDS,
    countdown_words,
    duration_words,
    event_words,
)
from pitchnet_client.ui.controls.status import Status
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.cards import colour_cards
from pitchnet_client.ui.screen.panels import draw_table, start_section
from pitchnet_client.ui.screen.scene import Scene
from pitchnet_client.ui.screen.spans import Line, Text, shortened, width_of, wrap
from pitchnet_client.ui.screen.table import pages
from pitchnet_client.ui.screen.table.chat import ChatPanel, draw_latest
from pitchnet_client.ui.screen.widgets import KeyHint, ScrollText

_BOTH_PANELS_ROWS: Final = 14
"""With this many free rows, the side panel shows both the moves and the chat."""
_VERB_OF_PHASE: Final = {"trump": "name trump", "call": "call a partner"}
_FORCED_MOVE_WORDS: Final = {
    Pass: "You cannot beat that bid, so you pass.",
    Out: "You have no trump left, so you are out.",
    Discard: "The rules choose your discards.",
    Play: "You have only one card that may be played.",
}


@dataclass(frozen=True, kw_only=True)
class Frame:
    """All that one drawing of the game screen shows.

    `status` is the game as it is. The other fields go only as far as the player has been shown it.
    """

    status: Status
    scene: Scene
    past: tuple[PastHand, ...]
    """The finished hands."""
    summary: PastHand | None
    """The finished hand whose summary covers the felt, if any."""
    over: bool
    """Whether the game's result covers the felt."""
    behind: bool
    """Whether moves are still being shown, or a finished trick is."""
    keys: Sequence[KeyHint]
    message: Text
    """A reply, a notice or a hint."""
    warning: str
    """Shown if there is no `message`."""
    fact: Line
    """Shown if there is no `message` and no `warning`."""


def draw_game(
    canvas: Canvas, frame: Frame, chat: ChatPanel, page: ScrollText, press: Callable[[str], object]
) -> None:
    """Draw the whole screen.

    `page` keeps the scroll position of a summary or of the result. A click on a key in the row of
    keys calls `press` with that key.
    """
    if event := frame.status.event:
        canvas.part(0, 0, None, 1).write_centred(0, event_words(event), "accent")
        canvas = canvas.part(0, 1)
    rows = 2 if canvas.height < 28 else 3
    areas = draw_table(canvas, frame.scene, frame.keys, press, message_rows=rows)
    _draw_side(areas.side_panel, frame, chat)
    areas.corner.write_right(0, [" ", *link_label(frame.status), " "])
    _draw_messages(areas.message, frame, chat)
    if frame.summary or frame.over:
        fits_on_felt = areas.felt.width >= pages.PAGE_WIDTH + 6
        area = areas.felt if fits_on_felt else canvas.part(0, 1, None, areas.felt.height)
        _draw_page(area, frame, page)
        if frame.summary:
            area.on_click(lambda: press("enter"))


def link_label(status: Status) -> Line:
    """Return a few words on the player's connection, and on who is watching."""
    link = status.link
    if link.kind == "reconnecting":
        return [("warn", f"reconnecting {duration_words(status.now - link.since)}")]
    name = "LAN" if link.kind == "lan" else link.kind
    # In the waiting room, the box of seats names the people who have none.
    unseated = [] if status.snapshot.stage == "waiting" else status.evening.unseated
    watching = [guest.name[:10] for guest in unseated[:2]]
    if unnamed := status.evening.watchers + len(unseated[2:]):
        watching.append(f"{unnamed} more" if watching else str(unnamed))
    if watching:
        return [("dim", f"{name}, {listed(watching)} watching")]
    return [("dim", name if link.kind == "offline" else f"{name} link")]


def seconds_until_redraw(status: Status) -> float | None:
    """Return how soon the passing of time alone changes the screen, or None if it never does."""
    is_cut_off = status.link.kind == "reconnecting" or status.snapshot.awaiting_logs
    is_counting = status.deadline or status.summons or (status.event and status.event.seconds_left)
    if is_counting or is_cut_off or status.absences:
        return 1.0
    times = []
    for wait in status.snapshot.waits:
        times.append(wait.since + BLIP_SECONDS)
        if wait.vote_at:
            times.append(wait.vote_at)
    return min((time - status.now + 0.01 for time in times if time > status.now), default=None)


def _draw_side(side: Canvas, frame: Frame, chat: ChatPanel) -> None:
    """Draw the moves, or the chat at a table that has one, or both where there is room."""
    scene = frame.scene
    move_rows = side.height
    if frame.status.evening.may_talk and not frame.status.snapshot.practice:
        move_rows = side.height // 2 if side.height >= _BOTH_PANELS_ROWS else 0
        chat.draw(start_section(side.part(0, move_rows), "Chat"), frame.status)
    if move_rows:
        moves = _move_sentences(scene.hand, tuple(scene.names), scene.me) if scene.hand else []
        draw_latest(start_section(side.part(0, 0, None, move_rows), "Moves"), moves[-move_rows:])


@lru_cache(maxsize=1)
def _move_sentences(hand: Hand, names: tuple[str, ...], me: int | None) -> list[Text]:
    return [colour_cards(sentence) for sentence in Narrator(hand.rules, names, me).all_steps(hand)]


def _headline(frame: Frame) -> Text:
    """Return the first line under the table, which says whose turn it is or what is going on."""
    status = frame.status
    snapshot = status.snapshot
    picker = frame.scene.picker
    hand = frame.scene.hand
    timer: Line = []
    if status.deadline:
        timer = [("warn", f"  {countdown_words(status.deadline - status.now)} left")]
    if frame.over:
        return "The game is over."
    if picker and picker.confirming:
        return [
            *colour_cards(f"{picker.label(picker.confirming)}? Press Enter again.", "bold"),
            *timer,
        ]
    if picker:
        return [("turn", " Your turn "), *colour_cards(f" {picker.question}"), *timer]
    if frame.summary and status.turn_to_choose and not snapshot.practice:
        return [("turn", " Your turn "), " in the next hand. Press Enter.", *timer]
    if frame.summary:
        return f"Press Enter for the {'result' if snapshot.ending else 'next hand'}."
    if frame.behind:
        if hand and hand.tricks and not hand.trick:
            return colour_cards(frame.scene.narrator.trick(hand.tricks[-1]))
        return ""
    if snapshot.turn is None:
        return _waiting_words(status)
    forced = snapshot.turn.view.forced
    if forced is None:
        return "Your move is being made."
    if isinstance(forced, Play) and forced.card == snapshot.turn.view.hand.called:
        return "You hold the called card, and must play it now."
    return _FORCED_MOVE_WORDS.get(type(forced), "You have only one move.")


def _waiting_words(status: Status) -> str:
    """Say what the table is doing while it is not the player's turn."""
    snapshot = status.snapshot
    hand = snapshot.hand
    stage = snapshot.deal_stage
    if snapshot.awaiting_logs:
        return "Catching up with the table…"
    if hand and stage == "act":
        due = "lead" if hand.phase == "play" and not hand.trick else hand.phase
        return f"Waiting for {snapshot.names[hand.turn]} to {_VERB_OF_PHASE.get(due, due)}."
    if snapshot.challenged:
        doing = "The deal was challenged. Checking it"
    elif stage in ("reveal", "audit"):
        doing = "Verifying the hand"
    else:
        doing = "Dealing" if stage == "share" else "Shuffling"
    slow = [
        snapshot.names[wait.seat]
        for wait in snapshot.waits
        if status.now - wait.since >= BLIP_SECONDS
    ]
    return f"{doing}: waiting for {listed(slow)}." if slow else f"{doing}…"


def _detail(frame: Frame, width: int, rows: int) -> Text:
    """Return what goes under the headline: a refusal, a message, a warning or else a fact."""
    picker = frame.scene.picker
    if picker and picker.refusal:
        return colour_cards(picker.refusal, "bad")
    if frame.warning and not frame.message:
        # A second line would hide the question and its countdown.
        return _warning_words(frame.warning, width, 1 if picker else rows)
    return frame.message or frame.fact


def _warning_words(warning: str, width: int, rows: int) -> Line:
    """Return as much of a warning as leaves room for the key that puts it away."""
    room = width * rows
    while True:
        words: Line = [("warn", shortened(f"Warning: {warning}", room)), ("dim", " (Esc)")]
        if room <= 1 or len(wrap(words, width)) <= rows:
            return words
        room -= 1


def _draw_messages(canvas: Canvas, frame: Frame, chat: ChatPanel) -> None:
    headline = _headline(frame)
    detail = _detail(frame, canvas.width, canvas.height)
    lines: list[Text] = [*wrap(detail, canvas.width)] if detail and detail != headline else []
    if chat.field or len(lines) < canvas.height:
        lines.insert(0, headline)
    canvas.write_lines(0, lines)
    if frame.past and not (frame.summary or frame.over):
        verdict = pages.hand_heading(frame.status.snapshot, frame.past[-1])
        last = canvas.height - 1
        used = width_of(lines[last]) if len(lines) > last else 0
        if used + width_of(verdict) < canvas.width:
            canvas.write_right(last, verdict)
    chat.draw_field(canvas.part(0, canvas.height - 1))


def _draw_page(area: Canvas, frame: Frame, page: ScrollText) -> None:
    """Cover the area with the summary of a hand, or with the game's result."""
    if frame.summary:
        heading = pages.hand_heading(frame.status.snapshot, frame.summary)
        lines = pages.hand_lines(frame.scene, frame.past)
    else:
        heading, lines = pages.ending_page(frame.scene, frame.status)
    page.paragraphs = lines
    inside = area.filled("felt").box(heading)
    page.draw(inside.centred(max(map(width_of, lines)) + 2, len(lines)))
    if len(lines) > inside.height:
        area.inset(2).write_right(area.height - 1, [" ", ("key", "↑↓"), " scroll "])
