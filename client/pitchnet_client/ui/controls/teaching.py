"""The commands that teach: a hint's figures, and why a bot made a move."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from pitchnet.actions import Call, Play
from pitchnet.bots.advice import MadeMove, moves_of
from pitchnet.bots.figures import figures
from pitchnet.cards import parse_card
from pitchnet.errors import IllegalActionError
from pitchnet.parsing.typed import whole_number
from pitchnet.sheet.played import audited_hands
from pitchnet.table import Snapshot
from pitchnet.wording.narration import in_order, move_words, pretty_cards
from pitchnet_client import bots
from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.controls.dialogs import Menu, MenuItem

_Answer = Callable[[], Awaitable[list[str]]]


async def hint_figures(controls: Controls) -> list[str]:
    hint = await controls.hint(controls.turn)
    return figures(hint.options) if hint.options else [hint.reason]


async def ask_why(controls: Controls, typed: str) -> Menu[_Answer] | list[str]:
    """Explain the move with this number or card, or else offer the moves."""
    snapshot = controls.status.snapshot
    moves = _bots_moves(snapshot)
    if not moves:
        raise IllegalActionError("No bot had a choice to make in the last hand.")
    if typed:
        return await _explain(snapshot, _named(moves, typed))
    items: list[MenuItem[_Answer]] = [
        MenuItem(_label(snapshot, move), partial(_explain, snapshot, move), id=f"why {number}")
        for number, move in enumerate(moves, start=1)
    ]
    return Menu("Why?", items, ["Which of the bots' choices in the last hand?"])


def _bots_moves(snapshot: Snapshot) -> list[MadeMove]:
    """The choices that bots made in the last hand whose cards have all been shown."""
    for past, game, transcript in list(audited_hands(snapshot.past))[-1:]:
        choices = [move for move in moves_of(game, transcript) if move.view.forced is None]
        return [move for move in choices if move.view.seat not in past.roster.humans]
    return []


def _named(moves: list[MadeMove], typed: str) -> MadeMove:
    if (number := whole_number(typed)) is not None:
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


async def _explain(snapshot: Snapshot, move: MadeMove) -> list[str]:
    view = move.view
    verdict = await asyncio.to_thread(bots.explain, view, move.action)
    held = pretty_cards(in_order(view.cards, view.hand))
    table = pretty_cards([card for _, card in view.hand.trick])
    position = f"It held {held}, and the trick was {table}." if table else f"It held {held}."
    return [
        f"{_label(snapshot, move)}. {position}",
        f"In its place: {verdict.reason}",
        "",
        *verdict.figures,
    ]
