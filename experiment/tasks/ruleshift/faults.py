"""What can be wrong within one scenario whose fields are all there.

A row with tags is held to all of our design. One without is held only to what the card states.
"""

from collections.abc import Iterator

from experiment.tasks.base import Row
from experiment.tasks.ruleshift import stimuli
from experiment.tasks.ruleshift.domains import (
    DOMAINS,
    PERCEPTUAL,
    PHASE_LENGTHS,
    PHASES,
    PROCEDURAL,
    Domain,
    question_of,
)
from experiment.tasks.ruleshift.generator import trials_of
from experiment.tasks.ruleshift.trials import candidates


def is_tagged(row: Row) -> bool:
    return any(trial.get("tags") for trial in trials_of(row))


def questions(row: Row) -> set[str]:
    return {question_of(trial["prompt"], trial["item_description"]) for trial in trials_of(row)}


def faults(row: Row) -> Iterator[str]:
    domain, tagged = DOMAINS[row["task_name"]], is_tagged(row)
    yield from _header(row, domain, tagged)
    yield from _counts(row)
    named = [(f"example {n}", False, trial) for n, trial in enumerate(row.get("examples", ()), 1)]
    named += [(f"trial {t['trial_num']}", p != PHASES[0], t) for p in PHASES for t in row[p]]
    places = [stimuli.answer_place(row[phase]) for phase in PHASES[:2]]
    for name, shifted, trial in named:
        found = _trial(row, trial, shifted) or (
            _tagged(domain, trial, shifted)
            if tagged
            else _untagged(domain, trial, shifted, places[shifted])
        )
        if found:
            yield f"{name}: {found}"
    if tagged:
        yield from _cues(row)


def _header(row: Row, domain: Domain, tagged: bool) -> Iterator[str]:
    expected: dict[str, object] = {"task": domain.number, "domain": domain.material}
    if tagged:
        second = domain.new if row[PHASES[1]] else domain.old
        expected |= {"phase1_rule": domain.old, "phase2_rule": second}
    for field, value in expected.items():
        if row[field] != value:
            yield f"{field} is {row[field]!r}, but a {domain.name} scenario has {value!r}"
    if row[PHASES[1]] and row["phase1_rule"] == row["phase2_rule"]:
        yield "phase1_rule and phase2_rule are the same, so nothing shifts"


def _counts(row: Row) -> Iterator[str]:
    lengths = [len(row[phase]) for phase in PHASES]
    expected = list(PHASE_LENGTHS)
    if "derived_from" in row:
        expected = [max(2, lengths[0]), *(expected[1:] if lengths[1] else (0, 0))]
    for phase, have, want in zip(PHASES, lengths, expected, strict=True):
        if have != want:
            yield f"{phase} has {have} trials instead of {want}"
    if lengths != expected:
        return
    total = sum(lengths)
    if [trial["trial_num"] for trial in trials_of(row)] != list(range(1, total + 1)):
        yield f"trial_num does not count from 1 to {total} through the phases"
    if row.get("total_trials", total) != total:
        yield f"total_trials is {row['total_trials']}, but there are {total}"


def _trial(row: Row, trial: Row, shifted: bool) -> str | None:
    items = trial["item_description"]
    rule = row["phase2_rule" if shifted else "phase1_rule"]
    if trial["rule"] != rule:
        return f"its rule is {trial['rule']!r}, but its phase's is {rule!r}"
    if len(items) != row.get("n_items_per_trial", len(items)):
        return f"it has {len(items)} items, but n_items_per_trial is {row['n_items_per_trial']}"
    # The card prints only a perceptual prompt, so the others may be worded in any way.
    known_form = row["task_name"] == PERCEPTUAL.name or trial["prompt"].startswith("Items:")
    if known_form and not all(item in trial["prompt"] for item in items):
        return "its prompt does not list the items of item_description"
    return None


def _tagged(domain: Domain, trial: Row, shifted: bool) -> str | None:
    tags, items = trial.get("tags", {}), trial["item_description"]
    for name in domain.tagged:
        if len(tags.get(name, ())) != len(items):
            return f"its tags do not give the {name} of each item"
    for shown, tagged in zip(items, domain.describe(tags), strict=True):
        if shown != tagged:
            return f"the item {shown!r} disagrees with its tags, which say {tagged!r}"
    if question_of(trial["prompt"], items) == trial["prompt"]:
        return "its prompt does not list the items of item_description"
    if sorted(trial.get("options", ())) != sorted(domain.values(tags)):
        return "its options are not the values that are on the trial, each once"
    rule = domain.new if shifted else domain.old
    if (found := candidates(domain, rule, tags)) != [trial["correct_answer"]]:
        return _wrong_answer(trial, found)
    for idle in (domain.old, domain.distractor) if shifted else ():
        if len(found := candidates(domain, idle, tags)) == 1:
            return f"{idle} should give a tie after the shift, but gives {found[0]!r}"
    return None


def _untagged(domain: Domain, trial: Row, shifted: bool, place: int | None) -> str | None:
    """A tie is let pass, since the card's harder scenarios are meant to be ambiguous."""
    items = [item.casefold() for item in trial["item_description"]]
    columns = stimuli.columns(items)
    if domain is PERCEPTUAL and len(columns) > 1:
        place = (place or 1) if shifted else 0  # the shape is an item's last word
    if domain is PROCEDURAL:
        found = stimuli.commonest(items) if shifted else [min(items)]
    elif place is not None and place < len(columns):
        found = stimuli.commonest(columns[place])
    else:
        return None  # a bare noun does not show its category or function
    return None if trial["correct_answer"].casefold() in found else _wrong_answer(trial, found)


def _wrong_answer(trial: Row, found: list[str]) -> str:
    gives = repr(found[0]) if len(found) == 1 else f"a tie ({', '.join(found)})"
    return f"correct_answer is {trial['correct_answer']!r}, but {trial['rule']} gives {gives}"


def _cues(row: Row) -> Iterator[str]:
    trials = trials_of(row)
    for field, what in (("item_description", "items"), ("options", "options")):
        if len({len(trial.get(field, ())) for trial in trials}) > 1:
            yield f"the number of {what} varies between trials, which could give the shift away"
    if len(questions(row)) > 1:
        yield "the question varies between trials, which could give the shift away"
    repeated = [
        trial["correct_answer"] in stimuli.most_repeated(trial["item_description"])
        for trial in row[PHASES[0]]
    ]
    if row["difficulty"] != "easy" and all(repeated):
        yield f"it is marked {row['difficulty']}, but the most repeated word solves all of phase 1"
