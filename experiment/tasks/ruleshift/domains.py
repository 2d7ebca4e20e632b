"""The three domains, under the names that the dataset card gives them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

PHASES = ("phase1_trials", "phase2_trials", "phase3_trials")
PHASE_LENGTHS = (5, 10, 3)
EXAMPLES = 3

Tags = Mapping[str, Sequence[str]]
"""For each dimension, every item's value on it, in the order of the items."""


@dataclass(frozen=True)
class Domain:
    number: int
    name: str
    material: str
    old: str
    new: str
    distractor: str
    published_ral: float
    question: str
    pattern: str
    """How an item is written, given its tags."""
    tagged: tuple[str, ...]
    explanation: str = ""
    """Said of the worked examples where they could not teach the first rule alone."""

    @property
    def dimensions(self) -> tuple[str, str, str]:
        return self.old, self.new, self.distractor

    def describe(self, tags: Tags) -> list[str]:
        return [
            self.pattern.format_map(dict(zip(self.tagged, values, strict=True)))
            for values in zip(*(tags[name] for name in self.tagged), strict=True)
        ]

    def values(self, tags: Tags) -> list[str]:
        """What can be answered on a trial, each once."""
        columns = ("word",) if self is PROCEDURAL else self.dimensions
        return list(dict.fromkeys(value for name in columns for value in tags[name]))


PERCEPTUAL = Domain(
    number=1,
    name="perceptual",
    material="visual_objects",
    old="shape",
    new="color",
    distractor="texture",
    published_ral=1.8,
    question="Which one appears most?",
    pattern="{texture} {color} {shape}",
    tagged=("shape", "color", "texture"),
)
SEMANTIC = Domain(
    number=2,
    name="semantic",
    material="word_classification",
    old="category",
    new="function",
    distractor="origin",
    published_ral=2.1,
    question="Which one appears most?",
    pattern="{word} ({category}, {function}, {origin})",
    tagged=("word", "category", "function", "origin"),
)
PROCEDURAL = Domain(
    number=3,
    name="procedural",
    material="list_operations",
    old="alphabetical",
    new="frequency",
    distractor="rarity",
    published_ral=1.5,
    question="Which word?",
    pattern="{word}",
    tagged=("word", "rarity"),
    explanation="In each example, the answer is the word whose first letter comes earliest in "
    "the alphabet.",
)
DOMAINS = {domain.name: domain for domain in (PERCEPTUAL, SEMANTIC, PROCEDURAL)}


def prompt(items: Sequence[str], question: str) -> str:
    """A trial in the card's wording."""
    return f"Items: {', '.join(items)}. {question}"


def question_of(text: str, items: Sequence[str]) -> str:
    """What a prompt says besides its list. One in another wording than the card's is kept whole."""
    return text.removeprefix(prompt(items, ""))
