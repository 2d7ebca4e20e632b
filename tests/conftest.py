"""Settings and fixtures for every test."""

import os

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from tests.support.browser import DESKTOP, PHONE, find_chromium, launch

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def browser():
    """One Chromium for all tests. Without it they skip, except in CI, where they fail."""
    if find_chromium() is None:
        reason = "Chromium is not on PATH, and YOKED_CHROMIUM does not name a browser"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def new_page(browser):
    """Opens a page in a browser profile of its own. A script error there fails the test."""
    contexts, errors = [], []

    def open_page(device=DESKTOP):
        contexts.append(browser.new_context(**device))
        contexts[-1].set_default_timeout(60_000)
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


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.browser)
