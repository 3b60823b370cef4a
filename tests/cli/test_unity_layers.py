"""A controller's layers share its parameters, and VRChat's drivers write them."""

import random
import unittest

import yaml

from support import SANITIZED
from unity_files import ADD, COPY, DIRECT, EXIT, NOTHING, RANDOM, SET, Controller, external
from unity_support import FILE, FRAME, UnityTest, by_state, timeline


def layers_in(result):
    return list(dict.fromkeys(key.split("/")[0] for key in result["phases"]))


def means(result):
    return {name: figures["mean"] for name, figures in result["vars"].items()}


class SharedParameters(UnityTest):
    def test_a_trigger_moves_every_layer_that_waits_and_is_then_gone(self):
        c = Controller(go="trigger")
        for layer in [c.base, c.layer("Same", m_DefaultWeight=0), late := c.layer("Late")]:
            if layer is late:
                wait = c.state("Wait", late)
            ready = c.state("Ready", layer)
            c.transition(ready, c.state("Gone", layer), "go")
        c.transition(wait, ready, exit_time=1)
        self.sim(c, 2, timeline=timeline((0.5, "fire go")))
        results = self.sim_file(FILE, "--scenarios", "play.yaml", "--max-time", 2)
        self.assertEqual({each["scene"]: by_state(each, "seconds").get("Gone") for each in results},
                         {"Base Layer": 1.5, "Same": 1.5, "Late": None})

    def test_a_trigger_waits_until_a_transition_uses_it(self):
        c = Controller(go="trigger")
        a, b = c.state("A"), c.state("B")
        c.transition(a, b, exit_time=1)
        c.transition(b, c.state("C"), "go")
        self.assertEqual(self.seconds(c, 2, "go=true")["B"], FRAME)

    def test_only_the_layers_that_can_affect_one_run_beside_it(self):
        c = Controller(on="bool", rate="float", pace="float", raw="float", go="trigger")
        self.clip("Two", 2)

        def layer(name, *lines, when="on", **state):
            machine = c.layer(name)
            first = c.state("A", machine, m_StateMachineBehaviours=[c.driver(*lines)], **state)
            c.transition(first, c.state("B", machine), when)

        layer("Speed", m_SpeedParameterActive=1, m_SpeedParameter="rate")
        layer("Blend", m_Motion=c.blend_tree("pace", external("Two"), external("Gone")))
        layer("Copies", {"type": COPY, "name": "rate", "source": "raw"}, when="go")
        layer("Sets", {"name": "raw"}, {"name": "pace"})
        layer("Uses", when="go")
        self.asset(FILE, c.text())
        self.assertEqual([layers_in(each) for each in self.sim_file(FILE, "--max-time", 1)], [
            ["Speed", "Copies", "Sets", "Uses"], ["Blend", "Sets"], ["Copies", "Sets", "Uses"],
            ["Sets"], ["Uses", "Copies", "Sets"]])

    def test_the_idle_loops_of_another_layer_bring_no_stops(self):
        self.clip("Blink", 0.001)
        c = Controller(go="trigger")
        for layer, motion in [(c.base, NOTHING), (c.layer("Other"), external("Blink"))]:
            c.transition(c.state("A", layer, m_Motion=motion), c.state("B", layer), "go")
        result = self.sim(c, 5000, "--scene", "Base Layer", "--max-work", 1_000_000)
        self.assertEqual(result["phases"]["Other/A"]["seconds"], 5000)
        self.assertIn("assumed no loops", self.animbus("import", FILE).stdout)

    def test_runs_that_draw_nothing_are_made_once(self):
        c = Controller(go="trigger")
        for layer, speed in [(c.base, 0.7), (c.layer("Other"), 1.3)]:
            c.transition(c.state("A", layer, m_Speed=speed), c.state("B", layer), "go")
        self.asset(FILE, c.text())
        many, one = (self.sim_file(FILE, runs=runs)[0] for runs in (10**9 + 1, 1))
        self.assertEqual(many["outcomes"]["timeout"]["count"], 10**9 + 1)
        self.assertEqual(many["phases"]["Other/A"]["loops"], one["phases"]["Other/A"]["loops"])

    @unittest.skipIf(SANITIZED, "takes a minute there")
    def test_a_huge_tangle_of_layers_is_cut_short_unless_one_is_chosen(self):
        c = Controller(go="trigger")
        for index in range(400):
            layer = c.layer(f"L{index}")
            a, b = c.state("A", layer), c.state("B", layer)
            c.transition(a, b, "go")
            c.transition(b, a, "go")
        self.asset(FILE, c.text())
        self.assertIn("with --scene, all of them run", self.animbus("import", FILE).stdout[:200])
        chosen = self.sim_file(FILE, "--scene", "L7", "--max-time", 2)[0]
        self.assertEqual(len(layers_in(chosen)), 400)


class Drivers(UnityTest):
    def controller(self, *lines, **options):
        c = Controller(f="float", g="float", i="int", b="bool", t="trigger", Viseme="int")
        c.state("A", m_StateMachineBehaviours=[c.driver(*lines, **options)])
        return c

    def after(self, *lines, settings=(), runs=1):
        """The mean of each parameter."""
        flags = ["--max-time", 1, *(word for each in settings for word in ("--set", each))]
        self.asset(FILE, self.controller(*lines).text())
        self.assert_import_runs_the_same(*flags)
        return means(self.sim_file(FILE, *flags, runs=runs)[0])

    def test_set_and_add_run_once_from_the_top_down(self):
        values = self.after({"name": "i", "value": -2.7}, {"type": ADD, "name": "i", "value": 5.5},
                            {"type": ADD, "name": "f", "value": 9}, {"name": "f", "value": 0.25},
                            {"name": "b", "value": 0.5}, {"name": "t", "value": 1})
        self.assertEqual([values[name] for name in "ifbt"], [3, 0.25, 1, 1])

    def test_random(self):
        values = self.after({"type": RANDOM, "name": "i", "valueMin": 1, "valueMax": 2},
                            {"type": RANDOM, "name": "f", "valueMin": 1, "valueMax": -3},
                            {"type": RANDOM, "name": "b", "chance": 0.2}, runs=4000)
        for name, mean in [("i", 1.5), ("f", -1), ("b", 0.2)]:
            self.assertAlmostEqual(values[name], mean, delta=0.06)

    def test_random_without_repeats(self):
        line = {"type": RANDOM, "name": "i", "valueMin": 3, "valueMax": 4, "preventRepeats": 1}
        for before, mean in [(3, 4), (4, 3), (0, 3.5)]:
            self.assertAlmostEqual(self.after(line, settings=[f"i={before}"], runs=999)["i"], mean,
                                   delta=0.06)

    def test_copy(self):
        ranges = {"convertRange": 1, "sourceMin": -1, "sourceMax": 1, "destMin": 10, "destMax": 20}
        for name, source, setting, more, value in [
                ("f", "g", "g=0.3", {}, 0.3), ("i", "g", "g=2.9", {}, 2),
                ("b", "g", "g=-0.1", {}, 1), ("f", "b", "b=true", {}, 1),
                ("f", "g", "g=0.5", ranges, 17.5), ("i", "b", "b=false", ranges, 15),
                ("f", "g", "g=3", {**ranges, "sourceMax": -1}, 10)]:
            line = {"type": COPY, "name": name, "source": source, **more}
            self.assertEqual(self.after(line, settings=[setting])[name], value)

    def test_local_only_goes_by_is_local_where_there_is_one(self):
        c = self.controller({"name": "i", "value": 4}, local_only=True)
        self.assertEqual(means(self.sim(c, 1))["i"], 4)
        c.parameter("IsLocal", "bool")
        self.assertEqual(means(self.sim(c, 1))["i"], 0)
        self.assertEqual(means(self.sim(c, 1, "--set", "IsLocal=true"))["i"], 4)

    def test_what_a_driver_cannot_touch_is_left_out_and_said(self):
        self.clip("Curve", 1, curve="g")
        c = self.controller({"name": "Viseme", "value": 1}, {"name": "g", "value": 1},
                            {"name": "gone"}, {"type": COPY, "name": "i", "source": "Viseme"},
                            {"type": ADD, "name": "b", "value": 1})
        c.state("Animates", m_Motion=external("Curve"))
        values = means(self.sim(c, 1, "--set", "Viseme=7"))
        self.assertEqual([values[name] for name in ["Viseme", "g", "i", "b"]], [7, 0, 0, 0])
        self.assertIn("left out 5 lines", self.animbus("import", FILE).stdout)

    def test_other_layers_see_a_write_a_frame_into_the_transition(self):
        c = Controller(lit="bool")
        c.transition(c.state("Dark"), c.state("Lit"), "lit")
        switch = c.layer("Switch", m_DefaultWeight=0)
        off = c.state("Off", switch)
        on = c.state("On", switch, m_StateMachineBehaviours=[c.driver({"name": "lit", "value": 1})])
        c.transition(off, on, exit_time=1, seconds=0.5)
        self.assertEqual(self.seconds(c, 2)["Dark"], 1 + FRAME)

    def test_the_drivers_of_a_machine_and_of_a_synced_layer_run_with_its_states(self):
        c = Controller(n="int")
        first, inner = c.state("A"), c.machine("Inner", c.base)
        second, third = c.state("B", inner), c.state("C", c.machine("Deep", inner))
        c.transition(first, second, exit_time=1)
        c.transition(second, third, exit_time=1)
        ones, tens = ([c.driver({"type": ADD, "name": "n", "value": value})] for value in (1, 10))
        inner.fields["m_StateMachineBehaviours"] = ones
        c.layer("Synced", m_SyncedLayerIndex=0,
                m_Behaviours=[{"m_State": third, "m_StateMachineBehaviours": tens}])
        self.assertEqual(means(self.sim(c, 4))["n"], 12)


def random_controller(rng):
    """Has every feature, with clips named 0 to 4."""
    c = Controller(x="float", y="float", n="int", b="bool", t="trigger", IsLocal="bool")

    def test():
        return rng.choice(["b", "t", ("b", "not", 0), ("n", rng.choice(["==", "!=", ">"]), 1),
                           ("x", rng.choice("<>"), 0.5)])

    def motion(depth):
        if depth == 2 or rng.random() < 0.6:
            return external(str(rng.randrange(5)))
        children = [{"m_Motion": motion(depth + 1), "m_DirectBlendParameter": rng.choice("xy"),
                     "m_Position": f"{{x: {rng.uniform(-1, 1)}, y: {rng.uniform(-1, 1)}}}"}
                    for _ in range(3)]
        return c.blend_tree("x", *children, m_BlendParameterY="y",
                            m_BlendType=rng.randint(0, DIRECT))

    def state(machine):
        lines = [{"type": rng.choice([SET, ADD, RANDOM, COPY]), "name": rng.choice("xynbt"),
                  "source": rng.choice("xnb"), "value": rng.randint(-1, 1), "valueMax": 2,
                  "chance": 0.5, "preventRepeats": rng.randrange(2)}
                 for _ in range(rng.randrange(3))]
        return c.state(f"s{len(c.objects)}", machine, m_Motion=motion(0),
                       m_Speed=rng.choice([1, 1, 1, -2, 0.7, 0]), m_SpeedParameter="y",
                       m_SpeedParameterActive=int(rng.random() < 0.2),
                       m_StateMachineBehaviours=[c.driver(*lines, local_only=rng.random() < 0.2)])

    for layer in [c.base, c.layer("Second"), c.layer("start")]:
        inner = c.machine("Inner", layer)
        states = [state(layer) for _ in range(3)] + [state(inner) for _ in range(2)]
        for _ in range(rng.choice([0, 2, 12])):
            c.entry(inner, rng.choice(states[3:]), test(), test())
        for source in [layer, *states] * 2:
            timed = rng.random() < (0.1 if source is layer else 0.6)
            c.transition(source, rng.choice([*states, inner, EXIT]),
                         *(test() for _ in range(rng.randint(not timed, 2))),
                         exit_time=rng.choice([0.001, 0.4, 1, 1.5]) if timed else None,
                         seconds=rng.choice([0, 0.1, 0.6]), m_HasFixedDuration=rng.randrange(2),
                         m_TransitionOffset=rng.choice([0, 0, 0.3]),
                         m_InterruptionSource=rng.choice([0, 0, 0, 1, 2, 3, 4]),
                         m_OrderedInterruption=rng.randrange(2),
                         m_CanTransitionToSelf=rng.randrange(2))
    return c


class GeneratedControllers(UnityTest):
    PLAYER = """scenarios:
      play:
        max_time: 20
        timeline:
          repeat: forever
          action:
          - {wait: "uniform(0.02, 1.5)"}
          - do: [{chance: 0.4, do: fire t}, {chance: 0.5, do: b = not b}, "n = randint(0, 2)",
                 "x = uniform(-0.5, 1.5)", "y = uniform(0, 2)"]
    """

    def setUp(self):
        super().setUp()
        for index, seconds in enumerate([0, 0.3, 1, 2.5]):
            self.clip(str(index), seconds)
        self.write("play.yaml", self.PLAYER)

    def test_import_runs_the_same(self):
        for seed in range(15):
            with self.subTest(seed=seed):
                self.asset(FILE, random_controller(random.Random(seed)).text())
                self.assert_import_runs_the_same("--scenarios", "play.yaml", "--seed", seed)

    def test_no_run_takes_a_transition_that_lint_calls_dead_whatever_length_it_guessed(self):
        dead = 0
        for seed in range(25):
            c = random_controller(random.Random(seed))
            for each in c.objects:
                if each.class_id == 1101:
                    each.fields["m_Name"] = f"T{each.file_id}"
            lines = c.text().splitlines()
            (self.folder / "Assets/Clips/4.anim").unlink(missing_ok=True)
            names = {"T" + lines[each["line"] - 1].split("&")[1] for each in self.lint(c)
                     if each["rule"] == "dead-road" and "&" in lines[each["line"] - 1]}
            dead += len(names)
            self.clip("4", [0.05, 0.4, 3][seed % 3])
            scenes = yaml.safe_load_all(self.animbus("import", FILE).stdout)
            results = self.sim_file(FILE, "--scenarios", "play.yaml", runs=40)
            for scene, result in zip(scenes, results, strict=True):
                stage = scene["stages"][scene["scene"]]
                lists = [stage.get("from_any", []),
                         *((phase or {}).get("roads", []) for phase in stage["phases"].values())]
                figures = list(result["roads"].values())[1:]
                taken = {road.get("description") for road, row in zip(sum(lists, []), figures)
                         if row["taken"]}
                self.assertEqual(taken & names, set(), seed)
        self.assertGreater(dead, 10)


if __name__ == "__main__":
    unittest.main()
