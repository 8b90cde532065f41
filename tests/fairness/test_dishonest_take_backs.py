"""Nobody takes back a move, or takes a seat, without the right to."""

import pytest
from msgspec.structs import replace

from pitchnet.actions import Bid, Play
from pitchnet.deal.bodies import Act, TakeBack
from pitchnet.errors import IllegalActionError
from pitchnet.identity import Identity
from pitchnet.table import Player, Table
from pitchnet.table.log.entries import HandOver
from pitchnet.table.peer.messages import Hinted, TakeBackAnswer
from tests.support.cheats import (
    TINY,
    assert_named,
    cheating,
    finish_hand,
    letter,
    signed,
    until_turn,
)
from tests.support.tables import SHORT, TableGroup

TRIO = replace(SHORT, players=3, teams=False, target=50, deal=4)


def after_first_bid(tables):
    """Return the step of the hand's first action, a bid."""
    step = tables[0].table.log.head.number
    tables.move(lambda view, rng: Bid(2))
    return step


def consents(tables, step):
    subject = tables[0].table.log.state.take_back_subject(step)
    return [client.identity.sign("take-back", subject) for client in tables.clients]


def offer(tables, step, signatures, seat=None):
    """Give every log a take-back from the seat on turn, or from another."""
    log = tables[0].table.log
    seat = log.state.deal.hand.turn if seat is None else seat
    runner = tables[log.state.roster.runner_of(seat)]
    entry = signed(runner, seat, TakeBack(step, tuple(signatures)))
    for client in tables.clients:
        client.table.log.add(entry)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda all_three: all_three[:2],
        lambda all_three: [],
        lambda all_three: [all_three[0]] * 3,
        lambda all_three: all_three[::-1],
        lambda all_three: [*all_three[:2], bytes(64)],
    ],
)
def test_a_take_back_needs_every_consent(spoil):
    tables = TableGroup(TRIO)
    step = after_first_bid(tables)
    with pytest.raises(IllegalActionError, match="every seated person"):
        offer(tables, step, spoil(consents(tables, step)))
    offer(tables, step, consents(tables, step))
    assert tables[0].table.log.state.deal.hand.actions == ()


def test_only_the_seat_on_turn_writes_it():
    tables = TableGroup(TRIO)
    step = after_first_bid(tables)
    with pytest.raises(IllegalActionError, match="not that seat's turn"):
        offer(tables, step, consents(tables, step), seat=tables[0].snapshot.hand.actions[0][0])


def test_consents_are_good_for_one_move_and_lapse_when_the_asker_moves_again():
    tables = TableGroup(TRIO)
    step = after_first_bid(tables)
    old, asker = consents(tables, step), tables[0].snapshot.hand.actions[0][0]
    tables.move()
    with pytest.raises(IllegalActionError, match="every seated person"):
        offer(tables, step + 1, old)
    until_turn(tables, asker).move()
    with pytest.raises(IllegalActionError, match="every seated person"):
        offer(tables, step, old)


def test_lapsed_consents_do_not_revive_when_the_later_move_is_taken_back():
    tables = TableGroup(TRIO)
    step = after_first_bid(tables)
    old, asker = consents(tables, step), tables[0].snapshot.hand.actions[0][0]
    later = until_turn(tables, asker)[0].table.log.head.number
    tables.move()
    offer(tables, later, consents(tables, later))
    with pytest.raises(IllegalActionError, match="every seated person"):
        offer(tables, step, old)


def test_no_consent_takes_back_a_rated_move_a_bots_move_or_a_shuffle():
    rated = TableGroup(TRIO, referee=bytes(32))
    step = after_first_bid(rated)
    with pytest.raises(IllegalActionError, match="rated"):
        offer(rated, step, consents(rated, step))
    with pytest.raises(IllegalActionError, match="no such move"):
        offer(rated, step - 1, consents(rated, step))
    tables = TableGroup(TRIO, bots=1)
    step = tables.play(until=lambda: tables[0].snapshot.bot_turn)[0].table.log.head.number
    tables.move(lambda view, rng: view.legal[-1])
    with pytest.raises(IllegalActionError, match="Only a person's"):
        offer(tables, step, consents(tables, step))


def test_the_audit_names_a_card_that_was_not_held_though_it_was_taken_back():
    def from_the_stock(deal, seat, body, secrets):
        if not (isinstance(body, Act) and deal.hand.phase == "play") or deal.taken_back:
            return None
        held = {card for client in tables.clients for card in client.snapshot.view.cards}
        return Act(str(Play(min(set(TRIO.deck) - held - set(deal.hand.played)))))

    tables = cheating({1: from_the_stock}, TRIO)
    tables.play(until=lambda: tables[1].table.lies)
    tables.do(1, Table.ask_to_take_back)
    for seat in (0, 2):
        tables.do(seat, lambda table: table.answer_take_back(agrees=True))
    assert tables[0].snapshot.taken_back
    assert_named(tables.play().clients, 1, "without holding it", tables[1].table.lies[0])


def test_nobody_asks_answers_or_owns_to_a_hint_in_anothers_name():
    tables = TableGroup(TRIO)
    step = after_first_bid(tables)
    log, asker = tables[0].table.log, tables[0].snapshot.hand.actions[0][0]
    subject, other = log.state.take_back_subject(step), tables[(asker + 1) % 3]
    listener, stranger = tables[(asker + 2) % 3], Identity(bytes(32))
    for author in (other.identity, stranger):
        consent = author.sign("take-back", subject)
        for claimed in range(3):
            listener.table.receive(
                author.key, letter(author, TakeBackAnswer(claimed, step, subject, consent))
            )
    listener.table.receive(stranger.key, letter(stranger, Hinted(log.table_id, step, 1)))
    assert (listener.snapshot.take_backs, listener.snapshot.hints) == ((), ())
    tables.do(asker, Table.ask_to_take_back)
    false = TakeBackAnswer(asker, step, subject, bytes(64))
    tables.do((asker + 1) % 3, lambda table: table.answer_take_back(agrees=True))
    listener.table.receive(other.key, letter(other.identity, false))
    tables.do((asker + 2) % 3, lambda table: table.answer_take_back(agrees=True))
    assert listener.snapshot.taken_back
    finish_hand(tables)


def test_a_hand_over_takes_no_persons_seat_and_gives_nobody_a_second():
    tables = TableGroup(TINY, bots=1)
    log = tables[0].table.log
    thief, ben = Player(bytes(32), bytes(32), "Eve"), log.state.roster.players[1]
    for author, seat, to in [(0, 0, thief), (0, 3, ben), (1, 1, replace(ben, name="Wren"))]:
        with pytest.raises(IllegalActionError, match="not allowed"):
            log.add(signed(tables[author], seat, HandOver(to), step=1))
    with pytest.raises(IllegalActionError, match="not allowed"):
        tables.play(until=lambda: tables[0].snapshot.bot_turn)
        log.add(signed(tables[0], 3, HandOver(thief)))
