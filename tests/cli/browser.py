"""A headless browser as a user works it. Each kind of browser supplies its own protocol."""

import abc
import atexit
import contextlib
import json
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import Any

PATIENCE = 120
HEIGHT = 800

Point = tuple[int, int]


def find_program(*names: str) -> str:
    for name in names:
        if path := shutil.which(name):
            return path
    raise RuntimeError(f"the browser tests need one of these on PATH: {', '.join(names)}")


class Browser(abc.ABC):
    """One tab, open until Python exits. `complaints` and `requests` are of the latest page."""

    # Firefox cannot change its theme as it runs, so each browser tries one of the two.
    is_dark = False
    _process: "subprocess.Popen[bytes]"

    def __init__(self) -> None:
        self._profile = tempfile.TemporaryDirectory(prefix="animbus-", ignore_cleanup_errors=True)
        self._last_id = 0
        self.complaints: list[Any] = []
        self.requests: list[str] = []

    @abc.abstractmethod
    def _send(self, message: dict[str, object]) -> None:
        pass

    @abc.abstractmethod
    def _receive(self) -> Any:
        """The next message, after noting any complaint or request that it tells of."""

    @abc.abstractmethod
    def _load(self, address: str, width: int) -> None:
        pass

    @abc.abstractmethod
    def _strike(self, key: str) -> None:
        pass

    @abc.abstractmethod
    def _drag(self, path: list[Point], touch: bool) -> None:
        """Presses at the first point, and lets go at the last."""

    @abc.abstractmethod
    def evaluate(self, expression: str) -> Any:
        pass

    def _start(self, command: list[str], **options: Any) -> None:
        self._process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL, start_new_session=True, **options)
        atexit.register(self._stop)

    def _stop(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._profile.cleanup()

    def _call(self, method: str, **parameters: object) -> Any:
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": parameters})
        while (reply := self._receive()).get("id") != self._last_id:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply}")
        return reply["result"]

    def open(self, page: Path, width: int = 1280) -> None:
        self.complaints, self.requests = [], []
        self._load(page.as_uri(), width)
        self.settle()

    def settle(self) -> None:
        """Waits until what the page has put off to its next frames is drawn."""
        self.evaluate(
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done())))")

    def each(self, selector: str, expression: str) -> Any:
        """The value of `expression` for each element `e` that matches."""
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(e => {expression})")

    def texts(self, selector: str) -> Any:
        return self.each(selector, "e.textContent")

    def press(self, *keys: str, on: str | None = None) -> None:
        """Presses keys in turn, after moving the focus to the element `on`."""
        if on is not None:
            self.evaluate(f"document.querySelector({json.dumps(on)}).focus()")
        for key in keys:
            self._strike(key)
        self.settle()

    def click(self, selector: str, touch: bool = False) -> None:
        self._drag([self._middle_of(selector)], touch)
        self.settle()

    def drag(self, selector: str, right: int, down: int, touch: bool = False) -> None:
        x, y = self._middle_of(selector)
        self._drag([(x + right * i // 3, y + down * i // 3) for i in range(4)], touch)
        self.settle()

    def _middle_of(self, selector: str) -> Point:
        """Of the first element that matches, once it is in sight."""
        element = f"document.querySelector({json.dumps(selector)})"
        self.evaluate(f"{element}.scrollIntoView({{block: 'center', inline: 'center'}})")
        self.settle()
        box = self.evaluate(f"{element}.getBoundingClientRect().toJSON()")
        return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
