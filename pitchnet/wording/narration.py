"""Cards, moves and results as people read them. Plain mode, the screens and replays share them."""

from collections.abc import Iterable, Sequence
from typing import Final

from pitchnet.actions import MOON, Action, Bid, Call, Discard, Misdeal, NameTrump, Out, Pass, Play
from pitchnet.cards import HIDDEN, SUIT_NAMES, Card
from pitchnet.engine import Award, Cards, Hand, HandResult, Trick, pips_by_side
from pitchnet.rules import POINTS, Rules
from pitchnet.rules.labels import POINT_LABELS
from pitchnet.wording.text import counted, listed

_SUIT_ORDER: Final = "SHCD"
_COMPASS: Final = {
    2: "South North",
    3: "South West East",
    4: "South West North East",
    5: "South West Northwest Northeast East",
    6: "South Southwest Northwest North Northeast Southeast",
}


def in_order(cards: Iterable[Card], hand: Hand) -> Cards:
    """Trumps first, then the suits in alternate colours, each from high to low."""
    held = list(cards)
    trumps = [card for card in reversed(hand.trumps.order) if card in held] if hand.trump else []
    start = _SUIT_ORDER.index(hand.trump or "S")
    suits = ["", *_SUIT_ORDER[start:], *_SUIT_ORDER[:start]]
    plain = sorted(
        (card for card in held if card not in trumps),
        key=lambda card: (suits.index(card.suit), -card if card.suit else card),
    )
    return (*trumps, *plain)


def pretty_cards(cards: Sequence[Card]) -> str:
    return " ".join(card.pretty for card in cards)


def bid_words(rules: Rules, bid: int) -> str:
    """`3`, `5 (smudge)` or `the moon`."""
    if bid == MOON:
        return "the moon"
    return f"{bid} (smudge)" if bid > rules.total_points else str(bid)


def move_words(action: Action) -> str:
    """The action as it can be typed, with suit signs."""
    match action:
        case Play(card):
            return f"play {card.pretty}"
        case Call(card):
            return f"call {card.pretty}"
        case Discard(cards):
            return f"discard {pretty_cards(cards)}".strip()
        case NameTrump(suit):
            return f"trump {SUIT_NAMES[suit]}"
    return str(action)


def move_noun(rules: Rules, action: Action) -> str:
    """Name a move that was made: `K♠`, `the bid of 3` or `the pass`."""
    match action:
        case Play(card):
            return card.pretty
        case Bid(value):
            return f"the bid of {bid_words(rules, value)}"
        case NameTrump(suit):
            return f"the choice of {SUIT_NAMES[suit]}"
        case Discard():
            return "the discard"
    return f"the {action}"


def is_dealt_again(result: HandResult | None) -> bool:
    """Say whether the next deal has this hand's number. None is a void hand.

    Where the length of the game is fixed, a hand that is thrown in does not count either.
    """
    return result is None or (result.hand.rules.hands > 0 and result.hand.auction.high is None)


def hand_number(earlier: Iterable[HandResult | None]) -> int:
    """Give the number by which people know the hand that follows these."""
    return 1 + sum(not is_dealt_again(result) for result in earlier)


def progress_words(rules: Rules, number: int) -> str:
    """`hand 3 of 8`, where the length of the game is fixed."""
    if number > rules.hands:
        return f"hand {number}, a tie-break"
    return f"hand {number} of {rules.hands}"


class Narrator:
    """Tells a game to the player at seat `reader`, who is "you", or to an onlooker.

    `names` are by seat and already clean. Without them the seats take compass names.
    """

    def __init__(self, rules: Rules, names: Sequence[str] = (), reader: int | None = None) -> None:
        self.rules = rules
        self.names = tuple(names) or tuple(_COMPASS[rules.players].split())
        self.reader = reader

    def seat(self, seat: int, *, capital: bool = True) -> str:
        if seat == self.reader:
            return "You" if capital else "you"
        return self.names[seat]

    def side(self, side: int, *, capital: bool = True) -> str:
        """`Ben and Dev`, `You and Cleo`, or one name where each plays alone."""
        return self._together(self.rules.seats_of(side), capital)

    def camp(self, hand: Hand, camp: int, *, capital: bool = True) -> str:
        """As `side`, for those who play together in this hand."""
        return self._together(hand.seats_with(camp), capital)

    def _together(self, seats: Iterable[int], capital: bool) -> str:
        ordered = sorted(seats, key=lambda seat: seat != self.reader)
        return listed([self.seat(seat, capital=capital) for seat in ordered])

    def action(self, before: Hand, action: Action) -> str:
        """What the seat on turn in `before` did. A discard shows only the cards that it names."""
        who = self.seat(before.turn)
        match action:
            case Pass():
                return f"{who} passed."
            case Bid(value) if value == before.auction.high:
                return f"{who} stole the bid at {bid_words(self.rules, value)}."
            case Bid(value):
                stuck = ", stuck as dealer," if before.auction.is_stuck(self.rules) else ""
                return f"{who}{stuck} bid {bid_words(self.rules, value)}."
            case Misdeal():
                return f"{who} claimed a misdeal."
            case NameTrump(suit):
                return f"{who} named {SUIT_NAMES[suit]} as trump."
            case Call(card):
                return f"{who} called {card.pretty}: whoever holds it is the partner."
            case Discard(cards):
                return self._discard(before, cards)
            case Play(card) if before.trump is None:
                return f"{who} led {card.pretty}, so {SUIT_NAMES[card.suit]} are trump."
            case Play(card):
                verb = "played" if before.trick else "led"
                added = card in before.trumps and card.suit != before.trump
                return f"{who} {verb} {card.pretty}{' (a trump)' if added else ''}."
            case Out():
                return f"{who} went out, with no trump left."

    def take_back(self, seat: int, action: Action) -> str:
        move = move_noun(self.rules, action)
        return f"{self.seat(seat)} took back {move}, and play returns to that turn."

    def _discard(self, before: Hand, cards: tuple[Card, ...]) -> str:
        thrown = counted(len(cards), "card") if HIDDEN in cards else pretty_cards(cards)
        sentence = f"{self.seat(before.turn)} discarded {thrown or 'nothing'}"
        for seat, count in before.draws(len(cards)):
            if count and seat != before.turn:
                took = "robbed the pack" if self.rules.exchange == "rob" else "took the stock"
                sentence += f". {self.seat(seat)} {took}, {counted(count, 'card')}"
            elif count:
                sentence += f" and drew {count}"
        return f"{sentence}."

    def trick(self, trick: Trick) -> str:
        card = dict(trick.plays)[trick.winner]
        return f"{self.seat(trick.winner)} took the trick with {card.pretty}."

    def step(self, before: Hand, action: Action) -> list[str]:
        """The action, and what it settled: the auction, the kitty, the partner or a trick."""
        after = before.after(action)
        lines = [self.action(before, action)]
        if before.phase == "bid" != after.phase and after.auction.high is not None:
            bid = bid_words(self.rules, after.auction.high)
            lines.append(f"{self.seat(after.pitcher)} won the bidding with {bid}.")
        if not isinstance(action, Discard) and after.stock < before.stock:
            kitty = counted(self.rules.kitty, "card")
            lines.append(f"{self.seat(after.pitcher)} took the kitty, {kitty}.")
        if after.called is not None and after.camps_known and not before.camps_known:
            lines.append(self.partnership(after))
        return lines + [self.trick(trick) for trick in after.tricks[len(before.tricks) :]]

    def partnership(self, hand: Hand) -> str:
        """What all may know of the called card. Ask only once one has been called."""
        assert hand.called is not None
        card, pitcher = hand.called.pretty, self.seat(hand.pitcher, capital=False)
        if not hand.camps_known:
            return f"The called card is {card}, and it has not been played yet."
        if hand.partner is not None:
            return f"{self.camp(hand, hand.pitcher)} are partners, through {card}."
        plays = "play" if hand.pitcher == self.reader else "plays"
        holder = self.seat(hand.pitcher) if hand.called in hand.played else "Nobody"
        return f"{holder} held the called {card}, so {pitcher} {plays} alone."

    def story(self, hand: Hand, start: int = 0) -> list[str]:
        """`step` for each of `hand.actions[start:]`: all that a reader has not yet been told."""
        lines: list[str] = []
        before = Hand.start(self.rules, hand.dealer)
        for index, (_, action) in enumerate(hand.actions):
            if index >= start:
                lines += self.step(before, action)
            before = before.after(action)
        return lines

    def result(self, result: HandResult) -> list[str]:
        """Each point and why it went where it did, the bid, the score, and any winner."""
        lines = []
        if result.hand.auction.bidder is not None:
            lines = [self.point(result.hand, name, award) for name, award in result.awards.items()]
        lines += [self.verdict(result), self.scores(result.scores)]
        return lines if result.winner is None else [*lines, self.winner(result.winner)]

    def point(self, hand: Hand, name: str, award: Award) -> str:
        """`Low to you and Cleo: you took 2♠, the lowest trump played.`"""
        worth = POINTS[name].worth
        label = POINT_LABELS[name] + (f" ({worth})" if worth > 1 else "")
        side = "nobody" if award.side is None else self.camp(hand, award.side, capital=False)
        return f"{label} to {side}: {self.reason(hand, name, award)}."

    def reason(self, hand: Hand, name: str, award: Award) -> str:
        """The clause of `point` that says why."""
        if name == "game":
            return _game_reason(hand, award)
        if award.card is None or award.played_by is None or award.taken_by is None:
            card = hand.trumps.point_cards.get(name) if hand.trump else None
            if card is not None:
                return f"{card.pretty} was not played"
            return "a joker is never Low" if _has_a_lowest_joker(hand) else "no trump was played"
        rank = {"high": ", the highest trump played", "low": ", the lowest trump played"}
        if _has_a_lowest_joker(hand):
            rank["low"] = ", the lowest trump but for jokers"
        player = self.seat(award.played_by, capital=False)
        if name == "low" and self.rules.low == "held":
            return f"{player} held {award.card.pretty}{rank[name]}"
        source = f" from {player}" if award.played_by != award.taken_by else ""
        taker = self.seat(award.taken_by, capital=False)
        return f"{taker} took {award.card.pretty}{source}{rank.get(name, '')}"

    def verdict(self, result: HandResult) -> str:
        """Tell how the bid fared, and why the winner won if the scores do not show it."""
        return " ".join(filter(None, [self._bid_outcome(result), self._who_goes_out(result)]))

    def _who_goes_out(self, result: HandResult) -> str:
        """Explain a win at the target by a side that is level with another, or behind it."""
        hand = result.hand
        winner = result.winner
        target = self.rules.target
        if winner is None or not result.made or not self.rules.worth_of(hand.auction.high or 0):
            return ""
        level = [side for side, score in enumerate(result.scores) if score >= result.scores[winner]]
        if len(level) == 1:
            return ""
        if hand.called is None:
            return f"When more than one side reaches {target}, the bidders go out first."
        if winner == hand.pitcher and hand.partner in level:
            return f"Both reached {target}, and the pitcher goes out before the partner."
        who = "pitcher" if winner == hand.pitcher else "pitcher's partner"
        return f"When more than one player reaches {target}, the {who} goes out before a defender."

    def _bid_outcome(self, result: HandResult) -> str:
        hand, rules = result.hand, self.rules
        bid = hand.auction.high
        if bid is None:
            seat, last = hand.actions[-1]
            cause = (
                f"{self.seat(seat)} claimed a misdeal" if last == Misdeal() else "Everyone passed"
            )
            return f"{cause}, so the hand is thrown in."
        bidders = hand.camp_of(hand.pitcher)
        taken, worth = result.taken[bidders], rules.worth_of(bid)
        told = f"{self.camp(hand, bidders)} bid {bid_words(rules, bid)} and took {taken}"
        if not worth:
            if not result.made:
                return f"{told} of {rules.total_points}, which loses the game."
            prize = "brings the score up to zero" if result.gain else "wins the game"
            return f"{told}, every point, which {prize}."
        is_smudge = rules.total_points < bid < MOON
        if result.made:
            tricks = " and every trick" if is_smudge else ""
            return f"{told}{tricks}: made, scoring {result.gain}."
        tricks = ", but not every trick" if taken == rules.total_points else ""
        others = "Each defender" if hand.called is not None else "Every other side"
        bonus = f" {others} adds {worth}." if rules.set_bonus else ""
        return f"{told}{tricks}: set, losing {worth}.{bonus}"

    def scores(self, scores: Sequence[int]) -> str:
        by_side = (f"{self.side(side, capital=False)} {n}" for side, n in enumerate(scores))
        return f"Score: {'; '.join(by_side)}."

    def winner(self, side: int | None) -> str:
        return f"{'Nobody' if side is None else self.side(side)} won the game."


def _has_a_lowest_joker(hand: Hand) -> bool:
    """Whether a joker has been played under rules that rank it below the two."""
    return hand.rules.jokers == "lowest" and any(not card.rank for card in hand.played)


def _game_reason(hand: Hand, award: Award) -> str:
    by_side = pips_by_side(hand)
    best, *others = sorted((by_side[camp] for camp in hand.camps), reverse=True)
    pips = counted(best, "pip")
    if best > others[0]:
        return f"{pips} against {listed([str(count) for count in others])}"
    broken = "" if award.side is None else ", which goes to the first tied side from the pitcher"
    return f"a tie at {pips}{broken}"
