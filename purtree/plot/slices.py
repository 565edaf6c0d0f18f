"""What a tree gives across one or two of its inputs, drawn exactly from its rules' regions.

A tree with formulas is drawn on a fine grid.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize

from purtree.drawing.palette import ACCENT, PAPER, class_colour, mix
from purtree.model.tree import Tree, check_tree
from purtree.plot.axes import fonts, literal
from purtree.plot.shading import shade_classes
from purtree.plot.view import view_of
from purtree.support.errors import PurtreeError

_MARKERS = "o^sDvP*X"
_BESIDE: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}


def regions(
    tree: Tree,
    data: Any,
    x: str | None = None,
    y: str | None = None,
    *,
    target: str | None = None,
    fixed: Mapping[str, Any] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The outcome, or an event's rate, over two inputs, with the rows of `data` as points.

    Args:
        x, y: the inputs. By default, the first that the tree tests.
        target: which of several targets to show. By default, the first.
        fixed: the values at which to hold other inputs that the tree tests. By default, each one's
            median or commonest category.

    >>> data = pt.dataset({"a": [1, 2, 2], "b": [1, 1, 2]}, y=["no", "yes", "no"])
    >>> len(regions(pt.grow(data), data).collections[0].get_paths())
    3
    """
    view = view_of(tree, data, [x, y], target, fixed)
    across, up = view.axes
    ax = view.frame(ax, up.column.name)
    up.mark(ax.yaxis)
    ax.set_ylim(up.low, up.high)
    leaves, given, tiles = view.shown()
    corners = [[(a, c), (b, c), (b, d), (a, d)] for (a, b), (c, d) in tiles]
    patches = PolyCollection(corners, edgecolors=PAPER, linewidths=min(1.5, 30 / len(tiles)))
    if tree.table.has_formulas:  # The cells of a grid are no rules, so they get no borders.
        patches.set(linewidth=0, antialiased=False, rasterized=True)
    ax.add_collection(patches, autolim=False)
    dots = view.dots()
    if not view.target.categorical:
        shading: Any = {"cmap": "viridis", "norm": Normalize(view.truth.min(), view.truth.max())}
        patches.set(array=given, **shading)
        ax.scatter(across.points, up.points, c=view.truth, **shading, **dots)
        ax.figure.colorbar(patches, ax=ax).set_label(literal(view.target.name), family=fonts())
        return ax
    shade_classes(ax, patches, tree, view.place, leaves)
    handles = []
    for code in range(len(view.target.levels)):
        own, marker = view.truth == code, _MARKERS[code % len(_MARKERS)]
        points = across.points[own], up.points[own]
        handles.append(ax.scatter(*points, color=class_colour(code), marker=marker, **dots))
    labels = list(map(literal, view.target.levels))
    legend = ax.legend(handles, labels, prop={"family": fonts()}, **_BESIDE)
    legend.set_title(literal(view.target.name))
    legend.get_title().set_fontfamily(fonts())
    for handle in legend.legend_handles:
        handle.set(sizes=[36])  # type: ignore[union-attr]
    return ax


def steps(
    tree: Tree,
    data: Any,
    x: str | None = None,
    *,
    target: str | None = None,
    fixed: Mapping[str, Any] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A regression tree's steps along one input, over the rows. The options are as in `regions`.

    >>> data = pt.dataset({"x": [1, 2]}, y=[0.5, 1.5])
    >>> steps(pt.grow(data), data).lines[0].get_ydata().tolist()
    [0.5, 0.5, 1.5, 1.5]
    """
    check_tree(tree)
    if tree.schema.task != "regression":
        raise PurtreeError("plot.steps draws a regression tree. For classes, use plot.regions.")
    view = view_of(tree, data, [x], target, fixed)
    ax = view.frame(ax, view.target.name)
    ax.scatter(view.axes[0].points, view.truth, color=mix(ACCENT, PAPER, 0.45), **view.dots())
    _, given, tiles = view.shown()
    treads = sorted(zip(tiles, given.tolist(), strict=True))
    corners = np.array([(end, outcome) for (span,), outcome in treads for end in span])
    ax.plot(*corners.T, color=class_colour(5), lw=2)
    return ax
