from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from made_up_runs import sweep_runs
from selflabel.io.versions import save_json
from selflabel.reports.statistics import paired
from selflabel.reports.sweep_runs import load_sweep, remove_dropped
from selflabel.reports.sweeps import answer, effects, summary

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


def test_only_the_files_of_a_dropped_sweep_go(tmp_path):
    kept = {"answers/new.json", "figures/new.png", "figures/mine.png", "tables/old.xlsx"}
    for name in kept | {"answers/old.json", "figures/old.png", "tables/old.md", "runs/old.csv"}:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    remove_dropped([str(tmp_path / "answers/new.json")], tmp_path)
    assert {str(file.relative_to(tmp_path)) for file in tmp_path.glob("*/*")} == kept


LEVEL = [0.7] * 4  # as at round 0


def answer_to(runs, also=()):
    return answer(runs, effects(runs, {"also": also}, 0.05), {"also": also})


@pytest.mark.parametrize(
    ("finals", "verdict"),
    [
        ([0.8] * 4, "Better: “b” (+10.0)."),
        ([0.6] * 4, "Worse: “b” (−10.0)."),
        (LEVEL, "Not clearly different: “b” (+0.0)."),
        ((0.708, 0.7, 0.7, 0.7), "Better in some cases: “b” (+0.2)."),
        (
            (0.8, 0.7, 0.7, 0.65),
            "It depends: “b” (typical, matching +10.0; untypical, non-matching −5.0).",
        ),
    ],
)
def test_the_headline_of_a_win_a_loss_a_tie_and_their_mixtures(finals, verdict):
    headline = answer_to(sweep_runs(LEVEL, finals))["headline"]
    assert headline == f"Accuracy in points, against “a”. {verdict}"


def test_a_variants_sentence_gives_the_interval_and_names_the_clear_starts():
    assert answer_to(sweep_runs(LEVEL, LEVEL, (0.7, 0.7, 0.7, 0.5)))["sentences"] == [
        "“b” against “a”: accuracy +0.0 points (−0.2 to +0.2), not a clear difference; balanced "
        "accuracy +0.0 points (−0.2 to +0.2), not a clear difference.",
        "“c” against “a”: accuracy −5.0 points (−5.4 to −4.6) [clear for: untypical, non-matching "
        "−20.0]; balanced accuracy −5.0 points (−5.4 to −4.6).",
    ]


@pytest.mark.parametrize(
    ("final", "changes"),
    [(0.8, "“b” (typical, matching +10.0)"), (0.6, "“b” (typical, matching −10.0)"), (0.7, "none")],
)
def test_clear_changes_since_round_0_are_listed(final, changes):
    headline = answer_to(sweep_runs(LEVEL, (final, 0.7, 0.7, 0.7)), ["gain"])["headline"]
    assert headline.endswith(f" Clear changes since round 0: {changes}.")


@pytest.mark.parametrize(
    ("final", "ending"),
    [
        (0.6, "Still clearly behind the matching start in the end: “untypical, non-matching”."),
        (0.7, "In the end no non-matching start is clearly behind the matching one."),
        (0.8, "In the end no non-matching start is clearly behind the matching one."),
    ],
)
def test_recovery_is_judged_on_the_longest_variant(final, ending):
    runs = sweep_runs((0.9, 0.1, 0.9, 0.1), (0.7, 0.7, 0.7, final))
    runs.loc[runs["variant"] == "b", "round"] *= 6
    runs.loc[runs["distribution"] == "nonmatching", "draw"] += 10
    found = answer_to(runs, ["recovery"])
    assert found["headline"].endswith(ending)
    assert found["sentences"][-1].startswith(
        f"From the untypical, non-matching start, accuracy goes from 70.0% to {final:.1%} in 30 "
        "rounds, with 75% of the picks right."
    )


def test_a_conclusion_survives_fails_or_goes_untested():
    as_published = (0.9, 0.7, 0.6, 0.4)
    runs = sweep_runs(as_published, (0.6, 0.4, 0.9, 0.7))
    runs.loc[runs["variant"] == "b", "commonest_answer"] = 1
    found = answer_to(runs, ["conclusions"])
    assert found["headline"] == (
        "“Typical first labels beat untypical ones” fails under “b”. “Matching first labels beat "
        "non-matching ones” survives all 2 variants, 2 of them without exception. “Runs end below "
        "chance, and only from untypical, non-matching labels” fails under “b”."
    )
    assert found["sentences"][1:] == [
        "Under “b”, 100% of the SVM pair's learners give nearly every test row the same answer."
    ]
    runs = sweep_runs(as_published, as_published).query("variant == 'a' or bag == 'typical'")
    assert answer_to(runs, ["conclusions"])["headline"].startswith(
        "“Typical first labels beat untypical ones” is not tested under “b”"
    )


def test_the_summary_sorts_the_sweeps_by_their_outcome():
    finals = {"win": [0.8] * 4, "tie": LEVEL, "loss": [0.6] * 4}
    runs = {name: sweep_runs(LEVEL, each) for name, each in finals.items()}
    runs["skipped"] = pd.DataFrame()
    tables = {name: effects(each, {"also": []}, 0.05) for name, each in runs.items()}
    assert summary(tables, "leaves") == [
        "Sweeps on leaves:",
        "  A clear effect on accuracy: win and loss.",
        "  No clear effect: tie.",
        "  Not answered by this data: skipped.",
    ]
