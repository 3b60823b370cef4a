"""Every command and format, on a scene with promises."""

import csv
import json
import xml.etree.ElementTree as ElementTree

import jsonschema
from support import ROOT, ScratchTest

SCHEMA = json.loads((ROOT / "schemas" / "result.schema.json").read_text())
PLAIN = """vars: {odds: 0.25, held: false}
remote: held
tickets: {start: {roads: ring}}
depots: {bell: }
stages:
  ring:
    ignitions: circle
    phases:
      circle: {roads: {to: grab, chance: odds}}
      grab: {play: 2, on_enter: held = true}
    roads: {to: bell, when: cell_loops >= 2}
"""
SCENE = PLAIN + """promises:
  gentle: {never: held}
  quick: {after: held, eventually: at('bell'), within: 2}
  can_grab: {possible: at('ring/grab')}
"""


class Promises(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("a.yaml", SCENE)

    def result(self, *arguments, status=1):
        results = json.loads(self.animbus(*arguments, "--format", "json", status=status).stdout)
        jsonschema.validate(results, SCHEMA)
        return results[0]

    def test_solve_gives_the_exact_part(self):
        self.assertEqual(self.result("solve", "a.yaml")["promises"],
                         {"gentle": {"broken": 0.25}, "quick": {"broken": 0},
                          "can_grab": {"broken": None}})

    def test_solve_says_what_it_cannot_follow(self):
        self.write("a.yaml", PLAIN.replace("held = true", "'odds = uniform(0, 1)'")
                   .replace("chance: odds", "chance: 0.5")
                   + "promises: {p: {never: odds * odds > 0.5}}")
        result = self.result("solve", "a.yaml", "--max-work", 100000, status=0)
        self.assertEqual(result["promises"], {"p": {"broken": None}})
        self.assertIn("`sim` estimates it", result["expect"][0]["reason"])

    def test_the_first_run_is_the_first_whose_trace_breaks_it(self):
        first = self.result("sim", "a.yaml")["promises"]["gentle"]["first_run"]
        for run in range(first + 1):
            events = json.loads(self.animbus("trace", "a.yaml", "--run", run, "--format",
                                             "json").stdout)
            for event in events:
                jsonschema.validate(event, {"$defs": SCHEMA["$defs"], "$ref": "#/$defs/event"})
            news = [(event["promise"], event["status"], event["time"])
                    for event in events if event["event"] == "promise"]
            self.assertEqual(news, [] if run < first else [
                ("gentle", "broken", 1), ("quick", "owed", 1), ("can_grab", "met", 1),
                ("quick", "paid", 3)])

    def test_a_broken_one_fails_in_every_format_and_a_possible_is_named(self):
        for name in ("text", "json", "jsonl", "csv", "markdown", "junit", "html"):
            with self.subTest(name):
                done = self.animbus("sim", "a.yaml", "--format", name, status=1)
                self.assertIn("animbus trace a.yaml --run",
                              done.stdout if name == "text" else done.stderr)
                self.assertIn("`can_grab` is not judged: only `lint`", done.stderr)
                self.animbus("sim", "a.yaml", "--format", name, "--set", "odds=0")

    def test_junit_has_a_case_for_each(self):
        report = self.animbus("sim", "a.yaml", "--format", "junit", status=1).stdout
        cases = {case.get("name"): [child.tag for child in case]
                 for case in ElementTree.fromstring(report).iter("testcase")}
        self.assertEqual(cases, {"no run faults": [], "promise gentle": ["failure"],
                                 "promise quick": [], "promise can_grab": ["skipped"]})

    def test_a_sweep_has_them_at_each_point(self):
        sweep = ("solve", "a.yaml", "--sweep", "odds=0,0.5")
        table = self.animbus(*sweep, "--format", "csv", "--table", "promises", status=1).stdout
        self.assertEqual([row["broken"] for row in csv.DictReader(table.splitlines())
                          if row["promise"] == "gentle"], ["0", "0.5"])
        self.assertIn("broke gentle", self.animbus(*sweep, status=1).stdout)

    def test_they_are_metrics(self):
        checks = self.result("sim", "a.yaml", "--expect", "promises.gentle.broken > 20%",
                             "--expect", "promises.quick.first_run > 0")["expect"]
        self.assertEqual([(check.get("promise"), check["passed"]) for check in checks],
                         [(None, True), (None, None), ("gentle", False), ("quick", True),
                          ("can_grab", None)])

    def test_threads_and_shards_change_nothing(self):
        job = ("sim", "a.yaml", "--runs", 50000, "--set", "odds=0.0001")
        whole = self.result(*job, "--jobs", 1)
        self.assertEqual(self.result(*job, "--jobs", 4), whole)
        for shard in (1, 2, 3):
            self.animbus(*job, "--shard", f"{shard}/3", "--format", "json", "-o", f"{shard}.json")
        self.assertEqual(self.result("merge", "3.json", "1.json", "2.json"), whole)

    def test_diff_compares_those_that_both_sides_have(self):
        self.animbus("solve", "a.yaml", "--format", "json", "-o", "old.json", status=1)
        self.write("a.yaml", SCENE.replace("never: held", "never: not held")
                   .replace("quick", "swift"))
        [diff] = json.loads(self.animbus("diff", "old.json", "a.yaml", "--format", "json").stdout)
        self.assertEqual([(one["metric"], one["old"], one["new"]) for one in diff["differences"]],
                         [("promises.gentle.broken", 0.25, 1)])
        self.assertEqual((diff["removed"], diff["added"]), ([{"kind": "promise", "key": "quick"}],
                                                            [{"kind": "promise", "key": "swift"}]))

    def test_other_output_is_as_without_them(self):
        for command in (("sync", "--format", "json"), ("sync", "--run", 1),
                        ("export", "--no-lint"),
                        ("sim", "--per-run", "--runs", 9, "--format", "jsonl"),
                        ("solve", "--format", "csv", "--table", "vars")):
            with self.subTest(command):
                outputs = [self.animbus(*command, "-", input=text, status=None).stdout
                           for text in (PLAIN, SCENE)]
                self.assertTrue(outputs[0])
                self.assertEqual(*outputs)

    def test_a_trace_quotes_at_as_it_is_written(self):
        text = PLAIN.replace("cell_loops >= 2", "at('ring/grab') or not at('ring')")
        self.assertIn("`at('ring/grab')` was false; `not at('ring')` was false",
                      self.animbus("trace", "-", input=text).stdout)

    def test_a_folder_search_takes_promises_beside_include(self):
        self.write("more/b.yaml", "include: ../a.yaml\npromises: {p: {never: false}}\n")
        self.assertIn("(in scene `b`)", self.animbus("lint", "more", status=1).stdout)
