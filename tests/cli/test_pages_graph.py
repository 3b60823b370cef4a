"""The graph of a report or a replay, in a browser."""

import json
import unittest

from browser_support import PHONE, SAMPLES, PageTest
from test_measures import DUEL, NOVICE

TRAM = SAMPLES / "tram.yaml"
LONG = "a_name_that_is_far_too_long_for_any_box_in_a_graph"
CONDITION = " and ".join(f"level < {i}" for i in range(1, 12))
WORDY = json.dumps({
    "vars": {"level": 0},
    "clips": {LONG + "_clip": {"length": 1}},
    "tickets": {"t": {"roads": "s"}},
    "stages": {"s": {"ignitions": LONG, "phases": {
        LONG: {"play": LONG + "_clip", "roads": {"to": "rest", "when": CONDITION}},
        "rest": None}}},
})


class GraphTest(PageTest):
    def picked(self):
        return self.browser.texts(".caption p code")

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

    def test_a_stage_says_how_many_runs_crash_as_they_enter_it(self):
        self.open("solve", self.write("pit.yaml", """
            tickets: {t: {roads: pit}}
            stages: {pit: {on_enter: integrity = 0, phases: {fall: }}}"""))
        self.browser.click(".stage.crashes .name")
        self.assertEqual(self.browser.texts(".caption p"), ["pit 100% crash as they enter"])

    def test_a_large_scene_finds_phases_and_roads_by_keyboard(self):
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
        self.browser.press("Escape")
        self.assertEqual(self.browser.texts(".near, .pointed, .caption *"), [])

        search, count = ".viewer input", ".viewer [role=status]"
        self.browser.press("p", "1", "9", on=search)
        self.assertEqual((self.picked(), self.browser.texts(count)), (["s/p19"], ["1 of 24"]))
        self.browser.press("Enter")
        self.assertEqual(self.picked(), ["s/p190"])
        [right] = self.browser.each(".node.near", "e.getBoundingClientRect().right")
        self.assertTrue(0 < right < 1280)
        self.set_value(search, "p41 -> p42")
        self.assertEqual(self.picked(), ["s/p41->s/p42"])
        self.set_value(search, "nowhere")
        self.assertEqual((self.picked(), self.browser.texts(count)), ([], ["No match"]))

        self.set_value("[aria-label='Filter roads']", "p77->p78")
        self.browser.press("Enter", on="[aria-label=Roads] .plain")
        self.assertEqual(self.picked(), ["s/p77->s/p78"])
        self.browser.press("Enter", on=".zoom :nth-child(2)")
        self.assertEqual(self.browser.texts(".near, .pointed, .caption *"), [])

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

    def test_a_tap_or_a_key_reveals_the_text_that_is_cut(self):
        scene = self.write("wordy.yaml", WORDY)
        for command in ("sim", "trace"):
            self.open(command, scene, "--max-loops=3", width=PHONE)
            self.assertNotIn(LONG, "".join(self.browser.texts(".pane .name")))
            self.browser.click(".pane .ignition", touch=True)
            [caption] = self.browser.texts(".caption")
            for text in (f"s/{LONG} plays {LONG}_clip", CONDITION):
                self.assertIn(text, caption)
        self.check_page()
        self.browser.click(".caption button", touch=True)
        self.assertEqual(self.picked(), [])
        self.browser.press("Enter", on="[aria-label='Previous match']")
        self.assertIn(CONDITION, self.browser.texts(".caption p")[0])

    def test_a_click_picks_and_a_drag_does_not(self):
        self.open("trace", self.write("wordy.yaml", WORDY), "--max-loops=3")
        self.browser.click(".pane .ignition")
        self.browser.drag(".pane .ticket", 12, 0)
        self.assertEqual(self.picked(), [f"s/{LONG}"])
        self.browser.click(".masthead")
        self.assertEqual(self.browser.texts(".node.near .name"),
                         self.browser.texts(".pane .ignition .name"))


if __name__ == "__main__":
    unittest.main()
