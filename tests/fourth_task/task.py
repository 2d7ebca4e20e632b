"""Digit span backwards: see some digits, and type them in reverse."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from experiment.dice import Dice
from experiment.replies import final_text
from experiment.steps import Question, Step, notice
from experiment.tasks import base
from experiment.tasks.base import Baseline, CheckedRow, Row, Score, Trial


@dataclass(frozen=True)
class Span(base.Item):
    digits: str


def make(seed: int) -> list[Row]:
    dice = Dice("span", seed)
    return [
        {"id": f"span-{n}", "digits": "".join(dice.sample("123456789", 3 + n % 2))}
        for n in range(12)
    ]


def check(rows: Sequence[Row]) -> list[CheckedRow]:
    bad = CheckedRow(("a row needs an id, and digits made of digits",))
    return [
        CheckedRow(row=r) if "id" in r and str(r.get("digits")).isdigit() else bad for r in rows
    ]


def read(row: Row) -> Span:
    digits = str(row["digits"])
    return Span(row["id"], row, "test", "easy", f"{len(digits)} digits", digits)


class DigitSpan(base.Task[Span, base.TaskSettings]):
    name = "span"
    title = "Digit span"
    Settings = base.TaskSettings
    bank = base.Bank(frozenset({"digits"}), make, check, read)
    facet = base.Column("length", "Length", "How many digits there are.")
    measures = (base.Measure("reversed", "Reversed", "1 if it was right.", "higher", (0, 1)),)

    def briefing(self, items: Sequence[Span]) -> Sequence[Step]:
        return [notice("Backwards", "Type each row of digits from its end to its start.")]

    def step(self, item: Span, responses: Sequence[str]) -> Step | None:
        return None if responses else Question("digits", item.digits).step("Backwards")

    def score(self, item: Span, responses: Sequence[str]) -> Score:
        if not responses:
            return Score([], None)
        reading = final_text(responses[0])
        right = reading == item.digits[::-1]
        return Score([Trial(reading, right, {})], {"reversed": right}, [right])

    def baselines(self) -> Mapping[str, Baseline[Span]]:
        def shuffle(item: Span, responses: Sequence[str], seed: str) -> str:
            return "".join(Dice(seed).shuffled(item.digits))

        return {
            "random": Baseline("Shuffles the digits.", shuffle),
            "oracle": Baseline("Is always right.", lambda item, *_: item.digits[::-1]),
        }

    def methods(self) -> str:
        return f"Players typed {self.settings.per_list} rows of digits in reverse."

    def minutes(self) -> float:
        return 0.2
