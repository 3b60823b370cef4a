"""What a result rests on is said in every format: that nothing drives it, and what was assumed."""

import csv
import json
from xml.etree import ElementTree

from support import ROOT, ScratchTest
from test_random_player import DOOR, valid
from unity_files import Controller, external
from unity_support import FILE, UnityTest

GUESS = "1 s for clips that were not found"
LOST = "<b>Lost"


class UndrivenTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("door.yaml", DOOR)

    def test_text_says_it_first_and_offers_the_flag(self):
        for command in (["sim"], ["solve"], ["trace"], ["sync", "--send", "all"],
                        ["sim", "--sweep", "swing=1,2"]):
            lines = self.animbus(*command, "door.yaml", "--max-time", 3).stdout.splitlines()
            self.assertRegex(lines[0], "^Nothing drives this scene.*--random-player")
            self.assertRegex(lines[1], "--set or a scenario for `push`, `knock`")

    def test_every_other_format_says_it(self):
        for name in ("markdown", "csv", "junit", "html"):
            self.assertRegex(self.animbus("sim", "door.yaml", "--format", name).stdout,
                             "[Nn]othing drives this scene.*--random-player")
        results = json.loads(self.animbus("sim", "door.yaml", "--format", "json").stdout)
        self.assertEqual(valid(results, "result")[0]["undriven"], ["push", "knock"])

    def test_it_is_not_said_of_a_driven_scene_or_one_without_inputs(self):
        for flags in (["door.yaml", "--set", "push=0"], ["door.yaml", "--each-loop", "fire knock"],
                      ["door.yaml", "--random-player"], ["door.yaml", "--sweep", "push=0,0.05"],
                      [ROOT / "samples/three-exits.yaml"]):
            self.assertNotIn("Nothing drives", self.animbus("sim", *flags).stdout)

    def test_solve_offers_sim_since_it_would_refuse_the_flag(self):
        for name in ("text", "markdown", "csv", "html"):
            self.assertRegex(self.animbus("solve", "door.yaml", "--format", name).stdout,
                             "drives this scene.{1,12}sim --random-player")


class LostClipTest(UnityTest):
    def setUp(self):
        super().setUp()
        self.clip("Idle", 2)
        controller = Controller(Go="trigger")
        idle = controller.state("Idle", m_Motion=external("Idle"))
        controller.transition(idle, controller.state(LOST, m_Motion=external("Gone")), "Go")
        self.asset(FILE, controller.text())

    def report(self, command, name, *flags):
        return self.animbus(command, FILE, "--max-time", 5, "--format", name, *flags).stdout


class RemarksTest(LostClipTest):
    def test_json_marks_the_phase_and_lists_the_remarks(self):
        self.report("sim", "json", "--shard", "1/1", "-o", "shard.json")
        merged = self.animbus("merge", "shard.json", "--format=json").stdout
        for text, schema in ((self.report("sim", "json"), "result"),
                             (self.report("solve", "json"), "result"),
                             (self.report("sync", "json", "--send", "all"), "sync"),
                             (merged, "result")):
            result = valid(json.loads(text), schema)[0]
            self.assertEqual(result["assumed_lengths"], list(result["phases"])[1:])
            self.assertIn(GUESS, result["remarks"][0])
        self.assertIn(GUESS, json.loads(self.report("trace", "json"))[-1]["remarks"][0])

    def test_tables_mark_the_phase(self):
        for name in ("text", "markdown"):
            report = self.report("sim", name)
            marked = [line for line in report.splitlines() if "length assumed" in line]
            self.assertEqual([LOST in line for line in marked], [True])
            self.assertIn(GUESS, report)
        rows = csv.DictReader(self.report("sim", "csv", "--table", "phases").splitlines())
        self.assertEqual([row["length_assumed"] for row in rows], ["false", "true"])

    def test_csv_and_junit_have_the_remarks(self):
        for command in (["sim"], ["sync", "--send", "all"]):
            row = next(csv.DictReader(self.report(command[0], "csv", *command[1:]).splitlines()))
            self.assertIn(GUESS, row["remarks"])
            suite = ElementTree.fromstring(self.report(command[0], "junit", *command[1:]))
            self.assertIn(LOST, suite.find(".//skipped").get("message"))

    def test_diff_has_them_from_scenes_and_from_saved_results(self):
        self.write("old.json", self.report("sim", "json"))
        self.clip("Gone", 1)
        diff = ("diff", "old.json", FILE, "--max-time", 5, "--format")
        result = valid(json.loads(self.animbus(*diff, "json").stdout), "diff")[0]
        self.assertIn(GUESS, result["old"]["remarks"][0])
        self.assertEqual(len(result["old"]["assumed_lengths"]), 1)
        self.assertFalse({"remarks", "assumed_lengths"} & set(result["new"]))
        for name in ("text", "markdown"):
            self.assertRegex(self.animbus(*diff, name).stdout, r"old only\\?: assumed " + GUESS)

    def test_tune_has_them_for_every_value_of_a_param(self):
        self.write("hero.yaml", f"include: {FILE}\nparams: {{pace: 1}}\n"
                   "stages: {Base Layer: {phases: {Idle: {speed: pace}}}}")
        tune = ("tune", "hero.yaml", "--vary", "pace=1:3:1", "--max-time", 4,
                "--expect", "loops.mean > 3")
        result = json.loads(self.animbus(*tune, "--format", "json").stdout)[0]
        self.assertIn(GUESS, result["scenarios"][0]["remarks"][0])
        self.assertIn("assumed 1 s", self.animbus(*tune).stdout)

    def test_exports_mark_the_phase_and_have_a_note(self):
        for name in ("dot", "mermaid"):
            lines = self.animbus("export", FILE, "--format", name).stdout.splitlines()
            self.assertEqual(["Lost" in line for line in lines if "length assumed" in line], [True])
            self.assertIn(GUESS, next(line for line in lines if line.startswith("  remarks")))
        self.assertNotIn(LOST, "\n".join(lines))

    def test_nothing_is_said_once_the_length_is_given(self):
        self.write("hero.yaml",
                   f"include: {FILE}\nstages: {{Base Layer: {{phases: {{{LOST}: {{play: 3}}}}}}}}")
        for command in (["export"], ["sim", "--format", "json"], ["sim"]):
            self.assertNotIn("assumed", self.animbus(*command, "hero.yaml").stdout)
