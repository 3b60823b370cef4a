"""How often `tune` finds its way back from displaced knobs, and at what cost.

tests/bench/tune.py [TRIES [SCENE...]]
"""

import json
import random
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

from measuring import ANIMBUS, measure

SCENES = Path(__file__).parent / "tune"
GRID_VALUES, GRID_RUNS = 5, 10_000
CHECKING_RUNS, CHECKING_SEED = 50_000, 1_000_000

# Each knob's range, and its value in the scene as it was written.
Knobs = dict[str, tuple[float, float, float]]
KNOBS: dict[str, Knobs] = {
    "boss": {"boss_damage": (1, 8, 3), "player_damage": (1, 8, 3), "enrage_at": (30, 200, 105),
             "hp": (30, 60, 60), "integrity": (10, 30, 30)},
    "rescue": {"drop_damage": (2, 20, 14), "trip_chance": (0.05, 0.8, 0.3),
               "rest_gain": (1, 8, 3), "integrity": (8, 20, 20)},
    "fishing": {"strain": (1, 10, 5), "bait": (1, 3, 3), "integrity": (2, 10, 10)},
    "wrestle": {"mash_gain": (1, 12, 6), "decay": (0, 20, 8), "slam_damage": (1, 20, 5)},
}


@dataclass
class Try:
    holds: bool
    is_wrong: bool
    changed: int
    runs: int
    cpu_seconds: float
    best: dict[str, float]


def set_flags(values: dict[str, float]) -> list[str]:
    return [f"--set={name}={value}" for name, value in values.items()]


def passes(scene: str, values: dict[str, float], runs: int) -> bool:
    output = measure(ANIMBUS, "sim", SCENES / f"{scene}.yaml", *set_flags(values), "--runs", runs,
                     "--seed", CHECKING_SEED, "--format", "json", statuses=(0, 1)).output
    return all(check["passed"] for result in json.loads(output) for check in result["expect"])


def displaced(scene: str, chance: random.Random) -> dict[str, float]:
    """Every knob at another value, drawn evenly from its range, so that some check fails."""
    while True:
        values = {name: round(chance.uniform(low, high), 0 if low == int(low) else 2)
                  for name, (low, high, _) in KNOBS[scene].items()}
        is_moved = all(values[name] != own for name, (_, _, own) in KNOBS[scene].items())
        if is_moved and not passes(scene, values, 2000):
            return values


def tuned(scene: str, start: dict[str, float], seed: int) -> Try:
    ranges = [f"--vary={name}={low}:{high}" for name, (low, high, _) in KNOBS[scene].items()]
    measured = measure(ANIMBUS, "tune", SCENES / f"{scene}.yaml", *set_flags(start), *ranges,
                       "--seed", seed, "--format", "json", statuses=(0, 1))
    [found] = json.loads(measured.output)
    holds = found["met"] and passes(scene, found["best"], CHECKING_RUNS)
    return Try(holds, found["met"] and not holds,
               sum(knob["best"] != knob["present"] for knob in found["knobs"]),
               found["search"]["runs"], measured.cpu_seconds, found["best"])


def print_row(scene: str, tries: list[Try]) -> None:
    runs = [one.runs for one in tries]
    seconds = [one.cpu_seconds for one in tries]
    grid = GRID_VALUES ** len(KNOBS[scene]) * GRID_RUNS
    print(f"| {scene} | {len(KNOBS[scene])} | {sum(one.holds for one in tries)} of {len(tries)} "
          f"| {sum(one.is_wrong for one in tries)} "
          f"| {statistics.mean(one.changed for one in tries):.1f} "
          f"| {statistics.median(runs):,.0f} | {max(runs):,} | 1/{grid / max(runs):.0f} "
          f"| {statistics.median(seconds):.1f} | {max(seconds):.1f} |", flush=True)


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 25
    print("| Scene | Knobs | Met | Wrongly called met | Knobs changed | Median runs | Worst runs "
          "| Worst, of a grid | Median CPU s | Worst CPU s |\n" + "| --- " * 10 + "|")
    for scene in sys.argv[2:] or KNOBS:
        chance = random.Random(scene)
        print_row(scene, [tuned(scene, displaced(scene, chance), seed) for seed in range(count)])
    print("\nwrestle, from its own values:", tuned("wrestle", {}, 0))


if __name__ == "__main__":
    main()
