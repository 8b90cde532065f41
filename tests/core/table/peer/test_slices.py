"""Long work is cut into slices, between which a client sends, draws and hears more."""

import pytest

from pitchnet.deal import audit, group
from pitchnet.deal.bodies import Reveal
from pitchnet.rules import Rules
from pitchnet.table import Table
from pitchnet.table.log.entries import decode_body
from pitchnet.table.peer.messages import decode_payload
from tests.support.tables import TableGroup

RULES = Rules(deal=1, target=50)


def after_one_hand(**options):
    tables = TableGroup(RULES, **options)
    return tables.play(until=lambda: tables[0].snapshot.past)


def test_the_host_sends_the_last_seed_on_before_it_audits():
    hands_scored = []

    class Host(Table):
        def drain(self):
            output = super().drain()
            for send in output.sends:
                for entry in getattr(decode_payload(send.data), "entries", ()):
                    if isinstance(decode_body(entry.body), Reveal):
                        hands_scored.append(len(self.log.state.past))
            return output

    after_one_hand(classes={0: Host})
    assert hands_scored == [0, 0, 0, 0]


@pytest.mark.parametrize("bots", [0, 3])
def test_no_one_call_does_more_than_about_a_decks_worth(bots, monkeypatch):
    calls, slices = [], []
    for module, name in ((audit, "times_base"), (group, "times_base"), (group, "times")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *args, f=real, n=name: calls.append(n) or f(*args))

    class Counted(Table):
        def drain(self):
            output = super().drain()
            slices.append(calls.count("times_base") + 5 * calls.count("times"))
            calls.clear()
            return output

    group.cards_by_point()
    calls.clear()
    after_one_hand(bots=bots, classes=dict.fromkeys(range(4), Counted))
    assert 0 < max(slices) <= 2.5 * len(RULES.deck)


def test_a_hand_stays_in_view_and_unscored_while_it_is_audited():
    seen = []

    class Watched(Table):
        def drain(self):
            output = super().drain()
            seen.append(self.snapshot())
            return output

    after_one_hand(classes={1: Watched})
    during = [snapshot for snapshot in seen if snapshot.deal_stage == "audit"]
    assert len(during) > 1
    for snapshot in during:
        assert snapshot.hand.phase == "over"
        assert not (snapshot.past or snapshot.game.results or snapshot.awaited or snapshot.turn)
