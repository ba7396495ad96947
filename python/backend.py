"""The build backend: a wheel of capy_executor with the capy command inside. It needs Go and nothing else."""

import base64
import calendar
import gzip
import hashlib
import io
import os
import re
import struct
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
# A source distribution carries the Go module with it.
MODULE = HERE / "go" if (HERE / "go").is_dir() else HERE.parent
# Archives are the same whenever they are built.
TIMESTAMP = (2020, 1, 1, 0, 0, 0)
EXECUTABLES = ("capy", "capy.exe")
# A Mach-O file is a header, and then its load commands.
MACHO_HEADER_SIZE = 32
MACHO_BUILD_VERSION = 0x32
MACHO_PROCESSORS = {0x01000007: "x86_64", 0x0100000C: "arm64"}

Files = dict[str, bytes]


def project(field: str) -> str:
    """Return a field of pyproject.toml. Python 3.10 has no tomllib."""
    values: list[str] = re.findall(rf'^{field} = "(.*)"$', (HERE / "pyproject.toml").read_text(encoding="utf-8"), re.MULTILINE)
    return values[0]


def _stem() -> str:
    return f"capy_executor-{project('version')}"


def _go(*arguments: str, **environment: str) -> str:
    try:
        return subprocess.check_output(
            ["go", *arguments], cwd=MODULE, env={**os.environ, "CGO_ENABLED": "0", **environment}, text=True
        )
    except FileNotFoundError:
        raise SystemExit("Building capy needs Go 1.26 or later on PATH. A released wheel does not.") from None


def build_command(**environment: str) -> Files:
    """Return the capy command under its file name. GOOS and GOARCH choose the platform."""
    with tempfile.TemporaryDirectory() as folder:
        linker_flags = f"-ldflags=-s -w -X main.releaseVersion=v{project('version')}"
        _go("build", "-trimpath", linker_flags, "-o", folder, "./cmd/capy", **environment)
        return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def licences(**environment: str) -> Files:
    """Return capy's licence, and those of what is linked into the command."""
    template = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}"
    modules = set(_go("list", "-deps", "-f", template, "./cmd/capy", **environment).splitlines()) - {""}
    notices = b""
    for module in [f"Go {_go('env', 'GOROOT').strip()}", *sorted(modules)]:
        name, folder = module.split(" ", 1)
        for path in sorted([*Path(folder).glob("LICENSE*"), *Path(folder).glob("NOTICE*")]):
            notices += f"==== {name} ====\n\n".encode() + path.read_bytes() + b"\n"
    return {"LICENSE": (MODULE / "LICENSE").read_bytes(), "THIRD_PARTY_LICENSES": notices}


def _mode(name: str) -> int:
    return 0o755 if name.rpartition("/")[2] in EXECUTABLES else 0o644


def write_zip(path: Path, files: Files) -> None:
    """Write a zip archive, in which the command is executable."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name, TIMESTAMP)
            entry.create_system, entry.external_attr = 3, (0o100000 | _mode(name)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)


def write_tar(path: Path, files: Files) -> None:
    """Write a .tar.gz archive, in which the command is executable."""
    with gzip.GzipFile(path, "wb", mtime=0) as packed, tarfile.open(fileobj=packed, mode="w") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode, entry.mtime = len(data), _mode(name), calendar.timegm(TIMESTAMP)
            archive.addfile(entry, io.BytesIO(data))


def _metadata() -> bytes:
    fields = {"Name": "name", "Version": "version", "Summary": "description", "Requires-Python": "requires-python"}
    return ("Metadata-Version: 2.2\n" + "".join(f"{header}: {project(field)}\n" for header, field in fields.items())).encode()


def package() -> Files:
    """Return the files of capy_executor."""
    paths = sorted([*HERE.glob("capy_executor/*.py"), HERE / "capy_executor/py.typed"])
    return {path.relative_to(HERE).as_posix(): path.read_bytes() for path in paths}


def write_wheel(folder: Path, platforms: str, modules: Files, command: Files, notices: Files) -> str:
    """Write a wheel for the platform tags, which dots separate, and return its name."""
    info = f"{_stem()}.dist-info"
    tags = "".join(f"Tag: py3-none-{platform}\n" for platform in platforms.split("."))
    files = {
        **modules,
        **{f"{_stem()}.data/scripts/{name}": data for name, data in command.items()},
        **{f"{info}/licenses/{name}": data for name, data in notices.items()},
        f"{info}/METADATA": _metadata(),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nGenerator: capy\nRoot-Is-Purelib: false\n{tags}".encode(),
    }
    record = ""
    for name, data in files.items():
        record += f"{name},sha256={base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b'=').decode()},{len(data)}\n"
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    name = f"{_stem()}-py3-none-{platforms}.whl"
    write_zip(folder / name, files)
    return name


def macos_tag(command: Files) -> str:
    """Return the wheel tag for a Mac's command, with the oldest macOS that Go's linker wrote into it."""
    binary = command["capy"]
    _, processor, _, _, count = struct.unpack_from("<5I", binary)
    offset = MACHO_HEADER_SIZE
    for _ in range(count):
        kind, size = struct.unpack_from("<2I", binary, offset)
        if kind == MACHO_BUILD_VERSION:
            _, version = struct.unpack_from("<2I", binary, offset + 8)
            return f"macosx_{version >> 16}_0_{MACHO_PROCESSORS[processor]}"  # pip lists no minor version
        offset += size
    raise SystemExit("The command that Go built does not say which macOS it needs.")


def _local_wheel(folder: str, modules: Files) -> str:
    platform = re.sub(r"[-.]", "_", sysconfig.get_platform())
    command = build_command()
    if platform.startswith("macosx"):  # its version is the one that Python needs
        platform = macos_tag(command)
    return write_wheel(Path(folder), platform, modules, command, licences())


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    """Build a wheel for this machine (PEP 517)."""
    return _local_wheel(wheel_directory, package())


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    """Build a wheel that imports the package from here (PEP 660)."""
    return _local_wheel(wheel_directory, {"capy_executor.pth": f"{HERE}\n".encode()})


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """Build a source distribution, with the Go source of the command (PEP 517)."""
    folders = _go("list", "-deps", "-f", "{{with .Module}}{{if .Main}}{{$.Dir}}{{end}}{{end}}", "./cmd/capy").splitlines()
    sources = {MODULE / name for name in ("go.mod", "go.sum", "LICENSE")}
    for folder in filter(None, folders):
        if Path(folder) == MODULE:
            sources.update(MODULE.glob("*.go"))
        else:  # below it are the files that it embeds
            sources.update(Path(folder).rglob("*"))
    kept = (
        path for path in sorted(sources) if path.is_file() and "testdata" not in path.parts and not path.name.endswith("_test.go")
    )
    files = {f"go/{path.relative_to(MODULE).as_posix()}": path.read_bytes() for path in kept}
    files |= (
        package() | {name: (HERE / name).read_bytes() for name in ("backend.py", "pyproject.toml")} | {"PKG-INFO": _metadata()}
    )
    write_tar(Path(sdist_directory, f"{_stem()}.tar.gz"), {f"{_stem()}/{name}": data for name, data in files.items()})
    return f"{_stem()}.tar.gz"
