"""The installed files, each tried with the program that reads it."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import yaml

from lint_scenes import CLEAN, WITH_ERROR
from support import ANIMBUS, ROOT, ScratchTest, animbus


class Installed(ScratchTest):
    def setUp(self):
        super().setUp()
        # What `cmake --install` runs, less replacing the manifest of a real installation.
        self.run_tool("cmake", f"-DCMAKE_INSTALL_PREFIX={self.folder}", "-P",
                      ANIMBUS.parent / "cli/cmake_install.cmake")
        self.share = self.folder / "share"
        self.commands = re.findall(r"^  ([a-z]+)  ", self.animbus("--help").stdout, re.M)

    def run_tool(self, *command):
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True,
                                env={**os.environ, "HOME": str(self.folder)}, timeout=60)
        self.assertEqual((result.returncode, result.stderr), (0, ""), result.stdout)
        return result.stdout

    def test_the_program_lints_its_samples(self):
        samples = sorted(self.share.glob("animbus/samples/*.yaml"))
        self.assertIn(" 0 errors", self.run_tool(self.folder / "bin/animbus", "lint", *samples))
        self.assertTrue((self.share / "animbus/schemas/lint.schema.json").is_file())

    def test_the_manual_has_every_command_and_flag(self):
        page = self.share / "man/man1/animbus.1"
        self.run_tool("mandoc", "-T", "lint", "-W", "error", page)
        text = re.sub(".\b", "", self.run_tool("mandoc", "-T", "ascii", "-O", "width=999", page))
        self.assertIn("explain", self.commands)
        for command in self.commands:
            self.assertIn(f"animbus {command} [FLAGS]", text)
            for flag in re.findall(r"^  (--[a-z-]+)", self.animbus(command, "-h").stdout, re.M):
                self.assertIn(flag, text)

    def check_completions(self, complete):
        self.assertLessEqual(set(self.commands), set(complete("")))
        self.assertEqual(complete("lint --stri"), ["--strict"])
        self.assertEqual(sorted(complete("lint --format git")), ["github", "gitlab"])
        self.assertEqual(complete("lint --ignore no-ti"), ["no-ticket"])
        self.assertEqual(complete("explain no-ti"), ["no-ticket"])

    def test_bash(self):
        script = self.share / "bash-completion/completions/animbus"
        self.check_completions(lambda line: self.run_tool(
            "bash", "-c", 'source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _animbus;'
            'echo "${COMPREPLY[@]}"', script, "animbus", *line.split(" ")).split())

    def test_fish(self):
        script = self.share / "fish/vendor_completions.d/animbus.fish"
        self.check_completions(lambda line: re.findall(r"^[^\t\n]+", self.run_tool(
            "fish", "--no-config", "-c", f"source {script}; complete -C 'animbus {line}'"), re.M))

    def test_zsh(self):
        # Zsh completes only in its line editor, so a second one runs on a terminal.
        self.write(".zshrc", "fpath=(share/zsh/site-functions $fpath); autoload compinit;"
                   'compinit -u -D; animbus() { print "<$*>"; exit }')
        typed = "animbus lin\t--stri\t--format sar\t--ignore no-ti\t--baseline .zshr\t"
        shown = self.run_tool("zsh", "-f", "-c", "zmodload zsh/zpty; zpty inner zsh -d -i;"
                              'zpty -w inner "$0"; zpty -r inner', typed)
        self.assertIn("<lint --strict --format sarif --ignore no-ticket --baseline .zshrc>", shown)


def make_archive(folder, *flags):
    # From cli/, so as not to replace the manifest of a real installation; and as if for Ninja,
    # since for Make CPack would start a build.
    return subprocess.run(
        ["cpack", "-G", "TGZ", "-B", folder, *flags, "-D", "CPACK_CMAKE_GENERATOR=Ninja",
         "-D", f"CPACK_INSTALL_CMAKE_PROJECTS={ANIMBUS.parent}/cli;animbus;ALL;/"],
        cwd=ANIMBUS.parent, capture_output=True, text=True, timeout=60)


def way_to_change_root():
    """The start of a command that takes --root: as root, or else in a user namespace."""
    unshare = shutil.which("unshare")
    for command in ([unshare], [unshare, "--map-root-user"]) if unshare else ():
        if subprocess.run([*command, "--root=/", "true"], capture_output=True).returncode == 0:
            return command
    return None


@unittest.skipUnless((ANIMBUS.parent / "standalone").is_dir(), "this build makes no archive")
class Archive(unittest.TestCase):
    """The program in the .tar.gz, with nothing else in its root: no /lib, /tmp, /proc or /dev."""

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="animbus-")
        cls.addClassCleanup(scratch.cleanup)
        cls.root = Path(scratch.name) / "root"
        cls.root.mkdir()
        if (packed := make_archive(scratch.name)).returncode != 0:
            raise AssertionError(packed.stderr)
        (archive,) = Path(scratch.name).glob("animbus-*.tar.gz")
        subprocess.run(["tar", "-xf", archive, "--strip-components=1"], cwd=cls.root, check=True)
        (cls.root / "link").symlink_to("bin/animbus")
        cls.change_root = way_to_change_root()

    def packaged(self, *arguments):
        start = [*self.change_root, f"--root={self.root}"] if self.change_root else []
        return subprocess.run([*start, "./link", *arguments], cwd=self.root, env={"PATH": "bin"},
                              capture_output=True, encoding="utf-8", timeout=60)

    def check(self, command, status=0):
        """Fails unless the packaged program says what the ordinary one does."""
        ours = self.packaged(*command.split())
        usual = animbus(*command.split(), cwd=self.root, env={"PATH": "bin"})
        self.assertEqual((ours.returncode, ours.stderr), (status, usual.stderr))
        self.assertEqual(ours.stdout, usual.stdout)
        return ours.stdout + ours.stderr

    def test_asks_for_no_loader_or_library(self):
        headers = subprocess.check_output(["readelf", "-ld", self.root / "bin/animbus"], text=True)
        self.assertIn("LOAD", headers)
        self.assertNotRegex(headers, "INTERP|NEEDED")

    def test_the_root_holds_nothing_else(self):
        if not self.change_root:
            self.skipTest("without root or a user namespace, the other tests see the whole system")
        self.assertIn("no such file", self.packaged("lint", str(ROOT / "samples")).stderr.lower())

    def test_gives_the_ordinary_results(self):
        samples = "share/animbus/samples"
        self.check(f"lint {samples}/broken", status=1)
        self.check(f"lint {samples}/unity/Assets/Door.controller")
        self.check(f"sim {samples}/dance.yaml --runs 200000 --jobs 2 --format json")
        self.check(f"solve {samples}/dance.yaml --format json")

    def test_starts_a_project(self):
        self.assertEqual(self.packaged("init", "new").returncode, 0)
        self.assertIn(" 0 errors", self.check("lint new"))

    def test_reads_every_encoding(self):
        scene = "scene: café 🚌\n" + CLEAN
        for encoding in ["utf-8", "utf-16", "utf-16-be", "utf-32", "utf-32-be"]:
            (self.root / "bühne.yaml").write_text(scene, encoding)
            self.assertIn("café 🚌", self.check("sim bühne.yaml --runs 1"))
        (self.root / "bühne.yaml").write_text(scene, "latin-1", "ignore")
        self.assertIn("not UTF-8", self.check("lint bühne.yaml", status=1))

    def test_names_a_program_that_is_missing(self):
        scene = "share/animbus/samples/dance.yaml"
        self.assertIn("`dot` program was not on PATH", self.check(f"sim {scene} --format html"))
        (self.root / "checkout/.git").mkdir(parents=True)
        shutil.copy(self.root / scene, self.root / "checkout")
        self.assertIn("needs the program `git`", self.check("diff --base HEAD checkout", status=2))

    def test_carries_the_notices_of_its_libraries(self):
        notices = self.root / "share/doc/animbus/licences"
        for library in ["libc6", "libstdc++", "libyaml-cpp", "libutf8proc", "libfmt", "libboost",
                        "libcli11", "nlohmann-json", "libpcg-cpp", "libxxhash"]:
            (notice,) = notices.glob(f"{library}*")
            self.assertIn("Copyright", notice.read_text())
        self.assertIn("LESSER GENERAL", (notices / "common-licenses/LGPL-2.1").read_text())

    def test_is_not_made_of_an_older_build(self):
        old = self.root.parent / "old"
        old.touch()
        os.utime(old, (0, 0))
        packed = make_archive(self.root.parent / "again", "-D", f"CPACK_ANIMBUS_STANDALONE={old}")
        self.assertNotEqual(packed.returncode, 0)
        self.assertIn("out of date", packed.stderr)


class PreCommitHook(ScratchTest):
    def test_fails_on_a_scene_and_passes_other_files(self):
        (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
        arguments = shlex.split(hook["entry"])[1:]
        self.write("a.YML", WITH_ERROR)
        self.write("package.json", '{"name": "game"}')
        self.assertRegex("a.YML", hook["files"])
        self.animbus(*arguments, "package.json")
        self.animbus(*arguments, "package.json", "a.YML", status=1)
