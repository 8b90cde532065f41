"""Turns keys and clicks into one legal action: a bid, a trump, a call, a discard or a card.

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
from pitchnet.wording.narration import sort_for_display
from pitchnet.wording.text import counted
from pitchnet_client.ui.screen.widgets import KeyHint

_RANK_KEYS: Final = (*"23456789", "10", *"jqka")
_SUIT_KEYS: Final = {key: suit for suit, sign in SUIT_SIGNS.items() for key in (suit.lower(), sign)}
_TRUMP_KEYS: Final = {key: suit for key, suit in _SUIT_KEYS.items() if key != "h"}
_TRUMP_KEYS.update(zip("1234", SUITS, strict=True))
_STEPS: Final = {"left": -1, "s-tab": -1, "right": 1, "tab": 1}


class Picker:
    """The move that a player is choosing on one turn. It keeps the selection, and draws nothing."""

    def __init__(
        self, view: View, on_action: Callable[[Action], object], *, confirm: bool = False
    ) -> None:
        """Start choosing for the seat on turn in `view`.

        `on_action` is called with the chosen move, which is always legal. With `confirm`, a move
        must be submitted twice.
        """
        self.view = view
        self.cards = sort_for_display(view.cards, view.hand)
        """The player's cards, from left to right."""
        self.chances: Mapping[int, float] = {}
        """By bid, a hint's chance of making it, to show under its button."""
        self.refusal = ""
        """Why the last try was not allowed."""
        self.confirming: Action | None = None
        """The move that has been submitted once, and waits for its second Enter."""
        self.marked: set[Card] = set()
        """The cards to be discarded."""
        self.selectable: Cards = ()
        """The cards that may be played, or marked and unmarked."""
        self.buttons: tuple[Action, ...] = ()
        """The legal moves, where the choice is not among the player's cards."""
        if self.discarding:
            self.marked = _cheapest_discard(view)
            self.selectable = tuple(card for card in self.cards if card in view.discard_choice.may)
        else:
            self.selectable = tuple(card for card in self.cards if Play(card) in view.legal)
            self.buttons = () if self.selectable else view.legal
        self._options: tuple[Action, ...] = self.buttons or tuple(map(Play, self.selectable))
        self.selected = self._first_selection()
        """The selected button or card. While discarding, a `Play` is the card under the cursor."""
        self._typed = ""
        """The rank or number that was just typed, which the next key may complete."""
        self._on_action = on_action
        self._confirm = confirm

    def _first_selection(self) -> Action | None:
        hand = self.view.hand
        first = next(iter(self._options), None)
        if hand.phase == "call":
            own = [Call(card) for card in self.view.cards]
            return next((call for call in self.buttons if call not in own), first)
        if hand.trump is None and hand.phase in ("trump", "play"):
            # A hasty Enter should not make trump of a suit that the pitcher never meant.
            best = _top_of_longest_suit(self.cards)
            return NameTrump(best.suit or "S") if self.buttons else Play(best)
        return first

    @property
    def discarding(self) -> bool:
        return self.view.hand.phase == "discard"

    @property
    def cursor(self) -> Card | None:
        """The selected card, if a card is selected."""
        return self.selected.card if isinstance(self.selected, Play) else None

    @property
    def action(self) -> Action | None:
        """The move that Enter would make."""
        if self.discarding:
            return Discard(tuple(card for card in self.cards if card in self.marked))
        return self.selected

    def select(self, action: Action) -> None:
        """Select this move without making it, as a hint does."""
        self._clear()
        if isinstance(action, Discard):
            self.marked = set(action.cards)
        else:
            self.selected = action

    def key(self, key: str) -> bool:
        """Handle a key, and return whether it meant anything to the picker."""
        key = key.lower()
        if key == "enter":
            self._submit()
            return True
        typed = self._typed
        was_part_way = bool(typed or self.confirming)
        self._clear()
        if key in _STEPS and self._options:
            self._step(_STEPS[key])
        elif key in ("home", "end") and self._options:
            self.selected = self._options[0 if key == "home" else -1]
        elif key in ("space", "up", "down") and self.discarding and self.cursor is not None:
            self._toggle_mark(self.cursor)
        elif key in ("escape", "backspace"):
            return was_part_way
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
        """Handle a click on a button, or on a card, which is passed as a `Play`."""
        if not self.discarding:
            self.selected = target
            self._submit()
        elif isinstance(target, Play):
            self._clear()
            self.selected = target
            self._toggle_mark(target.card)
        else:
            self._submit()

    def _submit(self) -> None:
        action = self.action
        if action is None:
            self.refusal = self.refusal or "Choose with the arrow keys first."
            self._typed = ""
            return
        is_confirmed = action == self.confirming
        self._clear()
        if not self._check(action):
            return
        if self._confirm and not is_confirmed:
            self.confirming = action
        else:
            self._on_action(action)

    def _check(self, action: Action) -> bool:
        """Return whether the move is legal. If it is not, put the reason in `refusal`."""
        try:
            self.view.check(action)
        except IllegalActionError as error:
            self.refusal = str(error)
            return False
        return True

    def _clear(self) -> None:
        self._typed = ""
        self.refusal = ""
        self.confirming = None

    def _step(self, step: int) -> None:
        options = self._options
        if self.selected in options:
            self.selected = options[(options.index(self.selected) + step) % len(options)]
        else:
            self.selected = options[0 if step > 0 else -1]

    def _toggle_mark(self, card: Card) -> None:
        if card in self.selectable:
            self.marked ^= {card}
        elif card == self.view.hand.called:
            self.refusal = f"You must keep {card.pretty}, the called card."
        elif self.view.rules.limits_discards:
            self.refusal = (
                f"You must {'discard' if card in self.marked else 'keep'} {card.pretty}: "
                "plain cards go first, and point trumps last."
            )

    def _type_bid(self, typed: str, key: str) -> bool:
        rules = self.view.rules
        may_claim_misdeal = Misdeal() in self.buttons
        if key.isascii() and key.isdigit():
            is_second_digit = len(typed) == 1 and int(typed + key) in rules.bids
            self._typed = typed + key if is_second_digit else key
            self.selected = Bid(int(self._typed))
        elif key == "p":
            self.selected = Pass()
        elif key == "m" and may_claim_misdeal and self.selected != Misdeal():
            self.selected = Misdeal()
        elif key == "m" and (rules.moon or may_claim_misdeal):
            self.selected = Bid(MOON) if rules.moon else Misdeal()
        else:
            return False
        return True

    def _type_suit(self, key: str) -> bool:
        if key in _TRUMP_KEYS:
            self.selected = NameTrump(_TRUMP_KEYS[key])
        return key in _TRUMP_KEYS

    def _type_call(self, typed: str, key: str) -> bool:
        rank = "10" if key in ("1", "0") else key
        if typed in _RANK_KEYS and key in _SUIT_KEYS:
            self.selected = Call(parse_card(typed + key))
            self._check(self.selected)
        elif rank in _RANK_KEYS:
            self.selected = self._call_of_rank(rank, again=typed == rank)
            self._typed = rank
        else:
            return False
        return True

    def _call_of_rank(self, rank: str, *, again: bool) -> Action | None:
        """Return the highest trump of a rank or, if the rank is typed again, the next one down.

        The next is the off card, and after the jacks come the jokers.
        """
        letter = rank.upper().replace("10", "T")
        trumps = reversed(self.view.hand.trumps.order)
        calls: list[Action] = [Call(card) for card in trumps if (card.rank or "J") == letter]
        if again and self.selected in calls[:-1]:
            return calls[calls.index(self.selected) + 1]
        return calls[0] if calls else None

    def _type_card(self, typed: str, key: str) -> bool:
        jokers = [card for card in self.cards if not card.rank]
        if typed in _RANK_KEYS and key in _SUIT_KEYS:
            self._select_named(parse_card(typed + key))
        elif typed == key == "j" and jokers:
            wants_other = len(jokers) > 1 and self.cursor == jokers[0]
            self._select_named(jokers[1] if wants_other else jokers[0])
            self._typed = key
        elif key.isascii() and key.isdigit():
            highest = max(10, len(self.cards))  # 10 is also a rank.
            is_second_digit = typed.isdigit() and 10 <= int(typed + key) <= highest
            self._typed = typed + key if is_second_digit else key
            place = int(self._typed)
            self.selected = Play(self.cards[place - 1]) if 0 < place <= len(self.cards) else None
        elif key == "q" and not any(card.rank == "Q" for card in self.cards):
            return False  # The player more likely means to quit.
        elif key in _RANK_KEYS:
            self._typed = key
            matches = [card for card in self.selectable if card.rank == key.upper()]
            self.selected = Play(matches[0]) if len(matches) == 1 else None
        else:
            return False
        return True

    def _select_named(self, card: Card) -> None:
        if card not in self.cards:
            self.selected = None
            self.refusal = f"You do not hold {card.pretty}."
            return
        self.selected = Play(card)
        if self.discarding:
            self._toggle_mark(card)
        else:
            self._check(self.selected)

    # What to show

    def label(self, action: Action) -> str:
        """Return the words on this move's button."""
        match action:
            case Bid(value):
                smudge = " smudge" if value > self.view.rules.total_points else ""
                return "Moon" if value == MOON else f"{value}{smudge}"
            case NameTrump(suit):
                return f"{SUIT_SIGNS[suit]} {SUIT_NAMES[suit]}"
            case Discard(cards):
                least = self.view.discard_choice.least
                if len(cards) < least:
                    return f"Marked {len(cards)} of {least}"
                return f"Discard {counted(len(cards), 'card')}" if cards else "Keep all"
            case Play(card):
                return f"Play {card.pretty}"
            case Call(card):
                return card.pretty
            case Pass() | Misdeal() | Out():
                return str(action).capitalize()

    @property
    def question(self) -> str:
        """What the player is asked to do, as the words that follow `Your turn`."""
        phase = self.view.hand.phase
        if phase == "bid":
            return _bid_question(self.view)
        if phase == "trump":
            return "name the trump suit."
        if phase == "call":
            if isinstance(self.selected, Call) and self.selected.card in self.view.cards:
                return f"call a partner. You hold {self.selected.card.pretty}, so you play alone."
            return "call a trump. Whoever holds it is your partner."
        return self._discard_question() if self.discarding else self._play_question()

    def _discard_question(self) -> str:
        choice = self.view.discard_choice
        if choice.least < choice.most:
            return "mark any cards to discard, and draw as many."
        missing = choice.least - len(self.marked)
        if missing > 0:
            return f"discard {choice.least} (mark {missing} more)."
        if missing < 0:
            return f"discard {choice.least} (unmark {-missing})."
        return f"discard the {choice.least} marked ✗, or mark others."

    def _play_question(self) -> str:
        hand = self.view.hand
        if not self.selectable:
            return "you have no trump left, so you are out."
        if hand.trump is None:
            card = self.cursor
            if card is None:
                return "lead any card. Its suit becomes trump."
            return f"lead any card. {card.pretty} makes {SUIT_NAMES[card.suit]} trump."
        _, duty = playable(hand, self.view.cards)
        if duty:
            return f"{duty}."
        return "play any card." if hand.trick else "lead any card."

    @property
    def key_hints(self) -> list[KeyHint]:
        """The picker's keys and what each does now, for the row of keys."""
        if self.confirming:
            return [("Enter", "confirm"), ("Esc", "think again")]
        if self.discarding:
            return [("←→", "choose"), ("Space", "mark"), ("Enter", "discard")]
        bidding = str(self.selected) if self.selected in (Pass(), Misdeal()) else "bid"
        verbs = {"bid": bidding, "trump": "name", "call": "call"}
        return [("←→", "choose"), ("Enter", verbs.get(self.view.hand.phase, "play"))]


def _cheapest_discard(view: View) -> set[Card]:
    """Return the smallest legal discard, of the lowest cards. It goes by rank, and is no advice."""
    choice = view.discard_choice
    # Each sort is stable, so the last one counts most.
    spare = sorted(choice.may, key=lambda card: (not card.rank, card % len(RANKS)))
    if view.hand.trump:
        trumps = view.hand.trumps
        spare.sort(key=lambda card: trumps.power(card) if card in trumps else -inf)
        spare.sort(key=lambda card: card in trumps.precious)
    else:  # The longest suit is the likeliest trump.
        longest = _top_of_longest_suit(view.cards).suit
        spare.sort(key=lambda card: card.suit == longest)
    still_needed = max(0, choice.least - len(choice.must))
    return {*choice.must, *spare[:still_needed]}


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
