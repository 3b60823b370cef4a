"""schemas/scene.schema.json, against the samples and against what the program reads."""

import json
import re

import jsonschema
import yaml
from support import ROOT, ScratchTest

SCHEMA = json.loads((ROOT / "schemas" / "scene.schema.json").read_text())
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
MAPPINGS = {name: definition["properties"] for name, definition in SCHEMA["definitions"].items()
            if "properties" in definition}

# Where each mapping of the schema stands in a scene.
PLACES = {
    "scene": "{%s}",
    "variable": "vars: {x: {%s}}",
    "clip": "clips: {c: {%s}}",
    "ticket": "tickets: {t: {%s}}",
    "stage": "stages: {s: {phases: {p: }, %s}}",
    "layer": "layers: {l: {phases: {p: }, %s}}",
    "depot": "depots: {d: {%s}}",
    "phase": "stages: {s: {phases: {p: {%s}}}}",
    "road": "{depots: {d: }, from_any: {to: d, %s}}",
    "effect": "depots: {d: {on_enter: {%s}}}",
    "action": "scenarios: {a: {timeline: {wait: 1, %s}}}",
    "promise": "promises: {p: {%s}}",
    "scenario": "scenarios: {a: {%s}}",
    "anchor": "scenarios: {a: {anchor: {%s}}}",
}
LOAD_RULES = {"syntax", "unknown-key", "duplicate-key", "bad-value", "unknown-name",
              "type-mismatch"}


class SceneSchema(ScratchTest):
    def load_errors(self, text):
        report = self.animbus("lint", "--format", "json", "-", input=text, status=None)
        return [found for found in json.loads(report.stdout) if found["rule"] in LOAD_RULES]

    def test_is_a_schema_that_describes_every_key(self):
        jsonschema.Draft7Validator.check_schema(SCHEMA)
        for name, keys in MAPPINGS.items():
            for key, definition in keys.items():
                self.assertTrue(definition.get("description"), f"{name}.{key}")

    def test_holds_for_the_samples(self):
        samples = sorted([*ROOT.glob("samples/*.yaml"), *ROOT.glob("samples/camp/**/*.yaml")])
        self.assertTrue(samples)
        for sample in samples:
            with self.subTest(sample.name):
                for scene in yaml.safe_load_all(sample.read_text()):
                    VALIDATOR.validate(scene)

    def test_has_the_keys_that_the_program_has(self):
        self.assertEqual(set(MAPPINGS), set(PLACES))
        for name, place in PLACES.items():
            with self.subTest(name):
                text = place % "description: d, allow: r, zzzzzzzz: 1"
                [error] = self.load_errors(text)
                ours = {*re.findall("`(.+?)`", error["help"]), "description", "allow"}
                self.assertEqual(ours, set(MAPPINGS[name]))
                self.assertFalse(VALIDATOR.is_valid(yaml.safe_load(text)))

    def test_agrees_with_the_program_on_values(self):
        verdicts = {
            ("scene", "format: 1, scene: 7, endless: 'yes', vars: [], actors: dog"): True,
            ("scene", "format: 2"): False,
            ("scene", "integrity_per_actor: 0"): False,
            ("scene", "depots: [d]"): False,
            ("scene", "stages: {s: {phases: {}}}"): False,
            ("scene", "params: {a: 5%, b: on, c: a * 2}, vars: {x: 2 * c}, frame: c"): True,
            ("scene", "params: {a: [1]}"): False,
            ("scene", "measures: {a: time, b: time > 1}"): True,
            ("variable", "start: '1e3', min: ~, input: on"): True,
            ("variable", "start: 2 lots"): False,
            ("clip", "length: 250ms, action: [[{by: {x: 1}}], {reverse: {wait: 1}}]"): True,
            ("clip", "length: 2 h"): False,
            ("stage", "requires: [any, [cat, dog]], from_any: [p, {to: p, self: true}]"): True,
            ("phase", "play: [1.5s, wave], weight: time + 1, speed: 0.5"): True,
            ("phase", "play: [1, ~]"): False,
            ("phase", "play: -1"): False,
            ("phase", "speed: 0, length: 2 * time, on_first_frame: integrity = 1"): True,
            ("phase", "speed: -1"): False,
            ("phase", "roads: {to: p, fade: 50ms, fade_share: 5%, offset: 1 - progress}"): True,
            ("phase", "roads: {to: p, fade: 1, interrupted_by: [target, source]}"): True,
            ("phase", "roads: {to: p, fade: 1, interrupted_by: both, ordered: true}"): False,
            ("phase", "roads: {to: p, fade: 1, interrupted_by: [source, source]}"): False,
            ("phase", "roads: {to: p, fade: 25%}"): False,
            ("layer", "ignitions: p, from_any: {to: p, self: true}"): True,
            ("scene", "frame: 20ms, layers: []"): True,
            ("scene", "layers: {l: {phases: {}}}"): False,
            ("road", "when: true, chance: 5%, transition_share: 25%, priority: -1"): True,
            ("road", "when: []"): False,
            ("road", "priority: 0.5"): False,
            ("effect", "chance: 0.5, else: {each_actor: leave 1}"): True,
            ("promise", "after: [true, time > 1], eventually: rc_active, within: 250ms"): True,
            ("promise", "after: true, never: rc_active, until: time > 1"): True,
            ("promise", "never: true, possible: true"): False,
            ("promise", "eventually: true"): False,
            ("promise", "after: true, possible: true"): False,
            ("promise", "never: true, until: true"): False,
            ("promise", "after: true, never: true, within: 1"): False,
            ("scenario", "set: {rc_active: true}, max_time: 2s, expect: crashed < 1%"): True,
            ("scenario", "timeline: {repeat: 2}"): False,
            ("scenario", "timeline: {by: {integrity: 1}, ease: soft}"): False,
        }
        for (name, keys), is_valid in verdicts.items():
            with self.subTest(keys):
                text = PLACES[name] % keys
                self.assertEqual(not self.load_errors(text), is_valid)
                self.assertEqual(VALIDATOR.is_valid(yaml.safe_load(text)), is_valid)
