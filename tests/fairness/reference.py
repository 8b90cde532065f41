"""A second implementation of docs/protocol.md, for one honest hand with no exchange.

It imports nothing from pitchnet, and does its own curve arithmetic.
"""

import hashlib

import msgpack
from nacl.signing import SigningKey

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P
ZERO = (0, 1)
G = (
    15112221349535400772501151409588531511454012693041857206046113283949847762202,
    4 * pow(5, -1, P) % P,
)


def add(a, b):
    (x1, y1), (x2, y2) = a, b
    t = D * x1 * x2 * y1 * y2 % P
    inverse = pow(1 - t * t, -1, P)
    return (x1 * y2 + x2 * y1) * (1 - t) * inverse % P, (y1 * y2 + x1 * x2) * (1 + t) * inverse % P


def times(k, point):
    result = ZERO
    for bit in bin(k % L)[2:]:
        result = add(result, result)
        if bit == "1":
            result = add(result, point)
    return result


def packed(point):
    return (point[1] | (point[0] & 1) << 255).to_bytes(32, "little")


def frame(label, *parts):
    pieces = [b"pitchnet/1/" + label.encode()]
    pieces += [part.to_bytes(8, "big") if isinstance(part, int) else part for part in parts]
    return b"".join(len(piece).to_bytes(4, "big") + piece for piece in pieces)


def H(label, *parts):
    return hashlib.sha256(frame(label, *parts)).digest()


def words(label, context, count):
    stream = hashlib.shake_256(frame(label, *context)).digest(64 * count)
    return [int.from_bytes(stream[64 * i : 64 * i + 64], "little") for i in range(count)]


class Writer:
    """Signs for both seats, and keeps the digest of the log."""

    def __init__(self, keys, opening):
        self.keys = keys
        self.table = self.after = H("table", opening)
        self.pieces, self.digests = [opening], []

    def step(self, bodies):
        number, parts = len(self.digests), []
        for seat, body in sorted(bodies.items()):
            covered = (number, seat, self.after, msgpack.packb(body))
            signature = self.keys[seat].sign(frame("entry", self.table, *covered)).signature
            self.pieces.append(msgpack.packb([*covered, signature]))
            parts += [seat, covered[3]]
        self.after = H("step", self.after, *parts)
        self.digests.append(self.after)

    def record(self):
        sized = (len(piece).to_bytes(4, "big") + piece for piece in [*self.pieces, b""])
        content = b"pitchnet record 1\n" + b"".join(sized)
        return content + hashlib.sha256(content).digest()


def play(secrets, nonces, seeds, rules, actions):
    """Two seats with at most three cards each. Gives the values on the way, and the record."""
    seats = (0, 1)
    keys = [SigningKey(secret) for secret in secrets]
    public = [bytes(key.verify_key) for key in keys]
    players = [
        {"key": public[s], "commitment": H("nonce", nonces[s]), "name": ("Ann", "Ben")[s]}
        for s in seats
    ]
    head = {"protocol": 1, "code": "maple-otter-42", "opened_at": 1_800_000_000}
    opening = msgpack.packb({**head, "terms": {"rules": rules}, "players": players, "creator": 0})
    log = Writer(keys, opening)
    log.step({s: {"type": "nonce", "nonce": nonces[s]} for s in seats})
    dealer = int.from_bytes(H("dealer", log.table, *nonces), "big") % 2

    names = [rank + suit for suit in "CDHS" for rank in "23456789TJQKA"]
    cards = [card for card, name in enumerate(names) if name[0] in rules["ranks"]]
    contexts = [(seeds[s], log.table, 0, s) for s in seats]
    commitments = [H("seed", *context) for context in contexts]
    x = [words("hand-key", context, 1)[0] % L for context in contexts]
    X = [times(x[s], G) for s in seats]
    log.step(
        {s: {"type": "commit", "commitment": commitments[s], "key": packed(X[s])} for s in seats}
    )

    deck, permutations = [(ZERO, times(card + 1, G)) for card in cards], []
    for s in seats:
        lots = words("permutation", contexts[s], len(cards))
        permutations.append([at for _, at in sorted(zip(lots, range(len(cards)), strict=True))])
        deck = [
            (add(deck[at][0], times(r, G)), add(deck[at][1], times(r, add(*X))))
            for at, r in zip(permutations[s], words("masks", contexts[s], len(cards)), strict=True)
        ]
        log.step({s: {"type": "mask", "deck": b"".join(packed(a) + packed(b) for a, b in deck)}})

    count = rules["deal"]
    held = {1 - dealer: range(count), dealer: range(count, 2 * count)}
    shares = {s: [times(x[s], deck[at][0]) for at in held[1 - s]] for s in seats}
    log.step({s: {"type": "shares", "points": b"".join(map(packed, shares[s]))} for s in seats})
    by_point = {times(card + 1, G): names[card] for card in cards}
    hands = [
        [
            by_point[add(deck[at][1], negative(add(share, times(x[s], deck[at][0]))))]
            for at, share in zip(held[s], shares[1 - s], strict=True)
        ]
        for s in seats
    ]

    for seat, action in actions:
        log.step({seat: {"type": "act", "action": action}})
    log.step({s: {"type": "reveal", "seed": seeds[s]} for s in seats})
    values = {
        "frame_of_a_7_bc": frame("a", 7, b"bc").hex(),
        "keys": [key.hex() for key in public],
        "fingerprint_of_seat_0": H("fingerprint", public[0])[:10].hex("-", 2),
        "opening": opening.hex(),
        "table_id": log.table.hex(),
        "first_entry": log.pieces[1].hex(),
        "dealer": dealer,
        "seed_commitments": [commitment.hex() for commitment in commitments],
        "hand_keys": [packed(point).hex() for point in X],
        "permutations": permutations,
        "position_0_after_both_masks": [packed(point).hex() for point in deck[0]],
        "shares_of_seat_0": [packed(share).hex() for share in shares[0]],
        "cards": [" ".join(hand) for hand in hands],
        "digests_after_steps_0_to_4": [digest.hex() for digest in log.digests[:5]],
        "last_digest": log.after.hex(),
        "record_checksum": log.record()[-32:].hex(),
    }
    return values, log.record()


def negative(point):
    return -point[0] % P, point[1]
