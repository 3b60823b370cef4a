"""What holds of a report and a replay alike, in a browser."""

import os
import unittest

from awkward_names import NAMES, awkward_scene, shown
from browser_support import PHONE, SAMPLES, PageTest
from test_premises import GUESS, LOST, LostClipTest
from unity_support import FILE

DANCE = SAMPLES / "dance.yaml"


class CommonTest(PageTest):
    def test_names_are_text(self):
        scene = self.write("<i>.yaml", awkward_scene())
        for command in ("sim", "trace"):
            self.open(command, scene, width=PHONE)
            self.browser.each(".more", "e.click()")
            text = self.browser.evaluate("document.querySelector('main').textContent")
            for name in NAMES:
                self.assertIn(shown(name), text)
            self.assertTrue(self.browser.evaluate("document.title").startswith("</title></script>"))
            self.set_value(".viewer input", NAMES[2])
            self.assertIn(NAMES[2], self.browser.texts(".caption p")[0])
            self.assertEqual(len(self.browser.texts("script, img")), 2)

    def test_the_policy_allows_no_other_script(self):
        self.open("sim", DANCE, "--runs=1000")
        refused = self.browser.evaluate("""new Promise(done => {
            addEventListener('securitypolicyviolation', event => done(event.effectiveDirective));
            document.body.append(Object.assign(
                document.createElement('script'), {textContent: 'window.ran = true'}));
            if (window.ran) done('nothing');
        })""")
        self.assertEqual(refused, "script-src-elem")
        self.browser.settle()
        self.browser.complaints.clear()

    def test_an_error_in_a_page_is_heard(self):
        self.open("sim", DANCE, "--runs=1", status=None)
        self.browser.each("main", "e.addEventListener('click', () => e.missing())")
        self.browser.click("h1")
        self.assertIn("e.missing is not a function", str(self.browser.complaints))
        self.browser.complaints.clear()

    def test_without_graphviz_the_rest_works_and_says_what_is_missing(self):
        for command, part in (("sim", ".bin"), ("trace", ".actor")):
            result = self.open(command, DANCE, env={**os.environ, "PATH": str(self.folder)})
            self.assertIn("install the package `graphviz`", result.stderr)
            self.assertIn("install the package graphviz", self.browser.texts(".notice")[0])
            self.assertTrue(self.browser.texts(part))

    def test_runs_at_the_extremes(self):
        instant = "tickets: {t: {roads: d}}\ndepots: {d: }\n"
        stillborn = instant + "scenarios: {s: {set: {integrity: 0}}}"
        for text in (instant, stillborn):
            for command in ("sim", "trace"):
                self.open(command, self.write("a.yaml", text))
        endless = "tickets: {t: {roads: s}}\nstages: {s: {phases: {p: }}}"
        self.open("trace", self.write("a.yaml", endless), "--max-loops=30000")
        self.assertIn("which lasts 30,000 s", self.browser.texts(".notice")[0])

    def test_the_theme_is_that_of_the_system(self):
        self.open("trace", DANCE)
        self.assertEqual(self.browser.each("body", "getComputedStyle(e).backgroundColor"),
                         ["rgb(16, 19, 25)" if self.browser.is_dark else "rgb(246, 247, 249)"])


class PremisesTest(PageTest, LostClipTest):
    def test_pages_open_with_the_idle_scene_and_mark_the_guess(self):
        for command in ("trace", "sim"):
            self.open(command, FILE, "--max-time", 5)
            self.assertRegex(self.browser.texts("main > :nth-child(2)")[0],
                             "^Nothing drives this scene: try --random-player")
            self.assertRegex(self.browser.texts(".premises li")[0], f"{GUESS}.*{LOST}")
            self.assertEqual(self.browser.texts(".node:has(.assumed) .name"), [LOST])
        self.assertEqual(self.browser.texts("td:has(.assumed) code"), [LOST])


if __name__ == "__main__":
    unittest.main()
