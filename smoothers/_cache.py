"""Results kept by their arguments, for as long as the object that they are about."""

import functools
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, Self, TypeVar, cast, overload

from cachetools import LRUCache

from smoothers._pauses import pause

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
_RESULTS = "_cached_results"
_LOCK = Lock()


class cached_property(functools.cached_property[T]):
    """As the standard library's, without its lock.

    Python 3.11 shares one lock among all instances, so that one thread's slow fit holds up every
    other thread's, whatever its sample.

    Parameters
    ----------
    func : callable
        The method whose result to keep.
    """

    @overload
    def __get__(self, instance: None, owner: type | None = None) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type | None = None) -> T: ...
    def __get__(self, instance: object, owner: type | None = None) -> Self | T:
        if instance is None:
            return self
        return vars(instance).setdefault(str(self.attrname), self.func(instance))


def cached(size: int | Callable[[Any], int] = 24) -> Callable[[F], F]:
    """Keep a function's newest results, by all of its arguments.

    The results are stored on the first argument, such as a sample, and so go when it does.
    The other arguments must be hashable.

    Parameters
    ----------
    size : int or callable
        How many results to keep, or a function of the first argument that says how many.

    Returns
    -------
    callable
        A decorator.

    Examples
    --------
    >>> from smoothers import Sample
    >>> @cached()
    ... def rows_above(sample, y):
    ...     return sample.y > y
    >>> sample = Sample([1, 2, 3], [5, 6, 7])
    >>> rows_above(sample, 5) is rows_above(sample, 5)
    True
    """

    def decorate(function: F) -> F:
        @functools.wraps(function)
        def with_cache(owner: Any, /, *args: Hashable, **named: Hashable) -> Any:
            key = args, tuple(named.items())
            with _LOCK:
                every = vars(owner).setdefault(_RESULTS, {})
                if with_cache not in every:
                    every[with_cache] = LRUCache(size(owner) if callable(size) else size)
                results = every[with_cache]
                if key in results:
                    return results[key]
            pause()
            result = function(owner, *args, **named)
            with _LOCK:
                return results.setdefault(key, result)

        return cast(F, with_cache)

    return decorate


def has_result(function: Callable[..., Any], owner: Any, *args: Hashable) -> bool:
    """Whether a cached function would answer this call at once."""
    return (args, ()) in vars(owner).get(_RESULTS, {}).get(function, ())


def state_without_caches(owner: Any) -> dict[str, Any]:
    """For `__getstate__`: a copy or a pickle leaves out whatever can be worked out again."""
    return {
        name: value
        for name, value in vars(owner).items()
        if name != _RESULTS and not isinstance(getattr(type(owner), name, None), cached_property)
    }
