"""Rated tables played in memory, whose seats talk to a real hall."""

from contextlib import closing
from pathlib import Path

from pitchnet.rules import Rules
from pitchnet.table import Entry
from pitchnet.wire.codec import Decoder
from pitchnet.wire.greeting import Person
from pitchnet.wire.hall import AskLadder, Evidence, Ladder, Receipt, Upload
from pitchnet.wire.room import MAX_PAYLOAD_BYTES
from pitchnet_lobby.club import ladder
from pitchnet_lobby.club.database import open_database
from tests.support.lobby import identity_of, visit
from tests.support.tables import SHORT, TableGroup

DUEL = Rules(players=2, teams=False, ranks="TJQKA", deal=3, target=3)

decode_entry = Decoder[Entry](Entry)


async def rated_tables(url, rules=SHORT, **options):
    """Return a `TableGroup` whose clients each have a `.hall`. One seed gives the same keys."""
    referee = (await visit(url, "Onlooker")).greeting.referee
    tables = TableGroup(rules, **{"referee": referee, **options})
    for client in tables.clients:
        await enter_hall(url, client)
    return tables


async def enter_hall(url, client, **options):
    client.hall = await visit(url, client.setup.name, identity=client.identity, **options)


async def show(client, purpose, record=None, table=None):
    """Upload a client's record to the referee, in pieces."""
    table, record = table or client.table.log.table_id, record or client.record
    for start in range(0, len(record), MAX_PAYLOAD_BYTES):
        end = start + MAX_PAYLOAD_BYTES
        await client.hall.send(Upload(purpose, table, record[start:end], end >= len(record)))


async def submit(client, record=None, table=None):
    """Upload a client's record as a result, and return the receipt."""
    await show(client, "result", record, table)
    return await client.hall.expect(Receipt)


async def fold_evidence(client):
    """Wait for an entry from the referee, and give it to the client's table."""
    client.table.receive_entries([decode_entry((await client.hall.expect(Evidence)).entry)])


async def ladder_of(club):
    visitor = await visit(club.url, "Onlooker")
    await visitor.send(AskLadder())
    return await visitor.expect(Ladder)


def rate_duel(data, winner, loser, table):
    """Put a two-player game with no real record straight on the ladder."""
    people = tuple(Person(identity_of(name).key, name) for name in (winner, loser))
    result = ladder.RatedResult(bytes([table]), "Duel", people, (0, 1), (7, -2), (0, 1), "won")
    with closing(open_database(Path(data))) as db:
        assert ladder.add_game(db, result, b"record")
