"""What one client asks of a table when it knocks, what it has agreed to, and any refusal.

This outlasts the waiting room, because a spectator or a player who has left a seat goes on knocking
during the game.
"""

from typing import Final

from msgspec.structs import replace

from pitchnet.table.log.opening import Player
from pitchnet.table.peer.mailbox import Mailbox
from pitchnet.table.peer.messages import Knock, Refusal, RefusalReason
from pitchnet.table.peer.notes import TermsNote
from pitchnet.table.peer.setup import Setup

KNOCK_SECONDS: Final = 5.0
"""How often a client that wants a seat knocks."""

REFUSALS: Final[dict[RefusalReason, str]] = {
    "full": "That table is full.",
    "started": "That table has already started its game.",
    "reserved": "The seats at that table are kept for other players.",
    "no-spectators": "That table does not allow spectators.",
    "no-journal": (
        "Your key already has a seat at that table. Return to it with pitchnet resume; "
        "several players on one account each need their own PITCHNET_HOME."
    ),
    "dropped": "You are no longer one of that table's players. Any of them can take you back.",
    "terms": "The host changed the rules after showing them, so this client signed nothing.",
}
"""The sentence that the player is shown for each reason."""
NO_REFEREE: Final = (
    "That table names a referee, but only a club's lobby has one. Nothing was signed."
)


class SeatRequest:
    """This client's standing request to sit at a table or to watch it. `knock` sends it."""

    def __init__(self, mailbox: Mailbox, me: Player, setup: Setup) -> None:
        self._mailbox = mailbox
        self.me = me
        """This client as a player, under its latest name."""
        self.setup = setup
        self.wants_seat = not setup.watching
        self.sitting_down = False
        """Whether the player has asked for any bot's seat in the game under way."""
        self.accepts_open_hands = setup.kind == "program"
        self.shown: TermsNote | None = None
        """The terms and the creator that this client was first shown, as a guest."""
        self.refusal: str | None = None
        """Why this client must leave the table, once it must."""
        self.knock_at = mailbox.clock() + KNOCK_SECONDS
        """When to knock next, by the table's clock."""

    def knock(self) -> None:
        """Send the request to everyone in reach."""
        knock = Knock(
            self.me,
            watching=not self.wants_seat,
            accepts_open_hands=self.accepts_open_hands,
            rules=self.setup.expected_rules,
            or_watch=self.setup.or_watch,
            sitting_down=self.sitting_down,
        )
        self._mailbox.send_letter(self._mailbox.present, knock)

    def schedule_knock(self, seconds: float = KNOCK_SECONDS) -> None:
        """Set `knock_at` to that many seconds from now."""
        self.knock_at = self._mailbox.clock() + seconds

    def accept_open_hands(self) -> None:
        """Agree to open hands, and tell the creator. This does nothing until terms are shown."""
        if self.shown:
            self.remember(replace(self.shown, accepted=True))
            self.knock()

    def remember(self, shown: TermsNote) -> None:
        """Set `shown`, and write it to the journal."""
        self.restore(shown)
        self._mailbox.note(shown)

    def restore(self, shown: TermsNote) -> None:
        """Set `shown` from a note that the journal already has."""
        self.shown = shown
        self.accepts_open_hands |= shown.accepted

    def obey(self, refusal: Refusal) -> None:
        """Give up, on a refusal from someone who has the right to send one."""
        # The host may not have heard yet that this key is of the party, so keep knocking.
        may_watch_anyway = refusal.reason == "no-spectators" and self.me.key in self._mailbox.party
        if not may_watch_anyway:
            self.refusal = REFUSALS[refusal.reason]
