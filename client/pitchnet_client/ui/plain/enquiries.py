"""Answers to the questions that change nothing: the cards, the score, the last trick."""

from collections.abc import Callable
from typing import Final

from pitchnet.engine import awards, pips_by_side
from pitchnet.errors import IllegalActionError
from pitchnet.identity import fingerprint
from pitchnet.rules.labels import POINT_LABELS
from pitchnet.wording.narration import pretty_cards, progress_words
from pitchnet.wording.text import counted, listed, those
from pitchnet_client.ui.controls.commands import available
from pitchnet_client.ui.controls.deals import cards_of
from pitchnet_client.ui.controls.facts import link_words
from pitchnet_client.ui.controls.status import Status, notice_words
from pitchnet_client.ui.plain.commentary import card_lines, narrator_for
from pitchnet_client.ui.plain.moves import plays, standing

_MOVES: Final = (
    "Type a move: pass, bid 3, misdeal, trump S, call AS, discard 2C 9D or play AS. The first "
    "word may be left out, so 3, spades and 10h work too. Or type one of these:"
)


def cards(status: Status) -> list[str]:
    snapshot, narrator = status.snapshot, narrator_for(status.snapshot)
    if (hand := snapshot.hand) is None:
        raise IllegalActionError("No hand is under way.")
    elsewhere = hand.phase != "over" and hand.turn != snapshot.me
    turn = f" It is {narrator.names[hand.turn]}'s turn." if elsewhere else ""
    return [*card_lines(snapshot), standing(narrator, hand) + turn]


def last_trick(status: Status) -> list[str]:
    snapshot = status.snapshot
    for past in [None, *reversed(snapshot.past)]:
        hand = past.hand if past else snapshot.hand
        if hand and hand.tricks:
            narrator, trick = narrator_for(snapshot, past), hand.tricks[-1]
            return [f"Last trick: {plays(narrator, trick.plays)}. {narrator.trick(trick)}"]
    raise IllegalActionError("No trick has been played yet.")


def last_deal(status: Status) -> list[str]:
    past = next((past for past in reversed(status.snapshot.past) if past.transcript), None)
    if past is None:
        raise IllegalActionError("No hand has been finished yet.")
    narrator = narrator_for(status.snapshot, past)
    lines = [f"Hand {status.snapshot.hand_number(past.number)} was dealt so:"]
    for seat in range(past.hand.rules.players):
        groups = (f"{verb} {pretty_cards(cards)}" for verb, cards in cards_of(past, seat).items())
        lines.append(f"  {narrator.seat(seat)}: {'; '.join(groups).removeprefix('dealt ')}")
    return lines


def fingerprints(status: Status) -> list[str]:
    return [f"{name}'s fingerprint is {fingerprint(key)}." for key, name in status.people.items()]


def points(status: Status) -> list[str]:
    snapshot = status.snapshot
    if (hand := snapshot.hand) is None or not hand.tricks:
        raise IllegalActionError("No trick has been taken in this hand yet.")
    narrator, lines = narrator_for(snapshot), ["So far in this hand:"]
    camps = {camp: narrator.camp(hand, camp, capital=False) for camp in sorted(hand.camps)}
    for name, award in awards(hand).items():
        if name == "game":
            pips = pips_by_side(hand)
            where = "; ".join(f"{who} {counted(pips[camp], 'pip')}" for camp, who in camps.items())
        elif award.card is None or award.side is None:
            where = "not played"
        else:
            where = f"{award.card.pretty}, to {camps[award.side]}"
        lines.append(f"  {POINT_LABELS[name]}: {where}.")
    return lines


def score(status: Status) -> list[str]:
    snapshot = status.snapshot
    assert snapshot.game is not None
    narrator = narrator_for(snapshot)
    lines = []
    for past in snapshot.past:
        then, outcome = narrator_for(snapshot, past), "void."
        if past.result:
            outcome = f"{then.verdict(past.result)} {then.scores(past.result.scores)}"
        lines.append(f"Hand {snapshot.hand_number(past.number)}: {outcome}")
    rules, game = narrator.rules, snapshot.game
    goal = f"The game is to {rules.target}."
    if rules.hands:
        goal = f"This is {progress_words(rules, game.hands_played + (game.winner is None))}."
    return [*lines, f"{narrator.scores(game.scores)} {goal}"]


def seat_lines(status: Status) -> list[str]:
    snapshot, lines = status.snapshot, []
    hints = {taken.seat: taken.count for taken in snapshot.hints}
    for number, seat in enumerate(snapshot.seats):
        rules = status.terms.rules
        partners = rules.clockwise_from(number)[rules.sides :: rules.sides]
        away = counted(round(status.absences.get(number, 0)), "second")
        tags = {
            "you": number == snapshot.me,
            "bot": seat and seat.kind != "human",
            "host": seat and seat.name == status.evening.host and not snapshot.practice,
            **{f"partner of seat {other + 1}": True for other in partners},
            "has yet to accept open hands": number in snapshot.unwilling,
            f"away for {away}": number in status.absences,
            f"has taken {counted(hints.get(number, 0), 'hint')}": number in hints,
        }
        noted = ", ".join(those(tags))
        line = f"Seat {number + 1}: {seat.name if seat else 'empty'}"
        lines.append(f"{line} ({noted})" if noted else line)
    evening = status.evening
    unseated = ["you" if guest is evening.me else guest.name for guest in status.standing_by]
    if unseated:
        lines.append(f"Without a seat: {listed(unseated)}.")
    watchers = evening.watchers
    return [*lines, f"Watching: {watchers}."] if watchers else lines


def who(status: Status) -> list[str]:
    snapshot = status.snapshot
    waits = [f"The table is waiting for {snapshot.names[wait.seat]}." for wait in snapshot.waits]
    return [*seat_lines(status), *waits, link_words(status)]


def chat_lines(status: Status, first: int = 0) -> list[str]:
    return [f"[chat] {line.name}: {line.text}" for line in status.chat if line.number >= first]


def help_lines(status: Status) -> list[str]:
    rows = [f"  {command.usage}: {command.meaning}" for command in available(status)]
    return [_MOVES if status.playing else "You can type:", *rows]


ANSWERS: Final[dict[str, Callable[[Status], list[str]]]] = {
    "cards": cards,
    "last": last_trick,
    "deal": last_deal,
    "keys": fingerprints,
    "points": points,
    "score": score,
    "who": who,
    "help": help_lines,
    "invite": lambda status: [f"invite: {status.invite}"],
    "chatlog": lambda status: chat_lines(status) or ["Nobody has said anything."],
    "notices": lambda status: [*map(notice_words, status.notices)] or ["There has been no notice."],
}
