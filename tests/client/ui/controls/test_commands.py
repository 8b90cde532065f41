"""The commands and facts that both front ends share, over real tables in memory."""

import pytest

from pitchnet.errors import IllegalActionError
from pitchnet_client.ui.controls.command import Command
from pitchnet_client.ui.controls.commands import COMMANDS
from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.controls.facts import facts
from pitchnet_client.ui.controls.replies import PageReply
from pitchnet_client.ui.plain.enquiries import ANSWERS
from pitchnet_client.ui.plain.game import ALIASES
from pitchnet_client.ui.screen.table.shortcuts import GAME_SHORTCUTS, Shortcut
from tests.support.plain import Transcribed
from tests.support.table_screen import LONG, FakeVisit, has_choice, seated
from tests.support.tables import TableGroup

RELEASED_WORDS = """
    hint auto cards last points score deal rules who keys invite say mute unmute undo open pace
    autoplay standup back vote agree wait accept bot bots remove swap start resign abandon rematch
    quit help ? q exit chat scores hand seats trick
"""


def controls_of(tables, index=0):
    return Controls(FakeVisit(tables, index, pace=0))


def test_every_released_word_is_a_command_that_plain_mode_can_carry_out():
    assert {ALIASES.get(word, word) for word in RELEASED_WORDS.split()} <= {*COMMANDS}
    enquiries = {name for name, command in COMMANDS.items() if not command.has_handler}
    assert enquiries == {*ANSWERS, "hint"}


def test_a_handler_takes_text_exactly_if_its_command_has_arguments():
    for command in COMMANDS.values():
        assert bool(command.arguments) == bool(command.text_handler)
        assert not (command.handler and command.text_handler)


async def test_a_new_command_is_a_word_a_menu_item_and_with_a_shortcut_a_key(monkeypatch):
    reply = PageReply(["Milk, no sugar."])
    tea = Command(name="tea", summary="a break", handler=lambda _: reply, menu_label="Tea break")
    monkeypatch.setitem(COMMANDS, "tea", tea)
    monkeypatch.setitem(GAME_SHORTCUTS, "tea", Shortcut(key="z", label="tea"))
    tables = TableGroup(LONG)
    lines = Transcribed().play(FakeVisit(tables, 0, pace=0))
    await lines.answers("help", "tea: a break")
    await lines.answers("tea", "Milk, no sugar.")
    lines.game.cancel()
    async with seated(tables, size=(120, 40)) as seat:
        assert "z tea" in await seat.look()
        assert "Milk, no sugar." in await seat.press("z")
        await seat.press("escape", "escape")
        assert "Milk, no sugar." in await seat.click("Tea break")


@pytest.mark.parametrize("word", ["standup", "autoplay", "resign"])
def test_a_spectator_has_no_seat_to_hand_over(word):
    tables = TableGroup(LONG)
    tables.arrive(watching=True)
    controls = controls_of(tables, 4)
    with pytest.raises(IllegalActionError, match="You have no seat"):
        COMMANDS[word].run(controls)
    told = [fact.text for fact in facts(controls.status) if fact.tone != "drawn"]
    assert told == ["You are watching."] and not controls.status.autoplay


def test_a_vote_for_a_newcomer_chooses_among_the_awaited_seats():
    tables = TableGroup(LONG)
    tables.play(lambda: sum(tables[0].snapshot.hand.counts) == 1)
    last = tables[0].snapshot.hand.turn
    me, witness, *away = LONG.clockwise_from(last)
    first, second = (tables[0].snapshot.names[seat] for seat in sorted(away))
    for index in away:
        tables.set_online(index, False)
    tables.move()  # After the last card, every seat owes its seed.
    tables.wait(61)
    tables.arrive()
    controls, vote = controls_of(tables, me), COMMANDS["vote"]
    with pytest.raises(IllegalActionError, match=f"Eve for {first} or vote seat Eve for {second}"):
        vote.run(controls, "seat eve")
    offered = [option.command_line for option in vote.run(controls).options]
    assert f"vote seat Eve for {second}" in offered
    vote.run(controls, f"seat eve for {second.lower()}")
    (proposal,) = tables[witness].snapshot.proposals
    assert (proposal.motion.against, proposal.motion.newcomer.name) == (max(away), "Eve")


async def test_plain_mode_counts_one_second_in_the_singular():
    tables = TableGroup(LONG, turn_seconds=1, grace_seconds=1)
    tables.play(lambda: has_choice(tables, "bid"))
    tables.set_online(3, False)
    tables.wait(1)
    visit = FakeVisit(tables, 0, pace=0)
    visit.session.mover.deadline = tables.now + 1
    lines = Transcribed().play(visit)
    await lines.hears("You have 1 second.")
    await lines.answers("who", "away for 1 second)")
    lines.game.cancel()
    assert "1 seconds" not in lines.text
