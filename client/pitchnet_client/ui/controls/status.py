"""The frozen view of a table that a front end draws, and the questions that it answers."""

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
from pitchnet_client.session.ladder import PendingSummons
from pitchnet_client.ui.controls.evening import Attendee, Evening
from pitchnet_client.ui.controls.event_table import EventStatus


@dataclass(frozen=True, kw_only=True)
class Status:
    """All that one player's front end knows at one moment: the game, the party and the link."""

    snapshot: Snapshot
    """The game, as this client may know it."""
    now: float
    """The time by the session's clock, which the other times here also go by."""
    link: LinkStatus
    invite: Invite | None
    notices: tuple[Notice, ...]
    all_chat: tuple[ChatLine, ...]
    """Every line of chat, including those of muted people."""
    muted: frozenset[bytes]
    """The public keys of the people whose chat is hidden."""
    pace: float
    """The seconds that a bot's move takes."""
    autoplay: bool
    """Whether a bot is making the player's moves."""
    peeking: bool
    """Whether the player has opened the bots' hands."""
    deadline: float | None
    """When the turn timer will move for the player."""
    summons: PendingSummons | None
    """The referee's call to a late player to move or forfeit, while there is one."""
    event: EventStatus | None
    """The club's event that the game is part of, if any."""
    record_path: Path | None
    """Where the finished game's record was saved."""
    evening: Evening
    may_hand_over: bool
    """Whether leaving for good would first have a bot finish the hand and take the seat."""
    leaving: bool
    """Whether the player is leaving in that way, and is only waiting for the hand to end."""

    @property
    def terms(self) -> Terms:
        """The table's terms. Ask for them only once the host has shown them."""
        assert self.snapshot.terms is not None
        return self.snapshot.terms

    @property
    def at_relays(self) -> bool:
        """Whether the party meets through transit relays, with no lobby server."""
        return self.invite is not None and isinstance(self.invite.lobby, Relays)

    @property
    def rated(self) -> bool:
        """Whether the table has a referee, as a ladder game or an event's game has."""
        return bool(self.snapshot.terms and self.snapshot.terms.rated)

    @property
    def allows_hints(self) -> bool:
        return bool(self.snapshot.terms and self.snapshot.terms.allows_hints)

    @property
    def is_fixture(self) -> bool:
        """Whether this is a table of a club's event, whose seats and games the club settles."""
        return bool(self.invite and self.invite.code.startswith(FIXTURE_PREFIX))

    @property
    def refereed_table_words(self) -> str:
        """What to call this table if it has a referee. An event's game may stay off the ladder."""
        return "an event's table" if self.is_fixture else "a rated table"

    @property
    def people_without_seats(self) -> list[Attendee]:
        """The people who have no seat, leaving out any who are just about to take an empty one."""
        is_full = all(self.snapshot.seats)
        return [guest for guest in self.evening.all_unseated if is_full or not guest.wants_seat]

    @property
    def seated(self) -> bool:
        return self.snapshot.me is not None

    @property
    def playing(self) -> bool:
        """Whether the player has a seat in a game that is under way."""
        return self.seated and self.snapshot.stage == "playing"

    @property
    def may_rematch(self) -> bool:
        """Whether the player can go on to the next game, as someone without a seat can too."""
        return self.evening.may_play_next and not self.is_fixture

    @property
    def chooses_partners(self) -> bool:
        """Whether the player hosts the next game, and could arrange its seats in another way."""
        has_choice = len(self.snapshot.seats) > 2 or bool(self.evening.unseated)
        return self.evening.hosting and has_choice and not self.snapshot.practice

    @property
    def may_set_rules(self) -> bool:
        """Whether the player hosts, and no game is under way, so that they can change the rules."""
        is_between_games = self.snapshot.stage in ("waiting", "over")
        return self.evening.hosting and is_between_games and not self.is_fixture

    @property
    def has_unsent_chat(self) -> bool:
        """Whether the player has said something while nobody was in reach to hear it."""
        return not self.evening.others and any(line.unsent for line in self.all_chat)

    @property
    def arranges_seats(self) -> bool:
        """Whether the player is the host of a waiting room, and so arranges its seats."""
        snapshot = self.snapshot
        hosting = self.seated and snapshot.me == snapshot.host
        return hosting and snapshot.stage == "waiting" and not self.is_fixture

    @property
    def turn_to_choose(self) -> Turn | None:
        """The player's turn, unless the move will be made for them: it is forced, or autoplayed."""
        turn = self.snapshot.turn
        if turn is None or turn.view.forced is not None or self.autoplay:
            return None
        return turn

    @property
    def others_are_out(self) -> bool:
        """Whether the player is to choose a lead, and no other seat will play again this hand."""
        turn = self.turn_to_choose
        if turn is None:
            return False
        hand = turn.view.hand
        if hand.phase != "play" or hand.trick:
            return False
        others = hand.rules.clockwise_from(hand.turn)[1:]
        return all(seat in hand.out or not hand.counts[seat] for seat in others)

    @property
    def consent_due(self) -> bool:
        """Whether the player has yet to agree to open hands."""
        return self.snapshot.me in self.snapshot.unwilling

    @property
    def votable_waits(self) -> list[Wait]:
        """The waits that have lasted so long that the player may call a vote on the late seat."""
        waits = self.snapshot.waits
        return [wait for wait in waits if wait.vote_at is not None and self.now >= wait.vote_at]

    @property
    def unanswered_motions(self) -> list[Motion]:
        """What others have proposed, and the player has yet to vote on."""
        proposals = self.snapshot.proposals
        return [proposal.motion for proposal in proposals if self.snapshot.me in proposal.undecided]

    @property
    def take_back_to_answer(self) -> TakeBackRequest | None:
        """Another player's request to take back a move, which this one has yet to answer."""
        for request in self.snapshot.take_backs:
            if request.is_open and self.snapshot.me in request.undecided:
                return request
        return None

    @property
    def asking_to_take_back(self) -> bool:
        """Whether the player's own request to take back a move is open."""
        requests = self.snapshot.take_backs
        return any(request.is_open and request.seat == self.snapshot.me for request in requests)

    @property
    def absences(self) -> dict[int, float]:
        """For each seat that is away, how many seconds it has been away."""
        return {
            number: self.now - seat.away_since
            for number, seat in enumerate(self.snapshot.seats)
            if seat and seat.away_since is not None and not self.snapshot.ending
        }

    @property
    def people(self) -> dict[bytes, str]:
        """Each person's name by their public key: first those with a seat, then those without."""
        seated = {
            seat.key: seat.name for seat in self.snapshot.seats if seat and seat.kind != "bot"
        }
        return seated | {guest.key: guest.name for guest in self.evening.all_unseated}

    @property
    def chat(self) -> list[ChatLine]:
        """The chat without the lines of muted people."""
        return [line for line in self.all_chat if line.key not in self.muted]

    @property
    def terms_words(self) -> str:
        """The table's terms apart from the rules, as a few sentences."""
        terms = self.terms
        timer = f"A bot moves for you after {counted(terms.turn_seconds, 'second')}."
        grace = counted(terms.grace_seconds, "second")
        hints = "The table sees who takes hints." if terms.hints else "No hints."
        friendly = f"Not rated. {hints} After {grace} away, the others may vote."
        kind = "Refereed" if self.is_fixture else "Rated"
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
    """Return a notice as it is shown, with "Warning:" in front if it is one."""
    return f"Warning: {notice.text}" if notice.warning else notice.text
