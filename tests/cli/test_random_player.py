"""`--random-player`, through every command that takes it."""

import json
import subprocess

import jsonschema

from support import ANIMBUS, ROOT, ScratchTest
from unity_files import Controller, external
from unity_support import FILE, UnityTest, by_state

DOOR = """\
scene: door
endless: true
params: {swing: 1}
vars:
  push: {start: 0, input: true}
  knock: trigger
tickets: {start: {roads: door}}
stages:
  door:
    ignitions: shut
    from_any: {to: rattling, when: knock, immediate: true}
    phases:
      shut: {roads: {to: open, when: push > 0.1, immediate: true}}
      open: {play: swing, roads: {to: shut, when: push < 0.5}}
      rattling: {roads: shut}
"""
WITH_KEY = DOOR + "scenarios: {default: {random_player: true}}\n"
MILLION = 10**6


class Draws:
    """The generator of docs/runs.md, and the choices of lib/run/player/random_player.cpp."""

    MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645
    INCREMENT = 0x5851F42D4C957F2D14057B7EF767814F

    def __init__(self, seed, run):
        low = self.mix(self.mix(seed) + run)
        self.state = (self.mix(low) << 64 | low) + self.INCREMENT
        self.step()

    @staticmethod
    def mix(x):
        x = (x + 0x9E3779B97F4A7C15) % 2**64
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
        return x ^ x >> 31

    def step(self):
        self.state = (self.state * self.MULTIPLIER + self.INCREMENT) % 2**128

    def below(self, n):
        self.step()
        word, turn = (self.state >> 64 ^ self.state) % 2**64, self.state >> 122
        return (word >> turn | word << 64 - turn) % 2**64 * n >> 64

    def uniform(self, seconds):
        return self.below(seconds * MILLION + 1)

    def first(self, a, b):
        return b == 0 or a > 0 and self.below(MILLION) < a * MILLION // (a + b)

    def pick(self, options):
        while len(options) > 1:
            half = len(options) // 2
            options = options[:half] if self.first(half, len(options) - half) else options[half:]
        return options[0]


def documented_moves(draws, phase_before, end):
    """The time, variable and value of each write to DOOR, which makes no draw of its own."""
    now = 0
    while True:
        for _ in range(20):
            now += MILLION // 10 + (draws.uniform(1) * draws.uniform(3) + MILLION // 2) // MILLION
            if now > end * MILLION:
                return
            if draws.first(1, 3):
                name, values = draws.pick([("push", [0, 0.2, 1]), ("knock", [True])])
            elif draws.first(1, 2 * 2):
                name, values = "knock", [True]
            else:
                name = "push"
                values = {"door/shut": [0.2, 1], "door/open": [0, 0.2]}.get(phase_before(now))
            if values:
                yield now / MILLION, name, draws.pick(values)
        now += draws.uniform(15)


def valid(results, schema):
    jsonschema.validate(results, json.loads((ROOT / f"schemas/{schema}.schema.json").read_text()))
    return results


class PlayerTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("door.yaml", DOOR)

    def json(self, *arguments, **options):
        return json.loads(self.animbus(*arguments, "--format", "json", **options).stdout)

    def sim(self, file, *flags):
        return valid(self.json("sim", file, "--runs", 200, *flags), "result")[0]

    def test_the_draws_are_the_documented_ones(self):
        for seed, run in ((0, 0), (7, 3)):
            events = self.json("trace", "door.yaml", "--random-player",
                               "--seed", seed, "--run", run)
            phases = [event for event in events if event["event"] == "phase"]
            moves = list(documented_moves(
                Draws(seed, run),
                lambda now: [e["phase"] for e in phases if e["time"] < now / MILLION][-1], 120))
            writes = [(e["time"], e["variable"], e["to"]) for e in events
                      if e.get("by") == "random_player"]
            # A trace leaves out a write that changes nothing.
            pushes = [(0, "push", 0)] + [move for move in moves if move[1] == "push"]
            changes = [now for before, now in zip(pushes, pushes[1:]) if before[2] != now[2]]
            self.assertGreater(len(changes), 10)
            self.assertEqual([write for write in writes if write[1] == "push"], changes)
            self.assertLessEqual({w for w in writes if w[1] == "knock"}, set(moves))

    def test_it_finds_a_fault_between_two_thresholds(self):
        self.write("spin.yaml", DOOR.replace("push < 0.5}", "push < 0.5, immediate: true}"))
        result = self.json("sim", "spin.yaml", "--random-player", "--runs", 50, status=1)[0]
        self.assertEqual(result["outcomes"]["fault"]["rate"], 1)
        self.assertEqual(result["vars"]["push"]["mean"], 0.2)

    def test_it_warns_early_of_a_long_wait(self):
        command = [ANIMBUS, "sim", "door.yaml", "--random-player", "--runs", "2000000000",
                   "--max-time", "2", "--jobs", "1"]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, text=True) as job:
            note = job.stderr.readline()
            job.kill()
        self.assertRegex(note, r"take about \d+ minutes; for a first look, give --runs 10*$")

    def test_measures_watch_it(self):
        result = self.sim("door.yaml", "--random-player", "--measure", "ajar=at('door/open')")
        self.assertAlmostEqual(result["measures"]["ajar"]["seconds"],
                               result["phases"]["door/open"]["seconds"])

    def test_it_says_what_it_drives_and_for_how_long(self):
        result = self.sim("door.yaml", "--random-player")
        self.assertEqual(result["random_player"], {
            "inputs": {"push": [0, 0.2, 1], "knock": [True]}, "default_max_time": 120})
        self.assertEqual(result["time"]["max"], 120)
        self.assertNotIn("undriven", result)
        self.assertIn("drives `push`, `knock`; runs stop at 120 s",
                      self.animbus("sim", "door.yaml", "--random-player", "--runs", 1).stdout)
        limited = self.sim("door.yaml", "--random-player", "--max-loops", 300)
        self.assertIsNone(limited["random_player"]["default_max_time"])
        self.assertEqual(limited["loops"]["min"], 300)

    def test_it_says_when_it_has_nothing_to_drive(self):
        samples = ("sim", ROOT / "samples/three-exits.yaml")
        self.assertIn("nothing to drive", self.animbus(*samples, "--random-player").stdout)
        self.assertEqual(self.json(*samples, "--random-player")[0]["depots"],
                         self.json(*samples)[0]["depots"])

    def test_the_key_is_the_flag_and_is_merged_like_any(self):
        self.write("key.yaml", WITH_KEY)
        self.write("over.yaml", "include: key.yaml\nscenarios: {default: {max_time: 120}}")
        self.write("off.yaml", "include: key.yaml\nscenarios: {default: {random_player: no}}")
        wanted = self.sim("door.yaml", "--random-player")["phases"]
        self.assertEqual(self.sim("key.yaml")["phases"], wanted)
        self.assertEqual(self.sim("over.yaml")["phases"], wanted)
        self.assertNotIn("random_player", self.sim("off.yaml"))
        self.write("bad.yaml", WITH_KEY.replace("random_player: true", "random_player: often"))
        self.assertIn("bad.yaml:16", self.animbus("sim", "bad.yaml", status=1).stderr)

    def test_lint_does_not_see_the_key(self):
        findings = []
        for key in ("true", "false"):
            self.write("key.yaml", WITH_KEY.replace("0.1,", "0.1 and push < 0,").replace(
                "random_player: true", f"random_player: {key}"))
            findings.append(self.json("lint", "key.yaml", status=1))
        self.assertEqual(*findings)

    def test_what_is_set_or_swept_is_held_still(self):
        results = self.json("sim", "door.yaml", "--random-player", "--sweep", "push=0,1",
                            "--runs", 50)
        self.assertEqual([each["phases"]["door/open"]["reached"] for each in results], [0, 1])
        self.assertEqual(list(results[0]["random_player"]["inputs"]), ["knock"])

    def test_threads_and_shards_change_nothing(self):
        job = ("sim", "door.yaml", "--random-player", "--runs", 500, "--format", "json")
        for part in (1, 2):
            self.animbus(*job, "--shard", f"{part}/2", "-o", f"{part}.json")
        whole = self.animbus(*job, "--jobs", 1).stdout
        self.assertEqual(self.animbus(*job, "--jobs", 3).stdout, whole)
        self.assertEqual(self.animbus("merge", "1.json", "2.json", "--format=json").stdout, whole)
        self.animbus(*job[:2], *job[3:], "--shard", "2/2", "-o", "2.json")
        self.assertIn("--random-player", self.animbus("merge", "1.json", "2.json", status=2).stderr)

    def test_the_command_that_shows_a_broken_promise_has_the_flag(self):
        self.write("door.yaml", DOOR + "promises: {quiet: {never: at('door/rattling')}}")
        report = self.animbus("sim", "door.yaml", "--random-player", "--runs", 9, status=1).stdout
        command = next(line for line in report.splitlines() if "animbus trace" in line)
        trace = self.animbus(*command.split()[1:]).stdout
        self.assertIn("knock false → true  (random_player)", trace)
        self.assertIn("promise quiet is broken", trace)

    def test_solve_refuses_it_and_solves_the_other_scenarios(self):
        self.write("two.yaml", DOOR + "scenarios: {wild: {random_player: true}, calm: {}}")
        solved = self.animbus("solve", "two.yaml", "--format", "json", status=2)
        self.assertRegex(solved.stderr, "scenario wild: a random player .* `animbus sim`")
        self.assertEqual([each["scenario"] for each in json.loads(solved.stdout)], ["calm"])

    def test_sync_follows_it(self):
        result = valid(self.json("sync", "door.yaml", "--random-player", "--send", "all",
                                 "--runs", 20), "sync")[0]
        self.assertGreater(result["phases"]["door/open"]["copy_entries"], 1)
        self.assertIn("push", result["random_player"]["inputs"])

    def test_diff_runs_it_and_lists_the_key_as_one_edit(self):
        self.write("key.yaml", WITH_KEY)
        result = valid(self.json("diff", "door.yaml", "key.yaml", "--runs", 64), "diff")[0]
        self.assertEqual([(edit["field"], edit["new"]) for edit in result["edits"]],
                         [("random_player", "true")])
        self.assertEqual(result["old"]["undriven"], ["push", "knock"])
        same = self.json("diff", "door.yaml", "key.yaml", "--runs", 64, "--random-player")[0]
        self.assertEqual(same["status"], "same")

    def test_tune_varies_a_param_but_not_what_the_player_drives(self):
        tune = ("tune", "door.yaml", "--random-player", "--runs", 100,
                "--expect", "phases.door/open.loops < 2")
        result = valid(self.json(*tune, "--vary", "swing=1:31:10"), "tune")[0]
        self.assertGreater(result["best"]["swing"], 1)
        self.assertIn("random_player", result["scenarios"][0])
        self.assertIn("--set", self.animbus(*tune, "--vary", "push=0:1", status=2).stderr)


class ControllerTest(UnityTest):
    def test_it_reaches_every_state_and_takes_no_faulty_transition(self):
        controller = Controller(Weapon="int", Speed="float", Left="bool")
        controller.parameter("Attack", "trigger", 1)
        idle, swing, lefty, lost = map(controller.state, ("Idle", "Swing", "Lefty", "Lost"))
        controller.entry(controller.base, lefty, "Left")
        controller.transition(idle, swing, "Attack", ("Weapon", "==", 12),
                              ("Speed", ">", 3))
        controller.transition(swing, idle, exit_time=1)
        controller.transition(idle, lost, "Missing")
        self.asset(FILE, controller.text())
        reached = by_state(self.sim_file(FILE, "--random-player", runs=200)[0], "reached")
        self.assertEqual(set(reached), {"Idle", "Swing", "Lefty"})
        self.assertEqual(reached["Swing"], reached["Idle"])

    def test_released_figures_of_a_controller_stand(self):
        controller = Controller(Weapon="int", Speed="float", Dead="bool", Attack="trigger")
        idle, run, swing, dead = map(controller.state, ("Idle", "Run", "Swing", "Dead"))
        controller.transition(idle, run, ("Speed", ">", 0.1), seconds=0.25)
        controller.transition(run, idle, ("Speed", "<", 0.1), seconds=0.25)
        controller.transition(run, swing, "Attack", ("Weapon", "!=", 0))
        controller.transition(swing, dead, "Dead")
        controller.transition(swing, idle, exit_time=0.75)
        controller.transition(dead, idle, ("Dead", "not", 0))
        self.asset(FILE, controller.text())
        result = self.sim_file(FILE, "--random-player", runs=200)[0]
        self.assertEqual(by_state(result, "entries"),
                         {"Idle": 41.955, "Run": 41.715, "Swing": 23.095, "Dead": 11.555})

    def test_a_blend_parameter_takes_the_thresholds_and_an_import_plays_alike(self):
        self.clip("Walk", 1)
        self.clip("Run", 0.5)
        controller = Controller(Speed="float")
        controller.state("Move", m_Motion=controller.blend_tree(
            "Speed", {"m_Motion": external("Walk"), "m_Threshold": 1.5},
            {"m_Motion": external("Run"), "m_Threshold": 6}))
        self.asset(FILE, controller.text())
        result = self.sim_file(FILE, "--random-player")[0]
        self.assertEqual(result["random_player"]["inputs"], {"Speed": [0, 1.5, 6]})
        self.assert_import_runs_the_same("--random-player")
