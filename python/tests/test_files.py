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

    def test_keys_are_paths_from_the_first_working_directory(self) -> None:
        with CapyExecutor(files={Path("a"): "1"}) as executor:
            executor("import os\nos.chdir('/tmp')")
            executor.files[Path("b")] = "2"
            self.assertEqual((executor.files[Path("a")], executor.files["/work/b"]), (b"1", b"2"))
            for key in "/work", "a/b", 1:
                self.assertNotIn(key, executor.files)

    def test_refusals_give_a_reason_or_a_remedy(self) -> None:
        with self.assertRaisesRegex(InterpreterError, "files=.*mounts="):
            CapyExecutor(["os"])
        with self.assertRaisesRegex(RuntimeError, "write DIRECTORY:/PATH"):
            CapyExecutor(mounts=["data"])
        with CapyExecutor() as executor, self.assertRaisesRegex(InterpreterError, "files={}"):
            executor.files["a"] = ""
