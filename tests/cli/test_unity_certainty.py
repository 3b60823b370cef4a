"""What lint says is never done does not rest on a guess, and names a rule that is in doubt."""

import unittest

from unity_files import (CURRENT, CURRENT_THEN_NEXT, EXIT, NEXT, Controller, binary_fbx, external,
                         fbx_nodes, model_meta)
from unity_support import FILE, UnityTest


class CertaintyTest(UnityTest):
    def never(self, controller):
        """The findings by the state that they lead to or are about."""
        found = {}
        for each in self.lint(controller):
            if each["rule"] in ("dead-road", "unreachable-phase"):
                found[each["message"].split(" in layer")[0].split("`")[-2]] = each
        return found

    def race(self, way_in, source=None, late=0.75, **state):
        """B is left at the first exit time that is not lost."""
        c = Controller(x="float")
        a, b = c.state("A", **(source or {})), c.state("B", **state)
        c.transition(a, b, exit_time=1, **way_in)
        c.transition(b, c.state("Early"), exit_time=0.25)
        c.transition(b, c.state("Late"), exit_time=late)
        return c


class Lengths(CertaintyTest):
    def test_known_lengths_decide_a_race(self):
        for way_in, dead in [({"seconds": 0.1}, "Late"), ({"seconds": 0.5}, "Early"),
                             ({"m_TransitionOffset": 0.5}, "Early")]:
            self.assertEqual(list(self.never(self.race(way_in))), [dead])

    def test_guessed_and_live_lengths_do_not(self):
        self.clip("Two", 2)
        self.clip("Six", 6)
        guessed = {"m_Motion": external("Gone")}
        live = {"m_SpeedParameterActive": 1, "m_SpeedParameter": "x"}
        for seconds in [0.1, 0.5]:
            share = {"seconds": seconds, "m_HasFixedDuration": 0}
            blended = self.race({"seconds": seconds})
            blended.objects[3].fields["m_Motion"] = blended.blend_tree(
                "x", external("Two"), external("Six"))
            for c in [self.race({"seconds": seconds}, **guessed), blended,
                      self.race({"seconds": seconds}, **live), self.race(share, source=guessed)]:
                self.assertLessEqual({each["rule"] for each in self.lint(c)}, {"unused-var"})

    def test_what_holds_for_any_length_is_still_found(self):
        guessed = {"m_Motion": external("Gone")}
        self.assertEqual(list(self.never(self.race({}, **guessed))), ["Late"])
        self.assertEqual(list(self.never(self.race({"m_TransitionOffset": 0.5}, **guessed))),
                         ["Early"])
        twins = self.never(self.race({"seconds": 0.5}, late=0.25, **guessed))
        self.assertEqual(list(twins), ["Late"])
        self.assertIn("to `Early` always comes first", twins["Late"]["message"])
        self.assertNotIn("missed", str(twins))

    def test_a_lost_exit_time_is_reported_only_for_known_lengths(self):
        for state, is_lost in [({}, True), ({"m_Motion": external("Gone")}, False)]:
            c = Controller()
            a, b = c.state("A"), c.state("B", **state)
            c.transition(a, b, exit_time=1, seconds=0.5)
            c.transition(b, a, exit_time=0.25)
            self.write(".animbus.yaml", "enable: [lost-exit-time]")
            self.assertEqual([each["rule"] for each in self.lint(c)], ["lost-exit-time"] * is_lost)

    def test_an_exit_time_within_a_frame_may_be_missed_or_not(self):
        c = Controller()
        a, b = c.state("A"), c.state("B")
        c.transition(a, b, exit_time=1)
        c.transition(b, c.state("At once"), exit_time=0.001)
        c.transition(b, c.state("Later"), exit_time=0.5)
        self.assertEqual(self.lint(c), [])

    def test_of_two_exit_times_in_one_frame_the_higher_may_win(self):
        self.clip("Frame", 1 / 60)
        for state, late, dead in [({}, 0.9, ["Late"]), ({}, 0.505, []),
                                  ({"m_Motion": external("Frame")}, 0.9, []),
                                  ({"m_Motion": external("Gone")}, 0.9, [])]:
            c = Controller()
            a = c.state("A", **state)
            c.transition(a, c.state("Late"), exit_time=late)
            c.transition(a, c.state("Early"), exit_time=0.5)
            self.assertEqual(list(self.never(c)), dead)

    def test_an_exit_time_in_the_last_frame_of_a_fade_may_be_missed_or_not(self):
        self.assertEqual(self.never(self.race({"seconds": 0.26})), {})

    def test_an_exit_time_that_is_lost_on_the_way_in_is_named_as_the_cause(self):
        for way_in in [{"seconds": 0.5}, {"m_TransitionOffset": 0.5}]:
            self.assertIn("lost to a fade or an offset",
                          self.never(self.race(way_in))["Early"]["message"])

    def test_a_later_exit_time_may_cut_the_fade_of_an_earlier(self):
        for from_any in [False, True]:
            c = Controller()
            a, b = c.state("A", m_Motion=external("Gone")), c.state("B", m_Speed=0)
            c.transition(c.base if from_any else a, c.state("Late"), exit_time=0.9)
            c.transition(a, b, exit_time=0.1, seconds=0.1,
                         m_InterruptionSource=0 if from_any else CURRENT)
            self.assertEqual(self.never(c), {})


class UnknownRules(CertaintyTest):
    def test_motion_time(self):
        for speed in [0, 1]:
            c = self.race({}, m_TimeParameterActive=1, m_TimeParameter="x", m_Speed=speed)
            self.assertEqual(self.never(c), {})

    def test_an_exit_with_no_way_on(self):
        for has_way_on, dead in [(True, ["Second"]), (False, [])]:
            c = Controller(go="bool")
            idle, inner = c.state("Idle"), c.machine("Inner", c.base)
            c.transition(idle, inner, exit_time=1)
            a = c.state("A", inner)
            c.transition(a, EXIT, "go")
            c.transition(a, c.state("Second", inner), "go")
            if has_way_on:
                c.after_exit(c.base, inner, idle)
            self.assertEqual(list(self.never(c)), dead)

    def test_the_very_first_state(self):
        c = Controller()
        default, entered = c.state("Default"), c.state("Entered")
        c.entry(c.base, entered)
        c.transition(default, c.state("Next"), exit_time=1)
        self.assertEqual(self.lint(c), [])
        self.assertEqual(self.seconds(c, 2), {"Entered": 2})

    def test_any_state_of_an_inner_machine_or_beside_a_muted_solo(self):
        for kind, dead in [("plain", ["Own"]), ("inner", []), ("solo", [])]:
            c = Controller(hit="trigger")
            idle, inner = c.state("Idle"), c.machine("Inner", c.base)
            c.transition(inner if kind == "inner" else c.base, c.state("Hurt", inner), "hit")
            c.transition(c.base, idle, "hit", m_Mute=1, m_Solo=int(kind == "solo"))
            c.transition(idle, c.state("Own"), "hit")
            self.assertEqual(list(self.never(c)), dead)

    def test_any_state_back_to_the_source_of_a_fade(self):
        for source, dead in [(0, ["Own"]), (NEXT, [])]:
            c = Controller(hit="bool")
            idle, b = c.state("Idle"), c.state("B")
            c.transition(c.base, idle, "hit")
            c.transition(idle, b, exit_time=1, seconds=0.5, m_InterruptionSource=source)
            c.transition(b, c.state("Own"), "hit")
            self.assertEqual(list(self.never(c)), dead)

    def test_other_layers_and_drivers_rule_nothing_out(self):
        c = Controller(on="bool")
        a = c.state("A", m_StateMachineBehaviours=[c.driver({"name": "on", "value": 1})])
        c.transition(a, c.state("On"), "on")
        c.transition(a, c.state("Off"), ("on", "not", 0))
        self.assertEqual(self.lint(c), [])


class RulesWithOneSource(CertaintyTest):
    def assert_rests_on(self, controller, state, words):
        notes = [note["message"] for note in self.never(controller)[state]["notes"]]
        doubts = [note for note in notes if "does not confirm" in note]
        self.assertEqual([words in note for note in doubts], [True] if words else [], notes)

    def test_most_findings_rest_on_none(self):
        self.assert_rests_on(self.race({"seconds": 0.5}), "Early", "")

    def test_a_fraction_in_the_threshold_of_an_int(self):
        c = Controller(n="int")
        a = c.state("A")
        c.transition(a, c.state("Plain"), ("n", ">", 1), ("n", "<", 2))
        c.transition(a, c.state("Half"), ("n", "==", 1.5))
        c.transition(a, c.state("Other"), ("n", "!=", 2.5))
        c.transition(a, c.state("Two"), ("n", "==", 2))
        for state, words in [("Plain", ""), ("Half", "fraction"), ("Two", "fraction")]:
            self.assert_rests_on(c, state, words)

    def test_order_that_bars_the_next_state(self):
        c = self.race({"seconds": 0.5, "m_InterruptionSource": CURRENT_THEN_NEXT})
        self.assert_rests_on(c, "Early", "Ordered Interruption")

    def test_an_exit_time_of_any_state(self):
        c = Controller()
        a = c.state("A")
        c.transition(a, a, exit_time=0.5)
        c.transition(c.base, c.state("Late"), exit_time=0.75)
        self.assert_rests_on(c, "Late", "current state's clock")

    def test_a_clip_that_does_not_loop(self):
        self.clip("Once", 1)
        self.assert_rests_on(self.race({"seconds": 0.5}, late=1.5, m_Motion=external("Once")),
                             "Late", "does not loop")

    def test_the_rate_of_a_model(self):
        self.write("Assets/Hero.fbx", binary_fbx(fbx_nodes(6, {})))
        self.write("Assets/Hero.fbx.meta", model_meta(
            "Hero", {"name": "Swing", "firstFrame": 0, "lastFrame": 30, "internalID": 7400000}))
        c = self.race({"seconds": 0.5}, m_Motion=external("Hero"))
        self.assert_rests_on(c, "Early", "rate")

    def test_a_route_that_is_chosen_at_once(self):
        c = Controller(on="bool")
        idle, inner = c.state("Idle"), c.machine("Inner", c.base)
        c.state("Default", inner)
        c.entry(inner, c.state("Off", inner), ("on", "not", 0))
        c.transition(idle, inner, "on", seconds=1)
        self.assert_rests_on(c, "Off", "whole route")

    def test_export_marks_the_findings_of_lint_on_the_scene_that_runs(self):
        self.asset(FILE, self.race({"seconds": 0.5}, late=0.25, m_Motion=external("Gone")).text())
        marked = [line for line in self.animbus("export", FILE).stdout.splitlines()
                  if "dead-road" in line]
        self.assertEqual(["->" in line for line in marked], [True])


if __name__ == "__main__":
    unittest.main()
