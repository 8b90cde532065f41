"""Where the player stands at one moment: the frozen view that a front end draws."""

from dataclasses import dataclass
from pathlib import Path

from pitchnet.party.chat import ChatLine
from pitchnet.rules.explain import explain
from pitchnet.table import Motion, Snapshot, Terms, Turn, Wait
from pitchnet.table.peer.take_back import TakeBackRequest
from pitchnet.wire.events import FIXTURE_PREFIX
from pitchnet.wire.invite import Invite, Relays
from pitchnet.wording.text import counted
from pitchnet_client.session import LinkStatus, Notice
from pitchnet_client.session.ladder import Summoned
from pitchnet_client.ui.controls.evening import Attendee, Evening
from pitchnet_client.ui.controls.event_table import EventStatus


@dataclass(frozen=True, kw_only=True)
class Status:
    snapshot: Snapshot
    now: float
    link: LinkStatus
    invite: Invite | None
    notices: tuple[Notice, ...]
    said: tuple[ChatLine, ...]
    """All the chat, that of the muted too."""
    muted: frozenset[bytes]
    pace: float
    autoplay: bool
    peeking: bool
    """The player has opened the bots' hands."""
    deadline: float | None
    """When the turn timer will move for the player."""
    summons: Summoned | None
    event: EventStatus | None
    record_path: Path | None
    evening: Evening
    may_hand_over: bool
    """Leaving for good would first finish the hand, and give the seat to a bot."""
    leaving: bool
    """The player has begun to do that."""

    @property
    def terms(self) -> Terms:
        """Ask only once the host has shown them."""
        assert self.snapshot.terms is not None
        return self.snapshot.terms

    @property
    def at_relays(self) -> bool:
        return self.invite is not None and isinstance(self.invite.lobby, Relays)

    @property
    def rated(self) -> bool:
        return bool(self.snapshot.terms and self.snapshot.terms.rated)

    @property
    def allows_hints(self) -> bool:
        return bool(self.snapshot.terms and self.snapshot.terms.allows_hints)

    @property
    def fixture(self) -> bool:
        """Whether this is a table of a club's event, whose seats and games the club settles."""
        return bool(self.invite and self.invite.code.startswith(FIXTURE_PREFIX))

    @property
    def refereed_table(self) -> str:
        """Name a table that has a referee. An event's game may stay off the ladder."""
        return "an event's table" if self.fixture else "a rated table"

    @property
    def standing_by(self) -> list[Attendee]:
        """List those who have no seat, but for any who is just about to take an empty one."""
        is_full = all(self.snapshot.seats)
        return [guest for guest in self.evening.all_unseated if is_full or not guest.wants_seat]

    @property
    def seated(self) -> bool:
        return self.snapshot.me is not None

    @property
    def playing(self) -> bool:
        return self.seated and self.snapshot.stage == "playing"

    @property
    def may_rematch(self) -> bool:
        """Whether the player can go on to the next game, as someone without a seat can too."""
        return self.evening.belongs and not self.fixture

    @property
    def chooses_partners(self) -> bool:
        """Whether the player hosts the next game, and could arrange its seats in another way."""
        has_choice = len(self.snapshot.seats) > 2 or bool(self.evening.unseated)
        return self.evening.hosting and has_choice and not self.snapshot.practice

    @property
    def may_set_rules(self) -> bool:
        is_between_games = self.snapshot.stage in ("waiting", "over")
        return self.evening.hosting and is_between_games and not self.fixture

    @property
    def has_unsent_chat(self) -> bool:
        """Whether the player has said something while nobody was in reach to hear it."""
        return not self.evening.others and any(line.unsent for line in self.said)

    @property
    def arranging(self) -> bool:
        """Whether the player is the host of a waiting room."""
        snapshot = self.snapshot
        hosting = self.seated and snapshot.me == snapshot.host
        return hosting and snapshot.stage == "waiting" and not self.fixture

    @property
    def choice(self) -> Turn | None:
        """The player's turn, unless the session will take it."""
        turn = self.snapshot.turn
        return turn if turn and turn.view.forced is None and not self.autoplay else None

    @property
    def alone(self) -> bool:
        """Whether it is the player's choice of a card, and no other seat will play again."""
        if (turn := self.choice) is None or (hand := turn.view.hand).phase != "play":
            return False
        others = hand.rules.clockwise_from(hand.turn)[1:]
        return not hand.trick and all(seat in hand.out or not hand.counts[seat] for seat in others)

    @property
    def consent_due(self) -> bool:
        """Whether the player has yet to agree to open hands."""
        return self.snapshot.me in self.snapshot.unwilling

    @property
    def votable(self) -> list[Wait]:
        """The seats that the player may call a vote on."""
        waits = self.snapshot.waits
        return [wait for wait in waits if wait.vote_at is not None and self.now >= wait.vote_at]

    @property
    def unanswered(self) -> list[Motion]:
        """What others have proposed, and the player has yet to vote on."""
        return [p.motion for p in self.snapshot.proposals if self.snapshot.me in p.undecided]

    @property
    def take_back_to_answer(self) -> TakeBackRequest | None:
        """Another player's request, which this one has yet to allow or refuse."""
        open_requests = (it for it in self.snapshot.take_backs if it.is_open)
        return next((it for it in open_requests if self.snapshot.me in it.undecided), None)

    @property
    def asking_to_take_back(self) -> bool:
        return any(it.is_open and it.seat == self.snapshot.me for it in self.snapshot.take_backs)

    @property
    def absences(self) -> dict[int, float]:
        """By seat, the seconds for which it has been away."""
        return {
            number: self.now - seat.away_since
            for number, seat in enumerate(self.snapshot.seats)
            if seat and seat.away_since is not None and not self.snapshot.ending
        }

    @property
    def people(self) -> dict[bytes, str]:
        """By key, the name of each who has a seat, and then of each who is here without one."""
        seated = {
            seat.key: seat.name for seat in self.snapshot.seats if seat and seat.kind != "bot"
        }
        return seated | {guest.key: guest.name for guest in self.evening.all_unseated}

    @property
    def chat(self) -> list[ChatLine]:
        return [line for line in self.said if line.key not in self.muted]

    @property
    def terms_words(self) -> str:
        terms = self.terms
        timer = f"A bot moves for you after {counted(terms.turn_seconds, 'second')}."
        grace = counted(terms.grace_seconds, "second")
        hints = "The table sees who takes hints." if terms.hints else "No hints."
        friendly = f"Not rated. {hints} After {grace} away, the others may vote."
        kind = "Refereed" if self.fixture else "Rated"
        sentences = [
            "Open hands: everyone sees every card." if terms.open_hands else "",
            f"{kind}: no hints, and staying away forfeits." if terms.rated else friendly,
            timer if terms.turn_seconds else "No turn timer.",
            "Spectators may watch." if terms.spectators else "No spectators.",
        ]
        return " ".join(filter(None, sentences))

    @property
    def rules_sections(self) -> list[tuple[str, list[str]]]:
        """The terms of a table with other people, and then the rules, under their headings."""
        table = [] if self.snapshot.practice else [("This table", [self.terms_words])]
        return table + explain(self.terms.rules)


def notice_words(notice: Notice) -> str:
    return f"Warning: {notice.text}" if notice.warning else notice.text
