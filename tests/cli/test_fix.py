"""`lint --fix`, `lint --diff` and `init`."""

import codecs
import json
import os
import random
import re
import subprocess
import unittest

import jsonschema
import yaml

from support import ROOT, ScratchTest

SCENE = """\
# It’s a “demo”, and this comment stays.
vars: {n: 0}
tickets:
  start: {roads: floor}
stages:
  floor:
    phases:
      waltz:
        play: 3
        on_loop: n += 1
    roads:
      - to: bow
        when: n == 4  # Four’s enough.
depots:
  bow:
"""


def changed(old, new, text=SCENE):
    assert old in text, old
    return text.replace(old, new)


def with_tabs(text):
    return re.sub(r"(?m)^(  )+", lambda found: "\t" * (len(found[0]) // 2), text)


class Fixing(ScratchTest):
    def fixed(self, content, *flags, name="a.yaml", status=0):
        """Also checks that --diff shows just that, and that a second pass changes nothing."""
        path = self.write(name, content)
        before = path.read_bytes()
        diff = self.animbus("lint", name, "--diff", *flags, status=None, encoding=None)
        self.assertEqual(path.read_bytes(), before)
        self.animbus("lint", name, "--fix", *flags, status=status)
        after = path.read_bytes()
        self.assertEqual(diff.returncode, int(after != before), diff.stderr)
        if after != before and b"\0" not in before:
            copy = self.write(f"copy/{name}", before)
            subprocess.run(["git", "apply", "-p0", "--whitespace=nowarn"], input=diff.stdout,
                           cwd=copy.parent, check=True)
            self.assertEqual(copy.read_bytes(), after)
        self.animbus("lint", name, "--diff", *flags)
        return after if isinstance(content, bytes) else after.decode()

    def test_each_kind_of_slip(self):
        for old, slip, mended in [
                ("n == 4", "n = 4", "n == 4"),
                ("n == 4", "n ≥ 4", "n >= 4"),
                ("n == 4", "“n == 4”", '"n == 4"'),
                ("n == 4", '"n == 4”', '"n == 4"'),
                ("n == 4", "`n` == 4", '"`n` == 4"'),
                ("n == 4", "n = 4 and current_phase = ‘waltz’",
                 "n == 4 and current_phase == 'waltz'"),
                ("on_loop: n += 1", "on_loop: {do: n += randint(1, 1)}",
                 'on_loop: {do: "n += randint(1, 1)"}'),
                ("play", "Play", "play"),
                ("        when", "\xa0\xa0      when", "        when")]:
            with self.subTest(slip):
                self.assertEqual(self.fixed(changed(old, slip)), changed(old, mended))

    def test_tabs_throughout(self):
        self.assertEqual(self.fixed(with_tabs(SCENE)), SCENE)

    def test_a_tab_among_spaces_gets_the_one_width_that_loads(self):
        for old, slip in [("        play", "\tplay"), ("    roads:", "\troads:"),
                          ("      - to", "\t- to"), ("        when", "    \twhen")]:
            with self.subTest(slip):
                self.assertEqual(self.fixed(changed(old, slip)), SCENE)

    def test_a_tab_that_could_mean_two_things_stays(self):
        # The hook may be the stage's or the phase's.
        scene = changed("        on_loop", "\ton_loop")
        self.assertEqual(self.fixed(scene, status=1), scene)

    def test_unused_allows(self):
        for old, slip, mended in [
                ("vars:", "allow: dead-road\nvars:", "vars:"),
                ("vars:", "allow: [dead-road, softlock]\nvars:", "vars:"),
                ("vars:", "allow:\n  - dead-road\n  - softlock  # Why.\nvars:", "  # Why.\nvars:"),
                ("{n: 0}", "{n: 0, m: 0}\nallow: [softlock, unused-var, dead-road]",
                 "{n: 0, m: 0}\nallow: [unused-var]"),
                ("{roads: floor}", "{allow: dead-road, roads: floor}", "{roads: floor}"),
                ("{roads: floor}", "{roads: floor, allow: ['dead-road']}", "{roads: floor}"),
                ("- to: bow", "- allow: dead-road\n        to: bow",
                 "- allow: []\n        to: bow")]:
            with self.subTest(slip):
                self.assertEqual(self.fixed(changed(old, slip)), changed(old, mended))

    def test_json_stays_json(self):
        scene = yaml.safe_load(SCENE)
        text = json.dumps({**scene, "allow": ["dead-road", "softlock"]}, indent=2)
        mended = self.fixed(text.replace("==", "="), name="a.json")
        self.assertEqual(json.loads(mended), {**scene, "allow": []})

    def test_nothing_is_guessed(self):
        for old, slip in [("to: bow", "to: bwo"), ("play", "paly"), ("n == 4", "m == 4"),
                          ("play: 3", "play: 3,5"), ("vars:", "allow: dead-raod\nvars:")]:
            with self.subTest(slip):
                self.assertEqual(self.fixed(changed(old, slip), status=None), changed(old, slip))

    def test_a_line_in_doubt_stays(self):
        for old, slip in [("play: 3", 'description: "slow" speed: 0.5'),
                          ("play: 3", "description: `n` is #1 here"),
                          ("play: 3", "description: “Note: see C:\\new”"),
                          ("play: 3", "description: `n` is\n          counted here"),
                          ("{roads: floor}", "{roads: {to: floor, name: go? when: n}}"),
                          ("{roads: floor}", "{roads: floor, description: go on, now}"),
                          ("n += 1", "n = 1 and n = 2"), ("n == 4", "n == 4 — 1"),
                          ("play: 3", "play: 3\n        Play: 2")]:
            with self.subTest(slip):
                self.assertEqual(self.fixed(changed(old, slip), status=1), changed(old, slip))

    def test_prose_stays_while_the_rest_is_mended(self):
        for prose in ["description: “The door – it’s 3×4”\n", "description: |\n  A “3×4” – door\n"]:
            with self.subTest(prose):
                slips = prose + changed("n == 4", "`n` = 4", changed("vars: ", "vars:\xa0"))
                self.assertEqual(self.fixed(slips), prose + changed("n == 4", '"`n` == 4"'))

    def test_another_tools_file_stays_even_if_it_is_named(self):
        for text in ["Stages: [build]\njobs: {}\n", "services:\n\tweb: {image: x}\n"]:
            with self.subTest(text):
                self.assertEqual(self.fixed(text, status=None), text)

    def test_a_name_with_a_space(self):
        self.assertEqual(self.fixed(changed("play", "Play"), name="my scene.yaml"), SCENE)

    def test_a_silenced_rule_is_not_mended(self):
        scene = changed("play", "Play")
        self.assertEqual(self.fixed(scene, "--ignore", "key-case"), scene)

    def test_line_ends_and_encodings_stay(self):
        slips = with_tabs(changed("vars:", "allow: dead-road\nVars:", changed("n == 4", "n = 4")))
        for encoding, mark in [("utf-8", b""), ("utf-8", codecs.BOM_UTF8),
                               ("utf-16-le", codecs.BOM_UTF16_LE), ("utf-16-be", b""),
                               ("utf-32-le", codecs.BOM_UTF32_LE)]:
            for line_end in ("\n", "\r\n"):
                with self.subTest(encoding=encoding, mark=mark, line_end=line_end):
                    before, after = (mark + text.rstrip().replace("\n", line_end).encode(encoding)
                                     for text in (slips, SCENE))
                    self.assertEqual(self.fixed(before), after)

    def test_slips_in_the_samples_are_undone(self):
        draws = random.Random(1)
        for sample in sorted((ROOT / "samples").glob("*.yaml")):
            def slip(line):
                code, hash_sign, comment = line.partition("#")
                if draws.random() < 0.5:
                    code = re.sub(r"(when: [\w ]+) == ", r"\1 = ", code)
                if draws.random() < 0.3:
                    code = re.sub(r"\b(roads|play|when):", lambda key: key[0].title(), code)
                if "description" not in code and draws.random() < 0.5:
                    code = re.sub(r"'(\w+)'", r"‘\1’", code)
                return code + hash_sign + comment

            text = sample.read_text()
            slips = "".join(map(slip, text.splitlines(keepends=True)))
            with self.subTest(sample.name):
                self.assertEqual(self.fixed(with_tabs(slips)), text)

    def test_a_library_and_its_scene_are_mended_together(self):
        library = "vars:\n  m: 0\nstages:\n  floor:\n    on_loop: {when: n == 1, do: m = 1}\n"
        self.write("lib.yaml", with_tabs(library.replace("==", "=")))
        self.write("a.yaml", "include: lib.yaml\n" + changed("n == 4", "n = 4 and m = 1"))
        result = self.animbus("lint", ".", "--fix")
        self.assertEqual((self.folder / "lib.yaml").read_text(), library)
        self.assertIn("made 2 mends in a.yaml", result.stderr)

    def test_only_named_scene_files_change(self):
        door = (ROOT / "samples/unity/Assets/Door.controller").read_text()
        others = {"lib/lib.yaml": "vars:\n\tm: 0\n", "scenes/tool.yml": "jobs:\n\tbuild: x\n",
                  "scenes/Door.controller": door}
        for name, text in others.items():
            self.write(name, text)
        self.write("scenes/a.yaml", "include: ../lib/lib.yaml\n" + SCENE)
        self.animbus("lint", "scenes", "--fix", status=1)
        for name, text in others.items():
            self.assertEqual((self.folder / name).read_text(), text)

    def test_a_link_and_a_mode_stay(self):
        path = self.write("real/a.yaml", changed("play", "Play"))
        path.chmod(0o640)
        (self.folder / "a.yaml").symlink_to(path)
        self.animbus("lint", "a.yaml", "--fix")
        self.assertTrue((self.folder / "a.yaml").is_symlink())
        self.assertEqual((path.read_text(), path.stat().st_mode & 0o777), (SCENE, 0o640))
        self.assertEqual(os.listdir(path.parent), ["a.yaml"])

    def test_lint_tells_of_it(self):
        self.write("a.yaml", changed("play", "Play"))
        self.assertIn("--fix may mend 1 finding", self.animbus("lint", "a.yaml").stderr)

    def test_what_it_does_not_go_with(self):
        self.write("a.yaml", changed("play", "Play"))
        for flags in (["-", "--fix"], ["a.yaml", "--fix", "--write-baseline", "b.json"],
                      ["a.yaml", "--diff", "--format", "json"]):
            self.animbus("lint", *flags, status=2)
        self.assertIn("Play", (self.folder / "a.yaml").read_text())


class Starting(ScratchTest):
    def test_the_folder_works_and_fits_its_schemas(self):
        self.animbus("init", "new/scenes")
        self.assertIn("1 file checked: 0 errors, 0 warnings",
                      self.animbus("lint", "new", "--strict").stdout)
        self.animbus("sim", "new")
        for name in ("scene.yaml", ".animbus.yaml"):
            path = self.folder / "new/scenes" / name
            schema = path.parent / re.search(r"\$schema=(\S+)", path.read_text())[1]
            jsonschema.validate(yaml.safe_load(path.read_text()), json.loads(schema.read_text()))

    def test_it_replaces_nothing(self):
        self.write("scene.yaml", "mine")
        (self.folder / ".animbus").mkdir()
        (self.folder / ".animbus/scene.schema.json").symlink_to("nowhere")
        self.assertIn("kept  scene.yaml", self.animbus("init").stdout)
        self.assertEqual((self.folder / "scene.yaml").read_text(), "mine")
        self.assertFalse((self.folder / ".animbus/nowhere").exists())

    def test_settings_above_stay_in_force(self):
        self.write(".animbus.yml", "strict: true\n")
        self.assertIn("kept  .animbus.yml", self.animbus("init", "scenes").stdout)
        self.assertFalse((self.folder / "scenes/.animbus.yaml").exists())

    def test_a_file_in_the_way(self):
        self.write("scenes", "")
        self.assertIn("cannot make the folder", self.animbus("init", "scenes", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
