"""What the commands show of layers, fades, offsets and live speeds."""

import json

from support import ROOT, ScratchTest
from test_sim import validate

TRAM = ROOT / "samples" / "tram.yaml"
FADING = """
vars: {go: trigger, pace: {start: 1, input: true}}
tickets: {t: {roads: s}}
depots: {out: }
stages:
  s:
    ignitions: a
    phases:
      a: {roads: {to: b, when: go, immediate: true, fade: 1, offset: 0.5, interrupted_by: source}}
      b: {speed: pace, roads: [out, {to: a, when: go, immediate: true}]}
layers:
  lamp: {ignitions: dark, phases: {dark: {roads: {to: lit, when: go, immediate: true}}, lit: }}
scenarios: {one: {timeline: [{wait: 0.5}, {do: fire go}, {wait: 1}, {do: pace = 0.5}]}}
"""
# In the few runs with an alarm, the lamp makes most of its loops.
ALARM = """
endless: true
vars: {alarm: false}
tickets: {t: {on_enter: {chance: %s, do: alarm = true}, roads: s}}
stages: {s: {phases: {p: {play: 10}}}}
layers:
  lamp:
    ignitions: dark
    phases: {dark: {play: 6, roads: {to: lit, when: alarm, immediate: true}}, lit: {play: 0.25}}
scenarios: {one: {max_loops: 1}}
"""


class Layers(ScratchTest):
    def json(self, *arguments):
        return json.loads(self.animbus(*arguments, "--format", "json").stdout)

    def test_a_trace_tells_of_fades_offsets_and_paces(self):
        scene = self.write("a.yaml", FADING)
        text = self.animbus("trace", scene).stdout
        for line in ("phase s/b, fading in for 1 s, from 50% of its loop",
                     "[lamp] takes lamp/dark->lamp/lit", "go true → false  (road)",
                     "road s/b->out is not tried: s/b is fading in until 1.5 s",
                     "the fade into s/b ends", "s/b plays a loop in 2 s"):
            self.assertIn(line, text)
        events = self.json("trace", scene, "--fps", 1)
        validate(events, "event")
        for event in (
                {"time": 0.5, "event": "phase", "phase": "s/b", "fade": 1, "offset": 0.5},
                {"time": 0.5, "event": "phase", "layer": "lamp", "phase": "lamp/lit"},
                {"time": 1.5, "event": "faded", "phase": "s/b"},
                {"time": 1.5, "event": "pace", "phase": "s/b", "length": 2}):
            self.assertIn(event, events)
        self.assertEqual([(event["time"], event["road"]) for event in events
                          if event.get("closed_by") == "fade"], [(1, "s/b->out")])
        self.assertEqual([event["layers"]["lamp"]["phase"] for event in events
                          if event["event"] == "frame"][:2], ["lamp/dark", "lamp/lit"])
        self.assertEqual(events[-1]["layers"], {"lamp": "lit"})

    def test_a_trace_says_that_a_trigger_is_used(self):
        scene = self.write("a.yaml", FADING.replace(" fade: 1,", "").replace(
            ", interrupted_by: source", ""))
        self.assertIn("this machine has used `go` already", self.animbus("trace", scene).stdout)

    def test_a_flashing_lamp_does_not_bury_a_trace(self):
        scene = self.write("a.yaml", """
            vars: {go: trigger}
            tickets: {t: {roads: s}}
            stages: {s: {phases: {p: {play: 100, roads: {to: p, when: go, immediate: true}}}}}
            layers: {lamp: {phases: {a: {play: 0.25, roads: b}, b: {play: 0.25, roads: a}}}}
            scenarios:
              one:
                max_time: 60
                timeline: {repeat: 5, action: [{wait: "uniform(5, 10)"}, {do: fire go}]}""")
        text, full = (self.animbus("trace", scene, *flag).stdout for flag in ([], ["--full"]))
        self.assertEqual(text.count("takes s/p->s/p"), 5)
        self.assertIn("[lamp] goes on as before", text)
        self.assertIn("looks that found the same as before", text)
        self.assertLess(text.count("\n"), 100)
        self.assertEqual(full.count("[lamp] takes"), 240)

    def test_a_fault_says_where_the_layers_are(self):
        scene = self.write("a.yaml", FADING.replace("lit: }", "lit: {on_enter: pace = 1 / 0}}")
                           .replace("1 / 0", "1 / (pace - 1)"))
        self.assertIn("beside lamp/lit", self.animbus("sim", scene, "--runs=1", status=1).stdout)

    def test_a_graph_has_layers_captions_and_roads_out_of_phases(self):
        scene = self.write("a.yaml", FADING)
        mermaid = self.animbus("export", scene, "--no-lint", "--format=mermaid").stdout
        for part in ('subgraph s1["lamp · layer"]', "n1 --> n5", "1 s at speed pace",
                     "fade 1 s<br>interrupted by source<br>offset 50%"):
            self.assertIn(part, mermaid)
        self.assertIn('label="lamp\\llayer\\l"', self.animbus("export", scene, "--no-lint").stdout)

    def test_tables_go_by_machine(self):
        command = ("sim", TRAM, "--scenario", "one_stop", "--runs", 2)
        self.assertRegex(self.animbus(*command).stdout,
                         r"(?s)door/closing.*Layer lamp.*lamp/unlit.*Layer bell.*bell/ringing")
        self.assertIn("| Layer `bell` |", self.animbus(*command, "--format=markdown").stdout)
        [result] = self.json(*command)
        self.assertEqual(result["layers"], ["lamp", "bell"])
        for machine in ("door/", "lamp/", "bell/"):
            self.assertAlmostEqual(sum(phase["share"] for key, phase in result["phases"].items()
                                       if key.startswith(machine)), 1)

    def test_rows_sweeps_and_checks(self):
        scene = self.write("a.yaml", FADING)
        [row] = self.json("sim", scene, "--runs=1", "--per-run")
        self.assertEqual((row["cell"], row["loops"]), ("out", 2))
        points = self.json("sim", scene, "--runs=1", "--sweep", "go=false,true", "--expect",
                           "roads.lamp/dark->lamp/lit.taken == 1", "--expect",
                           "phases.lamp/lit.share == 1")
        self.assertEqual([point["phases"]["lamp/dark"]["seconds"] for point in points], [0.5, 0])

    def test_hints_name_what_a_layer_or_a_speed_waits_for(self):
        scene = self.write("a.yaml", """
            endless: true
            vars: {go: trigger, halt: trigger}
            tickets: {t: {roads: s}}
            stages: {s: {phases: {p: {speed: current_speed}}}}
            layers: {l: {ignitions: a, phases: {a: {roads: {to: b, when: go and not halt}}, b: }}}
            """)
        text = self.animbus("sim", scene, "--runs=1", "--max-time=5").stdout
        self.assertIn("--set current_speed=1", text)
        self.assertIn("fire go", text)
        self.assertNotIn("fire halt", text)

    def test_sync_shows_every_machine(self):
        command = ("sync", TRAM, "--scenario", "one_stop", "--send", "position")
        self.assertIn("of layer lamp", self.animbus(*command, "--runs", 1).stdout)
        [result] = self.json(*command, "--runs", 1)
        self.assertEqual(list(result["agreement_of"]["layers"]), ["lamp", "bell"])
        story = self.json(*command, "--run=0")
        rings = [(event["side"], event["layers"]["bell"]) for event in story
                 if event.get("phase") == "bell/ringing"]
        self.assertEqual(rings, [("bus", {"bus": "bell/ringing", "copy": "bell/silent"}),
                                 ("copy", {"bus": "bell/ringing", "copy": "bell/ringing"})])

    def test_diff_tells_a_layers_share_from_noise(self):
        old, new = self.write("old.yaml", ALARM % 0.02), self.write("new.yaml", ALARM % 0.2)
        self.animbus("sim", old, "--runs=2000", "--format=json", "-o", "old.json")
        for seed in range(1, 7):
            self.animbus("sim", old, "--runs=2000", "--seed", seed, "--format=json", "-o", "b.json")
            self.animbus("diff", "old.json", "b.json", "--fail-on-change")
        for before in (old, "old.json"):
            [result] = self.json("diff", before, new, "--runs=2000")
            self.assertIn("phases.lamp/lit.share",
                          [one["metric"] for one in result["differences"] if one["real"]])
