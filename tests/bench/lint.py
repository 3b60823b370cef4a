"""animbus lint against yamllint, which checks only the YAML, in CPU time on one thread."""

import random
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from measuring import ANIMBUS, ROOT, measure

sys.path.insert(0, str(ROOT / "tests" / "cli"))
from natural_scenes import FOLDER, variants_of  # noqa: E402

SCENES = 1000
STAGES, PHASES_PER_STAGE, ROADS, INPUTS = 14, 50, 2000, 100


def write_many_scenes(folder: Path) -> None:
    samples = sorted((ROOT / "samples").glob("*.yaml"))
    for number in range(SCENES):
        shutil.copy(samples[number % len(samples)], folder / f"scene{number:04}.yaml")


def condition(draw: random.Random) -> str:
    number = draw.randrange(INPUTS // 2)
    return draw.choice([f"held{number}", f"not held{number}", f"axis{number} > 0.{number + 10}",
                        f"axis{number} < 0.5 and held{draw.randrange(INPUTS // 2)}"])


def write_large_scene(folder: Path) -> None:
    """Stages in a row, each a ring of phases with shortcuts. Inputs open every road."""
    draw = random.Random(1)
    lines = ["vars:"]
    for number in range(INPUTS // 2):
        lines += [f"  held{number}: {{start: false, input: true}}",
                  f"  axis{number}: {{min: 0, max: 1, input: true}}"]
    lines += ["tickets:", "  start: {roads: [stage0]}", "depots:", "  end:", "stages:"]
    phases = STAGES * PHASES_PER_STAGE
    shortcuts = ROADS - phases - STAGES - 1
    for stage in range(STAGES):
        onward = f"stage{stage + 1}" if stage + 1 < STAGES else "end"
        lines += [f"  stage{stage}:", "    ignitions: [phase0]", "    roads:",
                  f"      - {{to: {onward}, when: {condition(draw)}}}", "    phases:"]
        for phase in range(PHASES_PER_STAGE):
            count = len(range(stage * PHASES_PER_STAGE + phase, shortcuts, phases))
            lines += [f"      phase{phase}:", f"        play: {draw.choice([0.5, 1, 2])}",
                      "        roads:"]
            for step in [1, *draw.sample(range(2, PHASES_PER_STAGE), count)]:
                lines += [f"          - to: phase{(phase + step) % PHASES_PER_STAGE}",
                          f"            when: {condition(draw)}"]
    (folder / "large.yaml").write_text("\n".join(lines) + "\n")


def timed(*command: str | Path) -> tuple[float, str]:
    """CPU seconds, and the last line printed."""
    result = measure(*command, statuses=(0, 1))
    return result.cpu_seconds, result.output.rstrip().rpartition("\n")[2]


def time_natural_scenes(file: Path) -> None:
    """One call for each, so starting the program counts."""
    times: dict[bool, list[tuple[float, float, str]]] = {False: [], True: []}
    for path in sorted(FOLDER.glob("*.yaml")):
        for scene in variants_of(path):
            file.write_text(scene.text)
            ours, _ = min(timed(ANIMBUS, "lint", file) for _ in range(3))
            theirs, _ = timed("yamllint", "--format", "parsable", file)
            times[bool(scene.wanted)].append((ours, ours / theirs, scene.name))
    for is_faulty, rows in times.items():
        worst, ratio, name = max(rows)
        print(f"{len(rows)} {'faulty' if is_faulty else 'healthy'} natural scenes: median "
              f"{statistics.median(row[0] for row in rows):.2f} s, "
              f"{statistics.median(row[1] for row in rows):.1f} times yamllint's; "
              f"worst {worst:.2f} s, {ratio:.1f} times ({name})", flush=True)


def main() -> None:
    if not shutil.which("yamllint"):
        sys.exit("This benchmark needs yamllint (Debian's package of that name).")
    inputs = {f"{SCENES:,} copies of the samples": write_many_scenes,
              f"{STAGES * PHASES_PER_STAGE} phases, {ROADS:,} roads, {INPUTS} inputs":
                  write_large_scene}
    for title, write in inputs.items():
        with tempfile.TemporaryDirectory() as folder:
            write(Path(folder))
            ours, summary = min(timed(ANIMBUS, "lint", "--jobs", "1", folder) for _ in range(3))
            theirs, _ = timed("yamllint", "--format", "parsable", folder)
        print(f"{title}: animbus {ours:.3f} s, yamllint {theirs:.2f} s, "
              f"{theirs / ours:.1f} times as fast\n  {summary}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        time_natural_scenes(Path(folder) / "scene.yaml")


if __name__ == "__main__":
    main()
