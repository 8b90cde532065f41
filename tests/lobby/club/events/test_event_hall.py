"""Events in a running lobby: who may do what, and which record counts for which fixture."""

import asyncio
import json
from contextlib import AsyncExitStack

import pytest
from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.table import Hosting
from pitchnet.table.fixture import terms_of
from pitchnet.wire.events import (
    AskEvents,
    Create,
    End,
    Follow,
    Organise,
    PlayEarly,
    PlayerPlace,
    Rekey,
    SignUp,
)
from pitchnet.wire.invite import parse_lobby
from pitchnet_client.net.hall import HallClient
from pitchnet_client.net.links import Caller
from pitchnet_lobby.club.events import hall as event_hall
from pitchnet_lobby.club.events import stored
from tests.support.club import enter_hall, submit
from tests.support.lobby import PATIENCE_SECONDS, identity_of, visit
from tests.support.tables import TableGroup

DUEL = ["players=2", "teams=false", "ranks=TJQKA", "deal=3", "hands=1"]
DUEL_FLAGS = [word for rule in DUEL for word in ("--rule", rule)]


@pytest.fixture
async def club(serve, data, monkeypatch):
    monkeypatch.setattr(event_hall, "STEP_SECONDS", 0.01)
    lobby = await serve(data=data, ladder=True, motd="Pizza at nine.")
    async with AsyncExitStack() as stack:

        async def enter(name, sign_up=True):
            hall = HallClient(parse_lobby(lobby.url), Caller(identity_of(name), name))
            stack.push_async_callback(hall.close)
            await hall.open()
            hall.events.follow(1)
            hall.keep_requesting(AskEvents())
            hall.keep_requesting(Follow(1))
            if sign_up:
                await hall.request(SignUp(1))
            return hall

        lobby.enter = enter
        yield lobby


async def until(hall, condition):
    assert await hall.until(lambda: condition(hall.events), PATIENCE_SECONDS)


def play(call, seed=0, names=("Ann", "Ben"), **changes):
    tables = TableGroup(call.rules, seed=seed)
    tables.clients.clear()
    hosting = Hosting(terms_of(call), 1_800_000_000, (), call.keys, auto_start=True)
    tables.arrive(identity_of(names[0]), code=call.code, hosting=replace(hosting, **changes))
    tables.arrive(identity_of(names[1]), code=call.code)
    return tables.play()[0]


async def outcome(club, client):
    await enter_hall(club.url, client)
    return (await submit(client)).outcome


async def test_a_record_counts_only_for_its_own_fixture_and_once(club, command):
    command("event", "create", "Tuesday", "--rounds", 2, *DUEL_FLAGS)
    ann, _ = await club.enter("Ann"), await club.enter("Ben")
    command("event", "start", "Tuesday")
    await until(ann, lambda feed: feed.place and feed.place.call)
    call = ann.events.place.call
    for stray in (
        play(call, reserved=call.keys[::-1]),
        play(call, terms=replace(terms_of(call), rules=replace(call.rules, min_bid=3))),
    ):
        assert await outcome(club, stray) == "refused"
    game = play(call)
    assert [await outcome(club, game), await outcome(club, game)] == ["rated", "repeated"]
    assert await outcome(club, play(call, seed=1)) == "refused"

    def table():
        return json.loads(command("event", "show", "Tuesday", "--json"))["rounds"][0]["tables"][0]

    assert table()["scores"] == list(game.snapshot.game.scores)
    assert len(command("export", "games").splitlines()) == 3
    command("void", 1, "--reason", "Table talk")
    assert (table()["how"], len(command("export").splitlines())) == ("void", 1)
    await until(ann, lambda feed: "Table talk" in feed.chat[-1].text)


async def test_only_an_organiser_does_an_organisers_work(club, command):
    command("event", "create", "Tuesday")
    ann, stranger = await club.enter("Ann"), await club.enter("Mal", sign_up=False)
    for hall in ann, stranger:
        with pytest.raises(PitchError, match="Only an organiser"):
            await hall.request(Organise(End("Tuesday")))
    command("members", "organiser", "ann")
    await until(ann, lambda feed: feed.listed and feed.listed.organiser)
    await ann.request(Organise(Create("Friday", "league")))
    assert "Ann: Created Friday. A league." in command("event", "log")
    command("members", "organiser", "Ann", "--remove")
    with pytest.raises(PitchError, match="Only an organiser"):
        await ann.request(Organise(End("Tuesday")))


async def test_chat_reaches_the_event_cleaned_and_a_flood_does_not(club, command):
    command("event", "create", "Tuesday")
    ann, ben = await club.enter("Ann"), await club.enter("Ben")
    for hall in ann, ben:
        await until(hall, lambda feed: feed.place and feed.place.signed_up)
    for _ in range(event_hall.CHAT_LINES_PER_MINUTE + 5):
        ann.say("hello\x1b\n all")
    await ann.request(SignUp(1))
    ben.say("done")
    await until(ben, lambda feed: feed.chat[-1].text == "done")
    heard = [line.text for line in ben.events.chat if line.name == "Ann"]
    assert heard == ["hello all"] * event_hall.CHAT_LINES_PER_MINUTE


async def test_a_guest_who_redeems_a_fuller_name_keeps_their_place_and_rights(club, command):
    command("event", "create", "Winter", "--format", "league")
    ann = await club.enter("Ann")
    command("members", "organiser", "Ann")
    await visit(club.url, "Ann", member_code=command("members", "invite", "Ann Lee"))
    await until(ann, lambda feed: feed.place and feed.place.name == "Ann Lee")
    assert ann.events.place.signed_up and len(command("members").splitlines()) == 1
    await ann.request(Organise(End("Winter")))
    returning = await visit(club.url, "Player", identity=identity_of("Ann"))
    assert returning.greeting.member == "Ann Lee"


async def test_a_merge_while_the_hall_reads_the_events_sends_no_wrong_place(
    club, command, monkeypatch
):
    command("event", "create", "Winter", "--format", "league")
    ann = await visit(club.url, "Ann")
    await ann.send(SignUp(1))
    await ann.send(Follow(1))

    async def place_of(name):
        while True:
            message = await ann.next()
            if isinstance(message, PlayerPlace) and message.name == name:
                return message

    await place_of("Ann")
    listed_events = stored.listed_events
    # A step of the hall reads the events twice, and sends what it read the second time.
    writes = [("members", "invite", "Ann Lee"), ("members", "merge", "Ann", "Ann Lee")]

    def list_and_then_write(*arguments):
        events = listed_events(*arguments)
        if writes:
            command(*writes.pop(0))
        return events

    await asyncio.sleep(0.2)  # Let the step that sent her place end.
    command("members", "organiser", "Ann")
    monkeypatch.setattr(stored, "listed_events", list_and_then_write)
    assert (await place_of("Ann Lee")).signed_up


async def test_an_invited_namesake_is_another_person(club, command):
    command("event", "create", "Tuesday")
    ann = await club.enter("Ann")
    command("members", "organiser", "Ann")
    namesake = await visit(club.url, "Other", member_code=command("members", "invite", "Ann"))
    assert namesake.greeting.member == "Ann 2"
    await namesake.send(Organise(End("Tuesday")))
    assert not (await namesake.next()).done
    await ann.request(Organise(End("Tuesday")))


async def test_only_a_laptop_that_was_expected_takes_a_name_that_is_signed_up(club, command):
    command("event", "create", "Tuesday")
    command("event", "sign-up", "Tuesday", "Ann")
    command("event", "sign-up", "Tuesday", "Gus", "--real-cards")
    for name in "Ann", "Gus":
        await club.enter(name)
    rows = json.loads(command("event", "show", "Tuesday", "--json"))["standings"]
    assert [row["players"] for row in rows] == [["Ann"], ["Gus"], ["Gus 2"]]


async def test_a_lost_computers_game_starts_again_on_the_new_one(club, command):
    command("event", "create", "Tuesday", *DUEL_FLAGS)
    ann, _ = await club.enter("Ann"), await club.enter("Ben")
    command("members", "organiser", "Ann")
    command("event", "start", "Tuesday")
    await until(ann, lambda feed: feed.place and feed.place.call)
    with pytest.raises(PitchError, match="shut you out"):
        await ann.ask(Organise(Rekey("Ann")))
    code = (await ann.ask(Organise(Rekey("Ben")))).code
    assert code not in command("event", "log")
    await visit(club.url, "Laptop", member_code=code)
    await club.enter("Laptop", sign_up=False)
    new_key = identity_of("Laptop").key
    await until(ann, lambda feed: feed.place.call and new_key in feed.place.call.keys)


async def test_one_address_cannot_fill_an_event(serve, data, command):
    club = await serve(data=data, sign_ups_per_address=2)
    command("event", "create", "Tuesday")
    answers = []
    for name in "Ann", "Ben", "Mal", "Ann":
        guest = await visit(club.url, name)
        await guest.send(SignUp(1))
        answers.append((await guest.next()).done)
    assert answers == [True, True, False, True]
    assert "Mal" not in command("members")


async def test_the_followers_of_a_deleted_event_are_let_go(club, command):
    command("event", "create", "Tuesday")
    ann = await club.enter("Ann")
    await until(ann, lambda feed: feed.news)
    command("event", "delete", "Tuesday")
    await until(ann, lambda feed: feed.news.event.state == "finished")


async def test_a_partner_is_asked_and_a_slip_in_their_name_is_pointed_out(club, command):
    command("event", "create", "Tuesday", "--format", "swiss")
    ann, ben = await club.enter("Ann"), await club.enter("Ben")
    assert (await ann.request(SignUp(1, ("Benn",)))).endswith("Did you mean Ben?")
    await ann.request(SignUp(1, ("ben",)))
    await until(ben, lambda feed: feed.place and feed.place.invitations == (("Ann",),))
    assert len(ben.events.placings) == 2
    await ben.request(SignUp(1, ("Ann",)))
    await until(ann, lambda feed: [row.players for row in feed.placings] == [("Ann", "Ben")])


async def test_a_league_fixture_is_called_early_once_both_have_asked(club, command):
    command(
        "event", "create", "Winter", "--format", "league", "--at", "tomorrow 19:30", *DUEL_FLAGS
    )
    ann, ben = await club.enter("Ann"), await club.enter("Ben")
    command("event", "start", "Winter")
    await until(ann, lambda feed: feed.place and feed.place.early)
    await ann.request(PlayEarly(1, 1))
    await until(ben, lambda feed: feed.place and "asks to play it early" in feed.place.status)
    assert ben.events.place.call is None
    await ben.request(PlayEarly(1, 1))
    await until(ann, lambda feed: feed.place.call)


async def test_a_replaced_player_whose_screen_stays_open_must_sign_up_again(club, command):
    command("event", "create", "Tuesday", "--rounds", 3, "--break-seconds", 0, *DUEL_FLAGS)
    ann, _ = await club.enter("Ann"), await club.enter("Ben")
    command("event", "start", "Tuesday")
    await until(ann, lambda feed: feed.place and feed.place.call)
    await club.enter("Sam")
    command("event", "substitute", "Tuesday", "Ann", "Sam")
    await until(ann, lambda feed: "Sign up again" in feed.place.status)
    assert not ann.events.place.signed_up

    async def drawn_after(number):
        """Settle a round, and give everyone who is in the next."""
        place = ["--round", number, "--table", 1]
        command("event", "void", "Tuesday", *place, "--reason", "Fire drill")
        await until(ann, lambda feed: any(it.round > number for it in feed.news.tables))
        round_ = json.loads(command("event", "show", "Tuesday", "--json"))["rounds"][number]
        return {*round_["tables"][0]["players"], *round_["sitting_out"]}

    assert await drawn_after(1) == {"Ben", "Sam"}
    await ann.request(SignUp(1))
    assert await drawn_after(2) == {"Ann", "Ben", "Sam"}
