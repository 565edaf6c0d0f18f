"""What a tree gives across one or two of its inputs, drawn exactly from its rules' regions."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from attrs import evolve, frozen
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize
from matplotlib.dates import ConciseDateFormatter

from purtree.data.dataset import Dataset
from purtree.data.encoding import conform, encode_row
from purtree.drawing.palette import ACCENT, PAPER, class_colour, mix
from purtree.model.domains import Categories, Domain
from purtree.model.epoch import MICROSECONDS_A_DAY
from purtree.model.examples import example_code
from purtree.model.nodes import Split, walk
from purtree.model.regions import Region, leaf_regions
from purtree.model.schema import Column
from purtree.model.solver import Solver
from purtree.model.tree import Tree, check_tree
from purtree.model.wording import say_code, say_name
from purtree.plot.axes import fonts, literal, name_ticks, prepared
from purtree.plot.shading import shade_classes
from purtree.prediction.find_leaves import find_leaves
from purtree.support.arrays import Floats
from purtree.support.errors import PurtreeError, check_choice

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
    view = _view(tree, data, [x, y], target, fixed)
    across, up = view.axes
    ax = view.frame(ax, up.column.name)
    up.mark(ax.yaxis)
    ax.set_ylim(up.low, up.high)
    tiles = list(view.tiles())
    corners = [[(a, c), (b, c), (b, d), (a, d)] for _, ((a, b), (c, d)) in tiles]
    patches = PolyCollection(corners, edgecolors=PAPER, linewidths=min(1.5, 30 / len(tiles)))
    ax.add_collection(patches, autolim=False)
    leaves, dots = [leaf for leaf, _ in tiles], view.dots()
    given = tree.table.leaf_codes[view.place, leaves]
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
    view = _view(tree, data, [x], target, fixed)
    ax = view.frame(ax, view.target.name)
    ax.scatter(view.axes[0].points, view.truth, color=mix(ACCENT, PAPER, 0.45), **view.dots())
    treads = sorted(
        (span, tree.table.leaf_codes[view.place, leaf]) for leaf, (span,) in view.tiles()
    )
    corners = np.array([(end, outcome) for span, outcome in treads for end in span])
    ax.plot(*corners.T, color=class_colour(5), lw=2)
    return ax


@frozen(eq=False)
class _Axis:
    """An input along an axis. Matplotlib counts days from 1970, as a date's code does."""

    column: Column
    unit: float
    points: Floats
    low: float
    high: float

    @classmethod
    def of(cls, column: Column, codes: Floats, seed: int) -> "_Axis":
        if column.categorical:
            jitter = np.random.default_rng(seed).uniform(-0.3, 0.3, len(codes))
            return cls(column, 1, codes + jitter, -0.5, len(column.levels) - 0.5)
        unit = 1 if column.kind == "number" else MICROSECONDS_A_DAY / column.unit
        finite = codes[np.isfinite(codes)] / unit
        if not len(finite):
            raise PurtreeError(f"Column {column.name!r} has no values to plot.")
        margin = np.ptp(finite) / 20 or abs(finite[0]) / 20 or 0.5
        return cls(column, unit, codes / unit, finite.min() - margin, finite.max() + margin)

    def spans(self, domain: Domain) -> list[tuple[float, float]]:
        if isinstance(domain, Categories):
            return [(code - 0.5, code + 0.5) for code in sorted(domain.codes)]
        ends = [(low.value / self.unit, high.value / self.unit) for low, high in domain.spans]
        shown = [(max(low, self.low), min(high, self.high)) for low, high in ends]
        return [(low, high) for low, high in shown if low < high]

    def mark(self, axis: Any) -> None:
        if self.column.categorical:
            name_ticks(axis, self.column.levels)
        elif self.column.kind != "number":
            axis.axis_date()
            dates = ConciseDateFormatter(axis.get_major_locator())  # type: ignore[no-untyped-call]
            axis.set_major_formatter(dates)


@frozen(eq=False)
class _View:
    """A slice through a tree: some inputs along `axes`, and the others `held` at a code."""

    tree: Tree
    axes: list[_Axis]
    held: dict[str, float]
    place: int
    target: Column
    truth: Floats

    def tiles(self) -> Iterator[tuple[int, tuple[tuple[float, float], ...]]]:
        """The place of each leaf in the slice, with its span on each axis."""
        if self.tree.table.has_lists:
            yield from self.grid()
            return
        for leaf, region in enumerate(leaf_regions(self.tree.table)):
            if all(
                code in region[name] for name, code in self.held.items() if name in region.bounds
            ):
                spans = (axis.spans(region[axis.column.name]) for axis in self.axes)
                yield from ((leaf, tile) for tile in product(*spans))

    def grid(self) -> Iterator[tuple[int, tuple[tuple[float, float], ...]]]:
        """The same where regions are not boxes: a tile for each cell that no rule divides."""
        schema, names = self.tree.schema, [axis.column.name for axis in self.axes]
        solver = Solver(
            [*leaf_regions(self.tree.table), Region(schema, {n: schema[n].domain for n in names})]
        )
        for cell in product(*map(solver.atoms_of, names)):
            codes = self.held | {
                n: example_code(schema[n], d) for n, d in zip(names, cell, strict=True)
            }
            [leaf] = find_leaves(
                self.tree, np.array([[codes.get(c.name, np.nan)] for c in schema.inputs])
            )
            yield from ((int(leaf), tile) for tile in product(*map(_Axis.spans, self.axes, cell)))

    def frame(self, ax: Axes | None, y: str) -> Axes:
        across, schema = self.axes[0], self.tree.schema
        ax = prepared(ax, across.column.name, y)
        across.mark(ax.xaxis)
        ax.set_xlim(across.low, across.high)
        if self.held:
            held = [f"{say_name(n)} = {say_code(schema[n], code)}" for n, code in self.held.items()]
            lines = textwrap.wrap(literal(f"with {', '.join(held)}"), 70)
            ax.set_title("\n".join(lines), loc="left", size="small", family=fonts())
        return ax

    def dots(self) -> dict[str, Any]:
        size = min(30, max(3, 12_000 / len(self.truth)))
        return {"s": size, "edgecolors": PAPER, "linewidths": size / 50}


def _view(
    tree: Tree,
    data: Any,
    names: Sequence[str | None],
    target: str | None,
    fixed: Mapping[str, Any] | None,
) -> _View:
    check_tree(tree)
    schema = tree.schema
    tested = dict.fromkeys(
        name for node in walk(tree) if isinstance(node, Split) for name in node.test.columns
    )
    ranked = dict.fromkeys([*tested, *(column.name for column in schema.inputs)])
    spare = (name for name in ranked if name not in names)
    shown = [next(spare, "") if name is None else schema[name].name for name in names]
    if len(set(shown) - {""}) < len(names):
        raise PurtreeError(f"This plot needs {len(names)} different inputs.")
    targets = [column.name for column in schema.targets]
    check_choice("target", target, [None, *targets])
    given = encode_row([schema[name] for name in fixed or {}], fixed or {})
    rows = conform(evolve(schema, weight=None), data, needed={*tested, *shown}, new_classes=True)
    axes = [_Axis.of(schema[name], rows.x[schema.index(name)], i) for i, name in enumerate(shown)]
    held = {name: given.get(name, _typical(rows, name)) for name in tested if name not in shown}
    if tree.blends and np.isnan(list(held.values())).any():
        raise PurtreeError(
            "This tree blends its rules for a missing value. Give other values in fixed=."
        )
    place = 0 if target is None else targets.index(target)
    return _View(tree, axes, held, place, rows.schema.targets[place], rows.y[place])


def _typical(rows: Dataset, name: str) -> float:
    codes = rows.x[rows.schema.index(name)]
    known = np.sort(codes[~np.isnan(codes)])
    if not len(known):
        return np.nan
    if rows.schema[name].categorical:
        return float(np.bincount(known.astype(np.int64)).argmax())
    return float(known[len(known) // 2])
