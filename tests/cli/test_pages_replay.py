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

    def drawn_poses(self):
        """From where the browser has put each box on the floor, as a, b, c, d, x, y."""
        return self.browser.each(".actor .box", """(m => [m.a, m.b, m.c, m.d, m.e, m.f])(
            e.closest('.floor').firstChild.getCTM().inverse().multiply(e.getCTM()))""")

    def test_the_box_is_where_the_trace_says(self):
        for scene in ((BOX,), (BOX, "--scenario", "everyday"), (DOOR,),
                      (SAMPLES / "campfire.yaml",), (TRAM,)):
            self.open("trace", *scene)
            events = json.loads(self.animbus("trace", *scene, "--fps=4", "--format=json").stdout)
            frames = [event for event in events if event["event"] == "frame"]
            for frame in frames[::len(frames) // 16] + frames[-1:]:
                self.set_value("#time", frame["time"])
                self.assertIn(frame["road"] or frame["phase"] or frame["cell"],
                              self.browser.texts("#where")[0])
                for actor, drawn in zip(frame["actors"], self.drawn_poses(), strict=True):
                    cos, sin = (f(math.radians(actor["rotation"])) for f in (math.cos, math.sin))
                    told = [cos * actor["scale_x"], sin * actor["scale_x"], -sin * actor["scale_y"],
                            cos * actor["scale_y"], actor["x"], actor["y"]]
                    self.assertLess(math.dist(told, drawn), 1e-3, frame)

    def test_the_door_swings_open_and_stays_so(self):
        self.open("trace", DOOR)
        angles = []
        for time in (2, 3, 4, 6):
            self.set_value("#time", time)
            a, b, *_ = self.drawn_poses()[0]
            angles.append(round(math.degrees(math.atan2(b, a))))
        self.assertEqual([angles[0], 0 < angles[1] < 90, *angles[2:]], [0, True, 90, 90])

    def test_a_door_reverses_without_a_jump(self):
        self.open("trace", SAMPLES / "swing-door.yaml")
        angles = []
        for time in (4, 4.5, 5, 6):
            self.set_value("#time", time)
            a, b, *_ = self.drawn_poses()[0]
            angles.append(round(math.degrees(math.atan2(b, a)), 1))
        self.assertEqual(angles, [45, 22.5, 45, 90])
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


if __name__ == "__main__":
    unittest.main()
