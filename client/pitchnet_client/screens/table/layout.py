"""Draws a `GameScreen`: the table, the two lines under it, and whatever lies over it."""

from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Final

from pitchnet.actions import Discard, Out, Pass, Play
from pitchnet.engine import Hand
from pitchnet.wording.narration import Narrator
from pitchnet_client.screens.canvas import Canvas
from pitchnet_client.screens.cards import inked
from pitchnet_client.screens.panels import draw_table, section
from pitchnet_client.screens.scene import Scene
from pitchnet_client.screens.spans import Line, Text, shortened, spans, width_of, wrap
from pitchnet_client.screens.table import pages, status
from pitchnet_client.screens.table.talk import TYPING_KEYS, draw_latest
from pitchnet_client.session.situation import choice_due, votable

if TYPE_CHECKING:
    from pitchnet_client.screens.table.game import GameScreen

_BOTH_PANELS_ROWS: Final = 14
_FORCED: Final = {
    Pass: "You cannot beat that bid, so you pass.",
    Out: "You have no trump left, so you are out.",
    Discard: "The rules choose your discards.",
    Play: "You have only one card that may be played.",
}


def draw_game(canvas: Canvas, game: "GameScreen") -> None:
    scene, session = game.scene, game.session
    rows = 2 if canvas.height < 28 else 3
    keys = TYPING_KEYS if game.talk.typing else _keys(game)
    spaces = draw_table(canvas, scene, keys, game.key, message_rows=rows)
    _draw_side(spaces.rest, game, scene)
    spaces.corner.right(0, [" ", *status.link_words(session), " "])
    _draw_messages(spaces.message, game)
    if game.pacer.summary or game.pacer.over:
        wide = spaces.felt.width >= pages.PAGE_WIDTH + 6
        _draw_page(
            spaces.felt if wide else canvas.part(0, 1, None, spaces.felt.height), game, scene
        )
    if delay := _next_change(game):
        game.refresh(delay)


def _keys(game: "GameScreen") -> list[tuple[str, str]]:
    session, picker = game.session, game.picker
    keys = list(picker.keys) if picker else []
    if game.pacer.over:
        keys = [("r", "rematch")] * game.may_rematch + [("Enter", "leave")]
    elif game.pacer.summary:
        keys = [("Enter", "go on")]
    naming = picker is not None and picker.view.hand.phase == "trump"
    hand = game.pacer.hand
    optional = [
        (picker and session.hints_allowed, ("i" if naming else "h", "hint")),
        (votable(session.snapshot, session.now()), ("v", "vote")),
        (game.talk.open_to_player, ("t", "chat")),
        (not (picker and picker.confirming), ("Esc", "menu")),
        (not naming, ("s", "scores")),
        (session.snapshot.can_undo and not game.pacer.summary, ("u", "undo")),
        (hand and hand.tricks and not game.pacer.over, ("l", "last trick")),
        (session.snapshot.practice and not game.pacer.over, ("o", "open hands")),
        (True, ("?", "help")),
    ]
    return keys + [key for wanted, key in optional if wanted]


def _draw_side(side: Canvas, game: "GameScreen", scene: Scene) -> None:
    """The moves, or the chat where there is any, or both where there is room."""
    chatty = game.talk.open_to_player
    split = side.height if not chatty else side.height // 2 * (side.height >= _BOTH_PANELS_ROWS)
    if split:
        story = _story(scene.hand, tuple(scene.names), scene.me) if scene.hand else []
        draw_latest(section(side.part(0, 0, None, split), "Moves"), story[-split:])
    if chatty:
        game.talk.draw(section(side.part(0, split), "Chat"))


@lru_cache(maxsize=1)
def _story(hand: Hand, names: tuple[str, ...], me: int | None) -> list[Text]:
    return [inked(sentence) for sentence in Narrator(hand.rules, names, me).story(hand)]


def _headline(game: "GameScreen") -> Line:
    session, pacer, picker = game.session, game.pacer, game.picker
    snapshot, now = session.snapshot, session.now()
    deadline = session.turn_deadline
    left = [("warn", f"  {status.countdown(deadline - now)} left")] if deadline else []
    if pacer.over:
        return spans("The game is over.")
    if picker and picker.confirming:
        return [*inked(f"{picker.label(picker.confirming)}? Press Enter again.", "bold"), *left]
    if picker:
        return [("turn", " Your turn "), *inked(f" {picker.question}"), *left]
    if pacer.summary and choice_due(session) and not snapshot.practice:
        return [("turn", " Your turn "), ("", " in the next hand. Press Enter."), *left]
    if pacer.summary:
        return spans(
            "Press Enter for the result." if snapshot.ending else "Press Enter for the next hand."
        )
    if not pacer.caught_up or (pacer.holding and pacer.hand):
        hand = pacer.hand
        lying = hand.tricks[-1] if hand and hand.tricks and not hand.trick else None
        return inked(game.scene.narrator.trick(lying)) if lying else []
    if snapshot.turn:
        forced = snapshot.turn.view.forced
        return spans(
            "Your move is being made."
            if forced is None
            else _FORCED.get(type(forced), "You have only one move.")
        )
    return spans(status.awaiting(snapshot, now))


def _detail(game: "GameScreen", width: int) -> Text:
    """The most pressing of all else that there is to say."""
    if game.picker and game.picker.refusal:
        return inked(game.picker.refusal, "bad")
    if said := game.message or game.advice:
        return said
    if game.warnings:
        warning, key = f"Warning: {game.warnings[0].text}", " (Esc)"
        # A second line would hide the question and its countdown.
        shown = shortened(warning, width - len(key)) if game.picker else warning
        return [("warn", shown), ("dim", key)]
    if trouble := status.trouble(game.session):
        return [("warn", trouble)]
    return "" if game.pacer.over else status.intention(game.session)


def _draw_messages(canvas: Canvas, game: "GameScreen") -> None:
    headline, detail = _headline(game), _detail(game, canvas.width)
    lines = wrap(detail, canvas.width) if detail else []
    if game.talk.typing or len(lines) < canvas.height:
        lines.insert(0, headline)
    canvas.lines(0, lines)
    past = game.pacer.shown_past
    if past and not (game.pacer.summary or game.pacer.over):
        verdict, last = pages.hand_heading(past[-1]), canvas.height - 1
        if width_of(verdict) + (width_of(lines[last]) if len(lines) > last else 0) < canvas.width:
            canvas.right(last, verdict)
    game.talk.draw_field(canvas.part(0, canvas.height - 1))


def _draw_page(area: Canvas, game: "GameScreen", scene: Scene) -> None:
    heading: Text
    width = pages.PAGE_WIDTH
    if past := game.pacer.summary:
        heading = pages.hand_heading(past)
        lines = pages.hand_lines(replace(scene, scores=game.pacer.scores_before), past, width - 2)
    else:
        heading = pages.ending_heading(game.session.snapshot)
        lines = pages.ending_lines(scene, game.session, width - 2)
    game.page.paragraphs = lines
    inside = area.filled("felt").box(heading)
    longest = max(map(width_of, lines)) + 2
    game.page.draw(inside.centred(longest, len(lines)))
    if game.pacer.summary:
        area.on_click(lambda: game.key("enter"))


def _next_change(game: "GameScreen") -> float | None:
    """Seconds until the passing of time alone changes the screen."""
    session = game.session
    snapshot, now = session.snapshot, session.now()
    ticking = session.turn_deadline or session.link.kind == "reconnecting"
    if ticking or status.absences(snapshot, now):
        return 1.0
    times = [t for w in snapshot.waits for t in (w.since + status.SLOW_SECONDS, w.vote_at) if t]
    return min((time - now + 0.01 for time in times if time > now), default=None)
