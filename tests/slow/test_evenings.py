"""A few whole evenings, and planted faults which show that their demands can fail."""

from dataclasses import replace

import pytest

from pitchnet.party.agenda import Agenda
from pitchnet.party.chat import Conversation
from pitchnet.party.company import Company
from pitchnet.party.party import Party
from pitchnet.party.succession import Succession
from pitchnet.table import Log
from tests.simulator.evening import evening
from tests.simulator.evening.evening import simulate_evening
from tests.simulator.evening.plan import EveningPlan, small_rules
from tests.simulator.plan import Plan
from tests.support.tables import entries_of

CALM = EveningPlan(Plan(small_rules(2), (), storm_seconds=6), ("person",) * 2)
SPLITS = replace(CALM, table=replace(CALM.table, storm_seconds=12, upset_seconds=4))


def test_seeded_evenings_end_in_one_party_and_meet_every_common_fault():
    expected = {
        "table: regular",
        "table: by invite",
        "command: resume",
        "kill: of the host, for good",
        "kill: while sending",
        "partition: halves",
        "party: a host took over",
        "party: a host gave way",
        "person: quits",
        "person: changes the rules",
        "table: move taken back",
        "games: three or more in the evening",
    }
    for seed in range(100):
        result = simulate_evening(seed)
        assert result.violation is None, f"seed {seed}"
        expected -= result.counts.keys()
        if not expected and seed >= 5:
            return
    pytest.fail(f"No seed met {sorted(expected)}.")


def no_host_gives_way(patch):
    patch(Company, "gives_way_to", lambda company, rival: False)


def nobody_takes_over(patch):
    patch(Succession, "is_due_to_host", False)


def host_opens_no_next_game(patch):
    patch(Agenda, "_is_done_with", lambda agenda, game: False)


def host_turns_everyone_away(patch):
    patch(Party, "_objection", lambda party, key, presence: "full")


def chat_is_never_sent(patch):
    patch(Conversation, "deliver", lambda *args: None)


def records_hold_every_entry_heard(patch):
    patch(Log, "deciding_entries", entries_of)


FAULTS = [
    (no_host_gives_way, SPLITS, "one party"),
    (nobody_takes_over, SPLITS, "one party"),
    (host_opens_no_next_game, CALM, "can play"),
    (host_turns_everyone_away, CALM, "nobody is turned away"),
    (chat_is_never_sent, CALM, "chat"),
    (records_hold_every_entry_heard, CALM, "agreement"),
]


@pytest.mark.parametrize(
    ("plant", "plan", "invariant"), FAULTS, ids=[f[0].__name__ for f in FAULTS]
)
def test_a_planted_fault_is_found(plant, plan, invariant, monkeypatch):
    with monkeypatch.context() as faults:
        plant(faults.setattr)
        faults.setattr(evening, "PATIENCE_SECONDS", 20)
        seed = next(seed for seed in range(60) if simulate_evening(seed, plan).violation)
        found, again = (simulate_evening(seed, plan) for _ in range(2))
    assert (found.violation.invariant, found.fingerprint) == (invariant, again.fingerprint)
    assert simulate_evening(seed, plan).violation is None
