"""A tree: a schema and a root."""

from collections.abc import Iterable, Mapping
from itertools import count
from typing import TypeAlias

from attrs import field, frozen

from purtree.model.nodes import Leaf, Node, Split, fold, walk
from purtree.model.schema import Schema, Value
from purtree.model.summaries import LOSSES, Loss
from purtree.support.errors import PurtreeError, check_choice
from purtree.support.memo import once_each

Directions: TypeAlias = tuple[tuple[str, int], ...]
"""Inputs, each with +1 if the answer may only rise with it, or -1 if it may only fall."""


def default_loss(schema: Schema) -> Loss:
    """The loss of a tree that names none."""
    return LOSSES[schema.task][0]


def check_loss(schema: Schema, loss: Loss) -> None:
    """Refuse a loss that does not suit the targets."""
    check_choice(f"For {schema.task}, loss", loss, LOSSES[schema.task])


def directions(
    schema: Schema, monotonic: Mapping[str, int] | Iterable[tuple[str, int]]
) -> Directions:
    """Monotonic constraints in the schema's order, if they suit it."""
    try:
        signs = dict(monotonic)
    except (TypeError, ValueError):
        message = f'Give each input a direction, as in {{"age": +1}}, not {monotonic!r}.'
        raise PurtreeError(message) from None
    for name, sign in signs.items():
        check_choice(f"monotonic[{name!r}]", sign, (1, -1))
        if schema[name].kind == "category" and len(schema[name].levels) > 2:
            raise PurtreeError(f"The categories of {name!r} have no order. Declare them ordered.")
    target, *others = schema.targets
    if signs and target.categorical and (others or len(target.levels) > 2):
        raise PurtreeError("Only a number, or one target of two classes, can rise or fall.")
    return tuple((name, int(signs[name])) for name in sorted(signs, key=schema.index))


@frozen(repr=False)
class Tree:
    """A decision tree, as a value. `loss` is the impurity that it was grown with.

    `monotonic` names the inputs with which its answer only rises (+1) or only falls (-1).

    >>> from purtree import Column, Threshold
    >>> schema = Schema([Column("age")], [Column("adult", "category", ("no", "yes"))])
    >>> Tree(schema, Split(Threshold("age", 17.5), (Leaf("no"), Leaf("yes"))))
    <Tree for adult: 2 leaves, depth 1>
    """

    schema: Schema
    root: Node
    loss: Loss = field()
    monotonic: Directions = ()

    @loss.default
    def _default_loss(self) -> Loss:
        return default_loss(self.schema)

    def __attrs_post_init__(self) -> None:
        check_loss(self.schema, self.loss)
        object.__setattr__(self, "monotonic", directions(self.schema, self.monotonic or ()))
        if self.monotonic and self.blends:
            raise PurtreeError(
                "A monotonic tree cannot blend its branches, as a blend may reverse their order. "
                "Give missing values one branch, as pin_missing does."
            )

    @property
    def leaves(self) -> tuple[Leaf, ...]:
        """The leaves in the order of the rules. `apply` gives indices into this."""
        return _leaves(self)

    @property
    def n_leaves(self) -> int:
        """The number of leaves, which is the number of rules."""
        return len(self.leaves)

    @property
    def rule_names(self) -> tuple[str, ...]:
        """Each leaf's name: its own, or else R1, R2, … by its place."""
        return _rule_names(self)

    @property
    def depth(self) -> int:
        """The number of tests on the longest path."""
        return fold(self.root, lambda _, depths: 1 + max(depths, default=-1))

    @property
    def classes(self) -> tuple[Value, ...] | tuple[tuple[Value, ...], ...]:
        """The classes in the order of `predict_proba`; a tuple of those for several targets."""
        levels = tuple(target.levels for target in self.schema.targets if target.categorical)
        return levels[0] if len(levels) == 1 else levels

    @property
    def blends(self) -> bool:
        """Whether any split blends its branches for a missing value, as C4.5 does."""
        return any(isinstance(node, Split) and node.missing is None for node in walk(self.root))

    def __repr__(self) -> str:
        targets = ", ".join(target.name for target in self.schema.targets)
        leaves = "1 leaf" if self.n_leaves == 1 else f"{self.n_leaves} leaves"
        return f"<Tree for {targets}: {leaves}, depth {self.depth}>"

    def _repr_svg_(self) -> str:
        from purtree.drawing.svg import to_svg

        return to_svg(self)


def check_tree(tree: object) -> None:
    """Refuse anything but a tree."""
    if not isinstance(tree, Tree):
        raise PurtreeError(
            f"Expected a Tree, not {type(tree).__name__}. Make one with grow, fit or load."
        )


@once_each
def _leaves(tree: Tree) -> tuple[Leaf, ...]:
    return tuple(node for node in walk(tree.root) if isinstance(node, Leaf))


@once_each
def _rule_names(tree: Tree) -> tuple[str, ...]:
    taken = {leaf.name for leaf in tree.leaves}

    def numbered(place: int) -> str:
        spellings = (f"R{place}_{n}" if n > 1 else f"R{place}" for n in count(1))
        return next(name for name in spellings if name not in taken)

    return tuple(leaf.name or numbered(place) for place, leaf in enumerate(tree.leaves, 1))
