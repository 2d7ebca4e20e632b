"""Turns a task's code into its class, and a fault in that code into its file and line."""

import ast
import hashlib
import inspect
import logging
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from experiment.aliases import PARTS
from experiment.errors import Refusal, suggest
from experiment.tasks.base import AnyTask, Measure, Task
from experiment.tasks.declared import lacking

MEDIA_TYPES = {
    **{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8"},
    **{".svg": "image/svg+xml", ".png": "image/png", ".gif": "image/gif", ".webp": "image/webp"},
    **{".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".woff2": "font/woff2"},
    **{".mp3": "audio/mpeg", ".ogg": "audio/ogg", ".wav": "audio/wav"},
    **{".mp4": "video/mp4", ".webm": "video/webm"},
}
"""All that a screen may be made of. So no pattern can take in a task's Python or its bank."""

_HERE = Path(__file__).resolve().parent
_foreign: set[Path] = set()
"""The files and packages of tasks that are not Yoked's own."""
_logged: set[str] = set()
_measured: dict[tuple[type[AnyTask], str], type[AnyTask]] = {}


class BrokenTask(Refusal):
    """A task's own code failed. The message has the file and line."""


@cache
def installed_class(reference: str, name: str) -> type[AnyTask]:
    module, _, attribute = reference.partition(":")
    with _importing(reference):
        return named(_class_in(import_module(module.strip()), attribute.strip()), name)


def file_class(path: Path, attribute: str) -> type[AnyTask]:
    """Runs a file for the class in it. It is run again whenever its text has changed.

    It is a package of its own, which leaves `sys.path` alone and lets it say `from . import x`.
    """
    path = path.resolve()
    if not path.is_file():
        raise Refusal(f"there is no file {path}.")
    source = path.read_bytes()
    name = f"_yoked_task_{hashlib.sha256(bytes(path) + source).hexdigest()[:16]}"
    with _importing(str(path)):
        if name not in sys.modules:
            spec = spec_from_file_location(
                name, path, submodule_search_locations=[str(path.parent)]
            )
            assert spec is not None
            sys.modules[name] = module = module_from_spec(spec)
            try:
                tree = ast.parse(source, path)
                _check_imports(tree, path)
                exec(compile(tree, path, "exec", dont_inherit=True), vars(module))
            except BaseException:
                del sys.modules[name]
                raise
        return _class_in(sys.modules[name], attribute)


def _check_imports(tree: ast.Module, path: Path) -> None:
    """Meant for a file beside the task, a name such as `analysis` would lead into Yoked."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names = {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names = {node.module}
        else:
            continue
        for name in names.intersection(PARTS):
            beside, found = path.with_name(f"{name}.py"), find_spec(name)
            if beside.is_file() and found and Path(found.origin or "").resolve() != beside:
                raise BrokenTask(
                    f"{path}, line {node.lineno}: `{name}` is a part of Yoked here. {_beside(name)}"
                )


@cache
def named(task: type[AnyTask], name: str) -> type[AnyTask]:
    """The task under the name that a study gives it, so that a study can hold it twice."""
    own = getattr(task, "name", None)
    if own == name:
        return task
    title = task.title if own is None else f"{task.title} ({name})"
    return type(
        task.__name__, (task,), {"name": name, "title": title, "__module__": task.__module__}
    )


def with_measures(task: type[AnyTask], measures: tuple[Measure, ...]) -> type[AnyTask]:
    """The same class each time, since much is cached by class."""
    if (key := (task, repr(measures))) not in _measured:
        own = {"measures": measures, "__module__": task.__module__}
        _measured[key] = type(task.__name__, (task,), own)
    return _measured[key]


@cache
def result_views_of(task: type[AnyTask]) -> object:
    """Imports what `Task.result_views` names, starting from the class that named it."""
    owner = next(ancestor for ancestor in task.__mro__ if "result_views" in vars(ancestor))
    module, _, attribute = task.result_views.partition(":")
    with _importing(f"{place_of(owner)}: result_views"):
        return getattr(import_module(module, sys.modules[owner.__module__].__package__), attribute)


def folder_of(task: type) -> Path:
    return Path(inspect.getfile(task)).resolve().parent


def place_of(code: Callable[..., object]) -> str:
    """The file and line at which a class or a function begins."""
    while isinstance(code, partial):
        code = code.func
    if not (inspect.isroutine(code) or inspect.isclass(code)):
        code = type(code)
    code = inspect.unwrap(code)
    try:
        return f"{inspect.getfile(code)}, line {inspect.getsourcelines(code)[1]}"
    except OSError:  # The file has changed since it ran, or the class was made by a call.
        return inspect.getfile(code)
    except TypeError:  # It is written in C.
        return repr(code)


def declared_files(task: type) -> dict[str, Path]:
    """The `screen_files` that this very class declares, by their paths from its folder."""
    folder = folder_of(task)
    files: dict[str, Path] = {}

    def refusal(problem: str) -> BrokenTask:
        return BrokenTask(f"{place_of(task)}: screen_files: {problem}")

    patterns = vars(task).get("screen_files", ())
    if not isinstance(patterns, tuple | list) or not all(isinstance(p, str) for p in patterns):
        raise refusal('give a tuple of names, such as ("grid.js",).')
    for pattern in patterns:
        if Path(pattern).anchor or ".." in Path(pattern).parts:
            raise refusal(f"{pattern!r} must lie in {folder}, and be named from there.")
        if Path(pattern).suffix.lower() not in MEDIA_TYPES:
            raise refusal(f"{pattern!r} must end in one of {', '.join(MEDIA_TYPES)}.")
        if not (found := sorted(file for file in folder.glob(pattern) if file.is_file())):
            raise refusal(f"there is no {pattern!r} in {folder}.")
        files |= {file.relative_to(folder).as_posix(): file for file in found}
    return files


@cache
def is_built_in(task: type) -> bool:
    return folder_of(task).parent == _HERE


@cache
def scorer_version(task: type[AnyTask]) -> str:
    """The task's `version`, and a digest of its code and the reader of replies.

    So a change to a scorer is noticed even if its author forgets to say so.
    """
    files = {*(_HERE.parent / "replies").glob("*.py"), _HERE.parent / "dice.py"}
    for ancestor in task.__mro__:
        if issubclass(ancestor, Task):
            files.update(sources_of(ancestor))
    digests = sorted(hashlib.sha256(file.read_bytes()).digest() for file in files)
    return f"{task.version}+{hashlib.sha256(b''.join(digests)).hexdigest()[:8]}"


@contextmanager
def blaming_tasks(*, refusals: bool = False) -> Iterator[None]:
    """Turns an error that passed through a lab's own task into a `BrokenTask`. A refusal stands as
    it is, unless `refusals` says that the task has no right to one."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if isinstance(error, BrokenTask if refusals else Refusal):
            raise
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [f for f in frames if _foreign & {Path(f.filename), *Path(f.filename).parents}]
        if not theirs:
            raise
        raise _broken(error, theirs[-1].filename, theirs[-1].lineno) from error


def log_once(fault: str) -> None:
    """For a fault that play goes on in spite of, and that every player may meet in other words."""
    if (place := fault.partition(": ")[0]) not in _logged:
        _logged.add(place)
        logging.getLogger("yoked").error(fault)


@contextmanager
def _importing(what: str) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except SyntaxError as error:
        raise BrokenTask(f"{error.filename}, line {error.lineno}: {error.msg}") from error
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        if not (tops := [frame for frame in frames if frame.name == "<module>"]):
            raise BrokenTask(f"{what}: {type(error).__name__}: {error}") from error
        home = Path(tops[0].filename).parent
        last = [frame for frame in frames if Path(frame.filename).parent == home][-1]
        fault = _broken(error, last.filename, last.lineno)
        if isinstance(error, ModuleNotFoundError) and (home / f"{error.name}.py").is_file():
            fault = BrokenTask(f"{fault}. {_beside(error.name)}")
        raise fault from error


def _beside(name: str | None) -> str:
    return f"For a file beside it, say `from . import {name}`."


def _broken(error: BaseException, file: str, line: int | None) -> BrokenTask:
    return BrokenTask(f"{file}, line {line}: {type(error).__name__}: {error}")


def sources_of(task: type) -> list[Path]:
    return _sources(sys.modules[task.__module__])


def _sources(module: ModuleType) -> list[Path]:
    """A module's file, with those beside it if it is part of a package."""
    file = Path(module.__file__ or "")
    return list(file.parent.glob("*.py")) if module.__package__ else [file]


def _class_in(module: ModuleType, attribute: str) -> type[AnyTask]:
    tasks = {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Task) and value is not Task
    }
    own = [name for name, task in tasks.items() if task.__module__ == module.__name__]
    attribute = attribute or (own[0] if len(own) == 1 else "")
    if attribute not in tasks:
        cure = suggest(attribute, tasks) if tasks else "Define one."
        raise BrokenTask(
            f"{module.__file__}: it has no subclass of Task named {attribute!r}. {cure}"
        )
    task = tasks[attribute]
    if not is_built_in(task):
        home = sys.modules[task.__module__]
        installed = home.__package__ and not home.__name__.startswith("_yoked_task_")
        _foreign.update([folder_of(task)] if installed else _sources(home))
    if needs := list(lacking(task)):
        raise BrokenTask(f"{place_of(task)}: {attribute} needs {'; '.join(needs)}.")
    for ancestor in task.__mro__:
        if "screen_files" in vars(ancestor):
            declared_files(ancestor)
    return task
