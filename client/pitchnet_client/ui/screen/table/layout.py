"""Draws one frame of a game: the table, the two lines under it, and whatever lies over it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Final

from pitchnet.actions import Discard, Out, Pass, Play
from pitchnet.engine import Hand
from pitchnet.table.log.state import PastHand
from pitchnet.wording.narration import Narrator
from pitchnet.wording.text import listed
from pitchnet_client.ui.controls.facts import BLIP_SECONDS, clock, countdown, event_words
from pitchnet_client.ui.controls.status import Status
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.cards import inked
from pitchnet_client.ui.screen.panels import draw_table, section
from pitchnet_client.ui.screen.scene import Scene
from pitchnet_client.ui.screen.spans import Line, Text, shortened, width_of, wrap
from pitchnet_client.ui.screen.table import pages
from pitchnet_client.ui.screen.table.talk import Talk, draw_latest
from pitchnet_client.ui.screen.widgets import ScrollText

_BOTH_PANELS_ROWS: Final = 14
_TO_DO: Final = {"trump": "name trump", "call": "call a partner"}
_FORCED: Final = {
    Pass: "You cannot beat that bid, so you pass.",
    Out: "You have no trump left, so you are out.",
    Discard: "The rules choose your discards.",
    Play: "You have only one card that may be played.",
}


@dataclass(frozen=True, kw_only=True)
class Frame:
    """`status` is the game as it is, and the rest is as far as the player has been shown it."""

    status: Status
    scene: Scene
    past: tuple[PastHand, ...]
    summary: PastHand | None
    over: bool
    behind: bool
    """Moves are still being shown, or a trick lingers."""
    keys: Sequence[tuple[str, str]]
    message: Text
    warning: str
    fact: Line


def draw_game(
    canvas: Canvas, frame: Frame, talk: Talk, page: ScrollText, press: Callable[[str], object]
) -> None:
    if event := frame.status.event:
        canvas.part(0, 0, None, 1).centre(0, event_words(event), "accent")
        canvas = canvas.part(0, 1)
    rows = 2 if canvas.height < 28 else 3
    spaces = draw_table(canvas, frame.scene, frame.keys, press, message_rows=rows)
    _draw_side(spaces.rest, frame, talk)
    spaces.corner.right(0, [" ", *link_words(frame.status), " "])
    _draw_messages(spaces.message, frame, talk)
    if frame.summary or frame.over:
        wide = spaces.felt.width >= pages.PAGE_WIDTH + 6
        area = spaces.felt if wide else canvas.part(0, 1, None, spaces.felt.height)
        _draw_page(area, frame, page)
        if frame.summary:
            area.on_click(lambda: press("enter"))


def link_words(status: Status) -> Line:
    kind, since = status.link
    if kind == "reconnecting":
        return [("warn", f"reconnecting {clock(status.now - since)}")]
    name = "LAN" if kind == "lan" else kind
    watching = [guest.name[:10] for guest in status.evening.unseated]
    if status.snapshot.stage == "waiting":
        watching = []  # The seats' box names them.
    if unnamed := status.evening.watchers + len(watching[2:]):
        watching[2:] = [f"{unnamed} more" if watching else str(unnamed)]
    if watching:
        return [("dim", f"{name}, {listed(watching)} watching")]
    return [("dim", name if kind == "offline" else f"{name} link")]


def next_change(status: Status) -> float | None:
    """Seconds until the passing of time alone changes the screen."""
    is_cut_off = status.link.kind == "reconnecting" or status.snapshot.awaiting_logs
    is_counting = status.deadline or status.summons or (status.event and status.event.seconds_left)
    if is_counting or is_cut_off or status.absences:
        return 1.0
    times = [t for w in status.snapshot.waits for t in (w.since + BLIP_SECONDS, w.vote_at) if t]
    return min((time - status.now + 0.01 for time in times if time > status.now), default=None)


def _draw_side(side: Canvas, frame: Frame, talk: Talk) -> None:
    """The moves, or the chat where there is any, or both where there is room."""
    scene, split = frame.scene, side.height
    if frame.status.evening.may_talk and not frame.status.snapshot.practice:
        split = side.height // 2 if side.height >= _BOTH_PANELS_ROWS else 0
        talk.draw(section(side.part(0, split), "Chat"), frame.status)
    if split:
        story = _story(scene.hand, tuple(scene.names), scene.me) if scene.hand else []
        draw_latest(section(side.part(0, 0, None, split), "Moves"), story[-split:])


@lru_cache(maxsize=1)
def _story(hand: Hand, names: tuple[str, ...], me: int | None) -> list[Text]:
    return [inked(sentence) for sentence in Narrator(hand.rules, names, me).story(hand)]


def _headline(frame: Frame) -> Text:
    status, picker, hand = frame.status, frame.scene.picker, frame.scene.hand
    snapshot, deadline = status.snapshot, status.deadline
    left = [("warn", f"  {countdown(deadline - status.now)} left")] if deadline else []
    if frame.over:
        return "The game is over."
    if picker and picker.confirming:
        return [*inked(f"{picker.label(picker.confirming)}? Press Enter again.", "bold"), *left]
    if picker:
        return [("turn", " Your turn "), *inked(f" {picker.question}"), *left]
    if frame.summary and status.choice and not snapshot.practice:
        return [("turn", " Your turn "), " in the next hand. Press Enter.", *left]
    if frame.summary:
        return f"Press Enter for the {'result' if snapshot.ending else 'next hand'}."
    if frame.behind:
        lying = hand.tricks[-1] if hand and hand.tricks and not hand.trick else None
        return inked(frame.scene.narrator.trick(lying)) if lying else ""
    if snapshot.turn is None:
        return _awaiting(status)
    if (forced := snapshot.turn.view.forced) is None:
        return "Your move is being made."
    if isinstance(forced, Play) and forced.card == snapshot.turn.view.hand.called:
        return "You hold the called card, and must play it now."
    return _FORCED.get(type(forced), "You have only one move.")


def _awaiting(status: Status) -> str:
    """What the table is doing while it is not the player's turn."""
    snapshot = status.snapshot
    hand, stage = snapshot.hand, snapshot.deal_stage
    if snapshot.awaiting_logs:
        return "Catching up with the table…"
    if hand and stage == "act":
        due = "lead" if hand.phase == "play" and not hand.trick else hand.phase
        return f"Waiting for {snapshot.names[hand.turn]} to {_TO_DO.get(due, due)}."
    if snapshot.challenged:
        doing = "The deal was challenged. Checking it"
    elif stage in ("reveal", "audit"):
        doing = "Verifying the hand"
    else:
        doing = "Dealing" if stage == "share" else "Shuffling"
    slow = [snapshot.names[w.seat] for w in snapshot.waits if status.now - w.since >= BLIP_SECONDS]
    return f"{doing}: waiting for {listed(slow)}." if slow else f"{doing}…"


def _detail(frame: Frame, width: int, rows: int) -> Text:
    """The most pressing of all else that there is to say."""
    picker = frame.scene.picker
    if picker and picker.refusal:
        return inked(picker.refusal, "bad")
    if frame.warning and not frame.message:
        # A second line would hide the question and its countdown.
        return _warning_words(frame.warning, width, 1 if picker else rows)
    return frame.message or frame.fact


def _warning_words(warning: str, width: int, rows: int) -> Line:
    """Give as much of a warning as leaves room for the key that puts it away."""
    room = width * rows
    while True:
        words: Line = [("warn", shortened(f"Warning: {warning}", room)), ("dim", " (Esc)")]
        if room <= 1 or len(wrap(words, width)) <= rows:
            return words
        room -= 1


def _draw_messages(canvas: Canvas, frame: Frame, talk: Talk) -> None:
    headline = _headline(frame)
    detail = _detail(frame, canvas.width, canvas.height)
    lines: list[Text] = [*wrap(detail, canvas.width)] if detail and detail != headline else []
    if talk.typing or len(lines) < canvas.height:
        lines.insert(0, headline)
    canvas.lines(0, lines)
    if frame.past and not (frame.summary or frame.over):
        verdict = pages.hand_heading(frame.status.snapshot, frame.past[-1])
        last = canvas.height - 1
        if width_of(verdict) + (width_of(lines[last]) if len(lines) > last else 0) < canvas.width:
            canvas.right(last, verdict)
    talk.draw_field(canvas.part(0, canvas.height - 1))


def _draw_page(area: Canvas, frame: Frame, page: ScrollText) -> None:
    if frame.summary:
        heading = pages.hand_heading(frame.status.snapshot, frame.summary)
        lines = pages.hand_lines(frame.scene, frame.past)
    else:
        heading, lines = pages.ending_page(frame.scene, frame.status)
    page.paragraphs = lines
    inside = area.filled("felt").box(heading)
    page.draw(inside.centred(max(map(width_of, lines)) + 2, len(lines)))
    if len(lines) > inside.height:
        area.inset(2).right(area.height - 1, [" ", ("key", "↑↓"), " scroll "])
