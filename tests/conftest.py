"""Settings and fixtures for every test."""

import asyncio
import gc
import os

import pytest
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import DESKTOP, PHONE, find_chromium, launch, new_context
from tests.support.command import turn_at

# As the `yoked` command does, and for its reasons.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(20_000)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
expect.set_options(timeout=60_000)  # It does not take the time-out of its page.


@pytest.fixture(scope="session")
def browser():
    """One Chromium for all tests. Without it they skip, except in CI, where they fail."""
    if find_chromium() is None:
        reason = "Chromium is not on PATH, and YOKED_CHROMIUM does not name a browser"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with sync_playwright() as playwright:
        yield launch(playwright, light=True)


@pytest.fixture(autouse=True)
def no_running_loop(request):
    """Playwright leaves its event loop marked as running, which `asyncio.run` refuses."""
    if "browser" in request.fixturenames:
        yield
        return
    playwrights = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    yield
    asyncio._set_running_loop(playwrights)


@pytest.fixture
def new_page(browser):
    """Opens a page in a browser profile of its own. A script error there fails the test."""
    contexts, errors = [], []

    def open_page(device=DESKTOP):
        contexts.append(new_context(browser, device))
        contexts[-1].on("weberror", lambda problem: errors.append(problem.error))
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def phone(new_page):
    return new_page(PHONE)


@pytest.fixture
def real_model():
    """The arguments of `yoked run` for a real model on a real server."""
    url, model = os.environ.get("YOKED_TEST_MODEL_URL"), os.environ.get("YOKED_TEST_MODEL")
    if not (url and model):
        reason = "YOKED_TEST_MODEL_URL and YOKED_TEST_MODEL do not name a chat server and its model"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with turn_at(url):
        yield ["run", "--base-url", url, "--model", model, "--runs", 1, "--temperature", 0]


def pytest_collection_modifyitems(items):
    for item in items:
        for needed in {"browser", "real_model"}.intersection(item.fixturenames):
            item.add_marker(needed)
    # The slow files start first, so that no worker is left to finish one alone.
    slow = {item.path for item in items if "browser" in item.fixturenames}
    slowest = {item.path for item in items if "real_model" in item.fixturenames}
    starting = {item.path for item in items if {"Server", "yoked"} & vars(item.module).keys()}
    items.sort(key=lambda item: [item.path not in files for files in (slowest, slow, starting)])


def pytest_collection_finish():
    gc.freeze()  # The modules and tests live to the end, and need not be searched for cycles.
