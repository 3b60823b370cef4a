"""Sweeps of a real size, and values that they cannot set."""

import json
import resource
import subprocess
import unittest

from lint_scenes import CLEAN
from support import ANIMBUS, SANITIZED, ScratchTest


class Size(ScratchTest):
    @unittest.skipIf(SANITIZED, "needs a limit on the address space")
    def test_a_result_keeps_no_address_space(self):
        self.write("a.yaml", CLEAN)
        for form in ("csv", "text", "junit"):
            self.animbus("sim", "a.yaml", "--jobs", 1, "--runs", 1000, "--format", form,
                         "--sweep", "current_speed=0.001:1:0.001",
                         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 28,) * 2))

    def test_too_many_results_are_refused_before_any_run(self):
        for number in range(11):
            self.write(f"game/{number}.yaml", CLEAN)
        for arguments, step, limit in [(["sim"], 0.00001, "1,000,000"),
                                       (["solve"], 0.00001, "1,000,000"),
                                       (["sim", "--format", "junit"], 0.0001, "100,000"),
                                       (["diff", "game"], 0.0001, "100,000")]:
            result = self.animbus(*arguments, "game", "--sweep", f"current_speed={step}:1:{step}",
                                  status=2)
            self.assertIn(f"at most {limit};", result.stderr)
            self.assertEqual(result.stdout, "")

    def test_results_are_written_as_they_come(self):
        self.write("game/a.yaml", CLEAN)
        self.write("game/b.yaml", CLEAN.replace("[bow]", "{to: bow, chance: 0}"))
        command = [ANIMBUS, "sim", "game", "--format", "jsonl", "--max-loops", "1e11",
                   "--runs", "2", "--max-work", "1e12"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE) as process:
            first = json.loads(process.stdout.readline())
            self.assertIsNone(process.poll())
            process.kill()
        self.assertEqual(first["file"], "game/a.yaml")


class Clamping(ScratchTest):
    def test_a_value_out_of_range_is_noted_once(self):
        self.write("a.yaml", "vars: {n: {start: 1, min: 1, max: 3}}\n" + CLEAN)
        for command, flags, words in [
                ("sim", "--sweep integrity=10,20,40", "at most 10 for this cast, so 20 and 1"),
                ("solve", "--sweep n=0:3:1", "at least 1, so 0 is"),
                ("trace", "--set current_speed=50", "at most 1, so 50 is")]:
            message = self.animbus(command, "a.yaml", *flags.split()).stderr
            self.assertEqual((message.count(words), message.count("\n")), (1, 1), message)
        for flags in ("--set n=9 --sweep n=1:3:1", "--actors a,b --set integrity=20"):
            self.assertEqual(self.animbus("sim", "a.yaml", *flags.split()).stderr, "")
