"""Whose rating a game moves."""

from pitchnet.wire.greeting import Person
from pitchnet_lobby.club import ladder, members
from pitchnet_lobby.club.events import merging
from tests.support.lobby import identity_of
from tests.support.season import database


def rate(db, names, walked_out=None):
    """Rate a game of two pairs, which the first player's side loses."""
    people = tuple(Person(identity_of(name).key, name) for name in names.split())
    table = names.encode()
    result = ladder.RatedResult(table, "", people, (0, 1, 0, 1), (0, 0), (1, 0), "won", walked_out)
    return ladder.add_game(db, result, b"record")


def ratings(db):
    return {row.name: row.rating for row in ladder.standings(db, ladder.find_season(db, None))}


def test_a_walkout_costs_only_the_leaver_rating_even_when_it_is_worked_out_again():
    db = database()
    other = rate(db, "Eve Flo Gus Hal")
    rate(db, "Ann Ben Cleo Dev", walked_out=0)
    ladder.void(db, other, "Table talk")
    rated = ratings(db)
    assert rated["Ann"] < rated["Cleo"] == ladder.FIRST_RATING < rated["Ben"]
    history = ladder.rating_history(db, 1, members.find(db, "Ann").id)
    assert [rating for _, _, rating in history] == [rated["Ann"]]


def test_two_people_who_are_merged_are_rated_as_if_they_had_been_one():
    split, whole = database(), database()
    for db, second_name in (split, "Anne"), (whole, "Ann"):
        rate(db, "Ann Ben Cleo Dev")
        rate(db, f"Ben {second_name} Cleo Dev")
    merging.merge(split, members.find(split, "Anne"), members.find(split, "Ann"))
    assert ratings(split) == ratings(whole)
