"""Each invariant can fail: break one thing, and the simulator must say so."""

import re
from dataclasses import replace

import pytest
from msgspec import structs

from pitchnet.rules import Rules
from pitchnet.table import Log
from pitchnet.table.log.votes import Ballots, Proposal
from pitchnet.table.peer import notes
from pitchnet.table.peer.log_sync import LogSync
from pitchnet.table.peer.mailbox import Mailbox
from pitchnet.table.peer.restart_wait import RestartWait
from pitchnet.table.peer.signer import Signer
from pitchnet.table.peer.take_back import TakeBacks
from tests.simulator import __main__ as command
from tests.simulator import invariants
from tests.simulator.node import Disk
from tests.simulator.plan import Plan
from tests.simulator.simulation import simulate
from tests.support.tables import entries_of

RULES = Rules(players=3, teams=False, ranks="A", deal=1, points=("high",), min_bid=1, target=1)
CALM = Plan(RULES, ("human",) * 3, grace_seconds=0)
CRASHES = replace(CALM, crash_rate=0.15)
VOTES = replace(CALM, delay_seconds=0.5, voting=0.9, dawdling=0.3)
LOSSES = replace(CALM, loss=0.3, storm_seconds=5)
RATED = replace(VOTES, rated=True, loss=0.3)
CHOICES = replace(CALM, rules=structs.replace(RULES, ranks="QKA", deal=4))
OLD_COPY = replace(CHOICES, grace_seconds=1, storm_seconds=8, ordeal="old copy")
TAKE_BACKS = replace(CHOICES, taking_back=0.9)


def journal_skips_the_sync(patch):
    patch(Disk, "sync", lambda disk: None)


def journal_is_trusted_as_read_back(patch):
    patch(Mailbox, "require_sync", lambda mailbox: None)


def seeds_come_back_garbled(patch):
    derive = Signer._derive_holder

    def garbled(signer, step, deal, seat):
        holder = derive(signer, step, deal, seat)
        if deal.commits:
            signer.seeds[holder.secrets.commitment] = bytes(32)
        return holder

    patch(Signer, "_derive_holder", garbled)


def journal_leaves_out_the_secret(patch):
    note = Mailbox.note
    patch(Signer, "has_seeds", lambda signer: True)
    patch(
        Mailbox,
        "note",
        lambda mailbox, n, **how: isinstance(n, notes.SecretNote) or note(mailbox, n, **how),
    )


def old_copy_signs_at_once(patch):
    patch(RestartWait, "awaited", lambda wait: ())


def refusal_counts_as_consent(patch):
    say = TakeBacks._send_answer
    patch(TakeBacks, "_send_answer", lambda *args, agrees: say(*args, agrees=True))


def journal_leaves_out_the_entries_of_others(patch):
    note = Mailbox.note
    patch(Mailbox, "note", lambda mailbox, n, durable=True: durable and note(mailbox, n))


def voter_ignores_its_lock(patch):
    patch(Ballots, "binds", lambda ballots, voter: False)


def one_ballot_carries_a_vote(patch):
    patch(Proposal, "carried", property(lambda proposal: True))


def carried_votes_are_ignored(patch):
    patch(Log, "_has_played_on", lambda log, step, voters: True)
    patch(Ballots, "binds", lambda ballots, voter: False)


def log_never_goes_back(patch):
    decide = Log._decide
    patch(Log, "_decide", lambda log, step: step.decision or decide(log, step))


def nobody_answers_a_fetch(patch):
    patch(LogSync, "receive_fetch", lambda sync, sender, fetch: None)


def record_holds_every_entry_heard(patch):
    patch(Log, "deciding_entries", entries_of)


def record_lacks_an_entry(patch):
    entries = Log.deciding_entries
    patch(Log, "deciding_entries", lambda log: list(entries(log))[1:])


FAULTS = [
    (journal_skips_the_sync, CALM, "synced first"),
    (journal_is_trusted_as_read_back, CRASHES, "synced first"),
    (journal_skips_the_sync, CRASHES, "one entry a step"),
    (seeds_come_back_garbled, CRASHES, "same cards"),
    (seeds_come_back_garbled, CRASHES, "no cheat"),
    (journal_leaves_out_the_secret, CRASHES, "no exception"),
    (old_copy_signs_at_once, OLD_COPY, "one entry a step"),
    (refusal_counts_as_consent, TAKE_BACKS, "consent"),
    (journal_leaves_out_the_entries_of_others, CRASHES, "no lost move"),
    (voter_ignores_its_lock, replace(VOTES, delay_seconds=1.5), "no lost move"),
    (one_ballot_carries_a_vote, VOTES, "no lost move"),
    (carried_votes_are_ignored, VOTES, "no lost move"),
    (log_never_goes_back, RATED, "agreement"),
    (record_holds_every_entry_heard, CALM, "agreement"),
    (record_lacks_an_entry, CALM, "record verifies"),
    (nobody_answers_a_fetch, LOSSES, "game ends"),
]


@pytest.mark.parametrize(
    ("plant", "plan", "invariant"), FAULTS, ids=[f"{f.__name__}: {name}" for f, _, name in FAULTS]
)
def test_a_planted_fault_is_found(plant, plan, invariant, monkeypatch):
    def demand_only_this(holds, name, detail, demand=invariants.demand):
        demand(holds or name != invariant, name, detail)

    # One fault breaks several invariants, and the first would hide the rest.
    monkeypatch.setattr(invariants, "demand", demand_only_this)
    with monkeypatch.context() as faults:
        plant(faults.setattr)
        for seed in range(200):
            found = simulate(seed, plan)
            if found.violation and found.violation.invariant == invariant:
                break
        else:
            pytest.fail("No seed found the fault.")
        again = simulate(seed, plan)
    assert (str(again.violation), again.fingerprint) == (str(found.violation), found.fingerprint)
    assert simulate(seed, plan).violation is None


def test_the_command_names_the_failing_seeds(monkeypatch, capsys):
    journal_skips_the_sync(monkeypatch.setattr)
    assert command.run_many(range(5)) == 1
    lines = capsys.readouterr().out.splitlines()
    named = [line for line in lines if re.match(r"seed \d, run \w{16}: synced first", line)]
    assert named
    assert lines[-1].startswith(f"5 seeds, {len(named)} failed")
