"""docs/protocol.md against the package, and against an implementation that shares no code."""

import json
import re
from typing import get_args

import pytest
from msgspec import inspect

from pitchnet.cards import format_cards
from pitchnet.deal.holder import Holder
from pitchnet.identity import Identity, fingerprint, framed
from pitchnet.party import messages as party
from pitchnet.table import Entry, read_record, write_record
from pitchnet.table.log import entries, record
from pitchnet.table.log.opening import Opening
from pitchnet.table.peer import messages
from pitchnet.wire import codec
from tests.fairness import reference
from tests.support.folders import DOCS_FOLDER

PAGE = (DOCS_FOLDER / "protocol.md").read_text(encoding="utf-8")
GIVEN, RESULTS = map(json.loads, re.findall(r"```json\n(.*?)```", PAGE, re.DOTALL))
SECRETS, NONCES, SEEDS = (
    list(map(bytes.fromhex, GIVEN[k])) for k in ("secrets", "nonces", "seeds")
)


@pytest.fixture(scope="module")
def played():
    return reference.play(SECRETS, NONCES, SEEDS, GIVEN["rules"], GIVEN["actions"])


def test_the_second_implementation_gives_the_vectors(played):
    assert {**played[0], "scores": RESULTS["scores"]} == RESULTS


def test_the_package_accepts_its_record_and_gives_the_vectors(played):
    log = read_record(played[1])
    deal, transcript = log.steps[5].state.deal, log.state.past[0].transcript
    holders = [Holder(seat, deal.secrets(seat, seed)) for seat, seed in enumerate(SEEDS)]
    commits = [holder.duty(log.steps[1].state.deal) for holder in holders]
    shares = holders[0].duty(log.steps[4].state.deal).points
    first = Entry.signed(
        Identity(SECRETS[0]), log.table_id, 0, 0, log.table_id, entries.Nonce(NONCES[0])
    )
    assert holders[1].duty(log.steps[3].state.deal).deck == b"".join(deal.deck)
    assert {
        "frame_of_a_7_bc": framed("a", 7, b"bc").hex(),
        "keys": [Identity(secret).key.hex() for secret in SECRETS],
        "fingerprint_of_seat_0": fingerprint(Identity(SECRETS[0]).key),
        "opening": log.opening_bytes.hex(),
        "table_id": log.table_id.hex(),
        "first_entry": codec.encode(first).hex(),
        "dealer": transcript.dealer,
        "seed_commitments": [commit.commitment.hex() for commit in commits],
        "hand_keys": [commit.key.hex() for commit in commits],
        "permutations": [holder.secrets.permutation for holder in holders],
        "position_0_after_both_masks": [point.hex() for point in deal.deck[:2]],
        "shares_of_seat_0": [shares[:32].hex(), shares[32:].hex()],
        "cards": [format_cards(cards) for cards in transcript.layout.held],
        "digests_after_steps_0_to_4": [step.after.hex() for step in log.steps[1:6]],
        "last_digest": log.head.after.hex(),
        "record_checksum": write_record(log)[-32:].hex(),
        "scores": list(log.state.game.scores),
    } == RESULTS


@pytest.mark.parametrize(
    "message",
    [*get_args(entries.Body), *get_args(messages.TableMessage), messages.Letter, messages.Entries],
    ids=lambda message: message.__name__,
)
def test_each_message_has_a_row_with_all_its_keys(message):
    info = inspect.type_info(message)
    (row,) = re.findall(rf"^\| `{info.tag}` \|.*", PAGE, re.MULTILINE)
    assert [field.name for field in info.fields if f"`{field.name}`" not in row] == []


def test_the_opening_is_described_to_its_last_key():
    opening = inspect.type_info(Opening)
    parts = {field.name: field.type for field in opening.fields}
    for struct in (opening, parts["terms"], parts["players"].item_type):
        assert [field.name for field in struct.fields if f"`{field.name}`" not in PAGE] == []


@pytest.mark.parametrize(
    ("row", "limit"),
    [
        ("any message", f"{codec.MAX_FRAME_BYTES // 1024} KiB"),
        ("a payload", f"{messages.MAX_PAYLOAD_BYTES // 1024} KiB"),
        ("a body", f"{entries.MAX_BODY_BYTES} bytes"),
        ("nesting", f"{codec.MAX_DEPTH} levels"),
        ("an array", f"{codec.MAX_ARRAY_ITEMS} items"),
        ("a map", f"{codec.MAX_MAP_ITEMS} pairs"),
        ("a string", f"{codec.MAX_STRING_BYTES} bytes"),
        (
            "a record",
            f"{record.MAX_RECORD_BYTES // 2**20} MiB, and {record.MAX_RECORD_DEALS} deals",
        ),
    ],
)
def test_the_limits_are_those_of_the_code(row, limit):
    assert f"| {row} | {limit} |" in PAGE


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *((inspect.type_info(kind).tag, kind) for kind in get_args(party.PartyMessage)),
        ("roll", party.Roll),
        ("person", party.RollEntry),
        ("game", party.PartyGame),
    ],
)
def test_the_partys_page_has_a_row_with_all_the_keys_of_each_map(name, kind):
    page = (DOCS_FOLDER / "party-protocol.md").read_text(encoding="utf-8")
    (row,) = re.findall(rf"^\| (?:`{name}`|a {name}) \|.*", page, re.MULTILINE)
    assert [key for key in kind.__struct_fields__ if f"`{key}`" not in row] == []
