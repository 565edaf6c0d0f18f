"""A splitter that tries everything, in plain Python, and a check of a whole tree against it."""

import itertools
import math
from typing import NamedTuple

import numpy as np

import purtree as pt


class Row(NamedTuple):
    x: tuple
    y: tuple
    weight: float
    part: float = 1.0


def rows_of(data):
    columns = data.x.T.tolist(), data.y.T.tolist(), data.weights.tolist()
    return [Row(tuple(x), tuple(y), w) for x, y, w in zip(*columns, strict=True)]


def weight(rows):
    return math.fsum(row.weight for row in rows)


def loss(rows, criterion):
    """Weight times impurity, averaged over the targets."""
    if not rows:
        return 0.0
    targets = range(len(rows[0].y))
    each = [_loss([(row.y[t], row.weight) for row in rows], criterion) for t in targets]
    return math.fsum(each) / len(each)


def _loss(pairs, criterion):
    total = math.fsum(w for _, w in pairs)
    if criterion == "absolute_error":
        return min(math.fsum(w * abs(y - centre) for y, w in pairs) for centre, _ in pairs)
    if criterion == "squared_error":
        apart = (u * v * (a - b) ** 2 for (a, u), (b, v) in itertools.combinations(pairs, 2))
        return math.fsum(apart) / total
    if criterion == "poisson":
        mean = math.fsum(w * y for y, w in pairs) / total
        return math.fsum(w * y * math.log(y / mean) for y, w in pairs if y) if mean else math.inf
    shares = [math.fsum(w for y, w in pairs if y == k) / total for k in {y for y, _ in pairs}]
    if callable(criterion):
        return total * criterion(np.array(shares))
    if criterion == "misclassification":
        return total * (1 - max(shares))
    if criterion == "gini":
        return total * math.fsum(p * (1 - p) for p in shares)
    return -total * math.fsum(p * math.log2(p) for p in shares)


def partitions(rows, c, column, recipe):
    """Every way to divide rows by one column, lowest threshold first, less any shared rows."""
    gaps = [row for row in rows if math.isnan(row.x[c])]
    values = sorted({row.x[c] for row in rows if not math.isnan(row.x[c])})
    if column.kind != "category":
        ways = [[values[:i], values[i:]] for i in range(1, len(values))]
    elif recipe.categorical == "multiway":
        ways = [[[value] for value in values]] if len(values) > 1 else []
    else:
        lefts = (c for n in range(1, len(values)) for c in itertools.combinations(values, n))
        ways = [[left, [value for value in values if value not in left]] for left in lefts]
    learned = gaps if recipe.missing == "learn" else []
    for way in ways:
        groups = [[row for row in rows if row.x[c] in side] for side in way]
        for host in range(len(groups)) if learned else [None]:
            yield [group + learned if i == host else group for i, group in enumerate(groups)]
    multiway = column.kind == "category" and recipe.categorical == "multiway" and len(values) > 1
    if learned and values and not multiway:
        yield [[row for row in rows if not math.isnan(row.x[c])], gaps]


def gain(groups, criterion):
    whole = [row for group in groups for row in group]
    return loss(whole, criterion) - math.fsum(loss(group, criterion) for group in groups)


def best_splits(rows, columns, schema, recipe, criterion):
    """Each column's best gain, with the first partition that has it."""
    best, margin = {}, 1e-10 * loss(rows, criterion)
    for c in columns:
        for groups in partitions(rows, c, schema.inputs[c], recipe):
            if min(map(len, groups)) >= recipe.min_samples_leaf:
                found = gain(groups, criterion)
                if math.isfinite(found) and (c not in best or found > best[c][0] + margin):
                    best[c] = found, groups
    return best


def winner(best, rows, recipe, criterion):
    margin = 1e-10 * loss(rows, criterion)
    if recipe.criterion != "gain_ratio":
        top = max(found for found, _ in best.values())
        return next(c for c in best if best[c][0] >= top - margin)
    average = math.fsum(found for found, _ in best.values()) / len(best)
    ratios = {}
    for c, (found, groups) in best.items():
        sizes = [weight(group) for group in groups]
        sizes.append(weight(rows) - math.fsum(sizes) if sum(map(len, groups)) < len(rows) else 0)
        if found >= average - margin:
            ratios[c] = found / weight(rows) / pt.entropy(range(len(sizes)), weights=sizes)
    return next(c for c in ratios if ratios[c] >= max(ratios.values()) - 1e-9)


def check(tree, data, recipe):
    """Assert that every node of a grown tree is what the textbook asks for."""
    schema, criterion = tree.schema, recipe.criterion if callable(recipe.criterion) else tree.loss
    stack = [(tree.root, rows_of(data), list(range(len(schema.inputs))), 0)]
    while stack:
        node, rows, columns, depth = stack.pop()
        assert node.summary.rows == len(rows)
        assert math.isclose(node.summary.weight, weight(rows), rel_tol=1e-9)
        best = best_splits(rows, columns, schema, recipe, criterion)
        limited = depth == recipe.max_depth or len(rows) < recipe.min_samples_split
        pure = len({row.y for row in rows if row.part >= 0.1 - 1e-11}) <= 1
        assert isinstance(node, pt.Leaf) == (limited or pure or not best)
        if isinstance(node, pt.Leaf):
            continue
        c = schema.index(node.test.column)
        shared = [row for row in rows if math.isnan(row.x[c]) and recipe.missing != "learn"]
        own = [row for row in rows if not (shared and math.isnan(row.x[c]))]
        groups = [
            [row for row in own if row.x[c] in side] for side in node.domains(schema.inputs[c])
        ]
        assert math.isclose(
            gain(groups, criterion), best[c][0], abs_tol=1e-8 * loss(rows, criterion)
        )
        if recipe.criterion != "gain_ratio" or recipe.categorical == "multiway":
            assert c == winner(best, rows, recipe, criterion)
        if schema.inputs[c].kind != "category":
            assert _known(groups[0], c) == _known(best[c][1][0], c), "not the lowest threshold"
        rest = [other for other in columns if other != c or not isinstance(node.test, pt.Multiway)]
        for child, group in zip(node.children, groups, strict=True):
            share = weight(group) / weight(own)
            parts = [
                row._replace(weight=row.weight * share, part=row.part * share)
                for row in shared
                if share
            ]
            stack.append((child, group + parts, rest, depth + 1))


def _known(rows, c):
    return {row.x[c] for row in rows if not math.isnan(row.x[c])}
