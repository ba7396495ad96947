# A class that CPython writes in Python works, and takes attributes, without being subclassed.
import abc
import asyncio
import contextlib
import enum
import typing
from html.parser import HTMLParser

parser = HTMLParser(convert_charrefs=False)
parser.handle_data = print
parser.feed("<a href=x>text &amp; more</a>")
print(parser.lasttag, parser.get_starttag_text(), parser.getpos())
parser.reset()
parser.feed("after a reset")
parser.close()
print(parser.convert_charrefs)

for made in (
    parser,
    abc.abstractproperty(),
    asyncio.Runner(),
    asyncio.Timeout(None),
    contextlib.redirect_stdout(None),
    contextlib.redirect_stderr(None),
    enum.property(),
    typing.NewType("Id", int),
):
    made.note = 1
    print(type(made).__name__, made.note, vars(made)["note"])
