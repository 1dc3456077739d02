from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.svm import SVC

from selflabel.learners.cotraining_loop import joint_scores
from selflabel.studies import cotraining
from selflabel.studies.conditions import EVERY_CONDITION, Condition, conditions_of, pairs_for
from selflabel.studies.corpus import Corpus
from selflabel.studies.cotraining import run_ceilings, run_conditions, run_draw
from selflabel.studies.starts import Starts
from selflabel.studies.typicalness import fill_bags, overall_typicalness, typicalness_by_view

PAIRS = pairs_for(["correlogram", "histogram"])
BARK = Condition("svm", "bark", "typical", "matching")


@pytest.fixture
def corpus(dataset):
    return Corpus.prepare(dataset, "standard", 0)


@pytest.fixture
def starts(corpus, settings):
    scores = overall_typicalness(typicalness_by_view(corpus.views, corpus.codes, 0))
    return Starts(corpus, fill_bags(scores, corpus.codes, corpus.classes, settings), settings)


def every_condition(corpus):
    return list(conditions_of(EVERY_CONDITION, list(corpus.views), corpus.classes))


def study(starts, conditions):
    teams = {condition: PAIRS[condition.pair] for condition in conditions}
    return run_conditions(starts.corpus, teams, starts, starts.settings)


def test_a_draw_starts_from_its_bag_with_its_number_of_positives_and_uses_each_row_once(
    corpus, starts
):
    matching = {"bark": 4, "fabric": 7, "leaves": 9}
    for condition in every_condition(corpus):
        draw, positives = starts(condition, 1), matching[condition.positive]
        assert [len(part) for part in draw] == [20, 160, 180]
        assert sorted(np.concatenate(draw)) == list(range(360))
        assert set(draw.first) <= set(starts.bags[condition.bag])
        expected = positives if condition.distribution == "matching" else 20 - positives
        assert corpus.truth(condition.positive)[draw.first].sum() == expected


def test_the_four_pairs_meet_the_same_draws_and_nothing_else_does(corpus, starts):
    draws = {}
    for condition in every_condition(corpus):
        for run in (1, 2):
            rows = tuple(np.concatenate(starts(condition, run)))
            draws.setdefault(rows, []).append(condition.pair)
    assert list(draws.values()) == [list(PAIRS)] * (3 * 2 * 2 * 2)


def test_the_seed_changes_the_draws(starts, settings):
    other = replace(starts, settings=settings | {"seed": 1})
    assert starts(BARK, 1).checksum != other(BARK, 1).checksum


def test_a_condition_gives_the_same_alone_as_after_others(corpus, starts):
    conditions = every_condition(corpus)[::11]
    alone = [row for condition in conditions for row in study(starts, [condition])]
    assert study(starts, conditions) == alone


@pytest.mark.parametrize("pair", PAIRS)
@pytest.mark.parametrize("in_ratio", [False, True])
def test_scrambling_the_hidden_labels_changes_no_pick_and_no_prediction(
    corpus, starts, settings, predictions, monkeypatch, pair, in_ratio
):
    picks, loop = [], cotraining.co_train

    def recording(*arguments):
        for labelled in loop(*arguments):
            picks.append(np.array(labelled).tolist())
            yield labelled

    monkeypatch.setattr(cotraining, "co_train", recording)
    draw, truth = starts(BARK, 1), corpus.truth("bark")
    scrambled = np.random.default_rng(0).integers(2, size=360)
    scrambled[draw.first] = truth[draw.first]
    settings["picks_in_ratio"] = in_ratio
    honest, blind = (
        run_draw(replace(corpus, codes=labels), labels, draw, PAIRS[pair], settings)[-1]
        for labels in (truth, scrambled)
    )
    assert (picks[:6], predictions[:18]) == (picks[6:], predictions[18:])
    assert honest["accuracy"] > blind["accuracy"] + 0.1
    assert honest["pseudo_right"] > blind["pseudo_right"]


def test_every_round_is_scored_for_both_learners_and_their_joint_decision(starts):
    runs = pd.DataFrame(study(starts, [BARK]))
    assert runs["learner"].tolist() == ["h1", "h2", "joint"] * 6
    assert runs["round"].tolist()[::3] == [0, 1, 2, 3, 4, 5]
    assert (runs["labelled"] == 20 + runs["pseudo_labels"]).all()
    ends = study(replace(starts, settings=starts.settings | {"score_every_round": False}), [BARK])
    assert ends == runs[runs["round"].isin([0, 5])].to_dict("records")


@pytest.mark.parametrize("pair", PAIRS)
@pytest.mark.parametrize("positive", ["bark", ""])
def test_the_joint_decision_is_the_product_of_the_probabilities_on_every_test_row(
    corpus, starts, settings, predictions, monkeypatch, pair, positive
):
    scores, winners = [], cotraining.winners
    monkeypatch.setattr(cotraining, "winners", lambda each: scores.append(each) or winners(each))
    run_draw(corpus, corpus.truth(positive), starts(BARK, 1), PAIRS[pair], settings)
    assert predictions[2::3] == joint_scores(scores[:2]).argmax(axis=0).reshape(6, -1).tolist()
    assert predictions[0::3] != predictions[2::3]


@pytest.mark.parametrize("sigma", [None, 2])
def test_round_0_is_a_supervised_svm_on_the_first_labels(corpus, starts, settings, sigma):
    draw, truth, X = starts(BARK, 1), corpus.truth("bark"), corpus.views["correlogram"]
    gamma = 1 / 8 if sigma else 1 / corpus.widths["correlogram"]
    svm = SVC(C=10, gamma=gamma, tol=1e-9).fit(X[draw.first], truth[draw.first])
    row = run_draw(corpus, truth, draw, PAIRS["svm"], settings | {"svm_sigma": sigma})[0]
    assert row["accuracy"] == pytest.approx(svm.score(X[draw.test], truth[draw.test]))
    assert row["always_negative"] == pytest.approx(1 - truth[draw.test].mean())


def test_an_svm_with_too_narrow_a_kernel_has_the_always_negative_rate_as_its_ceiling(
    corpus, settings
):
    settings["ceiling_sets"] = 3
    sound, narrow = (
        pd.DataFrame(run_ceilings(corpus, "svm", settings | change)).query("positive == 'bark'")
        for change in ({}, {"svm_sigma": 1e-3})
    )
    assert len(narrow) == 3 * 2
    assert narrow["accuracy"].tolist() == narrow["always_negative"].tolist()
    assert sound["accuracy"].mean() > narrow["accuracy"].mean()


@pytest.mark.parametrize("kind", ["svm", "knn"])
def test_a_ceiling_owes_nothing_to_the_class_that_was_fitted_before(corpus, settings, kind):
    settings["ceiling_sets"] = 2
    backwards = replace(corpus, classes=corpus.classes[::-1], codes=2 - corpus.codes)
    one, other = (
        {tuple(row.values()) for row in run_ceilings(each, kind, settings)}
        for each in (corpus, backwards)
    )
    assert one == other


def test_the_corpus_leaves_out_unlabelled_rows_and_survives_its_file(dataset, tmp_path):
    dataset.labels[:5] = ""
    corpus = Corpus.prepare(dataset, "standard", 0)
    corpus.save(tmp_path / "corpus.npz")
    np.testing.assert_equal(vars(Corpus.load(tmp_path / "corpus.npz")), vars(corpus))
    assert corpus.rows.tolist() == list(range(5, 360))
