"""What lint makes of the scripts and data around a controller."""

import json

from unity_files import (Controller, animator, behaviour, external, instance, override,
                         serialised)
from unity_support import FILE, UnityTest

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12\n"


def dancer():
    """`Wave` is set off by a trigger, and `Bow` only by its name."""
    c = Controller(Greet="trigger")
    idle, wave, bow = c.state("Idle"), c.state("Wave"), c.state("Bow")
    c.transition(idle, wave, "Greet")
    for state in (wave, bow):
        c.transition(state, idle, exit_time=1)
    return c


class ProjectTest(UnityTest):
    def setUp(self):
        super().setUp()
        self.write("ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2022.3.0f1\n")
        self.asset(FILE, dancer().text())
        self.script()

    def script(self, body='anim.SetTrigger("Greet"); anim.Play("Bow");', members="", name="Hero"):
        self.asset(f"Assets/{name}.cs", f"class {name} : MonoBehaviour {{\n  Animator anim;\n"
                   f"  {members}\n  void Update() {{\n    {body}\n  }}\n}}\n")

    def findings(self, *flags, path="."):
        result = self.animbus("lint", path, "--format", "json", *flags, status=None)
        self.assertIn(result.returncode, (0, 1), result.stderr)
        self.notes = result.stderr
        return json.loads(result.stdout)

    def rules(self, *flags, path="."):
        return [each["rule"] for each in self.findings(*flags, path=path)]

    def only(self, rule, *flags):
        found = [each for each in self.findings(*flags) if each["rule"] == rule]
        self.assertEqual(len(found), 1, found)
        return found[0]


class Names(ProjectTest):
    def test_a_healthy_project_is_clean_and_alone_its_played_state_is_unreachable(self):
        self.assertEqual(self.rules(), [])
        self.assertEqual(self.rules("--no-project"), ["unreachable-phase"])

    def test_sim_says_that_it_runs_no_script(self):
        self.assertIn("left out the scripts that alone can play `Bow`",
                      self.sim_file(FILE, "--max-time", 1)[0]["remarks"])

    def test_a_comment_plays_nothing(self):
        self.script('anim.SetTrigger("Greet"); // anim.Play("Bow");')
        self.assertEqual(self.rules(), ["unreachable-phase"])

    def test_a_state_may_be_played_in_many_ways(self):
        ways = [('anim.CrossFade(Animator.StringToHash("Base Layer.Bow"), 1);', ""),
                ('anim.Play("B" + ending);', ""),
                ("anim.Play(move.ToString());", "enum Move { Bow } Move move;"),
                ('Package.Perform(anim, "Bow");', "")]
        for body, members in ways:
            with self.subTest(body):
                self.script('anim.SetTrigger("Greet");' + body, members)
                self.assertEqual(self.rules(), [])

    def test_the_transitions_of_a_played_state_are_checked(self):
        c = dancer()
        c.transition(c.objects[4], c.objects[3], exit_time=2)
        self.asset(FILE, c.text())
        self.assertIn("from `Bow` to `Wave`", self.only("dead-road")["message"])

    def test_a_wrong_name_is_shown_where_it_is_written_with_its_mend(self):
        self.script('anim.SetTrigger(Id); anim.Play("Bow");',
                    'static readonly int Id = Animator.StringToHash("greet");')
        self.assertEqual(sorted(self.rules()), ["never-set", "script-name"])
        found = self.only("script-name")
        self.assertEqual((found["file"], found["line"], found["column"]),
                         ("Assets/Hero.cs", 3, 51))
        self.assertIn("did you mean `Greet`", found["help"])

    def test_a_wrong_type_is_named(self):
        self.script('anim.SetFloat("Greet", 1); anim.Play("Bow");')
        self.assertIn("use `SetTrigger`", self.only("script-name")["help"])

    def test_other_things_than_animators_are_left_alone(self):
        self.script('anim.SetTrigger("Greet"); anim.Play("Bow"); paint.SetFloat("_Glow", 1); '
                    'old.Play("Walk"); sound.Play("Ding"); PlayerPrefs.SetFloat("Volume", 1);',
                    "Material paint; Animation old;")
        self.assertEqual(self.rules(), [])

    def test_a_script_that_asks_first_may_name_what_is_absent(self):
        self.script('anim.SetTrigger("Greet"); anim.Play("Bow"); '
                    'if (anim.HasState(0, id)) anim.Play("Nod");')
        self.assertEqual(self.rules(), [])

    def test_a_hash_alone_is_reported_only_for_a_slip(self):
        for name, rules in [("Greed", ["script-name"]), ("GreetEveryone", []), ("Sound", [])]:
            self.script(members=f'int id = Animator.StringToHash("{name}");')
            self.assertEqual(self.rules(), rules, name)

    def test_data_names_states_through_serialised_fields(self):
        self.script('anim.SetTrigger("Greet"); anim.Play(moves[0]);', "public string[] moves;")
        for line_end in ("\n", "\r\n"):
            text = serialised(behaviour("Hero", title="Nod", moves=["Bow", "Wavy"]))
            self.asset("Assets/Doll.prefab", text.replace("\n", line_end))
            [found] = self.findings()
            self.assertEqual(found["file"], "Assets/Doll.prefab")
            self.assertEqual(text.splitlines()[found["line"] - 1][found["column"] - 1:], "Wavy")

    def test_a_scene_overrides_a_field_and_its_first_value_no_longer_counts(self):
        self.script('anim.SetTrigger("Greet"); anim.Play(move);', 'public string move = "Old";')
        self.asset("Assets/Doll.prefab", serialised(behaviour("Hero", move="Bow")))
        self.asset("Assets/Park.unity", serialised(instance("Doll", {"move": "Boww"})))
        self.assertEqual([each["file"] for each in self.findings()], ["Assets/Park.unity"])

    def test_a_button_sets_a_trigger(self):
        self.script('anim.Play("Bow");')
        for name, rules in [("Greet", []), ("Gret", ["never-set", "script-name"])]:
            call = {"m_Target": "{fileID: 9500000}",
                    "m_TargetAssemblyTypeName": "UnityEngine.Animator, UnityEngine",
                    "m_MethodName": "SetTrigger", "m_Arguments": {"m_StringArgument": name}}
            self.asset("Assets/Menu.prefab", serialised(behaviour("Button", m_Calls=[call])))
            self.assertEqual(sorted(self.rules()), rules)

    def test_a_name_of_another_controller_is_wrong_where_a_prefab_ties_it_to_this_one(self):
        other = Controller()
        other.state("bow")
        self.asset("Assets/Other.controller", other.text())
        self.script('anim.SetTrigger("Greet"); anim.Play("bow");')
        self.assertNotIn("script-name", self.rules())
        self.asset("Assets/Doll.prefab", serialised(animator("Test"), behaviour("Hero")))
        self.assertIn("did you mean `Bow`", self.only("script-name")["help"])

    def test_one_controller_gets_only_the_wrong_names_that_are_about_it(self):
        self.script('anim.SetTrigger("Greet"); anim.Play("Bow"); anim.Play("Wav"); '
                    'anim.Play("Cartwheel");')
        self.assertEqual(self.rules(), ["script-name"] * 2)
        self.assertEqual(self.rules(path=FILE), ["script-name"])

    def test_findings_in_scripts_obey_settings_and_baselines(self):
        self.script('anim.SetTrigger("Greet"); anim.Play("Bow"); anim.Play("Nod");')
        self.animbus("lint", ".", "--strict", status=1)
        self.assertEqual(self.rules("--ignore", "script-name"), [])
        self.assertEqual(self.rules("--exclude", "*.cs"), [])
        self.animbus("lint", ".", "--write-baseline", "known.json")
        self.assertEqual(self.rules("--baseline", "known.json"), [])

    def test_a_script_can_be_named(self):
        self.assertIn("1 file checked", self.animbus("lint", "Assets/Hero.cs").stdout)
        self.script('anim.Play("Cartwheel");')
        self.assertEqual(self.rules(path="Assets/Hero.cs"), ["script-name"])

    def test_what_is_no_name_of_a_controller_is_left_alone(self):
        for members in ['bool F() => anim.GetAnimatorTransitionInfo(0).IsName("Idle -> Wave");',
                        'string now = "none"; void F() { if (now != "none") anim.Play(now); }',
                        '\n#if false\nvoid F() { anim.Play("Old"); }\n#endif\n']:
            self.script(members=members)
            self.assertEqual(self.rules(), [], members)
        self.asset("Assets/Old~/Old.cs", 'class Old { Animator a; void F() { a.Play("Old"); } }')
        self.assertEqual(self.rules(), [])

    def test_a_script_in_an_older_encoding_raises_no_false_finding(self):
        c = dancer()
        c.parameter("\u8868", "trigger")
        c.transition(c.objects[2], c.objects[4], "\u8868")
        self.asset(FILE, c.text())
        self.asset("Assets/Hero.cs", 'class Hero { Animator a; void F() { a.SetTrigger("\u8868"); '
                   'a.SetTrigger("Greet"); a.Play("Nod"); } }'.encode("shift_jis"))
        self.assertEqual([each["message"] for each in self.findings()],
                         ["no controller has a state `Nod`"])

    def test_nested_fields_of_one_name_are_not_confused(self):
        self.script(members="class Move { public string title; } class Tune { public string title; "
                    "} public Move move; public Tune tune; void F() { anim.Play(move.title); }")
        self.asset("Assets/Doll.prefab",
                   serialised(behaviour("Hero", move={"title": "Bow"}, tune={"title": "Ding"})))
        self.assertEqual(self.rules(), [])

    def test_a_serialised_property_is_read(self):
        self.script(members='[field: SerializeField] string Move { get; set; } = "Old"; '
                    "void F() { anim.Play(Move); }")
        self.asset("Assets/Doll.prefab",
                   serialised(behaviour("Hero", **{"<Move>k__BackingField": "Boww"})))
        self.assertIn("`Boww`", self.only("script-name")["message"])

    def test_names_that_double_at_each_call_come_to_an_end(self):
        self.script(members="".join(
            f'void F{n}(string s) {{ anim.Play(s); F{n + 1}(s + "x"); F{n + 1}(s + "y"); }}'
            for n in range(3000)))
        self.assertNotIn("never-set", self.rules())

    def test_no_output_replaces_a_script(self):
        self.animbus("lint", ".", "-o", "Assets/Hero.cs", status=2)
        self.assertIn("class Hero", (self.folder / "Assets/Hero.cs").read_text())


class Parameters(ProjectTest):
    def test_a_transition_waits_for_what_nothing_sets(self):
        self.script('anim.Play("Bow"); anim.ResetTrigger("Greet"); Input.GetButton("Greet");')
        self.assertIn("waits for `Greet`", self.only("never-set")["message"])

    def test_a_bool_that_a_script_clears_may_be_a_pulse(self):
        self.clip("Roll", 1)
        c = Controller(Rolling="bool")
        c.state("Idle")
        c.transition(c.base, c.state("Roll", m_Motion=external("Roll")), "Rolling", seconds=0.25,
                     m_CanTransitionToSelf=1)
        self.asset(FILE, c.text())
        for value, rules in [("isRolling", ["self-retrigger"]), ("false", [])]:
            self.script(f'anim.SetBool("Rolling", true); anim.SetBool("Rolling", {value});')
            self.assertEqual(self.rules(), rules)

    def test_it_is_minor_if_a_name_cannot_be_traced(self):
        self.script('anim.Play("Bow"); anim.SetTrigger(table.text.Split()[1]);')
        self.assertEqual(self.rules(), [])
        self.assertIn("Assets/Hero.cs:5 sets a name that was not traced",
                      self.animbus("lint", ".", "--enable", "never-set").stdout)
        self.script('anim.Play("Bow"); anim.SetBool(table.text, true);',
                    "void Fire(string name) { anim.SetTrigger(name); }")
        self.assertEqual(self.rules(), ["never-set"])

    def test_it_is_not_claimed_while_a_part_cannot_be_read(self):
        self.script('anim.Play("Bow");')
        for name, text in [("Assets/Park.unity", POINTER), ("Assets/Park.unity", "\0\0\1binary"),
                           (".gitignore", "/[Aa]ssets/Bought/*\n")]:
            with self.subTest(text):
                path = self.write(name, text)
                self.assertEqual(self.rules(), [])
                self.assertRegex(self.notes, "never-set is not checked.*Assets/(Park|Bought)")
                for form in ("github", "sarif", "junit"):
                    self.assertIn("never-set is not checked",
                                  self.animbus("lint", ".", "--format", form).stdout)
                path.unlink()

    def test_what_unity_makes_and_git_ignores_is_not_missed(self):
        self.script('anim.Play("Bow");')
        self.write(".gitignore", "/[Aa]ssets/[Ss]treamingAssets/aa/*\nAssets/AssetStoreTools*\n")
        self.assertEqual(self.rules(), ["never-set"])

    def test_a_parameter_that_the_project_uses_is_not_unused(self):
        c, sibling = dancer(), Controller(Shared="bool")
        for name in ("Scripted", "Shared", "Forgotten"):
            c.parameter(name, "bool", 1)
        sibling.transition(sibling.state("A"), sibling.state("B"), ("Shared", "not", 0))
        self.asset(FILE, c.text())
        self.asset("Assets/Sibling.controller", sibling.text())
        self.script(members='bool On => anim.GetBool("Scripted");')
        self.assertIn("`Forgotten`", self.only("unused-var")["message"])
        self.assertEqual(self.rules("--no-project").count("unused-var"), 3)

    def test_vrchat_sets_its_own_parameters_and_those_of_its_lists(self):
        c = Controller(GestureLeft="int", Hat="bool", Earmuffs="bool")
        c.transition(c.state("Off"), c.state("On"), "Hat", ("GestureLeft", "==", 1))
        self.asset(FILE, c.text())
        (self.folder / "Assets/Hero.cs").unlink()
        for name, rules in [("Hat", []), ("Cap", ["never-set"])]:
            self.asset("Assets/List.asset", serialised(behaviour(
                "VRChat", m_Script=external("VRChat", -1506855854), parameters=[{"name": name}])))
            self.assertEqual(self.rules(), rules)


class Losses(ProjectTest):
    def setUp(self):
        super().setUp()
        c = dancer()
        c.objects[2].fields["m_Motion"] = external("Breathe")
        self.asset(FILE, c.text())

    def test_a_deleted_motion_is_found(self):
        self.assertIn("state `Idle`", self.only("missing-clip")["message"])
        self.clip("Breathe", 1)
        self.assertEqual(self.rules(), [])

    def test_so_are_a_deleted_override_clip_and_controller(self):
        self.clip("Breathe", 1)
        self.asset("Assets/Old.overrideController", override("Old", "Test", {"Breathe": "Puff"}))
        self.asset("Assets/Statue.prefab", serialised(animator("Gone")))
        self.asset("Assets/Doll.prefab", serialised(animator("Gone"), behaviour("Hero")))
        self.assertEqual([(each["file"], each["rule"]) for each in self.findings()],
                         [("Assets/Old.overrideController", "missing-clip"),
                          ("Assets/Doll.prefab", "missing-clip")])

    def test_an_animator_that_a_script_fills_and_a_state_that_nothing_plays_are_minor(self):
        c = dancer()
        c.state("Spare", m_Motion=external("Gone"))
        self.asset(FILE, c.text())
        self.script(members="void Awake() { anim.runtimeAnimatorController = chosen; }")
        self.asset("Assets/Doll.prefab", serialised(animator("Gone"), behaviour("Hero")))
        self.assertEqual(self.rules(), ["unreachable-phase"])
        self.assertEqual(self.rules("--enable", "missing-clip").count("missing-clip"), 2)

    def test_it_may_be_in_what_is_absent(self):
        for name, text in [("Packages/manifest.json", '{"dependencies": {"org.moves": "1.0"}}'),
                           (".gitmodules", '[submodule "m"]\n\tpath = Assets/moves\n'),
                           (".gitignore", "Assets/moves/\n")]:
            with self.subTest(name):
                path = self.write(name, text)
                self.assertEqual(self.rules(), [])
                self.assertRegex(self.notes, "missing-clip is not checked.*moves")
                path.unlink()

    def test_unitys_own_packages_excuse_nothing(self):
        self.write("Packages/manifest.json", '{"dependencies": {"com.unity.ugui": "1.0"}}')
        self.assertEqual(self.rules(), ["missing-clip"])

    def test_a_name_may_be_in_an_absent_controller(self):
        self.write("Packages/manifest.json", '{"dependencies": {"org.moves": "1.0"}}')
        self.script(members='void F() { anim.Play("Row"); anim.Play("Hop"); anim.Play("wave"); }')
        for name, text in [("Assets/Doll.prefab", serialised(animator("Bought"))),
                           (".gitignore", "Assets/Bought/\n")]:
            self.assertEqual(self.rules(), ["script-name"] * 3)
            path = self.write(name, text)
            self.assertIn("`wave`", self.only("script-name")["message"])
            path.unlink()


class Demos(ProjectTest):
    def test_findings_in_what_no_scene_of_the_game_uses_are_not_shown(self):
        spare = Controller(Spare="bool")
        spare.state("Idle")
        self.asset("Assets/Kit/Kit.controller", spare.text())
        self.asset("Assets/Kit/Showroom.unity", serialised(animator("Kit")))
        self.asset("Assets/Levels/Park.unity", serialised(animator("Test"), behaviour("Hero")))
        self.assertEqual(self.rules(), ["unused-var"])
        self.write("ProjectSettings/EditorBuildSettings.asset", "path: Assets/Levels/Park.unity\n")
        self.assertEqual(self.rules(), [])
        self.assertIn("1 finding not shown", self.notes)
        self.assertEqual(self.rules("--enable", "unused-var"), ["unused-var"])
        self.assertEqual(self.rules(path="Assets/Kit/Kit.controller"), ["unused-var"])
        self.asset("Assets/Levels/Draft.unity", serialised(animator("Kit")))
        self.assertEqual(self.rules(), ["unused-var"])

    def test_nor_does_an_error_in_a_demo_fail_the_game(self):
        broken = Controller()
        broken.transition(broken.state("Idle"), broken.state("Stuck"))
        self.asset("Assets/Kit/Kit.controller", broken.text())
        self.asset("Assets/Park.unity", serialised(animator("Test"), behaviour("Hero")))
        for scene, status in [("Demo", 0), ("Tests/Rig", 0), ("Contest", 1)]:
            self.asset(f"Assets/Kit/{scene}.unity", serialised(animator("Kit")))
            self.animbus("lint", ".", status=status)

    def test_a_draft_that_cannot_be_read_and_a_spare_override_hide_nothing(self):
        self.script('anim.Play("Bow");')
        self.asset("Assets/Levels/Park.unity", serialised(animator("Test"), behaviour("Hero")))
        self.asset("Assets/Levels/Draft.unity", POINTER)
        self.asset("Assets/Spare.overrideController", override("Spare", "Test", {}))
        self.write("ProjectSettings/EditorBuildSettings.asset",
                   "  - enabled: 0\n    path: Assets/Levels/Draft.unity\n"
                   "  - enabled: 1\n    path: Assets/Levels/Park.unity\n")
        self.assertEqual(self.rules(), ["never-set"])
        self.assertNotIn("not shown", self.notes)
