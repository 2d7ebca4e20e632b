"""The study as the pack publishes it: every setting, with no secret and no path of this machine."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import tomlkit

from experiment.errors import Refusal
from experiment.importers.batch import REMOVED
from experiment.study.design import Study
from experiment.study.spec import Completion, StudySpec
from experiment.tasks.base import Item

_HEADING = """\
# The study as it was run, with every default written out. Comments, the completion code and the
# return link are left out, because this file is meant to be published.
"""
_ITEMS_TRIED = 5_000_000


@dataclass(frozen=True)
class Published:
    study: Study
    """Its `source` is the file to publish."""
    banks: Mapping[str, Sequence[Item]]
    """The study's own banks, by their paths in the pack."""
    warnings: Sequence[str]


def publish(study: Study) -> Published:
    keys = _without_completion(study.spec)
    paths: dict[tuple[str, str], str] = {}
    banks: dict[str, Sequence[Item]] = {}
    warnings, ends = [], dict.fromkeys(study.spec.tasks, 0)
    for condition, task, own in _own_banks(study):
        if (task, own) in paths:
            continue
        earlier = sum(name == task for name, _ in paths)
        path = paths[task, own] = f"banks/{task}{f'-{earlier + 1}' if earlier else ''}.jsonl"
        items = list(study.items[task].values())
        if found := _bank_among(items, study, condition, task, ends[task]):
            items, ends[task] = items[found], max(found.stop, ends[task])
        else:
            warnings.append(
                f"{path} could not be told from the study's other items, so study.toml may deal "
                "other lists than items/lists.csv has. Put the original bank in its place."
            )
        banks[path] = items
    for tables in (keys["tasks"], *keys["conditions"].values()):
        for task, table in tables.items():
            if table.get("bank"):
                table["bank"] = paths.get((task, table["bank"]))
    spec = StudySpec.model_validate(keys)
    source = f"{_HEADING}\n{tomlkit.dumps(_toml(keys))}"
    return Published(replace(study, spec=spec, source=source), banks, warnings)


def _without_completion(spec: StudySpec) -> dict[str, Any]:
    """A debrief often repeats the code or the link, so they go from every text for people too."""
    keys = spec.model_dump(mode="json", exclude={"completion"})
    texts = [(keys, "title"), (keys, "description"), (keys["consent"], "text")]
    texts += [
        (table, "text") for table in (keys["debrief"], *keys["demographics"], *keys["closing"])
    ]
    for table, name in texts:
        for secret in _secrets(spec.completion):
            table[name] = table[name].replace(secret, REMOVED)
    return keys


def _secrets(completion: Completion) -> list[str]:
    """Longest first. A code such as `OK` would only spoil the texts."""
    link, code = completion.return_url or "", completion.code or ""
    forms = [link, link.replace("{code}", code), link.partition("{")[0], code]
    return sorted((form for form in dict.fromkeys(forms) if len(form) > 3), key=len, reverse=True)


def _own_banks(study: Study) -> Iterator[tuple[str, str, str]]:
    for condition in study.conditions:
        for task in study.spec.tasks:
            if own := study.task(task, condition).settings.bank:
                yield condition, task, own


def _bank_among(
    items: Sequence[Item], study: Study, condition: str, task: str, earlier_end: int
) -> slice | None:
    """The stretch of a task's stored items that deals a condition's lists.

    The database keeps each condition's bank and then any imported items, with no mark between
    them, and one item more or less changes the draw.
    """
    lists = [list(dealt.parts[task]) for dealt in study.lists if dealt.condition == condition]
    dealt_ids = {item for hand in lists for item in hand}
    places = [place for place, item in enumerate(items) if item.id in dealt_ids]
    ends = [len(items), *range(places[-1] + 1, len(items))]
    starts = [earlier_end, *range(places[0] + 1)]
    tried = 0
    for start in (start for start in starts if start <= places[0]):
        for end in ends:
            with suppress(Refusal):
                spec, bank = study.spec, items[start:end]
                hands = study.task(task, condition).deal(bank, spec.lists, spec.seed)
                if [[item.id for item in hand] for hand in hands] == lists:
                    return slice(start, end)
            if (tried := tried + end - start) > _ITEMS_TRIED:
                return None
    return None


def _toml(value: Any) -> Any:
    """TOML has no null: a key that is left out has its default."""
    if isinstance(value, Mapping):
        return {name: _toml(inner) for name, inner in value.items() if inner is not None}
    return [_toml(inner) for inner in value] if isinstance(value, list) else value
