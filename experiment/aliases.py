"""Keeps the imports of released programs working, without taking a name from a lab.

Installed, `experiment` is `yoked.experiment`, and so on. The short names still lead there wherever
nothing else has them, and whatever has moved or been renamed is found under its old name too.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import wraps
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from inspect import getmembers, isfunction, signature
from operator import attrgetter
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from experiment.released_names import FIELDS, KEYWORDS, MOVED, RENAMED, TUPLES

PARTS = ("analysis", "app", "experiment", "pages")
_HOME = Path(__file__).resolve().parent.parent
PREFIX = __name__.removesuffix("experiment.aliases")
"""`yoked.` where it is installed, and nothing in a checkout."""

_ADAPTED = {*RENAMED, *KEYWORDS, *FIELDS, *TUPLES}


class _Alias(Loader):
    def __init__(self, target: str) -> None:
        self._target = target

    def exec_module(self, module: ModuleType) -> None:
        # The very same module: a second copy would have classes of its own.
        sys.modules[module.__name__] = import_module(self._target)


class _WithOldNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        short = self.name.removeprefix(PREFIX)
        renamed = RENAMED.get(short, {})

        def old_name(name: str) -> object:
            if name not in renamed:
                raise AttributeError(f"module {self.name!r} has no attribute {name!r}")
            # The wheel's build rewrites only those that are written out in full.
            now = renamed[name]
            return resolve_name(now if now.startswith("yoked.") else PREFIX + now)

        if self.path:
            super().exec_module(module)
        vars(module).setdefault("__getattr__", old_name)
        if short in KEYWORDS:
            _accept_old_keywords(module, KEYWORDS[short])
        for name, fields in FIELDS.get(short, {}).items():
            _accept_old_fields(getattr(module, name), fields)
        for name, order in TUPLES.get(short, {}).items():
            _act_as_tuple(getattr(module, name), tuple(order.split()))


def _accept_old_keywords(module: ModuleType, keywords: Mapping[str, str]) -> None:
    for name, function in getmembers(module, isfunction):
        if function.__module__ == module.__name__ and not name.startswith("_"):
            parameters = signature(function).parameters
            if renamed := {old: new for old, new in keywords.items() if new in parameters}:
                setattr(module, name, _renaming(function, renamed))


def _accept_old_fields(record: Any, fields: Mapping[str, str]) -> None:
    for old, new in fields.items():
        if not hasattr(record, old):
            setattr(record, old, property(attrgetter(new)))
    if issubclass(record, tuple):
        record.__new__ = staticmethod(_renaming(record.__new__, fields))
        record._replace = _renaming(record._replace, fields)
    else:
        record.__init__ = _renaming(record.__init__, fields)


def _act_as_tuple(record: Any, fields: tuple[str, ...]) -> None:
    values = attrgetter(*fields)
    record.__iter__ = lambda self: iter(values(self))
    record.__getitem__ = lambda self, at: values(self)[at]
    record.__len__ = lambda self: len(fields)
    record._asdict = lambda self: dict(zip(fields, self, strict=True))
    record._fields, record._replace = fields, replace


def _renaming(function: Callable[..., object], renamed: Mapping[str, str]) -> Callable[..., object]:
    @wraps(function)
    def call(*args: object, **kwargs: object) -> object:
        # The old name wins, since `dataclasses.replace` adds the new one with the former value.
        for old, new in renamed.items():
            if old in kwargs:
                kwargs[new] = kwargs.pop(old)
        return function(*args, **kwargs)

    return call


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        real = _real_name(name)
        short = name.removeprefix(PREFIX)
        if real == name and short in _ADAPTED and not _is_a_labs(name, path):
            spec = PathFinder.find_spec(name, path) or ModuleSpec(name, None)
            spec.loader = _WithOldNames(name, spec.origin or "")
            return spec
        if real == name or _is_a_labs(name, path) or find_spec(real) is None:
            return None
        return ModuleSpec(name, _Alias(real))


def _real_name(name: str) -> str:
    short = name.removeprefix("yoked.")
    if short.partition(".")[0] not in PARTS:
        return MOVED.get(name, name)
    now = MOVED.get(short, short)
    return now if now.startswith("yoked.") else PREFIX + now


def _is_a_labs(name: str, path: Sequence[str] | None) -> bool:
    """A folder without an `__init__.py` keeps what it holds, and leaves the other names to us."""
    package = sys.modules.get(name.partition(".")[0])
    if file := getattr(package, "__file__", None):
        return not _is_ours(file)
    others = (finder for finder in sys.meta_path if not isinstance(finder, _Finder))
    found = next(filter(None, (finder.find_spec(name, path) for finder in others)), None)
    return found is not None and not (found.origin and _is_ours(found.origin))


def _is_ours(file: str) -> bool:
    return Path(file).resolve().is_relative_to(_HOME)


def install() -> None:
    sys.meta_path.insert(0, _Finder())
