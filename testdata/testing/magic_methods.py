# flags: --allow-dunder=* --allow-dunder-attr=*
from unittest.mock import MagicMock, Mock, call, patch

m = MagicMock()
m.__iter__.return_value = [1, 2]
m.__getitem__.side_effect = {"a": 1}.__getitem__
m.__enter__.return_value.read.return_value = "text"
m.__str__.return_value = "shown"
with m as f:
    print(list(m), list(m), m["a"], f.read(), str(m))
print(m.mock_calls[0] == call.__enter__(), call.__getitem__("a") in m.mock_calls)
del m.__len__
print(hasattr(m, "__len__"))
m.mock_add_spec(["__len__"])
print(len(m), hasattr(m, "__int__"))
plain = Mock()
plain.__len__ = lambda self: 4
plain.__int__ = Mock(return_value=5)
plain.__class__ = dict
print(len(plain), plain.__len__(), int(plain), isinstance(plain, dict), hasattr(Mock(), "__len__"))


class Heavy:
    def __init__(self):
        raise OSError


with patch.object(Heavy, "__init__", return_value=None) as init:
    Heavy()
print(init.mock_calls)
