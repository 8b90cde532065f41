"""Describing an event and its fixtures in words, for the commands, the club's page and the hall.

Wherever there is a `zone`, it is the club's time zone.
"""

from datetime import tzinfo
from typing import Final

from pitchnet.rules import rules_title
from pitchnet.wording.text import counted, listed
from pitchnet_lobby.club.events import knockout
from pitchnet_lobby.club.events.entries import without_partners
from pitchnet_lobby.club.events.model import Event, Fixture, FixtureResult
from pitchnet_lobby.club.events.rounds import has_enough_players, round_count
from pitchnet_lobby.club.events.standings import standings
from pitchnet_lobby.club.times import clock_time, day_and_time, day_words

_MOST_NAMED: Final = 4
"""The most players or winners that one sentence names."""
_LAST_ROUNDS: Final = ("Final", "Semi-finals", "Quarter-finals")


def about(event: Event) -> str:
    """Describe an event's settings, as in `A mixer of 5 rounds. Rules: family.`"""
    kind = "Swiss" if event.format == "swiss" else event.format
    rounds = round_count(event)
    length = f" of {counted(rounds, 'round')}" if rounds else ""
    limit = f", {duration(event.round_seconds)} each at most" if event.round_seconds else ""
    sentences = [f"A {kind}{length}{limit}.", f"Rules: {rules_title(event.rules)}."]
    if event.seeded_from:
        sentences.append(f"Seeded from {event.seeded_from}.")
    if event.house_bots:
        sentences.append("House bots fill the last table.")
    if event.weekly:
        sentences.append("Every week.")
    return " ".join(sentences)


def ranking_rule(event: Event) -> str:
    """Say what the event's standings are ranked by."""
    if event.format == "mixer":
        return "Ranked by points, then by wins."
    if event.format == "knockout":
        return "Ranked by the round reached."
    return "Ranked by wins, then by points for less points against, then by their own games."


def round_name(event: Event, number: int) -> str:
    """Name a round: `Round 2`, or near the end of a knockout `Semi-finals`."""
    still_to_come = round_count(event) - number
    if event.format == "knockout" and 0 <= still_to_come < len(_LAST_ROUNDS):
        return _LAST_ROUNDS[still_to_come]
    return f"Round {number}"


def round_with_total(event: Event, number: int) -> str:
    """Name a round with the number of rounds, as in `Round 2 of 5`, except in a knockout."""
    name = round_name(event, number)
    return name if event.format == "knockout" else f"{name} of {round_count(event)}"


def duration(seconds: int) -> str:
    """Write a length of time in minutes if it is whole minutes, and otherwise in seconds."""
    return counted(seconds, "second") if seconds % 60 else counted(seconds // 60, "minute")


def status(event: Event, zone: tzinfo | None) -> str:
    """Say how the event stands, and who cannot play for want of a partner."""
    if event.state == "finished":
        return "Finished."
    is_closed = event.format == "knockout" and event.rounds
    alone = [] if is_closed else [entry.person for entry in without_partners(event)]
    if not alone:
        return _current_stage(event, zone)
    names = event.names_of(alone[:_MOST_NAMED])
    if len(alone) > _MOST_NAMED:
        names.append(counted(len(alone) - _MOST_NAMED, "other"))
    return f"{_current_stage(event, zone)} No partner yet: {listed(names)}."


def _current_stage(event: Event, zone: tzinfo | None) -> str:
    """Say what an unfinished event is doing or waiting for."""
    if event.paused_at:
        return "Paused by the organiser."
    if event.state == "signing-up":
        start = f"Starts {day_and_time(event.at, zone)}" if event.at else "Not started"
        entered = sum(entry.team is not None for entry in event.entries)
        return f"{start}. {entered} signed up."
    open_fixtures = event.open_fixtures()
    if not open_fixtures and 0 < round_count(event) <= len(event.rounds):
        return "The last game is over."
    if not open_fixtures and not has_enough_players(event):
        return f"Waiting for players: round {len(event.rounds) + 1} needs {event.rules.players}."
    if event.format == "league":
        return f"{counted(len(open_fixtures), 'fixture')} still to play."
    if not open_fixtures:
        when = f"at {clock_time(event.next_round_at, zone)}" if event.next_round_at else "soon"
        coming = round_with_total(event, len(event.rounds) + 1)
        verb = "start" if coming.endswith("finals") else "starts"
        return f"{coming} {verb} {when}."
    ends_at = open_fixtures[0].fixture.ends_at
    limit = f" Last hand at {clock_time(ends_at, zone)}." if ends_at else ""
    playing = counted(len(open_fixtures), "table")
    return f"{round_with_total(event, len(event.rounds))}: {playing} still playing.{limit}"


def dated_name(event: Event, zone: tzinfo | None) -> str:
    """Name an event with its number and date: `Tuesday (event-3, Tue 5 Jan 2027)`."""
    return f"{event.name} (event-{event.id}, {day_words(event.when, zone)})"


def winners(event: Event) -> str:
    """Say who ranks first, as in `Won by Ann.`, or nothing if nobody does or too many do."""
    first = [row for row in standings(event) if row.rank == 1 and row.took_part]
    if not 0 < len(first) <= _MOST_NAMED:
        return ""
    return f"Won by {listed([' & '.join(row.players) for row in first])}."


def versus(event: Event, fixture: Fixture) -> str:
    """Name a fixture's sides: `Ann and Cleo against Ben and Dev`."""
    sides = [listed(event.names_of(side)) for side in event.sides_of(fixture)]
    return (" against " if len(sides) == 2 else "; ").join(sides)


def progress(event: Event, fixture: Fixture) -> str:
    """Say in a few words how far a fixture with no result has got."""
    if event.state == "finished":
        return "not played"
    if fixture.began:
        return "last hand" if fixture.time_up else "playing"
    if event.needs_real_cards(fixture):
        return "real cards"
    return "to be played" if event.format == "league" and not fixture.code else "taking seats"


def outcome(event: Event, fixture: Fixture) -> str:
    """Write a fixture's score, as in `9 to 4`, or a few words if it has none."""
    result = fixture.result
    if result is None:
        return progress(event, fixture)
    between = " to " if event.rules.sides == 2 else ", "
    return between.join(map(str, result.scores)) if result.scores else result.how


def remarks(event: Event, fixture: Fixture) -> str:
    """Say what a fixture's score does not: substitutes, absences, rulings and an odd winner."""
    name_of = event.name_of
    sentences = [f"{name_of(new)} played for {name_of(old)}." for old, new in fixture.replaced]
    if result := fixture.result:
        if result.absent:
            sentences.append(f"{listed(event.names_of(result.absent))} {result.deed}")
        sentences += [_provenance(result), result.reason, _winner_remark(event, fixture, result)]
    return " ".join(filter(None, sentences))


def _provenance(result: FixtureResult) -> str:
    """Say where a result came from, if an organiser entered it."""
    words = {
        "set": "Unverified, set by the organiser:",
        "real-cards": "Unverified: played with real cards.",
        "void": "Voided by the organiser:",
    }
    return words.get(result.how, "")


def _winner_remark(event: Event, fixture: Fixture, result: FixtureResult) -> str:
    """Name the winners where the scores do not."""
    if result.how == "void" or (event.format == "mixer" and result.absent):
        return ""
    if result.winner is None:
        if event.format == "knockout":
            side = fixture.teams.index(knockout.advancing_team(event, fixture) or 0)
            names = listed(event.names_of(event.sides_of(fixture)[side]))
            return f"{names} went through, as the better seed."
        if not result.scores:
            return ""
        return "Nobody won." if event.format == "mixer" else "Half a win each."
    scores = result.scores
    if scores and not result.absent:
        other_scores = scores[: result.winner] + scores[result.winner + 1 :]
        if all(score < scores[result.winner] for score in other_scores):
            return ""
    went_out = result.how == "played" and not (result.reason or result.absent)
    how = " by going out as the bidders" if went_out else ""
    winning_side = event.sides_of(fixture)[result.winner]
    return f"{listed(event.names_of(winning_side))} won{how}."


def substitutes(event: Event) -> list[str]:
    """List the names of the people who stand by as substitutes."""
    standing_by = (entry for entry in event.entries if entry.team is None and entry.status != "out")
    return event.names_of(entry.person for entry in standing_by)
