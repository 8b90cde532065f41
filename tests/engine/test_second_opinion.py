"""The engine against a second, naive telling of docs/rules.md, with options mixed at random.

The model shares no logic with the engine: it works on card codes, and is one straight procedure
that is handed the actions of a finished hand.
"""

import itertools
import random
from collections import Counter

from pitchnet.actions import Discard
from pitchnet.engine import Game
from pitchnet.errors import IllegalActionError
from tests.support.hands import on_turn
from tests.support.rules import random_hand, random_rules

WORTH = {"three": 3, "five": 5, "off_three": 3, "off_five": 5}
PIPS = {"T": 10, "A": 4, "K": 3, "Q": 2, "J": 1}


class Model:
    def __init__(self, rules, transcript, states):
        self.rules, self.dealer = rules, transcript.dealer
        self.held = [[str(card) for card in held] for held in transcript.layout.held]
        self.stock = [str(card) for card in transcript.layout.stock]
        self.moves = list(zip(states, map(str, transcript.actions), strict=False))
        self.total = sum(WORTH.get(name, 1) for name in rules.points)
        self.sides = rules.players // 2 if rules.teams else rules.players
        self.pitcher = self.bid = self.suit = None
        self.tricks = []

    def around(self, first):
        return [(first + step) % self.rules.players for step in range(self.rules.players)]

    def ask(self, seat, allowed):
        state, action = self.moves.pop(0)
        assert (state.hand.turn, {str(a) for a in on_turn(state).legal}) == (seat, set(allowed))
        return action.split()[1:]

    def auction(self):
        rules, passed = self.rules, set()
        ladder = [str(n) for n in range(rules.min_bid, self.total + 1)]
        ladder += [str(self.total + 1)] * rules.smudge + ["moon"] * rules.moon
        order = self.around(self.dealer + 1)
        for seat in order if rules.auction == "once" else itertools.cycle(order):
            if rules.auction == "open":
                if self.bid == ladder[-1] or set(order) - passed <= {self.pitcher}:
                    return
                if seat in passed:
                    continue
            steals = rules.steal and seat == self.dealer
            bids = ladder[ladder.index(self.bid) + (not steals) :] if self.bid else ladder
            stuck = rules.all_pass == "stick" and len(passed) == rules.players - 1
            if said := self.ask(seat, [f"bid {bid}" for bid in bids] + ["pass"] * (not stuck)):
                self.pitcher, self.bid = seat, said[0]
            else:
                passed.add(seat)

    def make_trump(self, suit):
        off = dict(zip("CDHS", "SHDC", strict=True))[suit]
        ranking = (
            f"A{suit} A{off}:off_ace K{suit} Q{suit} J{suit}:jack J{off}:off_jack HJ:high_joker "
            f"LJ:low_joker T{suit}:ten 9{suit} 8{suit} 7{suit} 6{suit} 5{suit}:five "
            f"5{off}:off_five 4{suit} 3{suit}:three 3{off}:off_three 2{suit}"
        )
        rows = [word.partition(":")[::2] for word in ranking.split()]
        self.suit = suit
        self.carriers = {name: card for card, name in rows if name in self.rules.points}
        self.trumps = [c for c, name in rows if c[1] == suit or name in self.rules.points]

    def may_shed(self, seat, thrown):
        kept = [card for card in self.held[seat] if card not in thrown]
        if self.rules.exchange != "refill":
            return self.rules.exchange == "draw" or len(kept) == 6
        points = [*self.carriers.values()]
        points += [
            r + self.suit for n, r in [("high", "A"), ("low", "2")] if n in self.rules.points
        ]
        rank = {card: (card in self.trumps) + (card in points) for card in self.held[seat]}
        size = 6 if seat == self.pitcher else min(6, sum(map(bool, rank.values())))
        return len(kept) == size and all(rank[a] <= rank[b] for a in thrown for b in kept)

    def exchange(self, rng):
        refill = self.rules.exchange == "refill"
        for seat in self.around((self.pitcher if refill else self.dealer) + 1):
            if refill and seat == self.pitcher:
                self.held[seat] += self.stock
            state = self.moves[0][0]
            thrown = self.ask(seat, ["discard"])
            assert self.may_shed(seat, thrown)
            for _ in range(4):
                toggled = rng.sample(self.held[seat], min(len(self.held[seat]), rng.randint(1, 2)))
                other = set(thrown).symmetric_difference(toggled)
                assert accepts_discard(state, other) == self.may_shed(seat, other)
            self.held[seat] = [card for card in self.held[seat] if card not in thrown]
            drawn = len(thrown) if self.rules.exchange == "draw" else 6 - len(self.held[seat])
            self.held[seat] += self.stock[:drawn]
            del self.stock[:drawn]

    def suit_of(self, card):
        return self.suit if card in self.trumps else card[1]

    def playable(self, held, trick):
        if self.suit is None:
            return held
        follow, trumps = self.rules.follow, [card for card in held if card in self.trumps]
        if follow == "trumps-only":
            return trumps
        if not trick:
            return (
                trumps if trumps and not self.tricks and self.rules.first_lead == "trump" else held
            )
        if suited := [card for card in held if self.suit_of(card) == self.suit_of(trick[0][1])]:
            return suited + trumps if follow == "suit-or-trump" else suited
        return trumps if trumps and follow == "suit-then-trump" else held

    def play(self):
        leader = self.pitcher
        while any(self.held):
            trick = []
            for seat in self.around(leader):
                if not self.held[seat]:
                    continue
                allowed = [f"play {card}" for card in self.playable(self.held[seat], trick)]
                if said := self.ask(seat, allowed or ["out"]):
                    self.held[seat].remove(said[0])
                    trick.append((seat, said[0]))
                    if self.suit is None:
                        self.make_trump(said[0][1])
                else:
                    self.held[seat] = []
            if trick:
                plain = [rank + trick[0][1][1] for rank in "AKQJT98765432"]
                leader = next(s for best in self.trumps + plain for s, c in trick if c == best)
                self.tricks.append((leader % self.sides, trick))

    def points(self):
        taker = {card: side for side, trick in self.tricks for _, card in trick}
        holder = {card: seat % self.sides for _, trick in self.tricks for seat, card in trick}
        found = {name: taker.get(card) for name, card in self.carriers.items()}
        if fallen := [card for card in self.trumps if card in taker]:
            found["high"] = taker[fallen[0]]
            found["low"] = (holder if self.rules.low == "held" else taker)[fallen[-1]]
        pips = [0] * self.sides
        for card, side in taker.items():
            pips[side] += PIPS.get(card[0], 0)
        tied = [
            s % self.sides for s in self.around(self.pitcher) if pips[s % self.sides] == max(pips)
        ]
        if len(set(tied)) == 1 or self.rules.game_tie == "bidder":
            found["game"] = tied[0]
        return {name: found.get(name) for name in self.rules.points}

    def score(self, points, scores):
        rules, us = self.rules, self.pitcher % self.sides
        took = [sum(WORTH.get(n, 1) for n in points if points[n] == s) for s in range(self.sides)]
        made = took[us] == self.total
        if self.bid == "moon":
            if not made or scores[us] >= 0:
                return made, scores, us if made else 1 - us
            scores[us] = 0
        else:
            bid = int(self.bid)
            if bid > self.total:
                made = made and all(side == us for side, _ in self.tricks)
            else:
                made = took[us] >= bid
            for side in range(self.sides):
                if side == us:
                    scores[side] += max(bid, took[side]) if made else -bid
                else:
                    scores[side] += took[side] + (bid if rules.set_bonus and not made else 0)
        if made and scores[us] >= rules.target:
            return made, scores, us
        top = [side for side in range(self.sides) if scores[side] == max(*scores, rules.target)]
        return made, scores, top[0] if len(top) == 1 and rules.win == "bidder-first" else None


def accepts_discard(state, codes):
    held = state.layout.held[state.hand.turn]
    try:
        state.after(Discard(tuple(card for card in held if str(card) in codes)))
    except IllegalActionError:
        return False
    return True


def compare(rng):
    """Play one hand both ways, and say what kind it was."""
    rules = random_rules(rng)
    transcript, states = random_hand(rules, rng.randrange(rules.players), rng)
    model = Model(rules, transcript, states)
    model.auction()
    if model.pitcher is None:
        assert not model.moves
        return "thrown in"
    if rules.trump == "named":
        model.make_trump(*model.ask(model.pitcher, [f"trump {suit}" for suit in "CDHS"]))
    if rules.exchange != "none":
        model.exchange(rng)
    model.play()
    assert not model.moves
    scores = [rng.randint(-3, rules.target + 1) for _ in range(rules.sides)]
    result = Game.start(rules, model.dealer, tuple(scores)).after(states[-1].hand).results[0]
    points = model.points()
    assert {name: award.side for name, award in result.awards.items()} == points
    assert (result.made, list(result.scores), result.winner) == model.score(points, scores)
    return "made" if result.made else "set"


def test_the_engine_agrees_with_the_model_on_every_turn_and_score():
    rng = random.Random(1)
    kinds = Counter(compare(rng) for _ in range(600))
    assert min(kinds[kind] for kind in ("made", "set", "thrown in")) > 30
