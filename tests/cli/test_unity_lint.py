"""What lint finds in controllers, and how it refuses those that it cannot read."""

import json
import unittest

from unity_files import EXIT, HEAD, NOTHING, Controller, clip, external, meta, override
from unity_support import FILE, UnityTest, by_state


def rules(findings):
    return [finding["rule"] for finding in findings]


class Findings(UnityTest):
    def line_of(self, finding):
        return (self.folder / finding["file"]).read_text().splitlines()[finding["line"] - 1].strip()

    def test_each_fault_is_reported_once_at_its_line(self):
        c = Controller(Speed="float", Jump="trigger")
        idle = c.state("Idle")
        c.transition(idle, c.state("Wave"))
        c.transition(idle, c.state("Hop"), "Jumb")
        c.transition(idle, c.state("Run"), "Speed", "Jump")
        c.transition(idle, "{fileID: 404}", "Jump")
        c.transition(c.base, c.state("Nod"), m_CanTransitionToSelf=1)
        c.state("Lost")
        found = self.lint(c, status=1)
        self.assertEqual([(each["rule"], each["severity"], self.line_of(each)) for each in found], [
            ("ignored-transition", "error", "m_HasExitTime: 0"),
            ("unknown-name", "error", "m_ConditionEvent: Jumb"),
            ("type-mismatch", "error", "m_ConditionEvent: Speed"),
            ("missing-destination", "error", "m_DstState: {fileID: 404}"),
            ("ignored-transition", "error", "m_HasExitTime: 0"),
            ("unreachable-phase", "warning", "m_Name: Lost")])
        self.assertIn("from `Idle` to `Wave` in layer `Base Layer`", found[0]["message"])
        self.assertIn("`Jump`", found[1]["help"])

    def test_muted_transitions_have_no_faults(self):
        c = Controller()
        idle = c.state("Idle")
        c.transition(idle, idle, m_Mute=1)
        c.transition(idle, NOTHING, "Gone", m_Mute=1)
        c.transition(idle, idle)
        c.transition(idle, idle, exit_time=1, m_Solo=1)
        self.assertEqual(self.lint(c), [])

    def test_every_way_of_leading_nowhere(self):
        c = Controller()
        idle = c.state("Idle")
        elsewhere = c.state("Elsewhere", c.layer("Other"))
        for to in [NOTHING, elsewhere, c.machine("Empty", c.base)]:
            c.transition(idle, to, exit_time=1)
        idle.fields["m_Transitions"].append("{fileID: 404}")
        c.base.fields["m_DefaultState"] = "{fileID: 405}"
        c.layer("Gone", m_StateMachine="{fileID: 406}")
        self.assertEqual(rules(self.lint(c, status=1)), ["missing-destination"] * 6)

    def test_which_tests_suit_which_type(self):
        c = Controller(f="float", i="int", b="bool", t="trigger")
        for name in "fibt":
            for mode in ["if", "not", ">", "<", "==", "!="]:
                layer = c.layer(name + mode)
                c.transition(c.state("A", layer), c.state("B", layer), (name, mode, 1))
        layers = {each["message"].split("layer `")[1].split("`")[0]
                  for each in self.lint(c, status=1) if each["rule"] == "type-mismatch"}
        self.assertEqual(layers, {"fif", "fnot", "f==", "f!=", "iif", "inot",
                                  *(name + mode for name in "bt" for mode in "> < == !=".split())})

    def test_layers_without_transitions_or_states_are_clean(self):
        c = Controller(Unused="bool")
        self.assertEqual(self.lint(c), [])
        c = Controller()
        c.state("A")
        c.state("B")
        c.layer("Empty")
        c.layer("Synced", m_SyncedLayerIndex=0)
        c.add(1101, "AnimatorStateTransition", **c.link(NOTHING, ("An orphan",)))
        self.assertEqual(self.lint(c), [])

    def test_conditions_are_understood(self):
        c = Controller(Count="int", Hurt="bool")
        idle = c.state("Idle")
        c.transition(idle, c.state("Between"), ("Count", ">", 1), ("Count", "<", 2))
        flinch = c.state("Flinch", m_Motion=external("Flinch"))
        c.transition(c.base, flinch, "Hurt", m_CanTransitionToSelf=1)
        found = self.lint(c)
        self.assertEqual(rules(found), ["dead-road", "self-retrigger"])
        self.assertTrue(self.line_of(found[0]).startswith("--- !u!1101 &"))

    def test_a_state_of_speed_0_never_reaches_its_exit_time(self):
        c = Controller()
        c.transition(c.state("Pose", m_Speed=0), c.state("Next"), exit_time=0.5)
        self.assertEqual(rules(self.lint(c)), ["dead-road"])
        self.assertEqual(by_state(self.sim(c, 5), "entries"), {"Pose": 1})

    def test_an_entry_that_covers_every_case_is_no_fault(self):
        c = Controller(On="bool")
        off, on = c.state("Off"), c.state("On")
        c.entry(c.base, on, "On")
        c.entry(c.base, off, ("On", "not", 0))
        c.transition(on, EXIT, ("On", "not", 0))
        c.transition(off, EXIT, "On")
        self.assertEqual(self.lint(c), [])
        self.animbus("lint", "--strict", "-", input=self.animbus("import", FILE).stdout)

    def test_what_counts_as_using_a_parameter(self):
        names = ["blend", "outer", "speed", "time", "driven", "curve", "layer", "Blend", "idle"]
        c = Controller(**dict.fromkeys(names, "float"))
        self.clip("Step", 1, curve="curve")
        trees = Controller()
        outer = trees.blend_tree("outer", external("Step"))
        self.asset("Assets/Trees.asset", HEAD + outer.text())
        a = c.state("A", m_Motion=c.blend_tree("blend", external("Trees", outer.file_id)),
                    m_SpeedParameterActive=1, m_SpeedParameter="speed", m_MirrorParameter="idle",
                    m_TimeParameterActive=1, m_TimeParameter="time", m_StateMachineBehaviours=[
                        c.add(114, "MonoBehaviour", parameters=[{"name": "driven"}])])
        other = c.layer("Other")
        c.transition(c.state("B", other), c.state("C", other), ("layer", ">", 0))
        self.assertEqual([self.line_of(each) for each in self.lint(c)],
                         ["- m_Name: Blend", "- m_Name: idle"])
        a.fields["m_Motion"] = external("A model")
        self.assertEqual(self.lint(c), [])

    def test_a_base_and_its_override_report_a_fault_once(self):
        c = Controller()
        c.transition(c.state("A"), c.state("B"))
        self.asset(FILE, c.text())
        self.asset("Assets/More/Gate.OverrideController", override("Gate", "Test", {}))
        for path in ["Assets", "Assets/More/Gate.OverrideController"]:
            found = json.loads(self.animbus("lint", path, "--format", "json", status=1).stdout)
            self.assertEqual([(each["file"], each["rule"]) for each in found],
                             [(FILE, "ignored-transition")])


class Files(UnityTest):
    def healthy(self):
        c = Controller()
        c.transition(c.state("A", m_Motion=external("Walk")), c.state("B"), exit_time=1)
        return c

    def test_refusals_name_cause_and_remedy_and_stop_nothing(self):
        text = self.healthy().text()
        files = {
            "binary": (b"\0\0\x1e\x22\0\0\x29\x68\0\0\0\x09\0\0\x1e\x40\0\0\0\0" b"5.6.1f1\0\xfe",
                       "binary format", "Force Text"),
            "lfs": ("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n",
                    "Git LFS pointer", "git lfs pull"),
            "conflict": (text.replace("  m_Name: A\n", "<<<<<<< HEAD\n  m_Name: A\n=======\n"
                                      "  m_Name: C\n>>>>>>> other\n"),
                         "merge conflict", "UnityYAMLMerge"),
            "old": (text.replace("AnimatorStateMachine:", "StateMachine:"), "Unity 4", "Unity 5"),
            "cut": (text[:text.index("{fileID: 0}") + 5], "damaged", "version control"),
            "number": (text.replace("m_Speed: 1", "m_Speed: 1,5"), "a number", "version control"),
            "clip": (clip("Walk", 1), "no animator controller", "version control"),
            "empty": ("", "empty", "version control")}
        for name, (content, _, _) in files.items():
            self.write(f"Assets/{name}.controller", content)
        faulty = Controller()
        faulty.transition(faulty.state("A"), faulty.state("B"))
        self.write("Assets/z.controller", faulty.text())
        found = json.loads(self.animbus("lint", "Assets", "--format", "json", status=1).stdout)
        self.assertEqual(len(found), len(files) + 1)
        by_file = {finding["file"]: finding for finding in found}
        for name, (_, cause, remedy) in files.items():
            self.assertIn(cause, by_file[f"Assets/{name}.controller"]["message"])
            self.assertIn(remedy, by_file[f"Assets/{name}.controller"]["help"])
        with open(self.folder / "Assets/binary.controller", "rb") as binary:
            self.assertIn("Force Text", self.animbus("lint", "-", stdin=binary, status=1).stdout)

    def test_an_override_without_its_base(self):
        self.asset("Assets/Lone.overrideController", override("Lone", "Absent", {}))
        self.assertIn("was not found", self.animbus("lint", "Assets").stdout)
        self.animbus("sim", "Assets", status=1)
        self.asset("Assets/Lone.overrideController", override("Lone", "Lone", {}))
        self.assertIn("based on itself", self.animbus("lint", "Assets", status=1).stdout)

    def test_line_ends_marks_stripped_objects_and_standard_input(self):
        text = self.healthy().text() + "--- !u!114 &-5 stripped\nMonoBehaviour:\n  m_Name:\n"
        self.write("Assets/Walk.anim", clip("Walk", 3).replace("\n", "\r\n"))
        self.write("Assets/Walk.anim.meta", meta("Walk").replace("\n", "\r\n"))
        output = self.animbus("sim", "-", "--format", "json", "--runs", 1, "--max-time", 9,
                              input="\ufeff" + text.replace("\n", "\r\n")).stdout
        self.assertEqual(by_state(json.loads(output)[0], "seconds")["A"], 3)

    def test_unity_5_writes_the_transitions_of_machines_as_a_mapping(self):
        c = Controller()
        first, second = c.machine("First", c.base), c.machine("Second", c.base)
        c.base.fields["m_DefaultState"] = a = c.state("A", first)
        c.transition(a, EXIT, exit_time=1)
        c.transition(c.state("B", second), EXIT, exit_time=1)
        c.after_exit(c.base, first, second)
        c.after_exit(c.base, second, c.state("C"))
        self.write(FILE, c.text().replace("  - first:", "    data:\n      first:")
                   .replace("    second:\n    -", "      second:\n      -"))
        self.assertEqual(by_state(self.sim_file(FILE, "--max-time", 5)[0], "entries"),
                         {"A": 1, "B": 1, "C": 1})

    def test_objects_that_hold_themselves_or_nest_without_end(self):
        c = Controller(x="float")
        tree = c.blend_tree("x")
        tree.fields["m_Childs"] = [{"m_Motion": tree}] * 2
        c.state("A", m_Motion=tree)
        c.base.fields["m_ChildStateMachines"] = [{"m_StateMachine": c.base}]
        self.assertEqual(self.lint(c), [])
        machine = c.base
        for _ in range(200):
            machine = c.machine("Deeper", machine)
        self.write(FILE, c.text())
        self.assertIn("limit of 100", self.animbus("lint", FILE, status=2).stderr)

    def test_routes_do_not_multiply(self):
        c = Controller(**{f"p{level}": "bool" for level in range(40)})
        machine = c.base
        for level in range(40):
            inner = c.machine("In", machine)
            c.transition(c.state(f"S{level}", machine), EXIT, exit_time=1)
            c.entry(machine, inner, f"p{level}")
            c.entry(machine, inner, (f"p{39 - level}", "not", 0))
            machine = inner
        c.state("Last", machine)
        self.assertLess(len(self.sim(c, 1)["roads"]), 1000)


if __name__ == "__main__":
    unittest.main()
