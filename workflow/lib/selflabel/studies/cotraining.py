"""The thesis's experiment: co-training from a draw, and the supervised ceilings."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from selflabel.learners.cotraining_loop import Schedule, co_train, joint_scores
from selflabel.learners.knn import ThesisNeighbours
from selflabel.learners.picking import Labelled, winners
from selflabel.learners.svm import GaussianSvm
from selflabel.seeds import rng_for
from selflabel.storage import Rows
from selflabel.studies.conditions import (
    CeilingSettings,
    Condition,
    LearnerSettings,
    RunSettings,
    Team,
)
from selflabel.studies.corpus import Corpus
from selflabel.studies.draws import Draw
from selflabel.studies.starts import make_draw


def run_conditions(
    corpus: Corpus,
    teams: Mapping[Condition, Team],
    draw_for: Callable[[Condition, int], Draw],
    settings: RunSettings,
) -> Rows:
    """A row for each condition, run, scored round and learner."""
    rows = []
    for condition, team in teams.items():
        truth = corpus.truth(condition.positive)
        for run in range(1, settings["runs"] + 1):
            place = condition._asdict() | {"run": run}
            scores = run_draw(corpus, truth, draw_for(condition, run), team, settings)
            rows += [place | row for row in scores]
    return rows


def run_draw(
    corpus: Corpus, truth: np.ndarray, draw: Draw, team: Team, settings: RunSettings
) -> Rows:
    n_classes = int(truth.max()) + 1
    picks = np.full(n_classes, settings["picks"])
    schedule = Schedule(
        settings["rounds"], settings["buffer_size"], picks, settings["picks_in_ratio"]
    )
    training = np.concatenate([draw.first, draw.unlabelled[: schedule.rows_needed(len(team))]])
    parts = {view: corpus.views[view].take(training, axis=0) for _, view in team}
    learners = [
        _learner(kind, parts[view], corpus.widths[view], n_classes, settings) for kind, view in team
    ]
    given = len(draw.first)
    start = Labelled.given(np.arange(given), truth[draw.first])
    scored = {}
    for number, labelled in enumerate(
        co_train(learners, start, np.arange(given, len(training)), schedule)
    ):
        if settings["score_every_round"] or number in (0, schedule.rounds):
            scored[number] = labelled
            for learner in learners:
                learner.keep_fit()

    # The test rows meet all rounds' fits at once, which is faster than round by round.
    tests = {view: corpus.views[view].take(draw.test, axis=0) for view in parts}
    opinions = [
        each.probabilities(tests[view]) for each, (_, view) in zip(learners, team, strict=True)
    ]
    predicted = [winners(each) for each in opinions]
    # Where all learners agree, so does their joint decision.
    joint = predicted[0].copy()
    disputed = np.flatnonzero(np.any([each != joint for each in predicted], axis=0))
    contest = [each.reshape(n_classes, -1).take(disputed, axis=1) for each in opinions]
    joint.put(disputed, winners(joint_scores(contest)))

    rows, answers = [], truth[draw.test]
    names = [f"h{number}" for number in range(1, len(team) + 1)] + ["joint"]
    scores = iter(
        against_the_rest(np.hstack([*predicted, joint]).reshape(-1, len(answers)), answers)
    )
    about_draw = {
        "always_negative": np.count_nonzero(answers == 0) / len(answers),
        "first_positives": int(np.count_nonzero(start.labels)),
        "draw": draw.checksum,
    }
    for number, labelled in scored.items():
        right = labelled.labels[given:] == truth[training[labelled.rows[given:]]]
        about = {
            "labelled": len(labelled.rows),
            "pseudo_labels": len(right),
            "pseudo_right": int(np.count_nonzero(right)),
            **about_draw,
        }
        rows += [{"round": number, "learner": name, **next(scores), **about} for name in names]
    return rows


def run_ceilings(corpus: Corpus, kind: str, settings: CeilingSettings) -> Rows:
    """One kind of learner on random sets of labels: a row for each set, view and positive class."""
    rows = []
    for number in range(1, settings["ceiling_sets"] + 1):
        rng = rng_for(settings["seed"], "ceiling", number)
        choose = partial(_at_random, size=settings["ceiling_size"], rng=rng)
        first, _, test = make_draw(corpus, choose, settings, number, rng)
        for view, X in corpus.views.items():
            learner = _learner(kind, X[first], corpus.widths[view], 2, settings)
            for positive in corpus.classes:
                learner.fit(np.arange(len(first)), corpus.truth(positive)[first])
                learner.keep_fit()
            predictions = winners(learner.probabilities(X[test]))
            for positive, predicted in zip(corpus.classes, predictions, strict=True):
                answers = corpus.truth(positive)[test]
                rows.append(
                    {"learner": kind, "view": view, "positive": positive, "set": number}
                    | {"accuracy": float(np.mean(predicted == answers))}
                    | {"always_negative": float(np.mean(answers == 0))}
                )
    return rows


def against_the_rest(predictions: np.ndarray, truth: np.ndarray) -> list[dict[str, float]]:
    """For each row of predictions, the scores of each class against the rest, averaged."""
    n_classes, total = max(int(truth.max()), int(predictions.max()), 1) + 1, len(truth)
    accuracy, balanced, commonest = np.zeros((3, len(predictions)))
    for code in range(n_classes):
        answered, members = predictions == code, truth == code
        answers, hits = _count(answered), _count(answered & members)
        size = np.count_nonzero(members)
        rejections = total - size - (answers - hits)
        rates = [right / n for right, n in ((hits, size), (rejections, total - size)) if n]
        accuracy += (hits + rejections) / total
        balanced += sum(rates) / len(rates)
        commonest = np.maximum(commonest, answers)
    scores = np.array([accuracy / n_classes, balanced / n_classes, commonest / total])
    names = ("accuracy", "balanced_accuracy", "commonest_answer")
    return [dict(zip(names, row, strict=True)) for row in scores.T.tolist()]


def _count(marks: np.ndarray) -> np.ndarray:
    return np.array([np.count_nonzero(row) for row in marks])  # faster than along an axis


def _learner(
    kind: str, X: np.ndarray, width: float, n_classes: int, settings: LearnerSettings
) -> GaussianSvm | ThesisNeighbours:
    if kind == "knn":
        return ThesisNeighbours(X, n_classes, settings["k"], settings["confidence_neighbours"])
    sigma = settings["svm_sigma"]
    gamma = 1 / (2 * sigma**2) if sigma else settings["svm_gamma"] / width
    return GaussianSvm(X, n_classes, settings["svm_c"], gamma)


def _at_random(rows: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    return rng.choice(rows, min(size, len(rows) // 2), replace=False)
