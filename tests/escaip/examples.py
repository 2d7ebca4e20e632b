"""The example problem of the ESCAIP dataset card (Ilija Lichkovski, MIT licence)."""

from experiment.tasks.escaip.check import check
from experiment.tasks.escaip.items import read

PROBLEM = (
    "Definitions:\n% = pzm\n[ = imkw  \n{ = rmpj\n\n"
    "Operations:\n%^[ = mzpimkw\n%~[ = pzmimkw\n\nSolve: {~{^%^[ = ?"
)
FROM_THE_RIGHT = "rmpjjpmrmzpimkw"
FROM_THE_LEFT = "mzprmpjrmpjimkw"


def row(**changes):
    return {
        "problem": PROBLEM,
        "answer": FROM_THE_RIGHT,
        "num_symbols": 3,
        "num_operations": 2,
        "num_modifiers": 0,
        "target_ops_count": 3,
        "string_length": "3-4",
        **changes,
    }


def either_way():
    """Joining is associative, so the order makes no difference."""
    return row(problem=PROBLEM.replace("{~{^%^[", "{~%~[~%"), answer="rmpjpzmimkwpzm")


def items(*rows):
    return [read(checked.row) for checked in check(rows)]
