"""A check is judged rightly, or visibly not judged."""

import json
import xml.etree.ElementTree as ElementTree

from support import ScratchTest

RISKY = """tickets: {start: {roads: s}}
stages: {s: {phases: {p: {on_loop: {chance: 0.3, do: integrity -= 10}}}, roads: end}}
depots: {end: }
"""
FORMATS = ("text", "json", "jsonl", "csv", "markdown", "junit", "html")


def leaving(chance, effect="n += 1"):
    return f"""vars: {{n: 1}}
tickets: {{start: {{roads: s}}}}
stages: {{s: {{phases: {{p: {{on_loop: "{effect}"}}}}, roads: {{to: end, {chance}}}}}}}
depots: {{end: }}
"""


class CheckTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("a.yaml", RISKY)

    def judged(self, command, check, *flags):
        result = self.animbus(command, "a.yaml", "--expect", check, "--format", "json", *flags,
                              status=None)
        return json.loads(result.stdout)[0]["expect"][0]

    def junit(self, *arguments, status=0):
        return ElementTree.fromstring(
            self.animbus(*arguments, "--format", "junit", status=status).stdout)


class NotJudged(CheckTest):
    def test_it_is_said_in_every_format_and_once_for_a_sweep(self):
        self.write("a.yaml", RISKY + "scenarios: {a: {expect: missed < 1%}}")
        for form in FORMATS:
            with self.subTest(form):
                result = self.animbus("sim", "a.yaml", "--format", form, "--sweep", "integrity=1,2")
                self.assertEqual(result.stderr.count("is not judged: only `sync` measures it"), 1)
        self.assertIn("not judged", self.animbus("sim", "a.yaml", "--per-run", "--runs", 1).stderr)
        self.assertNotIn("passed", self.animbus("sim", "a.yaml", "--sweep", "integrity=1,2").stdout)

    def test_the_reason_is_the_true_one(self):
        for command, check, flags, reason in [
                ("sim", "states < 9", [], "only `solve`"),
                ("solve", "outcomes.crashed.count < 9", [], "only `sim`"),
                ("sync", "crashed < 1%", ["--send", "all"], "only `sim` and `solve`"),
                ("sim", "outcomes.fault.first_run > 9", [], "no run ended that way")]:
            with self.subTest(check):
                self.assertIn(reason, self.judged(command, check, *flags)["reason"])
                report = self.junit(command, "a.yaml", "--expect", check, *flags)
                self.assertIn(reason, report.find(".//skipped").get("message"))

    def test_one_typed_for_the_wrong_command_is_warned_of_once(self):
        self.write("b.yaml", RISKY)
        for command, path in (("sim", "."), ("trace", "a.yaml")):
            message = self.animbus(command, path, "--expect", "agreement > 99%").stderr
            self.assertEqual(message.count("warning: --expect: `agreement > 99%` is not judged"), 1)

    def test_a_shard_leaves_its_checks_to_merge(self):
        shard = ("sim", "a.yaml", "--expect", "crashed < 1%", "--shard", "1/2")
        self.assertIn("merge", self.junit(*shard).find(".//skipped").get("message"))
        for flags in (["--format", "json"], ["--format", "csv"], ["--per-run"]):
            self.assertIn("not judged", self.animbus(*shard, *flags).stderr)

    def test_sync_names_the_scenarios_that_it_leaves(self):
        self.write("a.yaml", RISKY + "scenarios: {first: , second: {expect: missed < 1%}}")
        self.assertIn("--scenario second", self.animbus("sync", "a.yaml").stderr)


class ConstantChecks(CheckTest):
    def test_a_missing_percent_sign_is_suggested(self):
        for command in ("sim", "solve"):
            message = self.animbus(command, "a.yaml", "--expect", "crashed < 5").stderr
            self.assertIn("cannot fail", message)
            self.assertIn("`crashed < 5%`", message)
        self.assertIn("cannot pass", self.judged("sim", "arrived > 95")["warning"])

    def test_only_what_no_run_can_change(self):
        for check in ("crashed <= 1", "crashed >= 0", "arrived <= 100%", "loops.mean > -1",
                      "vars.current_speed.mean < 2", "phases.s/p.share == 2"):
            self.assertIn("warning", self.judged("sim", check), check)
        for check in ("crashed < 1", "crashed > 0", "arrived == 1", "arrived >= 100%",
                      "crashed <= 0", "loops.mean < 5", "vars.integrity.mean < 500"):
            self.assertNotIn("warning", self.judged("sim", check), check)


class Units(CheckTest):
    def test_a_value_is_shown_as_its_check_is_written(self):
        for check, value in (("crashed < 0.1%", "30%"), ("crashed < 0.001", "0.3")):
            report = self.junit("solve", "a.yaml", "--expect", check, status=1)
            self.assertIn(f"but it is {value}\n", report.find(".//failure").text)


class MissingFigures(CheckTest):
    def test_a_percentile_out_of_reach_is_judged_by_its_bounds(self):
        # The median is 693,147 and the 99th percentile 4,605,168.
        self.write("a.yaml", leaving("chance: 0.000001"))
        for check, passed in [("loops.p99 < 100", False), ("loops.p50 < 100", False),
                              ("loops.p50 >= 1000", True), ("loops.p99 > 800000", True),
                              ("loops.p99 < 2e7", True), ("loops.p99 == 5", False),
                              ("loops.p99 < 4e6", None), ("loops.p99 < 5e6", None),
                              ("loops.p50 < 700000", None)]:
            self.assertIs(self.judged("solve", check)["passed"], passed, check)
        self.assertIn("between", self.judged("solve", "loops.p99 < 4e6")["reason"])

    def test_where_no_run_ends_the_shortest_is_endless(self):
        self.write("a.yaml", leaving("chance: 0"))
        for check in ("time.min < 1", "loops.min < 1"):
            self.assertIs(self.judged("solve", check)["passed"], False)

    def test_an_overflow_that_was_assumed_away_is_refused(self):
        for scene in (leaving("when: cell_loops >= 60", "n *= uniform(1.5, 2.5)"),
                      leaving("chance: 0.1", "n *= uniform(1.5, 2.5)"),
                      leaving("when: cell_loops >= 2000 and n > 0", "n += 1e9"),
                      leaving("chance: 0.000001", "n += 1000000").replace("n: 1", "n: 1e11")):
            with self.subTest(scene):
                self.write("a.yaml", scene)
                result = self.animbus("solve", "a.yaml", "--expect", "fault == 0", status=None)
                self.assertNotEqual(result.returncode, 0)
                self.assertRegex(result.stdout + result.stderr, "overflow|10\\^12")

    def test_an_assumption_that_holds_is_said_and_leaves_doubt(self):
        self.write("a.yaml", leaving("when: cell_loops >= 10", "n *= uniform(0.5, 1.5)"))
        notes = self.animbus("solve", "a.yaml", "--format", "csv").stderr
        self.assertIn("1,000 sampled runs", notes)
        self.assertIsNone(self.judged("solve", "fault == 0")["passed"])
        self.assertIsNone(self.judged("solve", "arrived == 1")["passed"])
        self.assertTrue(self.judged("solve", "fault < 1%")["passed"])
        self.assertTrue(self.judged("solve", "crashed == 0")["passed"])
        self.assertIsNotNone(self.junit("solve", "a.yaml").find(".//skipped"))
