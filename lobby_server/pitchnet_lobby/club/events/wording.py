"""An event in words, shared by the commands, the page and what the hall tells players."""

from datetime import tzinfo
from typing import Final

from pitchnet.rules import rules_title
from pitchnet.wording.text import counted, listed
from pitchnet_lobby.club.events import knockout
from pitchnet_lobby.club.events.entries import without_partners
from pitchnet_lobby.club.events.model import Event, Fixture, FixtureResult
from pitchnet_lobby.club.events.rounds import has_enough, round_count
from pitchnet_lobby.club.events.standings import standings
from pitchnet_lobby.club.times import clock_time, day_and_time, day_words

_MOST_NAMED: Final = 4
_LAST_ROUNDS: Final = ("Final", "Semi-finals", "Quarter-finals")


def about(event: Event) -> str:
    """`A mixer of 5 rounds, 20 minutes each at most. Rules: family.`"""
    kind = "Swiss" if event.format == "swiss" else event.format
    rounds = round_count(event)
    length = f" of {counted(rounds, 'round')}" if rounds else ""
    limit = f", {duration(event.round_seconds)} each at most" if event.round_seconds else ""
    said = [f"A {kind}{length}{limit}.", f"Rules: {rules_title(event.rules)}."]
    if event.seeded_from:
        said.append(f"Seeded from {event.seeded_from}.")
    if event.house_bots:
        said.append("House bots fill the last table.")
    if event.weekly:
        said.append("Every week.")
    return " ".join(said)


def ranking_rule(event: Event) -> str:
    if event.format == "mixer":
        return "Ranked by points, then by wins."
    if event.format == "knockout":
        return "Ranked by the round reached."
    return "Ranked by wins, then by points for less points against, then by their own games."


def round_name(event: Event, number: int) -> str:
    """`Round 2`, or near the end of a knockout `Semi-finals`."""
    still_to_come = round_count(event) - number
    if event.format == "knockout" and 0 <= still_to_come < len(_LAST_ROUNDS):
        return _LAST_ROUNDS[still_to_come]
    return f"Round {number}"


def round_of_all(event: Event, number: int) -> str:
    """`Round 2 of 5`."""
    name = round_name(event, number)
    return name if event.format == "knockout" else f"{name} of {round_count(event)}"


def duration(seconds: int) -> str:
    return counted(seconds, "second") if seconds % 60 else counted(seconds // 60, "minute")


def status(event: Event, zone: tzinfo | None) -> str:
    """Say how the event stands, and who cannot play for want of a partner."""
    if event.state == "finished":
        return "Finished."
    is_closed = event.format == "knockout" and event.rounds
    alone = [] if is_closed else [entry.person for entry in without_partners(event)]
    if not alone:
        return _course(event, zone)
    names = event.names_of(alone[:_MOST_NAMED])
    names += [counted(len(alone) - _MOST_NAMED, "other")] if alone[_MOST_NAMED:] else []
    return f"{_course(event, zone)} No partner yet: {listed(names)}."


def _course(event: Event, zone: tzinfo | None) -> str:
    if event.paused_at:
        return "Paused by the organiser."
    if event.state == "signing-up":
        start = f"Starts {day_and_time(event.at, zone)}" if event.at else "Not started"
        entered = sum(entry.team is not None for entry in event.entries)
        return f"{start}. {entered} signed up."
    left = event.open_fixtures()
    if not left and 0 < round_count(event) <= len(event.rounds):
        return "The last game is over."
    if not left and not has_enough(event):
        return f"Waiting for players: round {len(event.rounds) + 1} needs {event.rules.players}."
    if event.format == "league":
        return f"{counted(len(left), 'fixture')} still to play."
    if not left:
        when = f"at {clock_time(event.next_round_at, zone)}" if event.next_round_at else "soon"
        coming = round_of_all(event, len(event.rounds) + 1)
        return f"{coming} {'start' if coming.endswith('finals') else 'starts'} {when}."
    ends_at = left[0].fixture.ends_at
    limit = f" Last hand at {clock_time(ends_at, zone)}." if ends_at else ""
    playing = counted(len(left), "table")
    return f"{round_of_all(event, len(event.rounds))}: {playing} still playing.{limit}"


def dated_name(event: Event, zone: tzinfo | None) -> str:
    """`Tuesday (event-3, Tue 5 Jan 2027)`."""
    return f"{event.name} (event-{event.id}, {day_words(event.when, zone)})"


def winners(event: Event) -> str:
    """`Won by Ann.`, or nothing if nobody has a result."""
    first = [row for row in standings(event) if row.rank == 1 and row.took_part]
    if not 0 < len(first) <= _MOST_NAMED:
        return ""
    return f"Won by {listed([' & '.join(row.players) for row in first])}."


def versus(event: Event, fixture: Fixture) -> str:
    sides = [listed(event.names_of(side)) for side in event.sides_of(fixture)]
    return (" against " if len(sides) == 2 else "; ").join(sides)


def progress(event: Event, fixture: Fixture) -> str:
    """A few words for a fixture that has no result."""
    if event.state == "finished":
        return "not played"
    if fixture.began:
        return "last hand" if fixture.time_up else "playing"
    if event.needs_real_cards(fixture):
        return "real cards"
    return "to be played" if event.format == "league" and not fixture.code else "taking seats"


def outcome(event: Event, fixture: Fixture) -> str:
    """`9 to 4`, or what stands in place of a score."""
    result = fixture.result
    if result is None:
        return progress(event, fixture)
    between = " to " if event.rules.sides == 2 else ", "
    return between.join(map(str, result.scores)) if result.scores else result.how


def remarks(event: Event, fixture: Fixture) -> str:
    """Say all that the bare score does not."""
    name_of = event.name_of
    said = [f"{name_of(new)} played for {name_of(old)}." for old, new in fixture.replaced]
    if result := fixture.result:
        if result.absent:
            said.append(f"{listed(event.names_of(result.absent))} {result.deed}")
        said += [_provenance(result), result.reason, _unlikely_winner(event, fixture, result)]
    return " ".join(filter(None, said))


def _provenance(result: FixtureResult) -> str:
    words = {
        "set": "Unverified, set by the organiser:",
        "real-cards": "Unverified: played with real cards.",
        "void": "Voided by the organiser:",
    }
    return words.get(result.how, "")


def _unlikely_winner(event: Event, fixture: Fixture, result: FixtureResult) -> str:
    """Name the winners where the scores do not."""
    if result.how == "void" or (event.format == "mixer" and result.absent):
        return ""
    if result.winner is None:
        if event.format == "knockout":
            side = fixture.teams.index(knockout.goes_through(event, fixture) or 0)
            names = listed(event.names_of(event.sides_of(fixture)[side]))
            return f"{names} went through, as the better seed."
        if not result.scores:
            return ""
        return "Nobody won." if event.format == "mixer" else "Half a win each."
    scores = result.scores
    if scores and not result.absent and sum(it >= scores[result.winner] for it in scores) == 1:
        return ""
    went_out = result.how == "played" and not (result.reason or result.absent)
    how = " by going out as the bidders" if went_out else ""
    return f"{listed(event.names_of(event.sides_of(fixture)[result.winner]))} won{how}."


def substitutes(event: Event) -> list[str]:
    standing_by = (it for it in event.entries if it.team is None and it.status != "out")
    return event.names_of(entry.person for entry in standing_by)
