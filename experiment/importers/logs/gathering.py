"""Turns a log's samples into runs of its model."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from experiment.errors import Refusal
from experiment.importers.batch import (
    Batch,
    Given,
    ItemKey,
    Options,
    Run,
    Who,
    because,
    other_settings,
)
from experiment.importers.languages import other_language, other_wording
from experiment.importers.logs.cues import Cues
from experiment.importers.logs.matching import BY_ID, Match, match
from experiment.importers.logs.questions import match_questions
from experiment.importers.logs.samples import (
    CUT_OFF,
    FAILED,
    LIKELIHOODS,
    NO_REPLY,
    Log,
    Sample,
    sampling_in,
)

Trials = dict[int, Given]


def gather(
    log: Log, path: Path, options: Options, cues: Callable[[str], Cues], batch: Batch
) -> None:
    """`cues` gives the items under a condition. A log that holds none of them is refused."""
    gathered: dict[tuple[int, ItemKey], Trials] = {}
    conditions: dict[int, str] = {}
    problems: Counter[str] = Counter()
    for sample in log.samples:
        condition = options.constants.get("condition") or sample.condition
        matched = _match(sample, cues(condition), batch)
        if problem := _keep(sample, matched, gathered) or matched.problem:
            batch.skip(sample.where, problem)
            problems[problem] += 1
        if matched.replies:
            if not conditions:  # One sample stands for its log.
                _note_language(sample, path, cues(condition), batch)
            conditions[sample.repeat] = condition
    if not gathered:
        raise _nothing_matched(log, path, problems, cues("").catalogue.study.label)
    for (repeat, key), trials in gathered.items():
        for trial, given in _up_to_a_gap(trials, batch):
            run = _run(log, path, options, repeat, batch)
            run.state("condition", conditions[repeat], given.where)
            batch.add(run, key, trial, given)
    if log.note:
        batch.note(log.note)


def _match(sample: Sample, cues: Cues, batch: Batch) -> Match:
    # All of a failed sample goes, even its earlier trials: the tool's retry will start it afresh.
    if failure := sample.failure or (None if sample.turns() else NO_REPLY):
        return Match(problem=failure)
    matched = match_questions(sample, cues) or (
        Match(problem=LIKELIHOODS) if sample.likelihoods else match(sample, cues)
    )
    if matched.by_id_alone:
        batch.note(BY_ID)
    for note in matched.notes:
        batch.note(note)
    return matched


def _note_language(sample: Sample, path: Path, cues: Cues, batch: Batch) -> None:
    words = cues.catalogue.study.words
    if played := sample.fields.get("yoked_language"):
        note = other_language(path.name, str(played)[:40], words)
    else:
        note = other_wording(path.name, (turn.prompt for turn in sample.turns()), words)
    if note:
        batch.note(note)


def _keep(
    sample: Sample, matched: Match, gathered: dict[tuple[int, ItemKey], Trials]
) -> str | None:
    """Keeps a sample's replies, or says why not."""
    if any(trial in gathered.get((sample.repeat, key), ()) for key, trial in matched.replies):
        return "an earlier sample of the same run has the same trial"
    for (key, trial), reply in matched.replies.items():
        gathered.setdefault((sample.repeat, key), {})[trial] = Given(sample.where, reply)
    return None


def _up_to_a_gap(trials: Trials, batch: Batch) -> Iterator[tuple[int, Given]]:
    beyond = []
    for expected, (trial, given) in enumerate(sorted(trials.items()), 1):
        if trial == expected:
            yield trial, given
        else:
            beyond.append(given.where)
    for where in dict.fromkeys(beyond):
        batch.skip(where, "an earlier trial of its item is missing")


def _run(log: Log, path: Path, options: Options, repeat: int, batch: Batch) -> Run:
    if not (player := (options.player or log.model or "").strip()):
        raise Refusal(f"{path}: {log.unnamed}. Name the player with --player.")
    run = batch.run(Who("model", player, options.first_run + repeat - 1), str(path))
    run.files[path.name] = log.tool
    stated = {"temperature": log.temperature, "sampling": sampling_in(log.settings)}
    if difference := other_settings(stated, run.facts):
        raise Refusal(
            f"{path}: {player!r} has {difference} in {run.where}. Import the logs one at a time, "
            "each with a --player of its own."
        )
    run.facts |= {name: value for name, value in stated.items() if value is not None}
    return run


def _nothing_matched(log: Log, path: Path, problems: Counter[str], study: str) -> Refusal:
    why = "; ".join(because(count, reason) for reason, count in problems.most_common())
    if problems and set(problems) <= {CUT_OFF, FAILED}:  # These were never held against the items.
        return Refusal(f"{path}: no sample ran to its end, so none is scored. Left out: {why}.")
    return Refusal(
        f"{path}: nothing matched the items of {study} or a shipped bank. "
        + (f"Samples left out: {why}." if why else f"This {log.tool} log holds no samples.")
    )
