"""Inspect AI's logs: `.eval` archives and `.json` files."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from experiment.errors import Refusal
from experiment.files.archives import Archive
from experiment.files.records import parse_json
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
    temperature_in,
    text_of,
)

TOOL = "Inspect AI"

_HEADERS = ("header.json", "_journal/start.json")
"""A run that was killed has only the second."""
_ATTACHMENT = re.compile(r"^attachment://(.+)$", re.MULTILINE)
_STOPS = {
    "max_tokens": CUT_OFF,
    "model_length": CUT_OFF,
    "content_filter": "a content filter stopped a reply",
}


def read_eval(archive: Archive, path: Path) -> Log | None:
    """None if the archive is something else, such as a workbook."""
    header = next((name for name in _HEADERS if name in archive.names), None)
    if header is None:
        return None
    names = [name for name in archive.names if name.startswith("samples/")]
    if any(name.endswith("/skeleton.json") for name in names):
        raise Refusal(f"{path}: its samples are in chunks. Import the log that it was made from.")

    def member(name: str) -> Mapping[str, Any]:
        return as_object(parse_json(archive.read(name), f"{path}, {name}"))

    return _log(member(header), map(member, names), path)


def read_document(document: Mapping[str, Any], path: Path) -> Log | None:
    if not (isinstance(document.get("eval"), dict) and "version" in document):
        return None
    return _log(document, map(as_object, as_list(document.get("samples"))), path)


def _log(header: Mapping[str, Any], samples: Iterable[Mapping[str, Any]], path: Path) -> Log:
    spec = as_object(header.get("eval"))
    # An archive holds samples in the order that they finished.
    ids = as_list(as_object(spec.get("dataset")).get("sample_ids"))
    places = {str(name): place for place, name in enumerate(ids)}
    read = [(places.get(str(sample.get("id")), 0), _sample(sample, path)) for sample in samples]
    read.sort(key=lambda pair: (pair[1].repeat, pair[0]))
    # The task's and the command's settings lie over those that the model was made with.
    configs = spec.get("model_generate_config"), as_object(header.get("plan")).get("config")
    settings = {k: v for config in configs for k, v in as_object(config).items() if v is not None}
    model, found = as_name(spec.get("model")), [sample for _, sample in read]
    return Log(TOOL, model, found, temperature_in(settings), settings=settings)


def _sample(sample: Mapping[str, Any], path: Path) -> Sample:
    name, epoch = sample.get("id"), sample.get("epoch", 1)
    where = f"{path}, sample {str(name)[:60]!r}"
    if not isinstance(epoch, int) or not 1 <= epoch < 1e9:
        raise Refusal(f"{where}: its epoch is not a whole number from 1.")
    attachments = as_object(sample.get("attachments"))
    messages = []
    for message in map(as_object, as_list(sample.get("messages"))):
        text, pictured = text_of(message.get("content")), has_picture(message.get("content"))
        text = _ATTACHMENT.sub(lambda link: str(attachments.get(link[1], link[0])), text)
        generated = message.get("source") != "input"
        messages.append(Message(str(message.get("role")), text, generated, pictured))
    fields = {"question": sample.get("input"), **as_object(sample.get("metadata")), "id": name}
    return Sample(f"{where}, epoch {epoch}", epoch, messages, fields, _failure(sample))


def _failure(sample: Mapping[str, Any]) -> str | None:
    if sample.get("error") or as_object(sample.get("output")).get("error"):
        return FAILED
    if sample.get("invalidation"):
        return "it was marked as invalid"
    if sample.get("limit"):
        return CUT_OFF
    return next((_STOPS[stop] for stop in _stop_reasons(sample) if stop in _STOPS), None)


def _stop_reasons(sample: Mapping[str, Any]) -> Iterator[str]:
    """Why each of the conversation's replies ended. A grader's replies do not matter."""
    events = sample.get("events") or as_object(sample.get("transcript")).get("events")
    calls = [event for event in map(as_object, as_list(events)) if event.get("event") == "model"]
    ours = {str(as_object(message).get("id")) for message in as_list(sample.get("messages"))}
    last = as_object(sample.get("output"))
    for output in (*(as_object(call.get("output")) for call in calls), last):
        for choice in map(as_object, as_list(output.get("choices"))[:1]):
            if output is last or str(as_object(choice.get("message")).get("id")) in ours:
                yield str(choice.get("stop_reason"))
