"""What the `expect` lines of a rule file claim. Saving and loading prove them."""

from collections.abc import Callable
from datetime import date
from typing import TypeAlias

from attrs import evolve, field, frozen

from purtree.model.conditions import Condition, renamed
from purtree.model.domains import BOTTOM, TOP, Intervals
from purtree.model.summaries import Outcome
from purtree.model.values import Value, typed
from purtree.model.wording import say_outcome, say_value
from purtree.support.numbers import say_number

Row: TypeAlias = tuple[tuple[str, Value | date | None], ...]
"""Some inputs with their values. The others are missing."""


@frozen
class Claim:
    """That one row, or every row that meets a condition, gets one of some `outcomes`.

    With `bounds` in their place, it is that the outcome lies within those or, given a `label`,
    that the probability of that class does.
    """

    rows: Condition | Row
    outcomes: tuple[Outcome, ...] = field(default=(), eq=typed)
    bounds: Intervals | None = None
    label: Value | None = None
    comment: str | None = None

    @property
    def inputs(self) -> list[str]:
        """The inputs that it names."""
        if isinstance(self.rows, tuple):
            return [name for name, _ in self.rows]
        return [each.column.name for each in self.rows.comparisons()]

    def say_gives(self, *, numbers: bool) -> str:
        """What follows `gives`, for a tree whose outcomes are `numbers` or are not."""
        if self.bounds is None:
            outcomes = ", ".join(say_outcome(each, numbers=numbers) for each in self.outcomes)
            return f"{{{outcomes}}}" if self.outcomes[1:] else outcomes
        low, high = self.bounds.cuts
        lower = f"{'>=' if low.strict else '>'} {say_number(low.value)}"
        upper = f"{'<' if high.strict else '<='} {say_number(high.value)}"
        limits = [lower] * (low != BOTTOM or high == TOP) + [upper] * (high != TOP)
        subject = "" if self.label is None else f"probability of {say_value(self.label)} "
        return subject + " and ".join(limits)

    def renamed(self, new_name: Callable[[str], str]) -> "Claim":
        """The same claim of inputs with other names."""
        if isinstance(self.rows, tuple):
            return evolve(self, rows=tuple((new_name(name), value) for name, value in self.rows))
        return evolve(self, rows=renamed(self.rows, new_name))
