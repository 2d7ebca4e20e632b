"""Drives Firefox through geckodriver, since Playwright can drive only its own build of it."""

import shutil
import socket
from contextlib import contextmanager

from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService


def find_firefox():
    """The paths of Firefox and geckodriver, or None if either is not on PATH."""
    paths = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    return paths if all(paths) else None


@contextmanager
def firefox():
    browser, driver = find_firefox()
    # All but loopback traffic goes to a proxy that does not listen, so nothing leaves the machine.
    with socket.socket() as nowhere:
        nowhere.bind(("127.0.0.1", 0))
        options = FirefoxOptions()
        options.binary_location = browser
        options.add_argument("-headless")
        # The driver's wait for a page can hang if the page moves on, as a participant's does.
        options.page_load_strategy = "none"
        preferences = {
            "network.proxy.type": 1,
            "network.proxy.failover_direct": False,
            "network.proxy.allow_bypass": False,
            "network.dns.disabled": True,
            "network.trr.mode": 5,
        }
        for scheme in ("http", "ssl"):
            preferences[f"network.proxy.{scheme}"] = "127.0.0.1"
            preferences[f"network.proxy.{scheme}_port"] = nowhere.getsockname()[1]
        for name, value in preferences.items():
            options.set_preference(name, value)
        # Given the driver's path, Selenium does not start its manager, which would download one.
        with Firefox(options, FirefoxService(driver)) as session:
            yield session
