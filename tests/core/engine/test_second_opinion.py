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
from tests.support.naive_trumps import JOKERS, trumps_and_points
from tests.support.rules import random_hand, random_rules

WORTH = {"three": 3, "five": 5, "off_three": 3, "off_five": 5, "nine": 9}
PIPS = {"T": 10, "A": 4, "K": 3, "Q": 2, "J": 1}


class Model:
    def __init__(self, rules, transcript, states):
        self.rules, self.dealer = rules, transcript.dealer
        self.held = [[str(card) for card in held] for held in transcript.layout.held]
        self.stock = [str(card) for card in transcript.layout.stock]
        self.moves = list(zip(states, map(str, transcript.actions), strict=False))
        self.total = sum(WORTH.get(name, 1) for name in rules.points)
        self.sides = rules.players // rules.team_size if rules.teams else rules.players
        self.pitcher = self.bid = self.suit = self.called = self.partner = None
        self.trumps = []
        self.tricks = []

    def around(self, first):
        return [(first + step) % self.rules.players for step in range(self.rules.players)]

    def ask(self, seat, allowed):
        state, action = self.moves.pop(0)
        assert (state.hand.turn, {str(a) for a in on_turn(state).legal}) == (seat, set(allowed))
        return None if action == "misdeal" else action.split()[1:]

    def auction(self):
        rules, passed, spoken = self.rules, set(), set()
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
            allowed = [f"bid {bid}" for bid in bids] + ([] if stuck else ["pass"])
            if rules.misdeal and seat not in spoken and self.is_worthless(self.held[seat]):
                allowed.append("misdeal")
            spoken.add(seat)
            said = self.ask(seat, allowed)
            if said is None:
                self.pitcher = None
                return
            if said:
                self.pitcher, self.bid = seat, said[0]
            else:
                passed.add(seat)

    def is_worthless(self, held):
        ranks, points = {card[0] for card in held}, self.rules.points
        if "5" in ranks and ("five" in points or "off_five" in points):
            return False
        return ranks <= set("456789") and not ("9" in ranks and "nine" in points)

    def draw(self, seat, count):
        self.held[seat] += self.stock[:count]
        del self.stock[:count]

    def call(self):
        (self.called,) = self.ask(self.pitcher, [f"call {card}" for card in self.trumps])

    def make_trump(self, suit):
        self.suit = suit
        self.trumps, self.carriers = trumps_and_points(self.rules, suit)

    def may_shed(self, seat, thrown, robber):
        kept, exchange = [c for c in self.held[seat] if c not in thrown], self.rules.exchange
        if self.called in thrown:
            return False
        if exchange in ("none", "draw", "discard"):
            return exchange == "draw" or len(kept) == (self.rules.deal if exchange == "none" else 6)
        points = [*self.carriers.values()]
        points += [
            r + self.suit for n, r in [("high", "A"), ("low", "2")] if n in self.rules.points
        ]
        rank = {card: (card in self.trumps) + (card in points) for card in self.held[seat]}
        size = 6 if robber in (None, seat) else min(6, sum(map(bool, rank.values())))
        in_order = all(rank[a] <= rank[b] for a in thrown for b in kept if b != self.called)
        return len(kept) == size and in_order

    def exchange(self, rng):
        exchange = self.rules.exchange
        robber = {"refill": self.pitcher, "rob": self.dealer}.get(exchange)
        order = self.around((self.pitcher if exchange == "refill" else self.dealer) + 1)
        for seat in [self.pitcher] if exchange == "none" else order:
            if seat == robber:
                self.draw(seat, len(self.stock))
            state = self.moves[0][0]
            thrown = self.ask(seat, ["discard"])
            assert self.may_shed(seat, thrown, robber)
            for _ in range(6):
                toggled = rng.sample(self.held[seat], min(len(self.held[seat]), rng.randint(1, 2)))
                other = set(thrown).symmetric_difference(toggled)
                assert accepts_discard(state, other) == self.may_shed(seat, other, robber)
            self.held[seat] = [card for card in self.held[seat] if card not in thrown]
            if exchange == "draw":
                self.draw(seat, len(thrown))
            elif robber is not None:
                self.draw(seat, 6 - len(self.held[seat]))

    def suit_of(self, card):
        return self.suit if card in self.trumps else card[1]

    def playable(self, held, trick):
        if self.suit is None:
            return held
        if self.called in held:
            return [self.called]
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
                    if said[0] == self.called and seat != self.pitcher:
                        self.partner = seat
                    if self.suit is None:
                        self.make_trump(said[0][1])
                else:
                    self.held[seat] = []
            if trick:
                plain = [rank + trick[0][1][1] for rank in "AKQJT98765432"]
                jokers = [card for _, card in trick if card in JOKERS]
                beaten = jokers[1:] if self.rules.jokers == "first-played" else []
                order = [card for card in self.trumps + plain if card not in beaten]
                leader = next(s for best in order for s, c in trick if c == best)
                self.tricks.append((leader, trick))

    def camp(self, seat):
        if self.called is None:
            return seat % self.sides
        others = [s for s in self.around(self.pitcher) if s not in (self.pitcher, self.partner)]
        return others[0] if seat in others else self.pitcher

    def points(self):
        taker = {card: self.camp(seat) for seat, trick in self.tricks for _, card in trick}
        holder = {card: self.camp(seat) for _, trick in self.tricks for seat, card in trick}
        found = {name: taker.get(card) for name, card in self.carriers.items()}
        if fallen := [card for card in self.trumps if card in taker]:
            found["high"] = taker[fallen[0]]
        if self.rules.jokers == "lowest":
            fallen = [card for card in fallen if card not in JOKERS]
        if fallen:
            found["low"] = (holder if self.rules.low == "held" else taker)[fallen[-1]]
        pips = {self.camp(seat): 0 for seat in self.around(self.pitcher)}
        for card, camp in taker.items():
            pips[camp] += PIPS.get(card[0], 0)
        tied = [camp for camp in pips if pips[camp] == max(pips.values())]
        if len(tied) == 1 or self.rules.game_tie == "bidder":
            found["game"] = tied[0]
        return {name: found.get(name) for name in self.rules.points}

    def score(self, points, scores, played):
        rules, us = self.rules, self.camp(self.pitcher)
        took = Counter()
        for name, camp in points.items():
            took[camp] += WORTH.get(name, 1)
        made = took[us] == self.total
        if self.bid == "moon" and not rules.moon_worth:
            if not made or scores[us] >= 0:
                return made, scores, us if made else 1 - us
            scores[us] = 0
            return made, scores, self.winner(made, scores, played)
        if self.bid == "moon":
            bid = prize = rules.moon_worth
        elif int(self.bid) > self.total:
            bid = prize = int(self.bid)
            made = made and all(self.camp(seat) == us for seat, _ in self.tricks)
        else:
            bid = int(self.bid)
            made, prize = took[us] >= bid, took[us] if rules.pitcher_scores == "taken" else bid
        for side in range(self.sides):
            if self.camp(side) == us:
                scores[side] += prize if made else -bid
            else:
                scores[side] += took[self.camp(side)] if rules.defenders_score else 0
                scores[side] += bid if rules.set_bonus and not made else 0
        return made, scores, self.winner(made, scores, played)

    def winner(self, made, scores, played):
        rules, us = self.rules, self.pitcher % self.sides
        top = [side for side in range(self.sides) if scores[side] == max(scores)]
        if rules.lose_at < 0 and not made and scores[us] <= rules.lose_at:
            return 1 - us
        if rules.hands:
            return top[0] if played + 1 >= rules.hands and len(top) == 1 else None
        if rules.win == "highest":
            return top[0] if len(top) == 1 and max(scores) >= rules.target else None
        for side in (us, self.partner):
            if made and side is not None and scores[side] >= rules.target:
                return side
        wins = len(top) == 1 and rules.win == "bidder-first" and max(scores) >= rules.target
        return top[0] if wins else None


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
        game = Game.start(rules, model.dealer).after(states[-1].hand)
        assert (game.dealer, game.hands_played, set(game.scores)) == (model.dealer, 0, {0})
        return "misdeal" if str(transcript.actions[-1]) == "misdeal" else "thrown in"
    model.draw(model.pitcher, rules.kitty if rules.kitty_taken == "before-trump" else 0)
    if rules.trump == "named":
        assert len(model.moves[0][0].layout.held[model.pitcher]) == len(model.held[model.pitcher])
        model.make_trump(*model.ask(model.pitcher, [f"trump {suit}" for suit in "CDHS"]))
    if rules.partner == "called":
        assert len(model.moves[0][0].layout.held[model.pitcher]) == len(model.held[model.pitcher])
        model.call()
    model.draw(model.pitcher, rules.kitty if rules.kitty_taken == "after-trump" else 0)
    if rules.exchange != "none" or rules.kitty:
        model.exchange(rng)
    model.play()
    assert not model.moves
    points = model.points()
    for _ in range(3):
        scores, played = [rng.randint(-3, rules.target + 1) for _ in model.held], rng.randrange(4)
        scores = scores[: model.sides]
        game = Game.start(rules, model.dealer, tuple(scores), played).after(states[-1].hand)
        result = game.results[0]
        assert {name: award.side for name, award in result.awards.items()} == points
        assert (result.made, list(game.scores), game.winner) == model.score(points, scores, played)
        assert (result.hand.partner, game.hands_played) == (model.partner, played + 1)
    kind = "made" if result.made else "set"
    return kind if model.partner is None else f"{kind} with a called partner"


def test_the_engine_agrees_with_the_model_on_every_turn_and_score():
    rng = random.Random(1)
    kinds = Counter(compare(rng) for _ in range(800))
    assert min(kinds[kind] for kind in ("made", "set", "thrown in")) > 30
    assert min(kinds[f"{kind} with a called partner"] for kind in ("made", "set")) > 15
    assert kinds["misdeal"] > 5
