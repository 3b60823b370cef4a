import hashlib
import os
import shutil
import signal
import subprocess
import time

from diff_support import RIVER, DiffTest, edits_in
from support import ANIMBUS, ROOT

PLAYERS = "library: true\nscenarios: {novice: {set: {damage: 3}}, expert: }\n"
DAMAGE = {("damage", None, "2", "4")}


class BaseTest(DiffTest):
    """The repository is `self.folder`; the temporary folder is beside it."""

    def setUp(self):
        super().setUp()
        self.outside = self.folder
        self.temporary = self.outside / "tmp"
        self.folder = self.outside / "my mod"
        for folder in [self.temporary, self.folder]:
            folder.mkdir()
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("GIT_")},
            "TMPDIR": str(self.temporary), "GIT_CONFIG_GLOBAL": "/dev/null",
            "GIT_CONFIG_NOSYSTEM": "1"}
        self.git("init", "-q")

    def git(self, *arguments, cwd=None):
        return subprocess.run(
            ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com",
             "-c", "protocol.file.allow=always", *map(str, arguments)], cwd=cwd or self.folder,
            env=self.environment, check=True, capture_output=True, text=True).stdout.strip()

    def commit(self, cwd=None):
        self.git("add", "-A", cwd=cwd)
        self.git("commit", "-qm", "Work", cwd=cwd)

    def everything(self):
        return {path: (path.lstat().st_mtime_ns, path.lstat().st_size)
                for path in self.outside.rglob("*") if path != self.temporary}

    def animbus(self, *arguments, **options):
        """It must change no file, leave none behind, and name no temporary one."""
        before = self.everything()
        result = super().animbus(*arguments, **{"env": self.environment, **options})
        self.assertEqual(self.everything(), before)
        self.assertNotIn("tmp/animbus-", (result.stdout + result.stderr).replace(
            str(self.outside), ""))
        return result

    def base(self, *arguments, **options):
        return self.diff("--base=HEAD", "--runs=64", *arguments, **options)

    def statuses(self, *arguments):
        return {result["scene"]: result["status"] for result in self.base(*arguments)}

    def refusal(self, *arguments, **options):
        return self.animbus("diff", *arguments, status=2, **options).stderr


class Scenes(BaseTest):
    def setUp(self):
        super().setUp()
        self.write("scenes/river.yaml", RIVER)
        self.write("scenes/pond.yaml", RIVER.replace("river", "pond").replace("bank", "reeds"))
        self.commit()

    def test_a_path_may_be_given_from_anywhere(self):
        self.edit("scenes/river.yaml", "damage: 2", "damage: 4")
        scenes = self.folder / "scenes"
        for cwd, path in [(self.folder, "."), (self.folder, "scenes/"), (scenes, "river.yaml"),
                          (scenes, ".."), (self.outside, "my mod"), (self.outside, scenes)]:
            results = self.base(path, cwd=cwd)
            self.assertEqual(edits_in(results), DAMAGE)
            self.assertEqual(results[-1]["old"]["file"], results[-1]["new"]["file"])
            self.assertEqual(results[-1]["old"]["commit"], self.git("rev-parse", "HEAD"))
            self.assertIn("\nHEAD:scenes/river.yaml (",
                          self.animbus("diff", "--base=HEAD", path, cwd=cwd).stdout)

    def test_scenes_added_and_deleted(self):
        (self.folder / "scenes/pond.yaml").unlink()
        self.write("new/lake.yaml", RIVER.replace("river", "lake").replace("bank", "beach"))
        self.assertEqual(self.statuses("."), {"river": "same", "lake": "added", "pond": "removed"})
        self.assertEqual(self.statuses("new"), {"lake": "added"})
        self.assertEqual(self.statuses("scenes/pond.yaml"), {"pond": "removed"})
        self.assertEqual(self.statuses(".", "--scene=lake"), {"lake": "added"})
        self.animbus("diff", "--base=HEAD", "new", "--fail-on-change", status=1)

    def test_a_renamed_file_is_followed(self):
        self.git("mv", "scenes/river.yaml", "brook.yaml")
        self.edit("brook.yaml", "damage: 2", "damage: 4")
        for path in ["brook.yaml", "."]:
            results = self.base(path)
            self.assertEqual(edits_in(results), DAMAGE)
            self.assertEqual(results[0]["old"]["file"], "scenes/river.yaml")

    def test_an_old_scene_that_does_not_load_is_named_by_its_commit(self):
        self.edit("scenes/river.yaml", "to: bank", "to: bnak")
        self.commit()
        self.write("scenes/river.yaml", RIVER)
        result = self.animbus("diff", "--base=HEAD", "scenes", status=1)
        self.assertIn("HEAD:scenes/river.yaml:8:", result.stderr)
        self.assertIn("1 not run", result.stdout)

    def test_each_side_has_its_own_settings_and_both_the_flags(self):
        self.write("scenes/draft.yaml", "stages: 3")
        self.write(".animbus.yaml", "exclude: scenes/draft.yaml")
        self.commit()
        self.git("mv", "scenes/draft.yaml", "scenes/sketch.yaml")
        self.write(".animbus.yaml", "exclude: scenes/sketch.yaml")
        self.assertEqual(self.statuses("scenes"), {"pond": "same", "river": "same"})
        self.write("only.yml", "exclude: [scenes/draft.yaml, scenes/sketch.yaml, scenes/pond.yaml]")
        for flag in ["--exclude=scenes/pond.yaml", f"--exclude={self.folder}/scenes/pond.yaml",
                     "--config=only.yml"]:
            self.assertEqual(self.statuses("scenes", flag), {"river": "same"})

    def test_settings_in_a_subfolder_hold_there(self):
        self.write("scenes/drafts/draft.yaml", "stages: 3")
        self.write("scenes/.animbus.yaml", "exclude: drafts")
        self.write("data/prices.json", '{"oar": 3}')
        self.commit()
        self.assertEqual(self.statuses("."), {"pond": "same", "river": "same"})

    def test_settings_above_the_repository_hold_for_both(self):
        self.write("../.animbus.yaml", "exclude: pond.yaml")
        self.assertEqual(self.statuses("."), {"river": "same"})

    def test_bad_old_settings_are_named_by_their_commit(self):
        self.write(".animbus.yaml", "exlude: x")
        self.commit()
        self.write(".animbus.yaml", "exclude: x")
        self.assertIn("error: HEAD:.animbus.yaml:1:1", self.refusal("--base=HEAD", "."))

    def test_links_lead_where_they_did(self):
        self.write("../far/lake.yaml", RIVER.replace("river", "lake"))
        (self.folder / "links").mkdir()
        for name, target in [("one.yaml", "../scenes/river.yaml"), ("up", ".."), ("loop", "loop"),
                             ("far", self.outside / "far")]:
            (self.folder / "links" / name).symlink_to(target)
        self.commit()
        self.edit("scenes/river.yaml", "damage: 2", "damage: 4")
        self.assertEqual(self.statuses("links"), {"lake": "same", "one": "changed"})
        self.assertEqual(edits_in(self.base("links/one.yaml")), DAMAGE)

    def test_a_note_is_given_once(self):
        notes = self.animbus("diff", "--base=HEAD", "river.yaml", "--set=current_speed=7",
                             cwd=self.folder / "scenes").stderr
        self.assertEqual(notes.count("current_speed"), 1, notes)

    def test_what_cannot_be_compared(self):
        for revision in ["nowhere", "--output=x", "HEAD..HEAD", "^HEAD", "HEAD:scenes"]:
            self.assertIn("has no commit", self.refusal(f"--base={revision}", "."))
        self.assertIn("neither today nor at HEAD", self.refusal("--base=HEAD", "scnes"))
        self.assertIn("no Git repository", self.refusal("--base=HEAD", self.temporary))
        self.assertIn("file or a folder", self.refusal("--base=HEAD", "-"))
        self.assertIn("no scene is named", self.refusal("--base=HEAD", ".", "--scene=sea"))
        self.assertIn("--base REV PATH", self.refusal("scenes"))
        for variable, remedy in [("PATH", "install it"), ("TMPDIR", "set TMPDIR")]:
            self.assertIn(remedy, self.refusal("--base=HEAD", ".", env={
                **self.environment, variable: str(self.outside / "missing")}))

    def test_shallow_and_partial_clones_get_a_remedy_and_no_fetch(self):
        self.edit("scenes/river.yaml", "damage: 2", "damage: 4")
        self.commit()
        self.git("config", "uploadpack.allowFilter", "true")
        for name, flag, remedy in [("shallow", "--depth=1", "--unshallow"),
                                   ("partial", "--filter=blob:none", "partial clone")]:
            self.git("clone", flag, self.folder.as_uri(), self.outside / name)
            self.assertIn(remedy, self.refusal("--base=HEAD~", ".", cwd=self.outside / name))

    def test_a_signal_leaves_nothing_behind(self):
        # This git stalls while the copy is being made, until it is told to go on.
        stalled, go_on = self.outside / "stalled", self.outside / "go on"
        self.write("../bin/git", f"""#!/bin/sh
            case "$*" in *cat-file*)
              touch '{stalled}'; until [ -e '{go_on}' ]; do sleep 0.01; done
            esac
            exec '{shutil.which("git")}' "$@"
            """).chmod(0o755)
        path = f"{self.outside / 'bin'}:{os.environ['PATH']}"
        with subprocess.Popen([ANIMBUS, "diff", "--base=HEAD", "."], cwd=self.folder,
                              env={**self.environment, "PATH": path}) as process:
            while not stalled.exists() and process.poll() is None:
                time.sleep(0.01)
            copies = list(self.temporary.iterdir())
            process.terminate()
            go_on.touch()
        self.assertEqual((len(copies), process.returncode), (1, -signal.SIGTERM))
        self.assertEqual(list(self.temporary.iterdir()), [])


class Includes(BaseTest):
    def setUp(self):
        super().setUp()
        self.write("common/players.yaml", PLAYERS)
        self.write("common/all.yaml", "library: true\ninclude: players.yaml")
        for name in ["river", "ford"]:
            self.write(f"scenes/{name}.yaml", "include: ../common/all.yaml\n" + RIVER)
        self.write("scenes/alone.yaml", RIVER)

    def assert_sees_the_library(self, *paths):
        self.edit("common/players.yaml", "damage: 3", "damage: 5")
        for path in paths:
            text = self.animbus("diff", "--base=HEAD", path).stdout
            self.assertRegex(text, r"Edits shared by ford, river\n"
                                   r".*set.damage +3 → 5 +common/players.yaml:2\n\n")
            self.assertEqual(text.count("3 → 5"), 1)

    def test_an_edit_to_a_library_is_shown_once_with_its_scenes(self):
        self.commit()
        self.assert_sees_the_library("scenes", ".", "common/players.yaml", "common")
        self.assertEqual(list(self.statuses("common/players.yaml")), ["ford", "river"])

    def test_a_library_in_a_submodule(self):
        self.git("init", "-q", "common")
        self.commit(self.folder / "common")
        self.commit()
        self.assert_sees_the_library("scenes")

    def test_a_library_that_has_moved_is_no_edit(self):
        self.commit()
        self.git("mv", "common/players.yaml", "players.yaml")
        self.edit("common/all.yaml", "players.yaml", "../players.yaml")
        self.assertEqual(edits_in(self.base("scenes")), set())

    def test_what_git_cannot_hold_is_taken_as_today(self):
        self.write(".gitignore", "/common/all.yaml")
        self.write("common/all.yaml", "library: true\ninclude: ../../players.yaml")
        self.write("../players.yaml", PLAYERS)
        self.commit()
        result = self.animbus("diff", "--base=HEAD", "scenes", "--fail-on=edit")
        self.assertIn("as today on both sides: common/all.yaml, ../players.yaml", result.stderr)


class Controllers(BaseTest):
    SWING = "game/Assets/Clips/DoorSwing.anim"
    LONGER = {("DoorSwing", "length", "0.8", "2")}

    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "samples" / "unity", self.folder / "game")

    def test_clips_metas_and_base_controllers_are_as_they_were(self):
        self.commit()
        self.edit(self.SWING, "m_StopTime: 0.8", "m_StopTime: 2")
        for ending in ["", ".meta"]:
            self.git("mv", self.SWING + ending, "game/Assets/Swing.anim" + ending)
        self.assertEqual(edits_in(self.base("game/Assets/Door.controller")), self.LONGER)
        self.edit("game/Assets/Door.controller", "m_ExitTime: 2", "m_ExitTime: 3")
        edits = edits_in(self.base("game/Assets/Gate.overrideController"))
        self.assertEqual([edit[1:] for edit in edits], [("exit_time", "2", "3")])

    def test_a_controller_that_a_scene_includes(self):
        self.write("door.yaml", "include: game/Assets/Door.controller\nscene: door")
        self.commit()
        self.edit(self.SWING, "m_StopTime: 0.8", "m_StopTime: 2")
        self.assertEqual(edits_in(self.base("door.yaml")), self.LONGER)

    def test_clips_that_git_ignores_are_no_edit(self):
        self.write(".gitignore", "Clips/")
        self.commit()
        self.assertEqual(edits_in(self.base("game")), set())

    def test_a_file_in_git_lfs_is_read_from_its_store(self):
        clip = (self.folder / self.SWING).read_bytes()
        oid = hashlib.sha256(clip).hexdigest()
        self.write(self.SWING, "version https://git-lfs.github.com/spec/v1\n"
                               f"oid sha256:{oid}\nsize {len(clip)}\n")
        self.commit()
        self.write(self.SWING, clip.replace(b"m_StopTime: 0.8", b"m_StopTime: 2"))
        self.assertIn(f"Git LFS has not fetched HEAD:{self.SWING}",
                      self.animbus("diff", "--base=HEAD", "game").stderr)
        self.write(f".git/lfs/objects/{oid[:2]}/{oid[2:4]}/{oid}", clip)
        self.assertEqual(edits_in(self.base("game/Assets/Door.controller")), self.LONGER)
