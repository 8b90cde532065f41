"""Each target is a generator. It feeds one input a turn, and yields whether that was accepted.

Anything but a clean refusal, or an honest seat named as a cheat, raises.
"""

import hashlib
import pkgutil
from contextlib import suppress
from functools import cache
from importlib import import_module

import msgpack
from msgspec import inspect
from msgspec.structs import replace

from pitchnet.deal.bodies import Act, Challenge, Commit, Drop, Mask, Shares
from pitchnet.errors import IllegalActionError, PitchError, WireError
from pitchnet.identity import Identity
from pitchnet.table import Entry, Motion, Player, RecordError, read_record
from pitchnet.table.log.entries import MAX_ROUNDS, Ballot, Body, HandOver
from pitchnet.table.log.opening import bot_of
from pitchnet.table.peer.messages import Entries, TableMessage
from pitchnet.wire.codec import Decoder, encode
from pitchnet_client.history.verdict import RecordVerdict
from tests.fuzz.inputs import nearly, sample, spoiled_bytes
from tests.support.cheats import TINY, careless_action, cheating, letter
from tests.support.folders import DATA_FOLDER

_PACKAGES = (
    "pitchnet.wire",
    "pitchnet.table",
    "pitchnet.party",
    "pitchnet_client.net",
    "pitchnet_client.session",
)
_BODY, _CONTENT = inspect.type_info(Body), inspect.type_info(TableMessage)
_STRANGER = Identity(b"s" * 32)
_RULES = (
    TINY,
    replace(TINY, trump="named", exchange="draw", all_pass="redeal"),
    replace(TINY, players=3, teams=False, deal=2, trump="named", follow="trumps-only"),
)


@cache
def all_decoders():
    """Found by looking, so that a new one is fuzzed without being listed."""
    found = {}
    for package in map(import_module, _PACKAGES):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            for name, value in vars(import_module(module.name)).items():
                if isinstance(value, Decoder):
                    found.setdefault(value, f"{module.name}.{name}")
    return {name: decoder for decoder, name in found.items()}


def one_decoder(decoder, rng):
    kind = inspect.type_info(decoder.kind)
    while True:
        try:
            value = decoder(nearly(sample(kind, rng), rng))
        except WireError as error:
            assert str(error).isascii()
            assert str(error).isprintable()
            yield False
        else:
            assert encode(decoder(encode(value))) == encode(value)
            yield True


def decoders(rng):
    streams = [one_decoder(decoder, rng) for decoder in all_decoders().values()]
    while True:
        yield next(rng.choice(streams))


def record_pieces(data):
    pieces, at = [], data.index(b"\n") + 1
    while size := int.from_bytes(data[at : at + 4]):
        pieces.append(data[at + 4 : at + 4 + size])
        at += 4 + size
    return pieces


def record_of(pieces):
    """With a right checksum, as a forger would make it."""
    content = b"pitchnet record 1\n" + b"".join(len(p).to_bytes(4) + p for p in [*pieces, b""])
    return content + hashlib.sha256(content).digest()


def records(rng):
    whole = record_pieces((DATA_FOLDER / "eventful.pitch").read_bytes())
    while True:
        pieces = whole[: rng.randint(1, rng.choice((3, 12, 12, len(whole))))]
        at = rng.randrange(len(pieces))
        changed = nearly(msgpack.unpackb(pieces[at]), rng)
        pieces[at : at + 1] = rng.choice(([changed], [changed], [], rng.sample(whole, 2)))
        data = record_of(pieces)
        try:
            log = read_record(spoiled_bytes(data, rng) if rng.random() < 0.2 else data)
        except RecordError as error:
            assert str(error).isprintable()
            yield False
        else:
            assert _described(log).ok, "A change to a record made a cheat of someone."
            yield True


def _described(log):
    verdict = RecordVerdict(log)
    assert all(line.isprintable() for line in (verdict.headline, *verdict.details()))
    assert verdict.facts()["ok"] == verdict.ok
    return verdict


def tables(rng):
    """One seat, with its real key, and one stranger say anything at all to a table in play."""
    while True:
        rules = rng.choice(_RULES)
        seat, bots = rng.randrange(2), rng.randrange(2)
        options = {"host": rng.randrange(2), "bots": bots, "seed": rng.random(), "start": False}
        tables = cheating({seat: _wild_lie(rng)}, rules, grace_seconds=1, **options)
        honest = [client for client in tables.clients if client is not tables[seat]]
        starts_at = rng.choice((0, 0, 0, 20))
        for turn in range(120):
            if turn == starts_at:
                tables[options["host"]].table.start()
                tables.settle()
            yield _say_anything(tables, seat, rng)
            if not all(client.snapshot.ending is None for client in honest) and rng.random() < 0.2:
                break
            _carry_on(tables, honest, rng)
        for client in honest:
            _check_honest(client, tables[seat])


def _wild_lie(rng):
    def lie(deal, seat, body, secrets):
        if rng.random() > 0.04:
            return None
        match body:
            case Commit():
                return replace(body, key=rng.randbytes(32))
            case Mask(points) | Shares(points):
                at = rng.randrange(len(points) // 32) * 32
                point = rng.choice((rng.randbytes(32), points[:32], bytes(32)))
                return type(body)(points[:at] + point + points[at + 32 :])
        return deal.stage == "act" and Challenge(secrets.seed)

    return lie


def _say_anything(tables, seat, rng):
    """Whether anyone journalled it."""
    cheat, log = tables[seat], tables[seat].table.log
    known = [_STRANGER.key, *(client.key for client in tables.clients)]
    known += [client.table.me.commitment for client in tables.clients]
    author = rng.choice((cheat.identity, cheat.identity, _STRANGER))
    if log and rng.random() < 0.6:
        step = log.head if rng.random() < 0.9 else rng.choice(log.steps)
        covered = (step.number, seat, step.after, nearly(_any_body(tables, rng, known), rng))
        entry = Entry(*covered, author.sign("entry", log.table_id, *covered))
        data = encode(Entries((entry,), more=rng.choice((None, 0, 2**32 - 1))))
    elif rng.random() < 0.7:
        known += [log.table_id, log.head.after, log.opening_bytes] if log else []
        data = letter(author, nearly(sample(_CONTENT, rng, known), rng))
    else:
        data = nearly(msgpack.unpackb(rng.choice(tables.wire)[2]), rng)
    before = sum(len(client.journal) for client in tables.clients)
    for client in tables.clients:
        client.table.receive(author.key, data)
    tables.settle()
    return sum(len(client.journal) for client in tables.clients) > before


def _any_body(tables, rng, known):
    """Half the time it is one that the log might well take."""
    if rng.random() < 0.5:
        return sample(_BODY, rng, known)
    players = [client.table.me for client in tables.clients]
    newcomer = rng.choice((None, None, Player(_STRANGER.key, bytes(32), "\x1b[2J"), *players))
    motion = rng.choice((None, Motion(rng.randrange(4), rng.random() < 0.2, newcomer)))
    bodies = [
        *[Ballot(rng.randrange(MAX_ROUNDS), motion)] * 3,
        Act(rng.choice(("pass", "bid 2", "bid 3", "trump H", "out"))),
        Act(f"play {rng.choice(TINY.deck)}"),
        Drop(tuple(rng.sample(range(8), rng.randrange(2)))),
        HandOver(bot_of(rng.choice(players), rng.randrange(2))),
    ]
    return msgpack.unpackb(encode(rng.choice(bodies)))


def _carry_on(tables, honest, rng):
    client, luck = rng.choice(honest), rng.random()
    if luck < 0.3:
        for turn in filter(None, (seat.snapshot.turn for seat in honest)):
            held = turn.view.hand.counts[turn.view.seat]
            assert len(set(turn.view.cards)) == held, "An honest seat must move with bad cards."
        tables.move(careless_action)
    elif luck < 0.33:
        tables.wait(4)
    elif luck < 0.34 and client.table.log:
        client.restart()
        tables.update_presence()
    elif luck < 0.4:
        wishes = [None, *(proposal.motion for proposal in client.snapshot.proposals)]
        wishes += [Motion(wait.seat) for wait in client.snapshot.waits]
        with suppress(IllegalActionError):
            client.table.vote(rng.choice(wishes))
        tables.settle()


def _check_honest(client, cheat):
    if client.table.log is None:
        return
    try:
        stored = read_record(client.record)
    except PitchError as error:
        raise AssertionError("An honest client wrote a record that does not verify.") from error
    _described(stored)
    for state in (client.table.log.state, stored.state):
        if state.ending and state.ending.kind in ("cheated", "resigned"):
            assert state.key_of(state.ending.seat) == cheat.key, state.ending


TARGETS = {"decoders": decoders, "records": records, "tables": tables}
