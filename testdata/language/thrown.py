# flags: --allow-dunder * --allow-dunder-attr *

def show(case):
    try:
        print(case.__name__, case())
    except BaseException as e:
        print(case.__name__, "raised", type(e).__name__, e)


def reporter():
    try:
        yield
    except BaseException as e:
        print(" context:", repr(e.__context__))


def started(generator):
    next(generator)
    return generator


def handling(inner):
    try:
        raise OSError("own")
    except OSError:
        try:
            yield from inner
        except KeyError as e:
            print(" outer context:", repr(e.__context__))


@show
def caller_is_no_context():
    try:
        raise ValueError("caller")
    except ValueError:
        started(reporter()).throw(KeyError())


@show
def nor_before_the_start():
    try:
        try:
            raise ValueError("caller")
        except ValueError:
            reporter().throw(KeyError())
    except KeyError as e:
        return e.__context__


@show
def generator_is_the_context_of_an_old_exception():
    try:
        raise KeyError
    except KeyError as e:
        started(handling([1])).throw(e)


@show
def delegate_does_not_see_it():
    started(handling(reporter())).throw(KeyError())


@show
def it_is_still_handled_after_a_delegate_yields():
    def inner():
        try:
            yield
        except KeyError:
            yield

    generator = started(handling(inner()))
    generator.throw(KeyError())
    generator.throw(KeyError())


@show
def close_has_the_caller_as_context():
    try:
        raise ValueError("caller")
    except ValueError:
        started(reporter()).close()


@show
def first_send_of_a_step():
    async def numbers():
        yield 1

    numbers().__anext__().send(5)


@show
def group_round_a_naked_exception():
    try:
        raise ValueError
    except* ValueError as group:
        is_traced = group.__traceback__ is not None
    return is_traced


@show
def names_of_errors():
    class Closed:
        def __getattr__(self, name):
            raise AttributeError("no")

    names = []
    for attempt in range(2):
        try:
            later if attempt else Closed().field
        except (AttributeError, NameError) as e:
            names.append(e.name)
    later = names
    return later
