"""Helpers that give players a regular table, and bring them together at it."""

import asyncio

from msgspec.structs import replace

from pitchnet.rules import Rules
from pitchnet.table import Terms
from pitchnet.table.charter import CharterMember
from pitchnet_client.history.reading import read_history
from pitchnet_client.history.tally import games_of, tally_of
from pitchnet_client.party.requests import Meet
from pitchnet_client.regular.founding import found_table
from pitchnet_client.storage.identity import load_identity
from pitchnet_client.storage.regular_tables import pick_table, save_table
from tests.support.clients import eventually

TINY = Rules(ranks="JQKA", deal=1, target=1)
DUEL = replace(TINY, players=2, teams=False)


def table_of(player):
    return player.run(pick_table, None)


def key_of(player):
    return player.run(load_identity).key


def tally(player):
    charter, history = table_of(player).charter, player.run(read_history, key_of(player))
    return tally_of(games_of(charter, history), charter.names)


def found(players, place, rules=DUEL, **terms):
    """Give these players a table, as if they had played at it."""
    first, *others = (CharterMember(key_of(player), player.name) for player in players)
    table = players[0].run(found_table, "Family", first, Terms(rules, **terms), place)
    table = replace(table, charter=replace(table.charter, members=(first, *others)))
    for player in players:
        player.run(save_table, table)


async def meet(player, table=None, **options):
    options = {"auto_start": True, **options}
    await player.open(Meet(table or table_of(player)), player.options(**options))


async def in_one_party(players):
    def agree():
        hosts = {player.visit.roll.host for player in players}
        return len(hosts) == 1 and all(player.visit.party.has_host for player in players)

    await eventually(agree)


async def come_in_turn(*players, **options):
    for count, player in enumerate(players, 1):
        await meet(player, **options)
        await in_one_party(players[:count])
        await player.until(lambda snapshot: snapshot.terms)


async def one_game(friends, players):
    """Play the game that these have met for, and go home."""
    await friends.all(lambda snapshot: snapshot.game and snapshot.me is not None, players)
    log = await friends.finish(players)
    await asyncio.gather(*(player.leave() for player in players))
    return log


async def meet_for_a_game(friends, players):
    await asyncio.gather(*map(meet, players))
    return await one_game(friends, players)
