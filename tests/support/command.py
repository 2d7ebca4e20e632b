"""Runs the `yoked` command as a user would."""

import os
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory, gettempdir
from urllib.parse import urlsplit

from filelock import FileLock

from tests.support.forking import COMMAND, start

ROOT = Path(__file__).resolve().parents[2]
ONE_SENTENCE = ["--extra-body", r'{"stop": ["\n", "."]}', "--max-tokens", 200]
"""Keeps a tiny model from rambling until it is cut off."""


def turn_at(url):
    """The model server remembers one conversation. If two alternate, every call reads its whole
    conversation again, which takes up to a minute."""
    return FileLock(Path(gettempdir(), f"yoked-model-{urlsplit(url).port}.lock"))


def environment(**extra):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("OPENAI_", "YOKED_"))}
    return {**inherited, "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", **extra}


def yoked(*arguments, cwd, succeeds=True, **variables):
    """The finished process. It must succeed, or with `succeeds=False` refuse cleanly."""
    command = [*COMMAND, *map(str, arguments)]
    with TemporaryDirectory() as folder:
        files = Path(folder, "out"), Path(folder, "err")
        process = start(command, cwd, environment(**variables), *files)
        try:
            status = process.wait(300)
        finally:
            process.kill()
        done = CompletedProcess(command, status, *(file.read_text("utf-8") for file in files))
    assert "Traceback" not in done.stderr, done.stderr
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    return done
