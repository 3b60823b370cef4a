#!/usr/bin/python3
"""Lints a whole Unity project, beside `grep -r` doing no more than reading it.

    tests/bench/project.py [FOLDER]

Without a folder, it makes a project of 2,000 scripts, 40 controllers and 200 MB of scenes and
prefabs, with a wrong name in one script and in one scene. It fails unless lint finds those two, in
at most 5 times the time of grep and in under 200 MiB.
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from measuring import ANIMBUS, measure

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from unity_files import (HEAD, Controller, Object, animator, behaviour, external,  # noqa: E402
                         instance, meta)

SCRIPTS, CONTROLLERS, PREFABS, SCENES = 2000, 40, 1000, 10
PREFAB_BYTES, SCENE_BYTES = 50_000, 15_000_000
ROUNDS = 7
MOST_RATIO, MOST_MEBIBYTES = 5, 200
MOVES = ["Wave", "Bow", "Hop", "Spin", "Clap", "Sit"]

METHOD = """
    /// <summary>Moves towards the target, and tells whoever listens.</summary>
    public void Step{n}(float deltaTime, List<Transform> targets)
    {{
        if (targets == null || targets.Count == 0) {{ Debug.LogWarning("No target {n}"); return; }}
        var offset = targets[{n} % targets.Count].position - transform.position;
        // Far targets are chased faster.
        transform.position += offset.normalized * Mathf.Min(speed * deltaTime, offset.magnitude);
        neighbour?.Step{n}(deltaTime * 0.5f, targets);
    }}
"""
ANIMATED = """
    private static readonly int Hash = Animator.StringToHash("{move}");
    [SerializeField] private string greeting = "Idle";
    private Animator animator;

    public void Act() {{ animator.SetTrigger(Hash); Perform(greeting); }}
    private void Perform(string state) => animator.CrossFade(state, 0.1f);
"""


def script(number: int) -> str:
    """One in five drives an Animator."""
    move = "Wavee" if number == 0 else MOVES[number // 5 % len(MOVES)]
    return (f"using System.Collections.Generic;\nusing UnityEngine;\n\n"
            f"public class Part{number} : MonoBehaviour\n{{\n    public float speed = 2f;\n"
            f"    private Part{(number * 7 + 1) % SCRIPTS} neighbour;\n"
            + (ANIMATED.format(move=move) if number % 5 == 0 else "")
            + "".join(METHOD.format(n=n) for n in range(4 + number % 20)) + "}\n")


def controller() -> str:
    c = Controller("Dancer", **{move: "trigger" for move in MOVES})
    idle = c.state("Idle")
    for move in MOVES:
        state = c.state(f"Doing {move}")
        c.transition(c.base, state, move, seconds=0.1, m_CanTransitionToSelf=1)
        c.transition(state, idle, exit_time=0.9, seconds=0.1)
    return c.text()


def thing(luck: random.Random) -> str:
    """An object of a scene, or the use of a prefab there."""
    def point() -> str:
        return "{" + ", ".join(f"{axis}: {luck.uniform(-99, 99):.6f}" for axis in "xyz") + "}"

    if luck.random() < 0.3:
        changes: dict[str, object] = {f"m_Local{part}.{axis}": f"{luck.random():.6f}"
                                      for part in ("Position", "Rotation") for axis in "xyz"}
        changes["m_Name"] = f"Crate ({luck.randrange(10_000)})"
        return instance(f"Prefab{luck.randrange(PREFABS)}", changes).text()
    parts = [
        Object(1, "GameObject", 1, {"m_Name": f"Thing {luck.randrange(10_000)}", "m_Layer": 0}),
        Object(4, "Transform", 2, {"m_LocalRotation": point(), "m_LocalPosition": point(),
                                   "m_LocalScale": point(), "m_Children": []}),
        Object(23, "MeshRenderer", 3, {"m_Materials": [external("Wood", 2100000)],
                                       **{f"m_Setting{n}": n % 2 for n in range(24)}}),
        behaviour(f"Part{luck.randrange(SCRIPTS)}", speed=luck.randrange(9), greeting="Idle",
                  label=f"Sign {luck.randrange(1000)}", home=point())]
    if luck.random() < 0.05:
        parts.append(animator(f"Dancer{luck.randrange(CONTROLLERS)}"))
    return "".join(each.text() for each in parts)


def make_project(folder: Path) -> None:
    def write(name: str, text: str) -> None:
        path = folder / "Assets" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        Path(f"{path}.meta").write_text(meta(path.stem))

    luck = random.Random(1)
    things = [thing(luck) for _ in range(20_000)]
    mean_bytes = sum(map(len, things)) // len(things)

    def filled(size: int) -> str:
        return HEAD + "".join(luck.choices(things, k=size // mean_bytes + 1))

    (folder / "ProjectSettings").mkdir()
    for number in range(SCRIPTS):
        write(f"Scripts/Group{number // 50}/Part{number}.cs", script(number))
    for number in range(CONTROLLERS):
        write(f"Animators/Dancer{number}.controller", controller())
    for number in range(PREFABS):
        write(f"Prefabs/Prefab{number}.prefab", filled(PREFAB_BYTES))
    for number in range(SCENES):
        wrong = behaviour("Part5", greeting="Idel").text() if number == SCENES - 1 else ""
        write(f"Scenes/Level{number}.unity", filled(SCENE_BYTES) + wrong)


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="animbus-") as scratch:
        is_made = len(sys.argv) == 1
        folder = Path(scratch if is_made else sys.argv[1])
        if is_made:
            make_project(folder)
        rounds = [(measure(ANIMBUS, "lint", folder, "--format", "json", statuses=(0, 1)),
                   measure("grep", "-r", "SetTrigger", folder, statuses=(0, 1)))
                  for _ in range(ROUNDS)]
        lint, grep = (min((each[side] for each in rounds), key=lambda it: it.wall_seconds)
                      for side in (0, 1))
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        ratio = lint.wall_seconds / grep.wall_seconds
        print(f"{size / 1e6:.0f} MB; best of {ROUNDS}, by the clock and in CPU time")
        print(f"  grep -r       {grep.wall_seconds:6.3f} s  {grep.cpu_seconds:6.3f} s")
        print(f"  animbus lint  {lint.wall_seconds:6.3f} s  {lint.cpu_seconds:6.3f} s  "
              f"{ratio:.1f} and {lint.cpu_seconds / grep.cpu_seconds:.1f} times grep, "
              f"in {lint.mebibytes:.0f} MiB")
        found = sorted(Path(each["file"]).name for each in json.loads(lint.output))
        if is_made and found != ["Level9.unity", "Part0.cs"]:
            sys.exit(f"lint should find the two wrong names, but has findings in {found}")
        if is_made and (ratio > MOST_RATIO or lint.mebibytes >= MOST_MEBIBYTES):
            sys.exit(f"that is more than {MOST_RATIO} times, or {MOST_MEBIBYTES} MiB")


if __name__ == "__main__":
    main()
