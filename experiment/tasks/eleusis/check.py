"""Checks a bank: ours, or the original's, whose rows hold `rule` alone."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from experiment.tasks.base import CheckedRow, Row, Value
from experiment.tasks.eleusis.behaviour import alike, fingerprint, guard
from experiment.tasks.eleusis.deal import deal
from experiment.tasks.eleusis.items import describe
from experiment.tasks.eleusis.language import Rule, compile_rule
from experiment.tasks.eleusis.sandbox import RuleError

_CHOICES = {"split": ("train", "test", "validation"), "difficulty": ("easy", "medium", "hard")}


def check(rows: Sequence[Row]) -> list[CheckedRow]:
    bank = _Bank()
    return [bank.add(row, number) for number, row in enumerate(rows, 1)]


class _Bank:
    """The good rows so far."""

    def __init__(self) -> None:
        self.behaviours: dict[Hashable, list[tuple[int, Rule]]] = {}
        self.ids: dict[str, int] = {}

    def add(self, row: object, number: int) -> CheckedRow:
        if not isinstance(row, Mapping):
            return CheckedRow(("it is not a record with a `rule` field",))
        given, problems = _given(row)
        try:
            rule = _playable(row.get("rule"))
            checked = describe(rule) | given
            if not rule.memory.complete:
                # The guard could only sample this rule. Better that it fails here than mid-study.
                deal(checked["id"], rule.source)
            earlier = self._earlier(rule, number)
        except RuleError as error:
            return CheckedRow((f"the rule {error}", *problems))
        findings: dict[str, Value] = {"duplicate_of": earlier} if earlier else {}
        if checked["id"] in self.ids and "id" in given:
            problems.append(f"the id {given['id']!r} is already row {self.ids[given['id']]}'s")
        elif checked["id"] in self.ids:
            checked["id"] += f"-{number}"
        self.ids.setdefault(checked["id"], number)
        return CheckedRow(tuple(problems), findings, None if problems else checked)

    def _earlier(self, rule: Rule, number: int) -> int | None:
        """The first row that behaves like this one. If there is none, this one is noted."""
        similar = self.behaviours.setdefault(fingerprint(rule), [])
        for earlier, other in similar:
            if alike(other, rule):
                return earlier
        similar.append((number, rule))
        return None


def _playable(text: object) -> Rule:
    if text is None or text == "":
        raise RuleError("is missing: the row needs a `rule` field")
    if not isinstance(text, str):
        raise RuleError(f"must be text, not {type(text).__name__}")
    rule = compile_rule(text)
    if fault := guard(rule):
        raise RuleError(fault)
    # The row keeps the standard spelling, which must be within the limits too.
    return rule if rule.source == text else compile_rule(rule.source)


def _given(row: Row) -> tuple[dict[str, Any], list[str]]:
    """The optional fields that the row sets for itself, and what is wrong with them."""
    given: dict[str, Any] = {}
    problems = []
    for name in ("id", *_CHOICES):
        value = row.get(name)
        if value is None or value == "":
            continue
        if name == "id" and type(value) in (str, int):
            given[name] = str(value)
        elif name == "id":
            problems.append("the id must be text or a whole number")
        elif value in _CHOICES[name]:
            given[name] = value
        else:
            problems.append(f"`{name}` is {value!r:.40}; it must be {', '.join(_CHOICES[name])}")
    return given, problems
