"""The options that make up a set of rules. A `Rules` that exists is one that can be played."""

from collections.abc import Iterator
from functools import cached_property
from typing import Final, Literal

from msgspec import Struct

from pitchnet.actions import MOON
from pitchnet.cards import HIGH_JOKER, LOW_JOKER, RANKS, Card
from pitchnet.errors import RulesError

KEPT_CARDS: Final = 6
"""What every exchange but `draw` leaves in each hand."""
MAX_TARGET: Final = 10_000
MAX_HANDS: Final = 1000


class Point(Struct, frozen=True):
    """What a point is worth, and the card that carries it if it is always the same one."""

    worth: int
    rank: str = ""
    off: bool = False
    joker: Card | None = None


POINTS: Final = {
    "high": Point(1),
    "low": Point(1),
    "jack": Point(1, "J"),
    "game": Point(1),
    "off_jack": Point(1, "J", off=True),
    "high_joker": Point(1, joker=HIGH_JOKER),
    "low_joker": Point(1, joker=LOW_JOKER),
    "ten": Point(1, "T"),
    "three": Point(3, "3"),
    "five": Point(5, "5"),
    "off_ace": Point(1, "A", off=True),
    "off_three": Point(3, "3", off=True),
    "off_five": Point(5, "5", off=True),
    "nine": Point(9, "9"),
}


class Rules(Struct, frozen=True, forbid_unknown_fields=True, cache_hash=True, dict=True):
    """Every option, with the values of the `family` preset as defaults."""

    players: int = 4
    teams: bool = True
    ranks: str = RANKS
    deal: int = 6
    points: tuple[str, ...] = ("high", "low", "jack", "game")
    low: Literal["taken", "held"] = "taken"
    game_tie: Literal["nobody", "bidder"] = "nobody"
    min_bid: int = 2
    auction: Literal["once", "open"] = "once"
    steal: bool = False
    all_pass: Literal["stick", "redeal"] = "stick"
    smudge: bool = False
    moon: bool = False
    trump: Literal["lead", "named"] = "lead"
    first_lead: Literal["trump", "any"] = "trump"
    exchange: Literal["none", "draw", "discard", "refill", "trim", "rob"] = "none"
    follow: Literal["suit-or-trump", "suit", "suit-then-trump", "trumps-only"] = "suit-or-trump"
    set_bonus: bool = False
    target: int = 12
    win: Literal["bidder-first", "made-bid", "highest"] = "bidder-first"
    hands: int = 0
    kitty: int = 0
    kitty_taken: Literal["before-trump", "after-trump"] = "before-trump"
    partner: Literal["none", "called"] = "none"
    team_size: int = 2
    misdeal: bool = False
    lose_at: int = 0
    pitcher_scores: Literal["taken", "bid"] = "taken"
    defenders_score: bool = True
    moon_worth: int = 0
    jokers: Literal["ranked", "first-played", "lowest"] = "ranked"

    def __post_init__(self) -> None:
        for check in (_bad_values, _bad_sides, _clashes, _shortages):
            for reason in check(self):
                raise RulesError(reason)

    @property
    def sides(self) -> int:
        """How many scores are kept. For who plays with whom in one hand, ask `Hand.camp_of`."""
        return self.players // self.team_size if self.teams else self.players

    def side_of(self, seat: int) -> int:
        return seat % self.sides

    def seats_of(self, side: int) -> range:
        return range(side, self.players, self.sides)

    def left_of(self, seat: int) -> int:
        return (seat + 1) % self.players

    def clockwise_from(self, seat: int) -> list[int]:
        return [(seat + step) % self.players for step in range(self.players)]

    def sides_from(self, seat: int) -> list[int]:
        """Every side once, clockwise, beginning with this seat's."""
        return [self.side_of(seat + step) for step in range(self.sides)]

    @cached_property
    def total_points(self) -> int:
        return sum(POINTS[name].worth for name in self.points)

    @cached_property
    def bids(self) -> tuple[int, ...]:
        """Every bid, lowest first."""
        numbers = range(self.min_bid, self.total_points + self.smudge + 1)
        return (*numbers, MOON) if self.moon else tuple(numbers)

    def worth_of(self, bid: int) -> int:
        """What a set costs on this bid. A moon that ends the game is worth 0."""
        return self.moon_worth if bid == MOON else bid

    @property
    def refills(self) -> bool:
        """Whether seats keep only their trumps, and one of them takes the rest of the stock."""
        return self.exchange in ("refill", "rob")

    @property
    def limits_discards(self) -> bool:
        """Whether plain cards must be discarded first, and point trumps last."""
        return self.refills or self.exchange == "trim"

    @property
    def joker_cards(self) -> tuple[Card, ...]:
        """The jokers that are in the deck."""
        listed = (POINTS[name].joker for name in self.points)
        return tuple(sorted(joker for joker in listed if joker is not None))

    @cached_property
    def deck(self) -> tuple[Card, ...]:
        """The cards in use, in their public order."""
        plain = (card for card in map(Card, range(52)) if card.rank in self.ranks)
        return (*plain, *self.joker_cards)

    def in_deck(self, card: Card) -> bool:
        return card.rank in self.ranks if card.rank else card in self.joker_cards


def _bad_values(rules: Rules) -> Iterator[str]:
    if not 2 <= rules.players <= 6:
        yield "players must be from 2 to 6."
    if not rules.ranks or sum(rank in rules.ranks for rank in RANKS) != len(rules.ranks):
        yield f"ranks must be some of {RANKS}, each once."
    if not 1 <= rules.deal <= 27:
        yield "deal must be from 1 to 27 cards."
    if not rules.points or len(POINTS.keys() & rules.points) != len(rules.points):
        yield f"points must be some of {', '.join(POINTS)}, each once."
    if rules.min_bid < 1:
        yield "min_bid must be 1 or more."
    if not 1 <= rules.target <= MAX_TARGET:
        yield f"target must be from 1 to {MAX_TARGET}."
    if not 0 <= rules.hands <= MAX_HANDS:
        yield f"hands must be from 1 to {MAX_HANDS}, or 0 to play to a target."
    if rules.kitty < 0:
        yield "kitty must be a number of cards, or 0 for none."
    if rules.team_size not in (2, 3):
        yield "team_size must be 2 or 3."
    if not -MAX_TARGET <= rules.lose_at <= 0:
        yield f"lose_at must be a score from -{MAX_TARGET} to -1, or 0 for none."
    if not 0 <= rules.moon_worth <= MAX_TARGET:
        yield f"moon_worth must be from 1 to {MAX_TARGET}, or 0 for a moon that ends the game."


def _bad_sides(rules: Rules) -> Iterator[str]:
    if rules.partner == "called" and rules.teams:
        yield 'partner = "called" finds new partners in each hand, so it needs teams = false.'
    if rules.partner == "called" and rules.players < 4:
        yield f'partner = "called" needs 4 or more players, not {rules.players}.'
    if rules.teams and rules.players not in (4, 6):
        yield f"teams need 4 or 6 players, not {rules.players}. Set teams = false."
    if rules.teams and rules.team_size == 3 and rules.players != 6:
        yield f"team_size = 3 needs 6 players, not {rules.players}."
    if rules.moon and not rules.moon_worth and rules.sides != 2:
        yield (
            f"moon needs exactly two sides, and these rules have {rules.sides}. "
            "With a moon_worth above 0 it works for any number."
        )
    if rules.lose_at and rules.sides != 2:
        yield f"lose_at needs exactly two sides, and these rules have {rules.sides}."


def _clashes(rules: Rules) -> Iterator[str]:
    if rules.steal and rules.auction != "once":
        yield 'steal works only with auction = "once".'
    if rules.moon and rules.smudge:
        yield "moon and smudge cannot both be played: each is the top bid."
    if rules.kitty and rules.exchange not in ("none", "discard", "trim"):
        yield f'A kitty needs exchange = "none", "discard" or "trim", not "{rules.exchange}".'
    if rules.trump != "named":
        if rules.joker_cards:
            yield 'A joker needs trump = "named", since it has no suit to lead.'
        if rules.exchange != "none":
            yield f'exchange = "{rules.exchange}" needs trump = "named".'
        if rules.follow == "trumps-only":
            yield 'follow = "trumps-only" needs trump = "named".'
        if rules.partner == "called":
            yield 'partner = "called" needs trump = "named".'
        if rules.kitty and rules.kitty_taken == "after-trump":
            yield 'kitty_taken = "after-trump" needs trump = "named".'
    if rules.min_bid > (highest := rules.total_points + rules.smudge):
        yield f"min_bid is above the highest bid, which is {highest}."


def _shortages(rules: Rules) -> Iterator[str]:
    for name in rules.points:
        if (rank := POINTS[name].rank) not in rules.ranks:
            yield f"The point {name} needs the rank {rank}, which is not in ranks."
    if rules.exchange not in ("none", "draw") and rules.deal < KEPT_CARDS:
        yield f'exchange = "{rules.exchange}" needs a deal of {KEPT_CARDS} or more.'
    size, dealt = len(rules.deck), rules.players * rules.deal
    if dealt > size:
        yield f"A deck of {size} cards cannot deal {rules.deal} to each of {rules.players} players."
    if rules.kitty > size - dealt:
        yield f"A kitty of {rules.kitty} is larger than the stock: the deal leaves {size - dealt}."
    needed = {
        "draw": dealt,
        "refill": KEPT_CARDS * (rules.players - 1),
        "rob": KEPT_CARDS * (rules.players - 2) + 1,  # So that every seat has a card to play.
    }.get(rules.exchange, 0)
    if size - dealt < needed:
        yield (
            f'The stock could run short: exchange = "{rules.exchange}" needs {needed} cards '
            f"after the deal, which leaves {size - dealt}."
        )
