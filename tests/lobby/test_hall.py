"""The hall's adverts, listings and quick matches."""

from msgspec.structs import replace

from pitchnet.rules import POINTS, PRESETS, Rules
from pitchnet.wire import hall
from pitchnet.wire.codec import MAX_FRAME_BYTES, encode
from pitchnet.wire.greeting import Person
from pitchnet.wire.invite import MAX_CODE_CHARS
from pitchnet_lobby.club.ladder.hall import GAMES_IN_HALL, STANDINGS_IN_HALL
from pitchnet_lobby.hall import MAX_LISTED_PEOPLE, MAX_LISTED_POOLS, MAX_LISTED_TABLES
from tests.support.lobby import refusal_of, visit

DUEL = Rules(players=2, teams=False)


async def seeking(lobby, name, rules=None, **options):
    seeker = await visit(lobby.url, name, **options)
    await seeker.send(hall.Seek(rules))
    seeker.answer = await seeker.expect(hall.Waiting | hall.Matched)
    return seeker


async def test_an_advert_lasts_as_long_as_its_connection(serve):
    lobby = await serve()
    ann, ben = await visit(lobby.url, "Ann"), await visit(lobby.url, "Ben")
    await ben.send(hall.Browse())
    assert [person.name for person in (await ben.next()).online] == ["Ann", "Ben"]
    advert = hall.Advert("oak-1", Rules(), ("Ann",), free_seats=3)
    await ann.send(hall.Advertise(replace(advert, players=("Ann\n",))))
    assert (await ben.expect(hall.Listing, lambda it: it.tables)).tables == (advert,)
    await ann.send(hall.Advertise(None))
    assert (await ben.next()).tables == ()
    await ann.send(hall.Advertise(advert))
    await ben.expect(hall.Listing, lambda it: it.tables)
    await ann.close()
    assert await ben.next() == hall.Listing((), (Person(ben.key, "Ben"),), (), 0, 1)


async def test_quick_match_joins_the_same_rules_and_the_longest_wait_hosts(serve):
    lobby = await serve()
    gone = await seeking(lobby, "Gone")
    await gone.close()
    changed_mind = await seeking(lobby, "Eve")
    await changed_mind.send(hall.Unseek())
    await changed_mind.send(hall.AskLadder())
    assert await changed_mind.expect(hall.Ladder) == hall.Ladder()
    other = await seeking(lobby, "Flo", PRESETS["classic"])
    four = [await seeking(lobby, name) for name in ("Dev", "Ann", "Cleo", "Ben")]
    matched = four[-1].answer
    assert [person.name for person in matched.players] == ["Dev", "Ann", "Cleo", "Ben"]
    assert [await seeker.expect(hall.Matched) for seeker in four[:3]] == [matched] * 3
    await other.send(hall.Browse())
    assert (await other.next()).pools == (hall.Pool(PRESETS["classic"], False, 1),)


async def test_no_rules_means_the_house_rules(serve):
    lobby = await serve(name="The Jacks", motd="Tuesdays", rule=("players=2", "teams=no"))
    ann = await seeking(lobby, "Ann")
    assert ann.greeting == hall.Welcome("The Jacks", "Tuesdays", DUEL, None)
    assert (await seeking(lobby, "Ben", DUEL)).answer.rules == DUEL


async def test_one_key_waits_once(serve):
    lobby = await serve()
    stale = await seeking(lobby, "Ann", DUEL)
    assert "PITCHNET_HOME" in (await refusal_of(seeking(lobby, "Ann", DUEL))).message
    back = await seeking(lobby, "Ann", DUEL, intent="return")
    assert (await refusal_of(stale)).reason == "replaced"
    assert back.answer.pool.waiting == 1
    await seeking(lobby, "Ben", DUEL)
    await back.expect(hall.Matched)


async def test_a_lobby_with_no_ladder_says_so(serve):
    ann = await visit((await serve()).url, "Ann")
    await ann.send(hall.Upload("result", bytes(32), b"x", last=True))
    assert (await ann.next()).message == "This lobby keeps no ladder."


def test_the_fullest_lists_fit_a_frame():
    name = "𝔸" * 20
    rules = Rules(points=tuple(POINTS), trump="named", follow="suit-then-trump", target=9999)
    advert = hall.Advert("a" * MAX_CODE_CHARS, rules, (name,) * 6, 0)
    listing = hall.Listing(
        (advert,) * MAX_LISTED_TABLES,
        (Person(bytes(32), name),) * MAX_LISTED_PEOPLE,
        (hall.Pool(rules, True, 5),) * MAX_LISTED_POOLS,
        10**6,
        10**6,
    )
    game = hall.RatedGame(2**34, ((name,),) * 6, (-9999,) * 6, (0, 1, 2, 3, 4), "resigned")
    standing = hall.LadderStanding(name, 10**5, 10**5, 10**5)
    ladder = hall.Ladder(name * 2, (standing,) * STANDINGS_IN_HALL, (game,) * GAMES_IN_HALL)
    assert max(len(encode(listing)), len(encode(ladder))) < MAX_FRAME_BYTES


async def test_the_longest_adverts_still_fit_a_listing(serve):
    lobby = await serve()
    hosts = [await visit(lobby.url, "🂡" * 18 + str(number)) for number in range(40)]
    for number, host in enumerate(hosts):
        await host.send(hall.Advertise(hall.Advert(f"{number:064}", DUEL, ("🂡" * 20,) * 6, 1)))
    await hosts[0].send(hall.Browse())
    listing = await hosts[0].expect(hall.Listing, lambda it: it.table_count == 40)
    assert len(listing.tables) == 40
