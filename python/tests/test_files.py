"""The files of a CapyExecutor."""

import tempfile
import unittest
from pathlib import Path

from capy_executor import CapyExecutor, InterpreterError


class FilesTest(unittest.TestCase):
    def test_files_last_across_steps_and_come_back(self) -> None:
        with CapyExecutor(files={"in/a.txt": "é", "b": b"\xff"}) as executor:
            self.assertIn("pathlib", executor.authorized_imports)
            executor("out = open('out', 'wb')\nout.write(open('b', 'rb').read())")
            executor.files["c"] = "!"
            executor("out.write((open('in/a.txt').read() + open('c').read()).encode())")
            self.assertEqual(executor.files["out"], b"\xff\xc3\xa9!")
            self.assertEqual(list(executor.files), ["/work/b", "/work/c", "/work/in/a.txt", "/work/out"])
            self.assertNotIn("absent", executor.files)

    def test_a_mount_is_read_only(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a").write_text("host")
            with CapyExecutor(mounts=[f"{folder}:/data"]) as executor:
                self.assertEqual(executor("open('/data/a').read()").output, "host")
                with self.assertRaisesRegex(InterpreterError, "Read-only"):
                    executor("open('/data/a', 'w')")

    def test_there_are_none_without_a_grant(self) -> None:
        with CapyExecutor() as executor:
            with self.assertRaisesRegex(InterpreterError, "Forbidden function evaluation: 'open'"):
                executor("open('a')")
            with self.assertRaisesRegex(InterpreterError, "grants no files"):
                executor.files["a"] = ""
