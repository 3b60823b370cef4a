"""Lints the scenes of tests/lint/natural, whole and with each fault that their comments plant.

A fault is `# fault: NAME | FINDINGS | WHY`, then the text to take out and the text to put in. Of the
findings, `?RULE` may be left out. The labels are model-labelled.
"""

import json
import os
import re
import unittest

from support import ROOT, animbus

FAULT = re.compile(r"# fault: (\S+) \| (.*?) \|.*\n#   - (.*)\n#   \+ (.*)")
# Dead only by how a cooldown and two counts relate. Lint has to say that it cannot tell.
UNDECIDED = {"kite/loop-cooldown"}


def scenes():
    """All, or fewer where ANIMBUS_SEEDS asks for a short run."""
    paths = sorted((ROOT / "tests" / "lint" / "natural").glob("*.yaml"))
    return paths[:int(os.environ.get("ANIMBUS_SEEDS", "100")) // 6]


def rules_for(text, *flags):
    found = json.loads(animbus("lint", "-", "--format", "json", *flags, input=text).stdout)
    return {finding["rule"] for finding in found}


class NaturalScenes(unittest.TestCase):
    def test_a_healthy_scene_is_decided_and_clean(self):
        self.assertTrue(scenes())
        for path in scenes():
            with self.subTest(path.stem):
                self.assertEqual(rules_for(path.read_text(), "--enable", "undecided"), set())

    def test_a_planted_fault_is_found_and_nothing_else(self):
        for path in scenes():
            text = path.read_text()
            body = "".join(line for line in text.splitlines(True) if not line.startswith("#"))
            self.assertTrue(FAULT.search(text))
            for name, labels, old, new in FAULT.findall(text):
                with self.subTest(f"{path.stem}/{name}"):
                    self.assertEqual(body.count(old), 1)
                    faulty = body.replace(old, new)
                    if f"{path.stem}/{name}" in UNDECIDED:
                        self.assertEqual(rules_for(faulty, "--enable", "undecided"), {"undecided"})
                        continue
                    optional = {label[1:] for label in labels.split() if label[0] == "?"}
                    wanted = {label for label in labels.split() if label[0] != "?"}
                    self.assertEqual(rules_for(faulty) - optional, wanted)
