"""Sets up `.venv` from the pinned requirements, and runs something in it. It needs only Python.

python dev.py serve [OPTIONS]   any `yoked` command: serve, demo, run, compare, ...
python dev.py test [OPTIONS]    the tests, with pytest's options
python dev.py check             ruff, mypy and the import rules
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
CHECKS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
IN_PARALLEL = ("--numprocesses=3", "--dist=loadfile", "--no-loadscope-reorder")


def run(program: str, *arguments: str, cwd: Path | None = ROOT) -> None:
    """Runs one of the environment's programs, and ends this script if it fails."""
    with subprocess.Popen([str(PROGRAMS / program), *arguments], cwd=cwd) as process:
        try:
            process.wait()
        except KeyboardInterrupt:  # It got the Ctrl+C too: let it finish its last commit.
            process.wait()
    if process.returncode:
        sys.exit(process.returncode)


def install(requirements: str) -> None:
    """Installs the pins and the project, unless neither has changed since the last time."""
    wanted = b"".join((ROOT / name).read_bytes() for name in (requirements, "pyproject.toml"))
    stamp = VENV / f"installed-{hashlib.sha256(wanted + bytes(ROOT)).hexdigest()[:12]}"
    if stamp.exists():
        return
    print(
        f"Installing {requirements} into .venv. This takes a minute or two, once.", file=sys.stderr
    )
    if not any(VENV.glob("installed-*")):
        venv.create(VENV, with_pip=True)
    run(
        "python",
        "-m",
        "pip",
        "install",
        "--quiet",
        "--requirement",
        requirements,
        "--editable",
        ".",
    )
    stamp.touch()


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Yoked needs Python 3.11 or newer.")
    if not arguments:
        sys.exit(__doc__)
    install("requirements-dev.txt" if arguments[0] in ("test", "check") else "requirements.txt")
    if arguments[0] == "test":
        run("python", "-m", "pytest", *IN_PARALLEL, *arguments[1:])
    elif arguments[0] == "check":
        for check in CHECKS:
            run(*check)
    else:
        run("yoked", *arguments, cwd=None)


if __name__ == "__main__":
    main(sys.argv[1:])
