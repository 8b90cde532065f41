"""Rated tables played in memory, whose seats talk to a real hall."""

from pitchnet.table import Entry
from pitchnet.wire.codec import Decoder
from pitchnet.wire.hall import Evidence, Receipt, Upload
from pitchnet.wire.room import MAX_PAYLOAD_BYTES
from tests.support.lobby import visit
from tests.support.tables import SHORT, Party

decode_entry = Decoder[Entry](Entry)


async def rated_party(url, rules=SHORT, **options):
    """A `Party` whose clients each have a `.hall`. The same seed gives the same keys."""
    referee = (await visit(url, "Onlooker")).greeting.referee
    party = Party(rules, **{"referee": referee, **options})
    for client in party.clients:
        await enter_hall(url, client)
    return party


async def enter_hall(url, client, **options):
    client.hall = await visit(url, client.setup.name, identity=client.identity, **options)


async def show(client, purpose, record=None, table=None):
    table, record = table or client.table.log.table_id, record or client.record
    for start in range(0, len(record), MAX_PAYLOAD_BYTES):
        end = start + MAX_PAYLOAD_BYTES
        await client.hall.send(Upload(purpose, table, record[start:end], end >= len(record)))


async def submit(client, record=None, table=None):
    await show(client, "result", record, table)
    return await client.hall.expect(Receipt)


async def fold_evidence(client):
    client.table.receive_entries([decode_entry((await client.hall.expect(Evidence)).entry)])
