"""Drives Firefox over WebDriver BiDi, which it serves itself on a port of the loopback."""

import json
import os
import time
from pathlib import Path
from typing import Any

import websocket  # type: ignore[import]

from browser import HEIGHT, PATIENCE, Browser, Point, find_program

PREFERENCES = {
    # No network.
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "browser.region.update.enabled": False,
    "telemetry.fog.test.localhost_port": -1,
    # No processes or work that the pages do not need.
    "accessibility.force_disabled": 1,
    "browser.formfill.enable": False,
    "browser.ml.enable": False,
    "browser.newtabpage.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.sessionhistory.max_total_viewers": 0,
    "browser.tabs.remote.separatePrivilegedContentProcess": False,
    "browser.translations.enable": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "extensions.enabledScopes": 1,
    "extensions.webextensions.remote": False,
    "fission.autostart": False,
    "general.smoothScroll": False,
    "media.rdd-process.enabled": False,
    "network.process.enabled": False,
    "places.history.enabled": False,
    "reader.parse-on-load.enabled": False,
    "sidebar.revamp": False,
    "signon.rememberSignons": False,
    "ui.caretBlinkTime": 0,
    # The user's wishes.
    "ui.prefersReducedMotion": 1,
    "ui.systemUsesDarkTheme": 1,
}
KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c", "End": "\ue010",
        "ArrowLeft": "\ue012", "ArrowRight": "\ue014"}


class Firefox(Browser):
    is_dark = True

    def __init__(self) -> None:
        program = find_program("firefox-esr", "firefox")
        super().__init__()
        profile = Path(self._profile.name)
        (profile / "user.js").write_text("".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
            for name, value in PREFERENCES.items()))
        self._start([program, "--headless", "--no-remote", "--profile", str(profile),
                     "--remote-debugging-port=0", "about:blank"],
                    env={**os.environ, "HOME": str(profile), "MOZ_CRASHREPORTER_DISABLE": "1",
                         "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"})
        self._socket = websocket.create_connection(
            self._await_address(profile / "WebDriverBiDiServer.json"), timeout=PATIENCE,
            suppress_origin=True, http_no_proxy=["*"], skip_utf8_validation=True)
        self._call("session.new", capabilities={})
        # In the first tab, the address bar keeps the focus.
        self._tab = self._call("browsingContext.create", type="tab")["context"]
        self._call("session.subscribe", contexts=[self._tab], events=[
            "log.entryAdded", "browsingContext.userPromptOpened", "network.beforeRequestSent"])

    def _await_address(self, note: Path) -> str:
        deadline = time.monotonic() + PATIENCE
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                return "ws://{ws_host}:{ws_port}/session".format(**json.loads(note.read_text()))
            except (FileNotFoundError, json.JSONDecodeError):
                time.sleep(0.05)
        raise RuntimeError("Firefox does not answer")

    def _send(self, message: dict[str, object]) -> None:
        self._socket.send(json.dumps(message))

    def _receive(self) -> Any:
        message = json.loads(self._socket.recv())
        if message.get("method") == "network.beforeRequestSent":
            self.requests.append(message["params"]["request"]["url"])
        elif message["type"] == "event":
            self.complaints.append(message["params"])
        return message

    def _load(self, address: str, width: int) -> None:
        self._call("browsingContext.setViewport", context=self._tab,
                   viewport={"width": width, "height": HEIGHT})
        self._call("browsingContext.navigate", context=self._tab, url=address, wait="complete")

    def _perform(self, **source: object) -> None:
        self._call("input.performActions", context=self._tab, actions=[source])

    def _strike(self, key: str) -> None:
        self._perform(type="key", id="keys", actions=[
            {"type": kind, "value": KEYS.get(key, key)} for kind in ("keyDown", "keyUp")])

    def _drag(self, path: list[Point], touch: bool) -> None:
        first, *rest = [{"type": "pointerMove", "x": x, "y": y} for x, y in path]
        kind = "touch" if touch else "mouse"
        self._perform(type="pointer", id=kind, parameters={"pointerType": kind}, actions=[
            first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}])

    def evaluate(self, expression: str) -> Any:
        # As JSON, which is far quicker than the protocol's own form of a value.
        reply = self._call(
            "script.evaluate", target={"context": self._tab}, awaitPromise=True,
            expression=f"(async () => JSON.stringify(await ({expression}) ?? null))()")
        if reply["type"] == "exception":
            raise RuntimeError(f"{expression}: {reply['exceptionDetails']['text']}")
        return json.loads(reply["result"]["value"])
