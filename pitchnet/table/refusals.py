"""Why a table turns someone away."""

from pitchnet.table.mailbox import Mailbox
from pitchnet.table.messages import Refusal, RefusalReason
from pitchnet.table.opening import FEATURE_PROTOCOL, Player
from pitchnet.wire.codec import PROTOCOL_VERSION

REFUSALS = {
    "full": "That table is full.",
    "started": "That table has already started its game.",
    "reserved": "The seats at that table are kept for other players.",
    "no-spectators": "That table does not allow spectators.",
    "no-journal": (
        "Your key already has a seat at that table. Return to it with pitchnet resume; "
        "several players on one account each need their own PITCHNET_HOME."
    ),
    "version": "That table needs a newer pitchnet. Upgrade yours, and join again.",
    "closed": "The host closed the table before the game began.",
    "terms": "The host changed the rules after showing them, so this client signed nothing.",
}


def refusal_text(refusal: Refusal) -> str:
    if (refusal.reason, refusal.protocol) == ("version", PROTOCOL_VERSION):
        return "The host must upgrade pitchnet to play the rules that you asked for."
    return REFUSALS.get(refusal.reason, REFUSALS["version"])


def refuse(mailbox: Mailbox, player: Player, reason: RefusalReason) -> None:
    mailbox.write([player.key], Refusal(player.commitment, reason, FEATURE_PROTOCOL))
