"""The page of `trace`, in a browser."""

import json
import math
import unittest

from browser_support import PHONE, SAMPLES, PageTest

BOX = SAMPLES / "box.yaml"
DOOR = SAMPLES / "door.yaml"
TRAM = SAMPLES / "tram.yaml"


class ReplayTest(PageTest):
    def time(self):
        return self.browser.each("#time", "e.valueAsNumber")[0]

    def sample(self, times):
        """For each time, the place named and each box as it is drawn: a, b, c, d, x, y."""
        # In one go, so that the browser paints none of it.
        return self.browser.each("#time", json.dumps(times) + """.map(time => {
            e.value = time;
            e.dispatchEvent(new Event('input'));
            const poses = [...document.querySelectorAll('.actor .box')].map(box =>
                box.closest('.floor').firstChild.getCTM().inverse().multiply(box.getCTM()));
            return [document.querySelector('#where').textContent,
                    poses.map(m => [m.a, m.b, m.c, m.d, m.e, m.f])];
        })""")[0]

    def angles(self, *times):
        return [round(math.degrees(math.atan2(poses[0][1], poses[0][0])), 1)
                for _, poses in self.sample(times)]

    def test_the_box_is_where_the_trace_says(self):
        for scene in ((BOX,), (BOX, "--scenario", "everyday"), (DOOR,),
                      (SAMPLES / "campfire.yaml",), (TRAM,)):
            self.open("trace", *scene)
            events = json.loads(self.animbus("trace", *scene, "--fps=4", "--format=json").stdout)
            frames = [event for event in events if event["event"] == "frame"]
            frames = frames[::len(frames) // 16] + frames[-1:]
            for frame, (place, poses) in zip(frames, self.sample([at["time"] for at in frames])):
                self.assertIn(frame["road"] or frame["phase"] or frame["cell"], place)
                for actor, drawn in zip(frame["actors"], poses, strict=True):
                    cos, sin = (f(math.radians(actor["rotation"])) for f in (math.cos, math.sin))
                    told = [cos * actor["scale_x"], sin * actor["scale_x"], -sin * actor["scale_y"],
                            cos * actor["scale_y"], actor["x"], actor["y"]]
                    self.assertLess(math.dist(told, drawn), 1e-3, frame)

    def test_the_door_swings_open_and_stays_so(self):
        self.open("trace", DOOR)
        angles = self.angles(2, 3, 4, 6)
        self.assertEqual([angles[0], 0 < angles[1] < 90, *angles[2:]], [0, True, 90, 90])

    def test_a_door_reverses_without_a_jump(self):
        self.open("trace", SAMPLES / "swing-door.yaml")
        self.assertEqual(self.angles(4, 4.5, 5, 6), [45, 22.5, 45, 90])
        self.assertTrue(self.browser.each(".machines", "e.hidden")[0])

    def test_a_replay_shows_all_machines_at_once(self):
        self.open("trace", TRAM, "--scenario", "one_stop", width=PHONE)
        self.set_value("#time", 1.1)
        self.assertEqual(self.browser.texts(".machines small"), [" · fading in", "", ""])
        self.set_value("#time", 6.875)
        self.assertEqual(self.browser.texts(".machines code"),
                         ["door/warning", "lamp/unlit", "bell/ringing"])
        parts = self.browser.each(".machines li", "Number(e.style.getPropertyValue('--part'))")
        self.assertEqual(parts, [0.1875, 0.5, 0.75])
        self.assertEqual(self.browser.texts(".node.current .name"), ["warning", "unlit", "ringing"])
        self.assertEqual(len(self.browser.texts(".pane .token:not(.away)")), 2)
        self.assertEqual(self.browser.texts(".lane-name")[:3], ["phase", "lamp", "bell"])
        self.assertEqual(set(self.browser.texts(".log .now .whose")), {"lamp"})

    def test_a_replay_works_by_keyboard(self):
        self.open("trace", BOX)
        self.browser.press("ArrowRight")
        self.browser.press("Enter", on="#next")
        self.assertEqual(self.time(), 1.6)
        self.assertEqual(self.browser.texts(".lane-name b"), ["true", "2"])
        self.assertIn("loop 2 of belt/hopping ends", self.browser.texts(".log .now")[0])
        self.browser.press("ArrowLeft")
        self.assertEqual(self.time(), 0.8)
        self.browser.press(" ", on="#play")
        self.assertEqual(self.browser.texts("#play"), ["Pause"])
        self.browser.press(" ", on="#time")
        self.assertEqual(self.browser.texts("#play"), ["Play"])
        self.assertGreater(self.time(), 0.8)
        self.browser.press("End")
        self.assertEqual(self.browser.texts(".node.current .name"), ["returned"])

    def test_the_bus_travels_along_its_road(self):
        self.open("trace", BOX)
        places = []
        for time in (6, 7, 8):
            self.set_value("#time", time)
            places += self.browser.each(".bus", "e.getBoundingClientRect().x")
        self.assertTrue(places[0] < places[1] < places[2], places)
        self.assertIn("belt->returned", self.browser.texts(".road.current")[0])

    def test_keys_play_and_step_after_a_click_on_any_control(self):
        self.open("trace", BOX, width=PHONE)
        self.set_value(".transport select", 0.25)
        for control in ("#back", "#play", ".track", "[aria-label='Zoom in']", ".pane"):
            self.browser.click(control)
            self.set_value("#time", 1)
            self.browser.press("ArrowRight")
            self.assertEqual(self.time(), 1.6, control)
            for offer in ("Pause", "Play"):
                self.browser.press(" ")
                self.assertEqual(self.browser.texts("#play"), [offer], control)

    def test_a_control_keeps_the_keys_that_are_its_own(self):
        self.open("trace", BOX)
        self.browser.click("#next")
        self.browser.press("Enter")
        self.assertEqual(self.time(), 1.6)
        self.browser.press("Tab")
        self.browser.press(" ", on="#next")
        self.assertEqual((self.time(), self.browser.texts("#play")), (2.4, ["Play"]))
        self.browser.click(".finder input")
        self.browser.press("a", "b", "ArrowLeft", " ")
        self.assertEqual(self.browser.each(".finder input", "e.value"), ["a b"])
        self.assertEqual((self.time(), self.browser.texts("#play")), (2.4, ["Play"]))

    def test_a_finger_seeks_by_a_tap_or_sideways_but_not_as_it_scrolls(self):
        self.open("trace", BOX, width=PHONE)
        half = self.browser.each("#time", "e.max / 2")[0]
        for control in (".lane .chart", ".track"):
            self.browser.click(control, touch=True)
            self.assertAlmostEqual(self.time(), half, delta=0.1)
            self.browser.drag(control, 30, 3, touch=True)
            later = self.time()
            self.assertGreater(later, half + 0.5)
            self.browser.drag(control, 3, 90, touch=True)
            self.assertEqual(self.time(), later)
        self.browser.drag(".track", -150, 40)
        self.assertEqual(self.time(), 0)

    def test_the_list_of_events_says_what_it_leaves_out_and_shows_it(self):
        scene = self.write("a.yaml", "tickets: {t: {roads: s}}\nstages: {s: {phases: {p: }}}")
        command = ("trace", scene, "--max-loops=300")
        total = len(json.loads(self.animbus(*command, "--format=json").stdout))
        self.open(*command)
        self.set_value("#time", 150)
        offers = ".log .more:not([hidden])"
        earlier, later = (int(text.split()[3]) for text in self.browser.texts(offers))
        listed = len(self.browser.texts(".log li"))
        self.assertEqual(self.browser.texts(".card:has(.log) h3"),
                         [f"{earlier + listed + later} events"])
        for _ in range(2):
            self.browser.press("Enter", on=offers)
        self.assertEqual(self.browser.texts(offers), [])
        self.assertGreaterEqual(len(self.browser.texts(".log li")), total)
        self.browser.click(".log li:last-child")
        self.assertEqual(self.time(), 300)


if __name__ == "__main__":
    unittest.main()
