"""Fits the candidates, weighs them by their held-out scores, and lets them teach a student."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from selflabel.learners.arguments import UNLABELLED
from selflabel.learners.candidates import MAX_CLUSTERED, Candidate, Fit, Task
from selflabel.learners.kernels import Predictor, Term
from selflabel.learners.representation import GRAPH_COMPONENTS, MAX_VIEW_LABELS, Sample, Space

MAX_HELD_OUT = 2000
SHARPNESS = 7  # the sum of the weights before any label is seen
PRIOR_STRENGTH, OFFSET_PRECISION = 0.5, 4
EVENNESS = 8  # so many labels a class count as much as the belief that classes are equally large
LESSONS, STUDENT_SHARE = 4, 0.6
CAUTION = 30  # so many labels of two classes, predicted only by chance, halve the scores


class Blend:
    """A fitted model. `codes` numbers the classes from 0, leaving none out.

    `rows` are the labelled rows that can be tested, and `held_out` their probabilities with their
    own label hidden. `probabilities` are those of the rows of `sample`.
    """

    def __init__(self, X: Any, sample: Sample, codes: np.ndarray) -> None:
        rows, others = np.split(labelled_rows(sample, codes), [max(MAX_HELD_OUT, codes.max() + 1)])
        self.sample, places = sample.including(X, rows)
        task, testable = Task(self.sample, places, codes[rows]), can_be_held_out(codes[rows])
        candidates = self._fit_candidates(task, bool(testable.any()))
        if len(others):
            fit = task.all_labels(candidates[0].space, X, others, codes)
            candidates.append(Candidate("all labels", 0.1, candidates[0].space, fit))
        fits = [candidate.fit for candidate in candidates]
        weights, offsets = fit_blend(
            np.array([fit.held_out for fit in fits]),
            np.array([fit.scores.mean(axis=0) for fit in fits]),
            task.codes,
            np.array([candidate.prior for candidate in candidates]),
        )
        # A candidate whose scores hardly vary has little influence, whatever its weight.
        influence = weights * [fit.held_out.std() + 1e-9 if testable.any() else 1 for fit in fits]
        self.influence = influence / influence.sum()
        spaces = [candidate.space for candidate in candidates]
        self.space = max(spaces, key=lambda space: self.influence @ [s is space for s in spaces])
        self.names = [candidate.name for candidate in candidates]
        self.each_held_out = [fit.held_out[testable] for fit in fits]
        blend = _weighted(fits, weights, offsets)
        self.rows, self.held_out = rows[testable], softmax(blend.held_out[testable], axis=1)
        self.taught = sample.has_views and self.space.Z.shape[1] > GRAPH_COMPONENTS[0]
        if self.taught:
            blend = teach(blend, self.space, task)
        # Typical labels are easy, so a mistake on them stands for many on the other rows. Less so
        # with many classes, where a hidden label often leaves its class too few.
        mistakes = (self.held_out.argmax(axis=1) != codes[self.rows]).sum()
        mistakes += min(len(self.rows), 2)  # A model may have been lucky on them.
        by_chance = len(rows) - np.bincount(task.codes).max()
        caution = 1 + CAUTION * mistakes / by_chance / len(rows) / (len(offsets) / 2) ** 0.5
        blend = _weighted([blend], [1 / caution], 0 * offsets)
        self.probabilities = softmax(blend.scores, axis=1)
        self.predictor = Predictor.summing(sample.scaling, blend.terms, blend.offsets)

    def label(self, X: Any, codes: np.ndarray, reuse: bool = False) -> np.ndarray:
        """Every row's probabilities. To `reuse` the sample's is quicker, but rounds differently."""
        probabilities = np.zeros((len(codes), codes.max() + 1))
        missing, given = codes == UNLABELLED, np.flatnonzero(codes != UNLABELLED)
        if reuse:
            probabilities[self.sample.rows], missing[self.sample.rows] = self.probabilities, False
        rows = np.flatnonzero(missing)
        for block in np.array_split(rows, len(rows) // 2000 + 1) if len(rows) else ():
            probabilities[block] = self.predictor(X[block])
        probabilities[given] = 0
        probabilities[given, codes[given]] = 1
        return probabilities

    def _fit_candidates(self, task: Task, testable: bool) -> list[Candidate]:
        sample = task.sample
        weights = sample.relevance.mild(sample.scaled[task.places], task.codes)
        space, self.view_shares = sample.space(weights), sample.shares
        graph = len(task.codes) < MAX_VIEW_LABELS  # with more, a second graph only costs time
        if len(sample.shares) > 1 and testable:
            self.view_shares = sample.learned_shares(task.places, task.codes, weights)
            learned = sample.space(weights, self.view_shares)
            # A few labels may mislead, so the default shares keep a part.
            candidates = [*task.candidates(learned, 0.6), *task.candidates(space, 0.6, graph)]
        else:
            candidates = list(task.candidates(space, 1))
        if not sample.has_views:
            unscaled = sample.space(weights * sample.unscaled)
            chains = [task.graph(unscaled)] if graph else []
            fit = task.ridge(0.03, *chains, task.gaussian(unscaled, None, 2))
            candidates.append(Candidate("unscaled columns", 0.15, unscaled, fit))
            if task.codes.max() < MAX_CLUSTERED:
                fit = task.clusters(space)
                candidates.append(Candidate("self-trained clusters", 0.05, space, fit))
        if not sample.in_vector.all():
            candidates.append(Candidate("relevant columns", 0.07, space, task.relevant_columns()))
        return candidates


def labelled_rows(sample: Sample, codes: np.ndarray) -> np.ndarray:
    """In random order, but a few of each class come first, so that no cap can lose a class."""
    rows = sample.order[codes[sample.order] != UNLABELLED]
    turns = pd.Series(rows).groupby(codes[rows]).cumcount().to_numpy()
    return rows[np.argsort(turns.clip(max=EVENNESS), kind="stable")]


def can_be_held_out(codes: np.ndarray) -> np.ndarray:
    """The labels that can test a model: not a class's only one, and not all of one class."""
    repeated = np.bincount(codes) > 1
    return repeated[codes] & (repeated.sum() > 1)


def fit_blend(
    held_out: np.ndarray, mean_scores: np.ndarray, codes: np.ndarray, priors: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Weights and class offsets: the probabilities are softmax(Σ weight · scores + offsets).

    `held_out` has shape (candidates, labelled rows, classes); `mean_scores`, (candidates, classes).
    """
    n_candidates, n_rows, n_classes = held_out.shape
    # A few labels say little about the sizes of the classes, yet one extra label can flood a graph.
    class_bias = mean_scores * EVENNESS / (EVENNESS + n_rows / n_classes)
    usable = can_be_held_out(codes)
    scores, truth = held_out[:, usable], codes[usable, None] == np.arange(n_classes)
    scores -= class_bias[:, None]
    defaults = SHARPNESS * priors / priors.sum()

    def loss_and_slope(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        weights, offsets = np.split(parameters, [n_candidates])
        logs = log_softmax(np.tensordot(weights.astype(scores.dtype), scores, 1) + offsets, axis=1)
        errors = (np.exp(logs) - truth).astype(scores.dtype)
        loss = (
            -logs[truth].sum()
            + PRIOR_STRENGTH * (weights - defaults * np.log(weights)).sum()  # least at `defaults`
            + OFFSET_PRECISION * (offsets @ offsets) / 2
        )
        by_weight = np.tensordot(scores, errors, 2) + PRIOR_STRENGTH * (1 - defaults / weights)
        return loss, np.concatenate([by_weight, errors.sum(axis=0) + OFFSET_PRECISION * offsets])

    start = np.concatenate([defaults, np.zeros(n_classes)])
    bounds = [(1e-4, None)] * n_candidates + [(None, None)] * n_classes
    best = minimize(loss_and_slope, start, jac=True, bounds=bounds, tol=1e-6).x
    weights, offsets = np.split(best, [n_candidates])
    return weights, offsets - weights @ class_bias


def _weighted(fits: list[Fit], weights: Any, offsets: np.ndarray) -> Fit:
    pairs, offsets = list(zip(map(float, weights), fits, strict=True)), offsets.astype(np.float32)
    return Fit(
        sum((weight * fit.held_out for weight, fit in pairs), offsets),
        sum((weight * fit.scores for weight, fit in pairs), offsets),
        [replace(t, weights=weight * t.weights) for weight, fit in pairs for t in fit.terms],
        sum((weight * fit.offsets for weight, fit in pairs), offsets),
    )


def teach(teacher: Fit, space: Space, task: Task) -> Fit:
    """Adds a linear student, which learns from the answers for all rows and then improves them.

    It sees all views, so what one view knows of a row teaches it the other views' signs too.
    """
    n_classes, centre = task.codes.max() + 1, space.Z.mean(axis=0)
    whitening = 1 / np.sqrt(space.variances + 0.2 * space.variances.mean() + 1e-12)
    white, identity = (space.Z - centre) * whitening, np.eye(n_classes, dtype=np.float32)
    sizes = softmax(teacher.scores, axis=1).mean(axis=0) + 1e-9
    spread, scores = (teacher.scores - teacher.scores.mean(axis=0)).std(), teacher.scores
    # With more labels the teacher gets better than any flat borders.
    share = STUDENT_SHARE * min(1, EVENNESS * n_classes / len(task.codes))
    for _ in range(LESSONS):
        answers = softmax(1.5 * scores + _balancing(1.5 * scores, sizes), axis=1)
        answers[task.places] = 3 * identity[task.codes]
        directions = answers.T @ white
        directions /= np.linalg.norm(directions, axis=1, keepdims=True) + 1e-12
        directions -= directions.mean(axis=0)
        learned = white @ directions.T
        factor = spread / (learned.std() + 1e-12)
        scores = (1 - share) * teacher.scores + share * factor * learned
    term = Term("linear", space.axes, directions * whitening, 0, identity)
    student = Fit(learned[task.places], learned, [term], -term.rows @ centre)
    weights = [1 - share, share * factor]
    return _weighted([teacher, student], weights, _balancing(scores, sizes))


def _balancing(scores: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Offsets that hold the classes at these sizes, so that none swallows the others."""
    answers, factors = softmax(scores, axis=1), np.ones(len(sizes), np.float32)
    for _ in range(6):
        factors = sizes / ((1 / (answers @ factors)) @ answers / len(answers) + 1e-9)
    return np.log(factors)
