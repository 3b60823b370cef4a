"""Transitions run as Unity's do: two clocks, offsets and interruption."""

import unittest

from unity_files import (CURRENT, CURRENT_THEN_NEXT, EXIT, NEXT, NEXT_THEN_CURRENT, Controller,
                         external)
from unity_support import FILE, FRAME, UnityTest, by_state, timeline


class Clocks(UnityTest):
    def test_the_next_state_starts_with_the_transition_at_its_offset(self):
        for offset, seconds in [(0, 0.75), (0.25, 0.5)]:
            c = Controller()
            a, b = c.state("A"), c.state("B")
            c.transition(a, b, exit_time=0.5, seconds=0.3, m_TransitionOffset=offset)
            c.transition(b, c.state("C"), exit_time=0.75)
            self.assertEqual(self.seconds(c, 3), {"A": 0.5, "B": seconds, "C": 2.5 - seconds})

    def test_a_chain_without_durations_does_not_drift(self):
        c = Controller()
        states = [c.state(f"S{index}") for index in range(21)]
        for source, target in zip(states, states[1:]):
            c.transition(source, target, exit_time=0.1)
        self.assertEqual(self.seconds(c, 3)["S20"], 1)

    def test_a_chain_of_conditions_moves_one_state_a_frame(self):
        c = Controller(go="bool")
        a, b, last = c.state("A"), c.state("B"), c.state("C")
        c.transition(a, b, "go")
        c.transition(b, last, "go")
        self.assertEqual(self.seconds(c, 1, "go=true")["B"], FRAME)

    def test_a_duration_in_percent_goes_by_the_source_and_its_speed(self):
        self.clip("Walk", 4)
        c = Controller(go="bool")
        a, b = c.state("A", m_Motion=external("Walk"), m_Speed=2), c.state("B")
        c.transition(a, b, "go", seconds=0.25, m_HasFixedDuration=0)
        c.transition(b, c.state("C"), "go")
        self.assertEqual(self.seconds(c, 2, "go=true"), {"B": 0.5, "C": 1.5})

    def test_an_exit_time_in_a_fade_or_before_an_offset_is_lost(self):
        for way_in, exit_time, seconds in [
                ({"seconds": 0.5}, 0.25, 1.25), ({"seconds": 1.75}, 1.5, 4),
                ({"m_TransitionOffset": 0.5}, 0.25, 0.75),
                ({"seconds": 0.5, "m_InterruptionSource": NEXT}, 0.25, 0.25)]:
            c = Controller()
            a, b = c.state("A"), c.state("B")
            c.transition(a, b, exit_time=1, **way_in)
            c.transition(b, c.state("C"), exit_time=exit_time)
            self.assertEqual(self.seconds(c, 5)["B"], seconds)

    def test_an_exit_time_within_the_first_frame_is_crossed_as_that_ends(self):
        c = Controller()
        a, b = c.state("A"), c.state("B")
        c.transition(a, b, exit_time=1)
        c.transition(b, c.state("C"), exit_time=0.001)
        self.assertEqual(self.seconds(c, 3)["B"], FRAME)

    def test_any_state_waits_on_the_clock_of_the_current_state(self):
        for speed, seconds in [(2, 0.25), (0, 3)]:
            c = Controller()
            c.state("A", m_Speed=speed)
            c.transition(c.base, c.state("B"), exit_time=0.5)
            self.assertEqual(self.seconds(c, 3)["A"], seconds)


class Interruption(UnityTest):
    def cut_by(self, open_ones, **settings):
        """Which state, if any, cuts a fade from S to D when these transitions open in it."""
        names = ["Any", "Above", "Below", "Next"]
        c = Controller(go="trigger", **dict.fromkeys(names, "bool"))
        source, target = c.state("S"), c.state("D")
        c.transition(c.base, c.state("Any"), "Any")
        c.transition(source, c.state("Above"), "Above")
        c.transition(source, target, "go", seconds=2, **settings)
        c.transition(source, c.state("Below"), "Below")
        c.transition(target, c.state("Next"), "Next")
        opening = ", ".join(f"{name} = true" for name in open_ones.split())
        seconds = self.seconds(c, 1, "go=true", timeline=timeline((0.25, opening)))
        return next((name for name in names if seconds.get(name) == 0.75), None)

    def test_the_queue(self):
        for source, ordered, open_ones, winner in [
                (0, 1, "Any Above Next", "Any"), (0, 0, "Above Below Next", None),
                (CURRENT, 1, "Any Above", "Any"), (CURRENT, 1, "Above Below", "Above"),
                (CURRENT, 1, "Below", None), (CURRENT, 0, "Below", "Below"),
                (CURRENT, 0, "Next", None), (NEXT, 1, "Above Next", "Next"),
                (CURRENT_THEN_NEXT, 0, "Below Next", "Below"),
                (CURRENT_THEN_NEXT, 0, "Next", "Next"),
                (CURRENT_THEN_NEXT, 1, "Next", None), (NEXT_THEN_CURRENT, 1, "Above Next", "Next"),
                (NEXT_THEN_CURRENT, 1, "Above", "Above"), (NEXT_THEN_CURRENT, 1, "Below", None)]:
            with self.subTest(source=source, ordered=ordered, open_ones=open_ones):
                self.assertEqual(self.cut_by(open_ones, m_InterruptionSource=source,
                                             m_OrderedInterruption=ordered), winner)

    def test_order_bars_the_lower_transitions_of_any_state(self):
        for ordered, seconds in [(1, 1), (0, 0.25)]:
            c = Controller(go="trigger", hit="bool")
            c.state("A")
            c.transition(c.base, c.state("B"), "go", seconds=1, m_OrderedInterruption=ordered)
            c.transition(c.base, c.state("Hurt"), "hit")
            found = self.seconds(c, 2, "go=true", timeline=timeline((0.25, "hit = true")))
            self.assertEqual(found["B"], seconds)

    def test_any_state_cuts_a_fade_at_an_exit_time_of_its_source(self):
        c = Controller()
        c.transition(c.state("A"), c.state("B"), exit_time=0.25, seconds=2)
        c.transition(c.base, c.state("Hurt"), exit_time=0.5, m_CanTransitionToSelf=0)
        self.assertEqual(self.seconds(c, 2), {"A": 0.25, "B": 0.25, "Hurt": 1.5})
        self.assertEqual(self.lint(c), [])
        self.assert_import_runs_the_same("--max-time", 2)

    def test_only_any_state_replaces_itself(self):
        for from_any, to_self, ordered, entries in [
                (False, 1, 0, 1), (True, 0, 0, 1), (True, 1, 0, 30), (True, 1, 1, 30)]:
            c = Controller(go="bool")
            a = c.state("A")
            c.transition(c.base if from_any else a, c.state("B"), "go", seconds=1,
                         m_InterruptionSource=CURRENT, m_OrderedInterruption=ordered,
                         m_CanTransitionToSelf=to_self)
            result = self.sim(c, 0.49, "--set", "go=true")
            self.assertEqual(by_state(result, "entries")["B"], entries)

    def test_the_exit_times_of_the_source_go_by_its_own_clock(self):
        c = Controller()
        a = c.state("A")
        c.transition(a, c.state("Late"), exit_time=0.75)
        c.transition(a, c.state("B"), exit_time=0.5, seconds=1, m_InterruptionSource=CURRENT)
        self.assertEqual(self.seconds(c, 2), {"A": 0.5, "B": 0.25, "Late": 1.25})

    def test_the_source_stays_when_a_fade_is_cut(self):
        self.clip("Long", 4)
        c = Controller(go="bool")
        a, b, third = c.state("A", m_Motion=external("Long")), c.state("B"), c.state("C")
        c.transition(a, b, "go", seconds=1, m_InterruptionSource=NEXT)
        c.transition(b, third, exit_time=0.5, seconds=0.5, m_HasFixedDuration=0)
        c.transition(third, c.state("D"), "go")
        self.assertEqual(self.seconds(c, 4, "go=true"), {"B": 0.5, "C": 2, "D": 1.5})

    def test_a_code_that_unity_lacks_is_refused(self):
        c = Controller()
        c.transition(c.state("A"), c.state("B"), exit_time=1, seconds=1, m_InterruptionSource=5)
        self.assertIn("no `m_InterruptionSource` 5", self.lint(c, status=1)[0]["message"])


class Routes(UnityTest):
    def with_moves(self, count):
        c = Controller(go="bool", hit="bool", kind="int")
        idle, moves = c.state("Idle"), c.machine("Moves", c.base)
        c.state("Default", moves)
        for kind in range(count):
            c.entry(moves, c.state(f"Move {kind}", moves), ("kind", "==", kind))
        return c, idle, moves

    def test_a_route_has_the_timing_of_its_first_transition(self):
        for count in [2, 12]:
            c, idle, moves = self.with_moves(count)
            c.transition(idle, moves, "go", seconds=0.5, m_TransitionOffset=0.25)
            move = moves.fields["m_ChildStates"][1]["m_State"]
            c.transition(move, c.state("Lost"), exit_time=0.5)
            c.transition(move, c.state("Done"), exit_time=0.875)
            self.assertEqual(self.seconds(c, 1, "go=true"), {"Move 0": 0.625, "Done": 0.375})

    def test_the_source_cuts_a_fade_into_a_machine_but_not_by_another_route(self):
        for count in [2, 12]:
            c, idle, moves = self.with_moves(count)
            c.transition(idle, moves, "go", seconds=2, m_InterruptionSource=CURRENT,
                         m_OrderedInterruption=0)
            c.transition(idle, c.state("Hurt"), "hit")
            events = timeline((0.25, "kind = 0"), (0.5, "hit = true"))
            self.assertEqual(self.seconds(c, 1, "go=true", "kind=1", timeline=events),
                             {"Move 1": 0.5, "Hurt": 0.5})

    def test_any_state_does_not_restart_a_state_of_a_large_machine(self):
        c, _, moves = self.with_moves(12)
        c.transition(c.base, moves, "go", seconds=0.25)
        result = self.sim(c, 1, "--set", "go=true", "--set", "kind=9")
        self.assertEqual(by_state(result, "entries"), {"Idle": 1, "Move 9": 1})

    def test_too_many_routes_to_follow_are_said(self):
        c, idle, moves = self.with_moves(100)
        c.transition(idle, moves, "go", seconds=2, m_InterruptionSource=CURRENT)
        c.transition(c.base, c.state("Hurt"), "hit", seconds=2, m_InterruptionSource=CURRENT,
                     m_OrderedInterruption=0)
        self.assertEqual(self.seconds(c, 1, "go=true", timeline=timeline((0.5, "hit = true"))),
                         {"Move 0": 0.5, "Hurt": 0.5})
        self.assertIn("too many routes", self.animbus("import", FILE).stdout)

    def test_a_route_uses_up_the_triggers_of_all_its_legs(self):
        c = Controller(again="trigger")
        a, b = c.state("A"), c.state("B")
        c.entry(c.base, b, "again")
        c.transition(a, EXIT, exit_time=1)
        c.transition(b, c.state("C"), "again")
        self.assertEqual(self.seconds(c, 2, timeline=timeline((0.5, "fire again"))),
                         {"A": 1, "B": 1})


if __name__ == "__main__":
    unittest.main()
