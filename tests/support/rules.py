"""Random playable rules, and random legal hands under them, from a seeded `random.Random`."""

from pitchnet.actions import Discard, Misdeal
from pitchnet.cards import RANKS
from pitchnet.engine import OpenHand, Transcript, deal_out
from pitchnet.errors import RulesError
from pitchnet.rules import POINTS, Rules
from pitchnet.rules.labels import OPTIONS

DUEL = [f"--rule={rule}" for rule in ("players=2", "teams=false", "deal=3", "target=1")]
"""The command-line flags for the shortest game for two players."""


def random_rules(rng, **fixed):
    """Return playable rules in which every option is random, except those in `fixed`."""
    # Drawn once, since rules that are refused and drawn again would make these rare.
    rare = {name: rng.choice(list(OPTIONS[name].choices)) for name in ("exchange", "follow")}
    rare["partner"] = fixed.get("partner") or rng.choice(("none", "none", "called"))
    if rare["partner"] == "called":
        rare |= {"teams": False, "trump": "named", "lose_at": 0}
    if rare["exchange"] in ("draw", "refill", "rob"):
        rare["kitty"] = 0
    for attempt in range(100_000):
        options = {
            name: rng.choice(list(label.choices))
            for name, label in OPTIONS.items()
            if label.choices
        }
        share = rng.choice((0.2, 0.5, 0.8))
        options |= {
            "players": rng.randint(2, 6),
            "ranks": rng.choice((RANKS, "".join(r for r in RANKS if rng.random() < 0.7))),
            "deal": rng.randint(1, 10),
            "points": tuple(name for name in POINTS if rng.random() < share),
            "min_bid": rng.randint(1, 4),
            "target": rng.randint(1, 25),
            "hands": rng.choice((0, 0, 1, 3)),
            "kitty": rng.choice((0, 1, 4)),
            "team_size": rng.choice((2, 3)),
            "lose_at": rng.choice((0, -4)),
            "moon_worth": rng.choice((0, 3, 42)),
        }
        options |= rare if attempt < 2000 else {}
        try:
            return Rules(**options | fixed)
        except RulesError:
            continue
    raise AssertionError(f"No workable rules have {fixed}.")


def shuffled_layout(rules, dealer, rng):
    """Return a random deal."""
    return deal_out(rules, dealer, rng.sample(rules.deck, len(rules.deck)))


def any_action(view, rng):
    """Return a random legal action. Most bidders pass or bid low, so that some bids are made."""
    if view.hand.phase == "discard":
        choice = view.discard_choice
        extra = rng.randint(choice.least, choice.most) - len(choice.must)
        return Discard(choice.must + tuple(rng.sample(choice.may, extra)))
    if view.legal[-1] == Misdeal() and rng.random() < 0.5:
        return Misdeal()
    if view.hand.phase == "bid" and rng.random() < 0.75:
        return view.legal[0]
    return rng.choice(view.legal)


def random_hand(rules, dealer, rng):
    """Play a random hand. Return its transcript, and each `OpenHand` from the deal to the end."""
    layout = shuffled_layout(rules, dealer, rng)
    states = [OpenHand.start(rules, dealer, layout)]
    actions = []
    while (now := states[-1]).hand.phase != "over":
        assert len(actions) < 500, "The hand does not end."
        actions.append(any_action(now.view(now.hand.turn, (0,) * rules.sides), rng))
        states.append(now.after(actions[-1]))
    return Transcript(dealer, layout, tuple(actions)), states
