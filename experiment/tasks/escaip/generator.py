"""Generates the bank: 40 problems for each combination of sizes, four of them held out."""

from dataclasses import dataclass, replace
from itertools import product

from experiment.dice import Dice
from experiment.tasks.base import Row
from experiment.tasks.escaip.items import content_id
from experiment.tasks.escaip.puzzle import Application, Operation, Puzzle, parse

# No closing bracket, so that nothing in an expression looks grouped.
MARKS = "$*_~<[{%^&#@+!/"
# Without vowels a string never spells a word; `l` is too like `1` and `I`.
LETTERS = "bcdfghjkmnpqrstvwxz"

PER_CELL = 40
HELD_OUT_PER_CELL = 4


@dataclass(frozen=True)
class Sizes:
    symbols: int
    operations: int
    target: int
    letters: tuple[int, int]


CELLS = [Sizes(*sizes) for sizes in product((3, 4, 5), (2, 3), (3, 4, 5), ((3, 4), (4, 5)))]


def make(seed: int) -> list[Row]:
    dice = Dice("escaip", seed)
    train: list[Row] = []
    validation: list[Row] = []
    for sizes in CELLS:
        train += (_row(sizes, "train", dice) for _ in range(PER_CELL - HELD_OUT_PER_CELL))
        validation += (_row(sizes, "validation", dice) for _ in range(HELD_OUT_PER_CELL))
    return dice.shuffled(train) + dice.shuffled(validation)


def _row(sizes: Sizes, split: str, dice: Dice) -> Row:
    # The answer comes from the printed text, so it cannot rest on anything that a player lacks.
    while not _is_sound(puzzle := parse(_draft(sizes, dice).text())):
        pass
    (answer,) = puzzle.answers("left")
    return {
        "id": content_id(puzzle, answer),
        "problem": puzzle.text(),
        "answer": answer,
        "num_symbols": sizes.symbols,
        "num_operations": sizes.operations,
        "num_modifiers": 0,
        "target_ops_count": sizes.target,
        "string_length": "{}-{}".format(*sizes.letters),
        "evaluation_order": "left",
        "split": split,
    }


def _draft(sizes: Sizes, dice: Dice) -> Puzzle:
    marks = dice.sample(MARKS, sizes.symbols + sizes.operations)
    symbols, signs = marks[: sizes.symbols], marks[sizes.symbols :]
    strings = {s: "".join(dice.sample(LETTERS, dice.integer(*sizes.letters))) for s in symbols}
    operands = _covering(symbols, sizes.target + 1, dice)
    # A short target has no room for every symbol; a demonstration then needs the one left over.
    spare = [symbol for symbol in symbols if symbol not in operands]
    demonstrations = []
    for sign, operation in zip(signs, dice.sample(Operation, len(signs)), strict=True):
        first = spare.pop() if spare else dice.choice(symbols)
        a, b = dice.shuffled([first, dice.choice([s for s in symbols if s != first])])
        demonstrations.append(Application(a, sign, b, operation.apply(strings[a], strings[b])))
    rest = zip(_covering(signs, sizes.target, dice), operands[1:], strict=True)
    target = operands[0] + "".join(sign + symbol for sign, symbol in rest)
    return Puzzle(strings, tuple(dice.shuffled(demonstrations)), target)


def _covering(among: list[str], count: int, dice: Dice) -> list[str]:
    """A random sequence that repeats nothing until it holds everything."""
    extra = [dice.choice(among) for _ in range(count - len(among))]
    return dice.sample(among + extra, count)


def _is_sound(puzzle: Puzzle) -> bool:
    """Whether there is one answer, and it takes every demonstration and the order to find it."""
    both_ways = {form for string in puzzle.strings.values() for form in (string, string[::-1])}
    if len(both_ways) < 2 * len(puzzle.strings) or len(list(puzzle.interpretations())) != 1:
        return False
    shortcuts = {"".join(puzzle.operands), *puzzle.answers("right")}
    return shortcuts.isdisjoint(puzzle.answers("left")) and all(
        len(_without(puzzle, shown).answers("left")) > 1 for shown in puzzle.demonstrations
    )


def _without(puzzle: Puzzle, dropped: Application) -> Puzzle:
    kept = tuple(shown for shown in puzzle.demonstrations if shown != dropped)
    return replace(puzzle, demonstrations=kept)
