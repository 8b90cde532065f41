"""An event in words, shared by the commands, the page and what the hall tells players."""

from datetime import tzinfo

from pitchnet.rules import rules_title
from pitchnet.wording.text import counted, listed
from pitchnet_lobby.club.events.model import Event, Fixture, Result
from pitchnet_lobby.club.times import clock_time, day_and_time


def about(event: Event) -> str:
    """`A mixer of 5 rounds, 20 minutes each at most. Rules: family.`"""
    kind = {"mixer": "A mixer", "swiss": "A Swiss", "league": "A league"}[event.format]
    rounds = round_count(event)
    length = f" of {counted(rounds, 'round')}" if rounds else ""
    limit = f", {duration(event.round_seconds)} each at most" if event.round_seconds else ""
    return f"{kind}{length}{limit}. Rules: {rules_title(event.rules)}."


def round_count(event: Event) -> int:
    return len(event.rounds) if event.format == "league" and event.rounds else event.round_count


def duration(seconds: int) -> str:
    return counted(seconds, "second") if seconds % 60 else counted(seconds // 60, "minute")


def status(event: Event, zone: tzinfo | None) -> str:
    if event.state == "finished":
        return "Finished."
    if event.paused_at:
        return "Paused by the organiser."
    if event.state == "signing-up":
        start = f"Starts {day_and_time(event.at, zone)}" if event.at else "Not started"
        entered = sum(entry.team is not None for entry in event.entries)
        return f"{start}. {entered} signed up."
    left = event.open_fixtures()
    if event.format == "league":
        return f"{counted(len(left), 'fixture')} still to play."
    if not left:
        when = f"at {clock_time(event.next_round_at, zone)}" if event.next_round_at else "soon"
        return f"Round {len(event.rounds) + 1} of {event.round_count} starts {when}."
    ends_at = left[0][2].ends_at
    limit = f" Last hand at {clock_time(ends_at, zone)}." if ends_at else ""
    playing = counted(len(left), "table")
    return f"Round {len(event.rounds)} of {event.round_count}: {playing} still playing.{limit}"


def versus(event: Event, fixture: Fixture) -> str:
    sides = [*map(listed, event.sides_of(fixture))]
    return (" against " if len(sides) == 2 else "; ").join(sides)


def progress(event: Event, fixture: Fixture) -> str:
    """A few words for a fixture that has no result."""
    if event.state == "finished":
        return "not played"
    if fixture.began:
        return "last hand" if fixture.time_up else "playing"
    if any(entry.real_cards and entry.name in fixture.players for entry in event.entries):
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
    """All that the bare score does not say."""
    said = [f"{new} played for {old}." for old, new in fixture.replaced]
    if result := fixture.result:
        said += [_provenance(result), result.reason, _unlikely_winner(event, fixture, result)]
    return " ".join(filter(None, said))


def _provenance(result: Result) -> str:
    words = {
        "set": "Unverified, set by the organiser:",
        "real-cards": "Unverified: played with real cards.",
        "void": "Voided by the organiser:",
    }
    return words.get(result.how, "")


def _unlikely_winner(event: Event, fixture: Fixture, result: Result) -> str:
    scores, winner = result.scores, result.winner
    if winner is None:
        return "Nobody won." if scores else ""
    if scores and sum(score >= scores[winner] for score in scores) == 1:
        return ""
    if not scores and event.format == "mixer":
        return ""
    how = " by going out as the bidders" if result.how == "played" and not result.reason else ""
    return f"{listed(event.sides_of(fixture)[winner])} won{how}."


def substitutes(event: Event) -> list[str]:
    return [entry.name for entry in event.entries if entry.team is None and entry.status != "out"]
