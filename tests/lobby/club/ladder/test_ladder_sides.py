"""The ladder rates whoever keeps a score together, however many they are."""

import pytest
from msgspec.structs import replace

from pitchnet.rules import Rules
from pitchnet.wire.hall import AskLadder, Ladder
from tests.support.club import rated_tables, submit

TINY = Rules(ranks="JA", deal=1, min_bid=1, target=1)


@pytest.mark.parametrize(
    ("options", "sides"),
    [
        ({"players": 6, "team_size": 3, "hands": 1}, "Ann Cleo Eve, Ben Dev Flo"),
        ({"teams": False, "trump": "named", "partner": "called"}, "Ann, Ben, Cleo, Dev"),
    ],
)
async def test_three_a_side_and_called_partners_are_rated_by_side(serve, data, options, sides):
    club = await serve(data=data, ladder=True)
    tables = (await rated_tables(club.url, replace(TINY, **options))).play()
    assert (await submit(tables[0])).outcome == "rated"
    await tables[0].hall.send(AskLadder())
    shown = await tables[0].hall.expect(Ladder)
    (game,) = shown.recent
    assert ", ".join(map(" ".join, game.sides)) == sides
    winners = game.sides[tables[0].snapshot.ending.winner]
    assert {row.name for row in shown.standings if row.wins} == set(winners)
