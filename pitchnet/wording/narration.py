"""Describing cards, moves and results in English, for plain mode, the screens and replays.

The functions give short phrases. `Narrator` gives whole sentences, with the players' names.
"""

from collections.abc import Iterable, Sequence
from typing import Final

from pitchnet.actions import MOON, Action, Bid, Call, Discard, Misdeal, NameTrump, Out, Pass, Play
from pitchnet.cards import HIDDEN, SUIT_NAMES, Card
from pitchnet.engine import Award, Cards, Hand, HandResult, Trick, pips_by_side
from pitchnet.rules import POINTS, Rules
from pitchnet.rules.labels import POINT_LABELS
from pitchnet.wording.text import counted, listed

_SUIT_ORDER: Final = "SHCD"
"""The order of the suits in a sorted hand, which alternates their colours."""
_COMPASS: Final = {
    2: "South North",
    3: "South West East",
    4: "South West North East",
    5: "South West Northwest Northeast East",
    6: "South Southwest Northwest North Northeast Southeast",
}
"""The names that seats take when the players have none, by the number of players."""


def sort_for_display(cards: Iterable[Card], hand: Hand) -> Cards:
    """Sort cards for display: trumps first, then suits in alternate colours, each high to low."""
    held = list(cards)
    trumps = [card for card in reversed(hand.trumps.order) if card in held] if hand.trump else []
    start = _SUIT_ORDER.index(hand.trump or "S")
    suits = ["", *_SUIT_ORDER[start:], *_SUIT_ORDER[:start]]  # Jokers, with no suit, come first.

    def display_order(card: Card) -> tuple[int, int]:
        # The high joker has a lower number than the low joker, unlike the cards of a suit.
        return suits.index(card.suit), -card if card.suit else card

    plain = sorted((card for card in held if card not in trumps), key=display_order)
    return (*trumps, *plain)


def pretty_cards(cards: Sequence[Card]) -> str:
    """Return the cards as people read them: `A♠ 10♥`."""
    return " ".join(card.pretty for card in cards)


def bid_words(rules: Rules, bid: int) -> str:
    """Return a bid as it reads in a sentence: `3`, `5 (smudge)` or `the moon`."""
    if bid == MOON:
        return "the moon"
    return f"{bid} (smudge)" if bid > rules.total_points else str(bid)


def move_words(action: Action) -> str:
    """Return an action as a player could type it, such as `play K♠` or `trump spades`."""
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
    """Return whether the deal after this hand is shown with the same hand number.

    That is so after a void hand, whose `result` is None. In a game of a fixed number of hands, it
    is also so after a hand that was thrown in.
    """
    return result is None or (result.hand.rules.hands > 0 and result.hand.auction.high is None)


def hand_number(earlier: Iterable[HandResult | None]) -> int:
    """Return the number, from 1, that is shown for the hand which follows these results."""
    return 1 + sum(not is_dealt_again(result) for result in earlier)


def progress_words(rules: Rules, number: int) -> str:
    """Return `hand 3 of 8`, or `hand 9, a tie-break`, for a game of a fixed number of hands."""
    if number > rules.hands:
        return f"hand {number}, a tie-break"
    return f"hand {number} of {rules.hands}"


class Narrator:
    """Describes a game in sentences, for one player or for an onlooker.

    The player at seat `reader`, if there is one, is called "you". `names` are by seat, and must
    already be safe to show. Without them the seats take compass names. Where a method takes
    `capital`, it chooses between "You" and "you".
    """

    def __init__(self, rules: Rules, names: Sequence[str] = (), reader: int | None = None) -> None:
        self.rules = rules
        self.names = tuple(names) or tuple(_COMPASS[rules.players].split())
        self.reader = reader

    def seat(self, seat: int, *, capital: bool = True) -> str:
        """Return the name of the player at this seat, or "You" for the reader."""
        if seat == self.reader:
            return "You" if capital else "you"
        return self.names[seat]

    def side(self, side: int, *, capital: bool = True) -> str:
        """Return the names of a side's players: `Ben and Dev`, `You and Cleo`, or one name."""
        return self._join_names(self.rules.seats_of(side), capital)

    def camp(self, hand: Hand, camp: int, *, capital: bool = True) -> str:
        """Return the names of the players who form this camp in this hand."""
        return self._join_names(hand.seats_with(camp), capital)

    def _join_names(self, seats: Iterable[int], capital: bool) -> str:
        """List the names at these seats, with the reader first."""
        ordered = sorted(seats, key=lambda seat: seat != self.reader)
        return listed([self.seat(seat, capital=capital) for seat in ordered])

    def action(self, before: Hand, action: Action) -> str:
        """Describe an action by the seat on turn in `before`, the hand just before it.

        A face-down discard is described only by its number of cards.
        """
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
                is_joker_or_off_card = card in before.trumps and card.suit != before.trump
                note = " (a trump)" if is_joker_or_off_card else ""
                return f"{who} {verb} {card.pretty}{note}."
            case Out():
                return f"{who} went out, with no trump left."

    def take_back(self, seat: int, action: Action) -> str:
        """Say that a seat has taken back this action."""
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
        """Say who took a finished trick, and with which card."""
        card = dict(trick.plays)[trick.winner]
        return f"{self.seat(trick.winner)} took the trick with {card.pretty}."

    def step(self, before: Hand, action: Action) -> list[str]:
        """Describe an action and what it settled: the auction, kitty, partner or a trick."""
        after = before.after(action)
        lines = [self.action(before, action)]
        ended_bidding = before.phase == "bid" and after.phase != "bid"
        if ended_bidding and after.auction.high is not None:
            bid = bid_words(self.rules, after.auction.high)
            lines.append(f"{self.seat(after.pitcher)} won the bidding with {bid}.")
        if not isinstance(action, Discard) and after.stock < before.stock:
            kitty = counted(self.rules.kitty, "card")
            lines.append(f"{self.seat(after.pitcher)} took the kitty, {kitty}.")
        if after.called is not None and after.camps_known and not before.camps_known:
            lines.append(self.partnership(after))
        new_tricks = after.tricks[len(before.tricks) :]
        return lines + [self.trick(trick) for trick in new_tricks]

    def partnership(self, hand: Hand) -> str:
        """Say what everyone knows about the called partner. A card must have been called."""
        assert hand.called is not None
        card = hand.called.pretty
        pitcher = self.seat(hand.pitcher, capital=False)
        if not hand.camps_known:
            return f"The called card is {card}, and it has not been played yet."
        if hand.partner is not None:
            return f"{self.camp(hand, hand.pitcher)} are partners, through {card}."
        plays = "play" if hand.pitcher == self.reader else "plays"
        holder = self.seat(hand.pitcher) if hand.called in hand.played else "Nobody"
        return f"{holder} held the called {card}, so {pitcher} {plays} alone."

    def all_steps(self, hand: Hand, start: int = 0) -> list[str]:
        """Describe a hand's actions so far, as `step` does, from the one at index `start`."""
        lines: list[str] = []
        before = Hand.start(self.rules, hand.dealer)
        for index, (_, action) in enumerate(hand.actions):
            if index >= start:
                lines += self.step(before, action)
            before = before.after(action)
        return lines

    def result(self, result: HandResult) -> list[str]:
        """Describe a finished hand: each point, how the bid fared, the score, and any winner."""
        lines = []
        if result.hand.auction.bidder is not None:
            lines = [self.point(result.hand, name, award) for name, award in result.awards.items()]
        lines += [self.verdict(result), self.scores(result.scores)]
        return lines if result.winner is None else [*lines, self.winner(result.winner)]

    def point(self, hand: Hand, name: str, award: Award) -> str:
        """Say who got one point, and why: `Jack to you and Cleo: you took J♠ from Ben.`"""
        worth = POINTS[name].worth
        label = POINT_LABELS[name] + (f" ({worth})" if worth > 1 else "")
        side = "nobody" if award.side is None else self.camp(hand, award.side, capital=False)
        return f"{label} to {side}: {self.reason(hand, name, award)}."

    def reason(self, hand: Hand, name: str, award: Award) -> str:
        """Return a clause that says why the named point went where it did."""
        if name == "game":
            return _game_point_reason(hand, award)
        if award.card is None or award.played_by is None or award.taken_by is None:
            card = hand.trumps.point_cards.get(name) if hand.trump else None
            if card is not None:
                return f"{card.pretty} was not played"
            return "a joker is never Low" if _has_a_lowest_joker(hand) else "no trump was played"
        notes = {"high": ", the highest trump played", "low": ", the lowest trump played"}
        if _has_a_lowest_joker(hand):
            notes["low"] = ", the lowest trump but for jokers"
        note = notes.get(name, "")
        player = self.seat(award.played_by, capital=False)
        if name == "low" and self.rules.low == "held":
            return f"{player} held {award.card.pretty}{note}"
        source = f" from {player}" if award.played_by != award.taken_by else ""
        taker = self.seat(award.taken_by, capital=False)
        return f"{taker} took {award.card.pretty}{source}{note}"

    def verdict(self, result: HandResult) -> str:
        """Say how the bid fared, and why the winner won if the scores do not show it."""
        return " ".join(filter(None, [self._bid_outcome(result), self._who_goes_out(result)]))

    def _who_goes_out(self, result: HandResult) -> str:
        """Explain a win at the target by a side that is level with another, or behind it."""
        hand = result.hand
        winner = result.winner
        target = self.rules.target
        if winner is None or not result.made:
            return ""
        if not self.rules.worth_of(hand.auction.high or 0):
            return ""  # A moon won the game outright, whatever the scores.
        winning_score = result.scores[winner]
        contenders = [side for side, score in enumerate(result.scores) if score >= winning_score]
        if len(contenders) == 1:
            return ""
        if hand.called is None:
            return f"When more than one side reaches {target}, the bidders go out first."
        if winner == hand.pitcher and hand.partner in contenders:
            return f"Both reached {target}, and the pitcher goes out before the partner."
        who = "pitcher" if winner == hand.pitcher else "pitcher's partner"
        return f"When more than one player reaches {target}, the {who} goes out before a defender."

    def _bid_outcome(self, result: HandResult) -> str:
        """Describe how the bid fared and what that scored, or why nobody pitched."""
        hand = result.hand
        rules = self.rules
        bid = hand.auction.high
        if bid is None:
            seat, last_action = hand.actions[-1]
            if last_action == Misdeal():
                return f"{self.seat(seat)} claimed a misdeal, so the hand is thrown in."
            return "Everyone passed, so the hand is thrown in."
        bidders = hand.camp_of(hand.pitcher)
        taken = result.taken[bidders]
        worth = rules.worth_of(bid)
        opening = f"{self.camp(hand, bidders)} bid {bid_words(rules, bid)} and took {taken}"
        stakes_the_game = worth == 0
        if stakes_the_game:
            if not result.made:
                return f"{opening} of {rules.total_points}, which loses the game."
            prize = "brings the score up to zero" if result.gain else "wins the game"
            return f"{opening}, every point, which {prize}."
        is_smudge = rules.total_points < bid < MOON
        if result.made:
            tricks = " and every trick" if is_smudge else ""
            return f"{opening}{tricks}: made, scoring {result.gain}."
        tricks = ", but not every trick" if taken == rules.total_points else ""
        others = "Each defender" if hand.called is not None else "Every other side"
        bonus = f" {others} adds {worth}." if rules.set_bonus else ""
        return f"{opening}{tricks}: set, losing {worth}.{bonus}"

    def scores(self, scores: Sequence[int]) -> str:
        """State every side's score: `Score: you and Cleo 7; Ben and Dev 4.`"""
        parts = [f"{self.side(side, capital=False)} {score}" for side, score in enumerate(scores)]
        return f"Score: {'; '.join(parts)}."

    def winner(self, side: int | None) -> str:
        """Say which side won the game, or that nobody did."""
        return f"{'Nobody' if side is None else self.side(side)} won the game."


def _has_a_lowest_joker(hand: Hand) -> bool:
    """Return whether a joker has been played under rules that rank it below the two."""
    return hand.rules.jokers == "lowest" and any(not card.rank for card in hand.played)


def _game_point_reason(hand: Hand, award: Award) -> str:
    by_side = pips_by_side(hand)
    best, *others = sorted((by_side[camp] for camp in hand.camps), reverse=True)
    pips = counted(best, "pip")
    if best > others[0]:
        return f"{pips} against {listed([str(count) for count in others])}"
    tie_break = "" if award.side is None else ", which goes to the first tied side from the pitcher"
    return f"a tie at {pips}{tie_break}"
