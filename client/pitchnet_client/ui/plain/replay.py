"""A replay as lines of text: printed whole, or stepped through by typing."""

from typing import Final

from pitchnet.actions import Discard
from pitchnet.rules import rules_title
from pitchnet.sheet import Position, Sheet
from pitchnet.wording.narration import Narrator
from pitchnet_client.history.stepper import Stepper
from pitchnet_client.ui.plain.lines import Lines
from pitchnet_client.ui.plain.moves import holdings, standing

_KEYS: Final = (
    "Enter: forward. b: back. n: next hand. p: previous hand. c: the cards. "
    "m: the coach's next remark. w: the worst moves. y: why that move. s: coach another seat. "
    "q: quit."
)


async def print_replay(lines: Lines, sheet: Sheet, title: str, coached: int | None) -> None:
    stepper = Stepper(sheet, coached or 0)
    lines.say(_heading(stepper, title))
    for place, position in enumerate(stepper.positions):
        if coached is not None:
            await stepper.review(position.hand_index)
        lines.say(*_told(stepper.narrator, position), *_advice(stepper, place))
    if stepper.positions and (last := stepper.positions[-1]).result is None:
        lines.say(f"The hand is unfinished. {_turn(stepper.narrator, last)}")


async def step_replay(lines: Lines, sheet: Sheet, title: str, seat: int | None) -> None:
    """The sheet has at least one hand."""
    stepper = Stepper(sheet, seat or 0)
    lines.prose(_heading(stepper, title), _KEYS, _coaching(stepper))
    lines.say(*_told(stepper.narrator, stepper.here))
    while (line := await lines.keyboard.line()) is not None and (key := line.lower()[:1]) != "q":
        before = stepper.place
        if key in ("m", "w") and stepper.unreviewed:
            lines.say("The coach is looking at the game.")
            for hand in stepper.unreviewed:
                await stepper.review(hand)
        lines.prose(*(await stepper.why() if key == "y" else _answer(stepper, key)))
        if stepper.place != before:
            lines.keyboard.made_progress()
            mover = stepper.positions[stepper.place - 1].open.hand.turn
            if stepper.here.step and mover == stepper.seat:
                await stepper.review(stepper.here.hand_index)
            lines.prose(*_advice(stepper, stepper.place))


def _answer(stepper: Stepper, key: str) -> list[str]:
    narrator, before = stepper.narrator, stepper.place
    places = {"": before + 1, "b": before - 1, "n": stepper.next_hand, "p": stepper.previous_hand}
    if key == "s":
        stepper.seat = stepper.sheet.rules.left_of(stepper.seat)
        return [_coaching(stepper)]
    if (key == "m" and not stepper.marks) or (key == "w" and not stepper.costliest):
        return [f"The coach finds nothing to mend in {narrator.names[stepper.seat]}'s play."]
    if key == "w":
        return [f"Hand {mark.hand_index + 1}: {mark.verdict}." for mark in stepper.costliest]
    if key in ("m", "c"):
        stepper.go(before if key == "c" else stepper.next_mark or 0)
        return _standing(narrator, stepper.here)
    if key not in places:
        return [_KEYS]
    stepper.go(places[key])
    if stepper.place == before:
        return [f"That is the {'start' if key in ('b', 'p') else 'end'}. Type q to leave."]
    tell = _told if stepper.place == before + 1 else _standing
    return tell(narrator, stepper.here)


def _heading(stepper: Stepper, title: str) -> str:
    sheet = stepper.sheet
    return f"{title}: {rules_title(sheet.rules)}. {stepper.narrator.scores(sheet.scores)}"


def _coaching(stepper: Stepper) -> str:
    return f"The coach is judging {stepper.narrator.names[stepper.seat]}'s moves."


def _advice(stepper: Stepper, place: int) -> list[str]:
    return [mark.advice] if (mark := stepper.mark_at(place)) else []


def _told(narrator: Narrator, position: Position) -> list[str]:
    """What happened on the step to here, with the cards wherever they are new."""
    hand, cards = position.open.hand, position.open.layout.held
    if position.step == 0:
        dealt = f"Hand {position.hand_index + 1}. {position.lines[0]}"
        return ["", dealt, *holdings(narrator, hand, cards)]
    lines = list(position.lines)
    if position.result:
        lines += narrator.result(position.result)
    elif hand.phase == "play" and isinstance(hand.actions[-1][1], Discard):
        lines += holdings(narrator, hand, cards)
    return lines


def _standing(narrator: Narrator, position: Position) -> list[str]:
    """All of a position, for one who jumps to it."""
    if position.step == 0:
        return _told(narrator, position)
    hand = position.open.hand
    lines = [f"Hand {position.hand_index + 1}, after move {position.step}: {position.lines[0]}"]
    if position.result:
        return lines + narrator.result(position.result)
    lines += holdings(narrator, hand, position.open.layout.held)
    return [*lines, f"{standing(narrator, hand)} {_turn(narrator, position)}"]


def _turn(narrator: Narrator, position: Position) -> str:
    return f"{narrator.seat(position.open.hand.turn)} is next."
