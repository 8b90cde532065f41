"""Any bytes give a message or a clean refusal, within the limits of docs/protocol.md."""

import random
import tracemalloc
from contextlib import suppress
from itertools import islice
from typing import Any

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitchnet.errors import WireError
from pitchnet.table import RecordError, read_record
from pitchnet.table.log import record
from pitchnet.table.log.entries import Ballot, decode_body
from pitchnet.wire import codec
from pitchnet.wire.codec import Decoder, UnknownMessageError, encode
from tests.fuzz import targets
from tests.fuzz.targets import all_decoders, record_of, record_pieces
from tests.support.cheats import TINY, finish_hand, signed
from tests.support.folders import DATA_FOLDER
from tests.support.tables import TableGroup

decode_anything = Decoder(Any)
FULL = codec.MAX_FRAME_BYTES
CHEATED = (DATA_FOLDER / "cheated.pitch").read_bytes()


def outcomes(target, count):
    return set(islice(target, count))


@pytest.mark.parametrize("name", all_decoders())
def test_each_decoder_takes_or_refuses_whatever_is_nearly_a_message(name):
    stream = targets.one_decoder(all_decoders()[name], random.Random(name))
    assert outcomes(stream, 500) == {True, False}


def test_the_record_reader_takes_or_refuses_whatever_is_nearly_a_record():
    assert outcomes(targets.records(random.Random(0)), 300) == {True, False}


def test_a_table_survives_whatever_a_seat_or_a_stranger_says():
    assert outcomes(targets.tables(random.Random(0)), 700) == {True, False}


@given(st.binary(max_size=200))
def test_any_bytes_get_a_value_or_a_sentence(data):
    for decoder in all_decoders().values():
        with suppress(WireError):
            decoder(data)
    for wrapped in (data, b"pitchnet record 1\n" + data, record_of([data])):
        with pytest.raises(RecordError):
            read_record(wrapped)


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda n: b"\x91" * n + b"\x00", codec.MAX_DEPTH),
        (lambda n: b"\x81\xa1a" * n + b"\x00", codec.MAX_DEPTH),
        (lambda n: msgpack.packb([0] * n), codec.MAX_ARRAY_ITEMS),
        (lambda n: msgpack.packb(dict.fromkeys(map(str, range(n)))), codec.MAX_MAP_ITEMS),
        (lambda n: msgpack.packb("a" * n), codec.MAX_STRING_BYTES),
        (lambda n: msgpack.packb(bytes(n - 3)), FULL),
    ],
    ids=["nested arrays", "nested maps", "array", "map", "string", "message"],
)
def test_each_limit_is_exact(make, limit):
    assert decode_anything(make(limit)) == msgpack.unpackb(make(limit))
    with pytest.raises(WireError):
        decode_anything(make(limit + 1))


BOMBS = {
    "nested headers of full arrays": b"\xdc\x04\x00" * (FULL // 3),
    "the same, round empty maps": b"\xdc\x04\x00" * 1020 + msgpack.packb([[{}] * 1024] * 60),
    "nested headers of huge arrays": b"\xdd\xff\xff\xff\xff" * (FULL // 5),
    "nested headers of full maps": b"\xde\x00\x40\xa1a" * (FULL // 5),
    "nesting alone": b"\x91" * FULL,
    "a header of huge bytes": b"\xc6\xff\xff\xff\xff",
    "a header of a huge string": b"\xdb\xff\xff\xff\xff",
    "a frame of empty maps": msgpack.packb([[{}] * 1024] * 63),
    "a frame of deep arrays": msgpack.packb([[[[[[[[[[[]]]]]]]]]] * 1024] * 6),
    "a frame of extensions": msgpack.packb([[msgpack.ExtType(1, b"")] * 1024] * 21),
}


@pytest.mark.parametrize("bomb", BOMBS)
def test_no_frame_takes_more_than_16_mib(bomb):
    decode = Decoder(Ballot)
    tracemalloc.start()
    try:
        with pytest.raises(WireError):
            decode(BOMBS[bomb])
        assert tracemalloc.get_traced_memory()[1] < 16 * 2**20
    finally:
        tracemalloc.stop()


def test_unknown_keys_are_ignored_and_unknown_types_told_apart():
    ballot = {"type": "ballot", "round": 0, "motion": None}
    assert decode_body(msgpack.packb({**ballot, "later": [1]})) == Ballot(0, None)
    with pytest.raises(UnknownMessageError):
        decode_body(msgpack.packb({"type": "later"}))


def test_of_a_repeated_key_the_last_stands():
    pairs = [("type", "ballot"), ("round", 1), ("motion", None), ("round", 2)]
    assert decode_body(msgpack.Packer().pack_map_pairs(pairs)).round == 2


@pytest.mark.parametrize(
    "body",
    [
        {"type": "ballot", "round": True, "motion": None},
        {"type": "ballot", "round": 1.0, "motion": None},
        {"type": "reveal", "seed": "a" * 32},
        {"type": "act", "action": b"pass"},
        {b"type": "resign"},
    ],
)
def test_no_type_stands_in_for_another(body):
    with pytest.raises(WireError):
        decode_body(msgpack.packb(body))


def test_a_change_to_any_part_of_a_record_is_refused():
    for at in [*range(30), *range(30, len(CHEATED), 97), len(CHEATED) - 1]:
        with pytest.raises(RecordError):
            read_record(CHEATED[:at] + bytes([CHEATED[at] ^ 1]) + CHEATED[at + 1 :])
        with pytest.raises(RecordError):
            read_record(CHEATED[:at])


def test_a_forger_who_mends_the_checksum_is_still_refused():
    pieces = record_pieces(CHEATED)
    for at in range(len(pieces) - 1):
        piece = pieces[at]
        for change in ([piece[:-1] + bytes([piece[-1] ^ 1])], [piece, piece]):
            with pytest.raises(RecordError, match="damaged at byte"):
                read_record(record_of([*pieces[:at], *change, *pieces[at + 1 :]]))


def test_a_record_cannot_make_the_reader_go_back_over_old_steps():
    tables = TableGroup(TINY)
    old_ballot = encode(signed(tables[0], 0, Ballot(0, None), step=1))
    with pytest.raises(RecordError, match="out of order"):
        read_record(record_of([*record_pieces(tables[0].record), old_ballot]))


def test_a_record_is_limited_in_size_and_in_deals(monkeypatch):
    tables = TableGroup(TINY)
    finish_hand(tables)
    monkeypatch.setattr(record, "MAX_RECORD_DEALS", 1)
    with pytest.raises(RecordError, match="at most 1 deals"):
        read_record(tables[0].record)
    monkeypatch.setattr(record, "MAX_RECORD_BYTES", len(CHEATED) - 1)
    with pytest.raises(RecordError, match="A record is at most"):
        read_record(CHEATED)
