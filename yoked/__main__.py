"""Starts the `yoked` command, with settings that must be made before the libraries load."""

import gc
import os
import sys


def main() -> None:
    # The matrices are small, and threads that wait for more of them keep other cores busy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Its own holds 15 MB spare.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # It looks in every package.
    # Loading and analysing make millions of objects and few cycles, so look for cycles less often.
    gc.set_threshold(20_000)
    if sys.argv[1:2] == ["compare"]:  # It holds nearly all that it makes until it ends, soon after.
        gc.disable()
    from yoked import cli

    try:
        cli.main()
    finally:
        gc.freeze()  # Spares the collection that Python makes as it exits.


if __name__ == "__main__":
    main()
