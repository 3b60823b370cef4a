"""The scenes of tests/lint/natural, and the faults that their comments plant.

A fault is `# fault: NAME | FINDINGS | WHY`, then the text to take out and the text to put in. Of
the findings, `?RULE` may be left out.
"""

import re
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "lint" / "natural"
FAULT = re.compile(r"# fault: (\S+) \| (.*?) \|.*\n#   - (.*)\n#   \+ (.*)")


@dataclass
class Variant:
    name: str
    text: str
    wanted: set[str]
    optional: set[str]


def variants_of(path: Path) -> list[Variant]:
    """The healthy scene, and then each faulty one."""
    text = path.read_text()
    body = "".join(line for line in text.splitlines(True) if not line.startswith("#"))
    found = [Variant(path.stem, body, set(), set())]
    for name, labels, old, new in FAULT.findall(text):
        if body.count(old) != 1:
            raise ValueError(f"{path}: the fault {name} does not fit one place")
        optional = {label[1:] for label in labels.split() if label[0] == "?"}
        wanted = {label for label in labels.split() if label[0] != "?"}
        found.append(Variant(f"{path.stem}/{name}", body.replace(old, new), wanted, optional))
    return found
