"""Cheats that only the audit can name, from every seat, as host and as guest."""

import pytest
from msgspec.structs import replace

from pitchnet.actions import Play
from pitchnet.deal import group
from pitchnet.deal.steps import Act, Challenge, Commit, Drop, Reveal, Shares
from pitchnet.engine.legal import discard_choice, playable
from pitchnet.rules import Rules
from tests.support.cheats import (
    TINY,
    Silence,
    assert_named,
    body_of,
    card_not_held,
    careless_action,
    cheating,
    deck_of,
    hands_played,
    honest_clients,
    on_mask,
    stack,
    with_cards,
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


def play_out(party):
    return party.play(until=lambda: party[0].snapshot.ending, choose=careless_action)


def first_lie(party, seat):
    return party[seat].table.lies[0]


@pytest.mark.parametrize("name", LIES)
def test_the_others_name_the_cheat_and_the_step(name, seat, host):
    lie, deed = LIES[name]
    party = play_out(cheating({seat: lie}, host=host))
    assert_named(honest_clients(party, seat), seat, deed, first_lie(party, seat))


@pytest.mark.parametrize("name", LIES)
def test_of_two_partners_who_cheat_alike_one_is_named(name):
    (lie, deed), first = LIES[name], list(LIES).index(name) % 2
    party = play_out(cheating({first: lie, first + 2: lie}, host=0))
    named = party[1 - first].snapshot.ending.seat
    assert named in (first, first + 2)
    assert_named(honest_clients(party, first, first + 2), named, deed, first_lie(party, named))


def test_a_client_that_could_lie_and_does_not_is_not_named():
    party = cheating(dict.fromkeys(range(4), lambda *_: None))
    party.play(until=lambda: hands_played(party) == 2)
    assert party[0].snapshot.ending is None


def test_a_stacked_deck_is_played_to_the_end_unnoticed_and_named_by_the_three_others():
    party = play_out(cheating({3: stack}, Rules()))
    deal = party[0].table.log.state.deal
    assert deal.hand.phase == "over"
    assert not any(isinstance(move.body, Challenge) for move in deal.moves)
    chosen = Rules().deck[::-1]
    assert set(deal.hand.played) == set(chosen[:24])
    assert_named(party.clients[:3], 3, DECK)


def test_hands_before_the_cheat_keep_their_scores():
    party = play_out(cheating({2: lambda deal, *rest: deal.number == 2 and stack(deal, *rest)}))
    assert_named(honest_clients(party, 2), 2, DECK, scored=2)


def test_a_commitment_to_no_seed_is_named_at_the_reveal(seat, host):
    party = play_out(cheating({seat: wrong_commitment}, host=host))
    assert_named(honest_clients(party, seat), seat, "a seed other than")


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("host", range(4))
def test_a_mark_that_one_partner_adds_and_the_other_removes(first, host):
    """The deck that reaches the players is the honest one, and still the marker is named."""

    @on_mask
    def mark(pairs, deal, seat):
        return [(a, group.add(b, BASE)) for a, b in pairs]

    @on_mask
    def unmark(pairs, deal, seat):
        return [(a, group.subtract(b, BASE)) for a, b in pairs]

    party = play_out(cheating({first: mark, first + 2: unmark}, host=host))
    assert party[0].table.log.state.deal.hand.phase == "over"
    assert_named(honest_clients(party, first, first + 2), first, DECK)


@pytest.mark.parametrize("joint", [0, 7], ids=["to the identity", "to a key that it knows"])
def test_a_key_chosen_to_cancel_the_others(joint, seat, host):
    """The cheat holds its commit back until it has seen all the others."""

    def cancel(deal, _seat, body, secrets):
        if not isinstance(body, Commit):
            return None
        seen = party[seat].table.log.head.entries
        if len(seen) < 3:
            raise Silence
        others = group.total(body_of(entry).key for entry in seen)
        return replace(body, key=group.subtract(group.times_base(joint), others))

    party = cheating({seat: cancel}, host=host, start=False)
    party[host].table.start()
    party.settle()
    play_out(party)
    keys = [commit.key for commit in party[0].table.log.state.deal.commits]
    assert group.total(keys) == group.times_base(joint)
    assert_named(honest_clients(party, seat), seat, KEY, step=1)


@with_cards
def renege(view, deal):
    if view.hand.phase != "play":
        return None
    barred = set(view.cards) - set(playable(view.hand, view.cards)[0])
    return Act(str(Play(min(barred)))) if barred else None


@with_cards
def false_out(view, deal):
    return view.hand.phase == "play" and Act("out")


@with_cards
def illegal_discard(view, deal):
    """Keeps every plain card, where the rules say to throw them."""
    if view.hand.phase != "discard" or view.seat == view.hand.pitcher:
        return None
    return Drop(()) if discard_choice(view.hand, view.cards).must else None


def assert_named_in_its_hand(party, seat, deed):
    step = first_lie(party, seat)
    scored = party[seat].table.log.steps[step].state.deal.number
    assert_named(honest_clients(party, seat), seat, deed, step, scored)


def test_a_card_not_held(seat, host):
    party = play_out(cheating({seat: card_not_held}, host=host, seed=seat))
    assert_named_in_its_hand(party, seat, "without holding it")


def test_the_holder_of_a_card_that_another_plays_challenges_at_once():
    party = play_out(cheating({1: card_not_held}, replace(TINY, ranks="JQA", deal=3)))
    deal = party[0].table.log.state.deal
    assert [move.seat for move in deal.moves if isinstance(move.body, Challenge)] in ([0], [2], [3])
    assert deal.hand.phase == "play"
    assert_named_in_its_hand(party, 1, "without holding it")


def test_a_failure_to_follow_suit(seat, host):
    rules = replace(TINY, ranks="JQA", deal=3, follow="suit")
    party = play_out(cheating({seat: renege}, rules, host=host, seed=seat))
    assert_named_in_its_hand(party, seat, "when bound to follow")


@pytest.mark.parametrize(
    ("lie", "deed"), [(illegal_discard, "a discard that the rules forbid"), (false_out, "said out")]
)
def test_an_illegal_discard_or_a_false_out(lie, deed, seat, host):
    rules = replace(REFILL, players=4, teams=True, ranks="23456789JQA")
    party = play_out(cheating({seat: lie}, rules, host=host, seed=seat))
    assert_named_in_its_hand(party, seat, deed)


@pytest.mark.parametrize("seat", [0, 1])
def test_a_false_share_of_a_drawn_card(seat):
    def lie(deal, *rest):
        return bool(deal.shares) and share_of(BASE)(deal, *rest)

    assert_named_in_its_hand(play_out(cheating({seat: lie}, REFILL)), seat, SHARE)


def test_a_false_share_at_a_table_with_open_hands():
    party = cheating({0: share_of(BASE)}, open_hands=True)
    for client in party.clients[1:]:
        client.table.accept_open_hands()
    party.settle()
    assert_named(honest_clients(play_out(party), 0), 0, SHARE)


@pytest.mark.parametrize("bot", [2, 3])
def test_whoever_runs_a_bot_answers_for_it_even_on_the_other_side(bot):
    def lie(deal, seat, *rest):
        return seat == bot and stack(deal, seat, *rest)

    party = play_out(cheating({0: lie}, bots=2))
    assert_named([party[1]], 0, f"through the bot {party[1].snapshot.names[bot]}, {DECK}")


@pytest.mark.parametrize("players", [2, 3, 5, 6])
def test_one_honest_seat_is_enough_at_any_size_of_table(players):
    rules = replace(TINY, players=players, teams=False)
    party = play_out(cheating(dict.fromkeys(range(1, players), stack), rules))
    assert_named([party[0]], 1, DECK)
