"""Gives estimates their confidence intervals.

Every metric is a ratio of two counts that are summed over independent deals. The sums are integers, so the results do
not depend on how the games were divided into batches.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

ALPHA = 0.05
"""This is the significance level of one interval, and of all the findings of a study together."""
POWER = 0.8
"""A difference counts as detectable at this statistical power."""
MIN_DEALS = 10
"""No finding is made from fewer deals."""
_SMALL_SAMPLE = 30
_ALPHA_WHILE_RUNNING = 0.005
_MIXTURE_DEALS = 50


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    standard_error: float
    deals: int
    is_share: bool = False

    def interval(self, tests: float = 1) -> tuple[float, float]:
        """Returns the 95% interval, widened so that `tests` such intervals all hold together (Bonferroni)."""
        if self.deals < 2 or tests == math.inf:
            return (0.0, 1.0) if self.is_share else (-math.inf, math.inf)
        critical = student_quantile(1 - ALPHA / 2 / tests, self.deals - 1)
        if self.is_share:
            return self._wilson(critical)
        return self.value - critical * self.standard_error, self.value + critical * self.standard_error

    def above(self, limit: float, tests: float) -> bool:
        """Returns whether it is significantly above the limit, as one of `tests` simultaneous tests."""
        return self.deals >= MIN_DEALS and self.interval(tests)[0] > limit

    def below(self, limit: float, tests: float) -> bool:
        return self.deals >= MIN_DEALS and self.interval(tests)[1] < limit

    def detectable(self, tests: float = 1) -> float:
        """Returns the smallest true value that would be significant with probability `POWER`."""
        return self.interval(tests)[1] - self.value + NormalDist().inv_cdf(POWER) * self.standard_error

    def to_json(self) -> dict[str, float | None]:
        low, high = (bound if math.isfinite(bound) else None for bound in self.interval())
        return {"value": self.value, "low": low, "high": high}

    def _wilson(self, critical: float) -> tuple[float, float]:
        # Rounds of one game are not independent trials, so use the effective sample size that the error implies.
        share = self.value
        trials = share * (1 - share) / self.standard_error**2 if self.standard_error else self.deals
        shrinkage = critical**2 / trials
        middle = (share + shrinkage / 2) / (1 + shrinkage)
        half = math.sqrt(shrinkage * share * (1 - share) + shrinkage**2 / 4) / (1 + shrinkage)
        return min(share, max(0.0, middle - half)), max(share, min(1.0, middle + half))


@dataclass(frozen=True, slots=True)
class RatioSums:
    """These are each metric's sufficient statistics. A ratio is two consecutive counts, the numerator first."""

    products: NDArray[Any]
    totals: NDArray[Any]
    deals: NDArray[Any]

    @classmethod
    def of(cls, series: NDArray[np.int64]) -> Self:
        """Sums an array that is indexed by metric, count and deal."""
        products = np.einsum("mid,mjd->mij", series, series)
        # Python's own integers, which a long study cannot overflow.
        return cls(products.astype(object), series.sum(2).astype(object), np.count_nonzero(series[:, 1::2], axis=2))

    def __add__(self, other: Self) -> Self:
        return type(self)(self.products + other.products, self.totals + other.totals, self.deals + other.deals)

    def ratio(self, metric: int, is_share: bool) -> Estimate | None:
        """Returns a metric's estimate, or None if its denominator is zero."""
        deals = int(self.deals[metric, 0])
        if not deals:
            return None
        numerator, denominator = self.totals[metric]
        return Estimate(
            numerator / denominator,
            self._standard_error(metric, [denominator, -numerator], denominator**2, deals),
            deals,
            is_share,
        )

    def difference(self, metric: int) -> Estimate | None:
        """Returns the second ratio minus the first, paired by deal, or None if there are fewer than two deals."""
        deals = int(self.deals[metric].min())
        if deals < 2:
            return None
        numerator_a, a, numerator_b, b = self.totals[metric]
        gradient = [-a * b**2, numerator_a * b**2, b * a**2, -numerator_b * a**2]
        # That no deal has differed so far does not show that none would, so allow for one that does.
        standard_error = math.hypot(self._standard_error(metric, gradient, (a * b) ** 2, deals), 1 / deals)
        return Estimate(numerator_b / b - numerator_a / a, standard_error, deals)

    def _standard_error(self, metric: int, gradient: list[int], divisor: int, deals: int) -> float:
        """Applies the delta method in exact integers. The true gradient is `gradient / divisor`."""
        exact = np.array(gradient, object)
        return math.sqrt(exact @ self.products[metric] @ exact * deals / (divisor**2 * max(1, deals - 1)))


def tests_while_running(tests: float, deals: int) -> float:
    """Returns the number of tests that makes an interval wide enough to be looked at after every deal.

    This is Robbins's normal-mixture confidence sequence: the chance that any of the intervals ever misses is at most
    `_ALPHA_WHILE_RUNNING`, which adds little to that of the study's last look.
    """
    if deals < _MIXTURE_DEALS:
        return math.inf
    widened = (deals + _MIXTURE_DEALS) / _MIXTURE_DEALS
    squared = (1 + _MIXTURE_DEALS / deals) * (math.log(widened) + 2 * math.log(tests / _ALPHA_WHILE_RUNNING))
    return ALPHA / math.erfc(math.sqrt(squared / 2))


@lru_cache(maxsize=1024)
def student_quantile(probability: float, degrees: int) -> float:
    """Returns Student's t quantile for a probability over 0.5.

    SciPy has it, but not in a plain install or a browser.
    """
    if degrees < _SMALL_SAMPLE:
        low, high = 0.0, math.pi / 2
        for _ in range(50):
            middle = (low + high) / 2
            low, high = (middle, high) if _central_probability(middle, degrees) < 2 * probability - 1 else (low, middle)
        return math.sqrt(degrees) * math.tan(low)
    # Fisher's expansion.
    z = NormalDist().inv_cdf(probability)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return math.fsum(term / degrees**power for power, term in enumerate(terms))


def _central_probability(angle: float, degrees: int) -> float:
    """Returns the chance that t is nearer to zero than sqrt(degrees) * tan(angle)."""
    odd = degrees % 2
    total, term = 0.0, math.cos(angle) if odd else 1.0
    for power in range(odd, degrees - 1, 2):
        total += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if odd else math.sin(angle) * total
