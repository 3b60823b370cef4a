"""`include` and `library`, in every command."""

import json
import os

from support import ScratchTest
from unity_files import Controller, external, override
from unity_support import FILE, UnityTest

GREETING = """\
library: true
params: {bows: 1}
vars: {mood: 0}
clips: {greet: 1, thanks: 2, shrug: 1}
tickets: {start: {roads: intro}}
stages:
  intro: {phases: {greet: {play: greet}}}
  outro:
    phases: {thanks: {play: thanks}}
    roads: {to: home, when: cell_loops >= bows}
  sulk: {phases: {shrug: {play: shrug}}, roads: nowhere}
depots: {home: , away: }
"""

RIVER = """\
include: ../common/greeting.yaml
stages:
  intro: {roads: river}
  river: {phases: {wade: {play: 4}}, roads: outro}
"""

LIBRARY = "common/greeting.yaml"
SCENE = "scenes/river.yaml"


class IncludeTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.mod()

    def mod(self, library=GREETING, scene=RIVER):
        self.write(LIBRARY, library)
        self.write(SCENE, scene)

    def results(self, *arguments):
        return json.loads(self.animbus("sim", *arguments, "--runs", 5, "--format", "json").stdout)

    def findings(self, *arguments):
        done = self.animbus("lint", *arguments or ["."], "--format", "json", status=None)
        return json.loads(done.stdout)

    def assert_finds(self, rule, file, words, *arguments):
        [found] = self.findings(*arguments)
        self.assertEqual((found["rule"], found["file"]), (rule, file))
        self.assertIn(words, found["message"] + " " + found["help"])
        return found


class Merging(IncludeTest):
    def test_included_names_come_first_and_keep_their_places(self):
        [result] = self.results(SCENE)
        self.assertEqual(list(result["phases"]), ["intro/greet", "outro/thanks", "river/wade"])
        self.assertEqual((result["scene"], result["time"]["mean"]), ("river", 7))

    def test_a_value_is_replaced_unless_the_new_one_is_empty(self):
        for more, seconds in [("clips: {thanks: 5}", 10), ("clips: {thanks: }", 7),
                              ("clips: {thanks: {}}", 7),
                              ("Params: {bows: 2}", 9),
                              ("  outro: {roads: []}", 7),
                              ("  outro: {phases: {thanks: {speed: 2}}}", 6)]:
            with self.subTest(more):
                self.mod(scene=RIVER + more)
                self.assertEqual(self.results(SCENE)[0]["time"]["mean"], seconds)

    def test_a_variable_is_replaced_whole(self):
        self.mod(GREETING.replace("mood: 0", "mood: {max: 1}"), RIVER + "vars: {mood: {start: 5}}")
        self.assertEqual(self.results(SCENE)[0]["vars"]["mood"]["mean"], 5)

    def test_scenarios_merge_and_checks_add_up(self):
        self.mod(GREETING + "scene: other\nalways: mood < 9\n"
                 "scenarios: {a: {set: {mood: 1, bows: 2}, expect: arrived > 0}, b: }",
                 RIVER + "always: [mood > -9]\n"
                 "scenarios: {c: , a: {set: {mood: 2}, expect: [crashed < 1]}}")
        a, b, c = self.results(SCENE)
        self.assertEqual([a["scene"], a["scenario"], b["scenario"], c["scenario"]],
                         ["river", "a", "b", "c"])
        self.assertEqual(a["set"], {"mood": 2, "bows": 2})
        self.assertEqual(len(a["expect"]), 2)
        for mood in (9, -9):
            self.assertIn("fault", self.animbus("trace", SCENE, "--set", f"mood={mood}",
                                                status=None).stdout)

    def test_a_file_that_is_reached_twice_counts_where_it_is_first_reached(self):
        self.write("common/slow.yaml", "library: true\ninclude: greeting.yaml\nclips: {greet: 3}")
        os.symlink("common", self.folder / "link")
        self.mod(scene=RIVER.replace("../common/greeting.yaml",
                                     "[../common/slow.yaml, ../link/greeting.yaml]"))
        self.assertEqual(self.results(SCENE)[0]["time"]["mean"], 9)

    def test_a_cell_takes_the_place_of_a_librarys_of_another_kind(self):
        self.mod(scene=RIVER + "depots: {outro: }")
        self.assertEqual(list(self.results(SCENE)[0]["depots"]), ["outro"])

    def test_overrides_merge(self):
        self.mod(GREETING + "scenarios: {a: {overrides: {greet: thanks}}}",
                 RIVER + "scenarios: {a: {overrides: {thanks: shrug}}}")
        self.assertEqual(self.results(SCENE)[0]["time"]["mean"], 2 + 4 + 1)

    def test_a_key_that_one_file_repeats_is_still_an_error(self):
        self.mod(scene=RIVER + "  intro: {roads: outro}")
        self.assert_finds("duplicate-key", SCENE, "`intro`")

    def test_a_scene_can_be_included_and_standard_input_can_include(self):
        done = self.animbus("sim", "-", "--format", "json", "--stdin-filename", "scenes/x.yaml",
                            input="include: river.yaml\nparams: {bows: 3}")
        self.assertEqual(json.loads(done.stdout)[0]["time"]["mean"], 11)


class Refusals(IncludeTest):
    def test_each_is_at_the_include(self):
        self.write("common/two.yaml", "library: true\n---\nlibrary: true")
        self.write("common/empty.yaml", "")
        self.write("common/notes.txt", "library: true")
        (self.folder / "common/folder.yaml").mkdir()
        os.mkfifo(self.folder / "common/pipe.yaml")
        for name, words in [("greting.yaml", "did you mean `greeting.yaml`"),
                            ("greeting", "did you mean `greeting.yaml`"),
                            ("two.yaml", "2 documents"), ("empty.yaml", "0 documents"),
                            ("notes.txt", "of that kind"), ("folder.yaml", "not a regular file"),
                            ("pipe.yaml", "not a regular file"),
                            ("../scenes/river.yaml", "a circle")]:
            with self.subTest(name):
                self.mod(scene=RIVER.replace("greeting.yaml", name))
                self.assertEqual(self.assert_finds("bad-value", SCENE, words, SCENE)["line"], 1)

    def test_levels_and_size(self):
        for level in range(1, 17):
            self.write(f"common/{level}.yaml", f"library: true\ninclude: {level - 1}.yaml")
        self.write("common/0.yaml", GREETING)
        self.mod(scene=RIVER.replace("greeting", "15"))
        self.assertEqual(self.findings(SCENE), [])
        self.mod(scene=RIVER.replace("greeting", "16"))
        self.assert_finds("bad-value", "common/1.yaml", "16 levels", SCENE)
        self.write("common/huge.yaml", "#" * (32 * 2**20 - 10))
        self.mod(scene=RIVER.replace("greeting", "huge"))
        self.assert_finds("bad-value", SCENE, "32 MiB", SCENE)

    def test_a_file_of_scenarios_cannot_include(self):
        self.write("more.yaml", f"include: {LIBRARY}\nscenarios: {{a: }}")
        done = self.animbus("sim", SCENE, "--scenarios", "more.yaml", status=2)
        self.assertIn("more.yaml:1:10", done.stderr)

    def test_a_library_is_no_scene(self):
        self.assertEqual(len(self.results(".")), 1)
        for command in ("sim", "trace", "export"):
            self.assertIn("is a library", self.animbus(command, LIBRARY, status=2).stderr)

    def test_no_output_replaces_an_included_file(self):
        self.write("common/plain.yaml", "vars: {x: 1}")
        self.mod(GREETING + "include: plain.yaml")
        for command in ("sim", "lint", "export", "solve", "trace"):
            done = self.animbus(command, SCENE, "-o", "common/plain.yaml", status=2)
            self.assertIn("which is read", done.stderr)
        self.assertIn("a library", self.animbus("import", "x", "-o", LIBRARY, status=2).stderr)
        self.assertEqual((self.folder / "common/plain.yaml").read_text(), "vars: {x: 1}")


class Findings(IncludeTest):
    def test_what_is_not_used_of_a_library_is_no_fault(self):
        self.mod(GREETING.replace(
            "{thanks: {play: thanks}}",
            "{thanks: {roads: [{to: bow, when: bows > 1}, {to: bow, when: at('sulk')}]}, bow: ,"
            " nod: }\n    ignitions: thanks\n    allow: softlock") + """\
promises: {calm: {never: at('sulk/shrug')}, kept: {never: mood < 0}}
measures: {sulks: current_cell == 'sulk', mood: mood}
scenarios: {a: {overrides: {shrug: greet}}}
""")
        self.assertEqual(self.findings(), [])
        [result] = self.results(SCENE)
        self.assertEqual([list(result[table]) for table in ("promises", "measures", "depots")],
                         [["kept"], ["mood"], ["home"]])

    def test_a_librarys_check_of_what_is_left_out_goes_with_a_note(self):
        self.mod(GREETING + """\
measures: {sulks: at('sulk')}
scenarios:
  a:
    expect: [depots.away.rate < 1%, phases.sulk/shrug.loops < 1, measures.sulks.reached < 1%,
             roads.sulk->nowhere.taken < 1, depots.home.rate > 1%]
""")
        self.assertEqual(len(self.results(SCENE)[0]["expect"]), 1)
        self.assertEqual(self.animbus("sim", SCENE).stderr.count("left out the check"), 4)

    def test_all_of_an_included_scene_is_judged(self):
        self.mod(GREETING.replace("library: true\n", ""))
        self.assert_finds("unknown-name", LIBRARY, "`nowhere`", SCENE)

    def test_the_scenes_own_text_is_judged_behind_what_it_does_not_use(self):
        self.mod(GREETING.replace("{greet: {play: greet}}", "{greet: , wave: }, ignitions: greet"),
                 RIVER.replace("{roads: river}", "{roads: outro, phases: {wave: {roads: river}}}"))
        self.assert_finds("unreachable-phase", LIBRARY, "`wave`")

    def test_a_cell_that_is_left_out_is_explained(self):
        self.mod(scene=RIVER + "always: not at('sulk')")
        self.assert_finds("unknown-name", SCENE, "no chain of roads leads there")
        self.mod(scene=RIVER.replace(", roads: outro", ""))
        self.assertIn("`away`, `home`, `outro`", str(self.assert_finds("no-depot", SCENE, "")))
        self.mod(GREETING.replace("tickets: {start: {roads: intro}}", ""), "include: ../" + LIBRARY)
        self.assert_finds("no-ticket", SCENE, "", SCENE)
        self.mod(scene=RIVER.replace("roads: outro", "roads: outr"))
        self.assert_finds("unknown-name", SCENE, "did you mean `outro`")

    def test_a_fault_of_a_library_is_reported_once_with_its_scenes(self):
        self.mod(GREETING.replace(">= bows", "< 0"))
        self.write("scenes/lake.yaml", RIVER + "---\nscene: pond\n" + RIVER)
        self.assert_finds("dead-road", LIBRARY, "(in scenes `lake`, `pond`, `river`)")

    def test_each_scene_keeps_its_own_reason_and_its_own_suite(self):
        promise = "promises: {p: {after: at('start'), eventually: at('home'), within: 1}}"
        self.mod(GREETING + promise)
        self.write("scenes/lake.yaml", RIVER.replace("play: 4", "play: 2"))
        found = self.assert_finds("broken-promise", LIBRARY, "for 7 s (in scene `river`)")
        self.assertRegex(str(found), "in scene `lake`: [^']*'home'.*for 5 s")
        junit = self.animbus("lint", ".", "--format", "junit", status=1).stdout
        self.assertEqual(junit.count("<failure"), 2)

    def test_any_strict_scene_fails_for_a_shared_warning(self):
        self.mod(GREETING.replace("play: greet", "play: greet, on_loop: {chance: 5}"))
        self.write("strict/lake.yaml", RIVER)
        self.write("strict/.animbus.yaml", "strict: true")
        self.animbus("lint", "scenes")
        self.animbus("lint", "scenes", "strict", status=1)

    def test_a_baseline_hides_it_only_for_the_scenes_that_had_it(self):
        self.mod(GREETING.replace(">= bows", "< 0"))
        self.write("scenes/lake.yaml", RIVER)
        self.animbus("lint", ".", "--write-baseline", "known.json")
        self.animbus("lint", SCENE, "--baseline", "known.json")
        self.assertEqual(self.animbus("lint", LIBRARY, "--baseline", "known.json").stderr, "")
        self.write("scenes/pond.yaml", RIVER)
        self.assert_finds("dead-road", LIBRARY, "(in scene `pond`)", ".", "--baseline=known.json")

    def test_a_library_alone_is_checked_for_syntax_and_keys(self):
        self.assertEqual(self.findings(LIBRARY), [])
        for old, new, rule in [("play: greet", "ply: greet", "unknown-key"),
                               (">= bows", ">= (bows", "syntax"), ("{mood: 0}", "{mood", "syntax")]:
            with self.subTest(new):
                self.mod(GREETING.replace(old, new))
                self.assert_finds(rule, LIBRARY, "", "common")
                self.assert_finds(rule, LIBRARY, "")

    def test_a_mend_in_a_library_is_made_there(self):
        self.mod(GREETING.replace("play: thanks", "play: thank"))
        self.assertIn("    phases: {thanks: {play: thanks}}",
                      self.animbus("lint", SCENE, status=1).stdout)

    def test_folders_are_searched_for_scenes_that_only_include(self):
        self.write("scenes/long.yaml", "include: river.yaml\nparams: {bows: 2}")
        self.write("gitlab-ci.yml", "include: other.yml\nstages: [build]")
        self.write("scenes/glad.yaml", "include: river.yaml\nvars: {mood: 2}")
        self.write("tasks.yml", "- include: other.yml\n  vars: {a: 1}\n  params: {}")
        self.assertEqual([result["scene"] for result in self.results(".")],
                         ["glad", "long", "river"])

    def test_a_changed_library_is_checked_through_its_scenes(self):
        self.write("common/deep.yaml", "clips: {greet: -1}")
        self.mod(GREETING.replace("greet: 1", "greet: ") + "include: deep.yaml")
        self.write("scenes/unrelated.yaml", "scene: x\ninclude: nothing.yaml")
        self.assertEqual(self.findings(LIBRARY), [])
        for changed in (LIBRARY, "common/deep.yaml"):
            self.assert_finds("bad-value", "common/deep.yaml", "`river`",
                              "--force-exclude", changed)
        self.assertEqual(self.findings("--force-exclude", "--exclude", "scenes", LIBRARY), [])
        self.assertTrue(self.findings("--force-exclude", "--exclude", "common", LIBRARY))

    def test_an_override_of_no_clip_is_not_ignored(self):
        self.write("plain.yaml", "tickets: {t: {roads: s}}\ndepots: {d: }\n"
                   "stages: {s: {phases: {p: {play: walk}}, roads: d}}\n"
                   "scenarios: {a: {overrides: {wlak: run}}}")
        self.assert_finds("unused-override", "plain.yaml", "did you mean `walk`", "plain.yaml")
        self.assertIn("unused-override", self.animbus("sim", "plain.yaml").stderr)


class Shards(IncludeTest):
    def shard(self, index):
        self.animbus("sim", ".", "--sweep", "bows=1,2", "--shard", f"{index}/2", "--format", "json",
                     "-o", f"{index}.shard")

    def test_carry_their_includes(self):
        whole = self.animbus("sim", ".", "--sweep", "bows=1,2").stdout
        self.shard(1)
        self.shard(2)
        self.mod("broken: [", "")
        self.assertEqual(self.animbus("merge", "1.shard", "2.shard").stdout, whole)

    def test_of_two_versions_of_a_library_are_refused(self):
        self.shard(1)
        self.mod(GREETING.replace("mood: 0", "mood: 1"))
        self.shard(2)
        self.assertIn("another version of " + LIBRARY,
                      self.animbus("merge", "1.shard", "2.shard", status=2).stderr)


class SwappedShards(ScratchTest):
    def test_are_refused(self):
        self.write("s.yaml", "include: [a.yaml, b.yaml]\ntickets: {t: {roads: d}}\ndepots: {d: }")
        for index, (a, b) in enumerate([(1, 2), (2, 1)], 1):
            self.write("a.yaml", f"vars: {{x: {a}}}")
            self.write("b.yaml", f"vars: {{x: {b}}}")
            self.animbus("sim", "s.yaml", "--shard", f"{index}/2", "--format", "json", "-o", index)
        self.assertIn("another version", self.animbus("merge", 1, 2, status=2).stderr)


class Controllers(UnityTest):
    def setUp(self):
        super().setUp()
        self.clip("Swing", 2)
        self.write("Packages/manifest.json", '{"dependencies": {"org.doors": "1.0"}}')
        self.controller = door = Controller(Open="bool", Speed="float")
        self.shut = door.state("Shut")
        self.opening = door.state("Opening", m_Motion=external("Swing"))
        ajar = door.state("Ajar", m_Motion=external("Lost"))
        door.transition(self.shut, self.opening, "Open")
        door.transition(self.opening, ajar, exit_time=1)
        door.transition(ajar, self.shut, ("Speed", "<", 1), exit_time=1)
        lamp = door.layer("Lamp")
        off, on = door.state("Off", lamp), door.state("On", lamp)
        door.transition(off, on, "Open")
        door.transition(on, off, ("Open", "not", 0))

    def scene(self, text):
        self.asset(FILE, self.controller.text())
        self.write("door.yaml", f"include: {FILE}\n{text}")

    def run_scene(self, text, *flags):
        self.scene(text)
        return self.sim_file("door.yaml", "--set", "Open=true", "--max-time", 20, *flags)[0]

    def findings(self, *paths):
        done = self.animbus("lint", *paths, "--format", "json", status=None)
        return [(one["rule"], one["file"], one["severity"]) for one in json.loads(done.stdout)]

    def test_runs_as_the_controller_does_with_all_its_layers(self):
        result = self.run_scene("")
        alone = self.sim_file(FILE, "--set", "Open=true", "--max-time", 20)
        self.assertEqual((result["scene"], result["layers"]), ("door", ["Lamp"]))
        self.assertEqual(result["phases"], {**alone[0]["phases"], **alone[1]["phases"]})

    def test_gets_true_lengths(self):
        def first_shut(text):
            measure = "back=at('Base Layer/Shut') and time > 0"
            return self.run_scene(text, "--measure", measure)["measures"]["back"]["first"]["mean"]

        self.assertEqual(first_shut(""), 3)
        self.assertIn("assumed 1 s", self.animbus("sim", "door.yaml", "--max-time", 1).stderr)
        self.assertEqual(first_shut("params: {slow: 3}\nclips: {Swing: slow}"), 4)
        for text in ("clips: {Ajar: 4}", "stages: {Base Layer: {phases: {Ajar: {play: 4}}}}"):
            self.assertEqual(first_shut(text), 6)
            self.assertNotIn("assumed", self.animbus("sim", "door.yaml", "--max-time", 1).stderr)
        self.scene("clips: {Swng: 4}")
        self.assertIn("`Swng`", self.animbus("sim", "door.yaml", "--max-time", 1).stderr)

    def test_gets_hooks_and_a_depot(self):
        result = self.run_scene(
            "endless: false\nvars: {swings: 0}\ndepots: {worn: }\n"
            "stages: {Base Layer: {phases: {Ajar: {on_enter: swings += 1}},"
            " roads: {to: worn, when: swings >= 2}}}")
        self.assertEqual(result["depots"]["worn"]["rate"], 1)
        self.assertEqual(result["vars"]["swings"]["mean"], 2)
        self.assertEqual(self.findings("door.yaml"), [])

    def test_gets_promises_and_ranges(self):
        promise = "promises: {p: {never: at('Base Layer/Shut') and Speed > 5}}\n"
        self.scene(promise)
        self.assertEqual(self.findings("door.yaml"), [("broken-promise", "door.yaml", "error")])
        self.scene(promise + "vars: {Speed: {min: 0, max: 2, input: true}}")
        self.assertEqual(self.findings("door.yaml"), [])
        self.scene("vars: {Open: 1}")
        self.assertEqual(self.findings("door.yaml"), [("type-mismatch", "door.yaml", "error")])

    def test_its_findings_stay_a_controllers_and_come_once(self):
        self.controller.transition(self.shut, self.controller.state("Broken"))
        self.controller.state("Spare")
        self.scene("promises: {p: {never: at('Base Layer/Broken')}}")
        alone = self.findings(FILE)
        self.assertEqual({one[0] for one in alone}, {"ignored-transition", "unreachable-phase"})
        self.assertEqual(self.findings("door.yaml"), alone)
        self.assertEqual(self.findings("."), alone)
        self.scene("allow: [ignored-transition, unreachable-phase]")
        self.assertEqual(self.findings("door.yaml"), [])

    def test_is_judged_with_its_true_lengths(self):
        self.shut.fields["m_Transitions"][0].fields["m_TransitionDuration"] = 1
        self.write(".animbus.yaml", "enable: [lost-exit-time]")
        self.scene("")
        self.assertEqual(self.findings("door.yaml"), [])
        self.scene("clips: {Swing: 0.6}")
        self.assertEqual(self.findings("door.yaml"), [("lost-exit-time", FILE, "warning")])

    def test_a_change_to_the_base_of_an_override_rechecks_the_scene(self):
        self.scene("")
        self.asset("Assets/Gate.overrideController", override("Gate", "Test", {}))
        self.write("door.yaml", "include: Assets/Gate.overrideController\nvars: {Open: 1}")
        self.assertEqual(self.findings("--force-exclude", FILE),
                         [("type-mismatch", "door.yaml", "error")])

    def test_a_misspelt_state_is_found(self):
        self.scene("stages: {Base Layer: {phases: {Ajr: {play: 4}}}}")
        self.assertEqual(self.findings("door.yaml"), [("unreachable-phase", "door.yaml", "error")])

    def test_one_that_cannot_be_read_and_a_second_are_refused(self):
        self.scene("")
        self.asset("Assets/Other.controller", "version https://git-lfs.github.com/spec/v1\n")
        for files, words in [("Assets/Other.controller", "LFS"),
                             (f"[{FILE}, Assets/Other.controller]", "a controller already")]:
            self.write("door.yaml", f"include: {files}")
            self.assertIn(words, self.animbus("sim", "door.yaml", status=1).stderr)
