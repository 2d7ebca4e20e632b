"""How close many runs at once come to the rate that a server's delay allows.

    python benchmarks/model_runs.py [--parallel 64] [--delay 0.2] [--study standard]

The real `yoked run` plays whole lists, each as one growing conversation, against a stand-in on
loopback that waits a fixed time and says the same to everything. Each reply is committed before
the next request. The ideal rate is parallel / delay, and the measured one runs from the first
request to the last reply. The command's whole time, with its start and end, is given too.
"""

import argparse
import asyncio
import json
import re
import sqlite3
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

TARGET = 0.9
BODY = json.dumps(
    {"choices": [{"message": {"role": "assistant", "content": "PLAY R1"}, "finish_reason": "stop"}]}
).encode()
HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"


async def measure(db, options):
    """The times of the command's start, of each request and reply, and of its end."""
    moments = []

    async def serve(reader, writer):
        with closing(writer), suppress(asyncio.IncompleteReadError):
            while head := await reader.readuntil(b"\r\n\r\n"):
                await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
                moments.append(time.perf_counter())
                await asyncio.sleep(options.delay)
                writer.write(HEAD % len(BODY) + BODY)
                moments.append(time.perf_counter())

    async with await asyncio.start_server(serve, "127.0.0.1", 0, backlog=1024) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
        flags = {
            "--model": "stand-in",
            "--base-url": url,
            "--db": db,
            "--study": options.study,
            "--runs": options.parallel,
            "--parallel": options.parallel,
        }
        arguments = [str(part) for pair in flags.items() for part in pair]
        began = time.perf_counter()
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-m", "yoked", "run", *arguments
        )
        if await process.wait():
            sys.exit("yoked run failed")
        return began, moments, time.perf_counter()


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--parallel", type=int, default=64)
    parser.add_argument("--delay", type=float, default=0.2)
    parser.add_argument("--study", default="standard")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder) / "yoked.db"
        began, moments, ended = asyncio.run(measure(db, options))
        with closing(sqlite3.connect(db)) as connection:
            answered = "select count(*) from exchanges where outcome = 'answered'"
            (calls,) = connection.execute(answered).fetchone()
    if calls * 2 != len(moments):
        sys.exit(f"{len(moments) // 2} requests were served, but {calls} were stored")
    ideal = options.parallel / options.delay
    rate, overall = calls / (moments[-1] - moments[0]), calls / (ended - began)
    print(f"{calls:,} calls; the ideal is {ideal:.0f} a second, and the target {TARGET:.0%} of it")
    print(f"first request to last reply: {rate:.1f} a second, {rate / ideal:.1%}")
    print(f"the whole command:           {overall:.1f} a second, {overall / ideal:.1%}")


if __name__ == "__main__":
    main()
