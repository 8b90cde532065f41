"""Rules and terms grow without changing the bytes of a game that uses nothing new."""

from typing import Literal

import msgpack
import pytest

from pitchnet.rules import POINTS, Rules
from pitchnet.table import Terms
from pitchnet.table.notes import Shown
from pitchnet.wire.codec import encode

RELEASED_FAMILY = {
    "players": 4, "teams": True, "ranks": "23456789TJQKA", "deal": 6,
    "points": ["high", "low", "jack", "game"], "low": "taken", "game_tie": "nobody", "min_bid": 2,
    "auction": "once", "steal": False, "all_pass": "stick", "smudge": False, "moon": False,
    "trump": "lead", "first_lead": "trump", "exchange": "none", "follow": "suit-or-trump",
    "set_bonus": False, "target": 12, "win": "bidder-first",
}  # fmt: skip
RELEASED_TERMS = {
    "rules": RELEASED_FAMILY, "spectators": True, "open_hands": False, "turn_seconds": 0,
    "grace_seconds": 60, "referee": None,
}  # fmt: skip


class LaterRules(Rules, frozen=True):
    low: Literal["taken", "held", "shared"] = "taken"
    wild: int = 0
    mood: Literal["calm", "stormy"] = "calm"


class LaterTerms(Terms, frozen=True):
    stakes: int = 0


def test_later_options_and_terms_are_left_out_at_their_defaults():
    released = msgpack.packb(
        {"type": "shown", "terms": RELEASED_TERMS, "host": b"", "accepted": False}
    )
    assert encode(Shown(Terms(Rules()), b"")) == released
    assert encode(Shown(LaterTerms(LaterRules()), b"")) == released
    assert LaterTerms(LaterRules(low="held", target=5), open_hands=True).requires == set()


@pytest.mark.parametrize(
    ("change", "feature"),
    [({"wild": 2}, "wild"), ({"mood": "stormy"}, "mood=stormy"), ({"low": "shared"}, "low=shared")],
)
def test_a_later_option_or_choice_is_sent_and_requires_its_feature(change, feature):
    rules = LaterRules(**change)
    assert msgpack.unpackb(encode(rules)) == RELEASED_FAMILY | change
    assert LaterTerms(rules, stakes=1).requires == {feature, "stakes"}
    assert feature in LaterRules.features() - Rules.features()


def test_a_later_point_requires_its_feature(monkeypatch):
    monkeypatch.setitem(POINTS, "seven", POINTS["five"])
    assert Rules(points=("high", "seven")).requires == {"points=seven"}
    assert "points=seven" in Rules.features()
