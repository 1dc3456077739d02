"""Differences with their intervals and p-values."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit


class Difference(NamedTuple):
    difference: float
    low: float
    high: float
    effect_size: float  # the difference in standard deviations of a single run
    p: float


def paired(a: np.ndarray, b: np.ndarray, level: float, overlap: float = 0) -> Difference:
    """The t-test of a - b. With `overlap`, test rows per training row, it is Nadeau and Bengio's
    corrected resampled test, for splits of one data set that share rows."""
    differences = np.asarray(a, float) - b
    variance = _variance(differences)
    squared_error = variance * (1 / len(differences) + overlap)
    return _t_test(differences.mean(), squared_error, len(differences) - 1, variance, level)


def unpaired(a: np.ndarray, b: np.ndarray, level: float, overlap: float = 0) -> Difference:
    """Welch's test, with the same correction."""
    parts = [_variance(each) * (1 / len(each) + overlap) for each in (a, b)]
    weights = sum(part**2 / max(len(each) - 1, 1) for part, each in zip(parts, (a, b), strict=True))
    freedom = sum(parts) ** 2 / weights if weights else min(len(a), len(b)) - 1
    pooled = (_variance(a) + _variance(b)) / 2
    return _t_test(np.mean(a) - np.mean(b), sum(parts), freedom, pooled, level)


def holm(p: np.ndarray) -> np.ndarray:
    """p-values corrected for their number. One that could not be computed counts as 1."""
    p = np.nan_to_num(np.asarray(p, float), nan=1)
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def corrected(tests: pd.DataFrame, level: float) -> pd.DataFrame:
    """Replaces the column `p` by Holm's correction over all rows, and adds the verdict."""
    p_holm = holm(tests["p"].to_numpy())
    return tests.drop(columns="p").assign(p_holm=p_holm, significant=p_holm < level)


def _variance(values: np.ndarray) -> float:
    return float(np.var(values, ddof=1)) if len(values) > 1 else np.nan


def _t_test(
    mean: float, squared_error: float, freedom: float, variance: float, level: float
) -> Difference:
    if squared_error < 1e-24:  # Every run gave the same difference, which a few may do by chance.
        if abs(mean) < 1e-12:
            return Difference(mean, mean, mean, np.nan, 1)
        return Difference(mean, np.nan, np.nan, np.nan, 0.5**freedom)  # the sign test
    error = squared_error**0.5
    reach = stdtrit(freedom, 1 - level / 2) * error
    p = 2 * stdtr(freedom, -abs(mean) / error)
    return Difference(mean, mean - reach, mean + reach, mean / variance**0.5, p)
