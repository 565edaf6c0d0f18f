"""Functions that wait for the argument that they lack, with types that say so."""

import inspect
from collections.abc import Callable
from functools import partial, wraps
from typing import Any, ParamSpec, Protocol, TypeVar, overload

from purtree.support.errors import suggest

P = ParamSpec("P")
S = TypeVar("S", contravariant=True)
R = TypeVar("R", covariant=True)


class Curried(Protocol[S, P, R]):
    """Given its subject, it gives its result. Given all the rest, it waits for its subject."""

    @overload
    def __call__(self, subject: S, /, *args: P.args, **options: P.kwargs) -> R: ...
    @overload
    def __call__(self, *args: P.args, **options: P.kwargs) -> Callable[[S], R]: ...


class CurriedOnRows(Protocol[S, P, R]):
    """Like `Curried`, for a function of a tree and rows: either of the two may come last."""

    @overload
    def __call__(self, subject: S, rows: Any, /, *args: P.args, **options: P.kwargs) -> R: ...
    @overload
    def __call__(self, subject: S, /, *args: P.args, **options: P.kwargs) -> Callable[[Any], R]: ...
    @overload
    def __call__(self, rows: Any, /, *args: P.args, **options: P.kwargs) -> Callable[[S], R]: ...
    @overload
    def __call__(self, **options: Any) -> Callable[[S], R]: ...


def waiting(
    function: Callable[..., Any], comes_later: Callable[[object], bool], module: str
) -> Callable[..., Any]:
    """Unlike `toolz.curry`, this decides by the signature, so it never hides a `TypeError`.

    If the first argument given is one that `comes_later`, it is the subject that is lacking.
    """
    parameters = inspect.signature(function).parameters
    positional = [each for each in parameters.values() if each.kind <= each.POSITIONAL_OR_KEYWORD]
    needed = [each.name for each in positional if each.default is each.empty]
    takes_any = any(each.kind == each.VAR_KEYWORD for each in parameters.values())

    @wraps(function)
    def curried(*args: Any, **options: Any) -> Any:
        for name in () if takes_any else options.keys() - parameters.keys():
            hint = suggest(name, parameters)
            raise TypeError(f"{function.__name__}() has no option {name!r}.{hint}")
        if 0 < len(args) < len(positional) and comes_later(args[0]):
            return partial(_subject_first, curried, args, options)
        if options.keys() >= set(needed[len(args) :]):
            return function(*args, **options)
        return partial(curried, *args, **options)

    curried.__module__ = module  # Where pickle will look for it.
    return curried


def _subject_first(function: Callable[..., R], args: Any, options: Any, subject: object) -> R:
    return function(subject, *args, **options)
