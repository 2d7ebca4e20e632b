"""lm-evaluation-harness's logs: `samples_TASK_TIME.jsonl` beside its `results_TIME.json`."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from experiment.errors import Refusal
from experiment.files.records import Record, parse_json, place, read_json
from experiment.importers.logs.samples import (
    LIKELIHOODS,
    Log,
    Message,
    Sample,
    as_list,
    as_name,
    as_object,
    messages_of,
    temperature_in,
)

TOOL = "lm-evaluation-harness"

_TIME = re.compile(r"_(\d{4}-\d\d-\d\dT[\d.-]+)\.jsonl$")
_MODEL_ARGUMENT = re.compile(r"(?:^|,)\s*(?:pretrained|model)=([^,]+)")


def read_records(records: Sequence[Record], path: Path) -> Log | None:
    first = as_object(records[0].value)
    if not {"doc_id", "doc", "resps"} <= set(first):
        return None
    results, settings = _results(path), as_object(_requests(first)[0][1])
    note: str | None = (
        f"{TOOL} does not record whether a reply was cut off, so all are scored as they are."
    )
    if _likelihoods(first):
        # So that this is never pooled with the same model's replies.
        settings, note = {"answers_by": "likelihood"}, None
    elif str(as_object(results.get("config")).get("model")).endswith("completions"):
        settings = {"temperature": 0, **settings}  # What the tool sends a server, unless told.
    return Log(
        TOOL,
        _model(results),
        _samples(records, path),
        temperature_in(settings),
        settings=settings,
        unnamed="its model is named in the results file of the same run, which is not beside it",
        note=note,
    )


def is_companion(document: Mapping[str, Any]) -> bool:
    return {"results", "configs"} <= set(document)


def _results(path: Path) -> Mapping[str, Any]:
    if not (time := _TIME.search(path.name)):
        return {}
    # An --output_path that ends in .json takes the place of `results`.
    found = sorted(path.parent.glob(f"*_{time[1]}.json"))
    return as_object(read_json(found[0])) if found else {}


def _model(results: Mapping[str, Any]) -> str | None:
    arguments = _MODEL_ARGUMENT.search(str(as_object(results.get("config")).get("model_args")))
    return as_name(results.get("model_name")) or (arguments[1] if arguments else None)


def _samples(records: Sequence[Record], path: Path) -> Iterator[Sample]:
    first_filter = as_object(records[0].value).get("filter")
    for record in records:
        row, where = as_object(record.value), place(path, record.line)
        if row.get("filter") != first_filter:
            continue  # Each filter logs the same raw replies again.
        prompt, fields = _prompt(_requests(row)[0][0]), as_object(row.get("doc"))
        replies = as_list(next(iter(as_list(row.get("resps"))), None))
        if likelihoods := _likelihoods(row):
            silent = [*prompt, Message("assistant", "", True)]
            yield Sample(where, 1, silent, fields, likelihoods=likelihoods)
        elif not replies or not all(isinstance(reply, str) for reply in replies):
            yield Sample(where, 1, prompt, fields, LIKELIHOODS)
        else:
            for repeat, reply in enumerate(replies, 1):
                yield Sample(where, repeat, [*prompt, Message("assistant", reply, True)], fields)


def _requests(row: Mapping[str, Any]) -> list[tuple[object, object]]:
    """Each one's prompt, and its settings or continuation. Older versions wrote plain lists."""
    arguments = row.get("arguments")
    named = map(as_object, as_object(arguments).values())
    listed = ([*as_list(each), None, None] for each in as_list(arguments))
    found = [(each.get("arg_0"), each.get("arg_1")) for each in named]
    return found or [(each[0], each[1]) for each in listed] or [(None, None)]


def _likelihoods(row: Mapping[str, Any]) -> dict[str, float]:
    """Of each continuation of the first prompt. A metric may add requests that have no prompt."""
    requests, results = _requests(row), as_list(row.get("resps"))
    found = {}
    for (prompt, continuation), result in zip(requests, results, strict=False):
        try:
            value = float(as_list(as_list(result)[0])[0])
        except (IndexError, TypeError, ValueError, OverflowError):
            return {}
        if not isinstance(continuation, str) or math.isnan(value):
            return {}
        if prompt == requests[0][0]:
            found[continuation] = value
    return found if len(requests) == len(results) else {}


def _prompt(logged: object) -> list[Message]:
    """For a chat server, the prompt is its messages as JSON text, often in a list of one."""
    if isinstance(logged, list) and len(logged) == 1 and isinstance(logged[0], str):
        logged = logged[0]
    if isinstance(logged, str) and logged.startswith("[{"):
        with suppress(Refusal):
            logged = parse_json(logged, "the prompt")
    return messages_of(logged, generated=False)
