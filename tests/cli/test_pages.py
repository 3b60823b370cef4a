"""The commands that make pages. The files test_pages_*.py open those in a browser."""

import math
import os
import unittest

from support import ROOT, ScratchTest

SAMPLES = ROOT / "samples"
BOX = SAMPLES / "box.yaml"
DANCE = SAMPLES / "dance.yaml"
DOOR = SAMPLES / "door.yaml"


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


if __name__ == "__main__":
    unittest.main()
