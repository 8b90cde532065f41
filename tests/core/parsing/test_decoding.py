"""Decoding text, JSON and TOML files as people save them, slips included."""

import codecs
import json
import random
import tomllib

import pytest

from pitchnet.parsing.decoding import (
    MAX_FILE_BYTES,
    DecodeError,
    decode_json,
    decode_text,
    decode_toml,
)

TEXT = "trump = A♠\nname = Zoë\n"


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        TEXT.encode("utf-32"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.encode() + b"\x1a",
    ],
)
def test_text_is_the_same_however_it_was_saved(data):
    assert decode_text(data) == TEXT


@pytest.mark.parametrize("text", ["# Zoë’s\n", "name = Café", "é", "# ---- ½\n", "# €5 ÀÉÎÕÜ"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
def test_a_short_file_is_not_misread(text, encoding):
    assert decode_text(text.encode(encoding)) == text


def test_any_utf_8_is_read_as_utf_8():
    rng = random.Random(0)
    letters = "#=\"' \naé½Ã©ÿИван李山علی😀♠\u200b"
    for _ in range(500):
        text = "".join(rng.choices(letters, k=rng.randint(1, 12)))
        assert decode_text(text.encode()) == text
    assert decode_text("# coding: cp1252\né".encode()) == "# coding: cp1252\né"


@pytest.mark.parametrize(
    "text",
    [
        '{"a": [true, "x, ]"]}',
        "{“a”:\u00a0[True, “x, ]”]}",
        '// ours\n{"a": [TRUE, "x, ]",\n],}',
        '\ufeff\ufeff{\u200b"a": [true, # "one"\n "x, ]", // last\n]}',
        '```json\n{"a": [true, "x, ]"]}\n```\n',
    ],
)
def test_json_as_typed(text):
    assert decode_json(text.encode()) == {"a": [True, "x, ]"]}


def test_mending_leaves_the_inside_of_strings_alone():
    kept = "True // #1 “so”,] \u00a0\u200b"
    assert decode_json(f'{{“a”: True, "b": "{kept}",}}'.encode()) == {"a": True, "b": kept}


def test_a_long_file_may_have_curly_quotes_throughout():
    cards = ["play AS"] * 20_000
    assert decode_json(json.dumps(cards, indent=1).replace('"', "”").encode()) == cards


@pytest.mark.parametrize("slip", ["", "b = True", "b: “x”", "two words = [p, q]", "```"])
@pytest.mark.parametrize("quotes", ['"""', "'''"])
@pytest.mark.parametrize(
    "inside",
    ["Tonight: pizza", "x = True", "1f" * 32, "." * 35, "[" * 99, "```", "“a”\u00a0\u200b"],
)
def test_a_toml_string_is_read_as_the_parser_reads_it(slip, quotes, inside):
    valid = f"a = {quotes}\n{inside}\n{quotes}\n"
    for text in (valid + slip, f"{slip}\n{valid}"):
        assert decode_toml(text.encode())["a"] == tomllib.loads(valid)["a"] == f"{inside}\n"


@pytest.mark.parametrize(
    "text",
    [
        'a = "x-y"\nb = true\nc = ["p", "q"]\nd = 21',
        "a = x-y # note\nb = True\nc = [p, q]\nd = 21",
        '```toml\n“a” = "x-y”\nb = true\nc = [‘p’, “q”]\n\u200bd = 21\n```',
        'a: “x-y”\n  b\u00a0= TRUE\nc = [\n  "p",\n  "q",\n]\nd: 21',
    ],
)
def test_toml_as_typed(text):
    assert decode_toml(text.encode()) == {"a": "x-y", "b": True, "c": ["p", "q"], "d": 21}


REFUSALS = [
    (decode_text, b" " * (MAX_FILE_BYTES + 1), "too large: the limit is 10 MB"),
    (decode_text, TEXT.encode("utf-16")[:-1], "not text, or is cut off"),
    (decode_text, TEXT.encode("utf-16-le"), "Save it as UTF-8"),
    (decode_toml, 'a = "A♠'.encode()[:-1], "cut off"),
    (decode_text, b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "not text"),
    (decode_json, b" \n", "empty"),
    (decode_json, b"only this", "not valid JSON"),
    (decode_json, b'{"a": 1\n "b": 2}', "not valid JSON: expecting ',' delimiter at line 2, col"),
    (decode_json, b'{"a": 1}\n{"a": 2}', "extra data at line 2, column 1"),
    (decode_json, b"[" * 1_000_000, "nested too deeply"),
    (decode_json, b'{"a":' * 100_000, "nested too deeply"),
    (decode_json, b"[\n" + b"9" * 100_000 + b"]", "too long a number"),
    (decode_json, b'{"a": {"a": 1},\n "a": 2}', "key 'a' is given twice"),
    (decode_toml, b"a = " + b"[" * 5_000, "nested too deeply"),
    (decode_toml, b"a = " + b"{a=" * 5_000, "nested too deeply"),
    (decode_toml, b"a" + b".a" * 5_000 + b"=1", "over 500 full stops"),
    (decode_toml, b"a = " + b"9" * 5_000, "too long a number"),
    (decode_toml, b'a = """\nPath: C:\\club\n"""', "line 2, column 11. Write a path with"),
    (decode_toml, b"a = 1\n" * 100_000, "too large"),
    (decode_toml, b"a = 1\na = 2\nb = 3", "line 2 is given twice"),
    (decode_toml, b"a = 1\na = 2", "line 2 is given twice"),
    (decode_toml, b'a = 1\nb = "clas', "cut off: the TOML stops short at line 2"),
    (decode_toml, b'a = ["high",\n', "cut off: the TOML stops short at line 1"),
    (decode_toml, b"a = 1\n= 2\n", "not valid TOML: invalid statement at line 2, column 1"),
]


@pytest.mark.parametrize(("decode", "data", "message"), REFUSALS, ids=range(len(REFUSALS)))
def test_a_refusal_names_the_cause_and_the_place(decode, data, message):
    with pytest.raises(DecodeError, match=message):
        decode(data)


def test_json_cut_off_anywhere_is_called_cut_off():
    whole = json.dumps({"a": [True, None, -1.5, "A♠"], "b": {}}, indent=1).encode()
    for end in range(1, len(whole)):
        with pytest.raises(DecodeError, match="cut off"):
            decode_json(whole[:end])


def test_brackets_in_strings_and_comments_are_not_nesting():
    assert decode_json(json.dumps(['\\"' + "[" * 99]).encode()) == ['\\"' + "[" * 99]
    assert decode_toml(f"# {'[.' * 99}\na = '{'{' * 99}'".encode()) == {"a": "{" * 99}


@pytest.mark.parametrize("decode", [decode_json, decode_toml])
def test_scraps_give_a_value_or_a_refusal_and_nothing_else(decode):
    rng = random.Random(0)
    scraps = [*"[]{}\"'\\,:=.#\n -_a1é“\0", "true", '"""', "\\u", "1979-05-27", "0x", "//"]
    outcomes = set()
    for _ in range(3000):
        text = "".join(rng.choices(scraps, k=rng.randint(1, 9)))
        try:
            decode(text.encode(rng.choice(("utf-8", "utf-16", "cp1252"))))
            outcomes.add("read")
        except DecodeError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
