"""Starts Chromium, Firefox or WebKit on a machine of a `Lan`, under Selenium. Each driver listens on its machine."""

import shutil
import socket
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.remote_connection import RemoteConnection

from tests.support.browsers.namespaces import inside
from tests.support.processes import DEADLINE_SECONDS, wait_until

PROGRAMS = {
    "chromium": ("chromium", "chromedriver"),
    "firefox": ("firefox-esr", "geckodriver"),
    "webkit": ("WebKitWebDriver", "Xvfb"),
}
_PORT = 4444


class _Connection(RemoteConnection):
    def __init__(self, machine):
        super().__init__(client_config=ClientConfig(f"http://127.0.0.1:{_PORT}", timeout=2 * DEADLINE_SECONDS))
        self._machine = machine
        self.add_command("cdp", "POST", "/session/$sessionId/goog/cdp/execute")
        self.add_command("log", "POST", "/session/$sessionId/se/log")

    def execute(self, command, params):
        with inside(self._machine):
            return super().execute(command, params)


def _connect(machine, options):
    def listening():
        with inside(machine), socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", _PORT)) == 0

    wait_until(listening, "the browser's driver")
    driver = webdriver.Remote(_Connection(machine), options=options)
    driver.set_page_load_timeout(DEADLINE_SECONDS)
    return driver


def chromium(processes, machine, size, touch, language="en", storage=True):
    processes.spawn(*machine.prefix, "chromedriver", f"--port={_PORT}")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "no-sandbox", "no-proxy-server", "disable-gpu", "disable-dev-shm-usage", "mute-audio"):
        options.add_argument(f"--{flag}")
    options.add_argument(f"--accept-lang={language}")
    metrics = {"width": size[0], "height": size[1], "pixelRatio": 1, "touch": touch, "mobile": touch}
    options.add_experimental_option("mobileEmulation", {"deviceMetrics": metrics})
    if not storage:
        options.add_experimental_option("prefs", {"profile.default_content_setting_values.cookies": 2})
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE", "performance": "ALL"})
    return _connect(machine, options)


def firefox(processes, machine, size):
    processes.spawn(*machine.prefix, "geckodriver", "--port", _PORT)
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("-headless")
    options.set_preference("network.proxy.type", 0)
    options.web_socket_url = False
    driver = _connect(machine, options)
    driver.set_window_size(*size)
    return driver


def webkit(processes, machine, size):
    screen = processes.spawn(*machine.prefix, "Xvfb", "-displayfd", 1, "-nolisten", "tcp", "-nolisten", "unix")
    display = wait_until(lambda: screen.stdout.strip(), lambda: f"a display from {screen}")
    env = {"DISPLAY": f":{display}", "HOME": processes.folder, "WEBKIT_DISABLE_COMPOSITING_MODE": 1}
    processes.spawn(*machine.prefix, "WebKitWebDriver", f"--port={_PORT}", env=env)
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
    options.add_argument("--automation")
    return _connect(machine, options)
