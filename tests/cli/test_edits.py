"""A finding's edits are ranges of the file's own bytes."""

import json
import random
import unittest

from support import ScratchTest

SCENE = """\
# Caf\u00e9 \U0001f68b
tickets: {start: {roads: floor}}
stages:
  floor:
    description: \u821e\u53f0 \U0001f483
    phases: {"\U0001f57a": {Play: 3}, dip: {play: 1, roads: dip}}
    roads: [{description: \U0001f3ad, to: bow, chance: 15}]
depots: {bow: }
"""
MENDED = SCENE.replace("Play", "play").replace("15", "15%")


class Edits(ScratchTest):
    def mended(self, data, encoding):
        (self.folder / "a.yaml").write_bytes(data)
        found = json.loads(self.animbus("lint", "a.yaml", "--strict", "--format", "json",
                                        status=1).stdout)
        edits = sorted((edit["start"], edit["end"], edit["text"])
                       for finding in found for edit in finding["edits"])
        for start, end, text in reversed(edits):
            data = data[:start] + text.encode(encoding) + data[end:]
        return data

    def test_they_mend_a_file_in_any_encoding_and_leave_the_rest(self):
        rng = random.Random(1)
        for encoding in ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]:
            for mark in ["", "\ufeff"]:
                ends = [rng.choice(["\n", "\r\n", "\r"]) for _ in SCENE.splitlines()]
                before, after = (
                    (mark + "".join(map(str.__add__, text.splitlines(), ends))).encode(encoding)
                    for text in (SCENE, MENDED))
                with self.subTest(encoding=encoding, mark=mark):
                    self.assertEqual(self.mended(before, encoding), after)

    def test_they_cover_a_byte_that_is_no_text(self):
        self.assertEqual(self.mended(b"# a\r\nscene: caf\xe9 2\r\n", "utf-8"),
                         "# a\r\nscene: caf\u00e9 2\r\n".encode())
        self.assertEqual(self.mended("# a\r\nscene: a\x04b\n".encode("utf-16"), "utf-16-le"),
                         "# a\r\nscene: ab\n".encode("utf-16"))


if __name__ == "__main__":
    unittest.main()
