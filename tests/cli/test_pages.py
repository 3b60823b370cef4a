"""The pages of `--format html`, opened from files in headless Chromium."""

import json
import math
import os
import unittest

from awkward_names import NAMES, awkward_scene, shown
from browser import CHROMIUM, Browser
from support import ROOT, ScratchTest
from test_measures import DUEL, NOVICE

SAMPLES = ROOT / "samples"
BOX = SAMPLES / "box.yaml"
DANCE = SAMPLES / "dance.yaml"
DOOR = SAMPLES / "door.yaml"
TRAM = SAMPLES / "tram.yaml"


class CommandTest(ScratchTest):
    def test_a_page_is_the_same_bytes_each_time(self):
        report = ("sim", SAMPLES, "--runs", 50, "--format", "html")
        self.assertEqual(self.animbus(*report, "--jobs", 1, status=None).stdout,
                         self.animbus(*report, "--jobs", 4, status=None).stdout)
        replay = ("trace", DOOR, "--format", "html")
        self.assertEqual(self.animbus(*replay).stdout, self.animbus(*replay).stdout)

    def stand_in_for_dot(self, script):
        self.write("bin/dot", "#!/bin/sh\n" + script).chmod(0o755)
        return {**os.environ, "PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}"}

    def test_a_scene_is_laid_out_once_for_all_its_results(self):
        counting = self.stand_in_for_dot('echo run >> runs; PATH=${PATH#*:} exec dot "$@"')
        self.animbus("sim", DOOR, "--runs", 5, "--sweep", "integrity=1,2", "--format", "html",
                     env=counting, status=None)
        self.assertEqual((self.folder / "runs").read_text(), "run\n")

    def test_a_broken_dot_costs_only_the_graph(self):
        for script in ("exit 1", "echo nonsense", "echo '{\"bb\": \"0,0,1,1\"}'"):
            result = self.animbus("sim", DANCE, "--format=html", env=self.stand_in_for_dot(script))
            self.assertIn("could not lay it out", result.stderr)
            self.assertIn("floor/slow", result.stdout)

    def test_frames_leave_the_events_as_they_are(self):
        plain = self.animbus("trace", DOOR, "--format=jsonl").stdout.splitlines()
        lines = self.animbus("trace", DOOR, "--format=jsonl", "--fps", 29.97).stdout.splitlines()
        self.assertEqual([line for line in lines if '"event": "frame"' not in line], plain)
        self.assertEqual(len(lines) - len(plain), math.ceil(30 * 29.97) + 1)

    def test_a_sweep_too_large_for_a_page_is_refused_at_once(self):
        result = self.animbus("sim", DANCE, "--sweep=integrity=0:20:0.001", "--format=html",
                              status=2)
        self.assertIn("at most 10,000 points, not 20,001", result.stderr)

    def test_a_bad_rate_is_refused(self):
        for rate in ("0", "-1", "1001", "fast"):
            result = self.animbus("trace", BOX, "--format=jsonl", f"--fps={rate}", status=2)
            self.assertIn("above 0 and at most 1000", result.stderr)
        self.assertIn("add --format", self.animbus("trace", BOX, "--fps", 30, status=2).stderr)


@unittest.skipUnless(CHROMIUM, "Chromium is not on PATH")
class BrowserTest(ScratchTest):
    page = None

    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def open(self, *arguments, width=1280, dark=False, **options):
        """Makes a page and opens it, once the page before has proved quiet."""
        self.check_page()
        self.page = self.folder / f"{len(list(self.folder.iterdir()))}.html"
        result = self.animbus(*arguments, "--format", "html", "-o", self.page, **options)
        self.browser.open(self.page, width, dark)
        return result

    def tearDown(self):
        self.check_page()

    def check_page(self):
        """What must hold of every page, whatever was done to it."""
        if self.page is None:
            return
        self.browser.settle()
        self.assertEqual(self.browser.complaints, [])
        self.assertEqual(self.browser.requests, [self.page.as_uri()])
        self.assertNotRegex(self.browser.evaluate("document.querySelector('main').innerHTML"),
                            r"NaN|undefined|Infinity|\[object")
        self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"),
                             self.browser.evaluate("innerWidth"))

    def each(self, selector, expression):
        return self.browser.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(e => {expression})")

    def set_value(self, selector, value):
        self.each(selector, f"""(e.value = {json.dumps(value)},
            ['input', 'change'].map(it => e.dispatchEvent(new Event(it, {{bubbles: true}}))))""")

    def time(self):
        return self.each("#time", "e.valueAsNumber")[0]

    def drawn_poses(self):
        """From where the browser has put each box on the floor, as a, b, c, d, x, y."""
        return self.each(".actor .box", """(m => [m.a, m.b, m.c, m.d, m.e, m.f])(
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
        self.assertTrue(self.each(".machines", "e.hidden")[0])

    def test_a_replay_shows_all_machines_at_once(self):
        self.open("trace", TRAM, "--scenario", "one_stop", width=400)
        self.set_value("#time", 1.1)
        self.assertEqual(self.browser.texts(".machines small"), [" · fading in", "", ""])
        self.set_value("#time", 6.875)
        self.assertEqual(self.browser.texts(".machines code"),
                         ["door/warning", "lamp/unlit", "bell/ringing"])
        self.assertEqual(self.each(".machines li", "Number(e.style.getPropertyValue('--part'))"),
                         [0.1875, 0.5, 0.75])
        self.assertEqual(self.browser.texts(".node.current .name"), ["warning", "unlit", "ringing"])
        self.assertEqual(len(self.browser.texts(".pane .token:not(.away)")), 2)
        self.assertEqual(self.browser.texts(".lane-name")[:3], ["phase", "lamp", "bell"])
        self.assertEqual(set(self.browser.texts(".log .now .whose")), {"lamp"})

    def test_a_report_has_a_frame_and_a_table_for_each_layer(self):
        self.open("sim", TRAM, "--scenario", "rush_hour", "--runs=200")
        self.assertEqual(self.browser.texts(".pane .layer .name"), ["lamp", "bell"])
        self.assertEqual(self.browser.texts("[aria-label='Layer bell'] td:first-child"),
                         ["bell/silent", "bell/ringing"])
        weights = self.each(".pane .node", "e.style.getPropertyValue('--weight')")
        self.assertEqual(weights.count("1"), 3)

    def test_a_report_shades_where_runs_crash(self):
        self.write("duel.yaml", DUEL)
        self.open("sim", *NOVICE)
        shades = dict(self.each(".pane .crashes", """[e.querySelector('.name').textContent,
            Number(e.style.getPropertyValue('--crashes'))]"""))
        self.assertEqual((set(shades), shades["hit"]), ({"idle", "hit"}, 1))
        self.assertLess(shades["idle"], 1)
        self.assertRegex(self.browser.texts(".verdict li")[0], "in fight/hit, .* in fight/idle")
        self.assertIn("=a.b|<i>", self.browser.texts("[aria-label=Measures] code"))

    def test_a_point_of_a_sweep_shows_its_own_params(self):
        self.write("duel.yaml", DUEL)
        self.open("sim", *NOVICE, "--runs=50", "--sweep=window=0.25,0.75", "--measure=owed=-hits")
        self.assertIn("Final means of measures, by window", self.browser.texts(".card h3"))
        for window in ("0.25", "0.75"):
            self.set_value(".picker select", window)
            self.assertIn(f"fight/windup\nplays {window} s",
                          "".join(self.browser.texts(".pane .node title")))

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
            places += self.each(".bus", "e.getBoundingClientRect().x")
        self.assertTrue(places[0] < places[1] < places[2], places)
        self.assertIn("belt->returned", self.browser.texts(".road.current")[0])

    def test_a_report_shows_the_figures_of_the_json(self):
        command = ("sim", SAMPLES / "grapple.yaml", "--scenario", "masher")
        [result] = json.loads(self.animbus(*command, "--format", "json").stdout)
        self.open(*command)
        crashed = result["outcomes"]["crashed"]
        self.assertIn(f"{crashed['rate']:.1%}{crashed['low']:.1%} to {crashed['high']:.1%}",
                      self.browser.texts(".rates .number"))
        self.assertEqual(len(self.browser.texts(".bin")), len(result["loops"]["histogram"]))
        taken = [road["taken"] for road in result["roads"].values()]
        widths = self.each(".pane .line", "Number(e.getAttribute('stroke-width'))")
        self.assertEqual([sorted(widths).index(width) for width in widths],
                         [sorted(taken).index(times) for times in taken])
        self.assertEqual(self.each(".pane .line", "getComputedStyle(e).strokeDasharray !== 'none'"),
                         [times == 0 for times in taken])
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
        heights = self.each(".pickable .tone-crashed .marker", "e.getBoundingClientRect().y")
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

    def test_names_are_text(self):
        scene = self.write("<i>.yaml", awkward_scene())
        for command in ("sim", "trace"):
            self.open(command, scene, width=400)
            self.each(".more", "e.click()")
            text = self.browser.evaluate("document.querySelector('main').textContent")
            for name in NAMES:
                self.assertIn(shown(name), text)
            self.assertTrue(self.browser.evaluate("document.title").startswith("</title></script>"))
            self.assertEqual(len(self.browser.texts("script, img")), 2)

    def test_the_policy_allows_no_other_script(self):
        self.open("sim", DANCE, "--runs=1000")
        self.browser.evaluate("""document.body.append(Object.assign(
            document.createElement('script'), {textContent: 'window.ran = true'}))""")
        self.assertIsNone(self.browser.evaluate("window.ran"))
        self.browser.settle()
        self.assertIn("Content Security Policy", str(self.browser.complaints.pop()))

    def test_without_graphviz_the_rest_works_and_says_what_is_missing(self):
        for command, part in (("sim", ".bin"), ("trace", ".actor")):
            result = self.open(command, DANCE, env={**os.environ, "PATH": str(self.folder)})
            self.assertIn("install the package `graphviz`", result.stderr)
            self.assertIn("install the package graphviz", self.browser.texts(".notice")[0])
            self.assertTrue(self.browser.texts(part))

    def test_a_large_scene_finds_a_phase_by_keyboard(self):
        phases = {f"p{i}": {"roads": f"p{(i + 1) % 200}"} for i in range(200)}
        self.open("sim", self.write("ring.yaml", json.dumps({
            "tickets": {"t": {"roads": "s"}},
            "stages": {"s": {"ignitions": "p0", "phases": phases}},
        })), "--runs=1", "--max-loops=150")
        self.assertEqual(len(self.browser.texts(".pane .node.never")), 49)
        self.browser.press("Enter", on="[aria-label=Phases] tr:last-child .plain")
        self.assertEqual(self.browser.texts(".node.near .name"), ["p9"])
        self.assertTrue(0 < self.each(".node.near", "e.getBoundingClientRect().right")[0] < 1280)

    def test_a_crowded_graph_hides_the_roads_out_of_phases_never_reached(self):
        phases = {"idle": None, **{f"p{i}": {"roads": ["idle"] * 20} for i in range(31)}}
        self.open("sim", self.write("fan.yaml", json.dumps({
            "tickets": {"t": {"roads": "s"}},
            "stages": {"s": {"ignitions": "idle", "phases": phases}},
        })), "--runs=1", "--max-loops=1")
        is_drawn = "getComputedStyle(e).display !== 'none'"
        self.assertEqual(sum(self.each(".pane .road", is_drawn)), 1)
        self.assertIn("620 unused roads hidden", self.browser.texts(".legend")[0])
        self.each(".tiles i:last-child", "e.click()")
        self.assertEqual(sum(self.each(".pane .road", is_drawn)), 21)

    def test_runs_at_the_extremes(self):
        instant = "tickets: {t: {roads: d}}\ndepots: {d: }\n"
        stillborn = instant + "scenarios: {s: {set: {integrity: 0}}}"
        for text in (instant, stillborn):
            for command in ("sim", "trace"):
                self.open(command, self.write("a.yaml", text))
        endless = "tickets: {t: {roads: s}}\nstages: {s: {phases: {p: }}}"
        self.open("trace", self.write("a.yaml", endless), "--max-loops=30000")
        self.assertIn("which lasts 30,000 s", self.browser.texts(".notice")[0])

    def test_light_and_dark_differ(self):
        colours = []
        for dark in (False, True):
            self.open("trace", BOX, dark=dark, width=400)
            colours += self.each("body", "getComputedStyle(e).backgroundColor")
        self.assertEqual(colours, ["rgb(246, 247, 249)", "rgb(16, 19, 25)"])


if __name__ == "__main__":
    unittest.main()
