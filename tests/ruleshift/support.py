"""The shipped bank, read without the task's code, and ways to play it."""

import copy
import json
import re
from collections import Counter

from experiment import DATA
from experiment.tasks.ruleshift.task import RuleShift

BANK = DATA / "banks" / "ruleshift.jsonl"
ROWS = [json.loads(line) for line in BANK.read_text(encoding="utf-8").splitlines()]
ITEMS = [RuleShift.bank.read(row) for row in ROWS]
PHASES = ("phase1_trials", "phase2_trials", "phase3_trials")
DOMAINS = ("perceptual", "semantic", "procedural")


def task(**settings):
    return RuleShift(RuleShift.Settings(**settings))


def scenario(domain="perceptual", difficulty="medium"):
    return next(item for item in ITEMS if (item.facet, item.difficulty) == (domain, difficulty))


def trials(row):
    return [trial for phase in PHASES for trial in row[phase]]


def answers(row):
    return [trial["correct_answer"] for trial in trials(row)]


def words(text):
    return re.findall(r"[A-Za-z]+", text)


def dimensions(row, trial):
    """The values on the old, the new and the distractor dimension, read from the items' text."""
    split = [words(item) for item in trial["item_description"]]
    places = {"perceptual": (2, 1, 0), "semantic": (1, 2, 3)}[row["task_name"]]
    return [[item[place] for item in split] for place in places]


def top(values):
    counts = Counter(values)
    return {value for value in counts if counts[value] == max(counts.values())}


def pointed_to(row, trial):
    """What the old and the new rule point to."""
    if row["task_name"] != "procedural":
        return [top(values) for values in dimensions(row, trial)[:2]]
    items = trial["item_description"]
    return [{word for word in items if word[0] == min(items)[0]}, top(items)]


def play(player, item, respond, seed="run"):
    responses = []
    while player.step(item, responses) is not None:
        responses.append(respond(item, responses, seed))
    return responses


def without_our_fields(row):
    """One of our rows, with no more than the card describes."""
    bare = {
        key: value for key, value in copy.deepcopy(row).items() if key not in ("split", "examples")
    }
    for trial in trials(bare):
        del trial["tags"], trial["options"]
    return bare
