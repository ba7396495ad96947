# flags: --scratch-files
import glob, os, shutil, tempfile
from pathlib import Path

def show(f, *args, **options):
    try:
        print(repr(f(*args, **options)))
    except OSError as e:
        print(type(e).__name__, e)

def tree():
    print(sorted(map(str, Path().rglob("*"))))

before, top = os.getcwd(), os.path.realpath(tempfile.mkdtemp())
os.chdir(top)
os.makedirs("a/b/c/")
for name in "x.txt", "a/y.txt", "a/.hidden", "a/b/z.py":
    Path(name).write_text(name)
os.symlink("a/b", "short"), os.symlink("loop", "loop"), os.symlink("made", "dangling"), os.link("x.txt", "twin")
for pattern in "*", "*/", "a/*", "a/.*", "**", "**/", "**/*.py", "a/**", "*/*/c", "[xt]*", "x.txt", "none/*", "./a/../*.txt":
    print(pattern, sorted(glob.glob(pattern)), sorted(glob.glob(pattern, recursive=True)), sorted(map(str, Path().glob(pattern))))
print(sorted(glob.glob("*", root_dir="a", include_hidden=True)), glob.escape("a[*"), glob.glob(top + "/x*") == [top + "/x.txt"])
print(sorted((d, sorted(b), sorted(l)) for d, b, l in os.walk(".")), [d for d, _, _ in os.walk("a", topdown=False)])
print(sorted((str(d), sorted(b), sorted(l)) for d, b, l in Path().walk()))
with os.scandir("a") as entries:
    print(sorted((e.name, e.path, e.is_dir(), e.is_file(), os.fspath(e)) for e in entries))
print(os.stat("twin").st_nlink, os.path.samefile("twin", "x.txt"), os.listdir(b"a/b/c"), os.path.relpath(Path("short/../y.txt").resolve()))
for name in "a", "none", "x.txt", "loop", "short", "x.txt/a":
    for f in os.mkdir, os.rmdir, os.readlink, lambda n: sorted(os.listdir(n)), lambda n: Path(n).read_text():
        show(f, name)
show(os.remove, "a")
for old, new in ("a", "a/b/d"), ("x.txt", "a"), ("a", "x.txt"), ("none", "y"), ("a/b/c", "a/b"), ("x.txt", "twin"), ("twin", "a/y.txt"):
    show(os.rename, old, new)
Path("dangling").write_text("through"), os.utime("made", (1, 2.5)), os.chmod("made", 0o640)
show(shutil.copy2, "made", "a")
print(os.path.getmtime("a/made"), oct(os.stat("a/made").st_mode), os.path.getsize("a/made"), os.stat("made")[6:9:2])
show(shutil.copyfile, "made", "dangling"), show(shutil.copytree, "a", "a"), show(shutil.rmtree, "short"), show(shutil.rmtree, "none")
show(shutil.copytree, "a", "new/a", ignore=shutil.ignore_patterns("*.py", ".*"))
show(shutil.move, "x.txt", "new"), show(shutil.move, "a", "new"), show(shutil.move, "none", "new"), show(shutil.move, "a", "a/b")
os.renames("new/a/made", "p/q/r"), Path("p/t/u").mkdir(parents=True), Path("p/v").touch(), os.removedirs("p/t/u")
print(Path("p").copy("p2"), Path("made").copy_into("p2"), Path("p2").move_into("new"))
tree()
shutil.rmtree("a"), Path("none").unlink(missing_ok=True), os.truncate("made", 2)
tree()
os.chdir(before), shutil.rmtree(top)
print(os.path.exists(top))
