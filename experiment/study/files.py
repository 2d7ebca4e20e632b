"""Reads study files and presets, and names the key and the cure for each mistake."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from experiment import DATA
from experiment.errors import Refusal, suggest
from experiment.files.text import read_text
from experiment.study.design import Study, deal
from experiment.study.spec import NAME, StudySpec
from experiment.tasks import REGISTRY, task_class

BUILT_IN = "standard"
MAX_CHARACTERS = 200_000

ModelT = TypeVar("ModelT", bound=BaseModel)


def presets() -> dict[str, Path]:
    return {path.stem: path for path in sorted((DATA / "studies").glob("*.toml"))}


def read_study(path: Path) -> Study:
    source = read_text(path)
    try:
        return parse_study(source, path.parent)
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from refusal


def parse_study(source: str, folder: Path) -> Study:
    """The study that a file's text describes. Banks that it names are looked for from `folder`."""
    if len(source) > MAX_CHARACTERS:
        raise Refusal(f"a study file may hold {MAX_CHARACTERS:,} characters at most.")
    source = re.sub(r"\r\n?", "\n", source)
    try:
        keys = tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        raise Refusal(f"this is not valid TOML: {error}. {_toml_cure(source)}") from error
    except RecursionError as error:
        raise Refusal("its tables or lists are nested too deeply.") from error
    spec = _validated(StudySpec, keys, ())
    spec = spec.model_copy(update={"tasks": _task_settings(spec)})
    _check_conditions(spec)
    study = deal(spec, source, folder)
    for name in spec.analysis.primary or ():
        _check_measure(study, "analysis.primary", name)
    for name in spec.analysis.margins:
        _check_measure(study, "analysis.margins", name)
    return study


def _toml_cure(source: str) -> str:
    if re.search("= *[“”‘’]", source):
        return 'Replace the curly quotes around values with straight ones (").'
    if re.search(r'= *"[^"\n]*\\[^"\\nt]', source):
        return "Write paths with / instead of \\."
    return 'Text needs "quotes", decimals a point, and each key and [table] may occur once.'


def _task_settings(spec: StudySpec) -> dict[str, dict[str, Any]]:
    """Every task's settings in full, so that a stored study outlives a change of defaults."""
    full = {}
    for name, keys in spec.tasks.items():
        if name not in REGISTRY:
            raise Refusal(f"tasks.{name}: there is no such task. {suggest(name, REGISTRY)}")
        settings = _validated(task_class(name).Settings, keys, ("tasks", name))
        full[name] = settings.model_dump(mode="json")
    return full


def _check_conditions(spec: StudySpec) -> None:
    for condition, changes in spec.conditions.items():
        if not re.fullmatch(NAME, condition):
            raise Refusal(f"conditions.{condition}: use letters, digits, - and _ in its name.")
        for name, keys in changes.items():
            where = ("conditions", condition, name)
            if name not in spec.tasks:
                raise Refusal(
                    f"{'.'.join(where)}: the study has no such task. {suggest(name, spec.tasks)}"
                )
            _validated(task_class(name).Settings, spec.tasks[name] | keys, where)


def _check_measure(study: Study, key: str, name: str) -> None:
    known = [
        f"{scope}:{measure.name}"
        for task, items in study.items.items()
        for scope in [task, *sorted({f"{task}/{item.facet}" for item in items.values()})]
        for measure in task_class(task).measures
    ]
    if name not in known:
        raise Refusal(f"{key}: the study has no measure {name!r}. {suggest(name, known)}")


def _validated(model: type[ModelT], keys: Mapping[str, Any], where: tuple[str, ...]) -> ModelT:
    try:
        return model.model_validate(keys)
    except ValidationError as error:
        # A misspelt key also shows as a missing one, and is the better of the two to report.
        first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        key = ".".join([*where, *(p if isinstance(p, str) else str(p + 1) for p in first["loc"])])
        raise Refusal(f"{key}: {_cure(model, first)}" if key else _cure(model, first)) from error


def _cure(model: type[BaseModel], problem: ErrorDetails) -> str:
    match problem["type"]:
        case "extra_forbidden":
            known = _keys_at(model, problem["loc"][:-1])
            return f"there is no such key. {suggest(str(problem['loc'][-1]), known)}"
        case "missing":
            return "this key is required. Add it."
        case "string_pattern_mismatch":
            return f"{problem['input']!r} is not a plain name. Use a to z, digits and _."
        case "value_error":
            return problem["msg"].removeprefix("Value error, ").rstrip(".") + "."
    wanted = problem["msg"].replace("Input", "it").replace("tuple", "list, in [brackets]")
    return f"{wanted}, not {repr(problem['input'])[:60]}."


def _keys_at(model: type[BaseModel], location: Sequence[str | int]) -> list[str]:
    for part in location:
        if isinstance(part, str):
            kind: Any = model.model_fields[part].annotation
            model = next(iter(get_args(kind)), kind)
    return list(model.model_fields)
