"""The proofs for blocks that become a chain of compound tests: `first`, and `or` across inputs."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from attrs import evolve

from purtree.model.node_table import NodeTable
from purtree.model.regions import Region, blended_regions
from purtree.model.solver import Solver
from purtree.rules import proofs
from purtree.rules.blocks import Rule, fallbacks_of
from purtree.rules.faults import Fault, placed


def in_order(first: Rule) -> Sequence[Rule]:
    """The rules of a `first` block. Each has a condition, but for the `else` that ends it."""
    *rules, last = first.block
    for rule in rules:
        if rule.condition is None:
            raise Fault(
                "in a `first` block, each rule before the last starts with `if`.", rule.offset
            )
    if not last.fallback:
        message = "a `first` block ends in `else`, for the rows that no rule fits."
        raise Fault(message, first.offset, last.offset)
    return first.block


def in_any_order(block: Sequence[Rule], region: Region) -> list[Rule]:
    """The rules of a block as a list, once it is proved that their order does not matter."""
    fallbacks = fallbacks_of(block)
    asked = {rule: rule.condition for rule in block if not rule.fallback}
    parts = {rule: region.meeting(each) if each else region for rule, each in asked.items()}
    left = evolve(region, failed=tuple(filter(None, asked.values())))
    solver = Solver([left, *parts.values()])
    with placed(block[0].offset):
        for one, other in combinations(parts, 2):
            if (both := solver.find(parts[one], parts[other])) is not None:
                raise proofs.overlap(one, other, both)
        if not fallbacks and all(asked.values()) and (gap := solver.find(left)) is not None:
            raise proofs.gap(block, gap)
    return sorted([*asked, *fallbacks], key=lambda rule: not asked.get(rule))


def check_reached(
    block: Sequence[Rule],
    leaves: Sequence[tuple[Rule, bool]],
    tested: Mapping[int, Rule],
    table: NodeTable,
) -> None:
    """Refuse a rule that earlier ones leave no row for, or that says so untruly."""
    regions = blended_regions(table)
    solver, excused = Solver(regions), set(_excused(block))
    with placed(block[0].offset):
        has_rows = [bool(region) and solver.has_row(region) for region in regions]
    live = {rule for (rule, _), has_row in zip(leaves, has_rows, strict=True) if has_row}
    for (rule, asleep), region in zip(leaves, regions, strict=True):
        if rule in live and rule in excused and not asleep:
            raise proofs.reached(rule)
        if rule not in live and rule not in excused:
            earlier = [tested[id(each)].offset for each in (solver.blame(region) if region else ())]
            raise proofs.unreachable(rule, earlier)


def _excused(block: Sequence[Rule]) -> Iterator[Rule]:
    """The rules that are marked `unreachable`, or lie in a block that is."""
    stack = [(rule, rule.dormant) for rule in block]
    while stack:
        rule, marked = stack.pop()
        stack += [(each, marked or each.dormant) for each in rule.block]
        if marked:
            yield rule
