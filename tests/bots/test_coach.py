from pitchnet.actions import parse_action
from pitchnet.cards import parse_cards
from pitchnet.engine import Game, Layout, Transcript
from pitchnet.rules import PRESETS
from pitchnet_client.bots import hint, review
from tests.support.bots import holding

START = Game.start(PRESETS["family"], 3)


def transcript(hands, actions):
    layout = Layout(tuple(map(parse_cards, hands)), ())
    return Transcript(3, layout, tuple(map(parse_action, actions.split(","))))


def test_a_hint_gives_the_chance_of_making_each_bid():
    strong, weak = hint(holding("AS KS QS JS 2S TS")), hint(holding("9S 7H 8D 6D 4C 7C"))
    assert list(strong.chances) == list(weak.chances) == [2, 3, 4]
    assert strong.chances[4] == 1 and "spades" in strong.reason
    assert 0.6 > weak.chances[2] > weak.chances[3] > weak.chances[4]
    assert str(weak.action) == "pass"


def test_the_same_view_gets_the_same_hint():
    view = holding("KS 9S 4S 8D 6H 7C", "pass")
    assert hint(view) == hint(view)


def test_the_coach_marks_a_jack_thrown_under_the_ace_whatever_the_hidden_cards():
    mine, actions = "JS 8S 7C 9H 8H 3C", "bid 2, pass, pass, pass, play AS, play JS"
    others = ["AS KS 2S 4D 5D 6D", "2H 3H 4H 5H 6H 7H", "2C 4C 5C 6C 8C 9C"]
    swapped = ["AS 2H 3H 4D 5D 6D", "KS 2S 4H 5H 6H 7H", "QS TS 5C 6C 8C 9C"]
    reviews = [
        review(START, transcript([first, mine, *rest], actions), 1)
        for first, *rest in (others, swapped)
    ]
    assert reviews[0] == reviews[1]
    (remark,) = reviews[0]
    assert (remark.index, str(remark.played), str(remark.better)) == (5, "play JS", "play 8S")
    assert 0.3 < remark.cost < 4 and "8♠" in remark.reason


def test_the_coach_marks_a_wild_bid_and_a_first_lead_in_the_wrong_suit():
    hands = ["AS KS 9S 4D 7C 8H", "2H 3H 4H 5H 6H 7H", "2C 4C 5C 6C 8C 9C", "2D 3D 5D 6D 7D 8D"]
    played = transcript(hands, "bid 4, pass, pass, pass, play 7C")
    bid, lead = review(START, played, 0)
    assert (bid.index, lead.index, lead.better.card.suit) == (0, 4, "S")
