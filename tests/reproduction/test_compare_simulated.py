"""The level and the power of `compare`'s test, on simulated tables whose truth is known."""

import numpy as np
import pandas as pd
import pytest

from selflabel.reports.compare import split_overlap
from selflabel.reports.statistics import paired


def simulated_differences(rng, total, drawn, lead=0.0, groups=0):
    """Two nearest-mean classifiers on 20 splits of a new table, each on one of its two columns.

    Without `lead`, the columns are equally good in the population that the table comes from.
    """
    sign = np.resize([1, -1], total)[:, None]
    group = np.arange(total) // 2 * groups // (total // 2)
    shift = rng.normal(0, 0.3, (groups, 2))[group] if groups else 0
    X = sign * (np.array([0.7 + lead, 0.7]) + shift) + rng.normal(size=(total, 2))
    differences = []
    for _ in range(20):
        rows = rng.choice(total, drawn, replace=False)
        is_tested = np.arange(drawn) < drawn // 4
        if groups:
            is_tested = np.isin(group[rows], rng.permutation(groups)[: groups // 4])
        labelled, test = rows[~is_tested][:40], rows[is_tested]
        means = [X[labelled][sign[labelled, 0] == each].mean(axis=0) for each in (1, -1)]
        answers = np.where(abs(X[test] - means[0]) < abs(X[test] - means[1]), 1, -1)
        differences.append(np.subtract(*(answers == sign[test]).mean(axis=0)))
    return np.array(differences)


def significant_shares(total, drawn, other_overlap, **table):
    """Of 200 tables: with our correction, and with another."""
    rows = {"test_rows": drawn / 4, "training_rows": 3 * drawn / 4, "drawn_rows": drawn}
    ours = split_overlap(pd.DataFrame([rows | {"total_groups": table.get("groups", total)}]))
    rng = np.random.default_rng(0)
    samples = [simulated_differences(rng, total, drawn, **table) for _ in range(200)]
    return [
        np.mean([paired(sample, np.zeros(20), 0.05, overlap).p < 0.05 for sample in samples])
        for overlap in (ours, other_overlap)
    ]


HIGHEST_LEVEL = 0.085  # a true 5% stays under this in 49 of 50 simulations of this size


@pytest.mark.parametrize(("total", "uncorrected_over"), [(400, 0.3), (1600, 0.1), (20_000, 0)])
def test_equal_methods_seldom_differ_whatever_the_overlap(total, uncorrected_over):
    ours, uncorrected = significant_shares(total, 400, other_overlap=0)
    assert 0.01 <= ours <= HIGHEST_LEVEL
    assert uncorrected > uncorrected_over


def test_equal_methods_seldom_differ_where_a_large_table_has_few_groups():
    ours, by_rows_alone = significant_shares(8000, 400, other_overlap=1 / 3 / 20, groups=12)
    assert ours <= HIGHEST_LEVEL < by_rows_alone


def test_a_gain_of_two_points_is_found_on_a_large_table():
    # Φ(0.766) − Φ(0.7) = 0.02
    ours, as_if_all_rows_were_drawn = significant_shares(40_000, 2000, 1 / 3, lead=0.066)
    assert ours > 0.7
    assert as_if_all_rows_were_drawn < 0.25
