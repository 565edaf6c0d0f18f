"""A tree as chains of "if this, then that; otherwise go on", for the exports that run.

Python and SQL engines limit how deeply conditions nest, but not how many follow one another. At
each split the child that would nest deepest goes last, where it needs no condition and carries
the chain on. A tree then nests n levels only if it has 2ⁿ leaves or more, however deep it is.
"""

from typing import TypeAlias

from attrs import frozen

from purtree.model.domains import Domain
from purtree.model.nodes import Split
from purtree.model.schema import Column
from purtree.model.tree import Tree, check_tree
from purtree.support.errors import PurtreeError


@frozen
class Chain:
    """The first case whose domain has a row's value decides it; if none has, this leaf does."""

    cases: tuple[tuple[Column, Domain, "Decision"], ...]
    otherwise: int
    nesting: int


Decision: TypeAlias = Chain | int


def chain(tree: Tree) -> Decision:
    """The whole tree as a chain, or as a leaf's index. A tree that blends is refused."""
    check_tree(tree)
    table = tree.table
    splits = {i: node for i, node in enumerate(table.nodes) if isinstance(node, Split)}
    if any(s.missing is None and not tree.schema[s.test.column].required for s in splits.values()):
        raise PurtreeError(
            "This tree blends its branches for a missing value, which an export cannot do. "
            "Send missing values down one branch first, with pin_missing(tree)."
        )
    leaves = {place: leaf for leaf, place in enumerate(table.leaf_places)}
    nesting = [0] * len(table.nodes)
    for i in reversed(splits):
        *_, second, deepest = -1, *sorted(nesting[child] for child in table.children[i])
        nesting[i] = max(deepest, second + 1)

    def decide(start: int) -> Decision:
        node, cases = start, []
        while split := splits.get(node):
            column, below = tree.schema[split.test.column], table.children[node]
            node = max(reversed(below), key=nesting.__getitem__)
            branches = zip(split.domains(column), below, strict=True)
            cases += [
                (column, domain, decide(child)) for domain, child in branches if child != node
            ]
        return Chain(tuple(cases), leaves[node], nesting[start]) if cases else leaves[node]

    return decide(0)
