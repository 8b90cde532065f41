"""The hall passes on rules that it does not know, within bounds, to those who can read them."""

import msgpack
import pytest

from pitchnet.rules import PRESETS
from pitchnet.table.messages import FEATURES
from pitchnet.wire.hall import Advert, Advertise, Browse, Listing, Seek
from tests.support.lobby import refusal_of, visit

WILD = {"players": 2, "teams": False, "wild": "sevens"}


async def test_only_a_client_that_can_skip_new_rules_is_shown_them(serve):
    lobby, offered = await serve(), [PRESETS["family"], PRESETS["pedro"], WILD]
    hosts = [await visit(lobby.url, str(number)) for number in range(3)]
    for number, rules in enumerate(offered):
        await hosts[number].send(Advertise(Advert(f"oak-{number}", rules, ("Ann",), 1)))
    for features, readable in ((FEATURES, offered), ((), offered[:1])):
        eve = await visit(lobby.url, "Eve", features=features)
        await eve.send(Browse())
        listing = await eve.expect(Listing, lambda it: len(it.tables) >= len(readable))  # noqa: B023
        assert [table.rules for table in sorted(listing.tables, key=lambda it: it.code)] == readable


async def test_unknown_rules_match_only_their_equals_in_any_order(serve):
    lobby = await serve()
    ann, ben, cleo = [await visit(lobby.url, name) for name in ("Ann", "Ben", "Cleo")]
    await ann.send(Seek(WILD))
    await ben.send(Seek(WILD | {"wild": "eights"}))
    await cleo.send({"type": "seek", "rules": dict(reversed(WILD.items()))})
    with pytest.MonkeyPatch.context() as patch:  # Only a later release can read that answer.
        patch.setattr(ann, "_decode", msgpack.unpackb)
        matched = await ann.expect(dict, lambda it: it["type"] == "matched")
    assert matched["rules"] == WILD
    assert {person["name"] for person in matched["players"]} == {"Ann", "Cleo"}


@pytest.mark.parametrize("flaw", [{"players": 99}, {"wild": "x" * 2000}, {"wild": [[1]]}])
async def test_unknown_rules_are_bounded(serve, flaw):
    ann = await visit((await serve()).url, "Ann")
    await ann.send({"type": "seek", "rules": WILD | flaw})
    assert (await refusal_of(ann)).reason == "malformed"


async def test_the_longest_adverts_still_fit_a_listing(serve):
    lobby = await serve()
    hosts = [await visit(lobby.url, "🂡" * 18 + str(n), features=FEATURES) for n in range(40)]
    for number, host in enumerate(hosts):
        advert = Advert(f"{number:064}", WILD | {"wild": "x" * 980}, ("🂡" * 20,) * 6, 1)
        await host.send(Advertise(advert))
    await hosts[0].send(Browse())
    listing = await hosts[0].expect(Listing, lambda it: it.table_count == 40)
    assert 20 <= len(listing.tables) < 40
