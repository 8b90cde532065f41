"""The Mistakes menu of the history, which sets a player's past mistakes again as exercises.

The coach, which is a bot, has found the mistakes and sorted them by kind. It also judges the
player's new answers.
"""

import asyncio
from collections.abc import Sequence
from functools import partial

from pitchnet.actions import Action, Play, parse_action
from pitchnet.bots.protocol import read_request
from pitchnet.cards import SUIT_NAMES
from pitchnet.engine import View
from pitchnet.rules import rules_title
from pitchnet.wording.narration import (
    Narrator,
    bid_words,
    move_words,
    pretty_cards,
    sort_for_display,
)
from pitchnet.wording.text import counted
from pitchnet_client import bots
from pitchnet_client.history.mistakes import OTHER_MISTAKES, Mistake
from pitchnet_client.ui.controls.dialogs import Dialogs, Menu, MenuAction, MenuItem


async def browse_mistakes(dialogs: Dialogs, kinds: dict[str, list[Mistake]]) -> None:
    """List the kinds of mistake, and let the player try again the positions of any kind.

    `kinds` holds the mistakes by the idea that was missed, the commonest first.
    """
    if not kinds:
        await dialogs.tell("Mistakes", ["The coach finds no mistake in your latest games."])
        return
    items: list[MenuItem[MenuAction]] = []
    for kind, mistakes in kinds.items():
        cost = sum(mistake.cost for mistake in mistakes)
        note = f"{counted(len(mistakes), 'time')}, {cost:.1f} points in all"
        items.append(MenuItem(kind, partial(_run_exercises, dialogs, mistakes), note))
    commonest = next(iter(kinds))
    intro = ["Choose a row to try those positions again."]
    if commonest != OTHER_MISTAKES:
        intro.insert(0, f"The idea that you missed most in your latest games: {commonest}.")
    await dialogs.browse(lambda: Menu("Mistakes", items, intro))


async def _run_exercises(dialogs: Dialogs, mistakes: Sequence[Mistake]) -> None:
    right = 0
    for number, mistake in enumerate(mistakes, start=1):
        solved = await _run_exercise(dialogs, mistake, f"Exercise {number} of {len(mistakes)}")
        if solved is None:
            return
        if solved:
            right += 1
    await dialogs.tell("Exercises", [f"You got {right} of {len(mistakes)} right."])


async def _run_exercise(dialogs: Dialogs, mistake: Mistake, title: str) -> bool | None:
    """Set one position. Return whether the player finds a good move, or None if they back out."""
    view = read_request(mistake.position.encode())
    played = parse_action(mistake.played)
    better = parse_action(mistake.better)
    items = [MenuItem(move_words(action), action) for action in _choices(view, played, better)]
    menu = Menu(title, items, _position_lines(view), aside=rules_title(view.rules))
    answer = await dialogs.pick(menu)
    if answer is None:
        return None
    verdict = await dialogs.wait(title, lambda _: asyncio.to_thread(bots.explain, view, answer))
    if verdict is None:
        return None
    heading = "Not the best" if verdict.is_mistake else "Right"
    reminder = f"In the game you chose to {move_words(played)}."
    await dialogs.tell(heading, [verdict.reason, reminder, "", *verdict.figures])
    return not verdict.is_mistake


def _choices(view: View, played: Action, better: Action) -> list[Action]:
    """Return the moves to offer, in an order that does not give the answer away.

    There are too many possible discards to list, so only the two in question are offered.
    """
    if view.hand.phase == "discard":
        return sorted((played, better), key=str)
    if view.hand.phase == "play":
        return [
            Play(card)
            for card in sort_for_display(view.cards, view.hand)
            if Play(card) in view.legal
        ]
    return list(view.legal)


def _position_lines(view: View) -> list[str]:
    """Describe a position: the scores, the bidding, the cards played and the player's own."""
    hand = view.hand
    narrator = Narrator(view.rules, reader=view.seat)
    partners = [f"{narrator.seat(seat)} is your partner." for seat in view.partners]
    lines = [" ".join([narrator.scores(view.scores), *partners]), _bidding_line(view, narrator)]
    tricks = []
    for trick in hand.tricks:
        cards = pretty_cards([card for _, card in trick.plays])
        tricks.append(f"{cards} ({narrator.seat(trick.winner)})")
    if tricks:
        lines.append(f"Tricks, and who took them: {'; '.join(tricks)}.")
    if plays := [f"{narrator.seat(seat)} {card.pretty}" for seat, card in hand.trick]:
        lines.append(f"On the table: {', '.join(plays)}.")
    return [
        *lines,
        f"You hold {pretty_cards(sort_for_display(view.cards, hand))}. What is your move?",
    ]


def _bidding_line(view: View, narrator: Narrator) -> str:
    """Describe the bids so far or, after the auction, the winning bid, trump and any call."""
    hand = view.hand
    if hand.phase == "bid":
        return " ".join(narrator.all_steps(hand)) or "You are the first to bid."
    bid = bid_words(view.rules, hand.auction.high or 0)
    sentences = [f"{narrator.seat(hand.pitcher)} bid {bid}."]
    if hand.trump:
        sentences.append(f"Trump is {SUIT_NAMES[hand.trump]}.")
    if hand.called is not None:
        sentences.append(narrator.partnership(hand))
    return " ".join(sentences)
