"""Nothing that was meant to be checked is dropped without a word."""

import json
import xml.etree.ElementTree as ElementTree

from lint_scenes import CLEAN, WITH_ERROR
from support import ROOT, ScratchTest

DANCE = (ROOT / "samples/dance.yaml").read_text(encoding="utf-8")
CHECK = "scenarios:\n  calm: {expect: crashed > 0}\n"
DAMAGED = {
    "full-width colons": CLEAN.replace(":", "\uff1a"),
    "full-width colons without spaces": DANCE.replace(": ", "\uff1a").replace(":\n", "\uff1a\n"),
    "no colons": CLEAN.replace(":", ""),
    "lines joined behind a comment": "# A dance. " + CLEAN.replace("\n", " "),
    "no indentation": "tickets:\nstart:\nroads: floor\nstages:\nfloor:\nphases:\nwaltz:\n",
    "under another key": "dance:\n" + "".join("  " + line for line in CLEAN.splitlines(True)),
    "zero-filled": "\0" * 4096,
    "erased flash": b"\xff" * 512,
    "zero-filled after a comment": "# A dance.\n" + "\0" * 500,
}
OTHER_TOOLS = {
    "workflow.yml": "# \u5834\u9762\uff1a\njobs:\n  a:\n    steps:\n      - run: |\n" + "".join(
        "          " + line for line in CLEAN.splitlines(True)),
    "words.json": json.dumps({word: word.title() for word in
                              ("tickets", "stages", "depots", "phases", "roads", "ok", "cancel")}),
    "retired.yaml": "".join("# " + line for line in CLEAN.splitlines(True)),
    "scene.schema.json": (ROOT / "schemas/scene.schema.json").read_text(encoding="utf-8"),
    "shared.yaml": CHECK,
    "empty.yaml": "",
}


class PassedOverTest(ScratchTest):
    def found(self, *arguments, status=0):
        result = self.animbus("lint", "--format", "json", *arguments, status=status)
        return [(each["file"], each["line"], each["rule"]) for each in json.loads(result.stdout)]


class Folders(PassedOverTest):
    def test_what_a_stray_mark_cuts_off_is_a_warning(self):
        for rest in (CHECK, "  encore: {phases: {spin: }}\n", "vars: {n: 0}\n", "  - bow\n"):
            with self.subTest(rest):
                self.write("a.yaml", CLEAN + "---\n" + rest)
                self.assertEqual(self.found("."), [("a.yaml", 8, "passed-over")])
                self.animbus("lint", ".", "--strict", status=1)
                self.animbus("lint", ".", "--strict", "--ignore", "passed-over")

    def test_a_damaged_scene_is_a_warning(self):
        self.write("good.yaml", CLEAN)
        for damage, text in DAMAGED.items():
            with self.subTest(damage):
                self.write("a.yaml", text)
                self.assertEqual([(file, rule) for file, _, rule in self.found(".")],
                                 [("a.yaml", "passed-over")])
                self.assertIn("1 file checked: 0 errors, 1 warning; 1 file passed over",
                              self.animbus("lint", ".").stdout)

    def test_a_folder_of_damaged_scenes_alone_still_fails(self):
        self.write("a.yaml", DAMAGED["zero-filled"])
        for command in ("lint", "sim"):
            result = self.animbus(command, ".", status=2)
            self.assertIn("wiped", result.stdout + result.stderr)
            self.assertIn("no scene found", result.stderr)

    def test_runs_warn_too(self):
        self.write("a.yaml", CLEAN + "---\n" + CHECK)
        for command in ("sim", "solve"):
            result = self.animbus(command, ".", "--format", "junit")
            self.assertIn("a.yaml:8:1", result.stderr)
            skipped = ElementTree.fromstring(result.stdout).find(".//skipped")
            self.assertIn("a.yaml:8:1", skipped.get("message"))

    def test_other_tools_files_are_listed_only_when_asked(self):
        self.write("a.yaml", CLEAN + "---\nkind: ConfigMap\n")
        for name, text in OTHER_TOOLS.items():
            self.write(name, text)
        for name in (".git/b.yaml", "node_modules/c.yaml", "drafts/d.yaml", "e.png", "f.png"):
            self.write(name, CLEAN)
        for command in (["lint", "--strict"], ["sim"]):
            self.assertEqual(self.animbus(*command, ".", "--exclude", "drafts").stderr, "")
            notes = self.animbus(*command, ".", "--exclude", "drafts", "--verbose").stderr
            for part in (*OTHER_TOOLS, "a.yaml:8:1", ".git: it is hidden", "node_modules",
                         "drafts: it is excluded", "2 .png"):
                self.assertIn(part, notes)


class NamedFiles(PassedOverTest):
    def test_a_stray_mark_is_pointed_out(self):
        self.write("a.yaml", CLEAN + "---\n" + CHECK)
        for command in ("lint", "sim"):
            self.assertIn("delete the `---`", self.animbus(command, "a.yaml", status=1).stderr)

    def test_a_scene_that_may_lack_its_ticket_is_not_called_analysed(self):
        self.write("a.yaml", CLEAN.split("\n", 1)[1])
        self.assertIn("only partly analysed",
                      self.animbus("lint", "a.yaml", "--ignore", "no-ticket").stdout)

    def test_a_controller_that_is_cut_off_before_its_layers(self):
        whole = (ROOT / "samples/unity/Assets/Door.controller").read_bytes()
        self.write("a.controller", whole[:whole.index(b"  m_AnimatorLayers")])
        self.assertIn("cut off", self.animbus("lint", "a.controller", status=1).stdout)


class LaterDocuments(PassedOverTest):
    def test_a_yaml_error_hides_no_other_document(self):
        for broken in ("tickets: {start: [\n", "a: 'open\n", "a:\n\tb: 1\n", "a: *nothing\n"):
            with self.subTest(broken):
                self.write("a.yaml", "---\n".join([broken, WITH_ERROR, broken, CLEAN]))
                lines = broken.count("\n")
                for path in ("a.yaml", "."):
                    self.assertEqual(self.found(path, status=1),
                                     [("a.yaml", lines, "syntax"),
                                      ("a.yaml", lines + 6, "unknown-name"),
                                      ("a.yaml", 2 * lines + 8, "syntax")])
                results = self.animbus("sim", "a.yaml", "--format", "json", status=1).stdout
                self.assertEqual(len(json.loads(results)), 1)

    def test_a_scene_that_is_asked_for_may_be_the_broken_one(self):
        self.write("a.yaml", "scene: one\ntickets: [\n---\nscene: two\n" + CLEAN)
        self.animbus("sim", "a.yaml", "--scene", "two")
        self.assertIn("a.yaml:2", self.animbus("sim", "a.yaml", "--scene", "one", status=1).stderr)

    def test_every_document_of_scenarios_is_run(self):
        self.write("a.yaml", CLEAN)
        self.write("more", "scenarios: {first: }\n---\n" + CHECK)
        result = self.animbus("sim", "a.yaml", "--scenarios", "more", "--format", "json", status=1)
        self.assertEqual([one["scenario"] for one in json.loads(result.stdout)], ["first", "calm"])

    def test_a_shard_whose_release_read_only_the_first_document_still_merges(self):
        self.write("a.yaml", CLEAN)
        self.write("more", "scenarios: {first: }\n")
        job = ("sim", "a.yaml", "--scenarios", "more", "--format", "json")
        shard = json.loads(self.animbus(*job, "--shard", "1/1").stdout)
        shard[0]["job"]["scenarios"]["text"] += "---\n" + CHECK
        merged = self.animbus("merge", "-", "--format", "json", input=json.dumps(shard))
        self.assertEqual(merged.stdout, self.animbus(*job).stdout)
        self.assertIn("scenario calm: the shards have no runs of it", merged.stderr)

    def test_scenarios_that_would_be_lost_are_refused(self):
        self.write("a.yaml", CLEAN)
        for rest, words in [("---\n" + CHECK, "has a scenario `calm` too"),
                            ("---\n  wild: {expect: crashed > 0}", "outside `scenarios`"),
                            ("wild: {expect: crashed > 0}", "outside `scenarios`")]:
            self.write("more", CHECK + rest)
            self.assertIn(words, self.animbus("sim", "a.yaml", "--scenarios", "more",
                                              status=2).stderr)
        self.write("more", "usual: &usual {expect: crashed == 0}\nscenarios: {calm: *usual}")
        self.animbus("sim", "a.yaml", "--scenarios", "more")


class Baselines(PassedOverTest):
    def test_a_file_that_cannot_be_analysed_is_always_named(self):
        self.write("game/good.yaml", CLEAN)
        lint = ("lint", "game", "--baseline", "baseline.json")
        for text in (WITH_ERROR, CLEAN.split("\n", 1)[1], DAMAGED["no colons"]):
            with self.subTest(text):
                self.write("game/a.yaml", text)
                written = self.animbus("lint", "game", "--write-baseline", "baseline.json")
                self.assertIn("game/a.yaml cannot be analysed", written.stderr)
                self.assertIn("not analysed: game/a.yaml", self.animbus(*lint).stdout)
                self.animbus(*lint, "--strict", status=1)
                for form in ("json", "gitlab", "github", "sarif", "junit"):
                    result = self.animbus(*lint, "--format", form)
                    self.assertIn("game/a.yaml: not analysed", result.stderr)
                    if form in ("sarif", "junit"):
                        self.assertIn("game/a.yaml: not analysed", result.stdout)

    def test_findings_behind_a_load_error_are_not_called_mended(self):
        self.write("a.yaml", "vars: {turns: 0}\n" + CLEAN)
        self.animbus("lint", "a.yaml", "--write-baseline", "baseline.json")
        self.write("a.yaml", "vars: {turns: 0}\n" + WITH_ERROR)
        result = self.animbus("lint", "a.yaml", "--baseline", "baseline.json", status=1)
        self.assertNotIn("no longer found", result.stderr)
