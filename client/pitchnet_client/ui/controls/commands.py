"""Every command that a player can give at a table.

Each is a word in plain mode, and one with a `menu_label` is also an item in the full screen's menu.
The full screen gives some of them keys, in `ui/screen/table/shortcuts.py`.
"""

from typing import Final

from pitchnet_client.ui.controls import hosting, teaching, voting
from pitchnet_client.ui.controls import requirements as need
from pitchnet_client.ui.controls.command import Command
from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.controls.replies import PageReply, PendingReply
from pitchnet_client.ui.controls.status import Status


def _back_label(status: Status) -> str:
    if status.seated:
        return "Keep my seat" if status.snapshot.giving_up_seat else ""
    return "" if status.snapshot.wants_seat else "Ask for my seat back"


def _sit_label(status: Status) -> str:
    if status.snapshot.may_sit:
        return "" if status.snapshot.sitting_down else "Take a bot's seat"
    return "" if status.evening.wants_seat else "Ask for a seat in the next game"


def _stand_up_label(status: Status) -> str:
    return "" if status.snapshot.giving_up_seat else "Give my seat to a bot after this hand"


def _take_back_label(status: Status) -> str:
    return "Undo" if status.snapshot.practice else "Ask to take back my move"


def _quit_label(status: Status) -> str:
    return "Leave (you can resume the game later)" if status.playing else "Leave"


def _abandon_label(status: Status) -> str:
    if status.leaving:
        return "Leave at once"
    return "Abandon the game" if status.playing else ""


def _start_warning(status: Status) -> str:
    unrated = ", and the game will not be rated" if status.rated else ""
    return "" if all(status.snapshot.seats) else f"Bots will take the empty seats{unrated}."


def _abandon_warning(status: Status) -> str:
    if status.may_hand_over:
        return "A bot finishes this hand and takes your seat, and you leave the table."
    return _leave_at_once_warning(status)


def _leave_at_once_warning(status: Status) -> str:
    others = "You will forfeit it." if status.rated else "The others will vote on your seat."
    kept = "The game is saved as unfinished, and you can never come back to it."
    has_others = (status.playing or status.leaving) and not status.snapshot.practice
    return f"{kept} {others}" if has_others else kept


_IN_ORDER: Final = (
    Command(
        name="hint",
        summary="a good move, and why",
        requires=[*need.PLAYING, need.HINTS_ALLOWED],
    ),
    Command(
        name="figures",
        summary="every option's figures, behind the hint",
        handler=lambda controls: PendingReply(teaching.hint_figures(controls)),
        requires=[*need.PLAYING, need.HINTS_ALLOWED],
        menu_label="The figures behind the hint",
    ),
    Command(
        name="why",
        arguments="[MOVE]",
        summary="why a bot made a move in the last hand",
        text_handler=teaching.explain_bot_move,
        requires=[need.BOT_AT_TABLE, need.HAND_FINISHED],
        menu_label="Ask why a bot moved",
    ),
    Command(
        name="auto",
        summary="make the hinted move",
        handler=lambda controls: PendingReply(controls.answer_for_player()),
        requires=[need.PLAYING_OR_CONSENT_DUE],
    ),
    Command(
        name="vote",
        arguments="bot|end|seat NAME",
        summary="deal with a player who keeps the table waiting",
        text_handler=voting.vote,
        requires=[need.MAY_VOTE],
        menu_label="Vote",
    ),
    Command(
        name="agree",
        summary="back the vote that is open, or allow a take-back",
        handler=voting.agree,
        requires=[need.ANSWER_DUE],
    ),
    Command(
        name="wait",
        summary="vote to go on waiting, or refuse a take-back",
        handler=voting.decline,
        requires=[need.MAY_DECLINE],
        menu_label=lambda status: "Let my move stand" if status.asking_to_take_back else "",
    ),
    Command(
        name="start",
        summary="start the game, with bots in any empty seats",
        handler=hosting.start,
        requires=[need.ARRANGES_SEATS],
        menu_label="Start now",
        confirmation=_start_warning,
    ),
    Command(
        name="swap",
        arguments="SEAT SEAT",
        summary="swap two seats, or give one to someone named who has none",
        text_handler=hosting.swap,
        requires=[need.ARRANGES_SEATS],
    ),
    Command(
        name="bot",
        arguments="[SEAT]",
        summary="put a bot in an empty seat",
        text_handler=hosting.seat_bot,
        requires=[need.ARRANGES_SEATS],
    ),
    Command(
        name="bots",
        summary="fill every empty seat with a bot",
        handler=hosting.fill_with_bots,
        requires=[need.ARRANGES_SEATS],
    ),
    Command(
        name="accept",
        summary="agree to play with all hands open",
        handler=Controls.accept_open_hands,
        requires=[need.CONSENT_DUE],
        menu_label="Open hands",
    ),
    Command(
        name="say",
        arguments="TEXT",
        summary="chat to the other players",
        text_handler=Controls.say,
        requires=[need.OTHER_PEOPLE, need.MAY_TALK],
    ),
    Command(
        name="organise",
        summary="run the event, and come back to your seat",
        handler=Controls.organise,
        requires=[need.ORGANISER],
        menu_label="Organise the event",
    ),
    Command(name="help", summary="what you can do", menu_label="Keys and rules"),
    Command(
        name="score",
        summary="the score, hand by hand",
        requires=[need.GAME_STARTED],
        menu_label="Score sheet",
    ),
    Command(
        name="tally",
        summary="the games won at this regular table",
        handler=lambda controls: PageReply(controls.status.evening.full_tally),
        requires=[need.REGULAR_TABLE],
        menu_label="Tally",
    ),
    Command(
        name="cards",
        summary="your cards, the bid, trump and the trick so far",
        requires=[need.GAME_STARTED],
    ),
    Command(name="points", summary="who has each point so far", requires=[need.GAME_STARTED]),
    Command(
        name="deal",
        summary="what everyone was dealt in the last hand",
        requires=[need.GAME_STARTED],
    ),
    Command(
        name="autoplay",
        summary="let a bot play for you, or stop it",
        handler=Controls.toggle_autoplay,
        requires=[*need.PLAYING, need.NOT_LEAVING],
        menu_label=lambda status: "Stop playing for me" if status.autoplay else "Play for me",
    ),
    Command(
        name="rest",
        summary="play out your cards, once everyone else is out",
        handler=Controls.play_out,
        requires=[need.OTHERS_ARE_OUT],
        menu_label="Play out the rest",
    ),
    Command(
        name="undo",
        summary="take back your last move in this hand",
        handler=Controls.undo,
        requires=[need.GAME_STARTED, need.NOBODY_SAW_THE_MOVE, need.MAY_UNDO],
    ),
    Command(
        name="takeback",
        summary="take back your last bid or card, if any other people agree",
        handler=Controls.take_back,
        requires=[*need.PLAYING, need.MAY_TAKE_BACK],
        menu_label=_take_back_label,
    ),
    Command(name="last", summary="the last trick", requires=[need.GAME_STARTED]),
    Command(
        name="open",
        summary="show or hide the bots' cards",
        handler=Controls.toggle_peeking,
        requires=[need.PRACTICE, need.GAME_NOT_OVER],
        menu_label=lambda status: "Hide the hands" if status.peeking else "Open hands",
    ),
    Command(
        name="pace",
        arguments="PACE",
        summary="instant, fast, normal, slow, or seconds for a bot's move",
        text_handler=Controls.set_pace,
    ),
    Command(
        name="rules",
        arguments="[NAME]",
        summary="the rules in force; with a name, the host sets the next game's",
        text_handler=hosting.show_or_set_rules,
        requires=[need.RULES_KNOWN],
    ),
    Command(
        name="editrules",
        summary="choose the next game's rules, or change any option",
        handler=Controls.open_rules_editor,
        requires=[need.MAY_SET_RULES],
        menu_label="Change the rules",
    ),
    Command(
        name="remove",
        arguments="[NAME]",
        summary="send someone away, or take the bot out of that seat",
        text_handler=hosting.remove,
        requires=[need.OTHER_PEOPLE, need.NOT_A_FIXTURE, need.HOSTS_PARTY],
        menu_label=lambda status: "Remove someone" if status.evening.others else "",
    ),
    Command(name="who", summary="the seats, who is away, and your connection"),
    Command(name="invite", summary="the table's invite", requires=[need.OTHER_PEOPLE]),
    Command(
        name="keys",
        summary="each player's fingerprint, to compare by ear",
        requires=[need.RULES_KNOWN],
        menu_label=lambda status: "" if status.snapshot.practice else "Players and mute",
    ),
    Command(
        name="name",
        arguments="NAME",
        summary="change your name, before the game",
        text_handler=Controls.rename,
        requires=[need.MAY_RENAME],
        menu_label="Your name",
        prompt="What should the other players call you?",
    ),
    Command(
        name="mute",
        arguments="[NAME]",
        summary="hide one player's chat, or everyone's",
        text_handler=Controls.mute,
        requires=[need.OTHER_PEOPLE],
    ),
    Command(
        name="unmute",
        arguments="[NAME]",
        summary="show it again",
        text_handler=Controls.unmute,
        requires=[need.OTHER_PEOPLE],
    ),
    Command(
        name="chatlog",
        summary="all the chat so far",
        requires=[need.OTHER_PEOPLE],
        menu_label=lambda status: "All the chat" if status.chat else "",
    ),
    Command(
        name="notices",
        summary="all the notices so far",
        menu_label=lambda status: "Notices" if status.notices else "",
    ),
    Command(
        name="standup",
        summary="give your seat to a bot after this hand, and watch",
        handler=Controls.stand_up,
        requires=[*need.PLAYING, need.OTHER_PEOPLE, need.UNRATED],
        menu_label=_stand_up_label,
    ),
    Command(
        name="back",
        summary="have your seat back, or stop autoplay",
        handler=Controls.come_back,
        requires=[
            need.GAME_STARTED,
            need.GAME_NOT_OVER,
            need.SEATED_OR_OWED_A_SEAT,
            need.NOT_LEAVING,
        ],
        menu_label=_back_label,
    ),
    Command(
        name="sit",
        summary="ask for a bot's seat, or for one in the next game",
        handler=Controls.sit,
        requires=[need.UNSEATED, need.NOT_A_FIXTURE, need.MAY_REMATCH],
        menu_label=_sit_label,
    ),
    Command(
        name="resign",
        summary="lose the game for your side",
        handler=Controls.resign,
        requires=need.PLAYING,
        menu_label=lambda status: "" if status.snapshot.resigning else "Resign",
        confirmation="Your side loses the game, at your next turn. This cannot be taken back.",
    ),
    Command(
        name="abandon",
        arguments="[now]",
        summary="leave for good, after a bot has finished the hand for you",
        text_handler=Controls.abandon,
        requires=[need.NOT_A_FIXTURE, need.HAS_GAME_TO_ABANDON],
        menu_label=_abandon_label,
        confirmation=_abandon_warning,
        confirmation_by_argument={"now": _leave_at_once_warning},
    ),
    Command(
        name="rematch",
        summary="play again, with the same partners",
        handler=Controls.rematch,
        requires=[need.NOT_A_FIXTURE, need.GAME_OVER, need.MAY_REMATCH],
    ),
    Command(
        name="rotate",
        summary="play again, with the next partners in rotation",
        handler=lambda controls: controls.rematch("next"),
        requires=[need.NOT_A_FIXTURE, need.GAME_OVER, need.CHOOSES_PARTNERS],
    ),
    Command(
        name="draw",
        summary="play again, and draw for partners",
        handler=lambda controls: controls.rematch("draw"),
        requires=[need.NOT_A_FIXTURE, need.GAME_OVER, need.CHOOSES_PARTNERS],
    ),
    Command(
        name="keep",
        arguments="NAME",
        summary="make this a regular table, which needs no invite again",
        text_handler=Controls.keep_table,
        requires=[need.MAY_KEEP_TABLE],
        menu_label="Keep this table",
        prompt="It becomes the first item of everyone's menu. What shall it be called?",
    ),
    Command(
        name="quit",
        summary="leave; an unfinished game can be resumed",
        handler=Controls.leave,
        menu_label=_quit_label,
    ),
)
COMMANDS: Final = {command.name: command for command in _IN_ORDER}
"""The commands by name, in the order of plain mode's help and the full screen's menu."""


def available_commands(status: Status) -> list[Command]:
    """Return the commands whose requirements are met now."""
    return [command for command in COMMANDS.values() if not command.refusal(status)]
