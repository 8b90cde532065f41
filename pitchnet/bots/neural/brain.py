"""A brain: the trained networks for one family of rules, and the policy that they make.

A brain can play every seat of a batch of simulated hands, which is how rollouts and self-play run.
"""

from collections.abc import Mapping

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from pitchnet.bots.neural.arrays import Floats, Ints
from pitchnet.bots.neural.inputs.auction import without_moon
from pitchnet.bots.neural.inputs.network_input import NetworkInput
from pitchnet.bots.neural.inputs.observe import observe
from pitchnet.bots.neural.network import Network
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.hands import HandBatch
from pitchnet.rules import Rules


def layers_in(arrays: Mapping[str, Floats], prefix: str) -> list[Floats]:
    """Return one network's layers from a weights file, in order. A prefix is like `sharp-play`."""
    return [arrays[name] for name in sorted(arrays) if name.startswith(prefix)]


class Style(Struct, frozen=True):
    """One way of playing a whole hand, as a pair of networks."""

    auction: Network
    """The network that bids and names trump."""
    play: Network
    """The network that calls a partner, discards and plays."""

    def network_for(self, hands: HandBatch) -> Network:
        """Return the network that decides the next move of these hands."""
        return self.auction if hands.in_auction else self.play


class Brain(Struct, frozen=True):
    """The contents of one weights file: two styles of play, and the rules that they suit."""

    sharp: Style
    """The bot's own play. Its values are expected payoffs, in `value_unit`s."""
    casual: Style
    """A model of people who play by rule of thumb. Its values are chances of being chosen."""
    mastered: tuple[Rules, ...] = ()
    """The rules that it was trained to play with no search."""

    @classmethod
    def from_arrays(
        cls, arrays: Mapping[str, Floats], network_type: type[Network] = Network
    ) -> "Brain":
        """Build a brain from matrices named `sharp-auction0`, `sharp-auction1`, `casual-play0`...

        An array named `mastered`, if there is one, holds the bytes of a JSON list of rules.
        """

        def style(name: str) -> Style:
            auction = network_type(layers_in(arrays, f"{name}-auction"))
            play = network_type(layers_in(arrays, f"{name}-play"))
            return Style(auction, play)

        listed = arrays["mastered"].tobytes() if "mastered" in arrays else b"[]"
        mastered = msgspec.json.decode(listed, type=tuple[Rules, ...])
        return cls(style("sharp"), style("casual"), mastered)

    def has_mastered(self, rules: Rules) -> bool:
        """Check whether the networks play these rules well with no search, to whatever target."""
        if not rules.joker_cards:
            rules = replace(rules, jokers="ranked")
        return any(replace(known, target=rules.target) == rules for known in self.mastered)

    def play_out(self, hands: HandBatch) -> HandBatch:
        """Play every seat of these hands to the end, and return the finished hands."""
        while hands.phase != "over":
            hands = hands.after(self.moves(hands))
        return hands

    def moves(self, hands: HandBatch) -> Ints:
        """Return the move of the seat on turn in each hand. No network runs for a forced card."""
        if hands.phase != "play":
            return self.policy_moves(hands)
        moves = hands.playable().copy()
        with_choice = np.flatnonzero(bits.has_several(moves))
        if len(with_choice) == len(hands):
            return self.policy_moves(hands)
        if len(with_choice):
            moves[with_choice] = self.policy_moves(hands.select(with_choice))
        return moves

    def policy_moves(self, hands: HandBatch) -> Ints:
        """Return the move that each seat on turn likes best in its own style, but never a moon."""
        decision = without_moon(hands, observe(hands))
        return decision.to_moves(self._best_options(hands, decision))

    def _best_options(self, hands: HandBatch, decision: NetworkInput) -> Ints:
        is_casual = hands.casual_turn
        has_choice = bits.has_several(decision.options)
        best = bits.index_of(bits.lowest(decision.options))
        for style, in_style in (self.sharp, ~is_casual), (self.casual, is_casual):
            rows = np.flatnonzero(has_choice & in_style)
            if len(rows):
                best[rows] = style.network_for(hands).best_options(decision.select(rows))
        return best
