"""Tells the player of changes in the party: who has come, who hosts, the invite and the rules."""

from collections.abc import Callable

from pitchnet.party.messages import Roll
from pitchnet.party.names import shown_names
from pitchnet.party.party import Party
from pitchnet.rules import rules_title
from pitchnet.rules.explain import origin
from pitchnet.table import Snapshot, Terms
from pitchnet.wording.text import listed
from pitchnet_client.history.tally import series_line
from pitchnet_client.party.games import Games
from pitchnet_client.regular.meeting import RegularMeeting
from pitchnet_client.venues import Venue


class PartyNews:
    """Compares the party with how it last stood. How it stands on arrival is no news."""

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
        self._roll: Roll | None = None
        self._terms: Terms | None = None
        self._greeted: set[bytes] = set()
        self._results_told = 0

    def follow(self, roll: Roll, snapshot: Snapshot) -> None:
        self._names |= shown_names(roll, snapshot, self._meeting.names)
        before = self._roll
        self._tell_of_series()
        if not self._party.has_host:
            return
        self._roll = roll
        if before is None:
            table = self._meeting.table
            self._terms = table.charter.terms if table else roll.terms
            self._greeted = {person.key for person in roll.people}
        elif self._venue.is_online:
            self._tell_of_removals(before, roll)
            self._tell_of_host(before, roll)
            self._tell_of_arrivals(roll, snapshot)
        self._tell_of_rules(roll.terms)

    def _tell_of_series(self) -> None:
        earlier = self._games.earlier
        if len(earlier) > self._results_told:
            self._notify(series_line(earlier))
        self._results_told = len(earlier)

    def _tell_of_host(self, before: Roll, roll: Roll) -> None:
        if before.host == roll.host or self._party.agenda.is_fixed:
            return
        is_me = roll.host == self._party.key
        news = (
            "You are now the host." if is_me else f"{self._names.get(roll.host)} is now the host."
        )
        if before.host not in self._party.company.here and before.host != self._party.key:
            news = f"{self._names.get(before.host)} has gone. {news}"
        if is_me and self._venue.address:
            news += f" Newcomers join with {self._venue.invite(roll.invite)}"
        self._notify(news, ring=is_me, holds=lambda: self._roll and self._roll.host == roll.host)

    def _tell_of_removals(self, before: Roll, roll: Roll) -> None:
        keys = [key for key in roll.removed if key not in before.removed and before.person(key)]
        if keys:
            names = listed([self._names[key] for key in keys])
            who = "You" if self._party.hosting else self._names.get(roll.host)
            self._notify(
                f"{who} removed {names}. The new invite is {self._venue.invite(roll.invite)}"
            )

    def _tell_of_arrivals(self, roll: Roll, snapshot: Snapshot) -> None:
        """An ordinary waiting room shows an arrival by the seat that they take."""
        here = self._party.company.here
        self._greeted -= {key for key, it in self._party.company.standings.items() if it.leaving}
        arrivals = [key for key in here if key not in self._greeted]
        self._greeted.update(arrivals)
        if self._meeting.table is None:
            has_room = snapshot.stage == "waiting" and None in snapshot.seats
            seated = {seat.key for seat in snapshot.seats if seat}
            staying = (key for key in arrivals if here[key].role == "person" and key not in seated)
            arrivals = [] if has_room or roll.seats_only else list(staying)
        if arrivals:
            names = listed([self._names[key] for key in arrivals])
            self._notify(
                f"{names} {'has' if len(arrivals) == 1 else 'have'} arrived.",
                ring=True,
                holds=lambda: all(key in self._party.company.here for key in arrivals),
            )

    def _tell_of_rules(self, terms: Terms) -> None:
        before = self._terms
        self._terms = terms
        if before and before.rules != terms.rules:
            self._notify(
                f"The rules have changed to {rules_title(terms.rules)} ({origin(terms.rules)}).",
                holds=lambda: self._terms == terms,
            )
