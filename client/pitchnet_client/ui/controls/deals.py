"""What the audit of a finished hand brought to light."""

from pitchnet.actions import Discard
from pitchnet.cards import Card
from pitchnet.engine import Cards, OpenHand
from pitchnet.table import PastHand
from pitchnet.wording.narration import in_order


def cards_of(past: PastHand, seat: int) -> dict[str, Cards]:
    """What the seat was `dealt`, and what it `drew` and `threw`, if it did."""
    assert past.transcript is not None
    position = OpenHand.start(past.hand.rules, past.transcript.dealer, past.transcript.layout)
    dealt = position.layout.held[seat]
    held, thrown = set(dealt), set[Card]()
    for action in past.transcript.actions:
        if isinstance(action, Discard) and position.hand.turn == seat:
            thrown.update(action.cards)
        position = position.after(action)
        held.update(position.layout.held[seat])
    groups = {"dealt": set(dealt), "drew": held.difference(dealt), "threw": thrown}
    return {verb: in_order([*cards], past.hand) for verb, cards in groups.items() if cards}
