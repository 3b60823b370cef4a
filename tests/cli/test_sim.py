"""`sim` and `trace`, where a transcript cannot tell."""

import csv
import io
import json
import shlex
import subprocess
import xml.etree.ElementTree as xml

import jsonschema

from support import ANIMBUS, ROOT, ScratchTest

SAMPLES = sorted((ROOT / "samples").glob("*.yaml"))
DANCE = ROOT / "samples" / "dance.yaml"
SCHEMA = json.loads((ROOT / "schemas" / "result.schema.json").read_text())
ODD_NAMES = r"""
scene: "=cmd|\e[31m<b>"
vars: {"-a,\"b\"": 0}
tickets: {t: {roads: "+s/\n"}}
stages:
  "+s/\n":
    phases: {"@p`": {on_loop: "`-a,\"b\"` += 1"}}
    roads: [{to: d, when: cell_loops == 2}, {to: d, name: "</x>\a", weight: 0}]
depots: {d: }
scenarios: {"\t=1": {expect: loops.max < 1}}
"""


def closed(schema):
    """The schema, refusing fields that it does not name, so that it cannot fall behind."""
    if isinstance(schema, list):
        return [closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    copy = {key: closed(value) for key, value in schema.items()}
    is_event = "event" in copy.get("required", [])
    if copy.get("type") == "object" and "properties" in copy and not is_event:
        copy["additionalProperties"] = False
    return copy


def validate(items, kind):
    schema = {**closed(SCHEMA), "items": {"$ref": f"#/$defs/{kind}"}, "minItems": 1}
    jsonschema.validate(items, schema)


class SimTest(ScratchTest):
    def json(self, *arguments, status=0):
        return json.loads(self.animbus(*arguments, "--format", "json", status=status).stdout)

    def test_the_samples_are_clean_and_their_checks_hold(self):
        self.animbus("lint", "--strict", *SAMPLES)
        results = self.json("sim", *SAMPLES)
        validate(results, "result")
        for sample in SAMPLES:
            verdicts = [check["passed"] for result in results for check in result["expect"]
                        if result["file"] == str(sample)]
            self.assertIn(True, verdicts, sample)

    def test_other_output_follows_the_schema(self):
        validate(self.json("solve", *SAMPLES, status=None), "result")
        validate(self.json("sim", DANCE, "--runs", 50, "--expect", "arrived > 85%", status=None),
                 "result")
        validate(self.json("sim", *SAMPLES, "--runs", 2, "--per-run", status=None), "run")
        for name in ("campfire", "grapple"):
            validate(self.json("trace", ROOT / "samples" / f"{name}.yaml"), "event")

    def test_rows_add_up_to_the_figures_on_any_number_of_threads(self):
        job = ["sim", ROOT / "samples" / "grapple.yaml", "--scenario", "masher", "--runs", 999]
        result, = self.json(*job, "--jobs", 1)
        self.assertEqual([result], self.json(*job, "--jobs", 5))
        rows = self.json(*job, "--per-run", "--jobs", 3)
        self.assertEqual([row["run"] for row in rows], list(range(999)))
        crashes = [row["run"] for row in rows if row["outcome"] == "crashed"]
        crashed = result["outcomes"]["crashed"]
        self.assertEqual((len(crashes), crashes[0]), (crashed["count"], crashed["first_run"]))
        loops = sorted(row["loops"] for row in rows)
        self.assertEqual([loops[499], loops[899], loops[989]],
                         [result["loops"][rank] for rank in ("p50", "p90", "p99")])

    def test_the_commands_in_the_report_work(self):
        self.write("my scene.yaml", DANCE.read_text().replace("current_speed += 0.05", "fire go")
                   + "vars: {go: trigger}\n")
        job = ["sim", "my scene.yaml", "--seed", 4, "--runs", 50, "--max-loops", 30]
        report = self.animbus(*job, status=1).stdout.splitlines()
        commands = [shlex.split(line)[1:] for line in report if "animbus trace" in line]
        self.assertEqual([self.json(*command)[-1]["outcome"] for command in commands],
                         ["crashed", "timeout"])
        hint, = [shlex.split(line.partition(" try ")[2]) for line in report if " try " in line]
        self.assertGreater(self.json(*job, *hint, status=None)[0]["outcomes"]["arrived"]["rate"], 0)

    def test_one_bad_file_hides_no_other(self):
        self.write("broken.yaml", "tickets: {t: {roads: nowhere}}")
        self.write("empty.yaml", "depots: {d: }")
        for bad, status, words in [("broken.yaml", 1, "unknown-name"),
                                   ("empty.yaml", 1, "no-ticket"), ("absent.yaml", 2, "absent")]:
            result = self.animbus("sim", bad, DANCE, "--format", "json", status=status)
            self.assertEqual([one["scene"] for one in json.loads(result.stdout)], ["dance"])
            self.assertIn(words, result.stderr)

    def test_a_named_file_without_a_scene_is_a_failure(self):
        self.write("blank.yaml", "# Nothing yet.")
        result = self.animbus("sim", "blank.yaml", DANCE, status=2)
        self.assertIn("no scene found in blank.yaml", result.stderr)
        self.assertIn("dance, scenario clumsy", result.stdout)

    def test_junit_does_not_pass_when_a_scene_was_not_run(self):
        self.write("broken.yaml", "tickets: {t: {roads: nowhere}}")
        for files, errors in [([DANCE], 0), ([DANCE, "broken.yaml"], 1)]:
            result = self.animbus("sim", *files, "--format", "junit", status=errors)
            self.assertEqual(len(xml.fromstring(result.stdout).findall(".//error")), errors)

    def test_notes_on_a_controller_name_it_and_its_errors(self):
        door = (ROOT / "samples/unity/Assets/Door.controller").read_text()
        self.write("Door.controller", door.replace("Event: Knock", "Event: Knok"))
        notes = self.animbus("sim", "Door.controller", "--runs", 1).stderr
        self.assertIn("note: Door.controller: assumed 1 s", notes)
        self.assertIn("note: Door.controller: run in spite of 1 error", notes)

    def test_a_scene_without_the_scenario_is_skipped_whatever_else_it_lacks(self):
        self.write("empty.yaml", "depots: {d: }")
        self.assertEqual(len(self.json("sim", "empty.yaml", DANCE, "--scenario", "clumsy")), 1)
        self.animbus("sim", "empty.yaml", "--scenario", "clumsy", status=2)

    def test_the_default_cast_and_a_local_function(self):
        self.write("a.yaml", """
            tickets: {t: {roads: {to: s, when: local function go(bus) return true end}}}
            stages: {s: {requires: [[any, npc], [npc, any]], phases: {p: }, roads: d}}
            depots: {d: }
            """)
        result, = self.json("sim", "a.yaml")
        self.assertEqual(result["actors"], ["player", "npc"])
        self.assertEqual(result["outcomes"]["arrived"]["rate"], 1)

    def test_too_much_work_stops_only_that_scene(self):
        self.write("ticks.yaml", "tickets: {t: {roads: s}}\nstages: {s: {phases: {p: }}}\n"
                   "scenarios: {a: {timeline: {repeat: forever, action: {wait: 0.000001}}}}")
        result = self.animbus("sim", "ticks.yaml", DANCE, "--max-work", "1e4", status=2)
        self.assertRegex(result.stderr, "run 0 is past the limit of 10,000 .* --max-work")
        self.assertIn("dance, scenario clumsy", result.stdout)

    def test_names_stay_text(self):
        self.write("odd.yaml", ODD_NAMES)
        outputs = {}
        for flags in ("", "--per-run", "--format markdown", "--format junit", "--format csv",
                      "--format csv --per-run", "--format csv --table roads",
                      "--format csv --table phases", "--format csv --table vars"):
            result = self.animbus("sim", "odd.yaml", "--runs", 2, *flags.split(), status=1)
            outputs[flags] = result.stdout
            self.assertNotRegex(result.stdout + result.stderr, "[\a\x1b\t]", flags)
            for row in csv.reader(io.StringIO(result.stdout)) if "csv" in flags else []:
                self.assertEqual([cell for cell in row if cell.startswith(tuple("=+-@"))], [])
        self.assertEqual(len(xml.fromstring(outputs["--format junit"]).findall(".//failure")), 1)
        self.assertNotIn("<b>", outputs["--format markdown"])
        self.assertNotRegex(self.animbus("trace", "odd.yaml").stdout, "[\a\x1b\t]")

    def test_a_closed_pipe_ends_it_quietly(self):
        command = [ANIMBUS, "sim", DANCE, "--per-run", "--runs", "1e12"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            self.assertIn(b"dance", process.stdout.readline())
            process.stdout.close()
            self.assertEqual(process.stderr.read(), b"")
