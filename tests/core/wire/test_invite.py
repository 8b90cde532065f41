"""Making invite codes, and parsing invites and lobby addresses."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitchnet.wire.invite import (
    Invite,
    InviteError,
    derived_code,
    is_code,
    new_code,
    parse_code,
    parse_invite,
    parse_lobby,
)
from pitchnet.wire.invite_words import WORDS


@pytest.mark.parametrize(
    ("typed", "url", "short"),
    [
        ("cards.example.org", "wss://cards.example.org", "cards.example.org"),
        ("Cards.Example.ORG/Pitch/", "wss://cards.example.org/Pitch", "cards.example.org/Pitch"),
        ("192.168.1.5:7424", "ws://192.168.1.5:7424", "192.168.1.5:7424"),
        ("host:443", "ws://host:443", "host:443"),
        ("ws://host", "ws://host:80", "host:80"),
        ("WSS://host:443/", "wss://host", "host"),
        ("wss://host:8443/a/b", "wss://host:8443/a/b", "wss://host:8443/a/b"),
        ("https://host/pitch", "wss://host/pitch", "host/pitch"),
        ("[FD00:0::5]:7424", "ws://[fd00::5]:7424", "[fd00::5]:7424"),
        ("[::1]", "wss://[::1]", "[::1]"),
        ("bücher.example", "wss://xn--bcher-kva.example", "xn--bcher-kva.example"),
    ],
)
def test_a_lobby_address_reads_back(typed, url, short):
    lobby = parse_lobby(typed)
    assert (lobby.url, str(lobby)) == (url, short)
    assert parse_lobby(url) == parse_lobby(short) == lobby


@pytest.mark.parametrize(
    "typed",
    [
        "maple-otter-42@cards.example.org",
        " Maple Otter 42 @ Cards.Example.org\n",
        "invite: MAPLE_OTTER–42@cards.example.org.",
        '"mapleotter42@wss://cards.example.org"',
        "pitchnet join maple-otter-42@cards.example.org",
    ],
)
def test_an_invite_forgives_how_it_was_typed(typed):
    assert str(parse_invite(typed)) == "maple-otter-42@cards.example.org"


@pytest.mark.parametrize(
    "typed",
    ["", "maple-otter-42", "@host", "a@", "a@host:0", "a@host:99999", "a@host:x", "a@ftp://host",
     "a@b@c", "a@::1", "a@[::1", "a@host?x", "é@host", "a" * 65 + "@host", "a@\x1b[2J"],
)  # fmt: skip
def test_a_wrong_invite_gets_a_sentence(typed):
    with pytest.raises(InviteError, match="is not a") as caught:
        parse_invite(typed)
    assert "\x1b" not in str(caught.value)


def test_a_bare_code_takes_the_lobby_at_hand():
    near = parse_lobby("near:1")
    assert parse_invite("maple otter 42", near) == Invite("maple-otter-42", near)
    assert parse_invite("maple-otter-42@far", near).lobby.host == "far"


@given(st.text() | st.text("aw:/@[]%.1 -s"))
def test_any_text_is_refused_or_reads_back(text):
    try:
        invite = parse_invite(f"a@{text}")
    except InviteError:
        return
    assert parse_invite(str(invite)) == invite


@given(st.binary(min_size=16))
def test_codes_survive_being_spoken(entropy):
    for code in (new_code(entropy), derived_code(entropy)):
        assert is_code(code)
        assert parse_code(code.upper().replace("-", " ")) == code


def test_two_words_run_together_in_only_one_way():
    assert len({first + second for first in WORDS for second in WORDS}) == len(WORDS) ** 2


def test_a_derived_code_is_the_same_in_every_release():
    assert derived_code(b"x") == "meadow-marble-garden-elm-cloud-23"
