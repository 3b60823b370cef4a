"""A controller's shards add up, and so do those that release 0.1.0 wrote.

That release wrote the files in earlier_unity/, from `Shards.setUp`'s project, with
`sim FLAGS --shard I/2 --format jsonl` and then `merge --format jsonl`.
"""

import json
import unittest
from pathlib import Path

from unity_files import (ADD, CURRENT, EXIT, Controller, binary_fbx, external, fbx_nodes,
                         model_meta)
from unity_support import FILE, UnityTest

EARLIER = Path(__file__).parent / "earlier_unity"
FLAGS = [FILE, "--runs", 10, "--max-time", 30, "--each-loop", "{chance: 0.5, do: fire go}",
         "--each-loop", "kind = randint(0, 9)"]


def controller():
    """Has all that gives a layer's scene another shape than it had."""
    c = Controller(go="trigger", kind="int", progress="float")
    idle = c.state("Idle", m_Motion=external("Hero"))
    walk = c.state("Walk", m_Motion=c.blend_tree("progress", external("Step"), external("Hero")))
    moves = c.machine("Moves", c.base)
    first, second = c.state("First", moves, m_Motion=external("Step")), c.state("Second", moves)
    for kind in range(9):
        c.entry(moves, [first, second][kind % 2], ("kind", "==", kind))
    c.transition(c.base, moves, "go", seconds=0.2, m_HasFixedDuration=0)
    c.transition(idle, moves, exit_time=1, seconds=0.5, m_HasFixedDuration=0)
    c.transition(walk, moves, exit_time=1, seconds=0.5, m_HasFixedDuration=0,
                 m_TransitionOffset=0.5)
    c.transition(first, walk, exit_time=1, seconds=0.1, m_InterruptionSource=CURRENT)
    c.transition(second, EXIT, exit_time=1)
    arms = c.layer("Arms")
    rest = c.state("Rest", arms,
                   m_StateMachineBehaviours=[c.driver({"type": ADD, "name": "kind", "value": 1})])
    c.transition(rest, rest, "go")
    c.transition(rest, rest, "gone")
    return c


def shared_part(new, old):
    """`new` without the figures that were added since."""
    if not isinstance(old, dict):
        return new
    return {key: shared_part(new[key], value) for key, value in old.items()}


class Shards(UnityTest):
    def setUp(self):
        super().setUp()
        self.clip("Step", 0.5)
        self.write("Assets/Hero.fbx", binary_fbx(fbx_nodes(6, {})))
        self.write("Assets/Hero.fbx.meta", model_meta(
            "Hero", {"name": "Idle", "firstFrame": 0, "lastFrame": 75, "internalID": 7400000}))
        self.asset(FILE, controller().text())

    def shard(self, index):
        self.animbus("sim", *FLAGS, "--shard", f"{index}/2", "--format", "json",
                     "-o", f"{index}.json")
        return f"{index}.json"

    def test_they_add_up_to_one_sim(self):
        self.assertEqual(self.animbus("merge", self.shard(1), self.shard(2)).stdout,
                         self.animbus("sim", *FLAGS).stdout)

    def test_another_length_in_a_blend_tree_is_noticed(self):
        shards = self.shard(1), self.shard(2)
        self.clip("Step", 0.6)
        self.assertIn("same project", self.animbus("merge", *shards, status=2).stderr)

    def test_earlier_shards_merge_to_the_figures_that_they_gave(self):
        merged = self.animbus("merge", EARLIER / "1.jsonl", EARLIER / "2.jsonl", "--format", "json")
        earlier = [json.loads(line) for line in (EARLIER / "merged.jsonl").read_text().splitlines()]
        for new, old in zip(json.loads(merged.stdout), earlier, strict=True):
            self.assertEqual(shared_part(new, old), old)
            self.assertEqual(list(new["phases"]), list(old["phases"]))
        self.assertIn("an earlier animbus made these runs", merged.stderr)

    def test_earlier_shards_do_not_mix_with_new_ones(self):
        self.assertIn("another release", self.animbus(
            "merge", EARLIER / "1.jsonl", self.shard(2), status=2).stderr)

    def test_earlier_results_can_be_compared(self):
        self.animbus("sim", *FLAGS, "--format", "json", "-o", "now.json")
        compared = self.animbus("diff", EARLIER / "merged.jsonl", "now.json", status=None)
        self.assertLess(compared.returncode, 2, compared.stderr)
        self.assertIn("Base Layer/Walk", compared.stdout)


if __name__ == "__main__":
    unittest.main()
