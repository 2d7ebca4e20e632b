"""500 participants answer every 2 s while a researcher keeps reloading the overview.

It reports the wait for an acknowledgement, the server's memory, and the error of response times
beside jsPsych's, idle and under that load. Run: python benchmarks/full_room.py
With `--release`, the first release's own benchmark follows, for comparison.
"""

import asyncio
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import get_context
from multiprocessing.queues import Queue
from multiprocessing.synchronize import Event
from pathlib import Path
from statistics import mean, quantiles, stdev
from types import SimpleNamespace

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import peers
from tests.support.browser import Stage, launch, settle, sign_in
from tests.support.command import yoked
from tests.support.crowd import Member, audit, keep_answering
from tests.support.observer import OBSERVER
from tests.support.server import Server

PEOPLE, EVERY, SECONDS, KEY_PRESSES = 500, 2.0, 120, 60


def crowd(port: int, ready: Event, stop: Event, results: Queue) -> None:
    """Runs in a process of its own, so that driving a browser does not delay its clock."""

    async def run() -> None:
        members = [Member(port, n) for n in range(PEOPLE)]
        await asyncio.gather(*(member.start() for member in members))
        for n, member in enumerate(members):  # so that every task is being played from the start
            for _ in range(n % 10 * 20):
                await member.answer()
            member.waits.clear()
        ready.set()
        await keep_answering(members, stop, EVERY)
        results.put([SimpleNamespace(waits=m.waits, acknowledged=m.acknowledged) for m in members])

    asyncio.run(run())


def press_keys(page: Page, selector: str, key: str) -> list[float]:
    """The observer's times for a run of key presses, each at a random phase of the frame."""
    page.evaluate(OBSERVER, selector)
    chance = random.Random(1)
    while page.evaluate("observed.length") < KEY_PRESSES:
        time.sleep(chance.uniform(0.1, 0.2))
        page.keyboard.press(key if page.locator(".choice, .stimulus").count() else "Enter")
        page.wait_for_function("window.onScreen")
    return page.evaluate("observed")


def timing_errors(browser: Browser, server: Server) -> dict[str, list[float]]:
    name = f"timed-{time.time_ns()}"
    with browser.new_context() as context:
        page = context.new_page()
        Stage(page, f"{server.url}?id={name}", handover=True).consent()
        observed = press_keys(page, "#stage > main > *", "1")
        stored = server.rows(
            "select rt_ms from responses join recruits using (session) "
            "where recruitment_id = ? and step > 0 order by step",
            name,
        )
        ours = [rt - seen for (rt,), seen in zip(stored, observed, strict=True)]
        page.goto(peers.jspsych_page().as_uri())
        page.locator(".stimulus").wait_for()
        observed = press_keys(page, ".stimulus", "1")
        logged = page.evaluate("jsPsych.data.get().select('rt').values")[1:]
        theirs = [rt - seen for rt, seen in zip(logged, observed, strict=True)]
    return {"Yoked": ours, "jsPsych": theirs}


def report_timing(when: str, errors: dict[str, list[float]]) -> None:
    for name, error in errors.items():
        print(f"RT error, {when}, {name}: mean {mean(error):+.3f} ms, SD {stdev(error):.3f} ms")


@contextmanager
def memory_samples(server: Server) -> Iterator[list[int]]:
    """Resident bytes of the server and its workers together, five times a second."""
    samples: list[int] = []
    done = threading.Event()

    def sample() -> None:
        main = psutil.Process(server.process.pid)
        while not done.wait(0.2):
            samples.append(sum(p.memory_info().rss for p in [main, *main.children(recursive=True)]))

    thread = threading.Thread(target=sample)
    thread.start()
    try:
        yield samples
    finally:
        done.set()
        thread.join()


def under_load(browser: Browser, server: Server) -> None:
    dashboard = browser.new_page()
    sign_in(dashboard, server)
    spawn = get_context("spawn")
    ready, stop, results = spawn.Event(), spawn.Event(), spawn.Queue()
    spawn.Process(target=crowd, args=(server.port, ready, stop, results), daemon=True).start()
    assert ready.wait(600), "the crowd did not start"
    began, reloads = time.monotonic(), 0
    with memory_samples(server) as samples:
        report_timing("under load", timing_errors(browser, server))
        while time.monotonic() - began < SECONDS:
            dashboard.reload()
            dashboard.locator(".js-plotly-plot").first.wait_for(timeout=120_000)
            settle(dashboard)
            reloads += 1
            time.sleep(5)
        stop.set()
    members = results.get(timeout=60)
    waits = [1000 * wait for member in members for wait in member.waits]
    cuts = quantiles(waits, n=100)
    print(
        f"{len(waits)} responses in {time.monotonic() - began:.0f} s, {reloads} overview reloads: "
        f"median {cuts[49]:.1f} ms, 95% {cuts[94]:.1f} ms, 99% {cuts[98]:.1f} ms, "
        f"worst {max(waits):.0f} ms; peak memory {max(samples) / 1e6:.0f} MB"
    )
    found = audit(server, members)
    print({name: found[name] for name in ("acknowledged", "lost", "doubled", "integrity")})


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        for baseline in ("random", "oracle"):
            yoked("run", "--baseline", baseline, cwd=folder)
        with Server(Path(folder)) as server, launch(playwright) as browser:
            report_timing("idle", timing_errors(browser, server))
            under_load(browser, server)
    if "--release" in sys.argv:
        print(f"{peers.RELEASE}:", flush=True)
        code = peers.first_release()
        variables = os.environ | {"PYTHONPATH": str(code)}
        subprocess.run([sys.executable, "benchmarks/full_room.py"], cwd=code, env=variables)


if __name__ == "__main__":
    main()
