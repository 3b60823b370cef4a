"""`tune` as a designer meets it: its flags, its reports, and whether its advice works."""

import json

import jsonschema

from support import ROOT, ScratchTest

SCHEMA = json.loads((ROOT / "schemas" / "tune.schema.json").read_text())

FORD = """\
scene: ford
params: {damage: 1, width: 5, slip: 10%}
vars:
  rope: false
  chill: {min: 0, max: 5}
  shout: trigger
tickets: {start: {roads: river}}
stages:
  river:
    phases:
      wade: {on_loop: {chance: slip, when: not rope, do: integrity -= damage + chill}}
    roads: {to: home, when: cell_loops >= width}
depots: {home: }
scenarios:
  novice: {set: {slip: 30%}, expect: [crashed >= 15%, crashed <= 25%]}
  expert: {expect: crashed < 1%}
"""
BOTH = ["--vary", "damage=1:3:1", "--vary", "width=4:20:1"]


class TuneTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("ford.yaml", FORD)

    def tune(self, *flags, status=0):
        output = self.animbus("tune", "ford.yaml", *flags, "--format", "json", status=status).stdout
        jsonschema.validate(json.loads(output), SCHEMA)
        [found] = json.loads(output)
        self.assertEqual(found["met"], status == 0)
        return found

    def apply(self, found):
        for change in found["changes"]:
            lines = (self.folder / change["file"]).read_text().split("\n")
            self.assertEqual(lines[change["line"] - 1], change["before"])
            lines[change["line"] - 1] = change["after"]
            self.write(change["file"], "\n".join(lines))

    def assert_noted(self, found, words):
        self.assertIn(words, "\n".join(found["notes"]))


class Advice(TuneTest):
    def test_best_passes_with_set_and_the_file_is_left_alone(self):
        best = self.tune(*BOTH)["best"]
        self.assertEqual((self.folder / "ford.yaml").read_text(), FORD)
        self.animbus("solve", "ford.yaml", status=1)
        self.animbus("solve", "ford.yaml", *(f"--set={name}={best[name]}" for name in best))

    def test_two_values_on_a_line_are_one_change_after_which_nothing_is_left_to_do(self):
        found = self.tune(*BOTH)
        self.assertEqual([change["line"] for change in found["changes"]], [2])
        self.apply(found)
        again = self.tune(*BOTH)
        self.assertEqual((again["verdict"], again["changes"]), ("already_met", []))
        self.assertEqual(again["best"], found["best"])

    def test_each_command_gives_its_figures_again(self):
        for scenario in self.tune(*BOTH, "--method", "sim", "--seed", 7)["scenarios"]:
            self.assertEqual((scenario["before"]["seed"], scenario["after"]["seed"]), (7, 8))
            command = scenario["after"]["command"].split()[1:]
            [result] = json.loads(self.animbus(*command, "--format", "json").stdout)
            self.assertEqual(result["expect"], scenario["after"]["expect"])

    def test_a_scenarios_own_value_is_the_one_to_change(self):
        found = self.tune("--vary", "slip=0:1", "--set", "damage=3", "--scenario", "novice")
        [change] = found["changes"]
        self.assertEqual(change["line"], 15)
        self.assertIn("{slip: 50%}", change["after"])
        self.assert_noted(found, "not checked under the other scenarios: expert")

    def test_values_that_differ_stay_apart_or_change_together(self):
        found = self.tune(*BOTH, "--vary", "slip=0:1")
        self.assertNotIn("slip", found["best"])
        self.assert_noted(found, "0.3 in novice, 0.1 in expert")
        self.write("ford.yaml", FORD.replace("crashed < 1%", "crashed > 15%"))
        found = self.tune("--vary", "slip=0:1", "--set", "damage=3")
        self.assertEqual([change["line"] for change in found["changes"]], [2, 15])
        self.apply(found)
        self.animbus("solve", "ford.yaml", "--set", "damage=3")

    def test_a_value_that_is_worked_out_from_another_is_pinned(self):
        self.write("ford.yaml", FORD.replace("damage: 1, width: 5", "damage: 2, width: damage * 4"))
        found = self.tune("--vary", "damage=1:3:1", "--vary", "width=7:9:1")
        self.assertEqual(found["best"], {"damage": 3, "width": 8})
        self.apply(found)
        self.animbus("solve", "ford.yaml")

    def test_a_flag_is_what_decides(self):
        [change] = self.tune("--vary", "damage=1:3", "--set", "width=8",
                             "--set", "damage=2")["changes"]
        self.assertEqual((change["file"], change["after"]), (None, "damage=3"))

    def test_a_value_that_is_written_nowhere_gets_advice(self):
        found = self.tune("--vary", "chill=0:9", "--set", "width=8")
        self.assertEqual(found["changes"][0]["advice"], "let `chill` start at 2")
        self.assert_noted(found, "`chill` is at most 5")
        found = self.tune("--vary", "integrity=1:10", "--set", "width=8")
        self.assertEqual([change["advice"] for change in found["changes"]],
                         [f"add `integrity: 4` to the `set` of the scenario {name}"
                          for name in ("novice", "expert")])

    def test_a_value_is_changed_in_the_file_whose_value_counts(self):
        self.write("base.yaml", FORD.replace("scene: ford", "library: true"))
        self.write("ford.yaml", "include: base.yaml\nparams: {width: 4}\n")
        found = self.tune(*BOTH)
        self.assertEqual([(change["file"], change["line"]) for change in found["changes"]],
                         [("base.yaml", 2), ("ford.yaml", 2)])
        self.assert_noted(found, "`damage` gets its value in base.yaml")
        self.apply(found)
        self.animbus("solve", "ford.yaml")

    def test_an_anchor_is_pointed_out(self):
        self.write("ford.yaml", FORD.replace("damage: 1,", "damage: &one 1, other: *one,"))
        self.assert_noted(self.tune(*BOTH), "YAML anchor")

    def test_a_boolean(self):
        self.write("ford.yaml", FORD.replace("rope: false", "rope: true"))
        found = self.tune("--vary", "rope=false:true", "--set", "damage=3", "--set", "width=8")
        self.assertIs(found["best"]["rope"], False)
        self.assertEqual(found["changes"][0]["after"], "  rope: false")

    def test_a_present_value_outside_the_range_has_to_go(self):
        self.write("ford.yaml", FORD.replace("damage: 1, width: 5", "damage: 3, width: 8"))
        found = self.tune("--vary", "damage=1:2:1", "--vary", "width=4:20:1")
        self.assertEqual(found["best"]["damage"], 2)
        self.assert_noted(found, "outside its range")


class Params(TuneTest):
    TANK = """\
params: {tank: 10, stroke: 500ms}
vars: {fuel: {start: tank, min: 0, max: tank}}
tickets: {start: {roads: s}}
stages: {s: {phases: {p: {play: stroke, on_loop: fuel -= 1}}, roads: {to: e, when: fuel == 0}}}
depots: {e: }
"""

    def test_a_range_that_another_knob_moves_holds_at_each_point(self):
        for check in ("loops.mean <= 6", "loops.mean >= 14"):
            self.write("ford.yaml", self.TANK)
            self.apply(self.tune("--vary", "tank=1:20:1", "--vary", "fuel=1:20:1",
                                 "--expect", check))
            self.animbus("solve", "ford.yaml", "--expect", check)

    def test_units_are_read_and_kept(self):
        self.write("ford.yaml", self.TANK)
        found = self.tune("--vary", "stroke=0.1s:1s:100ms", "--expect", "time.mean == 8")
        self.assertEqual(found["changes"][0]["after"], "params: {tank: 10, stroke: 800ms}")

    def test_several_scenes_get_no_change_to_the_library_that_they_share(self):
        self.write("tank.yaml", self.TANK + "library: true")
        for loops in (4, 6):
            self.write(f"{loops}.yaml",
                       f"include: tank.yaml\nscenarios: {{a: {{expect: loops.mean == {loops}}}}}")
        done = self.animbus("tune", "4.yaml", "6.yaml", "--vary", "tank=1:20:1", "--format", "json")
        self.assertEqual([(change["file"], change["advice"])
                          for found in json.loads(done.stdout) for change in found["changes"]],
                         [(f"{n}.yaml", f"in this file, add `tank: {n}` to `params`")
                          for n in (4, 6)])

    def test_the_budget_leaves_room_to_confirm_a_figure_without_an_interval(self):
        self.write("ford.yaml", self.TANK.replace("fuel -= 1", "{chance: 0.5, do: fuel -= 1}"))
        self.tune("--vary", "stroke=0.1:2", "--vary", "tank=2:30:1", "--method", "sim",
                  "--runs", 1000, "--budget", 36000, "--seed", 2, "--expect", "time.p50 > 14",
                  "--expect", "time.p50 < 16", "--expect", "time.p95 < 20")


class Verdicts(TuneTest):
    def test_nothing_fits(self):
        found = self.tune("--vary", "width=4:9:1", status=1)
        self.assertEqual(found["conflicts"], [[{"scenario": "novice", "check": "crashed >= 15%"}]])
        self.assertTrue(found["search"]["tried_every_point"])

    def test_the_nearest_point_breaks_no_check_for_a_small_gain(self):
        found = self.tune("--vary", "slip=0:1", "--set", "damage=3", status=1)
        self.assertEqual(found["changes"], [])

    def test_an_effect_has_the_figures_of_its_values(self):
        [knob] = self.tune("--vary", "slip=0.3:0.5:0.2", "--set", "damage=3", status=1)["knobs"]
        effect = knob["effect"]
        for value, figure in zip(effect["values"], effect["figures"]):
            output = self.animbus("solve", "ford.yaml", "--scenario", effect["scenario"], "--set",
                                  "damage=3", "--set", f"slip={value}", "--format", "json",
                                  status=None).stdout
            self.assertEqual(json.loads(output)[0]["outcomes"]["crashed"]["rate"], figure)

    def test_a_spent_budget_is_said(self):
        flags = [*BOTH, "--method", "sim", "--budget", 1600]
        self.assertTrue(self.tune(*flags, status=1)["search"]["out_of_budget"])
        self.assertIn("Raise --budget", self.animbus("tune", "ford.yaml", *flags, status=1).stdout)

    def test_a_broken_promise_rules_a_point_out(self):
        self.assertEqual(self.tune(*BOTH)["best"]["damage"], 2)
        self.write("ford.yaml", FORD + "promises: {odd: {never: integrity == 8}}\n")
        self.assertEqual(self.tune(*BOTH)["best"]["damage"], 3)

    def test_so_does_a_fault(self):
        self.write("ford.yaml", FORD.replace("+ chill", "+ 0 / (chill + damage - 2)"))
        self.assertEqual(self.tune(*BOTH)["best"]["damage"], 3)

    def test_points_that_do_not_load_or_take_too_much_work_are_passed_over(self):
        self.write("ford.yaml", FORD.replace("wade: {", "wade: {play: width - 5, "))
        self.assert_noted(self.tune(*BOTH), "does not load with")
        self.write("ford.yaml", FORD)
        found = self.tune("--vary", "width=1:9000", "--max-work", 300, "--method", "sim",
                          "--scenario", "expert", "--expect", "loops.mean > 7")
        self.assert_noted(found, "units of work")

    def test_a_check_that_nothing_here_can_judge_is_said_and_not_counted(self):
        for form in "text", "markdown":
            output = self.animbus("tune", "ford.yaml", *BOTH, "--expect", "missed < 5%",
                                  "--format", form).stdout
            self.assertIn("the 3 of 5 checks that can be judged", output)
            self.assertIn("is not judged", output)

    def test_a_figure_that_is_missing_is_not_met(self):
        self.tune(*BOTH, "--expect", "outcomes.stranded.first_run < 5", "--runs", 200, status=1)

    def test_a_rare_crash_is_solved_beside_a_check_on_an_extreme(self):
        output = self.animbus("tune", ROOT / "samples" / "rare-crash.yaml", "--vary",
                              "integrity=1:10").stdout
        self.assertIn("confirmed by exact figures.", " ".join(output.split()))

    def test_each_scene_of_a_file_has_an_object(self):
        self.write("ford.yaml", FORD + "---\n" + FORD.replace("scene: ford", "scene: creek"))
        output = self.animbus("tune", "ford.yaml", *BOTH, "--format", "jsonl").stdout
        found = [json.loads(line) for line in output.splitlines()]
        self.assertEqual([(one["scene"], one["changes"][0]["line"]) for one in found],
                         [("ford", 2), ("creek", 19)])

    def test_measures_and_percentiles_are_aims_too(self):
        found = self.tune("--vary", "width=1:20:1", "--scenario", "expert", "--measure",
                          "far=cell_loops >= 9", "--expect", "measures.far.first.p50 < 20",
                          "--expect", "time.p90 <= 9.5")
        self.assertEqual(found["best"], {"width": 9})

    def test_names_stay_text(self):
        self.write("ford.yaml", FORD.replace("scene: ford", r'scene: "<b>\e[31m"')
                   .replace("  novice:", r'  "a|\e[0m":').replace("10%}", "10%} # \u202e"))
        for form in "text", "markdown":
            output = self.animbus("tune", "ford.yaml", *BOTH, "--format", form).stdout
            self.assertNotRegex(output, "[\x1b\u202e]")
        self.assertNotRegex(output, r"(?<!\\)<b>|a\|")


class Refusals(TuneTest):
    def test_each_has_its_remedy(self):
        for flags, remedy in [
            ("", "as in --vary damage=1:10"),
            ("--vary damage", "write NAME=FROM:TO"),
            ("--vary damage=1:x", "`x` is no number"),
            ("--vary damage=2:2", "use --set"),
            ("--vary damage=1:2:0", "STEP does not lead"),
            ("--vary damage=1:2:0.000001", "give a larger STEP"),
            ("--vary damage=1:2 --vary damage=3:4", "varied twice"),
            ("--vary damge=1:2", "did you mean `damage`?"),
            ("--vary rope=0:1", "write false:true"),
            ("--vary damage=false:true", "write FROM:TO"),
            ("--vary shout=false:true", "a trigger"),
            ("--vary chill=6:9", "at most 5"),
            ("--vary damage=1:2 --budget 10", "give at least 1360"),
        ]:
            with self.subTest(flags):
                result = self.animbus("tune", "ford.yaml", *flags.split(), status=2)
                self.assertIn(remedy, result.stderr)
                self.assertEqual(result.stdout, "")

    def test_a_scene_with_no_check(self):
        self.write("ford.yaml", FORD.split("scenarios:")[0])
        self.assertIn("--expect", self.animbus("tune", "ford.yaml", *BOTH, status=2).stderr)
