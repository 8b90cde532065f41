"""A player's commonest kinds of mistake, and those positions to try again."""

import asyncio
from collections.abc import Sequence
from functools import partial

from pitchnet.actions import Action, Play, parse_action
from pitchnet.bots.protocol import read_request
from pitchnet.cards import SUIT_NAMES
from pitchnet.engine import View
from pitchnet.rules import rules_title
from pitchnet.wording.narration import Narrator, bid_words, in_order, move_words, pretty_cards
from pitchnet.wording.text import counted
from pitchnet_client import bots
from pitchnet_client.history.mistakes import NO_IDEA, Mistake
from pitchnet_client.ui.controls.dialogs import Deed, Dialogs, Menu, MenuItem


async def browse_mistakes(dialogs: Dialogs, kinds: dict[str, list[Mistake]]) -> None:
    if not kinds:
        await dialogs.tell("Mistakes", ["The coach finds no mistake in your latest games."])
        return
    items: list[MenuItem[Deed]] = [
        MenuItem(
            kind,
            partial(_practise, dialogs, mistakes),
            f"{counted(len(mistakes), 'time')}, {sum(m.cost for m in mistakes):.1f} points in all",
        )
        for kind, mistakes in kinds.items()
    ]
    commonest = next(iter(kinds))
    intro = ["Choose a row to try those positions again."]
    if commonest != NO_IDEA:
        intro.insert(0, f"The idea that you missed most in your latest games: {commonest}.")
    await dialogs.browse(lambda: Menu("Mistakes", items, intro))


async def _practise(dialogs: Dialogs, mistakes: Sequence[Mistake]) -> None:
    right = 0
    for number, mistake in enumerate(mistakes, start=1):
        solved = await _exercise(dialogs, mistake, f"Exercise {number} of {len(mistakes)}")
        if solved is None:
            return
        right += solved
    await dialogs.tell("Exercises", [f"You got {right} of {len(mistakes)} right."])


async def _exercise(dialogs: Dialogs, mistake: Mistake, title: str) -> bool | None:
    """Whether the player now finds a good move. None if they back out."""
    view = read_request(mistake.position.encode())
    played, better = parse_action(mistake.played), parse_action(mistake.better)
    items = [MenuItem(move_words(action), action) for action in _choices(view, played, better)]
    menu = Menu(title, items, _position_lines(view), aside=rules_title(view.rules))
    if (answer := await dialogs.pick(menu)) is None:
        return None
    verdict = await dialogs.wait(title, lambda _: asyncio.to_thread(bots.explain, view, answer))
    if verdict is None:
        return None
    heading = "Not the best" if verdict.is_mistake else "Right"
    then = f"In the game you chose to {move_words(played)}."
    await dialogs.tell(heading, [verdict.reason, then, "", *verdict.figures])
    return not verdict.is_mistake


def _choices(view: View, played: Action, better: Action) -> list[Action]:
    """In an order that gives nothing away. Of the many discards, only the two in question."""
    if view.hand.phase == "discard":
        return sorted((played, better), key=str)
    if view.hand.phase == "play":
        return [Play(card) for card in in_order(view.cards, view.hand) if Play(card) in view.legal]
    return list(view.legal)


def _position_lines(view: View) -> list[str]:
    hand, narrator = view.hand, Narrator(view.rules, reader=view.seat)
    partners = [f"{narrator.seat(seat)} is your partner." for seat in view.partners]
    lines = [" ".join([narrator.scores(view.scores), *partners])]
    if hand.phase == "bid":
        lines.append(" ".join(narrator.story(hand)) or "You are the first to bid.")
    else:
        facts = [
            f"{narrator.seat(hand.pitcher)} bid {bid_words(view.rules, hand.auction.high or 0)}."
        ]
        facts += [f"Trump is {SUIT_NAMES[hand.trump]}."] if hand.trump else []
        facts += [] if hand.called is None else [narrator.partnership(hand)]
        lines.append(" ".join(facts))
    tricks = [
        f"{pretty_cards([card for _, card in trick.plays])} ({narrator.seat(trick.winner)})"
        for trick in hand.tricks
    ]
    if tricks:
        lines.append(f"Tricks, and who took them: {'; '.join(tricks)}.")
    if plays := [f"{narrator.seat(seat)} {card.pretty}" for seat, card in hand.trick]:
        lines.append(f"On the table: {', '.join(plays)}.")
    return [*lines, f"You hold {pretty_cards(in_order(view.cards, hand))}. What is your move?"]
