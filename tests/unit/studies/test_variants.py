from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from selflabel.errors import InputError
from selflabel.studies import cotraining, variants
from selflabel.studies.corpus import Corpus
from selflabel.studies.variants import run_variant, with_layout


@pytest.fixture
def variant(dataset, settings):
    small = {"bags": ["typical"], "distributions": ["matching"], "pairs": "unlike", "rounds": 1}

    def run(data=dataset, **changes):
        return pd.DataFrame(run_variant(data, settings | small | changes))

    return run


def watch(monkeypatch, module):
    """Collects the draw and the last scores of each run that `module` starts."""
    found, run_draw = [], module.run_draw

    def recording(corpus, truth, draw, team, settings):
        rows = run_draw(corpus, truth, draw, team, settings)
        found.append((draw, rows[-1]))
        return rows

    monkeypatch.setattr(module, "run_draw", recording)
    return found


@pytest.mark.parametrize(
    ("layout", "widths"), [("last_split", [3, 2, 2]), ("random_split", [4, 3]), ("joined", [7])]
)
def test_a_layout_uses_each_feature_once_and_meets_the_same_draws(dataset, variant, layout, widths):
    views = with_layout(Corpus.prepare(dataset, "standard", 0), layout, 0).views.values()
    assert [X.shape[1] for X in views] == widths
    same = np.corrcoef(np.hstack(list(views)).T, dataset.X.T)[:7, 7:] > 0.999
    assert same.sum(axis=0).tolist() == [1] * 7
    assert same.diagonal().all() == (layout != "random_split")
    given, changed = variant(pairs="like"), variant(pairs="like", view_layout=layout)
    assert set(changed["draw"]) == set(given["draw"])
    assert changed["learner"].nunique() == len(widths) + 1


def test_a_view_of_one_feature_cannot_be_split(dataset, variant):
    with pytest.raises(InputError, match="too few features to split"):
        variant(replace(dataset, views={"a": [0, 1], "b": [2]}), view_layout="last_split")


def test_letting_the_last_learner_pick_first_swaps_the_two(variant):
    usual, swapped = (
        variant(first_picker=who).query("round == 0").groupby("learner")["accuracy"].agg(list)
        for who in ("h1", "last")
    )
    assert usual["h1"] == swapped["h2"] != usual["h2"] == swapped["h1"]


def test_all_classes_at_once_are_one_condition_that_predicts_each_class(variant, predictions):
    runs = variant(classes="all")
    assert set(runs["positive"]) == {""}
    assert runs["labelled"].max() == 20 + 2 * 3
    assert all(set(predicted) == {0, 1, 2} for predicted in predictions)


@pytest.mark.parametrize("bag", ["random", "suggested"])
def test_a_start_without_a_bag_is_chosen_without_any_label(dataset, variant, bag):
    scrambled = replace(dataset, labels=np.random.default_rng(0).permutation(dataset.labels))
    runs = pd.concat([variant(data, bags=[bag]) for data in (dataset, scrambled)])
    assert runs["draw"].nunique() == 1
    assert set(runs.query("round == 0")["labelled"]) == {20}


def test_a_random_start_that_misses_a_class_still_runs(variant):
    runs = variant(bags=["random"], first_labels=2, runs=3)
    missed = runs[runs["first_positives"] == 0]
    assert len(missed)
    assert missed["accuracy"].tolist() == pytest.approx(missed["always_negative"].tolist())


def test_seen_and_unseen_share_their_training_rows_and_differ_in_the_test_pictures(
    dataset, variant, monkeypatch
):
    runs = watch(monkeypatch, cotraining)
    for test_on in ("seen", "unseen"):
        variant(test_on=test_on)
    assert len(runs) == 12
    for (seen, _), (unseen, _) in zip(runs[:6], runs[6:], strict=True):
        training = np.r_[seen.first, seen.unlabelled]
        assert training.tolist() == [*unseen.first, *unseen.unlabelled]
        assert not set(training) & set(seen.test)
        assert set(dataset.groups[seen.test]) <= set(dataset.groups[training])
        assert not set(dataset.groups[unseen.test]) & set(dataset.groups[training])


def test_unseen_pictures_are_skipped_with_the_reason_where_a_class_has_one(dataset, variant):
    groups = np.where(dataset.labels == "fabric", "one picture", dataset.groups)
    with pytest.raises(InputError, match='class "fabric" comes from a single picture'):
        variant(replace(dataset, groups=groups), test_on="unseen")


def test_unseen_pictures_are_skipped_with_the_reason_where_there_are_no_groups(dataset, variant):
    with pytest.raises(InputError, match="every test item is unseen"):
        variant(replace(dataset, groups=dataset.ids), test_on="unseen")


@pytest.mark.parametrize("bag", ["random", "typical"])
@pytest.mark.parametrize("test_on", ["any", "unseen"])
def test_pilots_never_see_a_test_row_and_the_one_with_the_best_picks_goes_on(
    variant, monkeypatch, bag, test_on
):
    pilots, runs = watch(monkeypatch, variants), watch(monkeypatch, cotraining)
    variant(bags=[bag], pilots=3, test_on=test_on, first_labels=10)
    assert (len(runs), len(pilots)) == (6, 18)
    for number, (chosen, _) in enumerate(runs):
        shares = {}
        for draw, scores in pilots[3 * number : 3 * number + 3]:
            assert not set(np.concatenate(draw)) & set(chosen.test)
            assert not set(draw.first) & set(draw.unlabelled)
            shares[draw.checksum] = scores["pseudo_right"] / scores["pseudo_labels"]
        assert len(shares) == 3
        assert shares[chosen.checksum] == max(shares.values())


def test_the_chosen_views_of_tiles_are_all_that_a_variant_sees(dataset, variant):
    three = replace(dataset, views={"correlogram": [0, 1], "histogram": [2], "pretrained": [3, 4]})
    two = replace(dataset, views={"pretrained": [3, 4], "correlogram": [0, 1]})
    assert variant(three, tile_views=["pretrained", "correlogram"]).equals(variant(two))
