# flags: --allow-dunder * --allow-dunder-attr *
def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as e:
            print(type(e).__name__, e)


group = ExceptionGroup("top", [ValueError(1), ExceptionGroup("in", (TypeError(2), ValueError(3))), KeyError(4)])
group.add_note("noted")
attempt(lambda: group, lambda: str(group), lambda: (group.message, group.exceptions), lambda: group.split(ValueError),
        lambda: group.split((KeyError, TypeError))[0].__notes__, lambda: group.subgroup(lambda e: e.args == (3,)),
        lambda: group.subgroup(OSError), lambda: group.split(Exception)[0] is group, lambda: group.split(int),
        lambda: group.derive([KeyboardInterrupt()]), lambda: BaseExceptionGroup("a", [ValueError()]),
        lambda: ExceptionGroup("a", []), lambda: ExceptionGroup("a", [1]), lambda: ExceptionGroup(1, []),
        lambda: ExceptionGroup("a", {ValueError()}), lambda: ExceptionGroup("a", [SystemExit()]),
        lambda: ExceptionGroup("a"), lambda: ExceptionGroup[ValueError])


class Tagged(ExceptionGroup):
    def derive(self, excs):
        return Tagged(self.message + "!", excs)


attempt(lambda: Tagged("t", [ValueError(), KeyError()]).split(KeyError))


def handle(error, reaction):
    try:
        raise error
    except* ValueError as caught:
        print("caught", repr(caught))
        if reaction == "again":
            raise
        if reaction == "named":
            raise caught
        if reaction == "new":
            raise OSError("new")
    except* KeyError:
        print("key")


for make in (lambda: ValueError(0), lambda: TypeError(0), lambda: group.derive(group.exceptions),
             lambda: ExceptionGroup("v", [ValueError(5)])):
    for reaction in ("none", "again", "named", "new"):
        try:
            handle(make(), reaction)
        except Exception as e:
            print(reaction, repr(e))


def catch(kind):
    try:
        raise ValueError
    except* kind:
        pass


attempt(lambda: catch(ExceptionGroup), lambda: catch(3))
