"""The referee's handling of claims, answers and forfeits at rated tables."""

import csv
import io
import sqlite3
import time

import pytest

from pitchnet.identity import Identity
from pitchnet.rules import Rules
from pitchnet.table import REFEREE, Entry, Forfeit, Log, read_record, write_record
from pitchnet.wire.hall import Receipt, Summons
from pitchnet_lobby.club import ladder
from pitchnet_lobby.club.ladder import referee
from pitchnet_lobby.club.ladder.countdown import STALL_SECONDS, Countdown
from pitchnet_lobby.club.ladder.verifier import verify_record
from tests.support.clients import eventually
from tests.support.club import enter_hall, fold_evidence, rated_tables, show, submit
from tests.support.tables import TableGroup, random_action


@pytest.fixture
def countdowns(monkeypatch):
    """Each clock that the referee has started. An hour runs out only when a test says so."""
    started = []

    def start(*arguments):
        started.append(Countdown(*arguments))
        return started[-1]

    monkeypatch.setattr(referee, "Countdown", start)
    monkeypatch.setattr(referee, "TICK_SECONDS", 0.01)
    return started


async def run_out(countdown, claimant):
    """Let the time run out, up to the summons that asks whether the table still waits."""
    countdown.left = 0.1
    await claimant.hall.expect(Summons, lambda summons: summons.seconds == 0)


async def is_closed(countdown, claimant):
    """Whether the case is over: with its time up, a waiting seat's answer brings no forfeit."""
    countdown.left = 0
    for purpose in ("answer", "result", "result"):  # The second receipt comes after any ruling.
        await show(claimant, purpose)
        if purpose == "result" and (await claimant.hall.expect(Receipt)).outcome != "refused":
            return False
    return True


@pytest.fixture
async def club(serve, data):
    return await serve(data=data, ladder=True, forfeit_seconds=3600)


def cut_off_on_turn(tables):
    """Return the client that is awaited and offline, and one of its opponents."""
    seat = tables[0].table.log.head.awaited[0]
    tables.set_online(seat, False)
    return tables[seat], tables[(seat + 1) % len(tables.clients)]


@pytest.mark.parametrize("purpose", ["claim", "answer"])
async def test_a_quitter_is_forfeited_and_told_on_coming_back(club, countdowns, command, purpose):
    quitter, claimant = cut_off_on_turn(await rated_tables(club.url))
    await quitter.hall.close()
    for _ in range(2):
        await show(claimant, "claim")
        assert (await claimant.hall.expect(Receipt)).outcome == "pending"
    [countdown] = countdowns  # A repeated claim starts no second clock.
    await run_out(countdown, claimant)
    await show(claimant, "answer")
    await fold_evidence(claimant)
    assert (await claimant.hall.next()).outcome == "rated"
    assert read_record(claimant.record).state.ending.kind == "forfeited"
    rows = {row["player"]: row for row in csv.DictReader(io.StringIO(command("export")))}
    assert int(rows[quitter.setup.name]["rating"]) < 1000 < int(rows[claimant.setup.name]["rating"])

    await enter_hall(club.url, quitter)
    await show(quitter, purpose)
    await fold_evidence(quitter)
    assert quitter.record == claimant.record


async def test_an_answer_in_time_is_passed_on_and_ends_the_case(club, countdowns):
    tables = await rated_tables(club.url)
    ignored, claimant = cut_off_on_turn(tables)
    await ignored.hall.close()
    await show(claimant, "claim")
    await claimant.hall.expect(Receipt)
    await enter_hall(club.url, ignored)
    assert (await ignored.hall.expect(Summons)).awaited == (ignored.key,)
    turn = ignored.snapshot.turn
    ignored.table.act(turn.token, random_action(turn.view, tables.rng))
    await show(ignored, "answer")
    await fold_evidence(claimant)
    assert claimant.record == ignored.record
    assert await is_closed(*countdowns, claimant)


async def test_an_old_log_forfeits_nobody(club, countdowns):
    tables = await rated_tables(club.url)
    seat = tables[0].table.log.head.awaited[0]
    liar, witness, old = tables[(seat + 1) % 4], tables[(seat + 2) % 4], tables[0].record
    tables.move()
    await show(liar, "claim", old)
    assert (await witness.hall.expect(Summons)).awaited == (tables[seat].key,)
    await show(witness, "answer")
    await fold_evidence(liar)
    assert await is_closed(*countdowns, liar)


async def test_a_seat_that_was_kept_in_the_dark_is_given_what_it_lacks(club):
    tables = await rated_tables(club.url)
    seat = (tables[0].table.log.head.awaited[0] + 1) % 4
    tables.tamper = lambda sender, recipient, data: None if recipient is tables[seat] else data
    mover = tables[seat - 1]
    tables.move()
    assert tables[seat].snapshot.turn is None
    await show(mover, "claim")
    await tables[seat].hall.expect(Summons)
    await show(tables[seat], "answer")
    await fold_evidence(tables[seat])
    assert tables[seat].snapshot.turn


async def test_a_stranger_named_in_an_opening_cannot_be_forfeited(club, countdowns):
    ann = (await rated_tables(club.url))[0]
    log = Log(ann.table.log.opening_bytes)
    for entry in ann.table.log.steps[0].entries[:3]:
        log.add(entry)
    await show(ann, "claim", write_record(log))
    assert "never began" in (await ann.hall.next()).message
    assert countdowns == []


def test_a_game_thrown_at_step_0_does_not_count_as_accepted():
    ann = TableGroup()[0]
    log = Log(ann.table.log.opening_bytes)
    first = next(entry for entry in ann.table.log.steps[0].entries if entry.seat == 0)
    body = b"\xde\x00\x02" + first.body[1:]  # The same nonce in another encoding.
    signature = ann.identity.sign("entry", log.table_id, 0, 0, first.after, body)
    for entry in (first, Entry(0, 0, first.after, body, signature)):
        log.add(entry)
    verified = verify_record(write_record(log))
    assert verified.result and not verified.accepted_by_all


def test_a_quitter_ranks_last_and_cannot_choose_a_winner():
    umpire = Identity(bytes(32))
    tables = TableGroup(Rules(players=3, teams=False, ranks="TJQKA", deal=3), referee=umpire.key)
    log = tables[0].table.log
    tables.play(until=lambda: len(set(log.state.game.scores)) == 3)
    assert log.state.ending is None
    (seat,) = log.head.awaited
    place = (log.table_id, log.head.number, REFEREE, log.head.after)
    ruling = Entry.signed(umpire, *place, Forfeit(seat))
    ranks = list(verify_record(write_record(log), ruling=ruling).result.ranks)
    assert (ranks.pop(seat), ranks) == (1, [0, 0])


async def test_no_forfeit_is_announced_until_it_is_on_disk(club, countdowns, monkeypatch):
    _, claimant = cut_off_on_turn(await rated_tables(club.url))
    await show(claimant, "claim")
    await claimant.hall.expect(Receipt)

    def full_disk(*_):
        raise sqlite3.OperationalError("database or disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(ladder, "add_game", full_disk)
        await run_out(*countdowns, claimant)
        await show(claimant, "answer")
        assert (await claimant.hall.next()).seconds == 3600
    await run_out(*countdowns, claimant)
    await show(claimant, "answer")
    await fold_evidence(claimant)
    assert (await claimant.hall.next()).outcome == "rated"


async def test_no_forfeit_rests_on_a_log_from_before_the_deadline(club, countdowns):
    tables = await rated_tables(club.url)
    slow, claimant = cut_off_on_turn(tables)
    await show(claimant, "claim")
    await claimant.hall.expect(Receipt)
    await run_out(*countdowns, claimant)
    tables.set_online(tables.clients.index(slow), True)
    tables.play()
    assert (await submit(claimant)).outcome == "rated"
    assert read_record(claimant.record).state.ending.kind == "won"


@pytest.mark.parametrize("trouble", ["frozen", "cut off"])
async def test_time_in_which_the_lobby_was_deaf_does_not_count(
    club, countdowns, monkeypatch, trouble
):
    _, claimant = cut_off_on_turn(await rated_tables(club.url))
    await show(claimant, "claim")
    await claimant.hall.expect(Receipt)
    await run_out(*countdowns, claimant)
    if trouble == "frozen":
        monkeypatch.setattr(referee, "monotonic", lambda: time.monotonic() + 2 * STALL_SECONDS)
    else:
        for peer in club.peers:
            peer.silent_seconds = 9
    await eventually(lambda: countdowns[0].left > 3000)
    for _ in range(2):
        await show(claimant, "claim")
        assert (await claimant.hall.next()).outcome == "pending"


async def test_a_game_with_a_replaced_key_is_refused_for_that_reason(serve, data, command):
    club = await serve(data=data, ladder=True)
    tables = await rated_tables(club.url)
    await enter_hall(club.url, tables[1], member_code=command("members", "invite", "Ben"))
    command("members", "rekey", "Ben")
    tables.play()
    assert (
        "Ben played with a key that the club has since replaced"
        in (await submit(tables[0])).message
    )
