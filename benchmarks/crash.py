"""Kills the server at 50 random moments under load, and audits the file.

Run: python benchmarks/crash.py
"""

import asyncio
import tempfile
from pathlib import Path

from tests.support.crowd import crash_repeatedly
from tests.support.server import Server

PEOPLE, KILLS = 100, 50

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        found = asyncio.run(crash_repeatedly(server, PEOPLE, KILLS, seed=1))
    print(f"{PEOPLE} participants answering without pause, {KILLS} kills: {found}")
