"""`animbus server`: the protocol, findings and their mends."""

import json
import os
import random
import signal
import subprocess
import unittest
from pathlib import Path

from lsp import Refusal, ServerTest, position_in, text_in
from natural_scenes import FOLDER, variants_of
from support import ANIMBUS, ROOT, SANITIZED

SCENE = """\
vars: {go: trigger}
tickets: {start: {roads: hall}}
stages:
  hall:
    phases: {wait: }
    roads: {to: done, when: go}
depots: {done: }
"""
# Any work on it takes long enough to be caught at it.
HEAVY = SCENE.replace("{wait: }", "{" + ", ".join(
    f"p{i}: {{roads: p{(i + 1) % 60_000}}}" for i in range(60_000)) + "}")


def codes(findings):
    return [finding.get("code") for finding in findings]


class Protocol(ServerTest):
    def refusal(self, request):
        with self.assertRaises(Refusal) as caught:
            self.client.answer(request)
        return caught.exception.code

    def test_life_cycle(self):
        self.client = self.new_client()
        self.assertEqual(self.refusal(self.client.begin("textDocument/hover")), -32002)
        self.client.type("dropped.yaml", "tickets: [")
        self.assertEqual(self.client.start()["capabilities"]["positionEncoding"], "utf-16")
        self.assertEqual(self.refusal(self.client.begin("initialize")), -32600)
        self.assertIsNone(self.client.request("shutdown"))
        self.assertEqual(self.refusal(self.client.begin("textDocument/hover")), -32600)
        self.client.notify("exit")
        self.assertEqual(self.client.process.wait(60), 0)
        self.assertEqual(self.client.unread, [])

    def test_exit_without_shutdown_is_status_1(self):
        self.client.notify("exit")
        self.assertEqual(self.client.process.wait(60), 1)
        self.assertEqual(self.new_client().close(), 1)

    def test_bad_messages_get_errors_and_stop_nothing(self):
        for body, code in [(b"{", -32700), (b"[]", -32600), (b'{"method": 3}', -32600),
                           (b'{"id": [], "method": "x"}', -32600), (b"[" * 100_000, -32700)]:
            self.client.send_bytes(body)
            self.assertEqual(self.refusal(None), code, body[:30])
        self.client.notify("$/unknown")
        self.client.send(id="answered", result=None)
        self.assertEqual(self.refusal(self.client.begin("$/unknown")), -32601)
        self.assertEqual(self.refusal(self.client.begin("textDocument/hover")), -32602)
        self.client.type("a.yaml", SCENE)
        document = {"uri": self.client.uri("a.yaml")}
        self.assertEqual(self.refusal(self.client.begin(
            "textDocument/hover", textDocument=document, position={"line": -1})), -32602)
        self.assertIsNone(self.client.request("textDocument/hover", textDocument=document,
                                              position={"line": 2 ** 40, "character": 9}))

    def test_what_is_no_frame_ends_it_with_a_remedy(self):
        for text in ["hello\r\n\r\n", "Content-Length: -1\r\n\r\n", "x" * 5000]:
            result = self.animbus("server", "--stdio", input=text, status=2)
            self.assertIn("let an editor start `animbus server`", result.stderr)
            self.assertEqual(result.stdout, "")

    def test_frames_may_come_in_any_pieces(self):
        body = b'{"id": "\xc3\xa9", "method": "shutdown"}'
        frame = b"content-type: x\r\nCONTENT-LENGTH:%d\r\n\r\n%s" % (len(body), body)
        for byte in frame:
            self.client.process.stdin.write(bytes([byte]))
            self.client.process.stdin.flush()
        self.assertIsNone(self.client.answer("é"))

    def test_it_asks_to_hear_of_changes_on_disk(self):
        client = self.new_client()
        client.start({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}})
        asked = client.wait_for(lambda it: it.get("method") == "client/registerCapability")
        self.assertEqual(asked["params"]["registrations"][0]["method"],
                         "workspace/didChangeWatchedFiles")


class SlowWork(ServerTest):
    """A stopped process stands for an analysis that takes for ever."""

    def freeze_jobs(self, count):
        pid = self.client.process.pid
        # By the time this is answered, the jobs have been started.
        for _ in range(2):
            with self.assertRaises(Refusal):
                self.client.request("$/ping")
        jobs = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        self.assertEqual(len(jobs), count)
        for job in jobs:
            os.kill(int(job), signal.SIGSTOP)
        return [int(job) for job in jobs]

    def hover(self):
        return self.client.begin("textDocument/hover", position={"line": 3, "character": 3},
                                 textDocument={"uri": self.client.uri("a.yaml")})

    def test_a_newer_edit_does_not_wait(self):
        self.client.type("a.yaml", HEAVY)
        job, = self.freeze_jobs(1)
        self.client.type("a.yaml", SCENE.replace("when: go", "when: og"))
        self.assertEqual(codes(self.client.findings("a.yaml")), ["unknown-name"])
        self.assertEqual(self.client.unread, [])
        self.assertRaises(ProcessLookupError, os.kill, job, 0)

    def test_other_texts_neither_wait_for_it_nor_restart_it(self):
        self.write("base.yaml", SCENE)
        self.client.type("z.yaml", "scene: z\ninclude: base.yaml\n")
        self.assertEqual(self.client.findings("z.yaml"), [])
        for name in ["a.yaml", "b.yaml"]:
            self.client.type(name, HEAVY)
        jobs = self.freeze_jobs(2)
        self.client.type("base.yaml", SCENE.replace("when: go", "when: og"))
        self.assertEqual(codes(self.client.findings("z.yaml")), ["unknown-name"])
        for job in jobs:
            os.kill(job, 0)

    def test_cancelling_and_shutting_down_stop_the_work(self):
        self.client.type("a.yaml", HEAVY)
        first, second = self.hover(), self.hover()
        jobs = self.freeze_jobs(3)
        self.client.notify("$/cancelRequest", id=first)
        self.assertRaisesRegex(Refusal, "cancelled", self.client.answer, first)
        self.client.notify("$/cancelRequest", id=first)
        self.client.request("shutdown")
        self.assertRaisesRegex(Refusal, "cancelled", self.client.answer, second)
        self.assertEqual(self.client.unread, [])
        for job in jobs:
            self.assertRaises(ProcessLookupError, os.kill, job, 0)

    def test_it_outlives_an_analysis_and_says_so(self):
        self.client.type("a.yaml", HEAVY)
        request = self.hover()
        for job in self.freeze_jobs(2):
            os.kill(job, signal.SIGKILL)
        self.assertRaisesRegex(Refusal, "was killed", self.client.answer, request)
        self.assertRegex(self.client.findings("a.yaml")[0]["message"], "^not checked: ")
        self.client.type("a.yaml", SCENE)
        self.assertEqual(self.client.findings("a.yaml"), [])


class Findings(ServerTest):
    def findings_in(self, text, name="a.yaml"):
        self.client.type(name, text)
        return self.client.findings(name)

    def test_they_are_those_of_lint(self):
        for variant in [one for path in sorted(FOLDER.glob("*.yaml"))[:3 if SANITIZED else 8]
                        for one in variants_of(path)]:
            self.write("saved.yaml", variant.text)
            result = self.animbus("lint", "saved.yaml", "--format", "json", status=None)
            wanted = [(one["rule"], one["line"] - 1, one["column"] - 1)
                      for one in json.loads(result.stdout)]
            found = [(one["code"], *one["range"]["start"].values())
                     for one in self.findings_in(variant.text) if "code" in one]
            self.assertEqual(found, wanted, variant.name)

    def test_a_deep_search_is_announced_and_keeps_no_finding_waiting(self):
        text = variants_of(FOLDER / "hotel-lift.yaml")[0].text
        text = text.replace("vars:", "vars:\n  spare: 0", 1)
        self.client.type("a.yaml", text)
        self.assertEqual([one.get("code", one["message"])
                          for one in self.client.first_findings("a.yaml")],
                         ["unused-var", "still checking"])
        self.assertEqual(codes(self.client.findings("a.yaml")), ["unused-var"])

    def test_positions_count_utf16(self):
        for line_end in ["\n", "\r\n", "\r"]:
            text = SCENE.replace("{to: done, when: go}", "{name: 🚌é🚌, to: done, when: og}")
            text = text.replace("\n", line_end)
            finding, = self.findings_in(text)
            self.assertEqual(text_in(text, finding["range"]), "og")
            self.assertEqual(finding["message"], "no variable is named `og`\nhelp: did you mean "
                             "`go`?")

    def test_closing_clears_them(self):
        self.assertNotEqual(self.findings_in(SCENE + "x: 1", "untitled:Untitled-1"), [])
        self.client.notify("textDocument/didClose", textDocument={"uri": "untitled:Untitled-1"})
        self.assertEqual(self.client.findings("untitled:Untitled-1"), [])

    def test_other_tools_files_are_left_alone(self):
        self.assertEqual(self.findings_in("stages: [build]\nbuild: {script: make}\n"), [])

    def test_settings_count(self):
        text = SCENE.replace("go: trigger", "go: trigger, spare: 0")
        self.assertEqual(codes(self.findings_in(text, "drafts/a b#%.yaml")), ["unused-var"])
        for settings, wanted in [("ignore: [unused-var]", []), ("exclude: [drafts]", []),
                                 ("ignore: [no-such-rule]", [None])]:
            self.write(".animbus.yaml", settings)
            self.client.notify("workspace/didChangeWatchedFiles", changes=[])
            self.assertEqual(codes(self.client.findings("drafts/a b#%.yaml")), wanted, settings)

    def test_a_scene_sees_the_unsaved_text_of_what_it_includes(self):
        self.write("base.yaml", SCENE)
        self.assertEqual(self.findings_in("scene: mine\ninclude: base.yaml\n"), [])
        self.client.type("base.yaml", SCENE.replace("when: go", "when: og"))
        finding, = self.client.findings("a.yaml")
        self.assertRegex(finding["message"], "^in base.yaml:6: no variable is named `og`")
        self.assertEqual(text_in(self.client.texts["a.yaml"], finding["range"]), "include")
        self.assertEqual(finding["relatedInformation"][0]["location"]["uri"],
                         self.client.uri("base.yaml"))
        self.client.notify("textDocument/didClose",
                           textDocument={"uri": self.client.uri("base.yaml")})
        self.assertEqual(self.client.findings("a.yaml"), [])

    def test_a_library_is_judged_in_the_scenes_that_include_it(self):
        library = "library: true\nalways: mood > 0\n"
        self.write("lib/common.yaml", library)
        remark, = self.findings_in(library, "lib/common.yaml")
        self.assertIn("only its syntax and keys are checked", remark["message"])
        self.write("scenes/one.yaml", "include: ../lib/common.yaml\n" + SCENE)
        finding, = self.findings_in(library, "lib/common.yaml")
        self.assertRegex(finding["message"], r"named `mood` \(in scene `one`\)")

    def test_a_controller_gets_findings(self):
        path = ROOT / "samples/unity/Assets/Door.controller"
        text = path.read_text().replace("m_ConditionEvent: ", "m_ConditionEvent: x", 1)
        self.assertIn("unknown-name", codes(self.findings_in(text, path.as_uri())))

    def test_it_survives_any_text(self):
        chance = random.Random(1)
        scraps = ["\0", "\ud800", "🚌", "\t", "'", '"', "`", "[", "{", "}", "\n", "\r", ": ", "*a",
                  "&a ", "- ", "---\n", "at('", "\ufeff", "<<: ", "? ", "|\n", "\\", "!"]
        texts = [path.read_text() for path in sorted((ROOT / "samples").glob("*.yaml"))]
        for _ in range(12 if SANITIZED else 80):
            text = chance.choice(texts)
            at = chance.randrange(len(text))
            text = text[:at] + "".join(chance.choices(scraps, k=chance.randrange(4))) + text[
                at + chance.choice([0, 0, 3, len(text)]):]
            marked = self.findings_in(text)
            self.assertNotIn("bug in animbus", str(marked), text)
            place = position_in(text, min(at + chance.randrange(3), len(text)))
            for method in ["hover", "completion", "references", "documentSymbol", "rename",
                           "codeAction"]:
                try:
                    self.client.request(
                        "textDocument/" + method, textDocument={"uri": self.client.uri("a.yaml")},
                        position=place, newName="renamed", range={"start": place, "end": place},
                        context={"diagnostics": marked})
                except Refusal as refusal:
                    self.assertEqual((method, refusal.code), ("rename", -32803), (refusal, text))

    def test_bytes_that_are_no_utf8_do_not_lose_the_edit(self):
        self.client.versions["a.yaml"] = 1
        document = {"uri": self.client.uri("a.yaml"), "version": 1, "text": SCENE + "café: 1"}
        self.client.send_bytes(json.dumps(
            {"method": "textDocument/didOpen", "params": {"textDocument": document}},
            ensure_ascii=False).encode("latin-1"))
        self.assertEqual(codes(self.client.findings("a.yaml")), ["unknown-key"])


class Mends(ServerTest):
    def actions(self, text, **context):
        self.client.type("a.yaml", text)
        findings = self.client.findings("a.yaml")
        found = self.client.request(
            "textDocument/codeAction", textDocument={"uri": self.client.uri("a.yaml")},
            range=findings[0]["range"], context={"diagnostics": findings[:1], **context})
        return [(one["kind"], self.client.after(one["edit"])["a.yaml"]) for one in found]

    def test_a_guess_is_only_a_quick_fix(self):
        self.assertEqual(self.actions(SCENE.replace("to: done", "to: dnoe")), [("quickfix", SCENE)])

    def test_none_for_a_finding_that_an_edit_has_outdated(self):
        self.client.type("a.yaml", SCENE.replace("to: done", "to: dnoe"))
        old = self.client.findings("a.yaml")
        self.client.type("a.yaml", "\n" + self.client.texts["a.yaml"])
        self.assertEqual(self.client.request(
            "textDocument/codeAction", textDocument={"uri": self.client.uri("a.yaml")},
            range=old[0]["range"], context={"diagnostics": old}), [])

    def test_all_certain_mends_at_once(self):
        right = SCENE.replace("\n", "\r\n")
        text = right.replace("tickets", "Tickets").replace("when", "When")
        self.assertEqual(self.actions(text), [("quickfix", right.replace("when", "When")),
                                              ("source.fixAll.animbus", right)])
        self.assertEqual(self.actions(text, only=["source.fixAll"]),
                         [("source.fixAll.animbus", right)])
        self.assertEqual(self.actions(text, only=["refactor"]), [])

    def test_tabs_and_an_unused_allow(self):
        self.assertIn(("quickfix", SCENE),
                      self.actions(SCENE.replace("  ", "\t"), only=["quickfix"]))
        self.assertEqual(self.actions(SCENE + "allow: dead-road\n"), [("quickfix", SCENE)])


class Neovim(ServerTest):
    def test_a_real_editor_with_the_manuals_set_up(self):
        manual = (ROOT / "docs/editors.md").read_text()
        self.write("init.lua", manual.split("```lua\n")[-1].split("```")[0])
        self.write(".animbus.yaml", "")
        self.write("common.yaml", "library: true\nvars: {go: trigger}\n")
        self.write("a.yaml", SCENE.replace("vars: {go: trigger}", "include: common.yaml")
                   .replace("{to: done", "{name: 🚌, to: done"))
        homes = {f"XDG_{kind}_HOME": str(self.folder / ".nvim")
                 for kind in ["CONFIG", "DATA", "CACHE", "STATE"]}
        result = subprocess.run(
            ["nvim", "--headless", "-n", "-i", "NONE", "-u", "init.lua", "a.yaml",
             "-c", f"luafile {Path(__file__).with_name('neovim.lua')}"],
            cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=200,
            env={**os.environ, **homes, "PATH": f"{ANIMBUS.parent}:{os.environ['PATH']}"})
        self.assertEqual(result.returncode, 0, result.stderr)
        seen = json.loads(result.stdout)
        self.assertEqual(seen["marked"], "og")
        self.assertIn("when: go}", seen["mended"])
        self.assertIn("trigger `go`", seen["hover"])
        self.assertIn("go", seen["offered"])
        self.assertEqual(seen["definition"], ["common.yaml", 2, 7])
        self.assertEqual(seen["outline"], ["tickets", "stages", "depots"])
        self.assertIn("name: 🚌, to: done, when: leave_now}", (self.folder / "a.yaml").read_text())
        self.assertIn("{leave_now: trigger}", (self.folder / "common.yaml").read_text())
        self.assertEqual(seen["exit"], 0)
        self.animbus("lint", ".", "--strict")


if __name__ == "__main__":
    unittest.main()
