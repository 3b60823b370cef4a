#!/usr/bin/python3
"""Lints a large Unity controller, beside yaml-cpp's LoadAll doing no more than reading it.

    tests/bench/unity.py [FILE.controller]

Without a file, it makes a controller like those that avatar tools generate: a tree of sub-state
machines whose states are chosen by Entry transitions and left through Exit. Then it sets
a controller of 20 independent layers against 20 controllers with one of those layers each, and
fails if the first takes lint or sim more than 1.5 times as long.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import ANIMBUS, measure

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from unity_files import EXIT, RANDOM, Controller, external  # noqa: E402

ROUNDS = 5
LAYERS = 20
MOST_RATIO = 1.5
LOAD_ALL = """
#include <yaml-cpp/yaml.h>
int main(int, char** argv) { return YAML::LoadAllFromFile(argv[1]).empty(); }
"""


def large_controller() -> str:
    c = Controller("Large", Mode="int", Left="int", Right="int")
    idle = c.state("Idle")
    for mode in range(11):
        modes = c.machine(f"Mode {mode}", c.base)
        c.transition(idle, modes, ("Mode", "==", mode))
        c.after_exit(c.base, modes, modes, ("Mode", "==", mode))
        for left in range(8):
            poses = c.machine(f"Left {left}", modes)
            c.entry(modes, poses, ("Left", "==", left))
            c.after_exit(modes, poses, EXIT)
            for right in range(8):
                name = f"Pose {mode} {left} {right}"
                drivers = [c.add(114, "MonoBehaviour", m_Enabled=1, parameters=[
                    {"type": 0, "name": f"Out {index}", "value": right, "chance": 0}
                    for index in range(4)]) for _ in range(3)]
                pose = c.state(name, poses, m_Motion=external(name),
                               m_StateMachineBehaviours=drivers)
                c.entry(poses, pose, ("Right", "==", right))
                for parameter, value in [("Mode", mode), ("Left", left), ("Right", right)]:
                    c.transition(pose, EXIT, (parameter, "!=", value), seconds=0.1)
    return c.text()


def independent_layers(indices: range) -> str:
    """Each has 40 states, between which its own driver sends it at random."""
    c = Controller("Layers")
    for index in indices:
        pick, hit = f"Pick {index}", f"Hit {index}"
        c.parameter(pick, "int")
        c.parameter(hit, "trigger")
        layer = c.layer(f"Layer {index}")
        draws = c.driver({"type": RANDOM, "name": pick, "valueMax": 2},
                         {"type": RANDOM, "name": hit, "chance": 0.05})
        states = [c.state(f"State {number}", layer, m_StateMachineBehaviours=[draws])
                  for number in range(40)]
        c.transition(layer, states[0], hit, seconds=0.1)
        for number, state in enumerate(states):
            for value, step in enumerate([1, 7, 16]):
                c.transition(state, states[(number + step) % len(states)], (pick, "==", value),
                             exit_time=0.75, seconds=0.25, m_InterruptionSource=value)
    return c.text()


def compare_layers(scratch: Path) -> None:
    """The 20 small controllers are one call too, so that starting the program does not count."""
    together, apart = scratch / "together", scratch / "apart"
    together.mkdir()
    apart.mkdir()
    (together / "All.controller").write_text(independent_layers(range(LAYERS)))
    for index in range(LAYERS):
        (apart / f"{index}.controller").write_text(independent_layers(range(index, index + 1)))
    print(f"{LAYERS} independent layers; CPU time, best of {ROUNDS}")
    for command in [["lint"], ["sim", "--runs", "1000", "--max-time", "60"]]:
        rounds = [[measure(ANIMBUS, *command, "--jobs", 1, folder).cpu_seconds
                   for folder in (together, apart)] for _ in range(ROUNDS)]
        whole, parts = (min(times) for times in zip(*rounds))
        print(f"  {command[0]:4}  {whole:6.3f} s together, {parts:6.3f} s one by one: "
              f"{whole / parts:.2f} times")
        if whole > MOST_RATIO * parts:
            sys.exit(f"that is more than {MOST_RATIO} times")


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="animbus-") as scratch:
        controller = Path(sys.argv[1] if len(sys.argv) > 1 else f"{scratch}/Large.controller")
        if len(sys.argv) == 1:
            controller.write_text(large_controller())
        load_all = Path(scratch) / "load_all"
        subprocess.run([os.environ.get("CXX", "c++"), "-O2", "-xc++", "-", "-o", load_all,
                        "-lyaml-cpp"], input=LOAD_ALL, text=True, check=True)
        rounds = [(measure(ANIMBUS, "lint", controller).cpu_seconds,
                   measure(load_all, controller).cpu_seconds)
                  for _ in range(ROUNDS)]
        lint, baseline = (min(times) for times in zip(*rounds))
        print(f"{controller.name}, {controller.stat().st_size / 1e6:.1f} MB; "
              f"CPU time, best of {ROUNDS}")
        print(f"  yaml-cpp LoadAll  {baseline:6.3f} s")
        print(f"  animbus lint      {lint:6.3f} s  {lint / baseline:.2f} times LoadAll")
        if len(sys.argv) == 1:
            compare_layers(Path(scratch))


if __name__ == "__main__":
    main()
