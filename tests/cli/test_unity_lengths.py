"""How long a state lasts: speed parameters, blend trees, synced layers and clips in models."""

import unittest

from unity_files import (CARTESIAN, DIRECT, DIRECTIONAL, NOTHING, Controller, ascii_fbx, binary_fbx,
                         external, fbx_nodes, model_meta)
from unity_support import FILE, UnityTest, timeline


class LengthTest(UnityTest):
    def playing(self, c, motion=NOTHING, **fields):
        state = c.state("A", m_Motion=motion, **fields)
        c.transition(state, c.state("B"), exit_time=1)
        return state

    def lasts(self, c, *settings, **options):
        return self.seconds(c, 50, *settings, **options)["A"]

    def notes(self):
        return self.animbus("sim", FILE, "--runs", 1, "--max-time", 1).stderr


class Speeds(LengthTest):
    def with_speed(self, name, speed=1):
        c = Controller(rate="float")
        self.playing(c, m_Speed=speed, m_SpeedParameterActive=1, m_SpeedParameter=name)
        return c

    def test_the_multiplier_is_live(self):
        c = self.with_speed("rate", speed=2)
        for rate, seconds in [(2, 0.25), (-2, 0.25), (0.25, 2), (0, 50), (1e9, 0.001)]:
            self.assertEqual(self.lasts(c, f"rate={rate}"), seconds)
        events = timeline((0.25, "rate = 0"), (3, "rate = 0.25"))
        self.assertEqual(self.lasts(c, "rate=1", timeline=events), 4)

    def test_a_missing_parameter_counts_as_off(self):
        self.assertEqual(self.lasts(self.with_speed("gone", speed=2)), 0.5)

    def test_a_state_that_stands_ends_a_run_without_limits_as_a_timeout(self):
        self.asset(FILE, self.with_speed("rate").text())
        self.assertEqual(self.sim_file(FILE)[0]["outcomes"]["timeout"]["count"], 1)


class BlendTrees(LengthTest):
    def setUp(self):
        super().setUp()
        for name, seconds in [("Pose", 0), ("One", 1), ("Two", 2), ("Five", 5)]:
            self.clip(name, seconds)
        self.c = Controller(x="float", y="float", n="int")

    def check(self, tree, expected):
        self.playing(self.c, tree)
        for settings, seconds in expected.items():
            self.assertAlmostEqual(self.lasts(self.c, *settings.split()), seconds, 4, settings)
        self.assert_import_runs_the_same("--max-time", 9, "--set", "x=0.3", "--set", "y=0.6")

    def direct(self, *pairs, **fields):
        children = [{"m_Motion": external(name), "m_DirectBlendParameter": by}
                    for name, by in pairs]
        return self.c.blend_tree("", *children, m_BlendType=DIRECT, **fields)

    def plane(self, kind, **places):
        children = [{"m_Motion": external(name), "m_Position": f"{{x: {x}, y: {y}}}"}
                    for name, (x, y) in places.items()]
        return self.c.blend_tree("x", *children, m_BlendType=kind, m_BlendParameterY="y")

    def test_one_dimension(self):
        tree = self.c.blend_tree("x", {"m_Motion": external("Five"), "m_Threshold": 3},
                                 {"m_Motion": external("One"), "m_Threshold": -1},
                                 {"m_Motion": external("One"), "m_Threshold": 1,
                                  "m_TimeScale": -0.5})
        self.check(tree, {"x=-7": 1, "x=0": 1.5, "x=1": 2, "x=2": 3.5, "x=1e11": 5})

    def test_a_change_of_weights_keeps_the_part_played(self):
        self.playing(self.c, self.c.blend_tree("x", external("One"), external("Five")))
        self.assertEqual(self.lasts(self.c, timeline=timeline((0.5, "x = 1"))), 3)

    def test_a_child_of_no_length_adds_nothing_and_nothing_becomes_a_second(self):
        tree = self.c.blend_tree("x", external("Pose"), external("Five"), NOTHING)
        self.check(tree, {"x=0": 1, "x=0.1": 0.5, "x=1.5": 2.5, "x=2": 1})

    def test_direct(self):
        self.check(self.direct(("Two", "x"), ("Five", "y"), ("Pose", "y")),
                   {"x=1 y=1": 7, "x=0.25": 2, "x=0.25 y=0.125": 2.25, "x=0": 1, "x=3 y=-1": 6})

    def test_direct_with_normalised_weights(self):
        self.check(self.direct(("Two", "x"), ("Five", "y"), m_NormalizedBlendValues=1),
                   {"x=1 y=1": 3.5})

    def test_nested(self):
        inner = self.c.blend_tree("y", external("One"), external("Five"))
        self.check(self.c.blend_tree("x", external("Two"), {"m_Motion": inner, "m_TimeScale": 2}),
                   {"x=0 y=1": 2, "x=1 y=1": 2.5, "x=0.5 y=0.5": 1.75})

    def test_a_missing_parameter_reads_0_and_one_of_another_type_the_first_float(self):
        self.check(self.direct(("Five", "gone"), ("Two", "n")), {"x=2 n=5": 4})

    def test_freeform_cartesian(self):
        self.check(self.plane(CARTESIAN, One=(0, 0), Two=(3, 0), Five=(0, 3)),
                   {"x=0": 1, "x=3": 2, "y=3": 5, "x=1.5": 1.5, "x=1.5 y=1.5": 8 / 3, "y=90": 5})
        self.assertNotIn("assumed", self.notes())

    def test_a_directional_tree_is_exact_on_its_children_and_says_so(self):
        self.check(self.plane(DIRECTIONAL, One=(0, 0), Two=(0.7, 0.7), Five=(-1, 0)),
                   {"x=0.7 y=0.7": 2, "x=-1": 5})
        self.assertIn("exact only on a child", self.notes())

    def test_children_of_one_length_make_a_constant(self):
        self.clip("Other", 2)
        self.check(self.plane(DIRECTIONAL, Two=(0, 1), Other=(1, 0)), {"x=0.3": 2})
        self.assertNotRegex(self.animbus("import", FILE).stdout, "length:|assumed")

    def test_trees_that_share_their_children_do_not_explode(self):
        tree = self.c.blend_tree("x", external("One"), external("Five"))
        for _ in range(60):
            tree = self.c.blend_tree("y", tree, tree)
        self.check(tree, {"x=0": 3})
        self.assertIn("too large to follow", self.notes())


class SyncedLayers(LengthTest):
    def test_timing_moves_the_lengths_of_the_source(self):
        self.clip("Two", 2)
        self.clip("Six", 6)
        for timing, weight, seconds in [(0, 1, 2), (1, 1, 6), (1, 0.25, 3)]:
            c = Controller()
            state = self.playing(c, external("Two"))
            c.layer("Limp", m_SyncedLayerIndex=0, m_SyncedLayerAffectsTiming=timing,
                    m_DefaultWeight=weight,
                    m_Motions=[{"m_State": state, "m_Motion": external("Six")}])
            self.assertEqual(self.lasts(c), seconds)
            self.assertEqual("synced timing" in self.notes(), bool(timing))


class Models(LengthTest):
    SWING = {"name": "Swing", "firstFrame": 10, "lastFrame": 70}
    LISTED = {"fileIDToRecycleName": {"100000": "Swing", "7400002": "Swing"}}
    MIXAMO_ID = -203655887218126122

    def clip_lasts(self, content, meta, file_id=7400002, name="Hero.FBX"):
        self.write(f"Assets/{name}", content)
        self.write(f"Assets/{name}.meta", meta)
        c = Controller()
        self.playing(c, external("Hero", file_id))
        return self.lasts(c)

    def test_the_rate_is_read_from_each_kind_of_file(self):
        meta = model_meta("Hero", self.SWING, **self.LISTED)
        for write in [binary_fbx, lambda nodes: binary_fbx(nodes, 7500), ascii_fbx]:
            for mode, custom, seconds in [(11, -1.0, 2.5), (3, 24.0, 1), (14, 12.5, 4.8)]:
                self.assertEqual(self.clip_lasts(write(fbx_nodes(mode, {}, custom)), meta), seconds)
                self.assertNotIn("assumed", self.notes())

    def test_a_rate_that_cannot_be_read_is_said_to_be_30(self):
        whole = binary_fbx(fbx_nodes(11, {}))
        meta = model_meta("Hero", self.SWING, **self.LISTED)
        for content in ["version https://git-lfs.github.com/spec/v1\n", "", whole[:120],
                        whole[:27] + b"\xff" * 99, whole[:27] + bytes(99), "; FBX\n" + "x" * 9999]:
            self.assertEqual(self.clip_lasts(content, meta), 2)
            self.assertIn("30 frames a second", self.notes())

    def test_each_way_to_find_a_clip_by_its_id(self):
        other = {"name": "Other", "firstFrame": 0, "lastFrame": 3}
        table = [{"first": {"74": -5}, "second": "Swing"}, {"first": {"1": 9}, "second": "Other"}]
        for file_id, meta in [
                (-5, model_meta("Hero", other, self.SWING, internalIDToNameTable=table)),
                (77, model_meta("Hero", other, {**self.SWING, "internalID": 77})),
                (self.MIXAMO_ID,
                 model_meta("Hero", other, {**self.SWING, "takeName": "mixamo.com"})),
                (self.MIXAMO_ID, model_meta("Hero", other, {**self.SWING, "name": "mixamo.com"}))]:
            self.assertEqual(self.clip_lasts(binary_fbx(fbx_nodes(11, {})), meta, file_id), 2.5)

    def test_a_whole_take(self):
        nodes = fbx_nodes(6, {"Take 001": 3.0, "mixamo.com": 1.75})
        for content in [binary_fbx(nodes), binary_fbx(nodes, 7500), ascii_fbx(nodes)]:
            self.assertEqual(self.clip_lasts(content, model_meta("Hero"), self.MIXAMO_ID), 1.75)

    def test_a_take_that_is_named_after_its_file(self):
        content = binary_fbx(fbx_nodes(6, {"Take 001": 3.0}))
        meta = model_meta("Hero", **self.LISTED)
        self.assertEqual(self.clip_lasts(content, meta, name="Hero@Swing.fbx"), 3)

    def test_a_clip_that_cannot_be_told_is_said_to_last_a_second(self):
        for meta in [model_meta("Hero", **self.LISTED), model_meta("Hero", self.SWING),
                     model_meta("Hero", self.SWING, **self.LISTED) + "  [: {\n"]:
            self.assertEqual(self.clip_lasts("", meta), 1)
            self.assertIn("assumed 1 s", self.notes())

    def test_a_model_is_not_overwritten(self):
        self.clip_lasts(binary_fbx(fbx_nodes(6, {})), model_meta("Hero", self.SWING, **self.LISTED))
        for path in ["Assets/Hero.FBX", "Assets/Hero.FBX.meta"]:
            self.animbus("import", FILE, "-o", path, status=2)

    def test_the_curves_of_a_clip_use_parameters(self):
        self.write("Assets/Hero.fbx.meta", model_meta(
            "Hero", {**self.SWING, "curves": [{"name": "Grip"}]}, **self.LISTED))
        c = Controller(Grip="float", Idle="float")
        self.playing(c, external("Hero", 7400002))
        self.assertEqual([each["message"].split()[-1] for each in self.lint(c)], ["`Idle`"])


if __name__ == "__main__":
    unittest.main()
