"""Cheats that only the audit can name, from every seat, as host and as guest."""

import pytest
from msgspec.structs import replace

from pitchnet.actions import Play
from pitchnet.deal import group
from pitchnet.deal.bodies import Act, Challenge, Commit, Drop
from pitchnet.engine.legal import discard_choice, playable
from pitchnet.rules import Rules
from tests.support.cheats import (
    TINY,
    Silence,
    assert_named,
    body_of,
    card_not_held,
    cheating,
    hands_played,
    honest_clients,
    on_mask,
    stack,
    with_cards,
)
from tests.support.lies import (
    BASE,
    DECK,
    KEY,
    LIES,
    REFILL,
    SHARE,
    assert_named_in_its_hand,
    first_lie,
    play_out,
    share_of,
    wrong_commitment,
)


@pytest.mark.parametrize("name", LIES)
def test_the_others_name_the_cheat_and_the_step(name, seat, host):
    lie, accusation = LIES[name]
    tables = play_out(cheating({seat: lie}, host=host))
    assert_named(honest_clients(tables, seat), seat, accusation, first_lie(tables, seat))


@pytest.mark.parametrize("name", LIES)
def test_of_two_partners_who_cheat_alike_one_is_named(name):
    (lie, accusation), first = LIES[name], list(LIES).index(name) % 2
    tables = play_out(cheating({first: lie, first + 2: lie}, host=0))
    named = tables[1 - first].snapshot.ending.seat
    assert named in (first, first + 2)
    assert_named(
        honest_clients(tables, first, first + 2), named, accusation, first_lie(tables, named)
    )


def test_a_client_that_could_lie_and_does_not_is_not_named():
    tables = cheating(dict.fromkeys(range(4), lambda *_: None))
    tables.play(until=lambda: hands_played(tables) == 2)
    assert tables[0].snapshot.ending is None


def test_a_stacked_deck_is_played_to_the_end_unnoticed_and_named_by_the_three_others():
    tables = play_out(cheating({3: stack}, Rules()))
    deal = tables[0].table.log.state.deal
    assert deal.hand.phase == "over"
    assert not any(isinstance(move.body, Challenge) for move in deal.moves)
    chosen = Rules().deck[::-1]
    assert set(deal.hand.played) == set(chosen[:24])
    assert_named(tables.clients[:3], 3, DECK)


def test_hands_before_the_cheat_keep_their_scores():
    tables = play_out(cheating({2: lambda deal, *rest: deal.number == 2 and stack(deal, *rest)}))
    assert_named(honest_clients(tables, 2), 2, DECK, scored=2)


def test_a_commitment_to_no_seed_is_named_at_the_reveal(seat, host):
    tables = play_out(cheating({seat: wrong_commitment}, host=host))
    assert_named(honest_clients(tables, seat), seat, "a seed other than")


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

    tables = play_out(cheating({first: mark, first + 2: unmark}, host=host))
    assert tables[0].table.log.state.deal.hand.phase == "over"
    assert_named(honest_clients(tables, first, first + 2), first, DECK)


@pytest.mark.parametrize("joint", [0, 7], ids=["to the identity", "to a key that it knows"])
def test_a_key_chosen_to_cancel_the_others(joint, seat, host):
    """The cheat holds its commit back until it has seen all the others."""

    def cancel(deal, _seat, body, secrets):
        if not isinstance(body, Commit):
            return None
        seen = tables[seat].table.log.head.entries
        if len(seen) < 3:
            raise Silence
        others = group.total(body_of(entry).key for entry in seen)
        return replace(body, key=group.subtract(group.times_base(joint), others))

    tables = cheating({seat: cancel}, host=host, start=False)
    tables[host].table.start()
    tables.settle()
    play_out(tables)
    keys = [commit.key for commit in tables[0].table.log.state.deal.commits]
    assert group.total(keys) == group.times_base(joint)
    assert_named(honest_clients(tables, seat), seat, KEY, step=1)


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


def test_a_card_not_held(seat, host):
    tables = play_out(cheating({seat: card_not_held}, host=host, seed=seat))
    assert_named_in_its_hand(tables, seat, "without holding it")


def test_the_holder_of_a_card_that_another_plays_challenges_at_once():
    tables = play_out(cheating({1: card_not_held}, replace(TINY, ranks="JQA", deal=3)))
    deal = tables[0].table.log.state.deal
    assert [move.seat for move in deal.moves if isinstance(move.body, Challenge)] in ([0], [2], [3])
    assert deal.hand.phase == "play"
    assert_named_in_its_hand(tables, 1, "without holding it")


def test_a_failure_to_follow_suit(seat, host):
    rules = replace(TINY, ranks="JQA", deal=3, follow="suit")
    tables = play_out(cheating({seat: renege}, rules, host=host, seed=seat))
    assert_named_in_its_hand(tables, seat, "when bound to follow")


@pytest.mark.parametrize(
    ("lie", "accusation"),
    [(illegal_discard, "a discard that the rules forbid"), (false_out, "said out")],
)
def test_an_illegal_discard_or_a_false_out(lie, accusation, seat, host):
    rules = replace(REFILL, players=4, teams=True, ranks="23456789JQA")
    tables = play_out(cheating({seat: lie}, rules, host=host, seed=seat))
    assert_named_in_its_hand(tables, seat, accusation)


@pytest.mark.parametrize("seat", [0, 1])
def test_a_false_share_of_a_drawn_card(seat):
    def lie(deal, *rest):
        return bool(deal.shares) and share_of(BASE)(deal, *rest)

    assert_named_in_its_hand(play_out(cheating({seat: lie}, REFILL)), seat, SHARE)


def test_a_false_share_at_a_table_with_open_hands():
    tables = cheating({0: share_of(BASE)}, open_hands=True)
    for client in tables.clients[1:]:
        client.table.accept_open_hands()
    tables.settle()
    assert_named(honest_clients(play_out(tables), 0), 0, SHARE)


@pytest.mark.parametrize("bot", [2, 3])
def test_whoever_runs_a_bot_answers_for_it_even_on_the_other_side(bot):
    def lie(deal, seat, *rest):
        return seat == bot and stack(deal, seat, *rest)

    tables = play_out(cheating({0: lie}, bots=2))
    assert_named([tables[1]], 0, f"through the bot {tables[1].snapshot.names[bot]}, {DECK}")


@pytest.mark.parametrize("players", [2, 3, 5, 6])
def test_one_honest_seat_is_enough_at_any_size_of_table(players):
    rules = replace(TINY, players=players, teams=False)
    tables = play_out(cheating(dict.fromkeys(range(1, players), stack), rules))
    assert_named([tables[0]], 1, DECK)
