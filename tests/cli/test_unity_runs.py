"""Controllers run as docs/unity.md says, and as the scenes that `import` makes of them."""

import random
import unittest

from unity_files import EXIT, Controller, clip, external, override
from unity_support import FILE, FRAME, UnityTest, by_state


class Timing(UnityTest):
    def first_state_lasts(self, state=None, **transition):
        self.clip("Walk", 2)
        c = Controller(t="float")
        walk = c.state("Walk", **{"m_Motion": external("Walk"), **(state or {})})
        c.transition(walk, c.state("Rest"), **transition)
        return self.seconds(c, 20)["Walk"]

    def test_exit_times(self):
        for exit_time, seconds in [(0.25, 0.5), (1, 2), (2.5, 5), (0, 2)]:
            self.assertEqual(self.first_state_lasts(exit_time=exit_time), seconds)

    def test_speed_backwards_and_without_motion(self):
        self.assertEqual(self.first_state_lasts({"m_Speed": -4}, exit_time=1), 0.5)
        self.assertEqual(self.first_state_lasts({"m_Motion": "{fileID: 0}"}, exit_time=1), 1)

    def test_exit_times_see_neither_cycle_offset_nor_motion_time(self):
        for state in [{"m_CycleOffset": 0.25},
                      {"m_TimeParameterActive": 1, "m_TimeParameter": "t"}]:
            self.assertEqual(self.first_state_lasts(state, exit_time=0.5), 1)

    def test_exit_time_comes_in_every_loop_only_up_to_1(self):
        for exit_time, seconds in [(0.5, 3.5), (1, 4), (1.5, 10)]:
            c = Controller(go="bool")
            c.transition(c.state("A"), c.state("B"), "go", exit_time=exit_time)
            result = self.sim(c, 10, timeline="{wait: 3.2}, {do: go = true}")
            self.assertEqual(by_state(result, "seconds")["A"], seconds)

    def test_a_circle_of_transitions_takes_frames(self):
        c = Controller(go="bool")
        a, b = c.state("A"), c.state("B")
        c.transition(a, b, "go")
        c.transition(b, a, "go")
        result = self.sim(c, 1, "--set", "go=true")
        self.assertEqual(result["outcomes"]["timeout"]["count"], 1)
        self.assertEqual(by_state(result, "entries"), {"A": 31, "B": 30})

    def test_overrides_chain(self):
        for name, seconds in [("Swing", 1), ("Slam", 0.5), ("Creak", 4), ("Slide", 2)]:
            self.clip(name, seconds)
        c = Controller()
        opening = c.state("Opening", m_Motion=external("Swing"))
        closing = c.state("Closing", m_Motion=external("Slam"))
        c.transition(opening, closing, exit_time=1)
        c.transition(closing, c.state("Shut"), exit_time=1)
        self.asset("Assets/Door.controller", c.text())
        self.asset("Assets/Old/Gate.overrideController",
                   override("Gate", "Door", {"Swing": "Creak"}))
        self.asset("Assets/Hatch.overrideController",
                   override("Hatch", "Gate", {"Swing": None, "Slam": "Slide"}))
        for path, lengths in [("Door.controller", (1, 0.5)), ("Hatch.overrideController", (4, 2)),
                              ("Old/Gate.overrideController", (4, 0.5))]:
            seconds = by_state(self.sim_file("Assets/" + path, "--max-time", 9)[0], "seconds")
            self.assertEqual((seconds["Opening"], seconds["Closing"]), lengths)


class Choice(UnityTest):
    def visited(self, controller, *settings, **options):
        flags = [word for setting in settings for word in ("--set", setting)]
        return by_state(self.sim(controller, 3, *flags, **options), "entries")

    def test_any_state_comes_first_then_list_order(self):
        c = Controller(go="bool", hit="trigger")
        a = c.state("A")
        c.transition(a, c.state("First"), "go")
        c.transition(a, c.state("Second"), "go")
        c.transition(c.base, c.state("Hurt"), "hit", m_CanTransitionToSelf=1)
        self.assertEqual(self.visited(c, "go=true"), {"A": 1, "First": 1})
        self.assertEqual(self.visited(c, "go=true", "hit=true"), {"A": 1, "Hurt": 1})

    def test_mute_and_solo(self):
        for flags, winner in [([{"m_Mute": 1}, {}], "1"), ([{}, {"m_Solo": 1}], "1"),
                              ([{"m_Solo": 1, "m_Mute": 1}, {"m_Solo": 1}], "1"), ([{}, {}], "0"),
                              ([{"m_Solo": 1, "m_Mute": 1}, {}], "1")]:
            c = Controller()
            a = c.state("A")
            for index, fields in enumerate(flags):
                c.transition(a, c.state(str(index)), exit_time=1, **fields)
            self.assertEqual(self.visited(c), {"A": 1, winner: 1})

    def test_thresholds_divide_values_as_in_unity(self):
        for mode, threshold, value, taken in [
                ("<", "0.100000001", 0.1, False), ("<", "1e-10", 0, True),
                (">", "0.9999999", 1, True), (">", "-Infinity", -5, True), ("<", "NaN", 0, False)]:
            c = Controller(x="float")
            c.transition(c.state("A"), c.state("B"), ("x", mode, threshold))
            self.assertEqual("B" in self.visited(c, f"x={value}"), taken, threshold)

    def test_an_int_is_compared_with_the_fraction_too(self):
        c = Controller(n="int")
        c.transition(c.state("A"), c.state("B"), ("n", "<", 1.5))
        self.assertIn("B", self.visited(c, "n=1"))

    def test_parameters_keep_the_names_of_newer_built_ins(self):
        c = Controller(progress="float", phase_time="int")
        c.transition(c.state("A"), c.state("B"), ("progress", ">", 2), ("phase_time", "==", 7))
        self.assertIn("B", self.visited(c, "progress=3", "phase_time=7"))
        self.assert_import_runs_the_same("--max-time", 2, "--set", "progress=3")

    def test_a_trigger_may_start_set(self):
        c = Controller()
        c.parameter("wake", "trigger", 1)
        c.transition(c.state("A"), c.state("B"), "wake")
        self.assertEqual(self.visited(c), {"A": 1, "B": 1})

    def test_faulty_transitions_are_never_taken(self):
        c = Controller(x="float")
        a, b = c.state("A"), c.state("B")
        c.transition(a, b)
        c.transition(a, b, ("gone", "not", 0))
        c.transition(a, b, ("x", "not", 0))
        self.assertEqual(self.visited(c), {"A": 1})

    def test_any_state_does_not_reenter_a_state_through_its_machine(self):
        c = Controller(go="bool", kind="int")
        c.state("Idle")
        moves = c.machine("Moves", c.base)
        c.state("Step", moves)
        c.entry(moves, c.state("It's a hop", moves), ("kind", "==", 1))
        c.transition(c.base, moves, "go")
        self.assertEqual(self.visited(c, "go=true", "kind=1"), {"Idle": 1, "It's a hop": 1})

    def test_a_large_entry_is_decided_as_the_transition_begins(self):
        c = Controller(attack="trigger", kind="int", stun="bool")
        stunned = c.state("Stunned")
        c.transition(c.base, stunned, "stun")
        moves = c.machine("Moves", c.base)
        for kind in range(12):
            c.entry(moves, c.state(f"Move {kind}", moves), "attack", ("kind", "==", kind))
        c.transition(stunned, moves, "attack", seconds=0.5)
        result = self.sim(c, 2, "--set", "attack=true", "--set", "kind=7", "--set", "stun=true",
                          timeline="{wait: 0.25}, {do: [kind = 2, stun = false]}")
        self.assertEqual(by_state(result, "entries"), {"Stunned": 2, "Move 7": 1})
        self.assertEqual(by_state(result, "seconds")["Move 7"], FRAME)

    def test_entries_in_a_circle_end_in_a_default_state(self):
        c = Controller()
        inner = c.machine("Inner", c.base)
        c.state("A")
        c.state("B", inner)
        c.entry(c.base, inner)
        c.entry(inner, c.base)
        self.assertEqual(self.visited(c), {"A": 1})


class RandomMachine:
    """Nested state machines, with a plain reading of where Entry and Exit lead."""

    def __init__(self, controller, rng, machine, parent=None):
        self.machine, self.parent = machine, parent
        self.entries, self.after_exit = [], []
        self.states = [controller.state(f"s{len(controller.objects)}", machine)
                       for _ in range(rng.randint(1, 3))]
        depth = self.depth = parent.depth + 1 if parent else 0
        self.children = [RandomMachine(controller, rng, controller.machine("m", machine), self)
                         for _ in range(rng.randint(0, 2) if depth < 2 else 0)]

        def tests():
            return [(rng.choice("xy"), rng.choice(["==", "==", "!=", ">", "<"]), rng.randrange(4))
                    for _ in range(rng.randint(1, 2))]

        def pick(*more):
            to = rng.choice([*self.states, *self.children, *more])
            return to, to.machine if isinstance(to, RandomMachine) else to

        for _ in range(rng.choice([0, 2, 9])):
            (to, target), when = pick(), tests()
            controller.entry(machine, target, *when)
            self.entries.append((when, to))
        for child in self.children * rng.choice([0, 1, 4]):
            (to, target), when = pick(EXIT), tests()
            controller.after_exit(machine, child.machine, target, *when)
            child.after_exit.append((when, to))
        self.next = {}
        for state in self.states:
            self.next[state], target = pick(EXIT, EXIT)
            controller.transition(state, target, exit_time=0.5, seconds=0.5,
                                  m_HasFixedDuration=rng.randrange(2))

    def arrive(self, to, values):
        """The machine and the state that a transition in this machine leads to."""
        def first(branches):
            for when, target in branches:
                if all({"==": values[name] == bound, "!=": values[name] != bound,
                        ">": values[name] > bound, "<": values[name] < bound}[mode]
                       for name, mode, bound in when):
                    return target
            return None

        if to == EXIT:
            outer = self.parent or self
            return outer.arrive(first(self.after_exit) or outer, values)
        if isinstance(to, RandomMachine):
            return to.arrive(first(to.entries) or to.states[0], values)
        return self, to


class Nesting(UnityTest):
    def test_random_layers_follow_a_plain_reading_and_import_runs_the_same(self):
        rng = random.Random(7)
        c = Controller(x="int", y="int")
        roots = [RandomMachine(c, rng, c.layer(f"L{index}")) for index in range(25)]
        self.asset(FILE, c.text())
        self.animbus("import", FILE, "-o", "imported.yaml")
        self.assertIn("(Exit of m", (self.folder / "imported.yaml").read_text())
        for values in [{"x": 0, "y": 0}, {"x": 1, "y": 3}, {"x": 2, "y": 1}, {"x": 3, "y": 2}]:
            flags = ["--max-time", 7.75, "--set", f"x={values['x']}", "--set", f"y={values['y']}"]
            results = self.sim_file(FILE, *flags)
            for root, result in zip(roots, results, strict=True):
                expected = {}
                machine, state = root.arrive(root, values)
                for seconds in [0.5] * 15 + [0.25]:
                    name = state.fields["m_Name"]
                    expected[name] = expected.get(name, 0) + seconds
                    machine, state = machine.arrive(machine.next[state], values)
                self.assertEqual(by_state(result, "seconds"), expected)
            self.assert_import_runs_the_same(*flags)


class Import(UnityTest):
    def test_any_name_survives(self):
        names = ["time", "time_2", "count", "math", "not", "nil", "null", "true", "1", "2s", "-3",
                 "a b", "a`b", "it's", 'q"q', "a: b", "#x", "x #y", "<<", "~", "", " lead", "end ",
                 "back\\slash", "tab\there", "line\nbreak", "\u00e9", "e\u0301", "\U0001f600 up",
                 "\u8868\u60c5", "allow", "description", "[x]", "a,b", "--", "start", "(never 1)",
                 "progress", "phase_time", "begin",
                 "any", "actor", "trigger", "x" * 2000, "a/b.c", "\ud83d", "\x7f\x00\x85\u2028"]
        c = Controller()
        previous = c.state("First")
        for index, name in enumerate(names):
            c.parameter(name, "bool", 1)
            self.asset(f"Assets/c{index}.anim", clip(name, 0.75))
            state = c.state(name, m_Motion=external(f"c{index}"))
            c.transition(previous, state, name, exit_time=1)
            previous = state
            c.state("Only", c.layer(name))
        self.assertEqual(self.lint(c), [])
        results = self.sim_file(FILE, "--max-time", 200)
        self.assertEqual(len({result["scene"] for result in results}), len(names) + 1)
        seconds = [phase["seconds"] for phase in results[0]["phases"].values()]
        self.assertEqual(seconds[:-1], [1] + [0.75] * (len(names) - 1))
        self.assertIn("Base Layer/\U0001f600 up", results[0]["phases"])
        self.assert_import_runs_the_same("--max-time", 200)
        self.animbus("lint", "--strict", "imported.yaml")

    def test_repeated_state_names_get_their_path(self):
        c = Controller()
        c.state("Idle")
        armed = c.machine("Armed", c.base)
        c.state("Idle", armed)
        c.state("Aim", armed)
        self.assertEqual(list(self.sim(c, 1)["phases"]),
                         ["Base Layer/Idle", "Base Layer/`Armed.Idle`", "Base Layer/Aim"])

    def test_lists_what_it_left_out(self):
        c = Controller()
        a = c.state("A", m_StateMachineBehaviours=[c.add(114, "MonoBehaviour")],
                    m_Motion=external("Elsewhere"))
        c.transition(a, a, exit_time=1)
        self.asset(FILE, c.text())
        notes = self.animbus("import", FILE, "-o", "a.yaml").stderr
        for text in [notes, (self.folder / "a.yaml").read_text()]:
            self.assertIn("left out 1 behaviour", text)
            self.assertIn("assumed 1 s", text)

    def test_one_layer_and_standard_input(self):
        c = Controller()
        c.state("A")
        c.state("B", c.layer("Face"))
        text = self.animbus("import", "-", "--scene", "Face", input=c.text()).stdout
        self.assertIn("scene: Face", text)
        self.assertNotIn("Base Layer", text)
        self.assertIn("`Base Layer`, `Face`", self.animbus(
            "import", "-", "--scene", "Arms", input=c.text(), status=2).stderr)

    def test_writes_nothing_when_there_is_nothing_to_import(self):
        self.write("scene.yaml", "scene: x\n")
        self.write("Empty.controller", Controller().text())
        self.write("Bad.controller", "version https://git-lfs.github.com/spec/v1\n")
        for path, status in [("scene.yaml", 2), ("Empty.controller", 2), ("Bad.controller", 1)]:
            self.animbus("import", path, "-o", "out.yaml", status=status)
            self.assertFalse((self.folder / "out.yaml").exists())


class MadeUpNames(UnityTest):
    def test_people_are_shown_none(self):
        c = Controller(go="bool", armed="bool")
        idle = c.state("Idle")
        inner = c.machine("Inner", c.base)
        low, high = c.state("Low", inner), c.state("High", inner)
        c.entry(inner, high, "armed")
        c.transition(idle, inner, "go")
        c.transition(low, EXIT, exit_time=1)
        c.transition(idle, high, "deleted")
        self.asset(FILE, c.text())
        self.assertIn("(never 1)", self.animbus("import", FILE).stdout)
        run = ["--set", "go=true", "--max-time", 3]
        for command in [["sim", *run], ["sim", *run, "--format", "markdown"], ["trace", *run],
                        ["sim", *run, "--per-run", "--runs", 1], ["solve", *run], ["export"]]:
            with self.subTest(command=command):
                self.assertNotRegex(self.animbus(*command, FILE).stdout, r"\((never|routing)")

    def test_a_bracket_does_not_hide_a_state_from_lint(self):
        c = Controller()
        idle = c.state("Idle")
        c.transition(idle, c.state("Walk"), exit_time=1)
        c.state("(old) Jump")
        self.assertEqual([each["rule"] for each in self.lint(c)], ["unreachable-phase"])


if __name__ == "__main__":
    unittest.main()
