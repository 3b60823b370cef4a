"""What the tests of `diff` share."""

import json
from typing import Any

import jsonschema  # type: ignore[import]

from support import ROOT, ScratchTest

SCHEMA = json.loads((ROOT / "schemas" / "diff.schema.json").read_text())
RIVER = """\
params: {damage: 2}
vars: {splashes: 0}
tickets: {start: {roads: river}}
stages:
  river:
    phases:
      wade: {on_loop: [splashes += 1, {chance: 0.3, do: integrity -= damage}]}
    roads: {to: bank, when: cell_loops >= 8}
depots: {bank: }
"""


class DiffTest(ScratchTest):
    def edit(self, name: str, old: str, new: str) -> None:
        text = (self.folder / name).read_text()
        self.assertIn(old, text)
        self.write(name, text.replace(old, new, 1))

    def diff(self, *arguments: object, **options: Any) -> list[dict[str, Any]]:
        """The JSON, which must fit its schema and have no field that this lacks."""
        output = self.animbus("diff", *arguments, "--format=json", **options).stdout
        results: list[dict[str, Any]] = json.loads(output)
        jsonschema.validate(results, SCHEMA)
        for result in results:
            self.assertCountEqual(result, SCHEMA["$defs"]["result"]["required"])
        return results


def edits_in(results: list[dict[str, Any]]) -> set[tuple[Any, ...]]:
    return {(edit["key"], edit["field"], edit["old"], edit["new"])
            for result in results for edit in result["edits"]}
