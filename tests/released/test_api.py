"""A program written against the first release's Python names still runs."""

import json
from pathlib import Path

import pytest

from tests.support.api import MODULES, offered

RELEASED = json.loads((Path(__file__).parents[1] / "data/released/api.json").read_bytes())


def takes_every_call(today, released):
    """The old parameters keep their names, order and defaults, and any new one is optional."""
    old = [name.rstrip("=") for name in released]
    new = [name.rstrip("=") for name in today]
    positional = [name for name in old if name[0] != "*"]
    required = {name for name in today if name[-1] != "="}
    return new[: len(positional)] == positional and {*old} <= {*new} and required <= {*released}


@pytest.mark.parametrize("module", MODULES)
def test_every_released_name_is_there_and_takes_the_same_calls(module):
    today, released = offered(module), RELEASED[module]
    assert released and sorted(released.keys() - today.keys()) == []
    called = {name: parameters for name, parameters in released.items() if parameters is not None}
    assert [n for n, old in called.items() if not takes_every_call(today[n] or [], old)] == []


@pytest.mark.parametrize("today", [["b=", "a"], ["a"], ["a", "b"], ["a", "b=", "c"], ["a", "*b="]])
def test_a_broken_signature_is_noticed(today):
    assert not takes_every_call(today, ["a", "b="])
