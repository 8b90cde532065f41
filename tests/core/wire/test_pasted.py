"""An invite is found in whatever was copied with it."""

import json

import pytest

from pitchnet.wire.invite import InviteError, parse_invite, parse_lobby
from tests.support.folders import DATA_FOLDER

SAMPLES = (DATA_FOLDER / "pasted-invites.jsonl").read_text("utf-8")
FIVE = "meadow-marble-garden-elm-cloud"
INVITES = [
    "maple-otter-42@cards.example.org",
    "maple-otter-42@[fd00::5]:7424",
    "maple-otter-42@wss://example.org:8443/Pitch",
    f"{FIVE}-23@localhost:7424",
    "our-own-code@192.168.1.5:7424",
    FIVE,
    f"{FIVE}@tcp://127.0.0.1:4001",
    f"{FIVE}@tcp://relay.example.org:4001,wss://example.org/relay",
]
AROUND = [
    "Friends join with: pitchnet join {}",
    "│ Friends join with:\r\n│ pitchnet join {}   │",
    "PS C:\\Users\\Ann> pitchnet.exe join {} --name Ben",
    "[19:02] ann@example.org: we are in the garden {}. See you at 8!",
    "Ready? {}, and bring a well-kept apple",
    "_{}_",
    "[{0}](mailto:{0})",
    "\u202a«{}»\u202c",
    "招待は{}。来てね",
    "Заходи: {} !",
]


@pytest.mark.parametrize("sample", list(map(json.loads, SAMPLES.splitlines())))
def test_the_samples(sample):
    assert str(parse_invite(sample["typed"])) == sample["expected"]


@pytest.mark.parametrize("around", AROUND)
def test_every_kind_of_invite_is_found(around):
    assert [str(parse_invite(around.format(invite))) for invite in INVITES] == INVITES


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("The words are Meadow, Marble, Garden, Elm, Cloud. Hurry!", FIVE),
        ("join meadow-marble-\ngarden-elm-cloud now", FIVE),
        ("it is maple otter 42 @ 192. 168. 1. 5 : 7424 I think", "maple-otter-42@192.168.1.5:7424"),
        ("maple-otter-42@cards. example.org", "maple-otter-42@cards.example.org"),
        ("the code is maple-otter-42, ok?", "maple-otter-42@near:1"),
    ],
)
def test_an_invite_that_was_spoken_or_broken_across_lines(typed, expected):
    assert str(parse_invite(typed, parse_lobby("near:1"))) == expected


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("come to meadow-marble-gardn-elm-cloud now", "Did you mean garden"),
        ("come to maple-otter-42@host:99999 now", "is not a lobby's address"),
        ("maple-" * 9999, "invite"),
    ],
    ids=len,
)
def test_a_wrong_invite_among_other_words_still_gets_its_own_sentence(typed, reason):
    with pytest.raises(InviteError, match=reason):
        parse_invite(typed)
