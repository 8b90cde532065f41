"""What the table shows on request, and when a hand or the game is over."""

from collections.abc import Iterable, Sequence
from typing import Final

from pitchnet.rules import rules_title
from pitchnet.rules.explain import explain
from pitchnet.table import PastHand, Snapshot, Terms
from pitchnet.wording.narration import in_order
from pitchnet.wording.text import clean_text, counted, listed
from pitchnet_client.screens.boxes import Notice, draw_dialog
from pitchnet_client.screens.canvas import Canvas
from pitchnet_client.screens.cards import card_row, draw_card, inked
from pitchnet_client.screens.scene import Scene
from pitchnet_client.screens.shell import Screen
from pitchnet_client.screens.spans import Line, Text, joined, padded, spans, width_of, wrap
from pitchnet_client.screens.summary import score_sheet, summary_lines
from pitchnet_client.screens.table.status import terms_words
from pitchnet_client.session import Session

PAGE_WIDTH: Final = 74
_TRACK_WIDTH: Final = 20
_KEYS: Final = (
    ("← → Enter", "choose, then make the move; or click a card or a button"),
    ("1 2 3", "choose the card with that number under it, or that bid"),
    ("as 10h 7d", "choose a card by name (jj for a joker)"),
    ("p m", "choose to pass, or to shoot the moon"),
    ("c d h s", "choose the suit, when naming trump (i is then the hint)"),
    ("Space", "mark a card to discard"),
    ("h", "a hint, with its reason"),
    ("l s", "the last trick again; the score sheet"),
    ("t v", "talk; vote on a player who stays away"),
    ("f", "play for me, until pressed again"),
    ("u o", "undo; open hands (both in a practice game)"),
    ("+ -", "a quicker or slower pace"),
    ("Esc", "the menu: players and mute, notices, resign, leave"),
)


def rules_paragraphs(terms: Terms, *, practice: bool = False) -> list[Text]:
    sections = explain(terms.rules)
    if not practice:
        sections.insert(0, ("This table", [" ".join(terms_words(terms))]))
    return headed(sections)


def headed(sections: Iterable[tuple[str, Sequence[str]]]) -> list[Text]:
    paragraphs: list[Text] = []
    for heading, texts in sections:
        paragraphs += ["", [("accent", heading)], *map(inked, texts)]
    return paragraphs[1:]


def help_page(terms: Terms, *, practice: bool) -> Notice:
    keys: list[Text] = [[("key", f"{key:<11}"), meaning] for key, meaning in _KEYS]
    legend = (
        "Raised cards may be played. ★ marks a trump, and ▸ whose turn it is. "
        "A point marked ? may yet go to a higher or lower trump."
    )
    title = [("bold", f"The rules in force: {rules_title(terms.rules)}")]
    rules = rules_paragraphs(terms, practice=practice)
    return Notice("Keys and rules", [*keys, legend, "", title, "", *rules], PAGE_WIDTH)


def scores_page(scene: Scene, past: tuple[PastHand, ...]) -> Notice:
    if not past:
        return Notice("Score sheet", ["No hand has been finished yet."])
    sheet = score_sheet(scene, [hand.result for hand in past], PAGE_WIDTH - 2)
    legend = [("dim", "✓ every shuffle, deal and move of the hand was checked on this computer.")]
    scored = [hand.result.scores for hand in past[:-1] if hand.result]
    before = Scene(
        rules=scene.rules,
        names=scene.names,
        me=scene.me,
        scores=scored[-1] if scored else (0,) * scene.rules.sides,
    )
    last = [hand_heading(past[-1]), *hand_lines(before, past[-1], PAGE_WIDTH - 2)]
    return Notice("Score sheet", [*sheet, legend, "", *last], PAGE_WIDTH)


def hand_heading(past: PastHand) -> Line:
    verdict = ("good", "verified ✓") if past.result else ("warn", "void ✗")
    return [("", f"Hand {past.number + 1} "), verdict]


def hand_lines(scene: Scene, past: PastHand, width: int) -> list[Line]:
    """The summary, and then the deal that the audit brought to light."""
    if past.result is None or past.transcript is None:
        return wrap(
            "The players voted to give a seat to another, so this hand is not scored. "
            "The same dealer deals again.",
            width,
        )
    lines = [*summary_lines(scene, past.result, width), []]
    column = min(max(map(width_of, [*scene.names, "You"])), 20) + 11
    for seat in scene.rules.clockwise_from(scene.bottom):
        held = card_row(in_order(past.transcript.layout.held[seat], past.hand))
        who = [("dim", f"Dealt to {scene.narrator.seat(seat, capital=False)}")]
        lines += wrap([*padded(who, column), *held], width, indent=column)
    return lines


def ending_heading(snapshot: Snapshot) -> str:
    assert snapshot.ending is not None
    return "A cheat was caught" if snapshot.ending.kind == "cheated" else "Game over"


def ending_lines(scene: Scene, session: Session, width: int) -> list[Line]:
    snapshot, narrator = session.snapshot, scene.narrator
    ending = snapshot.ending
    assert ending is not None
    ours = scene.me is not None and ending.winner == scene.rules.side_of(scene.me)
    won = narrator.winner(ending.winner)
    paragraphs: list[Text] = [[("accent", f"★ {won} ★") if ours else ("bold", won)], ""]
    if ending.reason:
        paragraphs += [inked(ending.reason, "bad" * (ending.kind == "cheated")), ""]
    elif snapshot.game and snapshot.game.results:
        paragraphs += [narrator.verdict(snapshot.game.results[-1]), ""]
    paragraphs += [[("dim", "Final score")], *_standings(scene, ending.winner)]
    paragraphs += ["", _audit_words(snapshot)]
    if session.record_path:
        proof = "The proof is in" if ending.kind == "cheated" else "Saved as"
        paragraphs.append([("dim", f"{proof} {clean_text(str(session.record_path), 400)}")])
    if asking := [scene.names[seat] for seat in snapshot.rematch if seat != scene.me]:
        paragraphs.append([("warn", f"{listed(asking)} asked for a rematch.")])
    return [line for paragraph in paragraphs for line in wrap(paragraph, width)]


def _standings(scene: Scene, winner: int | None) -> list[Text]:
    """Each side, with a bar for its way to the target."""
    rules, scores = scene.rules, scene.scores
    rows: list[Text] = []
    for side in sorted(range(rules.sides), key=lambda side: (side != winner, -scores[side])):
        done = max(0, min(_TRACK_WIDTH, _TRACK_WIDTH * scores[side] // rules.target))
        track = [("accent" * (side == winner), "█" * done), ("frame", "░" * (_TRACK_WIDTH - done))]
        players = listed(scene.names[side :: rules.sides])
        rows.append([*track, ("bold", f"{scores[side]:>5}  "), players])
    return rows


def _audit_words(snapshot: Snapshot) -> Line:
    verified = sum(past.result is not None for past in snapshot.past)
    void = len(snapshot.past) - verified
    counts = [[("good", f"{counted(verified, 'hand')} verified ✓")]] * (verified > 0)
    return joined(counts + [[("warn", f"{void} void")]] * (void > 0), ", ") or spans(
        "No hand was finished."
    )


class LastTrick(Screen[None]):
    overlay = True

    def __init__(self, scene: Scene) -> None:
        assert scene.hand is not None
        self._scene, self._hand, self._trick = scene, scene.hand, scene.hand.tricks[-1]

    def draw(self, canvas: Canvas) -> None:
        plays, narrator = self._trick.plays, self._scene.narrator
        size = (max(12 * len(plays), 48), 10)
        inside = draw_dialog(canvas, "Last trick", size, [("Esc", "close")], self.key)
        left = (inside.width - 12 * len(plays)) // 2
        for index, (seat, card) in enumerate(plays):
            column = inside.part(left + 12 * index, 0, 11)
            column.centre(0, narrator.seat(seat), "bold")
            state = "chosen" * (seat == self._trick.winner)
            draw_card(column.part(1, 1, 9, 7), card, self._hand, state)
            column.centre(8, "led" * (index == 0), "dim")
        inside.centre(9, inked(narrator.trick(self._trick)))

    def key(self, key: str) -> None:
        if key in ("escape", "enter", "space", "l", "q"):
            self.finish(None)
