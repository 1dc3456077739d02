from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from selflabel.reports.statistics import paired
from selflabel.reports.sweep_effects import effects
from selflabel.reports.sweep_runs import load_sweep
from selflabel.storage import save_json

LUCK = np.array([0.5, 0.8, 0.6, 0.7])
GAIN = np.array([0.02, 0.03, 0.01, 0.02])


def variant(name, final, draws=(1, 2, 3, 4), distribution="matching"):
    """Four runs that start at LUCK. Only the joint decision should count."""
    rows = [
        {"variant": name, "bag": "typical", "distribution": distribution, "learner": learner}
        | {"round": number, "run": run, "draw": draws[run], "pseudo_labels": 0, "pseudo_right": 0}
        | dict.fromkeys(
            ["accuracy", "balanced_accuracy"],
            (final if number else LUCK)[run] * (learner == "joint"),
        )
        for run, number, learner in product(range(4), (0, 5), ("h1", "joint"))
    ]
    return pd.DataFrame(rows)


def effects_of(*variants, also=()):
    return effects(pd.concat(variants), {"also": also}, 0.05).query("measure == 'accuracy'")


@pytest.mark.parametrize(
    ("draws", "test", "theirs"),
    [
        ((1, 2, 3, 4), "paired", stats.ttest_rel(LUCK + GAIN, LUCK)),
        ((1, 2, 3, 9), "unpaired", stats.ttest_ind(LUCK + GAIN, LUCK, equal_var=False)),
        ((2, 1, 3, 4), "unpaired", stats.ttest_ind(LUCK + GAIN, LUCK, equal_var=False)),
    ],
)
def test_an_effect_is_paired_only_where_every_run_has_the_same_draw(draws, test, theirs):
    (effect,) = effects_of(variant("a", LUCK), variant("b", LUCK + GAIN, draws)).itertuples()
    assert (effect.variant, effect.test) == ("b", test)
    assert (effect.low, effect.high) == pytest.approx(tuple(theirs.confidence_interval()))
    assert effect.p_holm == pytest.approx(min(2 * theirs.pvalue, 1))  # two measures were tested


def test_a_gain_is_paired_with_the_runs_own_round_0():
    found = effects_of(variant("a", LUCK - GAIN), variant("b", LUCK, (5, 6, 7, 8)), also=["gain"])
    gains = found.query("against == 'round 0'")
    assert gains["test"].tolist() == ["paired", "paired"]
    assert gains["difference"].tolist() == pytest.approx([-0.02, 0])


def test_recovery_sets_a_non_matching_start_against_the_matching_one_unpaired():
    starts = variant("a", LUCK), variant("a", LUCK - GAIN, (5, 6, 7, 8), "nonmatching")
    (gap,) = (
        effects_of(*starts, also=["recovery"]).query("against == 'matching start'").itertuples()
    )
    assert (gap.part, gap.test) == ("typical, non-matching", "unpaired")
    assert gap.difference == pytest.approx(-0.02)


def test_self_training_effects_allow_for_splits_that_share_rows():
    tables = [
        variant(name, final).query("learner == 'joint'").assign(dataset="USPS", overlap=0.4)
        for name, final in (("a", LUCK), ("b", LUCK + GAIN))
    ]
    (effect,) = effects_of(*tables).itertuples()
    assert effect.low == pytest.approx(paired(LUCK + GAIN, LUCK, 0.05, 0.4).low)


def test_a_skipped_variant_keeps_its_reason_and_leaves_nothing_to_compare(tmp_path):
    save_json({"rows": [{"accuracy": 1}]}, tmp_path / "a")
    save_json({"rows": [], "skipped": "one picture"}, tmp_path / "b")
    sweep = {"variants": ["a", "b"], "also": [], "skipped": {}}
    runs, skipped = load_sweep(sweep, [tmp_path / "a", tmp_path / "b"])
    assert skipped == {"b": "one picture"}
    assert effects(runs, sweep, 0.05).empty
