#!/usr/bin/env python3
"""Build an archive and a wheel for each platform, and their checksums. The version is that of python/pyproject.toml."""

import argparse
import hashlib
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "python"))

import backend

# The command is static, so one Linux wheel suits both C libraries. A Mac's tag is read from its command.
WHEEL_TAGS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": None,
    "darwin/arm64": None,
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


def build(platform: str, folder: Path) -> list[str]:
    """Write one platform's archive and wheel, and return their names."""
    system, processor = platform.split("/")
    version = backend.project("version")
    command = backend.build_command(GOOS=system, GOARCH=processor)
    notices = backend.licences(GOOS=system, GOARCH=processor)
    suffix, write = ("zip", backend.write_zip) if system == "windows" else ("tar.gz", backend.write_tar)
    archive = f"capy_{version}_{system}_{processor}.{suffix}"
    write(folder / archive, command | notices)
    tags = WHEEL_TAGS[platform] or backend.macos_tag(command)
    return [archive, backend.write_wheel(folder, tags, backend.package(), command, notices)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="example: scripts/release.py --output /tmp/dist linux/amd64")
    parser.add_argument("platforms", nargs="*", metavar="OS/ARCH", help=f"by default all: {', '.join(WHEEL_TAGS)}")
    parser.add_argument("--output", type=Path, default=ROOT / "dist", help="the folder to write to (default: dist)")
    arguments = parser.parse_args()
    if unknown := set(arguments.platforms) - set(WHEEL_TAGS):
        parser.error(f"unknown platform {min(unknown)}; choose from {', '.join(WHEEL_TAGS)}")
    arguments.output.mkdir(parents=True, exist_ok=True)
    checksums = ""
    for platform in arguments.platforms or WHEEL_TAGS:
        for name in build(platform, arguments.output):
            checksums += f"{hashlib.sha256((arguments.output / name).read_bytes()).hexdigest()}  {name}\n"
            print(arguments.output / name, flush=True)
    (arguments.output / "SHA256SUMS").write_bytes(checksums.encode())


if __name__ == "__main__":
    main()
