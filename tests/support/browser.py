"""Headless Chromium, which reaches nothing but this machine."""

import os
import shutil

import pytest
from selenium import webdriver

PHONE = (390, 844)
WALL = (1920, 945)
_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--host-resolver-rules=MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


class Browser(webdriver.Chrome):
    """A headless Chromium that accepts the tests' certificates, and keeps errors for `get_log`."""

    def __init__(self):
        program = shutil.which("chromium")
        driver = shutil.which("chromedriver")
        if not (program and driver):
            pytest.fail("These tests need Debian's chromium and chromium-driver.")
        options = webdriver.ChromeOptions()
        options.binary_location = program
        options.accept_insecure_certs = True
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        for flag in (*_FLAGS, *(["--no-sandbox"] if os.geteuid() == 0 else [])):
            options.add_argument(flag)
        super().__init__(options, webdriver.ChromeService(driver))

    def show(self, url, size, *, scheme="light", scripts=True):
        """Open a page at a lobby's `ws://` or `wss://` address, in a window of that size."""
        width, height = size
        window = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", window)
        self.execute_cdp_cmd("Emulation.setScrollbarsHidden", {"hidden": size == PHONE})
        colours = {"name": "prefers-color-scheme", "value": scheme}
        self.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [colours]})
        self.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        self.get(url.replace("ws", "http", 1))

    def value(self, expression):
        return self.execute_script(f"return {expression}")

    @property
    def text(self):
        return self.value("document.body.innerText")
