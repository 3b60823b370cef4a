"""The time from an edit to its findings in `animbus server`, beside `animbus lint` on the same
text."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import ANIMBUS, ROOT

sys.path.append(str(ROOT / "tests" / "cli"))
from lsp import Client, is_interim  # noqa: E402
from natural_scenes import FOLDER, variants_of  # noqa: E402

TRIES = 5


def milliseconds(client: Client, text: str) -> list[float]:
    """The medians: to the first findings, to the last, and for the command."""
    tries = []
    (client.folder / "saved.yaml").write_text(text)
    for _ in range(TRIES):
        start = time.perf_counter()
        client.type("typed.yaml", text)
        goes_on = is_interim(client.first_findings("typed.yaml"))
        first = time.perf_counter()
        if goes_on:
            client.findings("typed.yaml")
        last = time.perf_counter()
        subprocess.run([ANIMBUS, "lint", client.folder / "saved.yaml"], capture_output=True)
        tries.append((first - start, last - start, time.perf_counter() - last))
    return [1000 * statistics.median(times) for times in zip(*tries)]


def spread(times: tuple[float, ...]) -> str:
    return f"{statistics.median(times):.0f}, {max(times):.0f}"


def main() -> None:
    scenes = [variants_of(path) for path in sorted(FOLDER.glob("*.yaml"))]
    boss = (ROOT / "tests/bench/speed/boss.yaml").read_text()
    groups = {
        "`boss`": [boss],
        "`boss`, cut off at each tenth line": [
            "".join(boss.splitlines(True)[:end]) + "    roads: {to"
            for end in range(10, boss.count("\n"), 10)],
        "Healthy natural scenes": [variants[0].text for variants in scenes],
        "With a planted fault": [one.text for variants in scenes for one in variants[1:]]}
    print("| Texts | Lines | First findings: median, worst ms | All | All, against `lint` |")
    print("| --- | --: | --: | --: | --: |")
    with tempfile.TemporaryDirectory() as folder:
        client = Client(Path(folder))
        client.start()
        for name, texts in groups.items():
            first, last, called = zip(*(milliseconds(client, text) for text in texts))
            lines = [text.count("\n") for text in texts]
            print(f"| {name} ({len(texts)}) | {min(lines)} to {max(lines)} | {spread(first)} "
                  f"| {spread(last)} | {sum(last) / sum(called):.2f} |")
        client.close()


if __name__ == "__main__":
    main()
