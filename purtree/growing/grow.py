"""`grow`: what TreeGenerate needs around it."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from purtree.data.dataset import Dataset
from purtree.data.encoding import conform
from purtree.growing.collapse import collapse_idle
from purtree.growing.preparation import check_data, loss_of, settle, weigh_classes
from purtree.growing.recipe import Recipe, cart
from purtree.model.tree import Tree
from purtree.support import progress
from purtree.support.arrays import Array
from purtree.support.garbage import postponing_collections
from purtree.support.recursion import run
from purtree.support.threads import thread_count

if TYPE_CHECKING:
    from purtree.growing.choose import Choose, Splitter
    from purtree.growing.sample import Sample

CART = cart()


def grow(
    data: Dataset, recipe: Recipe = CART, *, validation: Any = None, n_jobs: int | None = None
) -> Tree:
    """Grow a tree by TreeGenerate, as far as the recipe allows.

    With `validation` rows, a node is split only if that does better on them: the textbook's
    pre-pruning. `n_jobs` limits the threads. Neither it nor the order of the rows changes the tree.

    >>> data = pt.dataset({"x": [1, 2, 8, 9], "y": ["a", "a", "b", "b"]}, target="y")
    >>> pt.grow(data).root.test
    Threshold(column='x', value=5.0, strict=False)
    """
    from purtree.growing.tree_generate import tree_generate

    with growing(data, recipe, validation, n_jobs) as (splitter, choose, d):
        root = run(tree_generate(d, all_of(data), choose, data.schema))
    tree = Tree(data.schema, root, loss_of(splitter.recipe), recipe.monotonic or ())
    return collapse_idle(tree) if recipe.quinlan else tree


def all_of(data: Dataset) -> Array:
    """Every attribute."""
    return np.arange(len(data.x))


@contextmanager
def growing(
    data: Dataset, recipe: Recipe, validation: Any, n_jobs: int | None
) -> Iterator[tuple["Splitter", "Choose", "Sample"]]:
    """A splitter, its way of choosing under every guard that applies, and all the rows."""
    from purtree.growing import stopping as guards
    from purtree.growing.choose import Splitter
    from purtree.growing.workspace import LARGE, workspace

    check_data(data)
    recipe = settle(recipe, data)
    large = data.x.size >= LARGE
    allowed = thread_count(n_jobs) if large or n_jobs is not None else 1
    threads = min(allowed, len(data.x)) if large else 1
    with ExitStack() as stack:
        stack.enter_context(postponing_collections())
        pool = stack.enter_context(ThreadPoolExecutor(threads - 1)) if threads > 1 else None
        splitter = Splitter(weigh_classes(data, recipe), recipe)
        choose: Choose = splitter.choose
        if recipe.monotonic:
            choose = guards.monotone(choose, data.schema, dict(recipe.monotonic))
        if validation is not None:
            held = weigh_classes(conform(data.schema, validation), recipe)
            choose = guards.validated(choose, held, loss_of(recipe))
        if large and progress.is_watched():
            advance = stack.enter_context(progress.bar("Growing", splitter.data.weights.sum()))
            choose = guards.reported(choose, advance)
        yield splitter, choose, splitter.sample(workspace(splitter.data, recipe, pool, threads))
