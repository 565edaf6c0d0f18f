"""How each rule, and each input, fares on new rows beside the evidence from training."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from attrs import evolve, frozen
from toolz import groupby

from purtree.audit.intervals import Estimate, differ, mean, median, rate
from purtree.data.conversion import read_levels
from purtree.data.dataset import Dataset
from purtree.data.encoding import encode_series
from purtree.data.table import Table
from purtree.editing.refit import refit
from purtree.model.answers import is_contrary
from purtree.model.nodes import from_walk
from purtree.model.regions import leaf_regions
from purtree.model.schema import Column
from purtree.model.summaries import Counts, Moments, Summary, per_target
from purtree.model.tree import Tree
from purtree.model.values import Value

THIN = 30
"""Fewer rows than this are thin evidence."""

FEWEST = 10
"""On fewer rows than this an outcome is never said to drift, since one odd row would do it."""


class Evidence(NamedTuple):
    """The rows that meet a rule: how many, their share, and how each target turned out."""

    rows: float
    coverage: Estimate
    results: list[Estimate]


@frozen
class Finding:
    """One rule, with several `conditions` if it is in pieces. It may lack `training` counts."""

    name: str
    conditions: list[str]
    outcome: tuple[Value, ...]
    training: Evidence | None
    here: Evidence
    drifted: list[str]
    contrary: bool

    @property
    def doubts(self) -> list[str]:
        """Where there is too little evidence, or it is for another outcome."""
        if self.training is None:
            return ["no training counts", *["few rows here"] * (self.here.rows < THIN)]
        sides = {"thin in training": self.training, "few rows here": self.here}
        thin = [flag for flag, side in sides.items() if side.rows < THIN]
        return thin + ["another class is likelier"] * self.contrary


class InputFinding(NamedTuple):
    """The rows that lack a value for an input, and those that have each unseen category."""

    name: str
    missing: int
    unseen: list[tuple[Value, int]]


def examine_rules(tree: Tree, rows: Dataset, known: Dataset | None) -> list[Finding]:
    """Coverage on all the `rows`, and outcomes on those of them whose outcome is `known`.

    Leaves that share a name and an outcome are one rule.
    """
    before, covered = _Census.of(tree), _Census.on(tree, rows)
    judged = covered if known is rows else known and _Census.on(tree, known)
    reached = list(leaf_regions(tree.table))
    keys = list(
        zip(tree.rule_names, (per_target(leaf.outcome) for leaf in tree.leaves), strict=True)
    )
    findings = []
    for (name, outcome), places in groupby(keys.__getitem__, range(len(keys))).items():
        here = Evidence(*covered.cover(places), judged.results(places, outcome) if judged else [])
        training, drifted, contrary = None, [], False
        if summary := before.summary(places):
            contrary = any(map(is_contrary, tree.schema.targets, summary.parts, outcome))
            training = Evidence(*before.cover(places), before.results(places, outcome))
            drifted = list(_drifts(training, here, comparable=before.weighted <= covered.weighted))
        conditions = [str(reached[place]) for place in places]
        findings.append(Finding(name, conditions, outcome, training, here, drifted, contrary))
    return findings


def is_weighted(tree: Tree) -> bool:
    """Whether a tree's counts are weights, so that its rates are not those of plain rows."""
    return _Census.of(tree).weighted


def examine_input(column: Column, table: Table) -> InputFinding:
    """Count the gaps and the unseen categories in one input."""
    series = table[column.name].take(table.filled())
    if not column.categorical:
        return InputFinding(
            column.name,
            int(np.isnan(encode_series(evolve(column, default=None), series)).sum()),
            [],
        )
    series, labels = series.labelled()
    codes, unknown = read_levels(column, series, labels)
    counts = labels.counts()
    unseen = sorted(((labels.values[i], counts[i]) for i in unknown), key=lambda pair: -pair[1])
    return InputFinding(column.name, int(np.isnan(codes).sum()) - sum(n for _, n in unseen), unseen)


def _drifts(training: Evidence, here: Evidence, *, comparable: bool) -> Iterator[str]:
    if differ(training.coverage, here.coverage):
        yield "coverage drifted"
    enough = min(training.rows, here.rows) >= FEWEST
    if comparable and enough and any(map(differ, training.results, here.results)):
        yield "outcome drifted"


@frozen
class _Census:
    """A tree's counts. Where rows were `divided` among branches, weights count them better."""

    tree: Tree
    rows: int
    weight: float
    divided: bool
    weighted: bool

    @classmethod
    def of(cls, tree: Tree) -> "_Census":
        known = [leaf.summary for leaf in tree.leaves if leaf.summary]
        pieces, weight = sum(s.rows for s in known), math.fsum(s.weight for s in known)
        rows = tree.root.summary.rows if tree.root.summary else pieces
        divided = tree.blends or pieces > rows
        plain = math.isclose(weight, rows) and (divided or all(s.weight == s.rows for s in known))
        return cls(tree, rows, weight, divided, not plain)

    @classmethod
    def on(cls, tree: Tree, data: Dataset) -> "_Census":
        """The counts of these rows, whose schema may list more classes."""
        bare = from_walk([evolve(node, summary=None) for node in tree.table.nodes])
        loss = "squared_error" if tree.loss == "poisson" else tree.loss
        return cls.of(refit(Tree(data.schema, bare, loss), data))

    def summary(self, places: list[int]) -> Summary | None:
        pooled = self.tree.criterion.pool([self.tree.leaves[place].summary for place in places])
        return pooled if self.rows and self.weight else None

    def cover(self, places: list[int]) -> tuple[float, Estimate]:
        rows = self._count(self.summary(places))
        return rows, rate(rows / self.rows, self.rows)

    def results(self, places: list[int], outcome: tuple[Value, ...]) -> list[Estimate]:
        summary = self.summary(places)
        if not (summary and summary.weight and (rows := self._count(summary))):
            return []
        targets = zip(self.tree.schema.targets, summary.parts, outcome, strict=True)
        return [self._result(*each, rows) for each in targets]

    def _count(self, summary: Summary | None) -> float:
        if summary is None:
            return 0
        return summary.weight / self.weight * self.rows if self.divided else summary.rows

    def _result(
        self, target: Column, part: Counts | Moments, outcome: Value, rows: float
    ) -> Estimate:
        if isinstance(part, Counts):
            return rate(part.shares[int(target.code(outcome))], rows)
        estimator = median if self.tree.criterion.medians else mean
        return estimator(part.centre, part.spread, rows)
