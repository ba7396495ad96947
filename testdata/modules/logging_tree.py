import io
import logging
import sys
import warnings


def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


logging.basicConfig(stream=sys.stdout, level="INFO", format="%(levelname)-8s %(name)s %(funcName)s:%(lineno)d %(message)s")
logging.debug("hidden")
logging.info("%s of %d", "one", 2)
logging.warning("%(a)s", {"a": 1})
deep = logging.getLogger("a.b.c")
top = logging.getLogger("a")
print(deep.parent, top.parent, top.getChild("b"), deep.parent, top.getChildren(), type(top), logging.getLogger("root"))


def helper():
    deep.error("here")
    deep.error("caller", stacklevel=2)


helper()
out = io.StringIO()
handler = logging.StreamHandler(out)
handler.setFormatter(logging.Formatter("{levelname}|{user}|{message}", style="{", defaults={"user": "-"}))
handler.addFilter(lambda record: "secret" not in record.getMessage())
top.addHandler(handler)
top.propagate = False
top.setLevel(logging.DEBUG)
deep.debug("d", extra={"user": "ann"})
deep.info("secret")
logging.LoggerAdapter(deep, {"user": "bob"}).critical("adapted")
logging.addLevelName(25, "NOTICE")
deep.log(25, "n")
logging.disable(logging.ERROR)
deep.error("off")
logging.disable(logging.NOTSET)
print(out.getvalue(), handler, logging.getLevelName(7), logging.getLevelName("NOTICE"))
attempt(deep.info, "x", extra={"name": 1})
attempt(top.setLevel, "LOUD")
attempt(top.log, "INFO", "x")
for fmt, style in [("plain", "%"), ("plain", "{"), ("{a!x}", "{"), ("$", "$"), ("x", "?")]:
    attempt(logging.Formatter, fmt, style=style)
record = logging.makeLogRecord({"msg": "m", "created": 86400.5, "msecs": 500.0, "name": "n"})
print(logging.Formatter("$asctime $name $message", style="$").format(record), record, list(vars(record)))
attempt(logging.Formatter("%(nope)s").format, record)
logging.basicConfig(stream=sys.stdout, force=True)
logging.error("failed", exc_info=ValueError("why"))
logging.captureWarnings(True)
warnings.warn_explicit("captured", UserWarning, "nowhere.py", 1)
logging.captureWarnings(False)
