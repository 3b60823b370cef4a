"""The manual leads nowhere that is missing, and agrees with the program's help."""

import json
import re
import unittest

from support import ROOT, animbus

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# Flags of cmake and the test scripts, which the manual also shows.
OTHER_TOOLS = {"--build", "--install", "--parallel", "--prefix", "--update"}


def prose(page):
    return re.sub(r"(?ms)^ *(`{3,}).*?^ *\1$", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    for target in targets:
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield ((page.parent / path).resolve() if path else page), anchor


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def words_in_code(name):
    spans = re.findall(r"`([^`\n]*)`", prose(ROOT / "docs" / f"{name}.md"))
    return set(re.findall(r"\w+", " ".join(spans)))


def commands():
    return re.findall(r"(?m)^  ([a-z]+)  ", animbus("--help").stdout)


def flags_of_the_program():
    helps = [animbus("--help").stdout, *(animbus(name, "--help").stdout for name in commands())]
    return flags_in(" ".join(re.findall(r"(?m)^  (?:-\w, )?(--\S+)", "".join(helps))))


class Manual(unittest.TestCase):
    def test_links_lead_somewhere(self):
        for page in PAGES:
            for path, anchor in links(page):
                with self.subTest(page=page.name, link=f"{path.name}#{anchor}"):
                    self.assertTrue(path.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(path))

    def test_the_readme_leads_to_every_page(self):
        self.assertEqual(set(PAGES[1:]) - {path for path, _ in links(PAGES[0])}, set())

    def test_it_names_no_flag_that_the_program_lacks(self):
        # The benchmarks run other programs, with flags of their own.
        pages = [page for page in PAGES if page.stem != "performance"]
        examples = re.findall(r"(?m)\banimbus [a-z]+ [^|'\n`]*",
                              "".join(page.read_text(encoding="utf-8") for page in pages))
        named = flags_in("\n".join([*map(prose, pages), *examples]))
        self.assertEqual(named - OTHER_TOOLS - flags_of_the_program(), set())

    def test_the_man_page_has_every_flag(self):
        page = animbus("generate", "man").stdout.replace("\\-", "-").replace("\\fB", " ")
        self.assertEqual(flags_of_the_program() - flags_in(page), set())

    def test_it_names_every_command(self):
        self.assertEqual(set(commands()) - words_in_code("commands"), set())

    def test_it_names_every_key_of_a_scene(self):
        schema = json.loads((ROOT / "schemas/scene.schema.json").read_text(encoding="utf-8"))
        keys = {key for part in schema["definitions"].values()
                for key in part.get("properties", [])}
        self.assertEqual(keys - words_in_code("scene-format") - words_in_code("promises"), set())
