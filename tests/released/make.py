"""Lists the first release's public names in signatures.txt, and keeps what program.py gives there.

Run it as a script, with that release's checkout (commit 65e7309) as PYTHONPATH. A line of the list
is a module and its names. `=` marks an argument with a default, and `*` one that is keyword-only.
"""

import ast
import json
import tempfile
from importlib import import_module
from inspect import signature
from pathlib import Path
from runpy import run_path

from program import PARTS

import experiment

HERE, RELEASE = Path(__file__).parent, Path(experiment.__file__).parent.parent
# By its path, since `tests` is now the release's package.
released_database = run_path(HERE.parent / "record/format_1/__init__.py")["released_database"]


def arguments(function):
    found = [
        f"{'*' if p.kind is p.KEYWORD_ONLY else ''}{p.name}{'' if p.default is p.empty else '='}"
        for p in signature(function).parameters.values()
        if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]
    return f"({','.join(found)})"


def names(owner, body):
    for node in body:
        if isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            yield from (x.id for t in targets for x in ast.walk(t) if isinstance(x, ast.Name))
        elif isinstance(node, ast.FunctionDef):
            function = getattr(owner, node.name)
            yield node.name + (arguments(function) if callable(function) else "")
        elif isinstance(node, ast.ClassDef):
            made = getattr(owner, node.name)
            yield node.name + ("" if issubclass(made, Exception) else arguments(made))
            yield from (f"{node.name}.{name}" for name in public(made, node.body))


def public(owner, body):
    return [name for name in names(owner, body) if name[0] != "_" and name != "model_config"]


def lines():
    for part in ("analysis", "experiment", "pages", "yoked"):
        for file in sorted((RELEASE / part).rglob("*.py")):
            module = ".".join(file.relative_to(RELEASE).with_suffix("").parts)
            module = module.removesuffix(".__init__")
            body = ast.parse(file.read_text("utf-8")).body
            yield " ".join([module, *public(import_module(module), body)]) + "\n"


def result(part):
    with tempfile.TemporaryDirectory() as folder:
        return f'"{part.__name__}": {json.dumps(part(released_database(Path(folder, "yoked.db"))))}'


if __name__ == "__main__":
    (HERE / "signatures.txt").write_text("".join(lines()), "utf-8")
    (HERE / "expected.json").write_text("{\n" + ",\n".join(map(result, PARTS)) + "\n}\n", "utf-8")
