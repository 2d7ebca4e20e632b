"""verifiers' logs: `results.jsonl` beside its `metadata.json`, and the later `traces.jsonl`."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from experiment.errors import Refusal
from experiment.files.records import Record, place, read_json
from experiment.importers.logs.samples import (
    CUT_OFF,
    FAILED,
    Log,
    Message,
    Sample,
    as_list,
    as_name,
    as_object,
    has_picture,
    messages_of,
    temperature_in,
    text_of,
)

TOOL = "verifiers"
METADATA = "metadata.json"

_LIMITS = ("max_turns", "max_input_tokens", "max_output_tokens", "max_total_tokens")


def read_records(records: Sequence[Record], path: Path) -> Log | None:
    first = as_object(records[0].value)
    if {"prompt", "completion", "reward"} <= set(first):
        return _results(records, path)
    if "task" in first and isinstance(first.get("traces", first.get("nodes")), list):
        return _traces(records, path)
    return None


def is_companion(document: Mapping[str, Any]) -> bool:
    return {"model", "rollouts_per_example"} <= set(document)


def _results(records: Sequence[Record], path: Path) -> Log:
    beside = path.with_name(METADATA)
    metadata = as_object(read_json(beside)) if beside.is_file() else {}
    settings = as_object(metadata.get("sampling_args"))
    return Log(
        TOOL,
        as_name(metadata.get("model")),
        _numbered(_result(as_object(row.value), place(path, row.line)) for row in records),
        temperature_in(settings),
        settings=settings,
        unnamed=f"its model is named in {METADATA}, which is not beside it",
    )


def _result(row: Mapping[str, Any], where: str) -> Sample:
    prompt = messages_of(row.get("prompt"), generated=False)
    completion = messages_of(row.get("completion"), generated=True, role="assistant")
    failure = FAILED if row.get("error") else CUT_OFF if row.get("is_truncated") else None
    fields = {"id": row.get("example_id", row.get("id")), **as_object(row.get("info"))}
    return Sample(where, 0, prompt + completion, fields, failure)


def _traces(records: Sequence[Record], path: Path) -> Log:
    samples, calls = [], []
    for record in records:
        episode = as_object(record.value)
        # A line was one trace before it became an episode that holds them.
        traces = [as_object(trace) for trace in as_list(episode.get("traces", [episode]))]
        # Judges and simulated users have traces too, and are never the ones in training.
        played = [t for t in traces if as_object(t.get("agent")).get("trainable") is not False]
        samples.append(_episode(episode, played, place(path, record.line)))
        calls += [as_object(call) for trace in played for call in as_list(trace.get("calls"))]
    models = sorted({name for call in calls if (name := as_name(call.get("model")))})
    if len(models) > 1:
        raise Refusal(f"{path}: it mixes the models {', '.join(models[:5])}. Log one at a time.")
    settings = as_object(calls[0].get("sampling")) if calls else {}
    model = next(iter(models), None)
    return Log(TOOL, model, _numbered(samples), temperature_in(settings), settings=settings)


def _episode(episode: Mapping[str, Any], played: Sequence[Mapping[str, Any]], where: str) -> Sample:
    task = as_object(episode.get("task"))
    fields = as_object(task.get("data", task))
    trace = played[0] if played else {}
    calls = map(as_object, as_list(trace.get("calls")))
    nodes = [as_object(node) for node in as_list(trace.get("nodes"))]
    failure = None
    if not all(part.get("ok", not part.get("errors")) for part in (episode, trace)):
        failure = FAILED
    elif len(played) > 1:
        failure = "several agents played in it"
    elif trace.get("stop_condition") in _LIMITS or any(
        part.get("finish_reason") == "length" for part in (*calls, *nodes)
    ):
        failure = CUT_OFF
    return Sample(where, 0, _last_branch(nodes), fields, failure)


def _last_branch(nodes: Sequence[Mapping[str, Any]]) -> list[Message]:
    """A trace is a tree of messages, which forks where a request was repeated or rewritten."""
    branch = []
    at = len(nodes) - 1
    while at >= 0:
        message = as_object(nodes[at].get("message"))
        text, sampled = text_of(message.get("content")), bool(nodes[at].get("sampled"))
        pictured = has_picture(message.get("content"))
        branch.append(Message(str(message.get("role")), text, sampled, pictured))
        parent = nodes[at].get("parent")
        at = parent if isinstance(parent, int) and parent < at else -1
    return branch[::-1]


def _numbered(samples: Iterable[Sample]) -> Iterator[Sample]:
    """Counts each example's rollouts, which have no numbers of their own.

    Failed ones are not counted, so that a log keeps its numbers when it is resumed.
    """
    seen: Counter[str] = Counter()
    for sample in samples:
        opening = next((m.text for m in sample.messages if m.role == "user"), "")
        example = json.dumps([sample.ids, sample.fields.get("idx"), opening])
        seen[example] += sample.failure is None
        yield replace(sample, repeat=seen[example])
