"""All of purtree for `toolz.pipe`, as `toolz.curried` is all of toolz.

A function that lacks a positional argument waits for it. In a pipe, the value takes the first
place, so give the other arguments by name.

>>> from purtree.curried import dataset, grow, id3, pipe, prune
>>> table = {"sky": ["sun", "sun", "rain"], "play": ["yes", "yes", "no"]}
>>> pipe(table, dataset(target="play"), grow(recipe=id3()), prune(alpha=10))
<Tree for play: 1 leaf, depth 0>
>>> prune(alpah=10)
Traceback (most recent call last):
TypeError: prune() has no option 'alpah'. Did you mean 'alpha'?
"""

import inspect
from collections.abc import Callable
from functools import cache, partial, wraps
from typing import TYPE_CHECKING, Any

from toolz import pipe

import purtree
from purtree.support.errors import suggest

if TYPE_CHECKING:  # The classes keep their types. No type says "waits for what it lacks".
    from purtree import *  # noqa: F403
    from purtree import Dataset, Recipe  # noqa: F401
    from purtree.support.errors import DataError, PurtreeError, RuleError  # noqa: F401

_PUBLIC = {name: getattr(purtree, name) for name in purtree.__all__}

__all__ = ["pipe"]
__all__ += list(_PUBLIC)


def __getattr__(name: str) -> Callable[..., Any]:
    if name not in _PUBLIC:
        raise AttributeError(f"purtree.curried has no {name!r}.{suggest(name, _PUBLIC)}")
    return _curried(_PUBLIC[name]) if inspect.isfunction(_PUBLIC[name]) else _PUBLIC[name]


def __dir__() -> list[str]:
    return __all__


@cache
def _curried(function: Callable[..., Any]) -> Callable[..., Any]:
    """Unlike `toolz.curry`, this decides by the signature, so it never hides a `TypeError`."""
    parameters = inspect.signature(function).parameters
    kinds = {each.kind for each in parameters.values()}
    needed = [
        name
        for name, each in parameters.items()
        if each.kind <= each.POSITIONAL_OR_KEYWORD and each.default is each.empty
    ]

    @wraps(function)
    def curried(*args: Any, **options: Any) -> Any:
        if inspect.Parameter.VAR_KEYWORD not in kinds:
            for name in options.keys() - parameters.keys():
                hint = suggest(name, parameters)
                raise TypeError(f"{function.__name__}() has no option {name!r}.{hint}")
        if options.keys() >= set(needed[len(args) :]):
            return function(*args, **options)
        return partial(curried, *args, **options)

    curried.__module__ = __name__  # Where pickle will look for it.
    return curried
