"""What the table shows on request, and when a hand or the game is over."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Final

from pitchnet.rules import rules_title
from pitchnet.table.log.state import PastHand
from pitchnet.table.peer.snapshot import Snapshot
from pitchnet.wording.narration import is_dealt_again
from pitchnet.wording.text import clean_text, counted, listed
from pitchnet_client.ui.controls.commands import available
from pitchnet_client.ui.controls.deals import cards_of
from pitchnet_client.ui.controls.status import Status
from pitchnet_client.ui.screen.boxes import TextBox, draw_dialog
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.cards import card_row, draw_card, inked
from pitchnet_client.ui.screen.scene import Scene
from pitchnet_client.ui.screen.shell import Screen
from pitchnet_client.ui.screen.spans import Line, Text, joined, padded, spans, width_of, wrap
from pitchnet_client.ui.screen.summary import score_sheet, summary_lines
from pitchnet_client.ui.screen.table.pacer import scores_after

PAGE_WIDTH: Final = 74
_WIDTH: Final = PAGE_WIDTH - 2
_TRACK_WIDTH: Final = 20
_KEYS: Final = (
    ("← → Enter", "choose, then make the move; or click a card or a button"),
    ("1 2 3", "choose that bid, or the card or suit with that number"),
    ("as 10h 7d", "choose a card by name (jj for a joker)"),
    ("p m", "choose to pass; to shoot the moon, or to claim a misdeal"),
    ("Space", "mark a card to discard"),
    ("+ -", "a quicker or slower pace"),
    ("Esc", "the menu: players and mute, notices, resign, leave"),
)


def headed(sections: Iterable[tuple[str, Sequence[str]]]) -> list[Text]:
    paragraphs: list[Text] = []
    for heading, texts in sections:
        paragraphs += ["", [("accent", heading)], *map(inked, texts)]
    return paragraphs[1:]


def help_page(status: Status) -> TextBox:
    commands = [(one.key[0], one.meaning) for one in available(status) if one.key not in ("", "?")]
    rows = [*_KEYS[:-1], *commands, _KEYS[-1]]
    keys: list[Text] = [[("key", f"{key:<11}"), meaning] for key, meaning in rows]
    legend = (
        "Raised cards may be played. ★ marks a trump, and ▸ whose turn it is. "
        "A point marked ? may yet go to a higher or lower trump."
    )
    title = [("bold", f"The rules in force: {rules_title(status.terms.rules)}")]
    rules = headed(status.rules_sections)
    return TextBox("Keys and rules", [*keys, legend, "", title, "", *rules], PAGE_WIDTH)


def as_played(scene: Scene, snapshot: Snapshot, past: PastHand) -> Scene:
    """Put the players of a finished hand in its seats, which may since have changed hands."""
    bots = [seat for seat in range(scene.rules.players) if seat not in past.roster.humans]
    names = snapshot.names_in(past)
    return replace(
        scene, names=names, me=snapshot.seat_in(past), onlooker_at=scene.bottom, bots=bots
    )


def scores_page(scene: Scene, snapshot: Snapshot, past: tuple[PastHand, ...]) -> TextBox:
    if not past:
        return TextBox("Score sheet", ["No hand has been finished yet."])
    hands = [(as_played(scene, snapshot, hand).narrator, hand.result) for hand in past]
    sheet = score_sheet(scene, hands, _WIDTH)
    legend = [("dim", "✓ every shuffle, deal and move of the hand was checked on this computer.")]
    last_scene = as_played(scene, snapshot, past[-1])
    last = [hand_heading(snapshot, past[-1]), *hand_lines(last_scene, past)]
    return TextBox("Score sheet", [*sheet, legend, "", *last], PAGE_WIDTH)


def hand_heading(snapshot: Snapshot, past: PastHand) -> Line:
    if past.result is None:
        verdict = ("warn", "void ✗")
    else:
        verdict = ("good", "thrown in ✓" if is_dealt_again(past.result) else "verified ✓")
    return [("", f"Hand {snapshot.hand_number(past.number)} "), verdict]


def hand_lines(scene: Scene, hands: tuple[PastHand, ...]) -> list[Line]:
    """The summary of the last of these hands, and the deal that its audit brought to light."""
    past = hands[-1]
    if past.result is None or past.transcript is None:
        void = "The players voted to give a seat to another, so this hand is not scored."
        return wrap(f"{void} The same dealer deals again.", _WIDTH)
    before = replace(scene, scores=scores_after(hands[:-1], scene.rules))
    lines = [*summary_lines(before, past.result, _WIDTH), []]
    column = min(max(map(width_of, [*scene.names, "You"])), 20) + 11
    for seat in scene.rules.clockwise_from(scene.bottom):
        dealt = f"Dealt to {scene.narrator.seat(seat, capital=False)}"
        for verb, cards in cards_of(past, seat).items():
            label = padded([("dim", dealt if verb == "dealt" else f"  {verb}")], column)
            lines += wrap([*label, *card_row(cards)], _WIDTH, indent=column)
    return lines


def ending_page(scene: Scene, status: Status) -> tuple[Line, list[Line]]:
    """Its heading and its lines."""
    snapshot, narrator, ending = status.snapshot, scene.narrator, status.snapshot.ending
    assert ending is not None
    cheated = ending.kind == "cheated"
    ours = scene.me is not None and ending.winner == scene.rules.side_of(scene.me)
    won = narrator.winner(ending.winner)
    paragraphs: list[Text] = [[("accent", f"★ {won} ★") if ours else ("bold", won)], ""]
    if ending.reason:
        paragraphs += [inked(ending.reason, "bad" if cheated else ""), ""]
    elif snapshot.game and snapshot.game.results:
        paragraphs += [narrator.verdict(snapshot.game.results[-1]), ""]
    paragraphs += [[("dim", "Final score")], *_standings(scene, ending.winner)]
    if tally := status.evening.brief_tally:
        paragraphs += ["", *tally]
    paragraphs += ["", _audit_words(snapshot)]
    if status.record_path:
        proof = "The proof is in" if cheated else "Saved as"
        paragraphs.append([("dim", f"{proof} {clean_text(str(status.record_path), 400)}")])
    heading = spans("A cheat was caught" if cheated else "Game over")
    return heading, [line for paragraph in paragraphs for line in wrap(paragraph, _WIDTH)]


def _standings(scene: Scene, winner: int | None) -> list[Text]:
    """Each side, with a bar for its way to the target, or with fixed hands to the top score."""
    rules, scores = scene.rules, scene.scores
    goal = max(1, *scores) if rules.hands else rules.target
    rows: list[Text] = []
    for side in sorted(range(rules.sides), key=lambda side: (side != winner, -scores[side])):
        done = max(0, min(_TRACK_WIDTH, _TRACK_WIDTH * scores[side] // goal))
        track = [("accent" if side == winner else "", "█" * done)]
        track.append(("frame", "░" * (_TRACK_WIDTH - done)))
        players = listed([scene.names[seat] for seat in rules.seats_of(side)])
        rows.append([*track, ("bold", f"{scores[side]:>5}  "), players])
    return rows


def _audit_words(snapshot: Snapshot) -> Line:
    verified = sum(past.result is not None for past in snapshot.past)
    void = len(snapshot.past) - verified
    counts = [[("good", f"{counted(verified, 'hand')} verified ✓")]] if verified else []
    counts += [[("warn", f"{void} void")]] if void else []
    return joined(counts, ", ") or spans("No hand was finished.")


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
            state = "chosen" if seat == self._trick.winner else ""
            draw_card(column.part(1, 1, 9, 7), card, self._hand, state)
            column.centre(8, "" if index else "led", "dim")
        inside.centre(9, inked(narrator.trick(self._trick)))

    def key(self, key: str) -> None:
        if key in ("escape", "enter", "space", "l", "q"):
            self.finish(None)
