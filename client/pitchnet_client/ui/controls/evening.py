"""What a player is told of more than this one game: the rematch, a regular table and its tally."""

import time
from dataclasses import dataclass

from pitchnet.wording.text import listed
from pitchnet_client.history.tally import has_same_sides, series_line
from pitchnet_client.session import Session


@dataclass(frozen=True, kw_only=True)
class Evening:
    regular: str = ""
    """The name of the regular table, if this is one."""
    arrivals: str = ""
    """Who of its players is here, and who is not."""
    brief_tally: tuple[str, ...] = ()
    full_tally: tuple[str, ...] = ()
    may_keep: bool = False
    chooses_partners: bool = False
    """The player would host the rematch, and its seats could be arranged in another way."""


class EveningReader:
    """A tally may cover years of games, so it is worked out again only when it may differ."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._evening = Evening()
        self._occasion: object = None

    @property
    def evening(self) -> Evening:
        regular, games = self._session.regular, self._session.rematch.games
        tally = (regular.catch_up.games, regular.catch_up.remarks)
        occasion = (regular.table, tally, regular.here, regular.waiting, games)
        if occasion != self._occasion:
            self._evening, self._occasion = self._read(), occasion
        return self._evening

    def _read(self) -> Evening:
        session, snapshot = self._session, self._session.snapshot
        regular, rematch = session.regular, session.rematch
        has_choice = len(snapshot.seats) > 2 or bool(regular.waiting)
        chooses = rematch.host == session.key and has_choice and not snapshot.practice
        series = (series_line(rematch.games),) if session.plan.earlier else ()
        if (table := regular.table) is None:
            return Evening(brief_tally=series, may_keep=regular.may_keep, chooses_partners=chooses)
        charter, games, now = table.charter, regular.games, time.time()
        series = series if has_same_sides(rematch.games) else ()  # The tally says the same.
        me = charter.person(session.key)
        present = {charter.person(key) for key in regular.here} - {me}
        here = [name for key, name in charter.people.items() if key in present]
        absent = [name for key, name in charter.people.items() if key not in {*present, me}]
        brief, full = regular.catch_up.tally_lines(games, now)
        still_to_come = f" Not here: {listed(absent)}." if absent else ""
        return Evening(
            regular=table.name,
            arrivals=f"At {table.name}: {listed([*here, 'you'])}.{still_to_come}",
            brief_tally=(*series, *brief),
            full_tally=tuple(full),
            chooses_partners=chooses,
        )
