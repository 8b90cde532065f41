"""Tells the player of changes in the party: who has come, who hosts, the invite and the rules."""

from collections.abc import Callable

from pitchnet.party.messages import Roll
from pitchnet.party.names import shown_names
from pitchnet.party.party import Party
from pitchnet.rules import rules_title
from pitchnet.rules.explain import preset_and_changes
from pitchnet.table import Snapshot, Terms
from pitchnet.wording.text import listed
from pitchnet_client.history.tally import series_line
from pitchnet_client.party.games import Games
from pitchnet_client.regular.meeting import RegularMeeting
from pitchnet_client.venues import Venue


class PartyNews:
    """Compares the party with how it last stood, and calls `notify` with a sentence for a change.

    How the party stands when the player arrives is not news.
    """

    def __init__(
        self,
        party: Party,
        games: Games,
        venue: Venue,
        meeting: RegularMeeting,
        notify: Callable[..., None],
    ) -> None:
        self._party = party
        self._games = games
        self._venue = venue
        self._meeting = meeting
        self._notify = notify
        self._names: dict[bytes, str] = {}
        """The name of everyone who has been on the roll, even if they are no longer."""
        self._last_roll: Roll | None = None
        self._last_terms: Terms | None = None
        self._known_arrivals: set[bytes] = set()
        self._results_reported = 0

    def update(self, roll: Roll, snapshot: Snapshot) -> None:
        """Report what has changed since the last call. `snapshot` is of the current game."""
        self._names |= shown_names(roll, snapshot, self._meeting.names)
        self._report_series()
        if not self._party.has_host:
            return
        before = self._last_roll
        self._last_roll = roll
        if before is None:
            table = self._meeting.table
            self._last_terms = table.charter.terms if table else roll.terms
            self._known_arrivals = {person.key for person in roll.people}
        elif self._venue.is_online:
            self._report_removals(before, roll)
            self._report_new_host(before, roll)
            self._report_arrivals(roll, snapshot)
        self._report_new_rules(roll.terms)

    def _report_series(self) -> None:
        """Say how the evening's games stand, each time that the player moves on from one."""
        earlier = self._games.earlier
        if len(earlier) > self._results_reported:
            self._notify(series_line(earlier))
        self._results_reported = len(earlier)

    def _report_new_host(self, before: Roll, roll: Roll) -> None:
        party = self._party
        if before.host == roll.host or party.agenda.is_fixed:
            return
        sentences = []
        if before.host != party.key and before.host not in party.company.here:
            sentences.append(f"{self._names.get(before.host)} has gone.")
        is_me = roll.host == party.key
        if is_me:
            sentences.append("You are now the host.")
        else:
            sentences.append(f"{self._names.get(roll.host)} is now the host.")
        if is_me and self._venue.address:
            sentences.append(f"Newcomers join with {self._venue.invite(roll.invite)}")
        self._notify(
            " ".join(sentences),
            ring=is_me,
            holds=lambda: self._last_roll and self._last_roll.host == roll.host,
        )

    def _report_removals(self, before: Roll, roll: Roll) -> None:
        keys = [key for key in roll.removed if key not in before.removed and before.person(key)]
        if not keys:
            return
        names = listed([self._names[key] for key in keys])
        who = "You" if self._party.hosting else self._names.get(roll.host)
        self._notify(f"{who} removed {names}. The new invite is {self._venue.invite(roll.invite)}")

    def _report_arrivals(self, roll: Roll, snapshot: Snapshot) -> None:
        company = self._party.company
        for key, presence in company.presences.items():
            if presence.leaving:
                self._known_arrivals.discard(key)
        arrivals = [key for key in company.here if key not in self._known_arrivals]
        self._known_arrivals.update(arrivals)
        if self._meeting.table is None:
            arrivals = self._not_shown_by_a_seat(arrivals, roll, snapshot)
        if not arrivals:
            return
        names = listed([self._names[key] for key in arrivals])
        verb = "has" if len(arrivals) == 1 else "have"
        self._notify(
            f"{names} {verb} arrived.",
            ring=True,
            holds=lambda: all(key in company.here for key in arrivals),
        )

    def _not_shown_by_a_seat(
        self, arrivals: list[bytes], roll: Roll, snapshot: Snapshot
    ) -> list[bytes]:
        """Return the people who stay without a seat. Any other arrival shows by sitting down."""
        has_free_seat = snapshot.stage == "waiting" and None in snapshot.seats
        if has_free_seat or roll.seats_only:
            return []
        here = self._party.company.here
        seated = {seat.key for seat in snapshot.seats if seat}
        return [key for key in arrivals if here[key].role == "person" and key not in seated]

    def _report_new_rules(self, terms: Terms) -> None:
        before = self._last_terms
        self._last_terms = terms
        if before and before.rules != terms.rules:
            details = preset_and_changes(terms.rules)
            self._notify(
                f"The rules have changed to {rules_title(terms.rules)} ({details}).",
                holds=lambda: self._last_terms == terms,
            )
