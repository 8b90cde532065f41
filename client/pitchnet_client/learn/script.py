"""The tutorial's script: the hands that it deals, and what it says at each step of them.

This is only data, which `tutor` turns into pages. The learner sits at seat 0, with Cleo as partner.
Moves are written as `pitchnet.actions` reads them, with commas between them.
"""

from typing import Final

from msgspec import Struct

NAMES: Final = ("You", "Ben", "Cleo", "Dev")
"""The players' names, by seat."""


class TutorialStep(Struct, frozen=True):
    """One step of the lesson: the others move, the tutor speaks, and the learner may be to move."""

    text: str
    """What the tutor says, after `moves`."""
    moves: str = ""
    """The other players' moves with which the step begins."""
    answer: str = ""
    """The move that the learner must make. If it is empty, the learner only reads on."""
    why: str = ""
    """What the tutor says after the right answer."""
    why_not: dict[str, str] = {}
    """The tutor's objection to each other legal move. One key may list several moves."""


class TutorialHand(Struct, frozen=True):
    """One prepared deal, and the steps of the lesson that is given on it."""

    title: str
    dealer: int
    """The dealer's seat."""
    scores: tuple[int, int]
    """The scores before this hand, the learner's side first."""
    cards: tuple[str, ...]
    """Each seat's cards. Where only the learner's are given, the other hands stay face down."""
    steps: tuple[TutorialStep, ...]


_DEFENDING: Final = TutorialHand(
    "Defending",
    dealer=0,
    scores=(0, 0),
    cards=("5S 2S 3D 4C 6H 8H", "AS TS KD 9C 3H 2C", "JS 7D 4H 9H 3C 8C", "TC 5D 6C 7C 2H 5H"),
    steps=(
        TutorialStep(
            "Welcome to Pitch. You and Cleo are partners against Ben and Dev, and the first side "
            "to 12 points wins. Each player gets six cards; the rest of the deck is not used. "
            "For this lesson every hand is face up."
        ),
        TutorialStep(
            "A hand is six tricks. In a trick everyone plays one card, and the highest card of "
            "the suit that was led takes all four. Aces are high. But one suit is trump, and any "
            "trump steps any other card."
        ),
        TutorialStep(
            "Tricks score nothing by themselves. You play for four points. High: take the highest "
            "trump played. Low: take the lowest. Jack: take the jack of trumps. Game: take the "
            "most pips, in any suit, counting ten 10, ace 4, king 3, queen 2 and jack 1."
        ),
        TutorialStep(
            "First comes the bidding, once round. A bid of 2, 3 or 4 promises that many points, "
            "and the highest bidder, the pitcher, chooses trump. Ben bid 2: with spades as trump "
            "his A♠ is sure to be High, and his 10♠ should help him to Game.",
            moves="bid 2",
        ),
        TutorialStep(
            "You dealt, so you speak last. You may pass, or top Ben's bid with 3 or 4. A side "
            "that falls short of its bid is set: it loses that many points. What do you say?",
            moves="pass, pass",
            answer="pass",
            why="Right. With no ace and no king, nothing in your hand is sure to take a trick, "
            "so you pass. You still score any point that you take from the bidders.",
            why_not={
                "bid 3, bid 4": "That is brave, but your best card is an eight. You would take "
                "a point at most, be set, and go below zero. With no ace or king, pass."
            },
        ),
        TutorialStep(
            "The suit of the pitcher's first card is trump, so spades are trump. When a trump is "
            "led, you must play one if you can. Cleo's only spade was the jack, so Ben will take "
            "both High and Jack. That is why pitchers lead the ace.",
            moves="play AS, play JS",
        ),
        TutorialStep(
            "Dev has no spade, so he may play anything. His partner is sure to win, so he threw "
            "in a ten: 10 pips toward Game. Now you must play a spade, and Ben's ace will take "
            "it. Which one can you spare?",
            moves="play TC",
            answer="play 5S",
            why="Yes. The 2♠ is the lowest trump there is, so it is worth a point, Low, to "
            "whoever takes it. You kept it out of Ben's trick.",
            why_not={
                "play 2S": "It is natural to give up your smallest card, but the 2♠ is the lowest "
                "trump: Ben would take it, and Low with it. Give him the other spade."
            },
        ),
        TutorialStep(
            "Whoever takes a trick leads the next, and Ben led K♦. You must follow with a diamond "
            "if you have one, or else trump: a trump is always allowed. You play last, so nobody "
            "can beat your card. What do you play?",
            moves="play KD, play 7D, play 5D",
            answer="play 2S",
            why="Well played. The smallest trump steps the king. You took your own 2♠, so Low is "
            "safe, and you have 3 pips too. Keep a low trump to trump in with.",
            why_not={
                "play 3D": "That is allowed, but Ben would win, lead 10♠ and catch your 2♠ after "
                "all. This is your chance to take a trick with it."
            },
        ),
        TutorialStep(
            "Your lead, and you may lead anything. You have no winners left, so lead a card with "
            "no pips, in a suit that your partner may win. Cleo holds 9♥. Lead your higher heart.",
            answer="play 8H",
            why="Good. It has no pips, so it costs nothing whoever takes it.",
            why_not={
                "play 6H": "That would do just as well. The lesson goes on from 8♥, so lead that.",
                "play 3D, play 4C": "No harm would come of it, but Cleo's best card is a heart, "
                "and the lesson goes on from 8♥.",
            },
        ),
        TutorialStep(
            "Cleo took that trick with 9♥, and led a club. You hold one club and no trump.",
            moves="play 3H, play 9H, play 2H, play 3C, play 6C",
            answer="play 4C",
            why="You had to follow suit. In a real game, a card that is your only choice is "
            "played for you.",
        ),
        TutorialStep(
            "Ben took the clubs with 9♣ and led 10♠, the last trump. You have no spade, so you "
            "may throw any card. The trick is lost: give it your least useful one.",
            moves="play 9C, play TS, play 4H, play 5H",
            answer="play 3D",
            why="Right. On a trick that the other side wins, throw a low card with no pips.",
            why_not={"play 6H": "That gives away no pips either. Still, throw the lower card."},
        ),
        TutorialStep(
            "The last trick. Play your last card.",
            moves="play 2C, play 8C, play 7C",
            answer="play 6H",
            why="Ben and Dev took High, Jack and Game. They bid 2, but a side that makes its bid "
            "scores all that it took: 3. Your 2♠ saved Low, so the score is 1 to 3.",
        ),
    ),
)

_PITCHING: Final = TutorialHand(
    "Pitching",
    dealer=1,
    scores=(1, 3),
    cards=("AH KH 5H TC 4S 3D", "JH 7H 9S 8D 6C 3C", "3H AC KS TD 6D 2S", "9H 8C 5C QS AD 4D"),
    steps=(
        TutorialStep(
            "A new hand, and Ben dealt. Cleo and Dev passed. A hand is worth a bid when it has "
            "three or more cards of one suit, with the ace and a face card among them. Look at "
            "your hearts. What do you say?",
            moves="pass, pass",
            answer="bid 2",
            why="Yes. A♥ is High for certain, and A♥ and K♥ together should catch another point. "
            "You score all that you take, so the lowest bid that wins is enough.",
            why_not={
                "pass": "Too modest! You hold three hearts with the ace and the king. If you "
                "pass, Ben chooses trump, and your hearts may be worth nothing.",
                "bid 3, bid 4": "You might make it, but nobody has bid, and a higher bid scores "
                "no more. It only raises what you can lose. Bid 2.",
            },
        ),
        TutorialStep(
            "Ben passed, so you are the pitcher. The suit of your first card becomes trump. "
            "What do you lead?",
            moves="pass",
            answer="play AH",
            why="Hearts are trump. Nothing steps the ace, and everyone who has a heart must give "
            "you one.",
            why_not={
                "play KH": "The right suit, but in a real game you cannot see the others' cards. "
                "Make it a habit to start with the ace, which tells your partner that it is safe.",
                "play 5H": "The right suit, but Ben would take it with his jack, and keep that "
                "point. Start from the top.",
                "play TC, play 4S, play 3D": "Careful: that would make its suit trump. You bid on "
                "your hearts, so lead the best of them.",
            },
        ),
        TutorialStep(
            "Cleo gave you 3♥. No 2♥ was dealt, so the three is Low, and your side has it. Ben "
            "saved his jack, but it is now his only heart. What do you lead?",
            moves="play 7H, play 3H, play 9H",
            answer="play KH",
            why="Yes. While you hold the highest trump left, lead it: it draws out the jack.",
            why_not={
                "play 5H": "Ben would beat it with J♥. You have a trump that he cannot beat.",
                "play TC, play 4S, play 3D": "Then Ben could trump in with J♥ and keep that "
                "point. Make him play it under a higher trump.",
            },
        ),
        TutorialStep(
            "You caught the jack, and Cleo, sure that you would win, threw you a ten. Only you "
            "have a trump now. Save it for a trick with pips in it, and lead a small card toward "
            "Cleo's K♠.",
            moves="play JH, play TD, play 4D",
            answer="play 4S",
            why="Good. A small card risks nothing.",
            why_not={
                "play 5H": "It would win, but a trick with nothing in it. Keep it to trump in.",
                "play TC": "In a real game you would not know who holds the ace of clubs. A ten "
                "is 10 pips: do not lead it unless it is sure to win.",
                "play 3D": "Dev would take that with A♦. Lead the suit in which Cleo can win.",
            },
        ),
        TutorialStep(
            "Cleo took that trick and led A♣. It is the highest club, and Ben has no trump left, "
            "so she is sure to win. What do you give her?",
            moves="play 9S, play KS, play QS, play AC, play 5C",
            answer="play TC",
            why="Exactly. When your partner has surely won a trick, throw a ten on it.",
            why_not={
                "play 5H": "That would take a trick that your side has already won, and waste "
                "your last trump. Give Cleo some pips instead."
            },
        ),
        TutorialStep(
            "Cleo led a diamond, and Dev is winning with A♦, which is 4 pips. You may follow "
            "suit or trump.",
            moves="play 3C, play 6D, play AD",
            answer="play 5H",
            why="That is what you saved it for.",
            why_not={"play 3D": "That is allowed, but Dev would keep his pips. You can take them."},
        ),
        TutorialStep("Lead your last card.", moves="play 8D", answer="play 3D"),
        TutorialStep(
            "High, Low, Jack and Game: you bid 2 and scored all 4, and lead by 5 to 3. Had you "
            "taken just one point, you would have been set, and gone from 1 to -1.",
            moves="play 6C, play 2S, play 8C",
        ),
    ),
)

_BIDDING_DRILLS: Final = (
    TutorialHand(
        "Your own judgement",
        dealer=3,
        scores=(5, 3),
        cards=("JC TC 7C QD 9H 4S",),
        steps=(
            TutorialStep(
                "Three quick bids to finish, with the other hands hidden, as in a real game. You "
                "speak first, and hold three clubs with the jack and the ten. What do you say?",
                answer="pass",
                why="Right. Without the ace or the king, your jack and ten are points for the "
                "other side to catch.",
                why_not={
                    "bid 2, bid 3, bid 4": "It is tempting, but any of A♣, K♣ and Q♣ would be "
                    "High and could catch your jack. With no ace or king, pass."
                },
            ),
        ),
    ),
    TutorialHand(
        "Your own judgement",
        dealer=1,
        scores=(5, 3),
        cards=("AD QD JD 6D KS 8C",),
        steps=(
            TutorialStep(
                "Dev bid 2. Count the points that your diamonds should bring. What do you say?",
                moves="pass, bid 2",
                answer="bid 3",
                why="Yes. A♦ is High, your jack is well guarded, and four trumps should bring "
                "Game. Low is in doubt, so 3 is enough.",
                why_not={
                    "pass": "You have four diamonds with the ace and the jack: that is High, "
                    "most likely Jack, and a good chance of Game. Do not let Dev choose trump.",
                    "bid 4": "That needs Low too, and a lower diamond than your six may get "
                    "away. A bid of 3 steps Dev, and still scores 4 if you take 4.",
                },
            ),
        ),
    ),
    TutorialHand(
        "Your own judgement",
        dealer=0,
        scores=(5, 3),
        cards=("KH 8H 3H 9C 7D 5S",),
        steps=(
            TutorialStep(
                "You dealt, and everyone passed. Then the dealer is stuck, and has to bid.",
                moves="pass, pass, pass",
                answer="bid 2",
                why="Right: risk the least, and lead your longest suit. As nobody else could "
                "bid, your K♥ may well be High.",
                why_not={
                    "bid 3, bid 4": "Nobody is left to outbid, so promise as little as you can."
                },
            ),
            TutorialStep(
                "That is Pitch. Bid on three of a suit with the ace and a face card; with no ace "
                "or king, pass. Lead your top trumps. Throw tens to your partner's sure tricks, "
                "and keep a low trump to trump in with. In a game, ask for a hint at any turn."
            ),
        ),
    ),
)

TUTORIAL_HANDS: Final = (_DEFENDING, _PITCHING, *_BIDDING_DRILLS)
"""The whole lesson in order: two hands that are played out, and three that are only bid."""
