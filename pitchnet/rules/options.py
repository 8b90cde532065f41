"""`Rules`, the options that define a variant of Pitch, and the points that can be played for.

A `Rules` checks its options when it is made, so every instance can be played. docs/rules.md
describes each option in full.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Final, Literal

from msgspec import Struct

from pitchnet.actions import MOON
from pitchnet.cards import HIGH_JOKER, LOW_JOKER, RANKS, Card
from pitchnet.errors import RulesError

KEPT_CARDS: Final = 6
"""How many cards each seat keeps, in every kind of exchange but `draw`."""
MAX_TARGET: Final = 10_000
MAX_HANDS: Final = 1000


class Point(Struct, frozen=True):
    """One of the points that a hand can be played for, such as Jack.

    High, Low and Game lie on no fixed card, so they have only a `worth`.
    """

    worth: int
    rank: str = ""
    """The rank of the trump that carries the point, if it always has the same one."""
    off: bool = False
    """Whether that card is of the other suit of trump's colour, like the off-jack."""
    joker: Card | None = None
    """The joker that carries the point, if a joker does."""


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
"""Every point that `Rules.points` may list, by name."""


class Rules(Struct, frozen=True, forbid_unknown_fields=True, cache_hash=True, dict=True):
    """A playable set of rule options. Making one that cannot be played raises `RulesError`.

    The defaults are the `family` preset. The *pitcher* is the high bidder, and bidders who fall
    short of their bid are *set*.
    """

    players: int = 4
    teams: bool = True
    """Whether seats score in fixed teams of `team_size`, and not each alone."""
    ranks: str = RANKS
    """The ranks that are in the deck."""
    deal: int = 6
    """How many cards each player is dealt."""
    points: tuple[str, ...] = ("high", "low", "jack", "game")
    """The names, from `POINTS`, of the points that a hand is played for."""
    low: Literal["taken", "held"] = "taken"
    """Whether the lowest trump scores for the side that took it, or the side that played it."""
    game_tie: Literal["nobody", "bidder"] = "nobody"
    """Who scores the Game point when sides tie for the most pips."""
    min_bid: int = 2
    auction: Literal["once", "open"] = "once"
    """Whether each player speaks once, or the bidding goes round until one bidder is left."""
    steal: bool = False
    """Whether the dealer may win the auction by equalling the high bid."""
    all_pass: Literal["stick", "redeal"] = "stick"
    """Whether the dealer must bid when the others pass, or may pass and deal again."""
    smudge: bool = False
    """Whether one more than all the points may be bid, which needs every trick as well."""
    moon: bool = False
    """Whether a player may shoot the moon: a top bid that needs every point."""
    trump: Literal["lead", "named"] = "lead"
    """Whether trump is the suit of the first lead, or is named by the pitcher."""
    first_lead: Literal["trump", "any"] = "trump"
    """What the pitcher may lead after naming trump."""
    exchange: Literal["none", "draw", "discard", "refill", "trim", "rob"] = "none"
    """How players discard and draw before play."""
    follow: Literal["suit-or-trump", "suit", "suit-then-trump", "trumps-only"] = "suit-or-trump"
    """Which cards may be played to a trick."""
    set_bonus: bool = False
    """Whether the other sides score the bid when the bidders are set."""
    target: int = 12
    """The score that wins the game."""
    win: Literal["bidder-first", "made-bid", "highest"] = "bidder-first"
    """Who wins on reaching the target."""
    hands: int = 0
    """If above 0, the game lasts this many hands, and `target` is not used."""
    kitty: int = 0
    """How many extra cards the pitcher takes from the stock."""
    kitty_taken: Literal["before-trump", "after-trump"] = "before-trump"
    partner: Literal["none", "called"] = "none"
    """Whether the pitcher calls a card, whose holder is the partner for one hand."""
    team_size: int = 2
    misdeal: bool = False
    """Whether a player with worthless cards may ask for a new deal."""
    lose_at: int = 0
    """If below 0, bidders who are set down to this score lose the game."""
    pitcher_scores: Literal["taken", "bid"] = "taken"
    """Whether a made bid scores all the points taken, or only the bid."""
    defenders_score: bool = True
    """Whether the sides that did not win the auction score the points that they take."""
    moon_worth: int = 0
    """What a moon scores or costs. With 0 it wins or loses the game."""
    jokers: Literal["ranked", "first-played", "lowest"] = "ranked"
    """Where the jokers rank among the trumps."""

    def __post_init__(self) -> None:
        for check in (_bad_values, _bad_sides, _clashes, _shortages):
            for reason in check(self):
                raise RulesError(reason)

    @property
    def sides(self) -> int:
        """The number of sides, each with one score. `Hand.camp_of` gives one hand's partners."""
        return self.players // self.team_size if self.teams else self.players

    def side_of(self, seat: int) -> int:
        return seat % self.sides

    def seats_of(self, side: int) -> range:
        return range(side, self.players, self.sides)

    def left_of(self, seat: int) -> int:
        """Return the next seat clockwise."""
        return (seat + 1) % self.players

    def clockwise_from(self, seat: int) -> list[int]:
        """Return every seat in order of play, beginning with this one."""
        return [(seat + step) % self.players for step in range(self.players)]

    def sides_from(self, seat: int) -> list[int]:
        """Return every side once, clockwise, beginning with this seat's."""
        return [self.side_of(seat + step) for step in range(self.sides)]

    @cached_property
    def total_points(self) -> int:
        """The worth of all the points in one hand."""
        return sum(POINTS[name].worth for name in self.points)

    @property
    def _highest_numbered_bid(self) -> int:
        return self.total_points + 1 if self.smudge else self.total_points

    @cached_property
    def bids(self) -> tuple[int, ...]:
        """The value of every bid that these rules allow, lowest first."""
        numbers = range(self.min_bid, self._highest_numbered_bid + 1)
        return (*numbers, MOON) if self.moon else tuple(numbers)

    def worth_of(self, bid: int) -> int:
        """Return what the bidders lose if this bid is set: 0 for a moon that ends the game."""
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
        """Every card in use, in the fixed order from which a shuffle starts."""
        plain = (card for card in map(Card, range(52)) if card.rank in self.ranks)
        return (*plain, *self.joker_cards)

    def in_deck(self, card: Card) -> bool:
        """Return whether these rules use this card."""
        return card.rank in self.ranks if card.rank else card in self.joker_cards


def _bad_values(rules: Rules) -> Iterator[str]:
    """Yield a reason for each option that is out of its own range."""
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
    """Yield a reason for each option that does not fit the number of players or sides."""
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
    """Yield a reason for each pair of options that cannot be played together."""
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
    highest = rules._highest_numbered_bid
    if rules.min_bid > highest:
        yield f"min_bid is above the highest bid, which is {highest}."


def _shortages(rules: Rules) -> Iterator[str]:
    """Yield a reason for each way in which the deck lacks cards that the rules need."""
    for name in rules.points:
        rank = POINTS[name].rank
        if rank not in rules.ranks:
            yield f"The point {name} needs the rank {rank}, which is not in ranks."
    if rules.exchange not in ("none", "draw") and rules.deal < KEPT_CARDS:
        yield f'exchange = "{rules.exchange}" needs a deal of {KEPT_CARDS} or more.'
    size = len(rules.deck)
    dealt = rules.players * rules.deal
    stock = size - dealt
    if dealt > size:
        yield f"A deck of {size} cards cannot deal {rules.deal} to each of {rules.players} players."
    if rules.kitty > stock:
        yield f"A kitty of {rules.kitty} is larger than the stock: the deal leaves {stock}."
    needed = {
        "draw": dealt,
        "refill": KEPT_CARDS * (rules.players - 1),
        "rob": KEPT_CARDS * (rules.players - 2) + 1,  # So that every seat has a card to play.
    }.get(rules.exchange, 0)
    if stock < needed:
        yield (
            f'The stock could run short: exchange = "{rules.exchange}" needs {needed} cards '
            f"after the deal, which leaves {stock}."
        )
