"""No command's output replaces a file that people wrote."""

import os
import shutil

from lint_scenes import CLEAN, WITH_ERROR, WITH_WARNING
from support import ROOT, ScratchTest

SLOW = """tickets: {start: {roads: s}}
stages: {s: {phases: {p: }, roads: {to: end, chance: 0.001}}}
depots: {end: }
"""
READERS = ["lint", "sim", "solve", "trace", "sync", "export"]


class OverwriteTest(ScratchTest):
    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def refused(self, *arguments, **options):
        """Fails unless the command stops and leaves every file as it was. Returns its message."""
        before = self.files()
        message = self.animbus(*arguments, status=2, **options).stderr
        self.assertEqual(self.files(), before)
        return message


class Inputs(OverwriteTest):
    def test_a_named_file_by_any_way_to_it(self):
        self.write("scene", CLEAN)
        (self.folder / "link").symlink_to("scene")
        os.link(self.folder / "scene", self.folder / "twin")
        for command in READERS:
            for name in ("scene", "./scene", "link", "twin"):
                with self.subTest(command=command, name=name):
                    flags = ["--send", "all"] if command == "sync" else []
                    self.assertIn("is read", self.refused(command, "scene", *flags, "-o", name))

    def test_the_file_on_standard_input(self):
        with self.write("scene", CLEAN).open() as scene:
            self.assertIn("as standard input", self.refused("sim", "-", "-o", "scene", stdin=scene))

    def test_the_files_of_flags(self):
        self.write("a.yaml", CLEAN)
        self.write("settings", "strict: true")
        self.write("scenarios", "scenarios: {a: {max_loops: 3}}")
        self.animbus("lint", "a.yaml", "--write-baseline", "baseline")
        for command, flag, name in [("lint", "--config", "settings"),
                                    ("lint", "--baseline", "baseline"),
                                    ("sim", "--scenarios", "scenarios")]:
            self.assertIn("is read", self.refused(command, "a.yaml", flag, name, "-o", name))

    def test_saved_results(self):
        self.write("a.yaml", CLEAN)
        self.animbus("sim", "a.yaml", "--format", "json", "-o", "old.json")
        self.animbus("sim", "a.yaml", "--format", "json", "--shard", "1/1", "-o", "1.json")
        self.refused("diff", "old.json", "a.yaml", "-o", "old.json")
        self.refused("merge", "1.json", "-o", "1.json")

    def test_a_scene_that_a_folder_links_to(self):
        self.write("elsewhere/scene", CLEAN)
        (self.folder / "game").mkdir()
        (self.folder / "game/a.yaml").symlink_to("../elsewhere/scene")
        self.refused("sim", "game", "-o", "elsewhere/scene")

    def test_all_that_a_controller_brings_in(self):
        shutil.copytree(ROOT / "samples/unity/Assets", self.folder / "Assets")
        for name in ("Door.controller", "Door.controller.meta", "Clips/GateSwing.anim"):
            with self.subTest(name):
                self.refused("import", "Assets/Gate.overrideController", "-o", "Assets/" + name)


class ForgottenNames(OverwriteTest):
    def test_a_scene_that_is_never_read(self):
        self.write("b.yaml", CLEAN)
        for text in (CLEAN, WITH_ERROR, CLEAN + "  - {"):
            self.write("a.yaml", text)
            self.assertIn("reads as a scene", self.refused("sim", "-o", "a.yaml", "b.yaml"))
            self.assertIn("is no baseline",
                          self.refused("lint", "--write-baseline", "a.yaml", "b.yaml"))

    def test_scenarios_or_a_baseline_given_to_the_wrong_flag(self):
        self.write("a.yaml", CLEAN)
        self.write("visitors.yaml", "scenarios: {calm: }")
        self.animbus("lint", "a.yaml", "--write-baseline", "baseline.json")
        self.refused("sim", "a.yaml", "-o", "visitors.yaml")
        self.refused("lint", "a.yaml", "-o", "baseline.json")

    def test_settings_whether_or_not_they_are_read(self):
        self.write("game/a.yaml", CLEAN)
        self.write("game/.animbus.yaml", "strict: true")
        for flags in ([], ["--no-config"]):
            self.refused("lint", "game", *flags, "-o", "game/.animbus.yaml")

    def test_a_baseline_replaces_only_a_baseline(self):
        self.write("a.yaml", WITH_WARNING)
        self.write("package.json", '{"name": "game"}')
        self.refused("lint", "a.yaml", "--write-baseline", "package.json")
        self.animbus("lint", ".", "--write-baseline", "baseline.json")
        text = (self.folder / "baseline.json").read_text()
        for old in ("", text, f"<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> main\n"):
            baseline = self.write("baseline.json", old)
            self.animbus("lint", ".", "--write-baseline", "baseline.json")
            self.assertEqual(baseline.read_text(), text)


class EarlierOutput(OverwriteTest):
    def test_results_in_a_searched_folder_are_replaced(self):
        self.write("a.yaml", CLEAN)
        for flags in ("lint --format json", "lint --format sarif", "sim --format json",
                      "sim --format jsonl --sweep integrity=1,2", "sim --format json --shard 1/2",
                      "sim --format jsonl --shard 1/2 --sweep integrity=1,2",
                      "sim --format html", "lint --strict"):
            self.animbus(*flags.split(), ".", "-o", "out.json")

    def test_an_import_is_replaced_by_the_next(self):
        controller = ROOT / "samples/unity/Assets/Door.controller"
        scene = self.write("imported.yaml", CLEAN)
        self.animbus("import", controller, "-o", scene)
        self.assertNotEqual(scene.read_text(), CLEAN)

    def test_rows_and_sums_that_a_limit_stops_replace_nothing(self):
        self.write("a.yaml", CLEAN)
        self.write("slow.yaml", SLOW)
        self.write("out", "old")
        for flags in ("--per-run --format csv", "--shard 1/2 --format json"):
            message = self.refused("sim", ".", *flags.split(), "--max-work", 100, "-o", "out")
            self.assertIn("out was not written", message)
