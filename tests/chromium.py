"""A headless Chromium, driven through its DevTools protocol on a pipe."""

import json
import os
import shutil
import subprocess
import tempfile
import threading
from contextlib import contextmanager

import pytest

from crosscheck.browser import QUIET

PATIENCE_S = 120


class Tab:
    def __init__(self, browser):
        self._browser, self._unread, self._calls, self._session = browser, b"", 0, {}
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def _next(self):
        while b"\0" not in self._unread:
            chunk = self._browser.stdout.read1()
            assert chunk, "Chromium stopped"
            self._unread += chunk
        message, _, self._unread = self._unread.partition(b"\0")
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        self._calls += 1
        request = {"id": self._calls, "method": method, "params": params, **self._session}
        self._browser.stdin.write(json.dumps(request).encode() + b"\0")
        self._browser.stdin.flush()
        while (reply := self._next()).get("id") != self._calls:
            pass
        assert "result" in reply, reply
        return reply["result"]

    def heard(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, file):
        self.events.clear()
        self.call("Page.navigate", url=file.as_uri())
        while not self.heard("Page.loadEventFired"):
            self._next()

    def value(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def each(self, selector, expression="it.textContent"):
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map(it => {expression})")

    def drag(self, start, end):
        for kind, (x, y) in (("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)


@contextmanager
def started():
    if os.name == "nt" or not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    flags = ["--headless", "--disable-gpu", "--no-first-run", "--remote-debugging-pipe", "--window-size=1200,900"]
    flags += [*QUIET, *["--no-sandbox"] * (os.geteuid() == 0)]  # It will not start as root with one.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        # It reads requests from descriptor 3, and answers on 4.
        command = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 1>&2', "sh", *flags, f"--user-data-dir={profile}"]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as browser:
            watchdog = threading.Timer(PATIENCE_S, browser.terminate)
            watchdog.start()
            try:
                yield Tab(browser)
            finally:
                watchdog.cancel()
                browser.terminate()
