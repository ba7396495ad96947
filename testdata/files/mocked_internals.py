# flags: --scratch-files
# Which functions call a mock of which. Each line has the mocks that change what an operation does.
import csv, datetime, glob, io, json, logging, os, shutil, tempfile, uuid
import xml.etree.ElementTree as ET
from pathlib import Path
from unittest.mock import mock_open, patch

operations = {
    "getsize": lambda: os.path.getsize("a"),
    "isfile": lambda: os.path.isfile("a"),
    "abspath": lambda: os.path.abspath("a").endswith("/a"),
    "basename": lambda: os.path.basename("d/x"),
    "makedirs": lambda: os.makedirs("n/m", exist_ok=True),
    "renames": lambda: os.renames("a", "n/b"),
    "walk": lambda: list(os.walk("d")),
    "copy": lambda: shutil.copy("a", "b"),
    "copytree": lambda: shutil.copytree("d", "n"),
    "move": lambda: shutil.move("a", "b"),
    "rmtree": lambda: shutil.rmtree("d"),
    "glob": lambda: sorted(glob.glob("d/*")),
    "iterdir": lambda: sorted(map(str, Path("d").iterdir())),
    "rglob": lambda: list(map(str, Path("d").rglob("y"))),
    "Path.mkdir": lambda: Path("n/m").mkdir(parents=True, exist_ok=True),
    "Path.touch": lambda: Path("b").touch(),
    "Path.unlink": lambda: Path("a").unlink(missing_ok=True),
    "Path.replace": lambda: Path("a").replace("b").name,
    "mkdtemp": lambda: os.rmdir(tempfile.mkdtemp(dir=".")),
    "parse": lambda: ET.parse("a").getroot().tag,
    "write": lambda: ET.ElementTree(ET.Element("a")).write("b"),
    "FileHandler": lambda: logging.FileHandler("b").close(),
    "load": lambda: json.load(io.StringIO("1")),
    "DictReader": lambda: list(csv.DictReader(["a", "1"])),
    "DictWriter": lambda: csv.DictWriter(io.StringIO(), ["a"]).writeheader(),
    "today": lambda: datetime.date.today().year > 2000,
    "uuid4": lambda: uuid.uuid4().version,
}
failing = """builtins.open os.stat os.listdir os.scandir os.walk os.mkdir os.makedirs os.remove os.unlink os.rename os.getcwd
os.urandom json.loads csv.reader csv.writer time.time""".split()
mocks = [(name, {"side_effect": PermissionError}) for name in failing]
mocks += [(f"os.path.{name}", {"return_value": answer}) for name in ("exists", "isfile", "isdir") for answer in (True, False)]
before, top = os.getcwd(), tempfile.mkdtemp()


def outcome(operation, target, options):
    os.chdir(tempfile.mkdtemp(dir=top))
    os.makedirs("d/s")
    for name in "a", "d/x", "d/s/y":
        Path(name).write_text("<a/>")
    with patch(target, **options):
        try:
            result = repr(operation())
        except Exception as error:
            result = type(error).__name__
    return result, len(list(Path().rglob("*")))


for title, operation in operations.items():
    plain = outcome(operation, "os.getpid", {})
    print(title, plain)
    for target, options in mocks:
        if (mocked := outcome(operation, target, options)) != plain:
            print("   ", target, options.get("return_value", "fails"), mocked)

with patch("json.loads") as loads, patch("csv.writer") as writer, patch("builtins.open", mock_open()) as opened:
    json.load(io.StringIO("1"), parse_int=str, extra=2)
    csv.DictWriter(None, ["a"], delimiter=";").writerows([{"a": 1}, {"a": 2}])
    ET.ElementTree(ET.Element("a")).write("b")
print(loads.call_args, writer.call_args, opened.call_args, [list(row) for row in writer().writerows.call_args.args[0]])
with patch("os.urandom", lambda size: b"\1" * size), patch("time.time", return_value=86400 * 400):
    print(uuid.uuid4(), datetime.date.today().year)
with patch("os.path.join", return_value="joined"):
    print(Path("a"), glob.glob("d/x*"))
os.chdir(before)
shutil.rmtree(top)
