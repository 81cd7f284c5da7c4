"""A measurement with its error, and the three answers that a threshold can get."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

# A length typed as exactly the limit must not fall outside it by rounding.
ROUNDING = 1e-9


class Call(StrEnum):
    """The answer to whether a threshold is met: yes, no, or too close to call."""

    YES = "yes"
    NO = "no"
    CLOSE = "close"


@dataclass(frozen=True, slots=True)
class Finding:
    """A yes or no as `measured`, which is `sure` unless the error leaves room for the opposite."""

    measured: bool
    sure: bool = True

    @property
    def call(self) -> Call:
        return Call.CLOSE if not self.sure else Call.YES if self.measured else Call.NO

    @property
    def surely(self) -> bool:
        return self.measured and self.sure

    @property
    def possibly(self) -> bool:
        return self.measured or not self.sure

    def __invert__(self) -> "Finding":
        return Finding(not self.measured, self.sure)

    def __or__(self, other: "Finding") -> "Finding":
        return at_least(1, (self, other))

    def __and__(self, other: "Finding") -> "Finding":
        return at_least(2, (self, other))


def at_least(number: int, findings: Iterable[Finding]) -> Finding:
    """Whether so many of the findings hold."""
    findings = list(findings)
    fewest, most = sum(f.surely for f in findings), sum(f.possibly for f in findings)
    return Finding(sum(f.measured for f in findings) >= number, sure=fewest >= number or most < number)


def majority(findings: Iterable[Finding]) -> Finding:
    """Whether strictly more than half of the findings hold."""
    findings = list(findings)
    return at_least(len(findings) // 2 + 1, findings)


@dataclass(frozen=True, slots=True)
class Measure:
    """A value, and an error that covers the true value about 19 times in 20."""

    value: float
    error: float = 0.0

    def __str__(self) -> str:
        """The value and its error, written as a length."""
        return f'{self.value:.2f}" ±{self.error:.2f}' if self.error else f'{self.value:.2f}"'

    def within(self, limit: float) -> Finding:
        """Whether it is within a limit. The limit itself counts as within."""
        limit += ROUNDING
        return Finding(self.value <= limit, sure=self.value + self.error <= limit or self.value - self.error > limit)
