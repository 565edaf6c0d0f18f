"""Leaves and splits, with the walk and the fold that reach them at any depth."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias, TypeVar

from attrs import field, frozen

from purtree.model.schema import Column, typed
from purtree.model.summaries import Outcome, Summary
from purtree.model.tests import Test, count_branches, suits
from purtree.support.errors import PurtreeError

T = TypeVar("T")


@frozen(weakref_slot=False)
class Leaf:
    """An outcome (a tuple of them for several targets), its evidence, and its rule's name.

    A leaf without a summary, as a person may write one, is certain of its outcome.
    """

    outcome: Outcome = field(eq=typed)
    summary: Summary | None = None
    name: str | None = None

    @property
    def children(self) -> tuple[()]:
        """A leaf has none."""
        return ()


@frozen(eq=False, repr=False, weakref_slot=False)
class Split:
    """A test, and a child for each of its answers.

    `missing` is the index of the child that takes a row without a value. If it is None the
    children's answers are blended by their weights, as in C4.5.
    """

    test: Test
    children: tuple["Node", ...]
    summary: Summary | None = None
    missing: int | None = 0
    name: str | None = None

    @property
    def shares(self) -> tuple[float, ...]:
        """Each child's share of the training weight; equal shares if there is no evidence."""
        weights = [child.summary.weight if child.summary else 0.0 for child in self.children]
        total = sum(weights)
        return tuple(weight / total if total else 1 / len(weights) for weight in weights)

    @property
    def fallback(self) -> int:
        """The one child for a missing value: the stated one, or else the heaviest."""
        if self.missing is not None:
            return self.missing
        shares = self.shares
        return shares.index(max(shares))

    def with_children(self, children: Sequence["Node"]) -> "Split":
        """This split over other children; the very same object if they are the same objects."""
        if all(new is old for new, old in zip(children, self.children, strict=True)):
            return self
        return Split(self.test, tuple(children), self.summary, self.missing, self.name)

    # attrs' own versions of these four recurse, and so fail a few hundred levels down.
    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Split):
            return NotImplemented
        return self is other or _flatten(self) == _flatten(other)

    def __hash__(self) -> int:
        return hash(_flatten(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unflatten, (_flatten(self),)

    def __repr__(self) -> str:
        return f"Split({self.test!r}, <{len(self.children)} children>, missing={self.missing})"


Node: TypeAlias = Leaf | Split


def check_split(split: Split, column: Column) -> None:
    """Refuse a split, made by hand, that does not send each of a column's values to a child."""
    if not suits(split.test, column):
        raise PurtreeError(f"{split.test!r} does not suit {column!r:.200}.")
    size = count_branches(split.test)
    if len(split.children) != size or not 0 <= (split.missing or 0) < size:
        raise PurtreeError(f"{split!r} needs {size} children, of which `missing` names one.")


def descend(
    node: Node, state: T, hand_down: Callable[[Split, T], Iterable[T]]
) -> Iterator[tuple[Node, T]]:
    """Each node, parents first, with a state that `hand_down` derives for a split's children."""
    stack = [(node, state)]
    while stack:
        node, state = stack.pop()
        yield node, state
        if isinstance(node, Split):
            stack += reversed(list(zip(node.children, hand_down(node, state), strict=True)))


def walk(node: Node) -> Iterator[Node]:
    """Each node, parents before children and first children first: the order of a rule file.

    >>> from purtree import Threshold
    >>> root = Split(Threshold("x", 1.0), (Leaf("a"), Leaf("b")))
    >>> [node.outcome for node in walk(root) if isinstance(node, Leaf)]
    ['a', 'b']
    """
    stack = [node]
    while stack:
        yield (node := stack.pop())
        stack += node.children[::-1]


def fold(node: Node, combine: Callable[[Node, list[T]], T]) -> T:
    """Reduce a tree from the leaves up. `combine` gets a node and its children's results.

    >>> from purtree import Threshold
    >>> root = Split(Threshold("x", 1.0), (Leaf("a"), Leaf("b")))
    >>> fold(root, lambda node, sizes: 1 + sum(sizes))
    3
    """
    results: list[T] = []
    for each in reversed(list(walk(node))):
        results.append(combine(each, [results.pop() for _ in each.children]))
    return results[0]


def _flatten(split: Split) -> tuple[Any, ...]:
    return tuple(
        node
        if isinstance(node, Leaf)
        else (node.test, len(node.children), node.summary, node.missing, node.name)
        for node in walk(split)
    )


def _unflatten(entries: tuple[Any, ...]) -> Node:
    built: list[Node] = []
    for entry in reversed(entries):
        if not isinstance(entry, Leaf):
            test, size, *rest = entry
            entry = Split(test, tuple(built.pop() for _ in range(size)), *rest)
        built.append(entry)
    return built[0]
