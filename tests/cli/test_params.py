"""`params`: where they may stand, how they get other values, and how lint judges them."""

import json

from support import ScratchTest

WALK = """\
params: {stride: 0.5, width: 4}
tickets: {start: {roads: path}}
stages:
  path:
    phases: {walk: {play: stride * 2}}
    roads: {to: home, when: cell_loops >= width}
depots: {home: }
"""

FIGHT = """\
params: {damage: %s}
vars: {hp: {start: 60, min: 0, max: 60}}
tickets: {start: {roads: fight}}
stages:
  fight:
    phases: {swing: {on_loop: hp -= damage}}
    roads: {to: won, when: hp == 40}
depots: {won: }
scenarios: {easy: {set: {damage: %s}}}
"""

SWITCH = """\
params: {hard: false}
tickets: {start: {roads: path}}
stages:
  path:
    phases: {walk: }
    roads: [{to: cliff, when: hard}, home]
  cliff: {phases: {climb: }, roads: [home%s]}
depots: {home: }
"""

TIMELY = "promises: {p: {after: at('start'), eventually: at('home'), within: %s}}\n"


class ParamsTest(ScratchTest):
    def results(self, text, *flags):
        done = self.animbus("sim", "-", "--runs", 20, "--format", "json", *flags, input=text)
        return json.loads(done.stdout)

    def times(self, text, *flags):
        return [result["time"]["mean"] for result in self.results(text, *flags)]

    def findings(self, text, *flags):
        done = self.animbus("lint", "-", "--format", "json", *flags, input=text, status=None)
        return [(found["rule"], found["message"]) for found in json.loads(done.stdout)]

    def assert_finds(self, text, rule, words):
        [(found, message)] = self.findings(text)
        self.assertEqual(found, rule)
        self.assertIn(words, message)
        return message


class Values(ParamsTest):
    def test_stand_wherever_a_constant_number_does(self):
        scene = """\
            %s
            integrity_per_actor: {n}
            frame: {s}
            vars: {{x: {{start: {n}, min: -{n}, max: {n} * 2}}, y: {n}}}
            clips: {{hop: {s}, skip: {{length: {s}}}}}
            tickets: {{start: {{roads: {{to: s, transition: {s}}}}}}}
            stages:
              s:
                ignitions: a
                phases:
                  a: {{play: hop, speed: {n}, roads: {{to: b, exit_time: {s}, fade: {s}}}}}
                  b: {{play: [{n}], on_loop: x += y, roads: {{to: c, priority: {n}}}}}
                  c: {{play: skip, roads: a}}
            promises: {{p: {{after: at('s/a'), eventually: at('s/c'), within: {n} * 2}}}}
            scenarios:
              one: {{max_loops: {n}, timeline: {{repeat: {n}, action: {{do: y -= 1}}}}}}
              two: {{max_time: {n} * 2, set: {{y: -{n}}}}}
            """.replace("{n} * 2", "{d}").replace("\n            ", "\n").lstrip()
        with_params = scene.format(n="n", s="s", d="n * 2") % "params: {n: 3, s: 250ms}"
        written_out = scene.format(n=3, s=0.25, d=6) % ""
        self.assertEqual(self.results(with_params), self.results(written_out))

    def test_get_other_values_from_scenarios_and_flags(self):
        scene = WALK + "scenarios: {usual: , long: {set: {width: 6}}}"
        self.assertEqual(self.times(scene), [4, 6])
        self.assertEqual(self.times(scene, "--set", "stride=250ms"), [2, 3])
        self.assertEqual(self.times(scene, "--set", "width=1"), [1, 1])
        self.assertEqual(self.times(scene, "--sweep", "stride=1s,2000ms"), [8, 16, 12, 24])
        self.write("other.yaml", "scenarios: {a: {set: {width: 2}}, b: {max_time: width - 1}}")
        self.assertEqual(self.times(scene, "--scenarios", "other.yaml"), [2, 3])

    def test_are_in_the_set_of_a_result_but_not_among_its_variables(self):
        [result] = self.results(WALK, "--set", "width=2")
        self.assertEqual(result["set"], {"width": 2})
        self.assertEqual(set(result["vars"]), {"current_speed", "integrity"})

    def test_what_is_computed_from_one_follows_it(self):
        scene = WALK.replace("stride: 0.5, width: 4", "stride: 0.5, width: 2 * half, half: 2")
        self.assertEqual(self.times(scene, "--sweep", "half=1,3"), [2, 6])
        self.assertEqual(self.times(scene, "--set", "width=5", "--set", "half=1"), [5])
        scene += "scenarios: {a: {set: {stride: half / 2}}, b: {set: {width: width + 1}}}"
        self.assertEqual(self.times(scene, "--sweep", "half=3"), [18, 7])

    def test_a_scenario_computes_with_its_own(self):
        scene = WALK + "scenarios: {a: {max_loops: width / 3, set: {width: 6}}}"
        self.assertEqual(self.times(scene), [2])
        self.assertEqual(self.times(scene, "--set", "width=9"), [3])

    def test_a_formula_may_guard_a_division(self):
        scene = WALK.replace("width: 4", "width: 4, n: 0, long: n > 0 and 4 / n > 1")
        scene += "vars: {x: long}\nscenarios: {a: {set: {width: 1}}}"
        results = self.results(scene, "--sweep", "n=0,2")
        self.assertEqual([result["vars"]["x"]["mean"] for result in results], [0, 1])

    def test_a_flag_that_restores_the_declared_value_counts(self):
        scene = WALK + "scenarios: {a: {set: {width: 6}, max_loops: width / 2}}"
        self.assertEqual(self.times(scene, "--set", "width=4"), [2])

    def test_a_declared_clip_comes_first_and_a_built_in_clock_is_hidden(self):
        scene = WALK.replace("stride * 2", "stride")
        self.assertEqual(self.times(scene + "clips: {stride: 3}"), [12])
        self.assertEqual(self.times(scene.replace("stride", "progress")), [2])

    def test_explanations_give_their_values(self):
        self.assertIn("`cell_loops >= width` was false: 1 against 4",
                      self.animbus("trace", "-", input=WALK).stdout)
        self.assert_finds(WALK.replace("roads: {to: home, when: cell_loops >= width}",
                                       "roads: [home, {to: home, when: cell_loops >= width}]"),
                          "dead-road", "`width` is 4")

    def test_a_printed_command_repeats_the_point(self):
        failed = self.animbus("sim", "-", "--sweep", "width=2,9", "--expect", "time.mean < 5",
                              input=WALK, status=1)
        self.assertIn("--set width=9", failed.stdout)


class Errors(ParamsTest):
    def test_each_has_its_cause(self):
        for old, new, rule, words in [
            ("width: 4", "width: width + 1", "bad-value", "computed from itself"),
            ("width: 4", "width: 4, a: 1 / 0 > 1, b: not a", "bad-value", "divides by zero"),
            ("width: 4", "width: time", "bad-value", "known only in a run"),
            ("width: 4", "width: trigger", "bad-value", "cannot be `trigger`"),
            ("width: 4", "width: ", "bad-value", "cannot be nothing"),
            ("width: 4", "width: \"'a'\"", "type-mismatch", "a number or a boolean"),
            ("width: 4", "width: 4, time: 1", "bad-value", "is built in"),
            ("stride: 0.5", "stride: -1", "bad-value", "negative, and this is -2"),
            ("stride * 2", "stride * time", "bad-value", "known only in a run"),
            ("play: stride * 2", "play: stride, on_loop: width += 1", "bad-value", "is a param"),
            ("depots", "vars: {width: 1}\ndepots", "duplicate-key", "both named `width`"),
            ("depots", "frame: strid\ndepots", "unknown-name", "no param is named `strid`"),
            ("depots", "scenarios: {a: {set: {width: stride, stride: width}}}\ndepots",
             "bad-value", "no values under"),
        ]:
            with self.subTest(new):
                self.assert_finds(WALK.replace(old, new), rule, words)

    def test_a_misspelt_param_is_not_taken_for_a_clip_in_silence(self):
        scene = WALK.replace("stride * 2", "strid, weight: stride")
        self.assert_finds(scene, "not-a-clip", "`strid`")

    def test_a_scenario_that_does_not_load_stops_no_other(self):
        scene = WALK + "scenarios: {back: {set: {stride: -1}}, on: }"
        self.assert_finds(scene, "bad-value", "in scenario `back`, with stride=-1")
        done = self.animbus("sim", "-", "--format", "json", input=scene, status=1)
        self.assertEqual([result["scenario"] for result in json.loads(done.stdout)], ["on"])
        self.assertIn("<stdin>:5:", done.stderr)

    def test_a_sweep_is_refused_before_its_first_result(self):
        done = self.animbus("sim", "-", "--sweep", "stride=1,-1", input=WALK, status=2)
        self.assertEqual(done.stdout, "")
        self.assertIn("stride=-1", done.stderr)


class Lint(ParamsTest):
    def test_a_never_holds_for_all_values(self):
        self.assertEqual(self.findings(FIGHT % (4, 5)), [])
        message = self.assert_finds(FIGHT % (3, 6), "dead-road", "`hp == 40`")
        self.assertNotIn("scenario", message)

    def test_a_can_names_the_values_that_it_needs(self):
        self.assert_finds(FIGHT % (4, 6), "softlock", "(in scenario `easy`, with damage=6)")
        self.assert_finds(FIGHT % (3, 5), "softlock", "(with the declared params)")

    def test_a_road_may_be_for_one_scenario(self):
        hard = "scenarios: {easy: , hard: {set: {hard: true}}}"
        self.assertEqual(self.findings(SWITCH % "" + hard), [])
        self.assert_finds(SWITCH % "", "dead-road", "`hard` never holds")
        self.assert_finds(SWITCH % ", {to: home, when: not hard}" + hard, "dead-road", "`not hard`")

    def test_a_road_for_one_scenario_hides_no_stranding_in_another(self):
        scene = (SWITCH % "").replace("{roads: path}", "{roads: {to: path, when: hard}}")
        scene += "scenarios: {hard: {set: {hard: true}}}"
        self.assert_finds(scene, "may-strand", "declared")

    def test_a_cast_or_an_override_meets_only_its_own_params(self):
        scene = (SWITCH % "").replace("hard}, home", "hard}, {to: home, when: not hard}")
        scene = scene.replace("cliff: {", "cliff: {requires: [player, guide], ")
        scene += "actors: player\nscenarios: {a: , b: {actors: [player, guide], set: {hard: true}}}"
        self.assertEqual(self.findings(scene), [])
        scene = WALK.replace("stride * 2", "step") + TIMELY % "width + stride" + """\
clips: {step: 1, crawl: 3}
scenarios: {slow: {overrides: {step: crawl}, set: {stride: 8}}}"""
        self.assertEqual(self.findings(scene), [])

    def test_the_longest_wait_is_given(self):
        scene = WALK + TIMELY % 1 + "scenarios: {a: {set: {width: 9}}, b: {set: {width: 5}}}"
        self.assert_finds(scene, "broken-promise", "for 9 s (in scenario `a`")

    def test_promises(self):
        scene = SWITCH % "" + "scenarios: {hard: {set: {hard: true}}}\npromises: {p: {%s}}"
        self.assertEqual(self.findings(scene % "possible: at('cliff')"), [])
        self.assert_finds(scene % "possible: at('cliff') and not hard", "broken-promise", "no run")
        self.assert_finds(scene % "never: at('cliff')", "broken-promise", "with hard=true")

    def test_an_allow_may_serve_one_scenario(self):
        self.assertEqual(self.findings(FIGHT % (4, 6) + "allow: softlock"), [])
        self.assert_finds(FIGHT % (4, 5) + "allow: softlock", "unused-allow", "softlock")

    def test_a_param_that_is_only_set_is_unused(self):
        scene = WALK.replace("width: 4", "width: 4, depth: 1") + "scenarios: {a: {set: {depth: 2}}}"
        self.assert_finds(scene, "unused-var", "param `depth`")
