import asyncio
from concurrent.futures import ThreadPoolExecutor

from tests.support.crowd import crash_repeatedly
from tests.support.server import Server


def test_killing_the_server_under_load_loses_and_doubles_nothing(tmp_path):
    # On a thread of its own, because Playwright keeps an event loop running on this one.
    with Server(tmp_path) as server, ThreadPoolExecutor(1) as thread:
        found = thread.submit(asyncio.run, crash_repeatedly(server, 20, kills=3, seed=1)).result()
    assert found.pop("acknowledged") >= 60
    assert found.pop("requests_cut_off") >= 20
    assert found == {
        "lost": 0,
        "changed": 0,
        "doubled": 0,
        "unacknowledged": 0,
        "integrity": "ok",
        "resumed": 20,
    }
