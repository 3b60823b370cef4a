"""Lint's machine formats, read back as their consumers would, and the rule table's texts."""

import json
import re
import os
import urllib.parse

import jsonschema
import junitparser

from lint_scenes import CLEAN, WITH_ERROR, WITH_WARNING
from support import ROOT, ScratchTest

ODD_NAME = "a <&> 踊り,#1.yaml"


class Formats(ScratchTest):
    def setUp(self):
        super().setUp()
        (self.folder / ".git").mkdir()
        self.write(f"scenes/{ODD_NAME}", WITH_ERROR.replace("bwo", '"b<w\\e&\\"o"'))
        self.write("scenes/b.yaml", WITH_WARNING)
        self.write("scenes/c.yaml", CLEAN)

    def lint(self, form, *more, status=1):
        return self.animbus("lint", ".", "--format", form, *more, status=status,
                            cwd=self.folder / "scenes").stdout

    def test_json_follows_its_schema_which_names_every_field(self):
        schema = json.loads((ROOT / "schemas/lint.schema.json").read_text())
        self.write("scenes/d.yaml", CLEAN + "depots: {}\n")
        self.write("scenes/e.yaml", "tickets:\n\ta: 1\n")
        findings = json.loads(self.lint("json"))
        jsonschema.validate(findings, schema)
        for finding in findings:
            self.assertEqual(set(finding), set(schema["items"]["properties"]))
        self.assertEqual([findings[1][key] for key in schema["items"]["required"][:7]],
                         ["b.yaml", 1, 8, 1, 13, "warning", "unused-var"])

    def test_sarif_has_what_code_scanning_needs(self):
        log = json.loads(self.lint("sarif"))
        self.assertEqual(log["version"], "2.1.0")
        (run,) = log["runs"]
        rules = run["tool"]["driver"]["rules"]
        for rule in rules:
            self.assertTrue(rule["shortDescription"]["text"] and rule["help"]["text"])
            self.assertIn(len(rule["fullDescription"]["text"]), range(1, 1025), rule["id"])
        paths = []
        for result in run["results"]:
            self.assertEqual(rules[result["ruleIndex"]]["id"], result["ruleId"])
            self.assertTrue(result["partialFingerprints"]["primaryLocationLineHash"])
            place = result["locations"][0]["physicalLocation"]
            self.assertEqual(set(place["region"]),
                             {"startLine", "startColumn", "endLine", "endColumn"})
            paths.append(urllib.parse.unquote(place["artifactLocation"]["uri"]))
        self.assertEqual(paths, [f"scenes/{ODD_NAME}", "scenes/b.yaml"])
        self.assertTrue(run["invocations"][0]["executionSuccessful"])

    def test_sarif_line_hashes_are_those_that_github_works_out(self):
        def hashes(text):
            self.write("c.yaml", text)
            log = json.loads(self.animbus("lint", "c.yaml", "--format", "sarif").stdout)
            return [result["partialFingerprints"].get("primaryLocationLineHash")
                    for result in log["runs"][0]["results"]]

        # What the upload action of github/codeql-action gives for these files.
        for text, expected in [
                (WITH_WARNING, ["e9e3a234bb79bdd3:1"]),
                ("\ufeff" + WITH_WARNING.replace("\n", "\r\n"), ["d115334faee3f537:1"]),
                (WITH_WARNING.replace("waltz", "w\u00e4ltz\U0001f483"), ["c941e3f8ef426e83:1"]),
                ("---\n".join([WITH_WARNING] * 2), ["e9e3a234bb79bdd3:1", "e9e3a234bb79bdd3:2"])]:
            self.assertEqual(hashes(text), expected, text)
        self.assertEqual(hashes(WITH_WARNING.encode("utf-16")), [None])

    def test_sarif_says_when_a_file_was_not_checked(self):
        log = json.loads(self.lint("sarif", "missing.yaml", status=2))
        (invocation,) = log["runs"][0]["invocations"]
        self.assertFalse(invocation["executionSuccessful"])
        self.assertIn("missing.yaml",
                      invocation["toolExecutionNotifications"][0]["message"]["text"])

    def test_gitlab_fingerprints_survive_moved_lines_and_another_working_folder(self):
        before = json.loads(self.lint("gitlab"))
        self.assertEqual([issue["severity"] for issue in before], ["major", "minor"])
        self.write("scenes/b.yaml", "\n\n" + WITH_WARNING)
        after = json.loads(self.animbus("lint", self.folder, "--format", "gitlab", status=1).stdout)
        self.assertEqual(after[1]["location"],
                         {"path": "scenes/b.yaml", "lines": {"begin": 3, "end": 3}})
        self.assertEqual([issue["fingerprint"] for issue in after],
                         [issue["fingerprint"] for issue in before])

    def test_without_git_the_service_names_the_root(self):
        (self.folder / ".git").rmdir()
        result = self.animbus("lint", "b.yaml", "--format", "github", cwd=self.folder / "scenes",
                              env={**os.environ, "GITHUB_WORKSPACE": str(self.folder)})
        self.assertTrue(result.stdout.startswith("::warning file=scenes/b.yaml,line=1,"))

    def test_junit_has_a_case_for_each_finding_and_each_other_file(self):
        report = junitparser.JUnitXml.fromstring(
            self.lint("junit", "missing.yaml", status=2).encode())
        self.assertEqual(
            [(suite.name, [type(result).__name__ for case in suite for result in case.result])
             for suite in report],
            [(f"scenes/{ODD_NAME}", ["Failure"]), ("scenes/b.yaml", ["Failure"]),
             ("scenes/c.yaml", []), ("scenes/missing.yaml", ["Error"])])
        self.assertEqual((report.tests, report.failures, report.errors), (4, 2, 1))

    def test_a_partly_analysed_scene_is_named_and_counted(self):
        arguments = ["lint", ROOT / "samples/dance.yaml", "--budget", 1]
        result = self.animbus(*arguments)
        self.assertRegex(result.stderr, "scene `dance` was only partly analysed: .*--budget")
        self.assertTrue(result.stdout.endswith("; 1 scene only partly analysed\n"))
        self.assertIn("<skipped", self.animbus(*arguments, "--format", "junit").stdout)
        self.assertRegex(self.animbus(*arguments, "--format", "github").stdout,
                         "^::notice file=.*only partly analysed")

    def test_undecided_makes_strict_lint_a_gate_in_every_format(self):
        arguments = ["lint", ROOT / "samples/dance.yaml", "--budget", 1, "--strict"]
        self.animbus(*arguments)
        for form in ("text", "concise", "json", "sarif", "github", "gitlab", "junit"):
            result = self.animbus(*arguments, "--enable", "undecided", "--format", form, status=1)
            self.assertIn("lint could not tell whether", result.stdout)

    def test_line_formats_give_one_line_for_each_finding_and_the_count(self):
        for form in ("concise", "github"):
            lines = self.lint(form).splitlines()
            self.assertEqual(lines[2:], ["3 files checked: 1 error, 1 warning"])
            self.assertTrue("".join(lines).isprintable())


class Rules(ScratchTest):
    def test_the_rules_page_agrees_with_the_rules(self):
        page = self.animbus("explain", "--format", "markdown").stdout
        self.assertEqual(page, (ROOT / "docs/rules.md").read_text(encoding="utf-8"))
        rules = json.loads(self.animbus("explain", "--format", "json").stdout)
        self.assertEqual(re.findall("^## (.*)", page, re.M), [rule["rule"] for rule in rules])
        for rule in rules:
            name, level = rule["rule"], rule["severity"] if rule["enabled"] else "off"
            self.assertIn(f"| [`{name}`](#{name}) | {level} | {rule['summary']} |\n", page)
            last_line = self.animbus("explain", name).stdout.split("\n\n")[-1]
            self.assertIn("cannot be silenced" if not rule["can_be_silenced"] else
                          f"--ignore {name}" if rule["enabled"] else f"--enable {name}",
                          " ".join(last_line.split()))

    def test_each_example_gets_its_finding_and_no_other(self):
        rules = json.loads(self.animbus("explain", "--format", "json").stdout)
        self.assertGreater(len(rules), 15)
        for rule in (rule for rule in rules if rule["examples_are_scenes"]):
            for example, wanted in (("bad_example", {rule["rule"]}), ("good_example", set())):
                with self.subTest(rule=rule["rule"], example=example):
                    self.write("example/a.yaml", rule[example])
                    result = self.animbus("lint", "example", "--enable", rule["rule"], "--strict",
                                          "--format", "json", status=len(wanted))
                    self.assertEqual({each["rule"] for each in json.loads(result.stdout)}, wanted)
