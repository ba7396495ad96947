def f(x):
    return x['a'] + \
       x['b'] * (3
    + 4
    + 5
    + 6 / 0)
def g(n):
    if n: return g(n-1)
    y = f({'a':1,'b':2})
def h():
    try: g(10)
    except Exception as e:
        e.add_note("a\nb")
        raise ExceptionGroup("x\ny", [e, ExceptionGroup("in", [ValueError(1), SyntaxError("bad", ("f.py",1,3,"  a = b c\n",1,6))]), ExceptionGroup("last", [KeyError(i) for i in range(17)])]) from KeyError(2)
try:
    h(
      )
except Exception:
    print((1)  +  ("é字" [ 5 ]))
