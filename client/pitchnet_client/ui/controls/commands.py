"""The one table of commands. A row is a word in plain mode, and may be a key or a menu item."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Final, NamedTuple, TypeAlias

from pitchnet.errors import IllegalActionError
from pitchnet.table import Table
from pitchnet_client.ui.controls import hosting
from pitchnet_client.ui.controls.controls import Controls, Question
from pitchnet_client.ui.controls.facts import why_no_vote
from pitchnet_client.ui.controls.status import Status
from pitchnet_client.ui.controls.teaching import ask_why, hint_figures

Reply: TypeAlias = "str | list[str] | Question | Awaitable[Reply] | None"
"""A sentence, the paragraphs of a page, a question, or one of them later."""
Words: TypeAlias = str | Callable[[Status], str]
Need: TypeAlias = tuple[Callable[[Status], object], Words]
"""What must hold, and what the player is told if it does not."""


class Command(NamedTuple):
    usage: str
    """Its name, and then whatever is typed after that."""
    meaning: str
    does: Callable[..., Any] | None = None
    """Takes the `Controls`, and the typed text if `usage` has any. Gives a `Reply`. It is None
    for a command that changes nothing, and that each front end shows in its own way."""
    needs: Sequence[Need] = ()
    key: str = ""
    """Its key during the game and, after a space, its word in the row of keys: `t chat`."""
    room_key: str = ""
    """The same for the waiting room."""
    menu: Words = ""
    """Its label in the full screen's menu."""
    asks: Words = ""
    """What a person is asked before it is done."""
    asks_instead: Mapping[str, Words] = {}
    """The question for each word that, typed after the name, makes it do something else."""
    key_asks: Words = ""
    """The same, but only after its key, since a letter may be typed by chance."""
    prompts: str = ""
    """What the full screen asks, to get the text that plain mode takes from the same line."""
    waits: bool = False
    """Its key counts only if no other letter follows at once, as one does in a remark."""

    @property
    def name(self) -> str:
        return self.usage.partition(" ")[0]

    def refusal(self, status: Status) -> str:
        """Why it is not available now, or "" if it is."""
        return next((worded(why, status) for holds, why in self.needs if not holds(status)), "")

    def check(self, status: Status) -> None:
        if refusal := self.refusal(status):
            raise IllegalActionError(refusal)

    def run(self, controls: Controls, text: str = "") -> Reply:
        """Do it, without asking."""
        self.check(controls.status)
        assert self.does is not None
        reply: Reply = self.does(controls, text) if " " in self.usage else self.does(controls)
        return reply


def worded(words: Words, status: Status) -> str:
    return words if isinstance(words, str) else words(status)


def available(status: Status) -> list[Command]:
    return [command for command in COMMANDS.values() if not command.refusal(status)]


def _table(call: Callable[[Table], object]) -> Callable[[Controls], None]:
    return lambda controls: controls.session.do(call)


def _back_label(status: Status) -> str:
    if status.seated:
        return "Keep my seat" if status.snapshot.giving_up_seat else ""
    return "" if status.snapshot.wants_seat else "Ask for my seat back"


def _sit_label(status: Status) -> str:
    if status.snapshot.may_sit:
        return "" if status.snapshot.sitting_down else "Take a bot's seat"
    return "" if status.evening.wants_seat else "Ask for a seat in the next game"


def _start_question(status: Status) -> str:
    unrated = ", and the game will not be rated" if status.rated else ""
    return "" if all(status.snapshot.seats) else f"Bots will take the empty seats{unrated}."


def _abandon_label(status: Status) -> str:
    if status.leaving:
        return "Leave at once"
    return "Abandon the game" if status.playing else ""


def _abandon_question(status: Status) -> str:
    if status.may_hand_over:
        return "A bot finishes this hand and takes your seat, and you leave the table."
    return _leave_at_once_question(status)


def _leave_at_once_question(status: Status) -> str:
    others = "You will forfeit it." if status.rated else "The others will vote on your seat."
    kept = "The game is saved as unfinished, and you can never come back to it."
    has_others = (status.playing or status.leaving) and not status.snapshot.practice
    return f"{kept} {others}" if has_others else kept


_TERMS: Final[Need] = (lambda s: s.snapshot.terms, "The host has yet to show the rules.")
_BEGUN: Final[Need] = (lambda s: s.snapshot.game, "The game has not started.")
_GOING: Final[Need] = (lambda s: not s.snapshot.ending, "The game is over.")
_OVER: Final[Need] = (lambda s: s.snapshot.ending, "A rematch comes after this game.")
_SEATED: Final[Need] = (lambda s: s.seated, "You have no seat.")
_PLAYING: Final = [_BEGUN, _GOING, _SEATED]
_OTHERS: Final[Need] = (lambda s: not s.snapshot.practice, "There are only bots at this table.")
_PRACTICE: Final[Need] = (lambda s: s.snapshot.practice, "Only a practice game has that.")
_UNSEEN: Final[Need] = (_PRACTICE[0], "Others have seen your move. Type takeback to ask them.")
_REVOCABLE: Final[Need] = (
    lambda s: s.snapshot.can_undo or not s.snapshot.take_back_objection,
    lambda s: s.snapshot.take_back_objection,
)
_UNDOABLE: Final[Need] = (lambda s: s.snapshot.can_undo, "There is no move to undo.")
_HINTS: Final[Need] = (
    lambda s: s.allows_hints,
    lambda s: f"There are no hints at {s.refereed_table if s.rated else 'this table'}.",
)
_FRIENDLY: Final[Need] = (
    lambda s: not s.rated,
    lambda s: f"A bot takes no seat at {s.refereed_table}.",
)
_BOTS: Final[Need] = (
    lambda s: any(seat and seat.kind != "human" for seat in s.snapshot.seats),
    "There is no bot at this table.",
)
_SCORED: Final[Need] = (lambda s: s.snapshot.past, "Ask once a hand is over.")
_OWED: Final[Need] = (
    lambda s: s.seated or s.snapshot.owed_seat is not None,
    "No seat is being kept for you.",
)
_VOTING: Final[Need] = (lambda s: s.votable or s.unanswered or s.take_back_to_answer, why_no_vote)
_MAY_DECLINE: Final[Need] = (lambda s: _VOTING[0](s) or s.asking_to_take_back, why_no_vote)
_ASKED: Final[Need] = (
    lambda s: s.unanswered or s.take_back_to_answer,
    "No vote is waiting for your answer.",
)
_UNSEATED: Final[Need] = (lambda s: not s.seated, "You have a seat already.")
_BELONGS: Final[Need] = (lambda s: s.may_rematch, "You are only watching. To play, join the table.")
_TALKER: Final[Need] = (lambda s: s.evening.may_talk, "Only the players talk at this table.")
_PARTY_HOST: Final[Need] = (lambda s: s.evening.hosting, "Only the host can do that.")
_SETS_RULES: Final[Need] = (
    lambda s: s.may_set_rules,
    "Only the host sets the rules, before a game or after one.",
)
_ALONE: Final[Need] = (lambda s: s.alone, "That is for when everyone else is out.")
_CONSENT: Final[Need] = (lambda s: s.consent_due, "There is nothing to accept.")
_OWN_TABLE: Final[Need] = (lambda s: not s.fixture, "In an event the club settles who plays.")
_HOST: Final[Need] = (lambda s: s.arranging, "Only the host arranges the seats, before the game.")
_WAITING: Final[Need] = (
    lambda s: s.evening.me and s.snapshot.stage == "waiting",
    "A name can be changed only in the waiting room.",
)
_STAYING: Final[Need] = (lambda s: not s.leaving, "You are leaving this game.")
_CHOOSER: Final[Need] = (
    lambda s: s.chooses_partners,
    "Only the host of a table with other people chooses the partners.",
)
_KEEPER: Final[Need] = (
    lambda s: s.evening.may_keep,
    "The host can keep a table once, after a game with other people.",
)
_ORGANISER: Final[Need] = (
    lambda s: s.event and s.event.may_organise,
    "That is for a club's organisers, at an event's table.",
)
_REGULAR: Final[Need] = (lambda s: s.evening.regular, "Only a regular table has a tally.")

# The order is that of plain mode's help, the row of keys and the menu.
# fmt: off
COMMANDS: Final = {command.name: command for command in (
    Command("hint", "a good move, and why", None, [*_PLAYING, _HINTS], "h hint"),
    Command("figures", "every option's figures, behind the hint", hint_figures,
            [*_PLAYING, _HINTS], "g figures", menu="The figures behind the hint"),
    Command("why [MOVE]", "why a bot made a move in the last hand", ask_why, [_BOTS, _SCORED],
            "w why", menu="Ask why a bot moved"),
    Command("auto", "make the hinted move", Controls.auto),
    Command("vote bot|end|seat NAME", "deal with a player who keeps the table waiting",
            Controls.vote, [_VOTING], "v vote", menu="Vote"),
    Command("agree", "back the vote that is open, or allow a take-back", Controls.agree, [_ASKED]),
    Command("wait", "vote to go on waiting, or refuse a take-back", Controls.decline,
            [_MAY_DECLINE], menu=lambda s: "Let my move stand" if s.asking_to_take_back else ""),
    Command("start", "start the game, with bots in any empty seats", hosting.start, [_HOST],
            room_key="Enter start", menu="Start now", asks=_start_question),
    Command("swap SEAT SEAT", "swap two seats, or give one to someone named who has none",
            hosting.swap, [_HOST], room_key="Space swap"),
    Command("bot [SEAT]", "put a bot in an empty seat", hosting.seat_bot, [_HOST],
            room_key="b bot", waits=True),
    Command("bots", "fill every empty seat with a bot", hosting.fill_with_bots, [_HOST]),
    Command("accept", "agree to play with all hands open", _table(Table.accept_open_hands),
            [_CONSENT], room_key="y agree", menu="Open hands",
            key_asks="Everyone at this table will see your cards."),
    Command("say TEXT", "chat to the other players", Controls.say, [_OTHERS, _TALKER],
            "t chat", "t chat"),
    Command("organise", "run the event, and come back to your seat", Controls.organise,
            [_ORGANISER], menu="Organise the event"),
    Command("help", "what you can do", key="?", room_key="? rules", menu="Keys and rules"),
    Command("score", "the score, hand by hand", None, [_BEGUN], "s scores", menu="Score sheet"),
    Command("tally", "the games won at this regular table",
            lambda controls: [*controls.status.evening.full_tally], [_REGULAR], menu="Tally"),
    Command("cards", "your cards, the bid, trump and the trick so far", None, [_BEGUN]),
    Command("points", "who has each point so far", None, [_BEGUN]),
    Command("deal", "what everyone was dealt in the last hand", None, [_BEGUN]),
    Command("autoplay", "let a bot play for you, or stop it", Controls.toggle_autoplay,
            [*_PLAYING, _STAYING], "f",
            menu=lambda s: "Stop playing for me" if s.autoplay else "Play for me",
            key_asks=lambda s: "" if s.autoplay else "A bot makes your moves until you press f."),
    Command("rest", "play out your cards, once everyone else is out", Controls.play_out, [_ALONE],
            "e play out", menu="Play out the rest", key_asks="Every trick that is left is yours."),
    Command("undo", "take back your last move in this hand", _table(Table.undo),
            [_UNSEEN, _UNDOABLE]),
    Command("takeback", "take back your last bid or card, if any other people agree",
            Controls.take_back, [*_PLAYING, _REVOCABLE], "u undo",
            menu=lambda s: "Undo" if s.snapshot.practice else "Ask to take back my move",
            key_asks=lambda s: "" if s.snapshot.practice else "Everyone else must agree to it."),
    Command("last", "the last trick", None, [_BEGUN], "l last trick"),
    Command("open", "show or hide the bots' cards", Controls.toggle_peeking, [_PRACTICE, _GOING],
            "o open hands", menu=lambda s: "Hide the hands" if s.peeking else "Open hands"),
    Command("pace PACE", "instant, fast, normal, slow, or seconds for a bot's move",
            Controls.set_pace),
    Command("rules [NAME]", "the rules in force; with a name, the host sets the next game's",
            hosting.rules, [_TERMS]),
    Command("editrules", "choose the next game's rules, or change any option",
            Controls.open_rules_editor, [_SETS_RULES], "c rules", "u change rules",
            menu="Change the rules", waits=True),
    Command("remove [NAME]", "send someone away, or take the bot out of that seat",
            hosting.remove, [_OTHERS, _OWN_TABLE, _PARTY_HOST],
            menu=lambda s: "Remove someone" if s.evening.others else ""),
    Command("who", "the seats, who is away, and your connection"),
    Command("invite", "the table's invite", None, [_OTHERS], room_key="c copy", waits=True),
    Command("keys", "each player's fingerprint, to compare by ear", None, [_TERMS],
            room_key="m mute", menu=lambda s: "" if s.snapshot.practice else "Players and mute"),
    Command("name NAME", "change your name, before the game", Controls.rename, [_WAITING],
            room_key="n name", menu="Your name", waits=True,
            prompts="What should the other players call you?"),
    Command("mute [NAME]", "hide one player's chat, or everyone's", Controls.mute, [_OTHERS]),
    Command("unmute [NAME]", "show it again", Controls.unmute, [_OTHERS]),
    Command("chatlog", "all the chat so far", None, [_OTHERS],
            menu=lambda s: "All the chat" if s.chat else ""),
    Command("notices", "all the notices so far", menu=lambda s: "Notices" if s.notices else ""),
    Command("standup", "give your seat to a bot after this hand, and watch",
            Controls.stand_up, [*_PLAYING, _OTHERS, _FRIENDLY], menu=lambda s:
            "" if s.snapshot.giving_up_seat else "Give my seat to a bot after this hand"),
    Command("back", "have your seat back, or stop autoplay", Controls.come_back,
            [_BEGUN, _GOING, _OWED, _STAYING], menu=_back_label),
    Command("sit", "ask for a bot's seat, or for one in the next game", Controls.sit,
            [_UNSEATED, _OWN_TABLE, _BELONGS], "j sit", "j sit", menu=_sit_label),
    Command("resign", "lose the game for your side", _table(Table.resign), _PLAYING,
            menu=lambda s: "" if s.snapshot.resigning else "Resign",
            asks="Your side loses the game, at your next turn. This cannot be taken back."),
    Command("abandon [now]", "leave for good, after a bot has finished the hand for you",
            Controls.abandon, [_OWN_TABLE], menu=_abandon_label, asks=_abandon_question,
            asks_instead={"now": _leave_at_once_question}),
    Command("rematch", "play again, with the same partners", Controls.rematch,
            [_OWN_TABLE, _OVER, _BELONGS], "r rematch", waits=True),
    Command("rotate", "play again, with the next partners in rotation",
            lambda controls: controls.rematch("next"), [_OWN_TABLE, _OVER, _CHOOSER],
            "n next partners", waits=True),
    Command("draw", "play again, and draw for partners",
            lambda controls: controls.rematch("draw"), [_OWN_TABLE, _OVER, _CHOOSER], "d draw",
            waits=True),
    Command("keep NAME", "make this a regular table, which needs no invite again", Controls.keep,
            [_KEEPER], "k keep", menu="Keep this table", waits=True,
            prompts="It becomes the first item of everyone's menu. What shall it be called?"),
    Command("quit", "leave; an unfinished game can be resumed", Controls.leave,
            menu=lambda s: "Leave (you can resume the game later)" if s.playing else "Leave"),
)}
# fmt: on
