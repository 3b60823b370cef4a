"""`animbus server`: navigation, rename, completion, hover and the outline."""

import json
import random
import re
import unittest

from lsp import CURSOR, Client, Refusal, ServerTest, offset_in, path_of, text_in
from natural_scenes import FOLDER
from support import ROOT, SANITIZED

# Each name is spelt alike wherever a text could mislead.
SCENE = """\
description: walk and hp are no names here
params: {pace: 2}
vars:
  hp: {start: pace, max: 3 * pace}
  jump: trigger
  on: false
actor_vars: {hp: 1}
clips: {walk: pace, spin: {action: {by: {x: 1}, over: 1}}}
tickets: {start: {roads: walk}}
stages:
  walk:
    ignitions: walk
    from_any: {to: rest, when: "current_phase == 'walk' and jump", immediate: on}
    phases:
      walk: {play: walk, on_loop: [hp -= 1, "actors[1].hp += hp"], roads: [rest, 'home']}
      rest: {play: pace, on_enter: fire jump, roads: {to: walk, when: "any(actor.hp > `hp`)"}}
    roads: {to: yard, when: on}
  yard:
    phases: {walk: {play: spin}}
    roads: home
depots: {home: }
promises:
  calm: {never: at('walk/rest') and at('yard')}
measures: {low: animbus.hp}
remote: [hp]
scenarios:
  easy:
    ticket: start
    set: {pace: 1, hp: 2}
    overrides: {walk: spin}
    timeline: {to: {hp: 3}, over: pace}
    expect:
      - phases.walk/walk.reached > 0
      - roads.walk/rest->walk/walk.taken < 50
      - outcomes.arrived.where.home.rate > 0
      - vars.hp.mean < 5
      - promises.calm.broken == 0
      - measures.low.final.mean < 5
"""


def at(text, context, word=None):
    """With the cursor at `word`, within the one place that reads `context`."""
    assert text.count(context) == 1, context
    offset = text.index(context) + context.rindex(word or context)
    return text[:offset] + CURSOR + text[offset:]


def unnamed(figures):
    if isinstance(figures, (dict, list)):
        return [unnamed(one) for one in (figures.values() if isinstance(figures, dict)
                                         else figures)]
    return None if isinstance(figures, str) else figures


class Navigation(ServerTest):
    def places(self, locations):
        return [(path_of(one["uri"]).name, one["range"]["start"]["line"] + 1,
                 text_in(self.client.text_of(one["uri"]), one["range"])) for one in locations]

    def test_definitions(self):
        for context, word, line in [
                ("roads: walk}", "walk", 11), ("ignitions: walk", "walk", 15),
                ("play: walk", "walk", 8), ("play: pace", "pace", 2), ("== 'walk", "walk", 15),
                ("].hp", "hp", 7), ("+= hp", "hp", 4), ("'home", "home", 21),
                ("at('walk/rest", "rest", 16), ("at('walk", "walk", 11), ("fire jump", "jump", 5),
                ("->walk/walk", "walk", 15), ("measures.low", "low", 24), ("when: on", "on", 6)]:
            found = self.client.ask("definition", "a.yaml", at(SCENE, context, word))
            self.assertEqual(self.places(found), [("a.yaml", line, word)], context)
        for context, word in [("immediate: on", "on"), ("walk and", "walk"), ("{x:", "x")]:
            self.assertEqual(self.client.ask("definition", "a.yaml", at(SCENE, context, word)), [])

    def test_references(self):
        marked = at(SCENE, "  hp: {start", "hp")
        for declared, lines in [(True, [4]), (False, [])]:
            found = self.client.ask("references", "a.yaml", marked,
                                    context={"includeDeclaration": declared})
            self.assertEqual([line for _, line, _ in self.places(found)],
                             lines + [15, 15, 16, 24, 25, 29, 31, 36])
        self.assertEqual(len(self.client.ask("documentHighlight", "a.yaml", marked)), 9)

    def test_a_broken_line_spoils_only_itself(self):
        text = SCENE.replace("    roads: home", "    roads: {to: home, when")
        found = self.client.ask("definition", "a.yaml", at(text, "vars.hp", "hp"))
        self.assertEqual(self.places(found), [("a.yaml", 4, "hp")])

    def test_into_an_included_file_and_a_controller(self):
        door = ROOT / "samples/unity/Assets/Door.controller"
        self.write("Door.controller", door.read_bytes())
        text = "include: Door.controller\npromises: {p: {possible: at('Base Layer/Opening')}}\n"
        found = self.client.ask("definition", "a.yaml", at(text, "Door"))
        self.assertEqual(self.places(found), [("Door.controller", 1, "")])
        found = self.client.ask("definition", "a.yaml", at(text, "Opening"))
        self.assertEqual(self.places(found)[0][::2], ("Door.controller", "Opening"))
        with self.assertRaisesRegex(Refusal, "rename it in Unity"):
            self.client.ask("rename", "a.yaml", at(text, "Opening"), newName="x")

    def test_outline(self):
        def names(symbols):
            return {one["name"]: names(one["children"]) for one in symbols}

        self.client.type("a.yaml", SCENE)
        request = {"textDocument": {"uri": self.client.uri("a.yaml")}}
        symbols = self.client.request("textDocument/documentSymbol", **request)
        self.assertEqual(names(symbols)["stages"],
                         {"walk": {"walk": {}, "rest": {}}, "yard": {"walk": {}}})
        self.assertEqual(text_in(SCENE, symbols[1]["children"][0]["range"]),
                         "hp: {start: pace, max: 3 * pace}")
        plain = self.new_client()
        plain.start({})
        plain.type("a.yaml", SCENE)
        self.assertIn(("rest", "walk"), [
            (one["name"], one["containerName"])
            for one in plain.request("textDocument/documentSymbol", **request)])


class Rename(ServerTest):
    def renamed(self, marked, name, file="a.yaml"):
        return self.client.after(self.client.ask("rename", file, marked, newName=name))

    def figures(self, text):
        result = self.animbus("sim", "-", "--runs", 40, "--format", "json", input=text, status=None)
        return unnamed(json.loads(result.stdout))

    def test_only_its_own_places_change(self):
        for context, word, count in [("roads: walk}", "walk", 6), ("ignitions: walk", "walk", 6),
                                     ("play: walk", "walk", 3), ("].hp", "hp", 3),
                                     ("play: pace", "pace", 7), ("when: on", "on", 2)]:
            text = self.renamed(at(SCENE, context, word), "fresh")["a.yaml"]
            self.assertEqual(text.count("fresh"), count, text)
            self.assertEqual(text.replace("fresh", word), SCENE)
            self.assertEqual(self.figures(text), self.figures(SCENE))

    def test_any_rename_keeps_the_runs(self):
        chance = random.Random(1)
        paths = sorted(FOLDER.glob("*.yaml")) + sorted((ROOT / "samples").glob("*.yaml"))
        for path in paths[::6 if SANITIZED else 1]:
            text = path.read_text()
            self.client.type("a.yaml", text)
            symbols = self.client.request("textDocument/documentSymbol",
                                          textDocument={"uri": self.client.uri("a.yaml")})
            names = [one for section in symbols for outer in section["children"]
                     for one in [outer, *outer["children"]]]
            before = self.figures(text)
            for number, name in enumerate(chance.sample(names, 4)):
                edit = self.client.ask_at("rename", "a.yaml", offset_in(
                    text, name["selectionRange"]["start"]), newName=f"né_{number}")
                self.assertEqual(self.figures(self.client.after(edit)["a.yaml"]), before,
                                 (path, name["name"]))

    def test_refusals_say_why(self):
        for context, word, name, why in [
                ("fire jump", "jump", "hp", "`hp` is taken"),
                ("play: walk", "walk", "pace", "`pace` is taken"),
                ("to: rest", "rest", "home", "`home` is taken"),
                ("fire jump", "jump", "big jump", "would need quotes or backticks"),
                ("to: rest", "rest", "a: b", "would need quotes or backticks"),
                ("fire jump", "jump", "time", "has a meaning of its own"),
                ("fire jump", "jump", "not", "has a meaning of its own"),
                ("any(", "any", "x", "is built in"), ("remote", "remote", "x", "no name here")]:
            with self.assertRaisesRegex(Refusal, why):
                self.renamed(at(SCENE, context, word), name)
        with self.assertRaisesRegex(Refusal, "mend the YAML at .*a.yaml:"):
            self.renamed(at(SCENE + "frame: [\n", "fire jump", "jump"), "hop")
        self.assertIn("at('walk/sit-down here')",
                      self.renamed(at(SCENE, "to: rest", "rest"), "sit-down here")["a.yaml"])

    def test_a_use_is_never_caught_by_another_thing(self):
        text = ("tickets: {t: {roads: s}}\nstages: {s: {phases: {a: {roads: out, play: k}, b: }}}\n"
                "depots: {out: }\nclips: {c: 7}\nparams: {k: 3}\n")
        for context, word, name, why in [("{out", "out", "b", "taken"), ("{k", "k", "c", "taken"),
                                         ("{k", "k", "forever", "a meaning of its own")]:
            with self.assertRaisesRegex(Refusal, why):
                self.renamed(at(text, context, word), name)

    def test_it_reaches_excluded_scenes_and_those_beside_the_editors_folder(self):
        self.write(".animbus.yaml", "exclude: [drafts]")
        self.write("drafts/a.yaml", "scene: a\ninclude: ../lib/common.yaml\nremote: mood\n")
        self.write("lib/common.yaml", "")
        self.client = Client(self.folder / "lib")
        self.addCleanup(self.client.close)
        self.client.start()
        edit = self.client.ask("rename", "common.yaml", "library: true\nvars: {‸mood: 1}",
                               newName="joy")
        self.assertEqual([path_of(uri).name for uri in edit["changes"]], ["a.yaml", "common.yaml"])

    def test_a_byte_order_mark_counts_only_in_an_open_text(self):
        self.write("lib.yaml", "\ufeffvars: {x: 1}\nlibrary: true\n")
        self.assertEqual(self.renamed("\ufeffremote: [‸x]\ninclude: lib.yaml\n", "y"), {
            "a.yaml": "\ufeffremote: [y]\ninclude: lib.yaml\n",
            "lib.yaml": "vars: {y: 1}\nlibrary: true\n"})

    def test_what_shares_an_anchor_is_renamed_together(self):
        text = ("tickets: {t: {roads: [a, b]}}\nendless: true\nstages:\n"
                "  a: {phases: {p: &same {roads: q}, q: }}\n  b: {phases: {p: *same, q: }}\n")
        self.assertEqual(self.renamed(at(text, "}, q: }}\n  b", "q"), "r")["a.yaml"],
                         text.replace("q", "r"))

    def test_across_includes(self):
        scene = ("include: lib/common.yaml\nvars: {mood: 1, own: 0}\n"
                 "tickets: {t: {roads: s}}\nstages: {s: {phases: {p: }, roads: out}}\n")
        library = "library: true\nalways: mood > 0\ndepots: {out: , spare: {on_enter: mood = 2}}\n"
        self.write("lib/common.yaml", library)
        self.write("b.yaml", b"\xef\xbb\xbf" + scene.replace("\n", "\r\n").encode())
        self.write("apart.yaml", scene.replace("include: lib/common.yaml", "depots: {out: }"))
        self.assertEqual(self.renamed(at(scene, "mood"), "joy"), {
            "a.yaml": scene.replace("mood", "joy"), "b.yaml": scene.replace("mood", "joy"),
            "lib/common.yaml": library.replace("mood", "joy")})
        self.assertEqual(list(self.renamed(at(scene, "own"), "mine")), ["a.yaml"])
        self.assertEqual(sorted(self.renamed(at(library, "out"), "home", "lib/common.yaml")),
                         ["a.yaml", "b.yaml", "lib/common.yaml"])
        self.write("c.yaml", scene + "always: 'mood\n")
        with self.assertRaisesRegex(Refusal, "mend the YAML at .*c.yaml:"):
            self.renamed(at(scene, "mood"), "joy")


class Completion(ServerTest):
    def offers(self, old, new):
        self.assertEqual(SCENE.count(old), 1, old)
        return {item["label"]: item
                for item in self.client.ask("completion", "a.yaml", SCENE.replace(old, new))}

    def assert_offers(self, old, new, wanted, unwanted=""):
        labels = set(self.offers(old, new))
        self.assertLessEqual(set(wanted.split()), labels, new)
        self.assertEqual(labels & set(unwanted.split()), set(), new)

    def test_keys(self):
        self.assert_offers("remote: [hp]", "‸", "remote layers", "vars")
        self.assert_offers("    roads: home", "    ro‸", "roads on_loop", "phases play")
        self.assert_offers("{play: spin}", "{play: spin, ‸}", "speed", "play")
        self.assert_offers("{play: spin}}", "{play: spin, sp‸", "speed")
        self.assert_offers("    roads: home", "    roads:\n      - ‸", "to home yard", "start")
        self.assert_offers("    roads: home", "    roads:\n      - to: home\n        ‸", "when",
                           "to")
        self.assert_offers("    roads: home", "    roads: ‸", "home", "to rest")
        self.assertIn("tickets", [one["label"] for one in self.client.ask("completion", "b.yaml",
                                                                          "‸")])

    def test_names(self):
        self.assert_offers("ignitions: walk", "ignitions: [‸", "walk rest", "yard")
        self.assert_offers("'home']", "'h‸']", "home rest yard", "start")
        self.assert_offers("play: spin", "play: ‸", "walk spin pace", "hp")
        self.assert_offers("max: 3 * pace", "max: 3 * ‸", "pace", "hp time")
        self.assert_offers("immediate: on", "immediate: ‸", "true false", "on")
        self.assert_offers("set: {", "set: {‸, ", "jump pace integrity", "time")
        self.assert_offers("remote: [hp]", "allow: ‸", "dead-road", "syntax")

    def test_within_expressions(self):
        self.assert_offers("when: on", "when: on and h‸", "hp pace time clamp not", "walk")
        self.assert_offers("fire jump", "fire ‸", "jump", "hp")
        self.assert_offers("on_enter: fire jump", "on_enter: ‸", "fire hp integrity", "pace time")
        self.assert_offers("actor.hp >", "actor.‸ >", "hp type", "jump")
        self.assert_offers("at('yard')}", "at('‸", "walk/rest yard/walk home", "rest")
        self.assert_offers("== 'walk'", "== '‸'", "rest", "yard")
        self.assert_offers("vars.hp.mean < 5", "‸", "crashed phases")
        self.assert_offers("vars.hp.mean < 5", "phases.‸", "walk/rest", "home")
        self.assert_offers("vars.hp.mean < 5", "measures.low.final.‸", "p50", "final")

    def test_other_words(self):
        self.write("lib/common.yaml", "")
        self.write("lib/notes.txt", "")
        self.assert_offers("remote: [hp]", "include: lib/‸", "common.yaml", "notes.txt")
        self.assert_offers("{x: 1}", "{ro‸}", "rotation", "hp")
        self.assert_offers("remote: [hp]", "actors: [cook, ‸]", "cook")
        self.assert_offers("{walk: {play: spin}}", "{a: &a {play: 1}, b: {<<: *a, ‸}}", "play")

    def test_the_end_of_something_brings_no_offers(self):
        for typed in ["current_cell == 'yard'", "at('yard')", "hp > 1.", "hp /", "on -- h"]:
            self.assertEqual(self.client.ask(
                "completion", "a.yaml", SCENE + f"always: {typed}‸\n",
                context={"triggerCharacter": typed[-1]} if typed[-1] in "'./" else {}), [], typed)
        self.assertNotEqual(self.client.ask("completion", "a.yaml", SCENE + "always: at('‸",
                                            context={"triggerCharacter": "'"}), [])

    def test_what_is_written(self):
        for old, new, label, wanted in [
                ("when: on", "when: n‸on", "not", "when: noton}"),
                ("'home']", "ho‸me-run]", "home", "[rest, home]"),
                ("at('yard')", "at('y‸ard/x y')", "yard", "and at('yard')}"),
                ("`hp`)", "`h‸`)", "hp", "actor.hp > hp)"),
                ("at('yard')", "at('walk/r‸')", "walk/rest", "and at('walk/rest')}"),
                ("    roads: home", "    ro‸", "roads", "    roads: \n"),
                ("    roads: home", "    ro‸ds: home", "roads", "    roads: home\n"),
                ("  on: false", "  is on: false\nalways: i‸", "animbus.`is on`",
                 "always: animbus.`is on`\n")]:
            edit = self.offers(old, new)[label]["textEdit"]
            after = self.client.after({"changes": {self.client.uri("a.yaml"): [edit]}})["a.yaml"]
            self.assertIn(wanted, after)

    def test_every_built_in_is_explained(self):
        offers = self.offers("when: on", "when: ‸")
        result = self.animbus("lint", "-", input="always: nothing(1)", status=1)
        functions = re.findall(r"`(\w+)`", result.stdout.split("help:")[1].split("\n")[0])
        self.assertIn("uniform", functions)
        for word in functions + ["current_speed", "rc_active", "exit_queue", "progress"]:
            self.assertGreater(len(offers[word]["documentation"]["value"]), 10, word)

    def test_none_in_another_tools_file(self):
        self.assertEqual(self.client.ask("completion", "ci.yml", "jobs: {a: 1}\n‸"), [])


class Hover(ServerTest):
    def hover(self, marked):
        found = self.client.ask("hover", "a.yaml", marked)
        return found and found["contents"]["value"]

    def test_meanings(self):
        for context, word, wanted in [
                ("immediate", "immediate", "`immediate`: "),
                ("+= hp", "hp", "variable `hp`\n\n```yaml\nhp: {start: pace, max: 3 * pace}\n```"),
                ("current_phase", "current_phase", "built in"), ("any(", "any", "`any(E)`")]:
            self.assertIn(wanted, self.hover(at(SCENE, context, word)))
        self.assertIn("`dead-road`: ", self.hover(SCENE + "allow: ‸dead-road"))
        self.assertIsNone(self.hover(at(SCENE, "no names")))

    def test_figures_are_those_of_sim(self):
        for context, word, pattern, table, key, figure in [
                ("rest: {", "rest", r"reached in ([\d.]+)% of runs", "phases", "walk/rest",
                 "reached"),
                ("'home", "home", r"`walk/walk->home` is taken ([\d.]+) times", "roads",
                 "walk/walk->home", "taken")]:
            text = self.hover(at(SCENE, context, word))
            runs = re.search(r"\(([\d,]+) runs", text)[1].replace(",", "")
            result = self.animbus("sim", "-", "--runs", runs, "--format", "json", input=SCENE,
                                  status=None)
            wanted = json.loads(result.stdout)[0][table][key][figure]
            self.assertAlmostEqual(float(re.search(pattern, text)[1]) / (100 if "%" in pattern
                                                                         else 1), wanted, 3)

    def test_it_says_what_figures_rest_on(self):
        text = "vars: {go: trigger}\nendless: true\ntickets: {t: {roads: s}}\n" \
               "stages: {s: {phases: {‸p: {roads: {to: p, when: go}}}}}\n"
        self.assertIn("nothing drives `go`", self.hover(text))
        self.assertIn("no figures while the scene has errors", self.hover(text + "frame: x"))

    def test_names_stay_text(self):
        self.assertEqual(self.hover("tickets: {'‸<b>``[x](y)': }"), "ticket ``` <b>``[x](y) ```")


if __name__ == "__main__":
    unittest.main()
