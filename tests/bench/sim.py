"""`sim` beside C++ written for each scene and a LuaJIT interpreter; then threads, memory, size.

`sim.py SCENE...` only sets the named scenes against their twins.
"""

import json
import math
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from measuring import ANIMBUS, Measured, measure

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from unity_files import NEXT, Controller, external  # noqa: E402


class Scene(NamedTuple):
    runs: int  # For 0.3 to 0.7 s of its twin.
    is_finite: bool


FOLDER = Path(__file__).parent / "speed"
BY_HAND = ANIMBUS.parent / "bench_by_hand"
GEARS = ANIMBUS.parent / "bench_gears"
SCENES = {"dance": Scene(5_000_000, is_finite=True),
          "market": Scene(2_000_000, is_finite=True),
          "song": Scene(1_700_000, is_finite=True),
          "grapple": Scene(1_000_000, is_finite=False),
          "door": Scene(1_000_000, is_finite=False),
          "boss": Scene(300_000, is_finite=False),
          "wrestle": Scene(800_000, is_finite=False),
          "fishing": Scene(700_000, is_finite=False),
          "watched": Scene(3_000_000, is_finite=False),
          "tram": Scene(300_000, is_finite=False),
          "tram_by_formula": Scene(1_300_000, is_finite=False)}
OUTCOMES = ("arrived", "crashed", "interrupted", "stranded", "timeout", "fault")
ROUNDS = 5


def simulate(scene: Path, runs: int, jobs: int = 1) -> Measured:
    """A broken promise gives status 1."""
    return measure(ANIMBUS, "sim", scene, "--runs", runs, "--jobs", jobs, "--format", "json",
                   statuses=(0, 1) if scene.stem == "watched" else (0,))


def file_of(name: str) -> Path:
    return FOLDER / f"{name.removesuffix('_by_formula')}.yaml"


def as_twin_counts(result: dict[str, Any]) -> dict[str, list[float]]:
    """Sums over the runs, with times and values in millionths."""
    runs = result["runs"]

    def sums(table: str, figure: str, unit: float = 1) -> list[float]:
        return [row[figure] * unit * runs for row in result[table].values()]

    def spread(figures: dict[str, float], count: float) -> list[float]:
        return [figures["mean"] * 1e6 * count, figures["min"] * 1e6, figures["max"] * 1e6]

    bars = dict(result["loops"]["histogram"])
    counts = {"outcomes": [result["outcomes"][outcome]["rate"] * runs for outcome in OUTCOMES],
              "loops": sums("phases", "loops"),
              "seconds": sums("phases", "seconds", 1e6),
              "entries": sums("phases", "entries"),
              "reached": sums("phases", "reached"),
              "roads": sums("roads", "taken"),
              "vars": sums("vars", "mean", 1e6),
              "histogram": [bars.get(loops, 0) for loops in range(10_001)],
              "time": spread(result["time"], runs)}
    if "promises" in result:
        counts["promises"] = sums("promises", "broken")
    for name, figures in result.get("measures", {}).items():
        if "reached" in figures:
            counts[f"{name}.reached"] = [figures["reached"] * runs]
            counts[f"{name}.seconds"] = [figures["seconds"] * 1e6 * runs]
            counts[f"{name}.first"] = spread(figures["first"], figures["reached"] * runs)
        else:
            counts |= {f"{name}.{figure}": spread(figures[figure], runs) for figure in figures}
    return counts


def check_same_counts(name: str, ours: str, theirs: str) -> None:
    result, = json.loads(ours)
    counts, hand = as_twin_counts(result), json.loads(theirs)
    for key in counts | hand:
        left, right = counts.get(key, []), hand.get(key, [])
        if len(left) != len(right) or not all(math.isclose(a, b, rel_tol=1e-12)
                                              for a, b in zip(left, right)):
            sys.exit(f"{name}: the hand-written counts are not sim's, in `{key}`")


def against_twin(name: str) -> float:
    """Returns sim's seconds a run."""
    runs, is_finite = SCENES[name]
    pairs = [(simulate(file_of(name), runs), measure(BY_HAND, name, runs))
             for _ in range(ROUNDS)]
    ours, theirs = min(pair[0] for pair in pairs), min(pair[1] for pair in pairs)
    check_same_counts(name, ours.output, theirs.output)
    print(f"{name} ({'finite' if is_finite else 'continuous'}): "
          f"sim {ours.cpu_seconds / runs * 1e9:,.0f} ns a run, by hand "
          f"{theirs.cpu_seconds / runs * 1e9:,.0f} ns, "
          f"ratio {ours.cpu_seconds / theirs.cpu_seconds:.2f}", flush=True)
    return ours.cpu_seconds / runs


def against_luajit(sim_seconds: float) -> None:
    runs = SCENES["dance"].runs // 10
    seconds = measure("luajit", FOLDER / "dance.lua", runs).cpu_seconds / runs
    print(f"dance: LuaJIT {seconds * 1e9:,.0f} ns a run, {seconds / sim_seconds:.0f} times sim's",
          flush=True)


def threads_and_memory() -> None:
    dance = FOLDER / "dance.yaml"
    one, two = (min(simulate(dance, 20_000_000, jobs).wall_seconds for _ in range(3))
                for jobs in (1, 2))
    print(f"two threads: {one / two:.2f} times as fast as one")
    print(f"100 million runs: {simulate(dance, 100_000_000, 2).mebibytes:.1f} MiB")
    for scene in sorted(FOLDER.glob("*.yaml")):
        call = min(simulate(scene, 10_000) for _ in range(ROUNDS))
        print(f"{scene.stem}, the default 10,000 runs: {call.cpu_seconds * 1e3:.1f} ms", flush=True)


def unvisited_parts() -> None:
    """Loading is taken off, by running each scene at two numbers of runs."""
    runs, costs = 3_000_000, []
    phases = "".join(f"      p{i}: {{roads: {{to: p{i + 1}, chance: 0.5}}}}\n"
                     for i in range(20_000))
    annexe = f"stages:\n  annexe:\n    phases:\n{phases}      p20000:\n"
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder) / "large.yaml"
        large.write_text((FOLDER / "market.yaml").read_text().replace("stages:\n", annexe))
        for scene in (FOLDER / "market.yaml", large):
            few, many = (min(simulate(scene, count) for _ in range(3)).cpu_seconds
                         for count in (runs // 3, runs + runs // 3))
            costs.append(many - few)
    print(f"market with 20,000 phases that no run visits: {costs[1] / costs[0]:.2f} times the cost")


def character() -> str:
    """A third-person hero: a blend tree, a jump, a combo, and a second layer."""
    c = Controller("Hero", Speed="float", Grounded="bool", Crouch="bool", Aim="bool", Emote="int",
                   **dict.fromkeys(["Jump", "Roll", "Attack", "Hit", "Fall", "Rise"], "trigger"))
    gaits = c.blend_tree("Speed", *map(external, ["Stand", "Walk", "Run"]))
    move = c.state("Move", m_Motion=gaits)
    crouch, jump, air, land, roll, hit, down, rise = (
        c.state(name, m_Motion=external(name))
        for name in ["Crouch", "Jump", "Air", "Land", "Roll", "Hit", "Down", "Rise"])
    swings = [c.state(f"Swing {n}", m_Motion=external(f"Swing {n}")) for n in range(4)]
    emotes = [c.state(f"Emote {n}", m_Motion=external(f"Emote {n}")) for n in range(1, 9)]
    c.transition(crouch, move, ("Crouch", "not", 0), seconds=0.15, m_InterruptionSource=NEXT)
    for source, to, when in [(move, crouch, "Crouch"), (move, jump, "Jump"), (move, roll, "Roll"),
                             (air, land, "Grounded"), (move, swings[0], "Attack"),
                             (down, rise, "Rise"), (c.base, hit, "Hit"), (c.base, down, "Fall")]:
        c.transition(source, to, when, seconds=0.15, m_InterruptionSource=NEXT)
    for swing, following in zip(swings, swings[1:]):
        c.transition(swing, following, "Attack", exit_time=0.6, seconds=0.1)
    for number, emote in enumerate(emotes, 1):
        c.transition(move, emote, ("Emote", "==", number), ("Speed", "<", 0.1), seconds=0.25)
        c.transition(emote, move, ("Emote", "!=", number), seconds=0.25)
    c.transition(jump, air, exit_time=0.8, seconds=0.1)
    for source in [land, roll, hit, rise, *swings]:
        c.transition(source, move, exit_time=0.9, seconds=0.2)
    arms = c.layer("Arms")
    rest, aim, throw = (c.state(name, arms) for name in ["Rest", "Aim", "Throw"])
    c.transition(rest, aim, "Aim", seconds=0.2)
    c.transition(aim, rest, ("Aim", "not", 0), seconds=0.2)
    c.transition(aim, throw, "Attack", seconds=0.05)
    c.transition(throw, aim, exit_time=0.9, seconds=0.1)
    return c.text()


def against_the_stepper() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "Hero.controller"
        path.write_text(character())
        rounds = [json.loads(measure(GEARS, path, 5_000).output) for _ in range(ROUNDS)]
    stepper = min(one["stepper"]["run"] for one in rounds)
    for gear in rounds[0]:
        run, set_up = (min(one[gear][figure] for one in rounds) for figure in ("run", "set_up"))
        print(f"a character under the random player, {gear}: {run * 1e6:.1f} us a run, "
              f"{stepper / run:.1f} times as fast as the stepper; "
              f"{set_up * 1e3:.1f} ms to the end of the second run", flush=True)


def main(names: list[str]) -> None:
    for name in names:
        if name not in SCENES:
            sys.exit(f"There is no scene '{name}'. The scenes are: {' '.join(SCENES)}")
    seconds = {name: against_twin(name) for name in names or SCENES}
    if not names:
        against_luajit(seconds["dance"])
        against_the_stepper()
        threads_and_memory()
        unvisited_parts()


if __name__ == "__main__":
    main(sys.argv[1:])
