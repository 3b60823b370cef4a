"""What the tests in a browser share. ANIMBUS_BROWSER is `chromium`, the default, or `firefox`."""

import functools
import json
import os
import subprocess
from typing import Any, Callable

from browser import Browser
from browser_chromium import Chromium
from browser_firefox import Firefox
from support import ROOT, ScratchTest

BROWSERS: dict[str, Callable[[], Browser]] = {"chromium": Chromium, "firefox": Firefox}
SAMPLES = ROOT / "samples"
PHONE = 390
# What is wider than its room. Only a graph may be.
CUT_OFF = """[...document.querySelectorAll('html, main :not(svg, svg *, .pane, select)')]
    .filter(e => e.clientWidth > 0 && e.scrollWidth > e.clientWidth + 1 && e.textContent)
    .map(e => e.outerHTML.slice(0, 100))"""


@functools.cache
def shared_browser() -> Browser:
    """One for all the tests of a process, since a start costs as much as a dozen pages."""
    return BROWSERS[os.environ.get("ANIMBUS_BROWSER", "chromium")]()


class PageTest(ScratchTest):
    browser: Browser
    _address = ""

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = shared_browser()

    def open(self, *arguments: object, width: int = 1280,
             **options: Any) -> "subprocess.CompletedProcess[str]":
        """Makes a page and opens it, once the page before has proved sound."""
        self.check_page()
        page = self.folder / f"{len(list(self.folder.iterdir()))}.html"
        result = self.animbus(*arguments, "--format", "html", "-o", page, **options)
        self._address = page.as_uri()
        self.browser.open(page, width)
        return result

    def tearDown(self) -> None:
        self.check_page()

    def check_page(self) -> None:
        """What must hold of every page, whatever was done to it."""
        if not self._address:
            return
        self.browser.settle()
        self.assertNotRegex(self.browser.each("main", "e.innerHTML")[0],
                            r"NaN|undefined|Infinity|\[object")
        self.assertEqual(self.browser.evaluate(CUT_OFF), [])
        self.assertEqual(self.browser.complaints, [])
        self.assertEqual([address for address in self.browser.requests
                          if address != self._address and not address.startswith("data:")], [])

    def set_value(self, selector: str, value: object) -> None:
        self.browser.each(selector, f"""(e.value = {json.dumps(value)},
            ['input', 'change'].map(it => e.dispatchEvent(new Event(it, {{bubbles: true}}))))""")
