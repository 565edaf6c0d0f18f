"""A tree whose columns have other names."""

from collections.abc import Mapping

from attrs import evolve

from purtree.model.column import Column
from purtree.model.formulas import Bounded, renamed_term
from purtree.model.nodes import Node, Split, from_walk
from purtree.model.schema import Schema
from purtree.model.tree import Tree


def renamed_tree(tree: Tree, names: Mapping[str, str]) -> Tree:
    """The same tree, with each of these names replaced wherever it stands."""

    def new_name(name: str) -> str:
        return names.get(name, name)

    def column(old: Column) -> Column:
        formula = None if old.formula is None else renamed_term(old.formula, new_name)
        return evolve(old, name=new_name(old.name), formula=formula)

    def node(old: Node) -> Node:
        if isinstance(old, Split):
            return evolve(old, test=old.test.renamed(new_name))
        if isinstance(old.outcome, Bounded):
            formula = renamed_term(old.outcome.formula, new_name)
            return evolve(old, outcome=evolve(old.outcome, formula=formula))
        return old

    inputs, targets, weight = tree.schema.inputs, tree.schema.targets, tree.schema.weight
    return evolve(
        tree,
        schema=Schema(map(column, inputs), map(column, targets), weight and new_name(weight)),
        root=from_walk(list(map(node, tree.table.nodes))),
        monotonic={new_name(name): sign for name, sign in tree.monotonic},
        expectations=tuple(claim.renamed(new_name) for claim in tree.expectations),
    )
