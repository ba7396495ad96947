# flags: --scratch-files
import os

print("/usr/bin" in os.environ["PATH"].split(os.pathsep), os.path.isdir(os.environ["HOME"]))
print(os.path.expandvars("$HOME/a") == os.path.expanduser("~/a"), os.getenv("NO_SUCH_VARIABLE"))
