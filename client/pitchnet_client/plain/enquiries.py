"""Answers to the questions that change nothing: the cards, the score, the last trick."""

from pitchnet.engine import awards, pips_by_side
from pitchnet.errors import IllegalActionError
from pitchnet.identity import fingerprint
from pitchnet.rules.labels import POINT_LABELS
from pitchnet.table import Snapshot
from pitchnet_client.plain.commentary import card_lines, narrator_for
from pitchnet_client.plain.moves import holdings, plays, standing


def cards(snapshot: Snapshot) -> list[str]:
    if (hand := snapshot.hand) is None:
        raise IllegalActionError("No hand is under way.")
    narrator = narrator_for(snapshot)
    turn = f" It is {narrator.names[hand.turn]}'s turn."
    elsewhere = hand.phase != "over" and hand.turn != snapshot.me
    return [*card_lines(snapshot), standing(narrator, hand) + turn * elsewhere]


def last_trick(snapshot: Snapshot) -> list[str]:
    for hand in [snapshot.hand, *(past.hand for past in reversed(snapshot.past))]:
        if hand and hand.tricks:
            narrator, trick = narrator_for(snapshot), hand.tricks[-1]
            return [f"Last trick: {plays(narrator, trick.plays)}. {narrator.trick(trick)}"]
    raise IllegalActionError("No trick has been played yet.")


def last_deal(snapshot: Snapshot) -> list[str]:
    for past in reversed(snapshot.past):
        if past.transcript:
            hands = holdings(narrator_for(snapshot), past.hand, past.transcript.layout.held)
            return [f"Hand {past.number + 1} was dealt so:", *hands]
    raise IllegalActionError("No hand has been finished yet.")


def fingerprints(snapshot: Snapshot) -> list[str]:
    people = [seat for seat in snapshot.seats if seat and seat.kind != "bot"]
    return [f"{seat.name}'s fingerprint is {fingerprint(seat.key)}." for seat in people]


def points(snapshot: Snapshot) -> list[str]:
    if (hand := snapshot.hand) is None or not hand.tricks:
        raise IllegalActionError("No trick has been taken in this hand yet.")
    narrator, lines = narrator_for(snapshot), ["So far in this hand:"]
    for name, award in awards(hand).items():
        if name == "game":
            pips = enumerate(pips_by_side(hand))
            where = "; ".join(f"{narrator.side(side, capital=False)} {n} pips" for side, n in pips)
        elif award.card is None or award.side is None:
            where = "not played"
        else:
            where = f"{award.card.pretty}, to {narrator.side(award.side, capital=False)}"
        lines.append(f"  {POINT_LABELS[name]}: {where}.")
    return lines


def score(snapshot: Snapshot) -> list[str]:
    if snapshot.game is None:
        raise IllegalActionError("The game has not started.")
    narrator = narrator_for(snapshot)
    lines = [
        f"Hand {past.number + 1}: {narrator.verdict(past.result) if past.result else 'void.'}"
        + (f" {narrator.scores(past.result.scores)}" if past.result else "")
        for past in snapshot.past
    ]
    target = f"The game is to {narrator.rules.target}."
    return [*lines, f"{narrator.scores(snapshot.game.scores)} {target}"]
