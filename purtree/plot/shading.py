"""The colours of a classification tree's regions."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize

from purtree.drawing.bars import RateScale, scales
from purtree.drawing.palette import PAPER, class_colour, mix
from purtree.model.real_counts import real_counts
from purtree.model.tree import Tree
from purtree.plot.axes import fonts, literal


def shade_classes(
    ax: Axes, patches: PolyCollection, tree: Tree, place: int, leaves: Sequence[int]
) -> None:
    """Colour each leaf's patch by the event's rate, as its card is; or else by its class."""
    real = real_counts(tree)
    if not isinstance(scale := scales(real)[place], RateScale):
        codes = tree.table.leaf_codes[place, leaves].astype(int).tolist()
        patches.set_facecolor([mix(class_colour(code), PAPER, 0.75) for code in codes])
        return
    event = scale.target.place(scale.event)
    colours = LinearSegmentedColormap.from_list("", [PAPER, mix(class_colour(event), PAPER, 0.45)])
    rates = np.asarray(real.table.probabilities[place][leaves, event])
    patches.set(array=rates, cmap=colours, norm=Normalize(0, scale.top))
    bar = ax.figure.colorbar(patches, ax=ax, location="bottom", aspect=40)
    bar.set_label(literal(f"{'weighted ' * scale.weighted}rate of {scale.named}"), family=fonts())
