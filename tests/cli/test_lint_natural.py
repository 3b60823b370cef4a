"""Lints scenes as a designer writes them, healthy and with faults planted."""

import json
import os
import unittest

from natural_scenes import FOLDER, variants_of
from support import animbus

# Dead only by how a cooldown and two counts relate. Lint has to say that it cannot tell.
UNDECIDED = {"kite/loop-cooldown"}


class NaturalScenes(unittest.TestCase):
    def test_the_findings_are_just_those_planted(self):
        paths = sorted(FOLDER.glob("*.yaml"))
        for path in paths[:2] if "ANIMBUS_SANITIZED" in os.environ else paths:
            variants = variants_of(path)
            self.assertGreater(len(variants), 2)
            for scene in variants:
                with self.subTest(scene.name):
                    is_missed = scene.name in UNDECIDED
                    flags = ["--enable", "undecided"] if is_missed or not scene.wanted else []
                    result = animbus("lint", "-", "--format", "json", *flags, input=scene.text)
                    found = {finding["rule"] for finding in json.loads(result.stdout)}
                    self.assertEqual(found - scene.optional,
                                     {"undecided"} if is_missed else scene.wanted)
