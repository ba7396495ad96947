# Prints the names in RECORDED that capy lacks. An absent class is listed only under its module.
import hashlib

UNNAMED = {type(x).__name__: type(x) for x in ({}.keys(), {}.items(), {}.values(), hashlib.sha1())}
owners = {}


def find(owner, name):
    try:
        return eval(name, {}) if owner == "builtins" else getattr(owners[owner], name)
    except (AttributeError, NameError, NotImplementedError):
        return find


for line in RECORDED.splitlines():
    owner, *names = line.split()
    parent, _, last = owner.rpartition(".")
    if owner in MODULES.split():
        owners[owner] = __import__(owner, fromlist=["*"])
    elif owner != "builtins":
        owners[owner] = find(parent, last) if parent else UNNAMED[owner]
    if owners.get(owner) is not find:
        listed = dir(owners[owner]) if isinstance(owners.get(owner), type) else []
        if absent := [name for name in names if name not in listed and find(owner, name) is find]:
            print(owner, *absent)
