"""The input to `felt.py` and `panels.py`: engine values and names, with nothing of the network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pitchnet.engine import Cards, Hand, Trick, View
from pitchnet.rules import Rules
from pitchnet.wording.narration import Narrator
from pitchnet_client.ui.screen.picker import Picker
from pitchnet_client.ui.screen.spans import shortened, width_of


@dataclass(frozen=True, kw_only=True)
class Scene:
    """One position at a table, as one viewer sees it, in a game, a replay or the tutorial."""

    rules: Rules
    names: Sequence[str]
    """By seat."""
    scores: Sequence[int]
    """By side."""
    me: int | None = None
    """The viewer's own seat, which is called "you" and drawn at the bottom."""
    onlooker_at: int = 0
    """The seat to draw at the bottom when the viewer has none."""
    hand: Hand | None = None
    """None while the cards are being dealt."""
    cards: Mapping[int, Cards] = field(default_factory=dict)
    """By seat, the cards that lie face up."""
    number: int = 1
    """Which hand of the game this is."""
    gathered: bool = False
    """Whether a finished trick has been taken off the felt. If not, it stays until a lead."""
    picker: Picker | None = None
    """The choice that the bottom seat is making."""
    bots: Sequence[int] = ()
    """The seats that are played by bots."""
    alerts: Mapping[int, str] = field(default_factory=dict)
    """By seat, a warning to show under its name, in place of its role: `away 0:12`."""
    hints: Mapping[int, str] = field(default_factory=dict)
    """By seat, the hints that its player has taken in this game: `2 hints`."""

    @property
    def bottom(self) -> int:
        """The seat that is drawn at the bottom."""
        return self.onlooker_at if self.me is None else self.me

    @property
    def narrator(self) -> Narrator:
        """A narrator that calls the viewer "you"."""
        return Narrator(self.rules, self.names, self.me)

    @property
    def finished_trick(self) -> Trick | None:
        """The finished trick that is still on the felt, if there is one."""
        hand = self.hand
        if hand is None or not hand.tricks or hand.trick or self.gathered:
            return None
        return hand.tricks[-1]

    @property
    def sides(self) -> list[int]:
        """Every side, the player's own first."""
        return self.rules.sides_from(self.bottom)

    @property
    def partners(self) -> Sequence[int]:
        """The seats that the player knows to be on its side in this hand."""
        if self.me is None:
            return ()
        if self.hand is None:
            own_side = self.rules.seats_of(self.rules.side_of(self.me))
            return [seat for seat in own_side if seat != self.me]
        return View(self.hand, self.me, (), self.cards.get(self.me, ())).partners

    def camp_name(self, hand: Hand, camp: int, width: int = 20) -> str:
        """Return a short name for a camp. Where partners are not called, it is the side's name."""
        if hand.called is None:
            return self.side_name(camp, width)
        if self.me is None:
            return "Bidders" if camp == hand.pitcher else "Others"
        if camp != hand.camp_of(self.me):
            return "Them"
        return "Us" if len(hand.seats_with(camp)) > 1 else "You"

    def side_name(self, side: int, width: int = 20) -> str:
        """Return `Us` or `Them` where that is clear, else `You`, `Ben`, `Ben+Dev` or `Ben+…`."""
        rules = self.rules
        if self.me is not None and side == rules.side_of(self.me):
            return "Us" if rules.teams else "You"
        if self.me is not None and rules.teams and rules.sides == 2:
            return "Them"
        names = [self.names[seat] for seat in rules.seats_of(side)]
        if len(names) > 1 and width_of("+".join(names)) > width:
            names[1:] = ["…"]  # Half of each name would read as somebody else's.
        return shortened("+".join(names), width)
