"""Checks what a hint says against the position, with none of the bots' own code.

It reads the words of a hint, and works on card codes with its own ranking of the trumps. Who is on
whose side is taken from the finished hand.
"""

import re

from pitchnet.actions import Bid
from tests.support.naive_trumps import JOKERS, trumps_and_points

CARD = r"((?:10|[2-9JQKA])[♣♦♥♠]|[HL]J)"
PRIZE = r"((?:off-|high |low )?[a-z]+|(?:10|[2-9JQKA])[♣♦♥♠])"
SUIT = "(clubs|diamonds|hearts|spades)"
RANKS = "23456789TJQKA"
RANK_OF = {"ace": "A", "king": "K", "queen": "Q", "jack": "J", "ten": "T"}
PIPS = {"T": 10, "A": 4, "K": 3, "Q": 2, "J": 1}


def code(pretty):
    return pretty.replace("10", "T").translate(str.maketrans("♣♦♥♠", "CDHS"))


def pips(card):
    return 0 if card in JOKERS else PIPS.get(card[0], 0)


class Position:
    """The facts of one choice between a better move and a worse one."""

    def __init__(self, view, ended, better, worse):
        hand = view.hand
        self.view = view
        self.ended = ended
        self.rules = view.rules
        self.held = [str(card) for card in view.cards]
        self.played = [str(card) for card in hand.played]
        self.trick = [(seat, str(card)) for seat, card in hand.trick]
        self.table = [card for _, card in self.trick]
        self.better = str(better).split()[1:]
        self.worse = str(worse).split()[1:]
        self.card = "".join(self.better[:1])
        self.other = "".join(self.worse[:1])
        seats = range(self.rules.players)
        if hand.phase == "bid":
            self.ours = {s for s in seats if (s - view.seat) % self.rules.sides == 0}
            return
        self.ours = set(ended.seats_with(view.seat))
        self.suit = hand.trump or self.card[-1]
        self.trumps, self.carriers = trumps_and_points(self.rules, self.suit)
        seen = [*self.held, *self.played, *map(str, view.discarded)]
        self.unseen = [card for card in self.trumps if card not in seen]
        done = {view.seat, *hand.out, *dict(self.trick)}
        self.to_play = {seat for seat in seats if seat not in done and hand.counts[seat]}

    def suit_of(self, card):
        return self.suit if card in self.trumps else card[1]

    def height(self, card):
        return 50 - self.trumps.index(card) if card in self.trumps else RANKS.index(card[0])

    def beats(self, card, earlier):
        if self.rules.jokers == "first-played" and card in JOKERS and earlier in JOKERS:
            return False
        if self.suit_of(card) == self.suit_of(earlier):
            return self.height(card) > self.height(earlier)
        return card in self.trumps

    def winning(self, *more):
        """The seat and the card that head the trick, with these cards of this seat added."""
        best, *rest = self.trick + [(self.view.seat, card) for card in more]
        for play in rest:
            best = play if self.beats(play[1], best[1]) else best
        return best

    def heads(self, card):
        return self.winning(card)[1] == card

    def is_top(self, card):
        return card in self.trumps and not any(self.beats(it, card) for it in self.unseen)

    def is_low(self, card):
        known = [it for it in self.trumps if it in self.held + self.played]
        known = [it for it in known if it not in JOKERS or self.rules.jokers != "lowest"]
        return "low" in self.rules.points and self.rules.low == "taken" and known[-1:] == [card]

    def is_called(self, name, card):
        """Whether a player would call this card so, and it counts for a point."""
        if re.fullmatch(CARD, name):
            return code(name) == card and self.is_low(card)
        by_pips = "game" in self.rules.points and pips(card) and RANK_OF.get(name) == card[0]
        return by_pips or self.carrier(name) == card

    def carrier(self, name):
        return self.carriers.get(re.sub("[- ]", "_", name))

    @property
    def partner_heads(self):
        return bool(self.trick) and self.winning()[0] in self.ours

    @property
    def opponent_heads(self):
        return bool(self.trick) and self.winning()[0] not in self.ours

    @property
    def partner_may_play(self):
        called = self.view.hand.called
        awaited = (
            called is not None and not self.view.hand.tricks and str(called) not in self.played
        )
        return bool(self.to_play & self.ours or (awaited and self.to_play))

    @property
    def opponent_may_play(self):
        return bool(self.to_play - self.ours or (self.to_play and not self.view.hand.camps_known))

    @property
    def trumps_are_out(self):
        """Whether someone still to play, who may be an opponent, has not shown a lack of trumps."""
        tricks = [[(s, str(c)) for s, c in trick.plays] for trick in self.view.hand.tricks]
        led = [plays for plays in tricks if plays[0][1] in self.trumps]
        void = {seat for plays in led for seat, card in plays if card not in self.trumps}
        rivals = self.to_play - self.ours if self.view.hand.camps_known else self.to_play
        return bool(self.unseen and rivals - void)

    def holding(self, suit):
        return [it for it in trumps_and_points(self.rules, suit[0].upper())[0] if it in self.held]

    def is_near(self, seats):
        best = max(self.view.scores[seat % self.rules.sides] for seat in seats)
        return not self.rules.hands and best + self.rules.total_points >= self.rules.target

    @property
    def theirs(self):
        return set(range(self.rules.players)) - self.ours

    @property
    def bidder(self):
        return self.view.hand.auction.bidder

    def keeps(self, pretty):
        return code(pretty) == self.other

    def kept_and_gone(self):
        return set(self.worse) - set(self.better), set(self.better) - set(self.worse)


def holds_these(p, suit, text):
    named = [code(card) for card in re.findall(CARD, text)]
    more = int("".join(re.findall(r"and (\d+) more", text)) or 0)
    return p.holding(suit)[: len(named)] == named and len(p.holding(suit)) == len(named) + more


def is_best_top(p, suit, top):
    other = trumps_and_points(p.rules, p.other[-1])[0]
    rival = min((other.index(card) for card in p.held if card in other), default=99)
    return p.holding(suit)[0] == code(top) and p.trumps.index(code(top)) < rival


def guards(p, guard, name):
    suit = [card for card in p.held if p.suit_of(card) == p.suit_of(p.other) and card != p.other]
    prizes = [card for card in suit if p.is_called(name, card) and not p.is_top(card)]
    return p.keeps(guard) and prizes and p.card not in suit


def is_best_of_its_suit(p):
    higher = {rank + p.card[1] for rank in p.rules.ranks if RANKS.index(rank) > p.height(p.card)}
    return higher <= {*p.held, *p.played, *p.trumps, *map(str, p.view.discarded)}


def have_none(p, suit):
    """The other seats that hold no card of the suit that is led, going by what they later play."""
    assert not p.trick and p.suit_of(p.card) == suit[0].upper()
    later = [play for trick in p.ended.tricks[len(p.view.hand.tricks) :] for play in trick.plays]
    holders = {seat for seat, card in later if p.suit_of(str(card)) == p.suit_of(p.card)}
    return set(range(p.rules.players)) - holders


def is_lower_bid(p):
    return p.card.isdigit() and p.other.isdigit() and int(p.card) < int(p.other)


CLAIMS = {
    # Bidding
    "Shoot the moon: it is nearly sure": lambda p: p.card == "moon",
    "Shoot the moon only when it is nearly sure": lambda p: p.other == "moon",
    "They are about to go out, and only the moon can save you": lambda p: (
        p.card == "moon" and p.is_near(p.theirs)
    ),
    "Bid to go out: this hand can win the game": lambda p: p.card and p.is_near(p.ours),
    "Bid to stop them going out": lambda p: p.card and p.is_near(p.theirs),
    f"Your {SUIT} are worth a bid, with (.*)": holds_these,
    "Don't let them pick trumps: it is worth risking a set": lambda p: (
        p.card
        and not p.other
        and (p.bidder in p.theirs or p.view.seat != p.view.hand.dealer or p.rules.auction == "open")
    ),
    "Your partner has the bid: don't take it away": lambda p: p.bidder in p.ours and not p.card,
    "Let them have the bid, and try to set them": lambda p: p.bidder in p.theirs and not p.card,
    r"Your cards are too weak for a bid of (\d+)": lambda p, bid: bid == p.other and not p.card,
    r"Your cards are too weak for a bid of (\d+), which needs every point": lambda p, bid: (
        bid == p.other and int(bid) >= p.rules.total_points
    ),
    rf"Your cards are too weak for a bid of \d+, with no ace or king of {SUIT}": lambda p, suit: (
        not {"A" + suit[0].upper(), "K" + suit[0].upper()} & set(p.held)
    ),
    rf"Your cards are too weak for a bid of \d+, with only (one|two) trumps? in {SUIT}": (
        lambda p, count, suit: len(p.holding(suit)) == {"one": 1, "two": 2}[count]
    ),
    "Leave the bidding to your partner, who has yet to speak": lambda p: (
        p.ours - {p.view.seat} - {seat for seat, _ in p.view.hand.actions}
    ),
    "Don't risk a set: you can score points without the bid": lambda p: (
        p.rules.defenders_score and not p.card
    ),
    "As dealer you must bid, so bid no more than you need": lambda p: (
        "pass" not in map(str, p.view.legal) and is_lower_bid(p)
    ),
    "Bid no more than you need: a made bid scores all that you take": lambda p: (
        p.rules.pitcher_scores == "taken" and is_lower_bid(p)
    ),
    "Bid no more than you can make": is_lower_bid,
    "Bid high enough to keep the bid": lambda p: (
        p.other.isdigit()
        and not is_lower_bid(p)
        and p.view.hand.after(Bid(int(p.other))).phase == "bid"
    ),
    "Bid all that you can make: only the bid is scored": lambda p: (
        p.rules.pitcher_scores == "bid" and not is_lower_bid(p)
    ),
    # Naming trump, calling and discarding
    f"Make {SUIT} trumps, with {CARD} for High": lambda p, suit, top: (
        "high" in p.rules.points and is_best_top(p, suit, top)
    ),
    f"Make {SUIT} trumps, headed by {CARD}": is_best_top,
    f"Make {SUIT} trumps: you hold the {PRIZE}": lambda p, suit, name: (
        suit[0].upper() == p.suit and p.carrier(name) in p.held
    ),
    rf"Length counts: {SUIT} give you (\d+) trumps?": lambda p, suit, count: (
        int(count) == len(p.holding(suit)) > len(p.holding(p.other[-1]))
    ),
    "Call the best trump that you lack, to have it on your side": lambda p: (
        p.card == next(card for card in p.trumps if card not in p.held)
    ),
    f"Call the {PRIZE}: it must fall on your first lead": lambda p, name: (
        p.carrier(name) == p.card and p.card not in p.held
    ),
    "Don't play alone: call a trump that you lack": lambda p: (
        p.other in p.held and p.card not in p.held
    ),
    "Keep the trumps that carry points": lambda p: p.kept_and_gone()[0] & {*p.carriers.values()},
    "Keep your trumps": lambda p: len({*p.better} & {*p.trumps}) < len({*p.worse} & {*p.trumps}),
    "Throw plain cards, to draw for trumps": lambda p: (
        p.rules.exchange == "draw" and not p.kept_and_gone()[1] & {*p.trumps}
    ),
    "Keep high cards, to take pips for Game": lambda p: (
        "game" in p.rules.points and any(card[0] in "AK" for card in p.kept_and_gone()[0])
    ),
    "Throw a ten that they might catch": lambda p: (
        "game" in p.rules.points and any(card[0] == "T" for card in p.kept_and_gone()[1])
    ),
    # One point
    f"Give your partner the {PRIZE}": lambda p, name: (
        p.is_called(name, p.card) and p.partner_heads and not p.heads(p.card)
    ),
    f"Play your {PRIZE} for your partner to take": lambda p, name: (
        p.is_called(name, p.card) and p.partner_may_play
    ),
    f"Bring your {PRIZE} home while you can": lambda p, name: (
        p.is_called(name, p.card) and p.heads(p.card)
    ),
    f"Risk your {PRIZE} now, as it is in more danger later": lambda p, name: (
        p.is_called(name, p.card) and (p.winning(p.card)[0] in p.ours or p.partner_may_play)
    ),
    f"Don't drop your {PRIZE} under their {CARD}": lambda p, name, best: (
        p.is_called(name, p.other) and p.opponent_heads and p.winning(p.other)[1] == code(best)
    ),
    f"Don't throw your {PRIZE} on their trick: its pips count for Game": lambda p, name: (
        RANK_OF[name] == p.other[0] and p.winning(p.other)[0] not in p.ours
    ),
    f"Draw their trumps before you risk your {PRIZE}": lambda p, name: (
        not p.trick and p.trumps_are_out and p.is_top(p.card) and p.is_called(name, p.other)
    ),
    f"Don't lead your {PRIZE} while they may take it": lambda p, name: (
        not p.trick and p.is_called(name, p.other) and not p.is_top(p.other)
    ),
    f"Don't risk your {PRIZE} with an opponent still to play": lambda p, name: (
        p.is_called(name, p.other) and p.opponent_may_play and not p.is_top(p.other)
    ),
    r"(?:Go after|Play high to protect) this trick: it holds (\d+) pips for Game": lambda p, n: (
        p.heads(p.card) and int(n) == sum(map(pips, p.table)) and "game" in p.rules.points
    ),
    f"(?:Go after|Play high to protect) this trick: {CARD} is the lowest trump so far": (
        lambda p, low: p.heads(p.card) and code(low) in p.table and p.is_low(code(low))
    ),
    f"(?:Go after|Play high to protect) this trick: the {PRIZE} is in it": lambda p, name: (
        p.heads(p.card) and any(p.is_called(name, card) for card in p.table)
    ),
    f"Keep {CARD} as a guard for your {PRIZE}": guards,
    f"Lead a sure winner: if the {PRIZE} falls, it is yours": lambda p, name: (
        not p.trick and p.is_top(p.card) and p.carrier(name) in p.unseen
    ),
    f"Play above the {PRIZE}, so that it cannot take this trick": lambda p, name: (
        p.carrier(name) in p.unseen
        and not p.beats(p.carrier(name), p.card)
        and p.beats(p.carrier(name), p.winning(p.other)[1])
    ),
    f"Keep {CARD} to win the {PRIZE} when it falls": lambda p, kept, name: (
        p.keeps(kept) and p.carrier(name) in p.unseen and p.beats(p.other, p.carrier(name))
    ),
    # The trick
    "Draw their trumps": lambda p: not p.trick and p.card in p.trumps and p.trumps_are_out,
    "Draw their trumps (?:while you hold the best one|with one that cannot be beaten)": lambda p: (
        not p.trick and p.is_top(p.card) and p.trumps_are_out
    ),
    "Lead a trump, so that they cannot win the trick cheaply": lambda p: (
        not p.trick and p.card in p.trumps
    ),
    "Lead high, so that they cannot win the trick cheaply": lambda p: (
        not p.trick and p.height(p.card) > p.height(p.other)
    ),
    f"Lead {CARD}: only a trump can beat it": lambda p, card: (
        not p.trick and code(card) == p.card and is_best_of_its_suit(p)
    ),
    f"Lead {SUIT}: your partner has none, and may play anything": lambda p, suit: (
        have_none(p, suit) & p.ours
    ),
    f"Lead {SUIT}: an opponent has none, and needs a trump to win": lambda p, suit: (
        have_none(p, suit) & p.theirs
    ),
    f"Lead a plain card, and keep {CARD} to trump with later": lambda p, kept: (
        not p.trick and p.keeps(kept) and p.other in p.trumps and p.card not in p.trumps
    ),
    f"Lead low, and keep {CARD} to win a later trick": lambda p, kept: (
        not p.trick and p.keeps(kept) and p.height(p.card) < p.height(p.other)
    ),
    f"Lead low, and let the called {CARD} win": lambda p, called: (
        code(called) == str(p.view.hand.called)
        and code(called) in p.unseen
        and p.beats(code(called), p.card)
    ),
    "Give up the lead, so that others must play before you": lambda p: (
        not p.trick and not p.is_top(p.card)
    ),
    f"{CARD} cannot win this trick, so keep it for a later one": lambda p, kept: (
        p.keeps(kept) and not p.heads(p.other)
    ),
    f"Play just high enough, and keep {CARD} for a later trick": lambda p, kept: (
        p.keeps(kept) and p.heads(p.card) and p.height(p.card) < p.height(p.other)
    ),
    f"Your partner is winning, so keep {CARD} for a later trick": lambda p, kept: (
        p.keeps(kept) and p.partner_heads and not p.heads(p.card)
    ),
    f"Let this one go, and keep {CARD} for a later trick": lambda p, kept: (
        p.keeps(kept) and p.opponent_heads and p.heads(p.other) and not p.heads(p.card)
    ),
    "Play high, so that those after you cannot win cheaply": lambda p: (
        p.heads(p.card)
        and p.opponent_may_play
        and (not p.heads(p.other) or p.height(p.card) > p.height(p.other))
    ),
    "Take the trick: every pip counts toward Game": lambda p: (
        p.heads(p.card) and "game" in p.rules.points and any(map(pips, [p.card, *p.table]))
    ),
    "Take the trick, so that you lead to the next one": lambda p: p.trick and p.heads(p.card),
    "Stay off lead, so that others must play before you": lambda p: (
        p.heads(p.other) and not (p.heads(p.card) and p.is_top(p.card))
    ),
}


def check_hint(view, ended, hint):
    """Assert that the hint's idea, if it has one, is true of its move and one of the others."""
    if hint.idea:
        check_idea(hint.reason, view, ended, hint.action, *(o.action for o in hint.options[1:]))


def check_idea(reason, view, ended, better, *rivals):
    """Assert that the first sentence of a reason is true, and return the pattern that it fits."""
    words = reason.split(".")[0]
    if words.startswith("Save Low: "):
        assert re.search(CARD, words)
        words = words.removeprefix("Save Low: ")
    words = words[0].upper() + words[1:]
    (found,) = filter(None, (re.fullmatch(pattern, words) for pattern in CLAIMS))
    positions = [Position(view, ended, better, worse) for worse in rivals]
    is_true = any(CLAIMS[found.re.pattern](position, *found.groups()) for position in positions)
    assert is_true, (words, better, rivals, view.cards, view.hand.actions, view.rules)
    return found.re.pattern
