"""The commands that teach: the figures behind a hint, and why a bot made a move."""

import asyncio
from functools import partial

from pitchnet.actions import Call, Play
from pitchnet.bots.advice import MadeMove, moves_of
from pitchnet.bots.figures import figures
from pitchnet.cards import parse_card
from pitchnet.errors import IllegalActionError
from pitchnet.parsing.typed import whole_number
from pitchnet.sheet.played import audited_hands
from pitchnet.table import Snapshot
from pitchnet.wording.narration import move_words, pretty_cards, sort_for_display
from pitchnet_client import bots
from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.controls.replies import (
    PageReply,
    PendingReply,
    QuestionReply,
    Reply,
    ReplyOption,
)


async def hint_figures(controls: Controls) -> PageReply:
    """Take a hint, and return what it measured of every move that the player could make."""
    hint = await controls.hint(controls.turn)
    return PageReply(figures(hint.options) if hint.options else [hint.reason])


def explain_bot_move(controls: Controls, typed: str) -> Reply:
    """Explain a bot's move in the last hand, named by its number or card. With none, ask which."""
    snapshot = controls.status.snapshot
    moves = _bot_choices(snapshot)
    if not moves:
        raise IllegalActionError("No bot had a choice to make in the last hand.")
    if typed:
        return _start_explaining(snapshot, _find_move(moves, typed))
    options = []
    for number, move in enumerate(moves, start=1):
        explain = partial(_start_explaining, snapshot, move)
        options.append(ReplyOption(_label(snapshot, move), explain, f"why {number}"))
    return QuestionReply("Why?", "Which of the bots' choices in the last hand?", options)


def _bot_choices(snapshot: Snapshot) -> list[MadeMove]:
    """Return the moves that bots chose, and were not forced into, in the last audited hand."""
    hands = list(audited_hands(snapshot.past))
    if not hands:
        return []
    past, game, transcript = hands[-1]
    choices = [move for move in moves_of(game, transcript) if move.view.forced is None]
    return [move for move in choices if move.view.seat not in past.roster.humans]


def _find_move(moves: list[MadeMove], typed: str) -> MadeMove:
    number = whole_number(typed)
    if number is not None:
        found = moves[number - 1 : number] if number > 0 else []
    else:
        card = parse_card(typed)
        found = [move for move in moves if move.action in (Play(card), Call(card))]
    if not found:
        raise IllegalActionError("That was no choice of a bot in the last hand. Type why for them.")
    return found[0]


def _label(snapshot: Snapshot, move: MadeMove) -> str:
    hand = move.view.hand
    when = f", in trick {len(hand.tricks) + 1}" if hand.phase == "play" else ""
    past = next(past for past in reversed(snapshot.past) if past.transcript)
    return f"{snapshot.names_in(past)[move.view.seat]}: {move_words(move.action)}{when}"


def _start_explaining(snapshot: Snapshot, move: MadeMove) -> PendingReply:
    return PendingReply(_explain(snapshot, move))


async def _explain(snapshot: Snapshot, move: MadeMove) -> PageReply:
    view = move.view
    verdict = await asyncio.to_thread(bots.explain, view, move.action)
    held = pretty_cards(sort_for_display(view.cards, view.hand))
    trick = pretty_cards([card for _, card in view.hand.trick])
    position = f"It held {held}, and the trick was {trick}." if trick else f"It held {held}."
    opening = f"{_label(snapshot, move)}. {position}"
    return PageReply([opening, f"In its place: {verdict.reason}", "", *verdict.figures])
