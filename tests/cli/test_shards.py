"""`sim --shard` and `merge`."""

import json
import os
import random
import shutil
import signal
import subprocess
import unittest

from support import ANIMBUS, ROOT, ScratchTest

JOB = ["scenes", "--runs", 301, "--seed", 2**64 - 1, "--expect", "crashed < 10%"]
# The scene of released_shard.jsonl.
WALK = """\
vars: {steps: 0}
tickets: {start: {roads: path}}
stages: {path: {phases: {walk: {on_loop: steps += 1}}, roads: {to: home, chance: 0.25}}}
depots: {home: }
"""


class ShardTest(ScratchTest):
    def setUp(self):
        super().setUp()
        for name in ("dance", "door", "grapple"):
            self.write(f"scenes/{name}.yaml", (ROOT / "samples" / f"{name}.yaml").read_bytes())

    def shards(self, count, job=JOB, prefix="", form="json"):
        names = [f"{prefix}{index}.{form}" for index in range(1, count + 1)]
        for index, name in enumerate(names, 1):
            self.animbus("sim", *job, "--shard", f"{index}/{count}", "--format", form, "-o", name)
        return names

    def refusal(self, *names):
        result = self.animbus("merge", *names, status=2)
        self.assertEqual(result.stdout, "")
        return result.stderr

    def test_any_order_gives_the_bytes_of_the_whole_in_every_format(self):
        names = self.shards(3)
        forms = ["text", "json", "jsonl", "csv", "markdown", "junit", "html"]
        wholes = [self.animbus("sim", *JOB, "--format", form, status=1).stdout for form in forms]
        shutil.rmtree(self.folder / "scenes")
        for form, whole in zip(forms, wholes):
            random.Random(form).shuffle(names)
            with self.subTest(form):
                merged = self.animbus("merge", *names, "--format", form, status=1)
                self.assertEqual(merged.stdout, whole)

    def test_sweeps_scenario_files_and_more_shards_than_runs(self):
        self.write("more.yaml", "scenarios: {fast: {each_loop: current_speed += 0.5}}")
        job = ["scenes/dance.yaml", "--runs", 3, "--scenarios", "more.yaml",
               "--sweep", "integrity=1,20", "--each-loop", "integrity -= randint(0, 1)"]
        lines = "".join((self.folder / name).read_text()
                        for name in self.shards(5, job, form="jsonl"))
        whole = self.animbus("sim", *job).stdout
        (self.folder / "more.yaml").unlink()
        self.assertEqual(self.animbus("merge", "-", input=lines).stdout, whole)

    def test_layers_and_fades(self):
        self.write("lamp.yaml", """
            tickets: {start: {roads: door}}
            stages: {door: {phases: {shut: {roads: {to: open, chance: 0.3, fade: 0.5}}, open: }}}
            layers: {lamp: {phases: {dark: {roads: {to: lit, when: at('door/open')}}, lit: }}}
            """)
        job = ["lamp.yaml", "--runs", 50, "--max-time", 5]
        self.assertEqual(self.animbus("merge", *self.shards(3, job)).stdout,
                         self.animbus("sim", *job, "--jobs", 2).stdout)

    def test_a_released_shard_merges_with_a_new_one(self):
        shutil.copy(ROOT / "tests" / "cli" / "released_shard.jsonl", self.folder)
        shard = json.loads((self.folder / "released_shard.jsonl").read_text())
        self.write("walk.yaml", WALK)
        job = ["walk.yaml", "--runs", 20]
        self.assertNotEqual(shard["sums"]["vars"][-1], "0")
        merged, = json.loads(self.animbus("merge", "released_shard.jsonl", self.shards(2, job)[1],
                                          "--format=json").stdout)
        whole, = json.loads(self.animbus("sim", *job, "--format=json").stdout)
        self.assertIn("earlier release lack the percentiles", merged.pop("notes")[0])
        whole["time"].update(p50=None, p90=None, p95=None, p99=None)
        self.assertEqual(merged, whole)

    def test_a_unity_controller(self):
        controller = next((ROOT / "samples" / "unity").rglob("*.overrideController"))
        job = [controller, "--runs", 9, "--max-time", 5]
        self.assertEqual(self.animbus("merge", *self.shards(2, job)).stdout,
                         self.animbus("sim", *job).stdout)

    def test_rows_of_the_shards_are_the_rows_of_the_whole(self):
        job = ["scenes/dance.yaml", "--runs", 10, "--per-run", "--format", "jsonl"]
        parts = [self.animbus("sim", *job, "--shard", f"{i}/3").stdout for i in (1, 2, 3)]
        self.assertEqual("".join(parts), self.animbus("sim", *job, status=None).stdout)

    def test_names_a_missing_or_doubled_shard(self):
        first, second, third = self.shards(3)
        self.assertIn("a shard is missing: 2/3", self.refusal(third, first))
        shutil.copy(self.folder / second, self.folder / "copy.json")
        self.assertIn("copy.json (shard 2/3) is doubled: it is in 2.json",
                      self.refusal(first, second, third, "copy.json"))

    def test_names_a_shard_that_is_cut_off_anywhere(self):
        for form in ("json", "jsonl"):
            first, second = self.shards(2, form=form)
            text = (self.folder / second).read_text()
            for size in (0, 1, text.index("\n") + 1, len(text) // 2, len(text) - 3):
                self.write(second, text[:size])
                self.assertRegex(self.refusal(first, second), f"{second}.* cut off")

    def test_names_the_shard_of_another_job(self):
        _, second, third = self.shards(3)
        others = {"another seed": [*JOB[:4], 1, *JOB[5:]],
                  "another number of runs": [*JOB[:2], 300, *JOB[3:]],
                  "another --max-loops": [*JOB, "--max-loops", 50],
                  "another --expect": JOB[:5],
                  "other scenes": [*JOB, "--exclude", "grapple.yaml"]}
        for why, job in others.items():
            self.animbus("sim", *job, "--shard", "1/3", "--format", "json", "-o", "odd.json")
            self.assertRegex(self.refusal("odd.json", second, third), f"odd.json.* made with {why}")
        self.assertIn("another number of shards",
                      self.refusal(self.shards(1, prefix="one")[0], second, third))
        scene = self.folder / "scenes" / "dance.yaml"
        scene.write_text(scene.read_text().replace("15%", "16%"))
        self.assertIn("another version of scenes/dance.yaml",
                      self.refusal(self.shards(3, prefix="new")[0], second, third))

    def test_refuses_changed_sums_and_other_files(self):
        name, = self.shards(1)
        shard = json.loads((self.folder / name).read_text())
        shard[0]["sums"]["roads"][0] = "7"
        self.write(name, json.dumps(shard))
        self.assertIn("sums have been changed", self.refusal(name))
        self.animbus("sim", "scenes/dance.yaml", "--format", "json", "-o", "whole.json")
        self.assertIn("not made by `animbus sim --shard", self.refusal("whole.json"))
        self.assertIn("is no shard", self.refusal("scenes/dance.yaml"))

    def test_refuses_a_bad_flag(self):
        for value in ("0/2", "3/2", "1", "1/2/3", "a/b", "-1/2", "1/0"):
            result = self.animbus("sim", "scenes", f"--shard={value}", status=2)
            self.assertIn("--shard takes I/N", result.stderr)

    @unittest.skipUnless(shutil.which("parallel"), "needs GNU parallel")
    def test_gnu_parallel_with_a_shard_that_is_killed_and_run_again(self):
        # Shard 2 reads the scene from a pipe that stays silent, so it is sure to be killed in time.
        os.mkfifo(self.folder / "silent")
        self.write("job.sh", f"""
            input=scenes/dance.yaml
            if [ "$1" = 2 ] && [ ! -e killed ]; then input=silent; echo $$ > pid; fi
            exec '{ANIMBUS}' sim "$input" --runs 5000 --shard "$1/4" --format json -o "$1.json"
            """)
        command = ["parallel", "--will-cite", "--resume-failed", "--joblog", "log",
                   "sh job.sh {}", ":::", "1", "2", "3", "4"]
        options = {"cwd": self.folder, "env": {**os.environ, "HOME": str(self.folder)},
                   "stdin": subprocess.DEVNULL}
        with subprocess.Popen(command, **options) as first_try, open(self.folder / "silent", "w"):
            os.kill(int((self.folder / "pid").read_text()), signal.SIGKILL)
            self.assertNotEqual(first_try.wait(timeout=120), 0)
        self.assertIn("missing: 2/4", self.refusal(*self.folder.glob("*.json")))

        self.write("killed", "")
        made = (self.folder / "1.json").stat().st_mtime_ns
        subprocess.run(command, check=True, timeout=120, **options)
        self.assertEqual((self.folder / "1.json").stat().st_mtime_ns, made)
        self.assertEqual(self.animbus("merge", *self.folder.glob("*.json")).stdout,
                         self.animbus("sim", "scenes/dance.yaml", "--runs", 5000).stdout)
