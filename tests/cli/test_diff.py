import json
import shutil

from diff_support import RIVER, DiffTest, edits_in
from support import ROOT

CHECKED = RIVER + """\
promises: {unhurt: {never: integrity < 0.5 and damage > 2}}
scenarios:
  a: {expect: [crashed < 10%, crashed > 20%, loops.mean > 100, states > 1]}
  b: {}
"""


def changes_in(result):
    return {one["check"]: one["change"] for one in result["checks"]}


class Verdict(DiffTest):
    def setUp(self):
        super().setUp()
        self.write("old.yaml", CHECKED)
        self.write("new.yaml", CHECKED.replace("damage: 2", "damage: 4"))

    def test_checks_are_compared_against_scenes_and_saved_results(self):
        self.animbus("sim", "old.yaml", "--format=json", "-o", "old.json", status=1)
        for old in ["old.yaml", "old.json"]:
            self.assertEqual(changes_in(self.diff(old, "new.yaml")[0]),
                             {"crashed < 10%": "now_fails", "crashed > 20%": "now_passes",
                              "loops.mean > 100": "still_fails", "unhurt": "now_fails"})
            for form in ["text", "markdown"]:
                text = self.animbus("diff", old, "new.yaml", "--format", form).stdout
                self.assertIn("3 checks now fail, 1 still fails, 1 now passes, 1 skipped",
                              text.splitlines()[0])
                self.assertEqual("Edits cannot be shown" in text, old == "old.json")
        self.assertIsNone(self.diff("old.json", "new.yaml")[0]["edits"])

    def test_only_the_side_in_doubt_is_marked(self):
        [old] = json.loads(self.animbus("sim", "old.yaml", "--scenario", "a", "--format=json",
                                        status=1).stdout)
        check = f"scenarios: {{a: {{expect: crashed <= {old['outcomes']['crashed']['rate']}}}}}"
        self.write("old.yaml", RIVER + check)
        self.write("new.yaml", RIVER.replace("damage: 2", "damage: 4") + check)
        self.assertRegex(self.animbus("diff", "old.yaml", "new.yaml").stdout,
                         r"\(inconclusive\) → [\d.]+\n")

    def test_a_failing_check_that_is_dropped_and_a_new_fault_are_named(self):
        self.write("new.yaml", CHECKED.replace("loops.mean > 100, ", "") + "always: splashes < 3")
        changes = changes_in(self.diff("old.yaml", "new.yaml")[0])
        self.assertEqual((changes["loops.mean > 100"], changes["no run faults"]),
                         ("no_longer_judged", "now_fails"))

    def test_checks_come_before_edits_and_an_edit_is_shown_once(self):
        for form in ["text", "markdown"]:
            text = self.animbus("diff", "old.yaml", "new.yaml", "--format", form,
                                "--sweep=splashes=0,1").stdout.replace("`", "")
            self.assertEqual(text.count("2 → 4"), 1)
            self.assertLess(text.index("Now fails"), text.index("2 → 4"))
            self.assertLess(text.index("2 → 4"), text.index("Changed"))

    def test_what_fails_the_command(self):
        self.write("details.yaml", CHECKED.replace("splashes += 1", "splashes += 2"))
        self.write("idle.yaml", CHECKED.replace("splashes: 0", "splashes: 0, spare: 0"))
        flags = ["--fail-on-change", "--fail-on=figure", "--fail-on=edit", "--fail-on=check"]
        for new, statuses in [("new.yaml", [1, 1, 1, 1]), ("details.yaml", [0, 1, 1, 0]),
                              ("idle.yaml", [0, 0, 1, 0]), ("old.yaml", [0, 0, 0, 0])]:
            self.animbus("diff", "old.yaml", new)
            for flag, status in zip(flags, statuses):
                self.animbus("diff", "old.yaml", new, flag, status=status)
        result = self.diff("old.yaml", "details.yaml")[0]
        self.assertEqual((result["status"], result["differences"]), ("same", []))
        self.assertEqual([one["metric"] for one in result["details"]], ["vars.splashes.mean"])

    def test_results_of_earlier_releases_lack_details_but_compare(self):
        saved = json.loads(self.animbus("sim", "old.yaml", "--format=json", status=1).stdout)
        for result in saved:
            result["time"] = {key: result["time"][key] for key in ["mean", "min", "max"]}
            for outcome in result["outcomes"].values():
                del outcome["where"]
        self.write("old.json", json.dumps(saved))
        for result in self.diff("old.json", "old.yaml"):
            self.assertEqual((result["status"], result["details"]), ("same", []))

    def test_a_note_about_both_sides_is_given_once(self):
        for side in ["a", "b"]:
            self.write(f"{side}/river.yaml", RIVER)
            self.write(f"{side}/notes.txt", "")
            self.write(f"{side}/other.yaml", "name: no scene")
        for sides in [("a", "b"), ("old.yaml", "new.yaml")]:
            notes = self.animbus("diff", *sides, "--set=current_speed=7", "--verbose",
                                 "--scenario=" + ("a" if "." in sides[0] else "default")).stderr
            self.assertEqual(notes.count("current_speed"), 1, notes)
            self.assertEqual(notes.count("other.yaml"), 0 if "." in sides[0] else 1, notes)


class Controllers(DiffTest):
    def setUp(self):
        super().setUp()
        for side in ["old", "new"]:
            shutil.copytree(ROOT / "samples" / "unity", self.folder / side)

    def test_an_inverted_condition_is_an_edit_though_no_figure_moves(self):
        self.edit("new/Assets/Door.controller", "m_ConditionMode: 2", "m_ConditionMode: 1")
        [result] = self.diff("old/Assets/Door.controller", "new/Assets/Door.controller")
        [(_, field, old, new)] = edits_in([result])
        self.assertEqual((field, old, result["status"]), ("when", "not " + new, "same"))
        text = self.animbus("diff", "old", "new").stdout
        self.assertEqual(text.count(f"{old} → {new}"), 1)
        self.assertNotIn("same", text)
