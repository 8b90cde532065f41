"""Until the called card is played, nothing but its holder's own view tells who holds it.

Each test plays the same public moves in worlds that differ only in where that card lies.
"""

import random

import pytest
from msgspec.structs import replace

from pitchnet.actions import Bid, Call, Discard, NameTrump, Pass, Play
from pitchnet.bots.protocol import write_request
from pitchnet.deal.bodies import Act, Drop
from pitchnet.engine import Layout, OpenHand
from pitchnet.errors import IllegalActionError
from pitchnet.rules import Rules
from pitchnet.table.peer.messages import Entries, decode_payload
from tests.support.cheats import body_of
from tests.support.rules import random_hand, random_rules
from tests.support.tables import TableGroup

CALLED = Rules(ranks="TJQKA", deal=2, teams=False, trump="named", partner="called", exchange="draw")


def swapped(layout, first, second):
    def swap(cards):
        return tuple({first: second, second: first}.get(card, card) for card in cards)

    return Layout(tuple(map(swap, layout.held)), swap(layout.stock))


def test_no_view_or_bot_request_depends_on_who_holds_it():
    rng, compared = random.Random(0), 0
    for _ in range(60):
        rules = random_rules(rng, partner="called")
        transcript, states = random_hand(rules, 0, rng)
        called = states[-1].hand.called
        if called is None:
            continue
        other = rng.choice([card for card in rules.deck if card != called])
        twin = OpenHand.start(rules, 0, swapped(transcript.layout, called, other))
        for state, action in zip(states, transcript.actions, strict=False):
            if called in state.hand.played:
                break
            for seat in range(rules.players):
                view = state.view(seat, (0,) * rules.sides)
                if not {called, other} & {*view.cards, *view.discarded}:
                    same = twin.view(seat, view.scores)
                    assert (view, view.partners, view.legal) == (same, same.partners, same.legal)
                    assert write_request(view) == write_request(same)
                    compared += state.hand.called is not None
            try:
                twin = twin.after(action)
            except IllegalActionError:
                break  # The move itself tells the worlds apart, as it would at a real table.
    assert compared > 300


def until_the_lead(holder):
    """Seat offsets count from the pitcher, who leads its first card after calling `holder`'s."""
    tables = TableGroup(CALLED, seed=4)
    pitcher = tables[0].snapshot.hand.turn
    order = CALLED.clockwise_from(pitcher)
    card = tables[order[holder]].snapshot.view.cards[0]
    lead = [Bid(2), Pass(), Pass(), Pass(), NameTrump(card.suit)]
    for action in [*lead, Call(card), *[Discard()] * 4]:
        tables.move(lambda view, rng, action=action: action)
    tables.move(lambda view, rng: view.legal[0])
    assert isinstance(tables[0].snapshot.hand.actions[-1][1], Play)
    return tables


def traffic(tables):
    """Who sent what kind of thing to whom, of what size, and in what order."""
    frames = []
    for sender, recipient, data in tables.wire:
        payload = decode_payload(data)
        entries = payload.entries if isinstance(payload, Entries) else ()
        said = [(entry.step, entry.seat, type(body_of(entry))) for entry in entries]
        frames.append((sender.key, recipient.key, type(payload), said, len(data)))
    return frames


@pytest.mark.parametrize("holder", [2, 3])
def test_no_frame_and_no_snapshot_of_another_seat_tells_who_holds_it(holder):
    first, second = until_the_lead(1), until_the_lead(holder)
    assert traffic(first) == traffic(second)
    assert first.now == second.now
    moves = first[0].table.log.state.deal.moves
    assert all(isinstance(move.body, Act | Drop) for move in moves[-11:])
    for one, other in zip(first.clients, second.clients, strict=True):
        assert one.snapshot.hand.partner is None
        hidden = dict.fromkeys(("hand", "view", "turn"))
        assert replace(one.snapshot, **hidden) == replace(other.snapshot, **hidden)
