"""From keys and clicks to one legal action: a bid, a trump, a call, a discard or a card.

Only Enter or a click makes a move; every other key selects. That is what lets a digit be both a
place in the hand (`3`) and the start of a card (`3h`). A suit letter is a suit straight after a
rank and while trump is being named, but `h` by itself is always left for the hint.
"""

from collections.abc import Callable, Mapping
from math import inf
from typing import Final

from pitchnet.actions import MOON, Action, Bid, Call, Discard, Misdeal, NameTrump, Out, Pass, Play
from pitchnet.cards import RANKS, SUIT_NAMES, SUIT_SIGNS, SUITS, Card, parse_card
from pitchnet.engine import Cards, View, playable
from pitchnet.errors import IllegalActionError
from pitchnet.wording.narration import in_order
from pitchnet.wording.text import counted

_RANK_KEYS: Final = (*"23456789", "10", *"jqka")
_SUIT_KEYS: Final = {key: suit for suit, sign in SUIT_SIGNS.items() for key in (suit.lower(), sign)}
_TRUMP_KEYS: Final = {key: suit for key, suit in _SUIT_KEYS.items() if key != "h"}
_TRUMP_KEYS.update(zip("1234", SUITS, strict=True))
_STEPS: Final = {"left": -1, "s-tab": -1, "right": 1, "tab": 1}


class Picker:
    """For the seat on turn in `view`. `on_action` gets only legal actions."""

    def __init__(
        self, view: View, on_action: Callable[[Action], object], *, confirm: bool = False
    ) -> None:
        self.view = view
        self.cards = in_order(view.cards, view.hand)
        self.chances: Mapping[int, float] = {}
        """Of making each bid, to show under its button."""
        self.refusal = ""
        """Why the last try was not allowed."""
        self.typed = ""
        self.confirming: Action | None = None
        self._on_action, self._confirm = on_action, confirm
        self.marked: set[Card] = set()
        """The cards to be discarded."""
        self.free: Cards = ()
        """The cards that may be played, or marked and unmarked."""
        self.buttons: tuple[Action, ...] = ()
        if self.discarding:
            self.marked = _cheapest_discard(view)
            self.free = tuple(card for card in self.cards if card in view.discard_choice.may)
        else:
            self.free = tuple(card for card in self.cards if Play(card) in view.legal)
            self.buttons = () if self.free else view.legal
        self._options: tuple[Action, ...] = self.buttons or tuple(map(Play, self.free))
        self.selected: Action | None = next(iter(self._options), None)
        """While discarding, a `Play` stands for the card under the cursor."""
        if view.hand.phase == "call":
            own = [Call(card) for card in view.cards]
            self.selected = next((call for call in self.buttons if call not in own), self.selected)
        elif view.hand.trump is None and view.hand.phase in ("trump", "play"):
            # A hasty Enter should not make trump of a suit that the pitcher never meant.
            best = _top_of_longest_suit(self.cards)
            self.selected = NameTrump(best.suit or "S") if self.buttons else Play(best)

    @property
    def discarding(self) -> bool:
        return self.view.hand.phase == "discard"

    @property
    def cursor(self) -> Card | None:
        return self.selected.card if isinstance(self.selected, Play) else None

    @property
    def action(self) -> Action | None:
        """What Enter would do."""
        if self.discarding:
            return Discard(tuple(card for card in self.cards if card in self.marked))
        return self.selected

    def select(self, action: Action) -> None:
        """Make ready this move, as a hint does."""
        self._clear()
        if isinstance(action, Discard):
            self.marked = set(action.cards)
        else:
            self.selected = action

    def key(self, key: str) -> bool:
        """Whether the key was for the picker."""
        key, typed = key.lower(), self.typed
        if key == "enter":
            self.submit()
            return True
        busy = bool(typed or self.confirming)
        self._clear()
        if key in _STEPS and self._options:
            self._step(_STEPS[key])
        elif key in ("home", "end") and self._options:
            self.selected = self._options[-(key == "end")]
        elif key in ("space", "up", "down") and self.discarding and self.cursor is not None:
            self._toggle(self.cursor)
        elif key in ("escape", "backspace"):
            return busy
        elif self.view.hand.phase == "bid":
            return self._type_bid(typed, key)
        elif self.view.hand.phase == "trump":
            return self._type_suit(key)
        elif self.view.hand.phase == "call":
            return self._type_call(typed, key)
        else:
            return self._type_card(typed, key)
        return True

    def click(self, target: Action) -> None:
        """A button, or a card as a `Play`."""
        if self.discarding and isinstance(target, Play):
            self._clear()
            self.selected = target
            self._toggle(target.card)
        else:
            self.selected = self.selected if self.discarding else target
            self.submit()

    def submit(self) -> None:
        action, confirmed = self.action, self.confirming
        if action is None:
            self.refusal, self.typed = self.refusal or "Choose with the arrow keys first.", ""
            return
        self._clear()
        if not self._allows(action):
            return
        if self._confirm and action != confirmed:
            self.confirming = action
        else:
            self._on_action(action)

    def _allows(self, action: Action) -> bool:
        try:
            self.view.check(action)
        except IllegalActionError as error:
            self.refusal = str(error)
            return False
        return True

    def _clear(self) -> None:
        self.typed, self.refusal, self.confirming = "", "", None

    def _step(self, step: int) -> None:
        options = self._options
        if self.selected in options:
            self.selected = options[(options.index(self.selected) + step) % len(options)]
        else:
            self.selected = options[-(step < 0)]

    def _toggle(self, card: Card) -> None:
        if card in self.free:
            self.marked ^= {card}
        elif card == self.view.hand.called:
            self.refusal = f"You must keep {card.pretty}, the called card."
        elif self.view.rules.limits_discards:
            self.refusal = (
                f"You must {'discard' if card in self.marked else 'keep'} {card.pretty}: "
                "plain cards go first, and point trumps last."
            )

    def _type_bid(self, typed: str, key: str) -> bool:
        if key.isascii() and key.isdigit():
            longer = typed and int(typed + key) in self.view.rules.bids and len(typed) == 1
            self.typed = typed + key if longer else key
            self.selected = Bid(int(self.typed))
        elif key == "p":
            self.selected = Pass()
        elif key == "m" and Misdeal() in self.buttons and self.selected != Misdeal():
            self.selected = Misdeal()
        elif key == "m" and (self.view.rules.moon or Misdeal() in self.buttons):
            self.selected = Bid(MOON) if self.view.rules.moon else Misdeal()
        else:
            return False
        return True

    def _type_suit(self, key: str) -> bool:
        if key in _TRUMP_KEYS:
            self.selected = NameTrump(_TRUMP_KEYS[key])
        return key in _TRUMP_KEYS

    def _type_call(self, typed: str, key: str) -> bool:
        """A rank selects that trump. Typed again it selects the off card, or for `j` a joker."""
        rank = "10" if key in ("1", "0") else key
        if typed in _RANK_KEYS and key in _SUIT_KEYS:
            self.selected = Call(parse_card(typed + key))
            self._allows(self.selected)
        elif rank in _RANK_KEYS:
            order = reversed(self.view.hand.trumps.order)
            letter = rank.upper().replace("10", "T")
            calls: list[Action | None] = [Call(c) for c in order if (c.rank or "J") == letter]
            again = typed == rank and self.selected in calls[:-1]
            place = calls.index(self.selected) + 1 if again else 0
            self.typed, self.selected = rank, calls[place] if calls else None
        else:
            return False
        return True

    def _type_card(self, typed: str, key: str) -> bool:
        if typed in _RANK_KEYS and key in _SUIT_KEYS:
            self._name(parse_card(typed + key))
        elif typed == key == "j" and (jokers := [card for card in self.cards if not card.rank]):
            self._name(jokers[self.cursor == jokers[0] and len(jokers) > 1])
            self.typed = key
        elif key.isascii() and key.isdigit():
            longer = typed.isdigit() and 10 <= int(typed + key) <= max(10, len(self.cards))
            self.typed = typed + key if longer else key
            place = int(self.typed)
            self.selected = Play(self.cards[place - 1]) if 0 < place <= len(self.cards) else None
        elif key == "q" and not any(card.rank == "Q" for card in self.cards):
            return False  # It is more likely a wish to quit.
        elif key in _RANK_KEYS:
            self.typed = key
            matches = [card for card in self.free if card.rank == key.upper()]
            self.selected = Play(matches[0]) if len(matches) == 1 else None
        else:
            return False
        return True

    def _name(self, card: Card) -> None:
        if card not in self.cards:
            self.selected, self.refusal = None, f"You do not hold {card.pretty}."
            return
        self.selected = Play(card)
        if self.discarding:
            self._toggle(card)
        else:
            self._allows(self.selected)

    # What to show

    def label(self, action: Action) -> str:
        match action:
            case Bid(value):
                smudge = " smudge" if value > self.view.rules.total_points else ""
                return "Moon" if value == MOON else f"{value}{smudge}"
            case NameTrump(suit):
                return f"{SUIT_SIGNS[suit]} {SUIT_NAMES[suit]}"
            case Discard(cards) if len(cards) < (least := self.view.discard_choice.least):
                return f"Marked {len(cards)} of {least}"
            case Discard(cards):
                return f"Discard {counted(len(cards), 'card')}" if cards else "Keep all"
            case Play(card):
                return f"Play {card.pretty}"
            case Call(card):
                return card.pretty
            case Pass() | Misdeal() | Out():
                return str(action).capitalize()

    @property
    def question(self) -> str:
        """What is being asked, as the end of `Your turn: `."""
        view, hand = self.view, self.view.hand
        if hand.phase == "bid":
            return _bid_question(view)
        if hand.phase == "trump":
            return "name the trump suit."
        if hand.phase == "call":
            if isinstance(self.selected, Call) and self.selected.card in view.cards:
                return f"call a partner. You hold {self.selected.card.pretty}, so you play alone."
            return "call a trump. Whoever holds it is your partner."
        if self.discarding:
            choice = view.discard_choice
            if choice.least < choice.most:
                return "mark any cards to discard, and draw as many."
            short = choice.least - len(self.marked)
            state = f"mark {short} more" if short > 0 else f"unmark {-short}"
            return (
                f"discard {choice.least} ({state})."
                if short
                else f"discard the {choice.least} marked ✗, or mark others."
            )
        if not self.free:
            return "you have no trump left, so you are out."
        if hand.trump is None:
            if (card := self.cursor) is None:
                return "lead any card. Its suit becomes trump."
            return f"lead any card. {card.pretty} makes {SUIT_NAMES[card.suit]} trump."
        duty = playable(hand, view.cards)[1]
        return f"{duty}." if duty else f"{'play' if hand.trick else 'lead'} any card."

    @property
    def keys(self) -> list[tuple[str, str]]:
        """For `draw_keys`."""
        if self.confirming:
            return [("Enter", "confirm"), ("Esc", "think again")]
        if self.discarding:
            return [("←→", "choose"), ("Space", "mark"), ("Enter", "discard")]
        bidding = str(self.selected) if self.selected in (Pass(), Misdeal()) else "bid"
        verbs = {"bid": bidding, "trump": "name", "call": "call"}
        return [("←→", "choose"), ("Enter", verbs.get(self.view.hand.phase, "play"))]


def _cheapest_discard(view: View) -> set[Card]:
    """The fewest cards that the rules ask for, lowest first. It goes by rank, and is no advice."""
    choice, trumps = view.discard_choice, view.hand.trumps if view.hand.trump else None
    spare = sorted(choice.may, key=lambda card: (not card.rank, card % len(RANKS)))
    if trumps:
        spare.sort(key=lambda card: trumps.power(card) if card in trumps else -inf)
        spare.sort(key=lambda card: card in trumps.precious)
    else:  # The longest suit is the likeliest trump.
        longest = _top_of_longest_suit(view.cards).suit
        spare.sort(key=lambda card: card.suit == longest)
    return {*choice.must, *spare[: max(0, choice.least - len(choice.must))]}


def _top_of_longest_suit(cards: Cards) -> Card:
    suits = [card.suit for card in cards if card.suit]
    return max(cards, key=lambda card: (suits.count(card.suit), card % len(RANKS)))


def _bid_question(view: View) -> str:
    auction = view.hand.auction
    if Misdeal() in view.legal:
        return f"{'bid' if auction.is_stuck(view.rules) else 'bid, pass'} or claim a misdeal (m)."
    if auction.is_stuck(view.rules):
        return "all passed, so as dealer you must bid."
    if auction.high is not None and Bid(auction.high) in view.legal:
        return "as dealer you may steal the bid by matching it."
    return "bid the points that you can take, or pass."
