"""A run that goes round and round does not flood the screen."""

from support import ScratchTest

CYCLE = """endless: true
tickets: {start: {roads: s}}
stages: {s: {ignitions: a, phases: {a: {roads: {to: b, %s}}, b: {roads: {to: a, %s}}}}}
"""


class Folding(ScratchTest):
    def test_cycles_of_exit_times_and_of_loops(self):
        for timing in ("exit_time: 0.5", "when: phase_loops >= 1", "when: phase_loops >= 20"):
            self.write("a.yaml", CYCLE % (timing, timing))
            for command in (["trace"], ["sync", "--send", "all", "--run", "0"]):
                with self.subTest(timing=timing, command=command):
                    text = self.animbus(*command, "a.yaml").stdout
                    self.assertIn("more like these", text)
                    self.assertLess(text.count("\n"), 600)
            self.assertGreater(self.animbus("trace", "a.yaml", "--full").stdout.count("\n"), 10_000)
