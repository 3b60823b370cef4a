"""The rules for mistakes that are easily made in the Animator window."""

import json
import random
import re

from unity_files import DIRECT, EXIT, Controller, external
from unity_support import FILE, UnityTest, by_state


class HabitTest(UnityTest):
    rule = ""

    def setUp(self):
        super().setUp()
        self.clip("Long", 2)

    def messages(self, controller, *flags):
        self.asset(FILE, controller.text())
        output = self.animbus("lint", FILE, "--format", "json", "--no-project", *flags, status=None)
        return [each["message"] for each in json.loads(output.stdout) if each["rule"] == self.rule]

    def level(self, controller):
        if self.messages(controller):
            return "shown"
        return "minor" if self.messages(controller, "--enable", self.rule) else "none"

    @staticmethod
    def states(c, *names, **fields):
        return [c.state(name, m_Motion=external("Long"), **fields) for name in names]


class SteadyCycle(HabitTest):
    rule = "steady-cycle"

    def walker(self, start, stop, **back):
        c = Controller(Speed="float")
        idle, walk = self.states(c, "Idle", "Walk")
        c.transition(idle, walk, ("Speed", ">", start))
        c.transition(walk, idle, ("Speed", "<", stop), **back)
        return c

    def test_thresholds_that_overlap(self):
        self.assertEqual(self.messages(self.walker(0.1, 0.2)), [
            "states `Idle` and `Walk` in layer `Base Layer` hand over to each other for ever "
            "while `Speed` is 0.15"])
        self.assertEqual(self.level(self.walker(0.1, 0.101)), "minor")
        self.assertEqual(self.level(self.walker(0.1, 0.1)), "none")
        self.assertEqual(self.level(self.walker(0.1, 0.2, exit_time=0.5)), "none")

    def test_any_state_and_a_way_back(self):
        c = Controller(Hurt="bool", Grounded="bool")
        idle, hurt = self.states(c, "Idle", "Hurt")
        c.transition(c.base, hurt, "Hurt")
        back = c.transition(hurt, idle, "Grounded")
        self.assertEqual(self.level(c), "minor")
        back.fields["m_Conditions"][0]["m_ConditionMode"] = 2
        self.assertEqual(self.level(c), "shown")

    def test_a_default_state_that_waits_to_be_replaced_is_minor(self):
        c = Controller(Resting="bool")
        c.transition(self.states(c, "Idle")[0], EXIT, ("Resting", "not", 0))
        self.assertEqual(self.level(c), "minor")

    def test_a_cycle_is_found_just_where_runs_flicker(self):
        """With two parameters every value is tried, and scripts may start in any state."""
        flickering = 0
        for seed in range(25):
            luck = random.Random(seed)
            c = Controller(A="bool", B="bool")
            states = self.states(c, "P", "Q", "R")
            for source in states:
                for _ in range(2):
                    tests = [(name, luck.choice(["if", "not"]), 0) for name in "AB"]
                    c.transition(source, luck.choice([it for it in states if it is not source]),
                                 *luck.sample(tests, luck.choice([1, 2, 2])))
            messages = self.messages(c, "--enable", self.rule)
            cycles = set()
            for start in states:
                c.base.fields["m_DefaultState"] = start
                self.asset(FILE, c.text())
                for run in self.sim_file(FILE, "--max-time", 3, "--sweep", "A=false,true",
                                         "--sweep", "B=false,true"):
                    visited = [name for name, time in by_state(run, "seconds").items() if time > .5]
                    cycles |= {frozenset(visited)} if len(visited) > 1 else set()
            named = {frozenset(re.findall("`([PQR])`", each)) for each in messages}
            self.assertLessEqual(named, cycles, seed)
            self.assertEqual(bool(named), bool(cycles), seed)
            flickering += bool(cycles)
        self.assertGreater(flickering, 5)


class LateTrigger(HabitTest):
    rule = "late-trigger"

    def stunned(self, **fields):
        c = Controller(Stun="trigger", Recover="trigger")
        idle, stunned = self.states(c, "Idle", "Stunned")
        c.transition(c.base, stunned, "Stun", **fields)
        c.transition(stunned, idle, "Recover")
        return c

    def test_it_strikes_as_the_finding_says(self):
        self.assertIn("trigger `Stun` stays set if it is fired in `Stunned`",
                      self.messages(self.stunned())[0])
        events = "{do: Stun = true}, {wait: 1}, {do: Stun = true}, {wait: 1}, {do: Recover = true}"
        self.assertLess(self.seconds(self.stunned(), 5, timeline=events).get("Idle", 0), 0.1)
        mended = self.stunned(m_CanTransitionToSelf=1)
        self.assertGreater(self.seconds(mended, 5, timeline=events)["Idle"], 2.9)
        self.assertNotIn("`Stun`", "".join(self.messages(mended, "--enable", self.rule)))

    def test_one_finding_speaks_for_a_layer(self):
        c = self.stunned()
        c.transition(c.base, c.objects[2], "Recover")
        c.objects[3].fields["m_Transitions"].clear()
        self.assertEqual([len(self.messages(c, *flags)) for flags in ([], ["--enable", self.rule])],
                         [1, 2])

    def test_a_queued_move_is_minor(self):
        c = self.stunned()
        c.transition(c.objects[3], c.objects[2], exit_time=1)
        self.assertEqual(self.level(c), "minor")

    def test_a_death_is_minor_unless_play_starts_afresh(self):
        c = self.stunned()
        c.objects[3].fields["m_Transitions"].clear()
        way_out = c.transition(c.base, c.state("Flinch"), "Recover", m_CanTransitionToSelf=1)
        self.assertEqual(self.level(c), "minor")
        way_out.fields["m_DstState"] = c.objects[2]
        self.assertEqual(self.level(c), "shown")

    def test_a_script_may_reset_it(self):
        self.write("Assets/Hero.cs", 'class Hero { Animator a; void F() { a.SetTrigger("Stun"); '
                   'a.SetTrigger("Recover"); a.ResetTrigger("Stun"); } }')
        self.asset(FILE, self.stunned().text())
        self.assertEqual(self.animbus("lint", FILE, "--format", "json").stdout.strip(), "[]")


class ZeroExitTime(HabitTest):
    rule = "zero-exit-time"

    def jumper(self, there=None, back=None):
        c = Controller(Jumping="bool")
        idle, jump = self.states(c, "Idle", "Jump")
        c.transition(idle, jump, "Jumping", exit_time=there)
        c.transition(jump, idle, ("Jumping", "not", 0), exit_time=back)
        return c

    def test_it_delays_an_action(self):
        for time in (0, "0.000000002"):
            self.assertIn("waits for the end of a loop, which takes 2 s",
                          self.messages(self.jumper(there=time))[0])
        self.assertEqual(self.level(self.jumper(there=0.01)), "none")

    def test_letting_an_action_end_or_a_brief_loop_is_minor(self):
        self.assertEqual(self.level(self.jumper(back=0)), "minor")
        c = self.jumper()
        c.transition(c.base, c.objects[3], "Jumping", exit_time=0)
        self.assertEqual(self.level(c), "minor")
        self.clip("Long", 0.1)
        self.assertEqual(self.level(self.jumper(there=0)), "minor")

    def test_a_transition_that_it_makes_dead_gets_one_finding_which_says_so(self):
        c = self.jumper(there=0)
        c.transition(c.objects[2], c.objects[2], exit_time=0.5)
        self.assertEqual(self.level(c), "minor")
        self.assertIn("an exit time of 0 comes at the end of a loop",
                      self.animbus("lint", FILE).stdout)


class WriteDefaults(HabitTest):
    rule = "mixed-write-defaults"

    def test_it_is_shown_only_for_vrchat(self):
        c = Controller()
        self.states(c, "Smile", "Frown")
        self.assertEqual(self.level(c), "none")
        self.states(c, "Wink", m_WriteDefaultValues=0)
        self.assertEqual(self.level(c), "minor")
        c.parameter("GestureLeft", "int")
        self.assertEqual(self.messages(c),
                         ["Write Defaults is off for `Wink`, and on for 2 other states"])

    def test_additive_layers_and_direct_trees_need_it_on(self):
        c = Controller(GestureLeft="int")
        self.states(c, "Smile", m_WriteDefaultValues=0)
        c.state("Toggles", m_Motion=c.blend_tree("", external("Long"), m_BlendType=DIRECT))
        c.state("Breath", c.layer("Breathing", m_BlendingMode=1), m_Motion=external("Long"))
        self.assertEqual(self.level(c), "none")


class SelfRetrigger(HabitTest):
    rule = "self-retrigger"

    def faller(self, motion="Long", **fields):
        c = Controller(Falling="bool", Dizzy="bool")
        c.state("Idle")
        fall = c.state("Fall", **({"m_Motion": external(motion)} if motion else {}))
        for name in ("Falling", "Dizzy")[:1 if fields else 2]:
            c.transition(c.base, fall, name, m_CanTransitionToSelf=1, **fields)
        return c

    def test_one_finding_for_a_state_and_none_if_a_restart_shows_nothing(self):
        self.assertEqual(len(self.messages(self.faller())), 1)
        self.clip("Pose", 1 / 60)
        for motion in ("Pose", None):
            self.assertEqual(self.level(self.faller(motion)), "none")

    def test_a_behaviour_may_end_the_restarts(self):
        c = self.faller()
        c.objects[3].fields["m_StateMachineBehaviours"] = [c.add(114, "MonoBehaviour")]
        self.assertEqual(self.level(c), "minor")

    def test_an_exit_time_restarts_it_too(self):
        self.assertIn("restarts `Fall` at each exit time while `Falling` is true",
                      self.messages(self.faller(exit_time=0.5))[0])


class SpareTransitions(HabitTest):
    rule = "dead-road"

    def test_the_twin_of_any_state_is_harmless_and_a_rival_is_not(self):
        for twin, level in [(True, "none"), (False, "shown")]:
            c = Controller(Dead="bool")
            idle, dead, hurt = self.states(c, "Idle", "Dead", "Hurt")
            c.transition(c.base, dead, "Dead")
            c.transition(idle, dead if twin else hurt, "Dead")
            self.assertEqual(self.level(c), level)

    def test_a_second_one_to_the_same_state_is_minor(self):
        c = Controller(Dead="bool")
        idle, dead = self.states(c, "Idle", "Dead")
        for _ in range(2):
            c.transition(idle, dead, "Dead")
        self.assertEqual(self.level(c), "minor")

    def test_so_is_one_whose_rival_goes_straight_on_to_its_target(self):
        for onward, level in [("Landed", "minor"), ("Rested", "shown")]:
            c = Controller(Landed="bool", Rested="bool")
            fall, land, idle = self.states(c, "Fall", "Land", "Idle")
            c.transition(fall, land, "Landed")
            c.transition(fall, idle, "Landed")
            c.transition(land, idle, onward)
            self.assertEqual(self.level(c), level)


class LostExitTime(HabitTest):
    rule = "lost-exit-time"

    def test_it_is_minor_if_it_comes_again(self):
        self.clip("Long", 0.2)
        for exit_time, level in [(0.5, "minor"), (1.1, "shown")]:
            c = Controller(Hit="trigger", Fall="trigger")
            idle, hit = self.states(c, "Idle", "Hit")
            c.transition(idle, hit, "Hit", seconds=0.25)
            c.transition(idle, hit, "Fall")
            c.transition(hit, idle, exit_time=exit_time)
            self.assertEqual(self.level(c), level)


class OtherFiles(HabitTest):
    rule = "missing-destination"

    def test_an_id_in_another_file_is_not_one_of_this(self):
        c = Controller()
        idle, walk = self.states(c, "Idle", "Walk")
        c.transition(idle, walk, exit_time=1, m_DstState=external("Other", walk.file_id))
        self.assertIn("leads to a state in another file", self.messages(c)[0])
