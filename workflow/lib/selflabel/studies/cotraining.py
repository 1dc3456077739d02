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
from selflabel.studies.conditions import Condition, StudySettings, Team
from selflabel.studies.corpus import Corpus
from selflabel.studies.draws import Draw
from selflabel.studies.starts import at_random, make_draw


def run_conditions(
    corpus: Corpus,
    teams: Mapping[Condition, Team],
    draw_for: Callable[[Condition, int], Draw],
    settings: StudySettings,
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
    corpus: Corpus, truth: np.ndarray, draw: Draw, team: Team, settings: StudySettings
) -> Rows:
    n_classes, given, rounds = int(truth.max()) + 1, len(draw.first), settings["rounds"]
    picks = np.full(n_classes, settings["picks"])
    schedule = Schedule(rounds, settings["buffer_size"], picks, settings["picks_in_ratio"])
    training = np.concatenate([draw.first, draw.unlabelled[: schedule.rows_needed(len(team))]])
    used, test = np.concatenate([training, draw.test]), slice(len(training), None)
    learners = make_learners(team, corpus, used, n_classes, settings)
    start, scored, opinions = Labelled.given(np.arange(given), truth[draw.first]), {}, []
    steps = co_train(learners, start, np.arange(given, len(training)), schedule)
    for number, labelled in enumerate(steps):
        if settings["score_every_round"] or number in (0, rounds):
            scored[number] = labelled
            opinions.append([learner.probabilities(test) for learner in learners])

    rows, answers = [], truth[draw.test]
    scores = iter(against_the_rest(_decisions(opinions), answers))
    names = [f"h{number}" for number in range(1, len(team) + 1)] + ["joint"]
    about_draw = {
        "always_negative": np.count_nonzero(answers == 0) / len(answers),
        "first_positives": int(np.count_nonzero(start.labels)),
        "draw": draw.checksum,
    }
    for number, labelled in scored.items():
        right = (labelled.labels == truth[training[labelled.rows]])[given:].tolist()
        counts = {"labelled": given + len(right), "pseudo_labels": len(right)}
        about = counts | {"pseudo_right": sum(right)} | about_draw
        rows += [{"round": number, "learner": name, **next(scores), **about} for name in names]
    return rows


def _decisions(by_round: list[list[np.ndarray]]) -> np.ndarray:
    """For each round, a row of classes for each learner and one for their joint decision."""
    opinions = [np.hstack(each) for each in zip(*by_round, strict=True)]
    predicted = [winners(each) for each in opinions]
    joint = predicted[0].copy()  # stands wherever all learners agree
    disputed = np.flatnonzero(np.any([each != joint for each in predicted], axis=0))
    joint[disputed] = winners(joint_scores([each.take(disputed, axis=1) for each in opinions]))
    return np.vstack(np.hsplit(np.array([*predicted, joint]), len(by_round)))


def run_ceilings(corpus: Corpus, kind: str, settings: StudySettings) -> Rows:
    """One kind of learner on random sets of labels: a row for each set, view and positive class."""
    rows, choose = [], partial(at_random, settings["ceiling_size"])
    for number in range(1, settings["ceiling_sets"] + 1):
        rng = rng_for(settings["seed"], "ceiling", number)
        first, _, test = make_draw(corpus, choose, settings, number, rng)
        team, used = [(kind, view) for view in corpus.views], np.concatenate([first, test])
        learners = make_learners(team, corpus, used, 2, settings)
        for view, learner in zip(corpus.views, learners, strict=True):
            for positive in corpus.classes:
                learner.fit(np.arange(len(first)), corpus.truth(positive)[first])
                predicted = winners(learner.probabilities(slice(len(first), None)))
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


def make_learners(
    team: Team, corpus: Corpus, rows: np.ndarray, n_classes: int, settings: StudySettings
) -> list[GaussianSvm | ThesisNeighbours]:
    """The learners see `rows` of their view, numbered from 0, and no label."""
    parts = {view: corpus.views[view].take(rows, axis=0) for view in {view for _, view in team}}

    def make(kind: str, view: str) -> GaussianSvm | ThesisNeighbours:
        X = parts[view]
        if kind == "knn":
            return ThesisNeighbours(X, n_classes, settings["k"], settings["confidence_neighbours"])
        sigma = settings["svm_sigma"]
        gamma = 1 / (2 * sigma**2) if sigma else settings["svm_gamma"] / corpus.widths[view]
        return GaussianSvm(X, n_classes, settings["svm_c"], gamma)

    return [make(kind, view) for kind, view in team]
