# flags: --scratch-files
import os, shutil, tempfile

gone = tempfile.TemporaryDirectory().name
os.mkdir(gone)
print(os.path.getsize(gone) > 0)


def name_of_dropped(**options):
    file = tempfile.NamedTemporaryFile(dir=gone, **options)
    print(os.path.exists(file.name))
    return file.name


print(os.path.exists(name_of_dropped()), os.path.exists(name_of_dropped(delete=False)))

# A name that is used again must outlive the object that first had it.
name = tempfile.NamedTemporaryFile(dir=gone).name
open(name, "w").close()
kept = tempfile.TemporaryDirectory(dir=gone)
print(all(os.path.isdir(kept.name) and os.path.exists(name) for _ in range(20)))
kept.cleanup()
with open(name, "rb") as file:
    print(repr(file).replace(name, "NAME"))
try:
    shutil.copy(name, gone + "/no/")
except OSError as error:
    print(type(error).__name__, str(error).replace(gone, ""))
shutil.rmtree(gone)
