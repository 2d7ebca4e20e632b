"""Installs the programs that Yoked is measured beside, from their registries, into a cache."""

import os
import shutil
import subprocess
import tempfile
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
CACHE = Path(tempfile.gettempdir()) / "yoked-peers"
OTREE = "otree==6.0.15"
JSPSYCH = ["jspsych@8.3.0", "@jspsych/plugin-html-keyboard-response@2.2.0"]


def otree_programs() -> Path:
    """The folder that holds the `otree` command."""
    programs = CACHE / "otree" / ("Scripts" if os.name == "nt" else "bin")
    if not shutil.which("otree", path=programs):
        venv.create(programs.parent, with_pip=True)
        subprocess.run([programs / "python", "-m", "pip", "install", "-q", OTREE], check=True)
    return programs


def jspsych_page() -> Path:
    folder = CACHE / "jspsych"
    if not (folder / "node_modules").exists():
        folder.mkdir(parents=True, exist_ok=True)
        npm = shutil.which("npm") or "npm"
        subprocess.run([npm, "install", "--silent", "--prefix", folder, *JSPSYCH], check=True)
    return Path(shutil.copy(HERE / "jspsych.html", folder))
