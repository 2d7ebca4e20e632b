"""Runs the `yoked` command as a user would."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMAND = [sys.executable, "-m", "yoked"]
ONE_SENTENCE = ["--extra-body", r'{"stop": ["\n", "."]}', "--max-tokens", 200]
"""Keeps a tiny model from rambling until it is cut off."""


def environment(**extra):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("OPENAI_", "YOKED_"))}
    return {**inherited, "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", **extra}


def yoked(*arguments, cwd, succeeds=True, **variables):
    """The finished process. It must succeed, or with `succeeds=False` refuse cleanly."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=cwd,
        env=environment(**variables),
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    return done
