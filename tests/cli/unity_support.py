"""Runs the program on controllers made with unity_files."""

import json
from typing import Any

from support import ScratchTest
from unity_files import Controller, clip, meta

FRAME = 0.016667
FILE = "Assets/Test.controller"


class UnityTest(ScratchTest):
    def asset(self, path: str, text: str | bytes) -> None:
        """Writes it with a .meta file, whose GUID is that of the file's stem."""
        written = self.write(path, text)
        self.write(path + ".meta", meta(written.stem))

    def clip(self, name: str, seconds: float, curve: str | None = None) -> None:
        self.asset(f"Assets/Clips/{name}.anim", clip(name, seconds, curve))

    def lint(self, controller: Controller, status: int = 0) -> list[dict[str, Any]]:
        """Of the controller alone."""
        self.asset(FILE, controller.text())
        output = self.animbus("lint", FILE, "--no-project", "--format=json", status=status).stdout
        return list(json.loads(output))

    def sim_file(self, path: str, *flags: object, runs: int = 1) -> list[dict[str, Any]]:
        output = self.animbus("sim", path, "--runs", runs, "--format", "json", *flags).stdout
        return list(json.loads(output))

    def sim(self, controller: Controller, seconds: float, *flags: object,
            timeline: str = "") -> dict[str, Any]:
        """One run of the first layer."""
        self.asset(FILE, controller.text())
        self.write("play.yaml", f"scenarios: {{play: {{timeline: [{timeline}]}}}}")
        return self.sim_file(FILE, "--scenarios", "play.yaml", "--max-time", seconds, *flags)[0]

    def seconds(self, controller: Controller, seconds: float, *settings: str,
                timeline: str = "") -> dict[str, float]:
        """How long the first layer is in each state."""
        flags = [word for setting in settings for word in ("--set", setting)]
        return by_state(self.sim(controller, seconds, *flags, timeline=timeline), "seconds")

    def assert_import_runs_the_same(self, *flags: object) -> None:
        self.animbus("import", FILE, "-o", "imported.yaml")
        # What the reader assumed is only a comment in the imported file.
        apart = dict.fromkeys(("file", "remarks", "assumed_lengths"))
        imported, original = ([{**each, **apart} for each in self.sim_file(file, *flags)]
                              for file in ("imported.yaml", FILE))
        self.assertEqual(imported, original)


def timeline(*events: tuple[float, str]) -> str:
    """For effects at given times."""
    times = [0, *(time for time, _ in events)]
    return ", ".join(f"{{wait: {time - before:.6f}}}, {{do: [{effects}]}}"
                     for before, (time, effects) in zip(times, events))


def by_state(result: dict[str, Any], figure: str) -> dict[str, float]:
    """A figure of each state of the result's own layer for which it is not 0."""
    names = {key: key.split("/", 1)[1].strip("`") for key in result["phases"]
             if key.startswith(result["scene"] + "/")}
    return {name: round(result["phases"][key][figure], 6) for key, name in names.items()
            if result["phases"][key][figure] and not name.startswith("(")}
