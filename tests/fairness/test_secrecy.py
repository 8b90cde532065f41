"""What the host and the relay can learn before the reveal."""

from itertools import combinations

import pytest
from msgspec.structs import replace

from pitchnet.deal import group
from pitchnet.deal.bodies import Commit, Mask, Shares
from pitchnet.errors import PitchError
from pitchnet.table import Table, read_record
from pitchnet.table.peer import notes
from pitchnet.table.peer.messages import Entries, decode_payload
from tests.support.cheats import TINY, body_of
from tests.support.tables import TableGroup, entries_of

DRAW = replace(TINY, trump="named", exchange="draw", ranks="JQA")


def seeds_of(client):
    return list(client.table._sitting.signer.seeds.values())


def before_the_last_card(**options):
    tables = TableGroup(DRAW, **options)
    if options.get("open_hands"):
        for client in tables.clients:
            client.table.accept_open_hands()
        tables.settle()
    return tables.play(until=lambda: len(tables[0].snapshot.hand.played) == 3)


def opened(tables, *spies):
    """The cards by position that all the traffic gives, with the hand keys of the spies.

    A card opens when some of the points in sight, taken off its ciphertext, leave a card's point.
    This tries every choice of one published share from each seat, and of the spies' own shares.
    """
    payloads = [decode_payload(data) for _, _, data in tables.wire]
    seen = {e for payload in payloads if isinstance(payload, Entries) for e in payload.entries}
    bodies = [(entry.seat, body_of(entry)) for entry in sorted(seen, key=lambda e: e.step)]
    deal = tables[0].table.log.state.deal
    keys = [deal.secrets(spy, seeds_of(tables[spy])[0]).key for spy in spies]
    deck = group.split_points([body for _, body in bodies if isinstance(body, Mask)][-1].deck)
    published = {seat: [] for seat in range(len(tables.clients)) if seat not in spies}
    for seat, body in bodies:
        if seat in published and isinstance(body, Shares):
            published[seat] += group.split_points(body.points)
    sums = {group.IDENTITY}
    for points in published.values():
        sums |= {group.add(total, point) for total in sums for point in points}
    found = {}
    for position in range(deal.size):
        own = [group.times(key, deck[2 * position]) for key in keys]
        for chosen in (c for size in range(len(own) + 1) for c in combinations(own, size)):
            rest = group.subtract(deck[2 * position + 1], group.total(chosen))
            for card in deal.hand.rules.deck:
                if group.subtract(rest, group.card_point(card)) in sums:
                    found[position] = card
    return found


def dealt_to(tables, *seats):
    """Every position that these seats have held, with their discards."""
    deals = [step.state.deal for step in tables[0].table.log.steps if step.state.deal]
    return {position for deal in deals for seat in seats for position in deal.layout.held[seat]}


def test_the_host_with_all_the_traffic_opens_its_own_cards_and_no_others(seat):
    tables = before_the_last_card(host=seat, seed=seat)
    found = opened(tables, seat)
    assert found.keys() == dealt_to(tables, seat)
    view = tables[seat].snapshot.view
    assert {*view.cards, *view.discarded} <= set(found.values())


@pytest.mark.parametrize("taken", ["before-trump", "after-trump"])
def test_a_kitty_opens_to_the_pitcher_alone(taken):
    tables = TableGroup(replace(DRAW, exchange="none", kitty=2, kitty_taken=taken))
    hand = tables.play(until=lambda: tables[0].snapshot.hand.phase == "discard")[0].snapshot.hand
    others = [seat for seat in range(4) if seat != hand.pitcher]
    assert opened(tables, *others).keys() == dealt_to(tables, *others)
    assert sorted(opened(tables, hand.pitcher).values()) == sorted(
        tables[hand.pitcher].snapshot.view.cards
    )
    assert len(tables[hand.pitcher].snapshot.view.cards) == 3


def test_a_robbed_pack_opens_to_the_dealer_alone():
    rules = replace(DRAW, players=2, teams=False, ranks="9TJQKA", deal=6, exchange="rob")
    tables = TableGroup(rules)
    tables.play(until=lambda: tables[0].snapshot.hand.stock == 0)
    dealer = tables[0].snapshot.hand.dealer
    assert opened(tables, 1 - dealer).keys() == dealt_to(tables, 1 - dealer)
    assert opened(tables, dealer).keys() == dealt_to(tables, dealer)
    assert len(tables[dealer].snapshot.view.cards) >= 12


def test_three_seats_together_open_neither_the_fourths_cards_nor_the_stock():
    tables = before_the_last_card()
    assert opened(tables, 0, 1, 2).keys() == dealt_to(tables, 0, 1, 2)


def test_the_relay_opens_nothing_unless_the_table_chose_open_hands():
    assert opened(before_the_last_card()) == {}
    tables = before_the_last_card(open_hands=True)
    assert opened(tables).keys() == dealt_to(tables, 0, 1, 2, 3)


def test_every_mask_changes_every_point():
    """Otherwise a card could be followed through a shuffle."""
    moves = TableGroup(DRAW)[0].table.log.state.deal.moves
    decks = [group.split_points(move.body.deck) for move in moves if isinstance(move.body, Mask)]
    points = [point for deck in decks for point in deck] + [*map(group.card_point, DRAW.deck)]
    assert len(set(points)) == len(points) == 4 * 24 + 12


def test_each_hand_has_fresh_seeds_and_keys():
    tables = TableGroup(TINY, bots=2)
    tables.play(until=lambda: len(tables[0].snapshot.past) == 2)
    bodies = map(body_of, entries_of(tables[0].table.log))
    seeds = [seed for client in tables.clients for seed in seeds_of(client)]
    assert len({body.key for body in bodies if isinstance(body, Commit)}) == len(set(seeds)) == 12


def spellings(secret):
    number = int.from_bytes(secret, "little")
    return [secret, *(text.encode() for text in (secret.hex(), repr(secret)[2:-1], str(number)))]


def secrets_of(client):
    deal, seed = client.table.log.state.deal, seeds_of(client)[0]
    hand = deal.secrets(client.snapshot.me, seed)
    scalars = [number.to_bytes(32, "little") for number in (hand.key, *hand.masks)]
    secrets = [client.identity._signing[:32], client.table._secret, seed, *scalars]
    return [spelling for secret in secrets for spelling in spellings(secret)]


def assert_no_secret(client, text):
    assert [secret for secret in secrets_of(client) if secret in text] == []


def test_no_secret_is_sent_or_recorded_before_the_reveal():
    tables = before_the_last_card()
    for client in tables.clients:
        assert_no_secret(client, b"".join(data for _, _, data in tables.wire) + client.record)
    seed = seeds_of(tables[1])[0]
    tables.move()
    assert seed in tables[0].record
    assert read_record(tables[0].record).state.past[0].result


def test_no_secret_is_in_a_repr_or_an_error():
    tables = TableGroup(TINY)
    client = tables[1]
    signer = client.table._sitting.signer
    holder = signer.holder(client.table.log.state.deal, 1)
    fresh = Table(client.identity, client.setup, lambda: 0, lambda size: holder.secrets.seed)
    shown = [client.identity, client.table, client.snapshot, client.table.log.state, signer, holder]
    shown += [holder.secrets, fresh.drain(), *map(notes.decode_note, client.journal)]
    for note in client.journal:
        for damaged in (note[:-1], note + b"\x00", note.replace(b"\xa4type", b"\xa4tyre")):
            with pytest.raises(PitchError) as refusal:
                Table(client.identity, client.setup, lambda: 0, bytes, [damaged])
            shown += [refusal.value, refusal.value.__cause__]
    assert_no_secret(client, " ".join(f"{thing} {thing!r}" for thing in shown).encode())
