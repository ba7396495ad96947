def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as e:
            print(type(e).__name__, e)


from typing import *
import collections.abc

T, K = TypeVar("T"), TypeVar("K", int, str, covariant=True)
P, Ts = ParamSpec("P"), TypeVarTuple("Ts")
for hint in (list[int], dict[str, list[T]], tuple[()], tuple[int, ...], list[None], list[type(None)], int | None, int | str | int,
             list[int] | None, List, List[int], List[None], List["X"], Dict[K, T], Tuple[()], Tuple[int, ...], Optional[int],
             Optional["X"], Union[int, Union[str, None]], Union[int], Callable, Callable[[int, str], None], Callable[..., T],
             Callable[[], Any], Callable[P, T], Callable[Concatenate[int, P], T], Literal[1, "a", 1, True, None],
             Annotated[int, "m", int], Annotated[Annotated[T, 1], 2], ClassVar[int], Final[int], Type[int], Generator[int],
             Iterable[int], DefaultDict[str, int], Pattern[str], Any, NoReturn, Self, T, K, P, P.args, Ts, Tuple[*Ts],
             tuple[*Ts], tuple[*tuple[int, ...]], Unpack[Ts], T | None, List[int] | "X", IO[str], TextIO, AnyStr, Required[int],
             TypeGuard[int], Generic, Generic[T], collections.abc.Callable[[T], int], SupportsAbs[int], NoDefault):
    print(hint, get_origin(hint), get_args(hint))
attempt(lambda: dict[K, list[T]][str, int], lambda: Dict[K, T][str, "V"], lambda: (T | None)[int], lambda: Tuple[T, *Ts][int, str, bytes],
        lambda: Callable[P, T][[int, str], int], lambda: Callable[Concatenate[int, P], T][[str], int], lambda: Annotated[T, 1][int],
        lambda: list[int][int], lambda: list[T][int, int], lambda: List[int, int], lambda: Dict[int], lambda: List[int][int],
        lambda: Optional[int, str], lambda: Union[()], lambda: Callable[int], lambda: Annotated[int], lambda: Any[int],
        lambda: Self[int], lambda: List[Optional], lambda: List[ClassVar[int]], lambda: int | "X", lambda: int | 1, lambda: None | None,
        List, List[int], list[int], Any, Union, Optional, lambda: Deque[int]([1]), lambda: dict[str, int].fromkeys("a"),
        lambda: isinstance([], List), lambda: isinstance([], List[int]), lambda: isinstance([], list[int]), lambda: isinstance(1, Any),
        lambda: isinstance(None, Optional[int]), lambda: isinstance(1, str | bytes), lambda: issubclass(bool, int | str),
        lambda: isinstance(len, Callable), lambda: isinstance({}, Mapping), lambda: issubclass(List, Sequence),
        lambda: isinstance(1, Literal[1]), lambda: isinstance(int | str, Union), lambda: isinstance(1, T),
        lambda: (List[int] == List[int], List[int] == list[int], (int | str) == Union[str, int], Literal[1, 2] == Literal[2, 1], Literal[0] == Literal[False]),
        lambda: len({List[int], List[int], list[int], list[int], int | str, str | int}),
        lambda: TypeVar("T", int), lambda: TypeVar("T", int, str, bound=int), lambda: TypeVar("T", covariant=True, contravariant=True),
        lambda: TypeVar(1), lambda: cast(int, "a"), lambda: assert_never(1), lambda: NewType("Id", int), lambda: NewType("Id", int)(3))

type Pair[A, B = int] = tuple[A, B]
type Json = dict[str, Json] | int
attempt(lambda: (Pair, Pair[int, str], Json | None, int | Json, type(Json)), lambda: Json[int])


@overload
def f(x: int) -> int: ...
try:
    f(1)
except NotImplementedError as e:
    print(str(e).partition(".")[0])
@overload
def f(x: str) -> str: ...
def f(x: "list[int] | None", y: Annotated["Later", 1] = None, *z: Optional["Dict[str, Tuple[int, ...]]"]) -> None: return x
attempt(lambda: f(1), lambda: len(get_overloads(f)), lambda: get_type_hints(f))
class Later:
    a: int
    b: "ClassVar[Callable[[int], Literal['a', -1]]]"
class Last(Later):
    c: list["Last"]
attempt(lambda: get_type_hints(f), lambda: get_type_hints(f, include_extras=True)["y"], lambda: get_type_hints(Last),
        lambda: get_type_hints(len), lambda: get_type_hints(1), lambda: get_type_hints(lambda x: x))
