"""Time and memory at 10,000 and 100,000 phases. Ten times the input should cost about ten times."""

import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from measuring import ANIMBUS, measure

SIZES = (10_000, 100_000)
ENDS = "tickets:\n  start: {roads: s0}\ndepots:\n  end:\nstages:\n"


def chain_of_stages(size: int) -> str:
    names = [f"s{number}" for number in range(size)] + ["end"]
    return ENDS + "".join(f"  {name}:\n    phases: {{p: {{play: 1}}}}\n    roads: {onward}\n"
                          for name, onward in zip(names, names[1:]))


def one_stage(size: int, road: Callable[[int], str], ignitions: str = "") -> str:
    return (f"{ENDS}  s0:\n    ignitions: [{ignitions}]\n"
            f"    roads: {{to: end, when: current_phase == 'p{size - 1}'}}\n    phases:\n"
            + "".join(f"      p{number}: {{play: 1, roads: [{road(number)}]}}\n"
                      for number in range(size - 1)) + f"      p{size - 1}:\n")


def chain_of_phases(size: int) -> str:
    return one_stage(size, lambda number: f"p{number + 1}", "p0")


def wide_stage(size: int) -> str:
    """The first phase has a road to every other, and each of those to the last."""
    spokes = ", ".join(f"p{number}" for number in range(1, size))
    return one_stage(size, lambda number: f"p{size - 1}" if number else spokes, "p0")


def chain_as_json(size: int) -> str:
    phases: dict[str, Any] = {f"p{number}": {"play": 1, "roads": f"p{number + 1}"}
                              for number in range(size - 1)}
    leave = {"to": "end", "when": f"current_phase == 'p{size - 1}'"}
    stage = {"ignitions": "p0", "roads": leave, "phases": {**phases, f"p{size - 1}": None}}
    return json.dumps({"tickets": {"start": {"roads": "s0"}}, "depots": {"end": None},
                       "stages": {"s0": stage}})


def error_in_each_phase(size: int) -> str:
    return one_stage(size, lambda number: f"q{number + 1}", "p0")


def exit_times(size: int) -> str:
    return (f"{ENDS}  s0:\n    phases: {{p: {{play: 100}}}}\n    roads:\n      - end\n" + "".join(
        f"      - {{to: end, exit_time: {(number + 1) / (size + 1):.6f}, when: rc_active}}\n"
        for number in range(size)))


def group_branches(size: int) -> str:
    return (f"{ENDS}  s0: {{phases: {{p: {{play: 101}}}}, roads: end}}\n"
            "scenarios:\n  wide:\n    timeline:\n      group:\n" + "".join(
                f"        - sequence: [{{wait: {100 * number / size:.6f}}}, {{do: integrity=5}}]\n"
                for number in range(size)))


def cost(*arguments: object, status: int) -> tuple[float, float]:
    run = measure(ANIMBUS, *arguments, statuses=(status,))
    return run.cpu_seconds, run.mebibytes


def main() -> None:
    commands = {"lint": ["lint"], "sim": ["sim", "--runs", "10", "--max-loops", "1000000"]}
    for write in (chain_of_stages, chain_of_phases, wide_stage, chain_as_json, error_in_each_phase,
                  exit_times, group_branches):
        status = 1 if write is error_in_each_phase else 0
        # A timeline takes at most 10,000 steps at one moment.
        sizes = (900, 9_000) if write is group_branches else SIZES
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, f"{size}.yaml") for size in sizes]
            for file, size in zip(files, sizes):
                file.write_text(write(size))
            for name, flags in commands.items():
                (time, memory), (more_time, more_memory) = (
                    cost(*flags, "--jobs", "1", file, status=status) for file in files)
                print(f"{write.__name__.replace('_', ' '):20} {name:4}  "
                      f"{time:5.2f} s to {more_time:5.2f} s ({more_time / time:4.1f} times), "
                      f"{memory:3.0f} MiB to {more_memory:3.0f} MiB "
                      f"({more_memory / memory:4.1f} times)", flush=True)


if __name__ == "__main__":
    main()
