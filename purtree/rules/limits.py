"""How much a rule file may ask for. Below these limits, cost grows in step with its size."""

from purtree.rules.faults import Fault

FORMAT = 2
"""The version that is written, and the newest that can be read."""

MAX_SIZE = 100_000_000
"""Bytes of a file, or characters of a text."""

MAX_NESTING = 100_000
"""Blocks within blocks."""

MAX_BRACKETS = 30
"""Round brackets within round brackets."""

MAX_EXTRA_LEAVES = 20_000
"""Leaves of the compiled tree, beyond one for each rule and each condition."""

BASE_STEPS, STEPS_PER_CHARACTER = 10_000_000, 10
"""The work that grows faster than the text. A step is about one category put into one set."""


class Budget:
    """The steps that a text has left to spend."""

    def __init__(self, size: int) -> None:
        self._allowed = BASE_STEPS + STEPS_PER_CHARACTER * size
        self._spent = 0

    def spend(self, steps: int, offset: int) -> None:
        """Take steps for the rule at `offset`, or refuse it."""
        self._spent += steps
        if self._spent > self._allowed:
            raise Fault(
                f"these rules take more work to compile than the limit of {self._allowed:,} steps "
                "for a file of this size. Nest them in blocks, and list categories by name.",
                offset,
            )
