"""A program written against the first release still works. tests/released holds what it may use."""

import json
import re
from importlib import import_module
from inspect import Parameter, getclosurevars, isclass, isfunction, signature
from operator import attrgetter
from pathlib import Path

import pytest

from analysis.released import OfDataset
from tests.record.format_1 import released_database
from tests.released.program import PARTS

HERE = Path(__file__).with_name("released")


def lines(name):
    return [line.split() for line in (HERE / name).read_text("utf-8").splitlines()]


def test_what_the_release_s_manual_tests_and_benchmarks_imported_is_there():
    for module, *names in lines("imports.txt"):
        found = {}
        exec(f"from {module} import {', '.join(names)}", found)
        assert set(names) <= set(found)


def adaptors(function):
    """What each wrapper round it holds."""
    if isclass(function):
        function = function.__new__ if issubclass(function, tuple) else function.__init__
    while isfunction(function) and hasattr(function, "__wrapped__"):
        yield getclosurevars(function).nonlocals
        function = function.__wrapped__


def takes(function, released):
    """Whether each released argument keeps its name, place and default, and no other is needed."""
    now, renamed = list(signature(function).parameters.values()), {}
    for held in adaptors(function):
        renamed |= held.get("renamed", {})
        if "old" in held:  # The released form stands for today's first argument.
            own = signature(held["old"]).parameters.values()
            now = [p for p in own if p.kind is p.POSITIONAL_OR_KEYWORD] + now[1:]
    open_ended = any(p.kind is p.VAR_POSITIONAL for p in now)
    left = {p.name: p for p in now if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}
    for place, argument in enumerate(released):
        name = argument.strip("*=")
        p = left.pop(renamed.get(name, name), None)
        if p is None:
            if open_ended and not left:
                continue
            return False
        placed = argument[0] == "*" or (now.index(p) == place and p.kind is not p.KEYWORD_ONLY)
        if not placed or (argument[-1] == "=" and p.default is p.empty):
            return False
    return all(p.default is not Parameter.empty for p in left.values())


def is_kept(module, entry):
    path, called, listed = entry.partition("(")
    owner, _, name = path.rpartition(".")
    holder = attrgetter(owner)(module) if owner else module
    if not called:
        declared = (
            vars(each).get("__annotations__", ()) for each in getattr(holder, "__mro__", ())
        )
        return hasattr(holder, name) or any(name in each for each in declared)
    return hasattr(holder, name) and takes(getattr(holder, name), re.findall(r"[^,)]+", listed))


def test_every_public_name_of_the_release_takes_its_arguments(monkeypatch):
    modules = [(import_module(name), entries) for name, *entries in lines("signatures.txt")]
    # The released arguments make one of these.
    monkeypatch.setattr("analysis.figures.selection.Selection", OfDataset)
    lost = []
    for module, entries in modules:
        lost += [f"{module.__name__}:{entry}" for entry in entries if not is_kept(module, entry)]
    assert lost == []


@pytest.mark.parametrize("part", PARTS)
def test_a_released_program_gives_what_it_gave(part, tmp_path):
    expected = json.loads((HERE / "expected.json").read_text("utf-8"))[part.__name__]
    assert json.loads(json.dumps(part(released_database(tmp_path / "yoked.db")))) == expected
