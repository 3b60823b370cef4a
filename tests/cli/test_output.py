"""Where results go, and when they have colour."""

import os
import pty
import resource
import signal
import stat
import subprocess
import time
import unittest

from lint_scenes import CLEAN, WITH_ERROR
from support import ANIMBUS, ScratchTest, animbus


class OutputFile(ScratchTest):
    @classmethod
    def setUpClass(cls):
        cls.text = animbus("explain").stdout

    def test_replaces_the_file_and_keeps_its_mode(self):
        out = self.write("out", "old")
        out.chmod(0o640)
        self.assertEqual(self.animbus("explain", "-o", "out").stdout, "")
        self.assertEqual((out.read_text(), stat.S_IMODE(out.stat().st_mode)), (self.text, 0o640))
        self.assertEqual(os.listdir(self.folder), ["out"])

    def test_follows_links_even_to_nothing(self):
        (self.folder / "sub").mkdir()
        (self.folder / "link").symlink_to("sub/next")
        (self.folder / "sub/next").symlink_to("real")
        self.animbus("explain", "-o", "link")
        self.assertTrue((self.folder / "link").is_symlink())
        self.assertEqual((self.folder / "sub/real").read_text(), self.text)

    def test_writes_straight_to_a_pipe(self):
        os.mkfifo(self.folder / "pipe")
        with subprocess.Popen([ANIMBUS, "explain", "-o", self.folder / "pipe"]):
            self.assertEqual((self.folder / "pipe").read_text(), self.text)
        self.assertTrue((self.folder / "pipe").is_fifo())

    def test_dev_stdout_appends_to_a_redirected_file(self):
        log = self.write("log", "first\n")
        with log.open("a") as stream:
            self.animbus("explain", "-o", "/dev/stdout", stdout=stream)
        self.assertEqual(log.read_text(), "first\n" + self.text)

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_a_full_disk_is_a_failure(self):
        self.assertIn("No space left", self.animbus("explain", "-o", "/dev/full", status=2).stderr)
        with open("/dev/full", "w") as full:
            result = self.animbus("--version", stdout=full, status=2)
        self.assertIn("cannot write standard output", result.stderr)

    def test_a_failed_write_keeps_the_old_file(self):
        out = self.write("out", "old")
        self.animbus("explain", "-o", "out", status=2,
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
        self.assertEqual((os.listdir(self.folder), out.read_text()), (["out"], "old"))

    def test_a_signal_leaves_nothing_behind(self):
        out = self.write("out", "old")
        for number in (signal.SIGINT, signal.SIGTERM):
            with subprocess.Popen(
                    [ANIMBUS, "lint", "-", "-o", out], stdin=subprocess.PIPE,
                    preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
                while len(os.listdir(self.folder)) < 2 and process.poll() is None:
                    time.sleep(0.005)
                process.send_signal(number)
                self.assertEqual(process.wait(), -number)
            self.assertEqual((os.listdir(self.folder), out.read_text()), (["out"], "old"))

    def test_messages_stay_out_of_the_file_when_standard_error_is_closed(self):
        self.write("a.yaml", WITH_ERROR)
        self.write("b.yaml", CLEAN)
        self.animbus("sim", ".", "--format", "csv", "-o", "out", status=1,
                     preexec_fn=lambda: os.close(2))
        self.assertNotIn("bwo", (self.folder / "out").read_text())

    def test_a_closed_pipe_ends_it_quietly(self):
        for disposition in (signal.SIG_DFL, signal.SIG_IGN):
            reader, writer = os.pipe()
            os.close(reader)
            result = self.animbus("explain", stdout=writer, status=-signal.SIGPIPE,
                                  preexec_fn=lambda: signal.signal(signal.SIGPIPE, disposition))
            os.close(writer)
            self.assertEqual(result.stderr, "")


class Colour(ScratchTest):
    def on_terminal(self, *flags, **environment):
        main, side = pty.openpty()
        self.animbus("lint", "-", *flags, input=WITH_ERROR, stdout=side, status=1,
                     env={"TERM": "xterm", **environment})
        shown = os.read(main, 4096)
        os.close(main)
        os.close(side)
        return b"\x1b[" in shown

    def test_terminal(self):
        self.assertTrue(self.on_terminal())
        self.assertTrue(self.on_terminal(NO_COLOR=""))
        self.assertTrue(self.on_terminal("--color", "always", NO_COLOR="1"))
        self.assertFalse(self.on_terminal(NO_COLOR="1"))
        self.assertFalse(self.on_terminal(TERM="dumb"))
        self.assertFalse(self.on_terminal("--color=never"))

    def test_pipe(self):
        self.assertNotIn("\x1b", self.animbus("explain").stdout)
        self.assertIn("\x1b", self.animbus("--color", "always", "explain").stdout)
