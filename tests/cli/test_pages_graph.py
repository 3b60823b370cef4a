"""The graph of a report or a replay, in a browser."""

import json
import unittest

from browser_support import SAMPLES, PageTest
from test_measures import DUEL, NOVICE

TRAM = SAMPLES / "tram.yaml"


class GraphTest(PageTest):
    def test_a_report_has_a_frame_and_a_table_for_each_layer(self):
        self.open("sim", TRAM, "--scenario", "rush_hour", "--runs=200")
        self.assertEqual(self.browser.texts(".pane .layer .name"), ["lamp", "bell"])
        self.assertEqual(self.browser.texts("[aria-label='Layer bell'] td:first-child"),
                         ["bell/silent", "bell/ringing"])
        weights = self.browser.each(".pane .node", "e.style.getPropertyValue('--weight')")
        self.assertEqual(weights.count("1"), 3)

    def test_a_report_shades_where_runs_crash(self):
        self.write("duel.yaml", DUEL)
        self.open("sim", *NOVICE)
        shades = dict(self.browser.each(".pane .crashes", """[e.querySelector('.name').textContent,
            Number(e.style.getPropertyValue('--crashes'))]"""))
        self.assertEqual((set(shades), shades["hit"]), ({"idle", "hit"}, 1))
        self.assertLess(shades["idle"], 1)
        self.assertRegex(self.browser.texts(".verdict li")[0], "in fight/hit, .* in fight/idle")
        self.assertIn("=a.b|<i>", self.browser.texts("[aria-label=Measures] code"))

    def test_a_large_scene_finds_a_phase_by_keyboard(self):
        phases = {f"p{i}": {"roads": f"p{(i + 1) % 200}"} for i in range(200)}
        self.open("sim", self.write("ring.yaml", json.dumps({
            "tickets": {"t": {"roads": "s"}},
            "stages": {"s": {"ignitions": "p0", "phases": phases}},
        })), "--runs=1", "--max-loops=150")
        self.assertEqual(len(self.browser.texts(".pane .node.never")), 49)
        self.browser.press("Enter", on="[aria-label=Phases] tr:last-child .plain")
        self.assertEqual(self.browser.texts(".node.near .name"), ["p9"])
        [right] = self.browser.each(".node.near", "e.getBoundingClientRect().right")
        self.assertTrue(0 < right < 1280)

    def test_a_crowded_graph_hides_the_roads_out_of_phases_never_reached(self):
        phases = {"idle": None, **{f"p{i}": {"roads": ["idle"] * 20} for i in range(31)}}
        self.open("sim", self.write("fan.yaml", json.dumps({
            "tickets": {"t": {"roads": "s"}},
            "stages": {"s": {"ignitions": "idle", "phases": phases}},
        })), "--runs=1", "--max-loops=1")
        is_drawn = "getComputedStyle(e).display !== 'none'"
        self.assertEqual(sum(self.browser.each(".pane .road", is_drawn)), 1)
        self.assertIn("620 unused roads hidden", self.browser.texts(".legend")[0])
        self.browser.each(".tiles i:last-child", "e.click()")
        self.assertEqual(sum(self.browser.each(".pane .road", is_drawn)), 21)


if __name__ == "__main__":
    unittest.main()
