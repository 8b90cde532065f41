"""The tables and examples of docs/rules.md and docs/formats.md are true to the code."""

import json
import re

from pitchnet.actions import parse_action
from pitchnet.parsing import decoding, typed
from pitchnet.rules import POINTS, PRESETS, Rules
from pitchnet.rules.explain import explain, preset_and_changes
from pitchnet.rules.file import read_rule_flag, read_rules_file
from pitchnet.rules.labels import OPTIONS
from pitchnet.rules.read import all_options, format_value, read_rules
from pitchnet.sheet import replay_file
from tests.support.folders import DOCS_FOLDER

RULES = (DOCS_FOLDER / "rules.md").read_text(encoding="utf-8")
FORMATS = (DOCS_FOLDER / "formats.md").read_text(encoding="utf-8")


def table(page, first_heading):
    """The rows under that heading, by their first cell."""
    body = page.split(f"\n| {first_heading} |")[1].split("\n\n")[0]
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in body.splitlines()[2:]]
    return {first.strip("`"): rest for first, *rest in rows}


def quoted(cell):
    return re.findall(r"`([^`]+)`", cell)


def test_the_points():
    worth = {name: int(row[0]) for name, row in table(RULES, "point").items()}
    assert worth == {name: point.worth for name, point in POINTS.items()}


def test_the_ranking_of_trumps():
    ranking = re.search(r"^> (.*)", RULES, re.MULTILINE)[1]
    assert ranking in dict(explain(Rules(points=tuple(POINTS), trump="named")))["Trump"][0]


def test_the_options():
    rows = table(RULES, "option")
    assert list(rows) == list(OPTIONS)
    for name, (default, meaning) in rows.items():
        assert quoted(default) == [format_value(getattr(Rules(), name))]
        assert set(OPTIONS[name].choices) - {True, False} <= set(quoted(meaning))


def test_the_presets():
    told = {}
    for name, (base, changes) in table(RULES, "preset").items():
        start = told.get(base.strip("`"), Rules())
        words = quoted(changes)
        points = [point for point in start.points if f"-{point}" not in words]
        points += [word[1:] for word in words if word[0] == "+"]
        options = [read_rule_flag(word) for word in words if "=" in word]
        told[name] = read_rules(all_options(start), {"points": points}, *options)
    assert told == PRESETS


def test_the_actions():
    written = list(table(FORMATS, "action"))
    assert [str(parse_action(text)) for text in written] == written


def test_the_example_sheet_gives_the_example_result():
    sheet, result = re.findall(r"```json\n(.*?)```", FORMATS, re.DOTALL)
    assert replay_file(sheet.encode()).result() == json.loads(result)


def test_the_example_rules_file():
    (text,) = re.findall(r"```toml\n(.*?)```", FORMATS, re.DOTALL)
    assert preset_and_changes(read_rules(read_rules_file(text.encode()))) == (
        "classic with points=high,low,jack,game,off_jack, steal=false, target=15"
    )


def test_the_limits():
    assert [limit for (limit,) in table(FORMATS, "what").values()][:4] == [
        f"{decoding.MAX_FILE_BYTES // 10**6} MB",
        f"{decoding.MAX_TOML_CHARS:,} characters",
        f"{decoding.MAX_TOML_DOTS} full stops",
        f"{typed.MAX_DIGITS} digits",
    ]
