"""A tree: a schema and a root."""

from typing import Any

from attrs import field, fields_dict, frozen

from purtree.model.checks import checked_root
from purtree.model.criteria import CRITERIA, Criterion, Loss, loss_named, losses_for
from purtree.model.monotonicity import (
    Directions,
    Monotonic,
    as_directions,
    directions_in,
    refuse_violations,
)
from purtree.model.node_table import NodeTable
from purtree.model.nodes import Leaf, Node
from purtree.model.schema import Schema, Value
from purtree.support.errors import PurtreeError


@frozen(repr=False)
class Tree:
    """A decision tree, as a value. `loss` is the impurity that it was grown with.

    `monotonic` names the inputs with which its answer only rises (+1) or only falls (-1). A tree
    proves that, and checks every node against its schema, when it is made.

    >>> schema = pt.Schema([pt.Column("age")], [pt.Column("adult", "category", ("no", "yes"))])
    >>> Tree(schema, pt.Split(pt.Threshold("age", 17.5), (Leaf("no"), Leaf("yes"))))
    <Tree for adult: 2 leaves, depth 1>
    """

    schema: Schema
    root: Node
    loss: Loss = field()
    monotonic: Directions = field(default=(), converter=as_directions)
    table: NodeTable = field(init=False, eq=False)

    @loss.default
    def _default_loss(self) -> Loss:
        return losses_for(_checked_schema(self.schema).task)[0]

    def __attrs_post_init__(self) -> None:
        criterion = loss_named(_checked_schema(self.schema).task, self.loss)
        table = NodeTable(self.schema, checked_root(self.root, self.schema, criterion))
        object.__setattr__(self, "table", table)
        object.__setattr__(self, "root", table.root)
        if self.monotonic:
            object.__setattr__(self, "monotonic", directions_in(self.schema, self.monotonic))
            refuse_violations(table, self.monotonic)

    @property
    def criterion(self) -> Criterion:
        """All that depends on the tree's `loss`."""
        return CRITERIA[self.loss]

    @property
    def leaves(self) -> tuple[Leaf, ...]:
        """The leaves in the order of the rules. `apply` gives indices into this."""
        return self.table.leaves

    @property
    def n_leaves(self) -> int:
        """The number of leaves, which is the number of rules."""
        return len(self.table.leaves)

    @property
    def rule_names(self) -> tuple[str, ...]:
        """Each leaf's name: its own, or else R1, R2, … by its place."""
        return self.table.rule_names

    @property
    def depth(self) -> int:
        """The number of tests on the longest path."""
        return max(self.table.depths)

    @property
    def classes(self) -> tuple[Value, ...] | tuple[tuple[Value, ...], ...]:
        """The classes in the order of `predict_proba`; a tuple of those for several targets."""
        levels = tuple(target.levels for target in self.schema.targets if target.categorical)
        return levels[0] if len(levels) == 1 else levels

    @property
    def blends(self) -> bool:
        """Whether any split blends its branches for a missing value, as C4.5 does."""
        return self.table.blends

    def __reduce__(self) -> tuple[Any, ...]:
        return Tree, (self.schema, self.root, self.loss, self.monotonic)

    def __repr__(self) -> str:
        targets = ", ".join(target.name for target in self.schema.targets)
        leaves = "1 leaf" if self.n_leaves == 1 else f"{self.n_leaves} leaves"
        return f"<Tree for {targets}: {leaves}, depth {self.depth}>"

    def _repr_svg_(self) -> str:
        from purtree.drawing.svg import to_svg

        return to_svg(self)


def sound_tree(schema: Schema, root: Node, loss: Loss, monotonic: Monotonic) -> Tree:
    """A `Tree` of nodes that were just grown, or cut from a tree, and so need no checking.

    That would add a fifth to the time of growing. Constraints are proved all the same.
    """
    if monotonic:
        return Tree(schema, root, loss, monotonic)
    tree = object.__new__(Tree)
    values = schema, root, loss, (), NodeTable(schema, root)
    for name, value in zip(fields_dict(Tree), values, strict=True):
        object.__setattr__(tree, name, value)
    return tree


def _checked_schema(schema: object) -> Schema:
    if not isinstance(schema, Schema):
        raise PurtreeError(f"A tree needs a Schema, not {type(schema).__name__}.")
    return schema


def check_tree(tree: object) -> None:
    """Refuse anything but a tree."""
    if not isinstance(tree, Tree):
        raise PurtreeError(
            f"Expected a Tree, not {type(tree).__name__}. Make one with grow, fit or load."
        )
