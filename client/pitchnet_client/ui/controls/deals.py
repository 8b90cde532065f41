"""Which cards each seat had in a finished hand, as the hand's audit revealed them."""

from pitchnet.actions import Discard
from pitchnet.cards import Card
from pitchnet.engine import Cards, OpenHand
from pitchnet.table import PastHand
from pitchnet.wording.narration import sort_for_display


def cards_of(past: PastHand, seat: int) -> dict[str, Cards]:
    """Return the seat's cards under the keys `dealt`, `drew` and `threw`, omitting any with none.

    The hand must have been audited.
    """
    assert past.transcript is not None
    position = OpenHand.start(past.hand.rules, past.transcript.dealer, past.transcript.layout)
    dealt = set(position.layout.held[seat])
    ever_held = set(dealt)
    thrown: set[Card] = set()
    for action in past.transcript.actions:
        if isinstance(action, Discard) and position.hand.turn == seat:
            thrown.update(action.cards)
        position = position.after(action)
        ever_held.update(position.layout.held[seat])
    groups = {"dealt": dealt, "drew": ever_held - dealt, "threw": thrown}
    return {verb: sort_for_display([*cards], past.hand) for verb, cards in groups.items() if cards}
