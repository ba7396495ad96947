# flags: --allow-dunder * --allow-dunder-attr *
import dataclasses, inspect, json


@dataclasses.dataclass(order=True)
class Point:
    x: int

    def norm(self):
        return self.x


generated = {"__init__", "__eq__", "__lt__", "__repr__", "norm"}
print([name for name, _ in inspect.getmembers(Point, inspect.isfunction) if name in generated])
print([name for name, _ in inspect.getmembers(Point(1), inspect.ismethod) if name in generated])
for function in Point.__init__, json.dumps, len, [].append, Point(1).__eq__:
    print(inspect.isfunction(function), inspect.isbuiltin(function), inspect.ismethod(function))
