"""The build backend."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import backend


class MacWheel(unittest.TestCase):
    def test_tag_is_the_macos_that_go_needs(self):
        with tempfile.TemporaryDirectory() as folder:
            # An empty program stands in for the command, which is slow to cross-compile.
            Path(folder, "capy.go").write_text("package main\nfunc main() {}\n")
            environment = {**os.environ, "GOOS": "darwin", "GOARCH": "arm64", "CGO_ENABLED": "0"}
            subprocess.run(["go", "build", "capy.go"], cwd=folder, env=environment, check=True)
            with (
                mock.patch.dict(os.environ, environment),
                mock.patch("sysconfig.get_platform", return_value="macosx-10.13-universal2"),
                mock.patch("backend.build_command", return_value={"capy": Path(folder, "capy").read_bytes()}),
                mock.patch("backend.licences", return_value={}),
            ):
                name = backend.build_wheel(folder)
        major, processor = re.fullmatch(r".*-macosx_(\d+)_0_(\w+)\.whl", name).groups()
        self.assertIn(int(major), range(12, 100))
        self.assertEqual(processor, "arm64")
