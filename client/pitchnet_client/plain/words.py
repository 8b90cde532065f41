"""Each word that can be typed at the table, other than a move."""

from collections.abc import Callable
from typing import Final, NamedTuple

from pitchnet.table import Snapshot
from pitchnet_client.session.situation import has_company, is_hosting


class Word(NamedTuple):
    usage: str
    meaning: str
    offered: Callable[[Snapshot], object] = lambda _: True
    """Whether `help` lists it now."""


def is_playing(snapshot: Snapshot) -> bool:
    return snapshot.stage == "playing" and snapshot.me is not None


def _arranging(snapshot: Snapshot) -> bool:
    return snapshot.stage == "waiting" and is_hosting(snapshot)


WORDS: Final = {
    "hint": Word("", "a good move, and why", is_playing),
    "auto": Word("", "make the hinted move", is_playing),
    "cards": Word("", "your cards, the bid, trump and the trick so far", lambda s: s.game),
    "last": Word("", "the last trick", lambda s: s.game),
    "points": Word("", "who has each point so far", lambda s: s.game),
    "score": Word("", "the score, hand by hand", lambda s: s.game),
    "deal": Word("", "what everyone was dealt in the last hand", lambda s: s.past),
    "rules": Word("", "the rules in force"),
    "who": Word("", "the seats, who is away, and your connection"),
    "keys": Word("", "each player's fingerprint, to compare by ear", lambda s: not s.practice),
    "invite": Word("", "the table's invite", lambda s: not s.practice),
    "say": Word("TEXT", "chat to the other players", has_company),
    "mute": Word("[NAME]", "hide one player's chat, or everyone's", has_company),
    "unmute": Word("[NAME]", "show it again", has_company),
    "undo": Word("", "take back your last move in this hand", lambda s: s.practice),
    "open": Word("", "show or hide the bots' cards", lambda s: s.practice),
    "pace": Word("PACE", "instant, fast, normal, slow, or seconds for a bot's move", is_playing),
    "autoplay": Word("", "let a bot play for you, or stop it", is_playing),
    "standup": Word("", "give your seat to a bot after this hand, and watch", has_company),
    "back": Word("", "have your seat back, or stop autoplay", lambda s: s.game),
    "vote": Word(
        "bot|end|seat NAME", "deal with a player who keeps the table waiting", has_company
    ),
    "agree": Word("", "back the vote that is open", lambda s: s.proposals),
    "wait": Word("", "vote to go on waiting", lambda s: s.proposals),
    "accept": Word("", "agree to play with all hands open", lambda s: s.me in s.unwilling),
    "bot": Word("[SEAT]", "put a bot in an empty seat", _arranging),
    "bots": Word("", "fill every empty seat with a bot", _arranging),
    "remove": Word("SEAT", "take a bot away", _arranging),
    "swap": Word("SEAT SEAT", "swap two seats, to choose partners", _arranging),
    "start": Word("", "start the game once the table is full", _arranging),
    "resign": Word("", "lose the game for your side", is_playing),
    "abandon": Word("", "leave for good, and keep the game as unfinished", is_playing),
    "rematch": Word("", "play again at this table", lambda s: s.ending),
    "quit": Word("", "leave; an unfinished game can be resumed"),
    "help": Word("", "this list"),
}
ALIASES: Final = {
    "?": "help",
    "q": "quit",
    "exit": "quit",
    "chat": "say",
    "scores": "score",
    "hand": "cards",
    "seats": "who",
    "trick": "last",
}
_MOVES: Final = (
    "Type a move: pass, bid 3, trump S, discard 2C 9D or play AS. The first word may be left "
    "out, so 3, spades and 10h work too. Or type one of these:"
)


def help_lines(snapshot: Snapshot) -> list[str]:
    return [_MOVES if is_playing(snapshot) else "You can type:"] + [
        f"  {f'{name} {word.usage}'.strip()}: {word.meaning}"
        for name, word in WORDS.items()
        if word.offered(snapshot)
    ]
