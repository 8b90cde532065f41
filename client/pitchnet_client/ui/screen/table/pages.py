"""The pages shown over a table: help, score sheet, last trick, hand summary and game result."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Final

from pitchnet.rules import rules_title
from pitchnet.table.log.state import PastHand
from pitchnet.table.peer.snapshot import Snapshot
from pitchnet.wording.narration import is_dealt_again
from pitchnet.wording.text import clean_text, counted, listed
from pitchnet_client.ui.controls.commands import available_commands
from pitchnet_client.ui.controls.deals import cards_of
from pitchnet_client.ui.controls.status import Status
from pitchnet_client.ui.screen.boxes import TextBox, draw_dialog
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.cards import card_row, colour_cards, draw_card
from pitchnet_client.ui.screen.scene import Scene
from pitchnet_client.ui.screen.shell import Screen
from pitchnet_client.ui.screen.spans import Line, Text, joined, padded, spans, width_of, wrap
from pitchnet_client.ui.screen.summary import score_sheet, summary_lines
from pitchnet_client.ui.screen.table.pacer import scores_after
from pitchnet_client.ui.screen.table.shortcuts import GAME_SHORTCUTS

PAGE_WIDTH: Final = 74
_WIDTH: Final = PAGE_WIDTH - 2
"""The width of a page's text, which leaves room for a scrollbar."""
_TRACK_WIDTH: Final = 20
_SEAT_COLUMN_WIDTH: Final = 12
_GENERAL_KEYS: Final = (
    ("← → Enter", "choose, then make the move; or click a card or a button"),
    ("1 2 3", "choose that bid, or the card or suit with that number"),
    ("as 10h 7d", "choose a card by name (jj for a joker)"),
    ("p m", "choose to pass; to shoot the moon, or to claim a misdeal"),
    ("Space", "mark a card to discard"),
    ("+ -", "a quicker or slower pace"),
)
_MENU_KEY: Final = ("Esc", "the menu: players and mute, notices, resign, leave")


def section_paragraphs(sections: Iterable[tuple[str, Sequence[str]]]) -> list[Text]:
    """Turn (heading, texts) sections into paragraphs, with a blank line between the sections."""
    paragraphs: list[Text] = []
    for heading, texts in sections:
        paragraphs += ["", [("accent", heading)], *map(colour_cards, texts)]
    return paragraphs[1:]


def help_page(status: Status) -> TextBox:
    """Return the box that lists the keys which work now, and explains the rules in force."""
    command_keys = [
        (GAME_SHORTCUTS[command.name].key, command.summary)
        for command in available_commands(status)
        if command.name in GAME_SHORTCUTS and command.name != "help"
    ]
    rows = [*_GENERAL_KEYS, *command_keys, _MENU_KEY]
    keys: list[Text] = [[("key", f"{key:<11}"), meaning] for key, meaning in rows]
    legend = (
        "Raised cards may be played. ★ marks a trump, and ▸ whose turn it is. "
        "A point marked ? may yet go to a higher or lower trump."
    )
    title = [("bold", f"The rules in force: {rules_title(status.terms.rules)}")]
    rules = section_paragraphs(status.rules_sections)
    return TextBox("Keys and rules", [*keys, legend, "", title, "", *rules], PAGE_WIDTH)


def with_players_of(scene: Scene, snapshot: Snapshot, past: PastHand) -> Scene:
    """Return the scene with the players of a finished hand, whose seats may since have changed."""
    bots = [seat for seat in range(scene.rules.players) if seat not in past.roster.humans]
    names = snapshot.names_in(past)
    return replace(
        scene, names=names, me=snapshot.seat_in(past), onlooker_at=scene.bottom, bots=bots
    )


def scores_page(scene: Scene, snapshot: Snapshot, past: tuple[PastHand, ...]) -> TextBox:
    """Return the box with the score sheet of these hands, and the summary of the last one."""
    if not past:
        return TextBox("Score sheet", ["No hand has been finished yet."])
    hands = [(with_players_of(scene, snapshot, hand).narrator, hand.result) for hand in past]
    sheet = score_sheet(scene, hands, _WIDTH)
    legend = [("dim", "✓ every shuffle, deal and move of the hand was checked on this computer.")]
    last_scene = with_players_of(scene, snapshot, past[-1])
    last = [hand_heading(snapshot, past[-1]), *hand_lines(last_scene, past)]
    return TextBox("Score sheet", [*sheet, legend, "", *last], PAGE_WIDTH)


def hand_heading(snapshot: Snapshot, past: PastHand) -> Line:
    """Return `Hand 3 verified ✓`, or the like for a hand that was void or thrown in."""
    if past.result is None:
        verdict = ("warn", "void ✗")
    else:
        verdict = ("good", "thrown in ✓" if is_dealt_again(past.result) else "verified ✓")
    return [("", f"Hand {snapshot.hand_number(past.number)} "), verdict]


def hand_lines(scene: Scene, hands: tuple[PastHand, ...]) -> list[Line]:
    """Return the summary of the last of these hands, and what each seat was dealt in it."""
    past = hands[-1]
    if past.result is None or past.transcript is None:
        void = "The players voted to give a seat to another, so this hand is not scored."
        return wrap(f"{void} The same dealer deals again.", _WIDTH)
    before = replace(scene, scores=scores_after(hands[:-1], scene.rules))
    lines = [*summary_lines(before, past.result, _WIDTH), []]
    widest_name = max(map(width_of, [*scene.names, "You"]))
    column = len("Dealt to ") + min(widest_name, 20) + 2
    for seat in scene.rules.clockwise_from(scene.bottom):
        dealt = f"Dealt to {scene.narrator.seat(seat, capital=False)}"
        for verb, cards in cards_of(past, seat).items():
            label = padded([("dim", dealt if verb == "dealt" else f"  {verb}")], column)
            lines += wrap([*label, *card_row(cards)], _WIDTH, indent=column)
    return lines


def ending_page(scene: Scene, status: Status) -> tuple[Line, list[Line]]:
    """Return the heading and the lines of the page that gives the game's result."""
    snapshot = status.snapshot
    narrator = scene.narrator
    ending = snapshot.ending
    assert ending is not None
    cheated = ending.kind == "cheated"
    has_won = scene.me is not None and ending.winner == scene.rules.side_of(scene.me)
    won = narrator.winner(ending.winner)
    paragraphs: list[Text] = [[("accent", f"★ {won} ★") if has_won else ("bold", won)], ""]
    if ending.reason:
        paragraphs += [colour_cards(ending.reason, "bad" if cheated else ""), ""]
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
    """Return a row for each side, with a bar for its way to the target, or to the top score."""
    rules = scene.rules
    scores = scene.scores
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
    counts: list[Line] = []
    if verified:
        counts.append([("good", f"{counted(verified, 'hand')} verified ✓")])
    if void:
        counts.append([("warn", f"{void} void")])
    return joined(counts, ", ") or spans("No hand was finished.")


class LastTrickBox(Screen[None]):
    """A dialog that shows the last finished trick of the scene's hand, which must have one."""

    overlay = True

    def __init__(self, scene: Scene) -> None:
        assert scene.hand is not None
        self._narrator = scene.narrator
        self._hand = scene.hand
        self._trick = scene.hand.tricks[-1]

    def draw(self, canvas: Canvas) -> None:
        """Draw the cards in the order of play, each under its player's name."""
        plays = self._trick.plays
        cards_width = _SEAT_COLUMN_WIDTH * len(plays)
        size = (max(cards_width, 48), 10)
        inside = draw_dialog(canvas, "Last trick", size, [("Esc", "close")], self.key)
        left = (inside.width - cards_width) // 2
        for index, (seat, card) in enumerate(plays):
            column = inside.part(left + _SEAT_COLUMN_WIDTH * index, 0, _SEAT_COLUMN_WIDTH - 1)
            column.write_centred(0, self._narrator.seat(seat), "bold")
            has_won = seat == self._trick.winner
            draw_card(column.part(1, 1, 9, 7), card, self._hand, "chosen" if has_won else "")
            if index == 0:
                column.write_centred(8, "led", "dim")
        inside.write_centred(9, colour_cards(self._narrator.trick(self._trick)))

    def key(self, key: str) -> None:
        """Close the box."""
        if key in ("escape", "enter", "space", "l", "q"):
            self.finish(None)
