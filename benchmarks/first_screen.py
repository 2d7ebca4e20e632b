"""How long 40 people who open the link together wait for their first screen.

Forty real browsers need far more than the server's two cores, so there are two figures: with the
browsers on this machine, and with the same requests replayed without drawing anything, which is
the server's share. Run: python benchmarks/first_screen.py
"""

import asyncio
import http.client
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from playwright.async_api import BrowserContext, async_playwright
from websockets.sync.client import connect

from tests.support.browser import launch
from tests.support.command import ROOT
from tests.support.server import Server

PEOPLE = 40
MOUNT = (ROOT / "pages/stage/mount.js").read_bytes().strip()
"""Streamlit has done its part when it has sent this."""

Visit = tuple[list[tuple[str, str, bytes | None]], list[bytes]]
"""A first visit's HTTP requests, and the messages that it sent over Streamlit's socket."""


async def open_link(context: BrowserContext, url: str) -> tuple[float, Visit]:
    page = context.pages[0]
    requests, messages = visit = [], []
    page.on("request", lambda r: requests.append((r.method, r.url, r.post_data_buffer)))
    page.on("websocket", lambda socket: socket.on("framesent", lambda m: messages.append(m)))
    began = time.perf_counter()
    await page.goto(url, timeout=300_000, wait_until="commit")
    await page.locator("#stage h1").wait_for(timeout=300_000)
    return time.perf_counter() - began, visit


async def in_browsers(url: str, people: int) -> list[tuple[float, Visit]]:
    async with async_playwright() as playwright, await launch(playwright) as browser:
        contexts = [await browser.new_context() for _ in range(people)]
        for context in contexts:
            await context.new_page()
        return await asyncio.gather(*(open_link(context, url) for context in contexts))


def replay(server: Server, visit: Visit) -> float:
    began = time.perf_counter()
    requests, messages = visit
    with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as client:
        for method, url, body in requests:
            if url.startswith(server.url):
                client.request(method, urlsplit(url).path, body, {"Accept-Encoding": "gzip"})
                client.getresponse().read()
    with connect(f"ws://127.0.0.1:{server.port}/_stcore/stream") as socket:
        socket.send(messages[0])
        while MOUNT not in socket.recv(timeout=120):
            pass
    return time.perf_counter() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        [(alone, visit)] = asyncio.run(in_browsers(server.url, 1))
        print(f"One browser, with a cold server: {alone:.1f} s, {len(visit[0])} requests")
        with ThreadPoolExecutor(PEOPLE) as pool:
            replayed = list(pool.map(lambda _: replay(server, visit), range(PEOPLE)))
        drawn = [wait for wait, _ in asyncio.run(in_browsers(server.url, PEOPLE))]
    for name, waits in (("replayed", replayed), ("in browsers on this machine", drawn)):
        print(f"{PEOPLE} together, {name}: median {median(waits):.1f} s, last {max(waits):.1f} s")


if __name__ == "__main__":
    main()
