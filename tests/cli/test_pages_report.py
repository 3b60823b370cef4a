"""The page of `sim` and `solve`, in a browser."""

import json
import unittest

from browser_support import SAMPLES, PageTest
from test_measures import DUEL, NOVICE

DANCE = SAMPLES / "dance.yaml"


class ReportTest(PageTest):
    def test_a_point_of_a_sweep_shows_its_own_params(self):
        self.write("duel.yaml", DUEL)
        self.open("sim", *NOVICE, "--runs=50", "--sweep=window=0.25,0.75", "--measure=owed=-hits")
        self.assertIn("Final means of measures, by window", self.browser.texts(".card h3"))
        for window in ("0.25", "0.75"):
            self.set_value(".picker select", window)
            self.assertIn(f"fight/windup\nplays {window} s",
                          "".join(self.browser.texts(".pane .node title")))

    def test_a_report_shows_the_figures_of_the_json(self):
        command = ("sim", SAMPLES / "grapple.yaml", "--scenario", "masher")
        [result] = json.loads(self.animbus(*command, "--format", "json").stdout)
        self.open(*command)
        crashed = result["outcomes"]["crashed"]
        self.assertIn(f"{crashed['rate']:.1%}{crashed['low']:.1%} to {crashed['high']:.1%}",
                      self.browser.texts(".rates .number"))
        self.assertEqual(len(self.browser.texts(".bin")), len(result["loops"]["histogram"]))
        taken = [road["taken"] for road in result["roads"].values()]
        widths = self.browser.each(".pane .line", "Number(e.getAttribute('stroke-width'))")
        self.assertEqual([sorted(widths).index(width) for width in widths],
                         [sorted(taken).index(times) for times in taken])
        dashed = self.browser.each(".pane .line", "getComputedStyle(e).strokeDasharray !== 'none'")
        self.assertEqual(dashed, [times == 0 for times in taken])
        self.assertIn(f"{result['phases']['clinch/hold']['share']:.1%} of loops",
                      self.browser.texts(".node .detail"))
        self.assertRegex(self.browser.texts(".command code")[0],
                         "^animbus sim .* --scenario masher --seed 0 --runs 10000$")

    def test_a_batch_opens_with_what_failed_and_sorts_by_keyboard(self):
        for i in range(20):
            self.write(f"scenes/{i}.yaml", f"""
                tickets: {{t: {{roads: s}}}}
                stages:
                  s: {{phases: {{p: }}, roads: {{to: d, when: cell_loops > {i * 7 % 20}}}}}
                depots: {{d: }}""")
        self.write("scenes/bad.yaml", "tickets: {t: {roads: nowhere}}")
        self.open("sim", "scenes", "--runs=3", "--expect", "loops.max < 20", status=1)
        self.assertEqual(self.browser.texts(".verdict h2"),
                         ["Not every scene could be run. 1 of 20 checks failed."])
        self.assertRegex(self.browser.texts(".verdict li")[0],
                         r"^Not run: scenes/bad\.yaml:\d+:\d+: no stage or depot is named nowhere")
        self.assertEqual(self.browser.texts(".group[open] h2"), ["17 / default"])
        for first in (["17", "14"], ["0", "3"]):
            self.browser.press("Enter", on=".overview th:nth-child(6) button")
            self.assertEqual(self.browser.texts(".overview a")[:2], first)
        self.set_value("[type=search]", "19")
        self.browser.press("Enter", on=".overview a")
        self.assertEqual(self.browser.texts(".group[open] h2"), ["17 / default", "19 / default"])

    def test_a_sweep_is_plotted_and_each_point_can_be_seen(self):
        self.open("sim", DANCE, "--runs=200", "--sweep", "integrity=4:20:4", status=1)
        heights = self.browser.each(".chart .tone-crashed .marker", "e.getBoundingClientRect().y")
        self.assertEqual(len(heights), 5)
        self.assertEqual(heights, sorted(set(heights)))
        self.set_value(".picker select", "12")
        self.assertIn("--set integrity=12", self.browser.texts(".command code")[0])

    def test_exact_results_have_no_intervals_and_may_be_infinite(self):
        scene = self.write("a.yaml", """
            vars: {go: false}
            tickets: {t: {roads: s}}
            stages: {s: {phases: {p: }, roads: {to: d, when: go, chance: 0.5}}}
            depots: {d: }""")
        self.open("solve", scene, "--sweep", "go=false,true")
        self.assertEqual(self.browser.texts(".overview td:last-child"), ["infinite", "2"])
        self.assertEqual(self.browser.texts(".verdict h2"),
                         ["Some runs end badly in 1 of 2 results."])
        self.assertEqual(self.browser.texts(".whisker"), [])


if __name__ == "__main__":
    unittest.main()
