"""A replay in plain mode: a past game, printed whole or stepped through by typing."""

from typing import Final

from pitchnet.actions import Discard
from pitchnet.rules import rules_title
from pitchnet.sheet import Position, Sheet
from pitchnet.wording.narration import Narrator
from pitchnet_client.history.stepper import Stepper
from pitchnet_client.ui.plain.lines import LineConsole
from pitchnet_client.ui.plain.moves import holding_lines, position_words

_KEYS: Final = (
    "Enter: forward. b: back. n: next hand. p: previous hand. c: the cards. "
    "m: the coach's next remark. w: the worst moves. y: why that move. s: coach another seat. "
    "q: quit."
)


async def print_replay(console: LineConsole, sheet: Sheet, title: str, coached: int | None) -> None:
    """Print every move of a game, with the coach's remarks on any `coached` seat."""
    stepper = Stepper(sheet, coached or 0)
    console.say(_heading(stepper, title))
    for place, position in enumerate(stepper.positions):
        if coached is not None:
            await stepper.review(position.hand_index)
        console.say(*_step_lines(stepper.narrator, position), *_advice(stepper, place))
    last = stepper.positions[-1] if stepper.positions else None
    if last and last.result is None:
        console.say(f"The hand is unfinished. {_who_is_next(stepper.narrator, last)}")


async def step_replay(console: LineConsole, sheet: Sheet, title: str, seat: int | None) -> None:
    """Let the player step through a game, which must have a hand. The coach judges `seat`."""
    stepper = Stepper(sheet, seat or 0)
    console.prose(_heading(stepper, title), _KEYS, _coaching(stepper))
    console.say(*_step_lines(stepper.narrator, stepper.here))
    while (line := await console.keyboard.line()) is not None:
        key = line.lower()[:1]
        if key == "q":
            return
        before = stepper.place
        if key in ("m", "w") and stepper.unreviewed:
            console.say("The coach is looking at the game.")
            for hand in stepper.unreviewed:
                await stepper.review(hand)
        console.prose(
            *(await stepper.explain_last_move() if key == "y" else _handle_key(stepper, key))
        )
        if stepper.place != before:
            console.keyboard.made_progress()
            mover = stepper.positions[stepper.place - 1].open.hand.turn
            if stepper.here.step and mover == stepper.seat:
                await stepper.review(stepper.here.hand_index)
            console.prose(*_advice(stepper, stepper.place))


def _handle_key(stepper: Stepper, key: str) -> list[str]:
    """Carry out one of the keys that `_KEYS` lists, and return the lines to print."""
    narrator = stepper.narrator
    before = stepper.place
    places = {"": before + 1, "b": before - 1, "n": stepper.next_hand, "p": stepper.previous_hand}
    if key == "s":
        stepper.seat = stepper.sheet.rules.left_of(stepper.seat)
        return [_coaching(stepper)]
    if (key == "m" and not stepper.marks) or (key == "w" and not stepper.costliest):
        return [f"The coach finds nothing to mend in {narrator.names[stepper.seat]}'s play."]
    if key == "w":
        return [f"Hand {mark.hand_index + 1}: {mark.verdict}." for mark in stepper.costliest]
    if key == "m":
        stepper.go(stepper.next_mark or 0)
    if key in ("m", "c"):
        return _position_lines(narrator, stepper.here)
    if key not in places:
        return [_KEYS]
    stepper.go(places[key])
    if stepper.place == before:
        return [f"That is the {'start' if key in ('b', 'p') else 'end'}. Type q to leave."]
    if stepper.place == before + 1:
        return _step_lines(narrator, stepper.here)
    return _position_lines(narrator, stepper.here)


def _heading(stepper: Stepper, title: str) -> str:
    sheet = stepper.sheet
    return f"{title}: {rules_title(sheet.rules)}. {stepper.narrator.scores(sheet.scores)}"


def _coaching(stepper: Stepper) -> str:
    return f"The coach is judging {stepper.narrator.names[stepper.seat]}'s moves."


def _advice(stepper: Stepper, place: int) -> list[str]:
    mark = stepper.mark_at(place)
    return [mark.advice] if mark else []


def _step_lines(narrator: Narrator, position: Position) -> list[str]:
    """Tell what happened on the step to this position, with the cards wherever they are new."""
    hand = position.open.hand
    cards = position.open.layout.held
    if position.step == 0:
        dealt = f"Hand {position.hand_index + 1}. {position.lines[0]}"
        return ["", dealt, *holding_lines(narrator, hand, cards)]
    lines = list(position.lines)
    if position.result:
        lines += narrator.result(position.result)
    elif hand.phase == "play" and isinstance(hand.actions[-1][1], Discard):
        lines += holding_lines(narrator, hand, cards)
    return lines


def _position_lines(narrator: Narrator, position: Position) -> list[str]:
    """Describe the whole of a position, for a player who has jumped to it."""
    if position.step == 0:
        return _step_lines(narrator, position)
    hand = position.open.hand
    lines = [f"Hand {position.hand_index + 1}, after move {position.step}: {position.lines[0]}"]
    if position.result:
        return lines + narrator.result(position.result)
    lines += holding_lines(narrator, hand, position.open.layout.held)
    return [*lines, f"{position_words(narrator, hand)} {_who_is_next(narrator, position)}"]


def _who_is_next(narrator: Narrator, position: Position) -> str:
    return f"{narrator.seat(position.open.hand.turn)} is next."
