"""The page of `sim` and `solve`, in a browser."""

import json
import unittest

from browser_support import PHONE, SAMPLES, PageTest
from test_measures import DUEL, NOVICE

DANCE = SAMPLES / "dance.yaml"


def gamble(**scenarios):
    """A scene in which the part `risk` of the runs crash."""
    return json.dumps({
        "vars": {"risk": 0},
        "tickets": {"t": {"roads": [{"to": "s", "chance": "risk", "do": "integrity = 0",
                                     "priority": 1}, "s"]}},
        "stages": {"s": {"phases": {"p": None}, "roads": "d"}},
        "depots": {"d": None},
        "scenarios": {name: {"set": {"risk": risk}, "expect": checks}
                      for name, (risk, *checks) in scenarios.items()}})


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
        self.browser.press("Enter", on=".bins summary")
        self.assertEqual(self.browser.texts(".bins[open] b"),
                         [title.split()[-3] for title in self.browser.texts(".bin title")])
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
        self.set_value(".overview input", "19.yaml")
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

    def test_passing_results_come_worst_first_and_are_found_as_they_are_spelt(self):
        safe = {f"safe{i}": (0,) for i in range(15)}
        scene = gamble(**safe, risky=(0.5, "arrived > 10%"), doomed=(1, "crashed == 1"))
        self.open("solve", self.write("bet.yaml", scene))
        scenarios = ".overview td:nth-child(3)"
        self.assertEqual(self.browser.texts(scenarios)[:3], ["doomed", "risky", "safe0"])
        self.assertEqual(self.browser.texts(".group[open] h2"), ["bet / doomed"])
        self.assertEqual(self.browser.texts(".verdict.good li code"),
                         ["crashed == 1", "arrived > 10%"])
        for query, found, count in (("bet / safe14", ["safe14"], "1 of 17"),
                                    ("Bet/risky", ["risky"], "1 of 17"),
                                    ("doomed bet", ["doomed"], "1 of 17"),
                                    ("risky / bet", [], "No match")):
            self.set_value(".overview input", query)
            self.assertEqual(self.browser.texts(scenarios), found)
            self.assertEqual(self.browser.texts(".overview [role=status]"), [count])

    def test_the_verdict_names_what_no_check_allows_and_what_is_not_settled(self):
        scene = gamble(other=(1, "loops.mean < 9", "stranded == 0", "arrived < 1", "arrived >= 0"),
                       close=(0.5, "crashed < 65%"), unfit=(0, "outcomes.crashed.first_run > 1"))
        self.open("sim", self.write("bet.yaml", scene), "--runs=40", width=PHONE)
        [problem] = self.browser.texts(".verdict.warn .problems li")
        self.assertRegex(problem, "^bet / other: 100% crashed.*no check allows")
        unsure, skipped = self.browser.texts(".doubts li")
        self.assertRegex(unsure, "^bet / close: crashed < 65% passed: .*inconclusive")
        self.assertRegex(skipped, "^bet / unfit: .*first_run > 1 was not judged: no run ended")
        self.assertEqual(self.browser.texts(".overview td:last-child"),
                         ["4 passed", "1 inconclusive", "1 not judged"])
        labels = self.browser.each(".overview td.keyed", "getComputedStyle(e, '::before').content")
        self.assertNotIn("none", labels)

    def test_a_sweep_opens_at_its_worst_point_and_says_what_it_leaves_out(self):
        measures = [f"--measure=m{i}=risk + {i}" for i in range(7)]
        self.open("solve", self.write("bet.yaml", gamble(s=(0,))), "--sweep=risk=0:1:0.05",
                  *measures, width=700)
        points = ".overview td:nth-child(4)"
        self.assertEqual(self.browser.texts(points)[:2], ["1", "0.95"])
        self.assertEqual(self.browser.each(".picker select", "e.value"), ["1"])
        self.assertIn("the first 6 of 7", self.browser.texts(".card .hint"))
        self.set_value(".overview input", "bet / s / risk = 0.35")
        self.assertEqual(self.browser.texts(points), ["0.35"])

    def test_every_input_that_nothing_drives_is_named(self):
        names = [f"key{i}" for i in range(7)]
        self.open("sim", self.write("lock.yaml", json.dumps({
            "vars": dict.fromkeys(names, False),
            "tickets": {"t": {"roads": "s"}},
            "stages": {"s": {"phases": {"p": None},
                             "roads": [{"to": "d", "when": name} for name in names]}},
            "depots": {"d": None},
        })), "--runs=1", "--max-loops=1")
        self.assertLessEqual(set(names), set(self.browser.texts(".group p.notice code")))


if __name__ == "__main__":
    unittest.main()
