"""Working something out once in a transaction or a view, since each question or wave may ask for it.

Results are shared, so never change one. A transaction must not ask for what it is itself changing.
"""

from collections.abc import Callable, Sized
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, cast

_MOST_ENTRIES = 500_000


class _Keeper(Protocol):
    @property
    def info(self) -> dict[Any, Any]: ...


Keeper = TypeVar("Keeper", bound=_Keeper)
P = ParamSpec("P")
T = TypeVar("T")
Long = TypeVar("Long", bound=Sized)


def once(
    work_out: Callable[Concatenate[Keeper, P], T], size: Callable[[T], int] | None = None
) -> Callable[Concatenate[Keeper, P], T]:
    """Each result is kept with the first argument. Those that have a `size` are let go once they are many."""

    @wraps(work_out)
    def kept(keeper: Keeper, /, *args: P.args, **kwargs: P.kwargs) -> T:
        results, key = keeper.info.setdefault(work_out, {}), (args, *kwargs.items())
        if key not in results:
            if size and sum(map(size, results.values())) > _MOST_ENTRIES:
                results.clear()
            results[key] = work_out(keeper, *args, **kwargs)
        return cast(T, results[key])

    return kept


def once_while_small(
    work_out: Callable[Concatenate[Keeper, P], Long],
) -> Callable[Concatenate[Keeper, P], Long]:
    """For a result that has an entry for every item."""
    return once(work_out, len)
