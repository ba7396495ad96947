"""A Lisp that walks nested lists."""
import operator

SCALE = 22


def read(tokens):
    token = tokens.pop(0)
    if token != "(":
        return int(token) if token.isdigit() else token
    form = []
    while tokens[0] != ")":
        form.append(read(tokens))
    tokens.pop(0)
    return form


class Scope(dict):
    def __init__(self, names=(), values=(), outer=None):
        self.update(zip(names, values))
        self.outer = outer

    def find(self, name):
        return self if name in self else self.outer.find(name)


def evaluate(form, scope):
    if isinstance(form, str):
        return scope.find(form)[form]
    if not isinstance(form, list):
        return form
    head, *rest = form
    if head == "if":
        test, then, otherwise = rest
        return evaluate(then if evaluate(test, scope) else otherwise, scope)
    if head == "define":
        scope[rest[0]] = evaluate(rest[1], scope)
        return None
    if head == "lambda":
        return lambda *values: evaluate(rest[1], Scope(rest[0], values, scope))
    return evaluate(head, scope)(*[evaluate(argument, scope) for argument in rest])


top = Scope("+-<", [operator.add, operator.sub, operator.lt])
for text in "(define fib (lambda (n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2))))))", f"(fib {SCALE})":
    value = evaluate(read(text.replace("(", " ( ").replace(")", " ) ").split()), top)
print(value)
