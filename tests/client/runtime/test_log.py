"""The log file: what reaches it, and what never does."""

import asyncio
import logging
import re

import pytest
from msgspec.structs import replace

from pitchnet.actions import Play
from pitchnet.identity import fingerprint
from pitchnet.table.peer.mailbox import PeerFault
from pitchnet.table.peer.messages import Entries
from pitchnet.wire.codec import encode
from pitchnet_client.cli import main
from pitchnet_client.cli.commands import rules
from pitchnet_client.runtime.log import MAX_LOG_BYTES, logging_to
from tests.support.clients import eventually


@pytest.fixture
def log(tmp_path):
    with logging_to(path := tmp_path / "log" / "pitchnet.log"):
        yield path


async def test_faults_and_tracebacks_are_logged_without_secrets_cards_or_chat(lobby, friends, log):
    await friends.sit_down(lobby, bots=2)
    ann, ben = friends.seated
    await friends.reach_turn_of(ann)
    ben.say("my pin is 4711")
    await ann.until(lambda _: ann.chat)
    turn, head = ann.snapshot.turn, ann.session.log.head
    forged = replace(ben.session.log.steps[0].entries[0], step=head.number, after=head.after)
    for payload in (b"my pin is 4711", b"my pin is 4711", encode(Entries((forged,)))):
        ben.session.links.send([ann.session.key], payload)

    def fail(snapshot, journal):
        raise ValueError(snapshot, journal.hex(), [card.pretty for card in snapshot.view.cards])

    loop = asyncio.get_running_loop()
    loop.call_soon(fail, ann.snapshot, ann.games[0].path.read_bytes())
    loop.call_soon(ann.session.act, turn, Play(turn.view.cards[0]))
    await eventually(lambda: log.exists() and PeerFault.FORGED_ENTRY.value in log.read_text())

    text = log.read_text()
    peer = f"{fingerprint(ben.session.key)} sent"
    assert text.count(f"{peer} {PeerFault.MALFORMED.value}") == 1
    assert "in fail\n  ValueError" in text and "  IllegalActionError" in text
    # Every line has one of these forms, which leave no room for anything private.
    faults = "|".join(fault.value for fault in PeerFault)
    said = rf"{peer} ({faults})|a problem in default_exception_handler"
    forms = rf"[\d\-]+ [\d:,]+ [\d.]+ [a-z_.]+: ({said})|  [\w/]+\.py:\d+ in [\w<>]+|  \w+Error"
    assert [line for line in text.splitlines() if not re.fullmatch(forms, line)] == []


def test_the_log_is_bounded(log):
    for _ in range(3 * MAX_LOG_BYTES // 1000):
        logging.getLogger("pitchnet_client").warning("x" * 1000)
    sizes = [path.stat().st_size for path in log.parent.iterdir()]
    assert len(sizes) == 2 and max(sizes) <= MAX_LOG_BYTES


def test_an_unexpected_error_names_the_log(home, monkeypatch, capsys):
    monkeypatch.setattr(rules, "run", lambda args: {}["the ace of spades"])
    assert main(["rules"]) == 1
    said, logged = capsys.readouterr().err, (home / "pitchnet.log").read_text()
    assert str(home / "pitchnet.log") in said and "Traceback" not in said
    assert "KeyError" in logged and "spades" not in logged


def test_a_log_that_cannot_be_written_prints_nothing(tmp_path, capsys):
    (tmp_path / "file").touch()
    with logging_to(tmp_path / "file" / "pitchnet.log"):
        logging.getLogger("asyncio").error("anything")
    assert capsys.readouterr().err == ""
