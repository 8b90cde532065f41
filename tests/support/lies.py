"""The lies that a seat can tell during a deal, each with the accusation that it must earn."""

from msgspec.structs import replace

from pitchnet.deal import group
from pitchnet.deal.bodies import Challenge, Commit, Reveal, Shares
from pitchnet.rules import Rules
from tests.support.cheats import (
    assert_named,
    careless_action,
    deck_of,
    honest_clients,
    on_mask,
    stack,
)

OFF_CURVE = (2).to_bytes(32, "little")
ORDER_TWO = (2**255 - 20).to_bytes(32, "little")
ORDER_EIGHT = bytes.fromhex("c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a")
NOT_CANONICAL = (2**255 - 18).to_bytes(32, "little")
BASE = group.times_base(1)

REFILL = Rules(
    players=2, teams=False, ranks="2TJQKA", trump="named", exchange="refill", follow="trumps-only"
)
DECK, KEY, SHARE = "tampered with the deck", "published a key", "published a false share"


def own_position(deal, seat):
    return deal.layout.held[seat][0]


@on_mask
def duplicate(pairs, deal, seat):
    return [pairs[0]] * len(pairs)


@on_mask
def duplicate_in_the_stock(pairs, deal, seat):
    return [*pairs[:-1], pairs[-2]]


@on_mask
def swap_two(pairs, deal, seat):
    return [pairs[-1], *pairs[1:-1], pairs[0]]


@on_mask
def unshuffled(pairs, deal, seat):
    public = [(group.IDENTITY, group.card_point(card)) for card in deal.hand.rules.deck]
    return list(zip(deal.deck[::2], deal.deck[1::2], strict=True)) or public


@on_mask
def copy_a_neighbours_card(pairs, deal, seat):
    """Has its neighbour publish the share of a copy of the neighbour's own card."""
    pairs[own_position(deal, seat)] = pairs[own_position(deal, deal.hand.rules.left_of(seat))]
    return pairs


def shifted(shift):
    return on_mask(lambda pairs, deal, seat: [(group.add(a, shift), b) for a, b in pairs])


def key_of(point):
    return lambda deal, seat, body, secrets: isinstance(body, Commit) and replace(body, key=point)


def share_of(point):
    def lie(deal, seat, body, secrets):
        return isinstance(body, Shares) and Shares(point + body.points[32:])

    return lie


def share_with_torsion(deal, seat, body, secrets):
    if isinstance(body, Shares):
        return Shares(group.add(body.points[:32], ORDER_EIGHT) + body.points[32:])
    return None


def wrong_seed(deal, seat, body, secrets):
    return isinstance(body, Reveal) and Reveal(bytes(32))


def wrong_commitment(deal, seat, body, secrets):
    return isinstance(body, Commit) and replace(body, commitment=bytes(32))


def challenge_at(stage):
    return lambda deal, seat, body, secrets: deal.stage == stage and Challenge(secrets.seed)


def challenge_with_a_wrong_seed(deal, seat, body, secrets):
    return deal.stage == "act" and Challenge(bytes(32))


LIES = {
    "stacked deck": (stack, DECK),
    "duplicated deck": (duplicate, DECK),
    "one duplicate": (duplicate_in_the_stock, DECK),
    "two cards swapped": (swap_two, DECK),
    "unshuffled deck": (unshuffled, DECK),
    "copy of a neighbour's card": (copy_a_neighbours_card, DECK),
    "deck off the curve": (deck_of(OFF_CURVE), DECK),
    "deck of small order": (deck_of(ORDER_TWO), DECK),
    "deck with torsion": (shifted(ORDER_EIGHT), DECK),
    "key off the curve": (key_of(OFF_CURVE), KEY),
    "key of small order": (key_of(ORDER_EIGHT), KEY),
    "key of the identity": (key_of(group.IDENTITY), KEY),
    "key not canonical": (key_of(NOT_CANONICAL), KEY),
    "false share": (share_of(BASE), SHARE),
    "share off the curve": (share_of(OFF_CURVE), SHARE),
    "share with torsion": (share_with_torsion, SHARE),
    "wrong seed": (wrong_seed, "a seed other than"),
    "false challenge of a mask": (challenge_at("mask"), "nothing was wrong"),
    "false challenge of the shares": (challenge_at("share"), "nothing was wrong"),
    "false challenge in play": (challenge_at("act"), "nothing was wrong"),
    "challenge with a wrong seed": (challenge_with_a_wrong_seed, "a seed other than"),
}


def play_out(tables):
    return tables.play(until=lambda: tables[0].snapshot.ending, choose=careless_action)


def first_lie(tables, seat):
    return tables[seat].table.lies[0]


def assert_named_in_its_hand(tables, seat, accusation):
    step = first_lie(tables, seat)
    scored = tables[seat].table.log.steps[step].state.deal.number
    assert_named(honest_clients(tables, seat), seat, accusation, step, scored)
