"""Drives Chromium over the DevTools protocol, on a pair of pipes."""

import fcntl
import json
import os
import select
from typing import Any

from browser import HEIGHT, PATIENCE, Browser, Point, find_program

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--disable-extensions",
         "--host-resolver-rules=MAP * ~NOTFOUND", "--disable-dev-shm-usage",
         "--disable-smooth-scrolling", "--remote-debugging-pipe",
         # Without these, a page opens in two thirds of the time.
         "--disable-features=BackForwardCache,RenderDocument,PaintHolding"]
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "End": 35, "ArrowLeft": 37,
             "ArrowRight": 39}


class Chromium(Browser):
    def __init__(self) -> None:
        # The first has no interface of its own to draw, and so takes the least time.
        program = find_program("chromium-headless-shell", "chromium", "chromium-browser",
                               "google-chrome")
        super().__init__()
        their_input, self._commands = os.pipe()
        self._replies, their_output = os.pipe()

        def hand_over_pipes() -> None:
            # By way of higher numbers, since either may be 3 or 4 already.
            ends = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 10)
                    for end in (their_input, their_output)]
            os.dup2(ends[0], 3)
            os.dup2(ends[1], 4)

        # Chromium refuses to start its sandbox as root.
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        self._start(
            [program, *FLAGS, *as_root, f"--user-data-dir={self._profile.name}", "about:blank"],
            close_fds=False, preexec_fn=hand_over_pipes)
        os.close(their_input)
        os.close(their_output)
        self._unread = b""
        self._session: dict[str, str] = {}
        self._loaded = False

        target = self._call("Target.createTarget", url="about:blank")["targetId"]
        self._session = self._call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self._call(f"{domain}.enable")
        self._call("Emulation.setEmulatedMedia", features=[
            {"name": "prefers-color-scheme", "value": "light"},
            {"name": "prefers-reduced-motion", "value": "reduce"}])

    def _send(self, message: dict[str, object]) -> None:
        os.write(self._commands, json.dumps({**message, **self._session}).encode() + b"\0")

    def _receive(self) -> Any:
        while b"\0" not in self._unread:
            ready = select.select([self._replies], [], [], PATIENCE)[0]
            if not ready or not (block := os.read(self._replies, 1 << 20)):
                raise RuntimeError("Chromium does not answer")
            self._unread += block
        text, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(text)
        method = message.get("method")
        if method in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded",
                      "Page.javascriptDialogOpening"):
            self.complaints.append(message["params"])
        elif method == "Network.requestWillBeSent":
            self.requests.append(message["params"]["request"]["url"])
        elif method == "Page.loadEventFired":
            self._loaded = True
        return message

    def _load(self, address: str, width: int) -> None:
        self._call("Emulation.setDeviceMetricsOverride", width=width, height=HEIGHT,
                   deviceScaleFactor=1, mobile=False)
        self._loaded = False
        self._call("Page.navigate", url=address)
        while not self._loaded:
            self._receive()

    def _strike(self, key: str) -> None:
        text = "\r" if key == "Enter" else key if len(key) == 1 else ""
        for kind in ("keyDown", "keyUp"):
            self._call("Input.dispatchKeyEvent", type=kind, key=key, text=text,
                       windowsVirtualKeyCode=KEY_CODES.get(key, 0))

    def _drag(self, path: list[Point], touch: bool) -> None:
        first, *rest = [{"x": x, "y": y} for x, y in path]
        if touch:
            for kind, points in [("touchStart", [first]), *[("touchMove", [at]) for at in rest],
                                 ("touchEnd", [])]:
                self._call("Input.dispatchTouchEvent", type=kind, touchPoints=points)
            return
        self._call("Input.dispatchMouseEvent", type="mouseMoved", **first)
        for kind, at in [("mousePressed", first), *[("mouseMoved", at) for at in rest],
                         ("mouseReleased", [first, *rest][-1])]:
            self._call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **at)

    def evaluate(self, expression: str) -> Any:
        reply = self._call("Runtime.evaluate", expression=expression, returnByValue=True,
                           awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{expression}: {reply['result'].get('description')}")
        return reply["result"].get("value")
