"""The networks for one family of rules, and playing hands out with them."""

from collections.abc import Mapping

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from pitchnet.bots.neural.inputs.auction_view import without_moon
from pitchnet.bots.neural.inputs.context import NetworkInput
from pitchnet.bots.neural.inputs.observe import observe
from pitchnet.bots.neural.network import Network
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.bits import Floats, Ints
from pitchnet.bots.neural.simulator.hands import Hands
from pitchnet.rules import Rules

_STYLES = ("sharp", "casual")


def layers_in(arrays: Mapping[str, Floats], part: str) -> list[Floats]:
    return [arrays[name] for name in sorted(arrays) if name.startswith(part)]


class Style(Struct, frozen=True):
    """One way of playing a whole hand."""

    auction: Network
    """Bids and names trump."""
    play: Network
    """Discards and plays."""

    def network(self, hands: Hands) -> Network:
        return self.auction if hands.in_auction else self.play


class Brain(Struct, frozen=True):
    sharp: Style
    """The bot's own play. Its values are in `value_unit`s."""
    casual: Style
    """A model of those who play by rule of thumb. Its values are chances of being chosen."""
    mastered: tuple[Rules, ...] = ()
    """The rules that it was trained to play with no search."""

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats], kind: type[Network] = Network) -> "Brain":
        """From matrices named `sharp-auction0`, `sharp-auction1`, ..., `casual-play0`, ...

        `mastered`, if it is there, holds the bytes of a JSON list of rules.
        """

        def network(part: str) -> Network:
            return kind(layers_in(arrays, part))

        sharp, casual = (Style(network(f"{s}-auction"), network(f"{s}-play")) for s in _STYLES)
        listed = arrays["mastered"].tobytes() if "mastered" in arrays else b"[]"
        return cls(sharp, casual, msgspec.json.decode(listed, type=tuple[Rules, ...]))

    def knows(self, rules: Rules) -> bool:
        """Whether its networks play these rules well by themselves, to whatever target."""
        if not rules.joker_cards:
            rules = replace(rules, jokers="ranked")
        return any(replace(its, target=rules.target) == rules for its in self.mastered)

    @property
    def styles(self) -> tuple[Style, Style]:
        return self.sharp, self.casual

    def best(self, hands: Hands, question: NetworkInput) -> Ints:
        """The option that the seat on turn takes, in its own style."""
        casual, options = hands.casual_turn, question.options
        best, free = bits.index_of(bits.lowest(options)), options & options - 1 != 0
        for style, asked in (self.sharp, free & ~casual), (self.casual, free & casual):
            if len(rows := np.flatnonzero(asked)):
                best[rows] = style.network(hands).best(question.about(rows))
        return best

    def moves(self, hands: Hands) -> Ints:
        if hands.phase != "play":
            return self.choices(hands)
        moves = hands.playable().copy()
        if len(free := np.flatnonzero(moves & moves - 1)):
            moves[free] = self.choices(hands if len(free) == len(hands) else hands.select(free))
        return moves

    def choices(self, hands: Hands) -> Ints:
        """`moves`, with no short cut for a forced card."""
        question = without_moon(hands, observe(hands))
        return question.move(self.best(hands, question))

    def play_out(self, hands: Hands) -> Hands:
        while hands.phase != "over":
            hands = hands.after(self.moves(hands))
        return hands
